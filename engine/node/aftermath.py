"""What a settled battle does: points, control, retreats and the next battle in the queue (N16, N21 to N25)."""

from engine.core.ruleset import Settlement
from engine.core.scoring.victory import score_battle
from engine.core.state import Army
from engine.node.factions import battle_vp_of, may_enter
from engine.node.ground import begin_fight, enemies_at, put, release, take
from engine.node.outputs.draws import RetreatDraw
from engine.node.outputs.events import Destroyed, Retreated
from engine.node.state import Force, NodeCampaign, NodeTransition


def carry_out_results(transition: NodeTransition, settlements: list[Settlement]) -> None:
    for settlement in settlements:
        score_result(transition, settlement)
    if transition.campaign.is_closing:  # C8: no one moves
        for settlement in settlements:
            del transition.game.fights[settlement.battle.place]
        return
    # N22: every battle is decided before any force retreats, and the queues go on last.
    decided = [(settlement, *_decide(transition, settlement)) for settlement in settlements]
    contested = {*transition.game.fights, *(settlement.battle.place for settlement, _, pair in decided if pair)}
    for settlement, beaten, _ in decided:
        for force in beaten:
            battle = settlement.battle
            retreat(transition, force, battle.id, refuges(transition.campaign, force, battle.place, contested))
    for settlement, _, pair in decided:
        if pair:
            begin_fight(transition, settlement.battle.place, *pair)


def score_result(transition: NodeTransition, settlement: Settlement) -> None:
    for army in settlement.scorers:
        result = settlement.result_for(army)
        vp = battle_vp_of(transition.campaign, army, result)
        score_battle(transition, transition.campaign.armies[army], vp, result, settlement.battle.id)


def _decide(transition: NodeTransition, settlement: Settlement) -> tuple[list[Force], tuple[Force, Force] | None]:
    """Lift the beaten off the node. Gives them, and the attacker and defender of the next battle there, if any."""
    game, node = transition.game, settlement.battle.place
    fight = game.fights.pop(node)
    fighters = [force for force in game.forces_at(node) if force.name in (fight.attacker, fight.defender)]
    beaten = [force for force in fighters if force.army != settlement.winner]
    for force in beaten:
        force.node = None
    if settlement.winner is None:
        release(transition, node, battle=fight.battle)
    remaining = game.forces_at(node)
    if not remaining:
        return beaten, None
    holder = next((force for force in fighters if force.army == settlement.winner), remaining[0])
    if enemies := enemies_at(transition.campaign, holder, node):
        return beaten, (holder, enemies[0]) if holder.arrival > enemies[0].arrival else (enemies[0], holder)
    for force in remaining:
        force.queued_since = None
    take(transition, holder.army, node, battle=fight.battle)
    return beaten, None


def retreat(transition: NodeTransition, force: Force, battle: int, options: list[str]) -> None:
    army = force.army
    if options:
        refuge = transition.pick(RetreatDraw(army=army, force=force.name, battle=battle), options)
        put(transition, force, refuge)
        transition.emit(Retreated(node=refuge, army=army, force=force.name, battle=battle))
        take(transition, army, refuge, battle=battle)
    else:
        transition.emit(Destroyed(army=army, force=force.name, battle=battle))  # N23


def refuges(campaign: NodeCampaign, force: Force, here: str, contested: set[str]) -> list[str]:
    return _own_neighbours(campaign, force, here, contested) or _further_refuges(campaign, force, here, contested)


def _own_neighbours(campaign: NodeCampaign, force: Force, here: str, contested: set[str]) -> list[str]:
    node_map = campaign.setup.node_map
    return [
        node
        for node in node_map.neighbours(here)
        if node not in contested
        and node in campaign.game.control
        and campaign.allied(force.army, campaign.game.control[node])
        and not enemies_at(campaign, force, node)  # a referee may have handed it over their heads (N33)
        and may_enter(campaign, force.army, node_map[here], node_map[node])
    ]


def _further_refuges(campaign: NodeCampaign, force: Force, here: str, contested: set[str]) -> list[str]:
    """N35: the nearest nodes that are its own or no one's, by a way that is clear of enemies."""
    node_map, reach = campaign.setup.node_map, campaign.setup.settings.retreat_links
    if reach is None:
        return []

    def is_clear(start: str, end: str) -> bool:
        is_blocked = end in contested or enemies_at(campaign, force, end)
        return not is_blocked and may_enter(campaign, force.army, node_map[start], node_map[end])

    links = {
        node: len(route)
        for node, route in node_map.routes_from(here, is_clear).items()
        if 0 < len(route) <= reach and campaign.allied(force.army, campaign.game.control.get(node, force.army))
    }
    return [node for node in links if links[node] == min(links.values())]


def clear_away(transition: NodeTransition, army: Army) -> None:
    """C17: a retired army's forces leave the map, and its ground is freed."""
    game = transition.game
    game.forces = {name: force for name, force in game.forces.items() if force.army != army.name}
    if transition.campaign.status == "muster":
        game.ap[army.name] = 0  # or joining again under its name would add to it (C2)
    for node in [node for node, owner in game.control.items() if owner == army.name]:
        release(transition, node)
        if node not in game.fights and (guests := game.forces_at(node)):
            take(transition, guests[0].army, node)
