"""What can be ordered now in a tournament."""

from engine.core.offers.common import COMMON_OFFERS
from engine.core.orders.offering import never
from engine.core.orders.requests import ShowMap
from engine.core.ruleset import OfferTable
from engine.tournament.state import TournamentTransition

OFFERS: OfferTable[TournamentTransition] = {**COMMON_OFFERS, ShowMap: never}
