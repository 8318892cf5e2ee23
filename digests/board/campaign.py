"""One campaign's pages. They are given only public views of it (C3)."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from digests.board.pages import Page, Site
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

_TABS = ("index", "armies", "battles", "digests", "dice", "rules")
_FEED_ENTRIES = 10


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

    @property
    def emblems(self) -> dict[str, str]:
        return {
            badge.army: badge.emblem for badge in self.today.badges if badge.emblem and badge.emblem in self.pictures
        }


def campaign_pages(site: Site, data: BoardData) -> dict[str, Page]:
    """By file name."""
    shared = cache(partial(_tab_context, site, data))

    def tab(name: str) -> dict[str, Any]:
        return shared() | {"page": name}

    pages = {f"{name}.html": Page(f"{name}.html", partial(tab, name)) for name in _TABS}
    pages["feed.xml"] = Page("feed.xml", partial(_feed, site, data))
    for issue in data.issues:
        pages[f"digest-{issue.edition.number}.html"] = Page("digest.html", partial(_digest, site, issue), issue)
    return pages


def _tab_context(site: Site, data: BoardData) -> dict[str, Any]:
    campaign, today = data.campaign, data.today
    latest = data.issues[-1].pictures if data.issues else {}
    return _context(today) | {
        "view": public_state(rules_of(campaign), campaign),
        "issues": data.issues,
        "chart": next((kept for name, kept in latest.items() if name.endswith("-scores.png")), None),
        "has_timelapse": data.has_timelapse,
        "fought": finished_battles(record for record in data.journal if not record.void),
        "contributions": contributions_in((record for record in data.journal if not record.void), data.pictures),
        "emblems": data.emblems,
        "rolls": [(record, event) for record in data.journal for event in record.events if event.is_a(Roll)],
        "rulebook": site.wording.render("rules.txt", today.context | {"campaign": campaign}),
        "missions": missions_of(campaign.setup),
    }


def _digest(site: Site, issue: Issue) -> dict[str, Any]:
    return _context(issue.edition) | {
        "page": "digests",
        "headline": issue.headline,
        "document": for_web(issue.on_board("..")),
        "posts": {format: issue.posts(format, site.url, site.post_limits.get(format)) for format in DIALECTS},
        "attachments": {} if site.url else {name: f"../pictures/{issue.pictures[name]}" for name in issue.attachments},
    }


def _feed(site: Site, data: BoardData) -> dict[str, Any]:
    today, latest = data.today, data.issues[: -_FEED_ENTRIES - 1 : -1]
    return _context(today) | {
        "base": f"{site.url}/{today.slug}/" if site.url else "",
        "secret_hash": today.secret_hash,
        "updated": latest[0].edition.at if latest else data.campaign.clock,
        "entries": [(issue, for_web(issue.on_board(site.url or ".."))) for issue in latest],
    }


def _context(edition: Edition) -> dict[str, Any]:
    return (
        edition.context | look_of(edition.theme, edition.armies, edition.badges) | {"name": edition.name, "root": "../"}
    )
