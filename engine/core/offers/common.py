"""The table that each rule set adds its own offers to."""

from engine.core.offers import amendments, battles, campaign, games, profiles, requests
from engine.core.ruleset import OfferTable
from engine.core.transition import AnyTransition

COMMON_OFFERS: OfferTable[AnyTransition] = {
    **battles.OFFERS,
    **games.OFFERS,
    **campaign.OFFERS,
    **amendments.OFFERS,
    **profiles.OFFERS,
    **requests.OFFERS,
}
