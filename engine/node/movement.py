"""Deploying and moving (N7, N8, N11, N12, N30, N31)."""

from itertools import pairwise

from engine.core.actions import Move
from engine.core.days import ONE_DAY
from engine.core.events import Refusal
from engine.core.names import find_each, read_pair
from engine.core.orders.declaring import RUNNING, Order
from engine.node.actions import Deploy
from engine.node.chart import Chart
from engine.node.factions import cost_of, cost_to_enter, faction_of, may_enter
from engine.node.forces import check_free, own_force
from engine.node.ground import arrive, is_hostile
from engine.node.purse import check_affordable, spend
from engine.node.state import Force, NodeCampaign, NodePlay


def deploy_at_start(play: NodePlay) -> None:
    free = Chart(play.setup).starting_nodes()
    for army in play.campaign.active_armies:
        if forces := play.game.forces_of(army.name):
            force = play.pick("first_force", forces, lambda force: force.name, army=army.name)
            node = play.pick("first_node", free, army=army.name)
            free.remove(node)
            _land(play, force, node)


def _land(play: NodePlay, force: Force, node: str) -> None:
    force.has_deployed = True
    play.emit("deployed", army=force.army, force=force.name, node=node)
    arrive(play, force, node)


def landing_grounds(campaign: NodeCampaign, army: str) -> list[str]:
    """N8."""
    starts = Chart(campaign.setup).starting_nodes()
    quiet = [node for node in starts if node not in campaign.game.fights]
    control = campaign.game.control
    return [node for node in quiet if control.get(node) == army] or [n for n in quiet if n not in control] or starts


@Order(
    Deploy,
    "player",
    RUNNING,
    usage="deploy FORCE to NODE",
    example="deploy Second Spear to Karsk",
    help="Puts a new or destroyed battleforce on a starting node.",
)
def deploy(play: NodePlay, action: Deploy) -> None:
    chart = Chart(play.setup)
    force, node = read_pair(action.force, "to", action.node, lambda f, n: (own_force(play, f), chart.find(n)))
    check_free(play, force)
    if force.node is not None:
        raise Refusal("N8", "already_deployed", force=force)
    if node not in (allowed := landing_grounds(play.campaign, force.army)):
        raise Refusal("N8", "cannot_deploy_there", force=force, node=node, allowed=allowed)
    is_first = not any(other.has_deployed for other in play.game.forces_of(force.army))  # N7
    _land(play, force, node)
    spend(play, 0 if is_first else cost_of(play.campaign, force.army, "deploy"))


@Order(
    Move,
    "player",
    RUNNING,
    usage="move FORCE to NODE[, NODE…]",
    example="move First Spear to Ford, Oris",
    help="Marches along links. It stops at the first battle, and you pay only for the steps taken.",
)
def move(play: NodePlay, action: Move) -> None:
    chart = Chart(play.setup)
    force, route = read_pair(
        action.mover, "to", action.destination, lambda f, r: (own_force(play, f), find_each(r, chart.nodes, "node"))
    )
    if force.node is None:
        raise Refusal("N8", "not_deployed", force=force, allowed=landing_grounds(play.campaign, force.army))
    if not _may_leave_queue(play, force, route):
        check_free(play, force)
    _check_route(play, chart, force, [force.node, *route])
    _check_pace(play, force, len(route))
    costs = [cost_to_enter(play.campaign, force.army, chart[node]) for node in route]
    check_affordable(play, sum(costs))
    steps = next((step for step, node in enumerate(route, 1) if is_hostile(play, force, node)), len(route))
    force.moves, force.moved_on = _moves_today(play, force) + steps, play.today
    play.emit("moved", army=force.army, force=force.name, start=force.node, route=route[:steps])
    for node in route[:steps]:
        arrive(play, force, node)
    if steps < len(route):
        play.confide("route_cut", untaken=route[steps:])
    spend(play, sum(costs[:steps]))


def _check_route(play: NodePlay, chart: Chart, force: Force, path: list[str]) -> None:
    def may_step(here: str, there: str) -> bool:
        return may_enter(play.campaign, force.army, chart[here], chart[there])

    for here, there in pairwise(path):
        if there not in chart.neighbours(here):
            way = chart.routes_from(path[0], may_step).get(path[-1])
            raise Refusal("N11", "no_link", force=force, here=here, there=there, links=chart.neighbours(here), way=way)
        if not may_step(here, there):
            grounded = faction_of(play.campaign, force.army).space == "never"
            raise Refusal("N12", "cannot_launch", here=here, there=there, grounded=grounded)


def _moves_today(play: NodePlay, force: Force) -> int:
    return force.moves if force.moved_on == play.today else 0


def _check_pace(play: NodePlay, force: Force, steps: int) -> None:
    limit = play.setup.settings.moves_per_day
    if limit is not None and _moves_today(play, force) + steps > limit:
        raise Refusal("N30", "too_far_today", force=force, limit=limit, left=limit - _moves_today(play, force))


def _may_leave_queue(play: NodePlay, force: Force, route: list[str]) -> bool:
    """N31."""
    days = play.setup.settings.leave_queue_days
    if days is None or force.queued_since is None or play.game_time - force.queued_since < days * ONE_DAY:
        return False
    if len(route) > 1 or play.game.control.get(route[0]) != force.army or route[0] in play.game.fights:
        raise Refusal("N31", "leave_queue_home", force=force)
    return True


ORDERS = (deploy, move)
