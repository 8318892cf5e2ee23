"""The node campaign, put together."""

from engine.core.events import Refusal
from engine.core.names import match, nearest
from engine.core.order_book import OrderBook
from engine.core.orders.awards import award
from engine.core.orders.common import COMMON_ORDERS
from engine.core.orders.renames import rename_force
from engine.core.outputs.identity import FactionIsFixed
from engine.core.outputs.refusals import UnknownName
from engine.core.ruleset import RuleSet
from engine.core.state import Army
from engine.node import (
    action_points,
    aftermath,
    amendments,
    closures,
    corrections,
    fielding,
    forces,
    movement,
    referee_orders,
    scoring,
    views,
)
from engine.node.options import OFFERS
from engine.node.postdated import postdate
from engine.node.setup import NodeSetup
from engine.node.setup_checks import mistakes_in
from engine.node.state import NodeGame, NodeTransition


def _check_spelling(transition: NodeTransition, faction: str) -> None:
    listed = [faction.name for faction in transition.setup.factions]
    if faction and not match(faction, listed) and (meant := nearest(faction, listed, likeness=80)):
        # A slip here would silently cost the faction's rules for the whole campaign.
        raise Refusal("N26", UnknownName(what="faction", typed=faction, suggestion=meant, choices=listed))


def _check_faction(transition: NodeTransition, faction: str) -> None:
    """C52: or an army could take up whichever rules suit its next order."""
    _check_spelling(transition, faction)
    listed = [faction.name for faction in transition.setup.factions]
    with_rules = match(transition.army.faction, listed) or (transition.army.faction and match(faction, listed))
    if with_rules and transition.campaign.status != "muster" and not transition.by_proxy:
        raise Refusal("C52", FactionIsFixed(faction=with_rules))


def _is_held_up(transition: NodeTransition, army: Army) -> bool:
    """Every force that it has on the map queues behind a battle of others (N17)."""
    game = transition.game
    deployed = [force for force in game.forces_of(army.name) if force.node]
    return bool(deployed) and all(force.node in game.fights and not game.is_fighting(force) for force in deployed)


def _admit(transition: NodeTransition, army: Army) -> None:
    _check_spelling(transition, army.faction)
    action_points.gain(transition, army.name, transition.setup.settings.start_ap, "start")


NODE = RuleSet(
    name="node",
    setup_type=NodeSetup,
    game_type=NodeGame,
    orders=OrderBook(
        *movement.ORDERS,
        *forces.ORDERS,
        rename_force,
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
    mistakes_in=mistakes_in,
    capacity=lambda setup: len(setup.node_map.starting_nodes()),
    admit=_admit,
    check_faction=_check_faction,
    forces=lambda campaign: {name: force.army for name, force in campaign.game.forces.items()},
    has_nothing_to_do=_is_held_up,
    start=movement.deploy_at_start,
    midnight=scoring.midnight,
    settled=aftermath.carry_out_results,
    score_challenge=aftermath.score_result,
    corrected=corrections.put_right,
    retire=aftermath.clear_away,
    final_scoring=scoring.final_scoring,
    check_whole=forces.check_rosters_whole,
    scores=scoring.scores,
    briefing=fielding.briefing,
    situation=views.situation,
    publish=views.publish,
)
