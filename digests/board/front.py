"""The board's main page: campaigns, ratings and honours. A person goes by their armies' names (C3)."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from digests.board.pages import Page
from digests.editions.joining import Channels, joining_of
from digests.pictures.style import THEMES, look_of
from digests.scenes import has_map
from engine.core.ids import PersonId
from engine.core.scoring.honours import FIRST_RATING, Career
from engine.core.state import AnyCampaign

_SCRIPTS = ("copy.js", "dice.js", "zoom.js")


class Commander(Struct):
    armies: list[str]  # oldest first
    career: Career
    name: str = ""  # if a campaign of theirs shows it (C50)


def front_pages(
    campaigns: Sequence[AnyCampaign],
    careers: Mapping[PersonId, Career],
    names: Mapping[PersonId, str],
) -> dict[str, Page]:
    """By path. `campaigns` are oldest first."""
    shown = sorted(campaigns, key=lambda campaign: campaign.status == "ended")
    context = look_of(shown[0].setup.theme if shown else "scifi", []) | {
        "themes": THEMES,
        "root": "",
        "cards": [*map(_card, shown)],
        "commanders": _commanders(campaigns, careers, names),
        "first_rating": FIRST_RATING,
    }
    files = {"index.html": "front.html", "style.css": "stylesheet.css"} | {name: name for name in _SCRIPTS}
    return {path: Page(template, lambda: context) for path, template in files.items()}


def _card(campaign: AnyCampaign) -> dict[str, object]:
    return {
        "slug": campaign.setup.slug,
        "name": campaign.setup.name,
        "description": campaign.setup.description,
        "has_map": has_map(campaign.setup.rules),
        "status": campaign.status,
        "entry": campaign.last_entry,
        "armies": len(campaign.active_armies),
        "joining": joining_of(campaign, Channels()),
        "zone": campaign.zone,
        "winners": campaign.winners,
    }


def _commanders(
    campaigns: Sequence[AnyCampaign], careers: Mapping[PersonId, Career], names: Mapping[PersonId, str]
) -> list[Commander]:
    commanders = {person: Commander([], career, names.get(person, "")) for person, career in careers.items()}
    for army in (army for campaign in campaigns for army in campaign.armies.values()):
        if army.player in commanders and army.name not in commanders[army.player].armies:
            commanders[army.player].armies.append(army.name)
    return sorted(commanders.values(), key=lambda commander: -commander.career.rating)
