"""A referee's hand on the running map: who holds a node, and where a force stands (N33)."""

from itertools import combinations

from engine.core.battles.pairing import call_off
from engine.core.battles.selection import check_impartial
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import find, fold, match, read_pair
from engine.core.order_book import UNDER_WAY, Order
from engine.core.orders.armies import active_army
from engine.core.outputs.battle_events import BattleCalledOff, describe
from engine.core.outputs.events import ControlChanged
from engine.core.outputs.notices import News
from engine.node.actions import Hand, PlaceForce
from engine.node.closures import check_open, names_a_node
from engine.node.ground import arrive, is_hostile, occupy
from engine.node.outputs.rulings import (
    AlreadyHeld,
    AlreadyThere,
    BattleIsReported,
    Handed,
    NoMoreBattles,
    Placed,
    RivalsShareNode,
    StillStanding,
)
from engine.node.state import Force, NodeCampaign, NodeTransition

NOBODY = ("nobody", "no one", "no-one", "none")
NOWHERE = ("nowhere",)


@Order(
    Hand,
    "referee",
    UNDER_WAY,
    title="hand",
    usage="hand NODE to ARMY, or hand NODE to nobody",
    example="hand Ford to Rust Host",
    help="Changes who holds a node. No force moves.",
    ending="known name",
    names_something=names_a_node,
)
def hand(transition: NodeTransition, action: Hand) -> None:
    campaign, game, node_map = transition.campaign, transition.game, transition.setup.node_map

    def receiver(typed: str) -> ArmyName | None:
        is_nobody = fold(typed) in NOBODY and not match(typed, campaign.armies)
        return None if is_nobody else active_army(transition, typed).name

    node, army = read_pair(action.node, "to", action.army, lambda n, a: (node_map.find(n), receiver(a)))
    if (loser := game.control.get(node)) == army:
        raise Refusal("N33", AlreadyHeld(node, army))
    _check_impartial_at(transition, node)
    transition.emit(Handed(node, army))
    transition.refereeing = False
    if army is None:
        del game.control[node]
    else:
        game.control[node] = army
    transition.emit(ControlChanged(place=node, army=army, loser=loser))
    if others := [force for force in game.forces_at(node) if army is None or not campaign.allied(army, force.army)]:
        transition.reply(StillStanding(node, others))
    _tell(transition, army, loser)


@Order(
    PlaceForce,
    "referee",
    UNDER_WAY,
    title="place",
    usage="place FORCE at NODE, or place FORCE at nowhere",
    example="place First Spear at Ford",
    help="Puts a force on a node for free, as if it had marched in. A battle that it leaves is called off.",
    ending="known name",
    names_something=lambda campaign, action: match(action.force, campaign.game.forces) is not None,
)
def place(transition: NodeTransition, action: PlaceForce) -> None:
    game, node_map = transition.game, transition.setup.node_map

    def destination(typed: str) -> str | None:
        return None if fold(typed) in NOWHERE and not match(typed, node_map.nodes) else node_map.find(typed)

    force, node = read_pair(
        action.force, "at", action.node, lambda f, n: (game.forces[find(f, game.forces, "force")], destination(n))
    )
    _check_placing(transition, force, node)
    start, was_fighting = force.node, game.is_fighting(force)
    transition.emit(Placed(force.army, force.name, start, node))
    opponent = _call_off(transition, force) if was_fighting else None
    transition.refereeing = False
    force.node = force.queued_since = None
    if start and was_fighting:
        occupy(transition, start)
    if node:
        force.has_deployed = True
        arrive(transition, force, node)
    _tell(transition, force.army, opponent)


def _check_placing(transition: NodeTransition, force: Force, node: str | None) -> None:
    campaign = transition.campaign
    if force.node == node:
        raise Refusal("N33", AlreadyThere(force))
    if transition.game.is_fighting(force):
        battle = campaign.battles[transition.game.fights[force.node or ""].battle]
        if battle.report is not None:
            raise Refusal("N33", BattleIsReported(force, battle.id))
    if node is not None:
        check_open(campaign, node)
        if campaign.is_closing and is_hostile(transition, force, node):
            raise Refusal("C8", NoMoreBattles(node))
    for place in (force.node, node):
        _check_impartial_at(transition, place)


def _check_impartial_at(transition: NodeTransition, node: str | None) -> None:
    """C4: all that stands on a node bears on its battle (N19)."""
    if fight := transition.game.fights.get(node or ""):
        check_impartial(transition, transition.campaign.battles[fight.battle])


def _call_off(transition: NodeTransition, force: Force) -> ArmyName:
    """Gives the opponent."""
    battle = transition.campaign.battles[transition.game.fights.pop(force.node or "").battle]
    call_off(transition, battle, BattleCalledOff(*describe(battle)))
    transition.entry.is_drastic = True
    return battle.opponent_of(force.army)


def _tell(transition: NodeTransition, *armies: ArmyName | None) -> None:
    concerned = dict.fromkeys([*armies, *(event.facts.get("loser") for event in transition.entry.events)])
    players = [transition.campaign.armies[army].player for army in concerned if army]
    transition.notify(players, News(events=transition.entry.public_events))


def check_teams(campaign: NodeCampaign) -> None:
    """C5: former teammates cannot be left on one node with no battle between them."""
    for one, other in combinations(campaign.game.forces.values(), 2):
        is_shared = one.node == other.node and one.node not in campaign.game.fights
        if one.node and is_shared and not campaign.allied(one.army, other.army):
            raise Refusal("C5", RivalsShareNode(one.node, (one, other)))


ORDERS = (hand, place)
