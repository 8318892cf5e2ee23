"""Editions and battles, worded as documents."""

from msgspec.structs import replace

from digests.document import Document
from digests.editions.battles import BattleNote
from digests.editions.briefings import Briefing
from digests.editions.contributions import Contribution
from digests.editions.headlines import angle_of
from digests.editions.model import Edition
from digests.markup import read_markup
from digests.pictures.scenes import Scene, ScoreChart
from digests.pictures.style import army_colour, look_of
from engine.core.colours import colour_places
from engine.core.state import AnyCampaign
from templates.wording import Wording

Subject = Scene | ScoreChart | str
"""What a picture is of. A string is an honour."""


def subjects_of(edition: Edition) -> dict[str, Subject]:
    """The edition's pictures, by file name."""
    stem = f"{edition.slug}-{edition.number}"
    subjects: dict[str, Subject] = {f"{stem}-map.png": edition.scene} if edition.scene else {}
    if len(edition.chart.labels) > 1 and any(any(series.scores) for series in edition.chart.series):
        subjects[f"{stem}-scores.png"] = edition.chart
    return subjects | {f"honour-{honour}.png": honour for honour in edition.honours}


def write_edition(edition: Edition, wording: Wording, board_url: str | None) -> Document:
    angle, facts = angle_of(edition)
    context = edition.context | {
        "headline": wording.phrase("headlines", angle, edition.context | facts),
        "pictures": {name.removesuffix(".png").rpartition("-")[2]: name for name in subjects_of(edition)},
        "board_url": board_url,
    }
    colours = look_of(edition.theme, edition.armies, edition.badges)["colours"]
    return replace(read_markup(wording.render("digest/edition.html", context)), colours=colours)


def write_battle(
    campaign: AnyCampaign,
    battle: BattleNote,
    briefing: Briefing,
    contributions: list[Contribution],
    wording: Wording,
    board_url: str | None,
) -> Document:
    """Its pairing, or once it is over its result."""
    context = {
        "rules": campaign.setup.rules,
        "zone": campaign.zone,
        "name": campaign.setup.name,
        "battle": battle,
        "slug": campaign.setup.slug,
        "contributions": contributions,
        "factions": {army.name: army.faction for army in campaign.armies.values()},
        "briefing": briefing.mission,
        "terms": briefing,
        "board_url": board_url,
    }
    return replace(read_markup(wording.render("digest/battle.html", context)), colours=army_colours(campaign))


def army_colours(campaign: AnyCampaign) -> dict[str, str]:
    return {army: army_colour(place, campaign.setup.theme) for army, place in colour_places(campaign).items()}
