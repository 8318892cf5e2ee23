"""The node campaign, put together."""

from engine.core.events import Refusal
from engine.core.names import match, nearest
from engine.core.order_book import OrderBook
from engine.core.orders.awards import award
from engine.core.orders.common import COMMON_ORDERS
from engine.core.outputs.refusals import UnknownName
from engine.core.ruleset import RuleSet
from engine.core.state import Army
from engine.node import (
    action_points,
    aftermath,
    amendments,
    closures,
    fielding,
    forces,
    movement,
    referee_orders,
    scoring,
    views,
)
from engine.node.node_map import NodeMap
from engine.node.options import OFFERS
from engine.node.postdated import postdate
from engine.node.setup import NodeSetup
from engine.node.setup_checks import check_setup
from engine.node.state import NodeGame, NodeTransition


def _admit(transition: NodeTransition, army: Army) -> None:
    listed = [faction.name for faction in transition.setup.factions]
    if army.faction and not match(army.faction, listed) and (meant := nearest(army.faction, listed, likeness=80)):
        # A slip here would silently cost the faction's rules for the whole campaign.
        raise Refusal("N26", UnknownName(what="faction", typed=army.faction, suggestion=meant, choices=listed))
    action_points.gain(transition, army.name, transition.setup.settings.start_ap, "start")


NODE = RuleSet(
    name="node",
    setup_type=NodeSetup,
    game_type=NodeGame,
    orders=OrderBook(
        *movement.ORDERS,
        *forces.ORDERS,
        fielding.field,
        scoring.perform,
        postdate,
        *COMMON_ORDERS,
        action_points.give_ap,
        award,
        *referee_orders.ORDERS,
        *closures.ORDERS,
    ),
    offers=OFFERS,
    check_start=closures.check_start,
    check_teams=referee_orders.check_teams,
    amended=amendments.follow_setup,
    resumed=closures.open_due,
    check_setup=check_setup,
    capacity=lambda setup: len(NodeMap(setup).starting_nodes()),
    admit=_admit,
    start=movement.deploy_at_start,
    midnight=scoring.midnight,
    settled=aftermath.carry_out_results,
    score_challenge=aftermath.score_result,
    retire=aftermath.clear_away,
    final_scoring=scoring.final_scoring,
    check_whole=forces.check_rosters_whole,
    scores=scoring.scores,
    briefing=fielding.briefing,
    situation=views.situation,
    publish=views.publish,
)
