"""Arriving at a node: control, the queue, and the battle that follows (N9, N10, N14 to N16, N18)."""

from msgspec import UNSET, UnsetType

from engine.core.battles.pairing import open_battle, send_pairing
from engine.core.ids import ArmyName, PersonId
from engine.core.missions import missions_of
from engine.core.outputs.draws import MissionDraw
from engine.core.outputs.events import ControlChanged
from engine.core.setup import Mission
from engine.node.outputs.draws import DefenderDraw, SizeDraw
from engine.node.outputs.events import Queued
from engine.node.outputs.notices import TakenNotice
from engine.node.state import Fight, Force, NodeCampaign, NodeTransition


def put(transition: NodeTransition, force: Force, node: str) -> None:
    transition.game.arrivals += 1
    force.node, force.arrival, force.queued_since = node, transition.game.arrivals, None


def is_hostile(transition: NodeTransition, force: Force, node: str) -> bool:
    """Whether entering the node means a battle, now or in its queue."""
    return node in transition.game.fights or bool(enemies_at(transition.campaign, force, node))


def enemies_at(campaign: NodeCampaign, force: Force, node: str) -> list[Force]:
    return [other for other in campaign.game.forces_at(node) if not campaign.allied(force.army, other.army)]


def arrive(transition: NodeTransition, force: Force, node: str) -> None:
    put(transition, force, node)
    if fight := transition.game.fights.get(node):
        force.queued_since = transition.game_time
        transition.emit(Queued(army=force.army, force=force.name, node=node, behind=fight.battle))
    elif enemies := enemies_at(transition.campaign, force, node):
        begin_fight(
            transition, node, force, transition.pick(DefenderDraw(node=node), enemies, lambda enemy: enemy.name)
        )
    else:
        take(transition, force.army, node)


def occupy(transition: NodeTransition, node: str, holder: Force | None = None, battle: int | UnsetType = UNSET) -> None:
    """A node has no battle now. Its holder, or else its earliest force, meets the queue or takes it (N16)."""
    present = transition.game.forces_at(node)
    for force in present:
        force.queued_since = None
    if not present:
        return
    holder = holder or present[0]
    if not (enemies := enemies_at(transition.campaign, holder, node)):
        take(transition, holder.army, node, battle)
    elif not transition.campaign.is_closing:  # C8
        begin_fight(transition, node, *sorted((holder, enemies[0]), key=lambda force: -force.arrival))


def take(transition: NodeTransition, army: ArmyName, node: str, battle: int | UnsetType = UNSET) -> None:
    owner = transition.game.control.get(node)
    if owner is None or not transition.campaign.allied(army, owner):  # C5: a teammate's ground keeps its owner
        transition.game.control[node] = army
        transition.emit(ControlChanged(place=node, army=army, loser=owner, battle=battle))
        if owner is not None and battle is UNSET:
            _tell_of_loss(transition, transition.campaign.armies[owner].player, army, node)


def _tell_of_loss(transition: NodeTransition, loser: PersonId, taker: ArmyName, node: str) -> None:
    """One notice for all that a march takes from them."""
    for notice in transition.entry.notices:
        if notice.to == loser and notice.kind == "taken" and notice.facts["taker"] == taker:
            notice.facts["places"].append(node)
            return
    transition.notify(loser, TakenNotice(taker=taker, places=[node]))


def release(transition: NodeTransition, node: str, battle: int | UnsetType = UNSET) -> None:
    if owner := transition.game.control.pop(node, None):
        transition.emit(ControlChanged(place=node, army=None, loser=owner, battle=battle))


def begin_fight(transition: NodeTransition, node: str, attacker: Force, defender: Force) -> None:
    mission, points = _draw_mission(transition, node, (attacker.army, defender.army))
    battle = open_battle(
        transition,
        place=node,
        attacker=attacker.army,
        defender=defender.army,
        mission=mission,
        points=points,
        days=transition.setup.settings.battle_days,
        forces=[one.name for one in transition.game.forces_at(node) if one.army in (attacker.army, defender.army)],
    )
    transition.game.fights[node] = Fight(battle.id, attacker.name, defender.name)
    for force in transition.game.forces_at(node):
        force.queued_since = None if transition.game.is_fighting(force) else force.queued_since or transition.game_time
    send_pairing(transition, battle)


def _draw_mission(transition: NodeTransition, node: str, armies: tuple[ArmyName, ArmyName]) -> tuple[Mission, int]:
    settings = transition.setup.settings
    present = transition.game.forces_at(node)
    smaller = min(sum(force.points for force in present if force.army == army) for army in armies)
    largest = max(settings.min_battle_points, min(settings.max_battle_points, smaller))
    sizes = range(settings.min_battle_points, largest + 1, settings.battle_points_step)
    local = transition.setup.node_map[node].missions
    missions = [mission for mission in missions_of(transition.setup) if not local or mission.name in local]
    fitting = [mission for mission in missions if any(map(mission.suits, sizes))]
    mission = transition.pick(MissionDraw(place=node), fitting or missions, lambda mission: mission.name)
    return mission, transition.pick(SizeDraw(place=node), [size for size in sizes if mission.suits(size)] or sizes)
