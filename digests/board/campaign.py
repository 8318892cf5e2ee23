"""One campaign's pages. They are given only public views of it (C3)."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

from digests.dialects.posts import DIALECTS
from digests.editions.battles import finished_battles
from digests.editions.contributions import contributions_in
from digests.editions.issue import Issue, for_web
from digests.editions.model import Edition
from digests.pictures.style import look_of
from engine.core.events import Record
from engine.core.missions import missions_of
from engine.core.outputs.events import Roll
from engine.core.public import public_state
from engine.core.state import AnyCampaign
from engine.rulesets import rules_of
from templates.escaping import printable
from templates.wording import Wording

_TABS = ("index", "armies", "battles", "digests", "dice", "rules")
_FEED_ENTRIES = 10


@dataclass(frozen=True)
class Site:
    club: str
    url: str | None
    post_limits: Mapping[str, int]
    wording: Wording


@dataclass(frozen=True)
class BoardData:
    campaign: AnyCampaign
    today: Edition  # how things stand now
    issues: list[Issue]  # oldest first
    journal: list[Record]
    pictures: Container[str]  # the names of those that are kept

    @property
    def has_timelapse(self) -> bool:
        return self.today.scene is not None and len(self.issues) > 1


def campaign_pages(site: Site, data: BoardData) -> dict[str, str]:
    """By file name, without the pages of past digests."""
    campaign, today = data.campaign, data.today
    latest = data.issues[-1].pictures if data.issues else {}
    context = _context(site, today) | {
        "view": public_state(rules_of(campaign), campaign),
        "issues": data.issues,
        "chart": next((kept for name, kept in latest.items() if name.endswith("-scores.png")), None),
        "has_timelapse": data.has_timelapse,
        "fought": finished_battles(record for record in data.journal if not record.void),
        "contributions": contributions_in((record for record in data.journal if not record.void), data.pictures),
        "emblems": {badge.army: badge.emblem for badge in today.badges if (badge.emblem or "") in data.pictures},
        "rolls": [(record, event) for record in data.journal for event in record.events if event.is_a(Roll)],
        "rulebook": site.wording.render("rules.txt", today.context | {"campaign": campaign}),
        "missions": missions_of(campaign.setup),
    }
    pages = {f"{tab}.html": site.wording.render(f"board/{tab}.html", context | {"page": tab}) for tab in _TABS}
    return {name: printable(page) for name, page in (pages | {"feed.xml": _feed(site, data)}).items()}


def digest_page(site: Site, issue: Issue) -> str:
    context = _context(site, issue.edition) | {
        "page": "digests",
        "headline": issue.headline,
        "document": for_web(issue.on_board("..")),
        "posts": {format: issue.posts(format, site.url, site.post_limits.get(format)) for format in DIALECTS},
        "attachments": {} if site.url else {name: f"../pictures/{issue.pictures[name]}" for name in issue.attachments},
    }
    return site.wording.render("board/digest.html", context)


def _feed(site: Site, data: BoardData) -> str:
    today, latest = data.today, data.issues[: -_FEED_ENTRIES - 1 : -1]
    context = _context(site, today) | {
        "base": f"{site.url}/{today.slug}/" if site.url else "",
        "secret_hash": today.secret_hash,
        "updated": latest[0].edition.at if latest else data.campaign.clock,
        "entries": [(issue, for_web(issue.on_board(site.url or ".."))) for issue in latest],
    }
    return site.wording.render("board/feed.xml", context)


def _context(site: Site, edition: Edition) -> dict[str, Any]:
    return (
        edition.context
        | look_of(edition.theme, edition.armies, edition.badges)
        | {"club": site.club, "name": edition.name, "root": "../"}
    )
