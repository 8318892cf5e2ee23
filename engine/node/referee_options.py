"""What a referee can do to a node campaign's running map."""

from collections.abc import Iterator

from engine.core.battles.selection import judges
from engine.core.offers.amendments import coming_day
from engine.core.options import Offer, one_of
from engine.core.ruleset import OfferTable
from engine.node import actions
from engine.node.ground import is_hostile
from engine.node.state import NodeTransition


def _nodes_to_rule_on(transition: NodeTransition) -> list[str]:
    campaign = transition.campaign
    own = {b.place for b in campaign.battles.values() if transition.actor.person not in judges(campaign, b)}  # C4
    return [node.name for node in transition.setup.nodes if node.name not in own]


def _hand(transition: NodeTransition) -> Iterator[Offer]:
    nodes = _nodes_to_rule_on(transition)
    for army in (*(army.name for army in transition.campaign.active_armies), None):
        others = [node for node in nodes if transition.game.control.get(node) != army]
        yield Offer("hand {node} to {army}", node=one_of("node", others), army=army or "nobody")


def _place(transition: NodeTransition) -> Iterator[Offer]:
    campaign, game, nodes = transition.campaign, transition.game, _nodes_to_rule_on(transition)
    reported = {battle.place for battle in campaign.battles.values() if battle.report}
    for force in game.forces.values():
        if force.node in (None, *nodes) and not (force.node in reported and game.is_fighting(force)):
            reach = [
                node
                for node in nodes
                if node not in (force.node, *game.closed)
                and not (campaign.is_closing and is_hostile(transition, force, node))
            ]
            yield Offer("place {force} at {node}", force=force.name, node=one_of("node", reach))


def _close(transition: NodeTransition) -> Iterator[Offer]:
    node = one_of("node", (node.name for node in transition.setup.nodes if node.name not in transition.game.closed))
    yield Offer("close {node}", node=node)
    yield Offer("close {node} until {until}", node=node, until=coming_day(transition))


OFFERS: OfferTable[NodeTransition] = {
    actions.Hand: _hand,
    actions.PlaceForce: _place,
    actions.CloseNode: _close,
    actions.OpenNode: lambda transition: [Offer("open {node}", node=one_of("node", transition.game.closed))],
}
