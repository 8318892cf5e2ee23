"""Arriving at a node: control, the queue, and the battle that follows (N9, N10, N14 to N16, N18)."""

from engine.core.battles.pairing import open_battle, send_pairing
from engine.core.missions import missions_of
from engine.core.setup import Mission
from engine.node.node_map import NodeMap
from engine.node.state import Fight, Force, NodeTransition


def put(transition: NodeTransition, force: Force, node: str) -> None:
    transition.game.arrivals += 1
    force.node, force.arrival, force.queued_since = node, transition.game.arrivals, None


def is_hostile(transition: NodeTransition, force: Force, node: str) -> bool:
    """Whether entering the node means a battle, now or in its queue."""
    return node in transition.game.fights or bool(enemies_at(transition, force, node))


def enemies_at(transition: NodeTransition, force: Force, node: str) -> list[Force]:
    return [
        other for other in transition.game.forces_at(node) if not transition.campaign.allied(force.army, other.army)
    ]


def arrive(transition: NodeTransition, force: Force, node: str) -> None:
    put(transition, force, node)
    if fight := transition.game.fights.get(node):
        force.queued_since = transition.game_time
        transition.emit("queued", army=force.army, force=force.name, node=node, behind=fight.battle)
    elif enemies := enemies_at(transition, force, node):
        begin_fight(transition, node, force, transition.pick("defender", enemies, lambda enemy: enemy.name, node=node))
    else:
        take(transition, force.army, node)


def take(transition: NodeTransition, army: str, node: str, **facts: object) -> None:
    owner = transition.game.control.get(node)
    if owner is None or not transition.campaign.allied(army, owner):  # C5: a teammate's ground keeps its owner
        transition.game.control[node] = army
        transition.emit("control", place=node, army=army, loser=owner, **facts)


def release(transition: NodeTransition, node: str, **facts: object) -> None:
    if owner := transition.game.control.pop(node, None):
        transition.emit("control", place=node, army=None, loser=owner, **facts)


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
    )
    transition.game.fights[node] = Fight(battle.id, attacker.name, defender.name)
    for force in transition.game.forces_at(node):
        force.queued_since = None if transition.game.is_fighting(force) else force.queued_since or transition.game_time
    send_pairing(transition, battle)


def _draw_mission(transition: NodeTransition, node: str, armies: tuple[str, str]) -> tuple[Mission, int]:
    settings = transition.setup.settings
    present = transition.game.forces_at(node)
    smaller = min(sum(force.points for force in present if force.army == army) for army in armies)
    largest = max(settings.min_battle_points, min(settings.max_battle_points, smaller))
    sizes = range(settings.min_battle_points, largest + 1, settings.battle_points_step)
    local = NodeMap(transition.setup)[node].missions
    missions = [mission for mission in missions_of(transition.setup) if not local or mission.name in local]
    fitting = [mission for mission in missions if any(map(mission.suits, sizes))]
    mission = transition.pick("mission", fitting or missions, lambda mission: mission.name, place=node)
    return mission, transition.pick("size", [size for size in sizes if mission.suits(size)] or sizes, place=node)
