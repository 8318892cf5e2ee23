"""What can be ordered now in a tournament."""

from collections.abc import Iterator

from engine.core.actions import CreateForce, Roster
from engine.core.events import passes
from engine.core.offers.common import COMMON_OFFERS
from engine.core.options import Blank, Offer, new_name, one_of
from engine.core.orders.offering import never
from engine.core.orders.requests import ShowMap
from engine.core.ruleset import OfferTable
from engine.tournament.actions import Pair
from engine.tournament.fixed_pairs import check_pair
from engine.tournament.rosters import check_may_file
from engine.tournament.state import TournamentTransition

_EXAMPLE_UNIT_POINTS = 100


def _create_force(transition: TournamentTransition) -> Iterator[Offer]:
    if passes(check_may_file, transition):
        most, taken = transition.setup.settings.points, [roster.name for roster in transition.game.rosters.values()]
        units = Blank("roster", f"Troops: Recruits, {min(_EXAMPLE_UNIT_POINTS, most)}", most=most)
        yield Offer("create force {name}\n{units}\nend", name=new_name("New Force", taken), units=units)


def _pair(transition: TournamentTransition) -> Iterator[Offer]:
    names = [army.name for army in transition.campaign.active_armies]
    for army in names:
        opponents = [other for other in names if passes(check_pair, transition, (army, other))]
        yield Offer("pair {army} with {opponent}", army=army, opponent=one_of("army", opponents))


OFFERS: OfferTable[TournamentTransition] = {
    **COMMON_OFFERS,
    ShowMap: never,
    CreateForce: _create_force,
    Roster: lambda transition: [Offer("roster {force}", force=one_of("army", transition.game.rosters))],
    Pair: _pair,
}
