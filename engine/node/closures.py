"""Closing a node to all comers, and opening it again (N34)."""

from engine.core.days import start_of
from engine.core.events import Refusal
from engine.core.names import match
from engine.core.order_book import BEFORE_CLOSING, Order
from engine.core.outputs.notices import News
from engine.core.outputs.refusals import TooFewPlaces
from engine.node.actions import CloseNode, Hand, OpenNode
from engine.node.outputs.rulings import IsClosed, IsNotClosed, NodeClosed, NodeOpened
from engine.node.state import NodeCampaign, NodeTransition


def names_a_node(campaign: NodeCampaign, action: CloseNode | OpenNode | Hand) -> bool:
    return match(action.node, campaign.setup.node_map.nodes) is not None


def check_open(campaign: NodeCampaign, node: str) -> None:
    if node in campaign.game.closed:
        raise Refusal("N34", IsClosed(node))


def open_starting_nodes(campaign: NodeCampaign) -> list[str]:
    return [node for node in campaign.setup.node_map.starting_nodes() if node not in campaign.game.closed]


def check_start(campaign: NodeCampaign) -> None:
    places, armies = len(open_starting_nodes(campaign)), len(campaign.active_armies)
    if places < armies:
        raise Refusal("N34", TooFewPlaces(places=places, armies=armies))


@Order(
    CloseNode,
    "referee",
    BEFORE_CLOSING,
    title="close",
    usage="close NODE [until DATE]",
    example="close Ford until 14 March",
    help="Lets no force enter, deploy at or retreat to a node. Those that are there can stay or leave.",
    ending="known name",
    names_something=names_a_node,
)
def close_node(transition: NodeTransition, action: CloseNode) -> None:
    node, closed = transition.setup.node_map.find(action.node), transition.game.closed
    opens = action.until.next_from(transition.today) if action.until else None
    if node in closed and closed[node] == opens:
        raise Refusal("N34", IsClosed(node))
    closed[node] = opens
    transition.emit(NodeClosed(node, start_of(opens, transition.campaign.zone) if opens else None))
    _tell_players(transition)


@Order(
    OpenNode,
    "referee",
    BEFORE_CLOSING,
    title="open",
    usage="open NODE",
    example="open Ford",
    help="Opens a closed node.",
    ending="known name",
    names_something=names_a_node,
)
def open_node(transition: NodeTransition, action: OpenNode) -> None:
    node = transition.setup.node_map.find(action.node)
    if node not in transition.game.closed:
        raise Refusal("N34", IsNotClosed(node, list(transition.game.closed)))
    _open(transition, node)


def open_due(transition: NodeTransition) -> None:
    for node, opens in list(transition.game.closed.items()):
        if opens and opens <= transition.today:
            _open(transition, node)


def _open(transition: NodeTransition, node: str) -> None:
    del transition.game.closed[node]
    transition.emit(NodeOpened(node))
    _tell_players(transition)


def _tell_players(transition: NodeTransition) -> None:
    players = [army.player for army in transition.campaign.active_armies]
    transition.notify(players, News(events=transition.entry.events[-1:]))


ORDERS = (close_node, open_node)
