"""Deploying and moving (N7, N8, N11, N12, N30, N31)."""

from itertools import pairwise

from engine.core.actions import Move
from engine.core.days import ONE_DAY
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import find_each, read_pair
from engine.core.order_book import RUNNING, Order
from engine.node.action_points import check_affordable, spend
from engine.node.actions import Deploy
from engine.node.closures import check_open, open_due, open_starting_nodes
from engine.node.factions import cost_of, cost_to_enter, faction_of, may_enter
from engine.node.forces import check_free, own_force
from engine.node.ground import arrive, is_hostile
from engine.node.node_map import NodeMap
from engine.node.outputs.draws import FirstForceDraw, FirstNodeDraw
from engine.node.outputs.events import Deployed, Moved
from engine.node.outputs.refusals import (
    AlreadyDeployed,
    CannotDeployThere,
    CannotLaunch,
    LeaveQueueHome,
    NoLink,
    NotDeployed,
    TooFarToday,
)
from engine.node.outputs.replies import RouteCut
from engine.node.state import Force, NodeCampaign, NodeTransition


def deploy_at_start(transition: NodeTransition) -> None:
    open_due(transition)
    free = open_starting_nodes(transition.campaign)
    for army in transition.campaign.active_armies:
        if forces := transition.game.forces_of(army.name):
            force = transition.pick(FirstForceDraw(army=army.name), forces, lambda force: force.name)
            node = transition.pick(FirstNodeDraw(army=army.name), free)
            free.remove(node)
            _land(transition, force, node)


def _land(transition: NodeTransition, force: Force, node: str) -> None:
    force.has_deployed = True
    transition.emit(Deployed(army=force.army, force=force.name, node=node))
    arrive(transition, force, node)


def landing_grounds(campaign: NodeCampaign, army: ArmyName) -> list[str]:
    """N8."""
    starts = open_starting_nodes(campaign)
    quiet = [node for node in starts if node not in campaign.game.fights]
    control = campaign.game.control
    return [node for node in quiet if control.get(node) == army] or [n for n in quiet if n not in control] or starts


@Order(
    Deploy,
    "player",
    RUNNING,
    title="deploy",
    usage="deploy FORCE to NODE",
    example="deploy Second Spear to Karsk",
    help="Puts a new or destroyed battleforce on a starting node.",
    everyday=False,
    ending="known name",
    telltale="redeploy",
)
def deploy(transition: NodeTransition, action: Deploy) -> None:
    node_map = transition.setup.node_map
    force, node = read_pair(action.force, "to", action.node, lambda f, n: (own_force(transition, f), node_map.find(n)))
    check_free(transition, force)
    if force.node is not None:
        raise Refusal("N8", AlreadyDeployed(force=force))
    check_open(transition.campaign, node)
    if node not in (allowed := landing_grounds(transition.campaign, force.army)):
        raise Refusal("N8", CannotDeployThere(force=force, node=node, allowed=allowed))
    is_first = not any(other.has_deployed for other in transition.game.forces_of(force.army))  # N7
    _land(transition, force, node)
    spend(transition, 0 if is_first else cost_of(transition.campaign, force.army, "deploy"))


@Order(
    Move,
    "player",
    RUNNING,
    title="move",
    usage="move FORCE to NODE[, NODE…]",
    example="move First Spear to Ford, Oris",
    help="Marches along links. It stops at the first battle, and you pay only for the steps taken.",
    everyday=False,
    ending="known name",
)
def move(transition: NodeTransition, action: Move) -> None:
    node_map = transition.setup.node_map
    force, route = read_pair(
        action.mover,
        "to",
        action.destination,
        lambda f, r: (own_force(transition, f), find_each(r, node_map.nodes, "node")),
    )
    if force.node is None:
        raise Refusal("N8", NotDeployed(force=force, allowed=landing_grounds(transition.campaign, force.army)))
    check_may_leave(transition, force, route)
    _check_route(transition, node_map, force, [force.node, *route])
    check_pace(transition, force, len(route))
    costs = [cost_to_enter(transition.campaign, force.army, node_map[node]) for node in route]
    check_affordable(transition, sum(costs))
    steps = next((step for step, node in enumerate(route, 1) if is_hostile(transition, force, node)), len(route))
    force.moves, force.moved_on = _moves_today(transition, force) + steps, transition.today
    transition.emit(Moved(army=force.army, force=force.name, start=force.node, route=route[:steps]))
    for node in route[:steps]:
        arrive(transition, force, node)
    if steps < len(route):
        transition.reply(RouteCut(untaken=route[steps:]))
    spend(transition, sum(costs[:steps]))


def _check_route(transition: NodeTransition, node_map: NodeMap, force: Force, path: list[str]) -> None:
    def may_step(here: str, there: str) -> bool:
        return may_enter(transition.campaign, force.army, node_map[here], node_map[there])

    for here, there in pairwise(path):
        if there not in node_map.neighbours(here):
            way = node_map.routes_from(path[0], may_step).get(path[-1])
            raise Refusal("N11", NoLink(force=force, here=here, there=there, links=node_map.neighbours(here), way=way))
        check_open(transition.campaign, there)
        if not may_step(here, there):
            grounded = faction_of(transition.campaign, force.army).space == "never"
            raise Refusal("N12", CannotLaunch(here=here, there=there, grounded=grounded))


def _moves_today(transition: NodeTransition, force: Force) -> int:
    return force.moves if force.moved_on == transition.today else 0


def check_pace(transition: NodeTransition, force: Force, steps: int) -> None:
    limit = transition.setup.settings.moves_per_day
    if limit is not None and _moves_today(transition, force) + steps > limit:
        raise Refusal("N30", TooFarToday(force=force, limit=limit, left=limit - _moves_today(transition, force)))


def check_may_leave(transition: NodeTransition, force: Force, route: list[str]) -> None:
    """N17, and the way out of a queue that N31 allows."""
    days = transition.setup.settings.leave_queue_days
    if days is None or force.queued_since is None or transition.game_time - force.queued_since < days * ONE_DAY:
        check_free(transition, force)
    elif len(route) > 1 or transition.game.control.get(route[0]) != force.army or route[0] in transition.game.fights:
        raise Refusal("N31", LeaveQueueHome(force=force))


ORDERS = (deploy, move)
