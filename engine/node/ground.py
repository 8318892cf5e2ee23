"""Arriving at a node: control, the queue, and the battle that follows (N9, N10, N14 to N16, N18)."""

from engine.core.battles.pairing import open_battle, send_pairing
from engine.core.missions import missions_of
from engine.core.setup import Mission
from engine.node.chart import Chart
from engine.node.state import Fight, Force, NodePlay


def put(play: NodePlay, force: Force, node: str) -> None:
    play.game.arrivals += 1
    force.node, force.arrival, force.queued_since = node, play.game.arrivals, None


def is_hostile(play: NodePlay, force: Force, node: str) -> bool:
    """Whether entering the node means a battle, now or in its queue."""
    return node in play.game.fights or bool(enemies_at(play, force, node))


def enemies_at(play: NodePlay, force: Force, node: str) -> list[Force]:
    return [other for other in play.game.forces_at(node) if not play.campaign.allied(force.army, other.army)]


def arrive(play: NodePlay, force: Force, node: str) -> None:
    put(play, force, node)
    if fight := play.game.fights.get(node):
        force.queued_since = play.game_time
        play.emit("queued", army=force.army, force=force.name, node=node, behind=fight.battle)
    elif enemies := enemies_at(play, force, node):
        begin_fight(play, node, force, play.pick("defender", enemies, lambda enemy: enemy.name, node=node))
    else:
        take(play, force.army, node)


def take(play: NodePlay, army: str, node: str, **facts: object) -> None:
    owner = play.game.control.get(node)
    if owner is None or not play.campaign.allied(army, owner):  # C5: a teammate's ground keeps its owner
        play.game.control[node] = army
        play.emit("control", place=node, army=army, loser=owner, **facts)


def release(play: NodePlay, node: str, **facts: object) -> None:
    if owner := play.game.control.pop(node, None):
        play.emit("control", place=node, army=None, loser=owner, **facts)


def begin_fight(play: NodePlay, node: str, attacker: Force, defender: Force) -> None:
    mission, points = _draw_mission(play, node, (attacker.army, defender.army))
    battle = open_battle(
        play,
        place=node,
        attacker=attacker.army,
        defender=defender.army,
        mission=mission,
        points=points,
        days=play.setup.settings.battle_days,
    )
    play.game.fights[node] = Fight(battle.id, attacker.name, defender.name)
    for force in play.game.forces_at(node):
        force.queued_since = None if play.game.is_fighting(force) else force.queued_since or play.game_time
    send_pairing(play, battle)


def _draw_mission(play: NodePlay, node: str, armies: tuple[str, str]) -> tuple[Mission, int]:
    settings = play.setup.settings
    present = play.game.forces_at(node)
    smaller = min(sum(force.points for force in present if force.army == army) for army in armies)
    largest = max(settings.min_battle_points, min(settings.max_battle_points, smaller))
    sizes = range(settings.min_battle_points, largest + 1, settings.battle_points_step)
    local = Chart(play.setup)[node].missions
    missions = [mission for mission in missions_of(play.setup) if not local or mission.name in local]
    fitting = [mission for mission in missions if any(map(mission.suits, sizes))]
    mission = play.pick("mission", fitting or missions, lambda mission: mission.name, place=node)
    return mission, play.pick("size", [size for size in sizes if mission.suits(size)] or sizes, place=node)
