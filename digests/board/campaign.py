"""One campaign's pages. They are given only public views of it (C3)."""

from functools import cached_property, partial
from typing import Any

from digests.board.data import BoardData
from digests.board.pages import Page, Site
from digests.board.places import places_on
from digests.dialects.posts import DIALECTS
from digests.editions.briefings import Briefings
from digests.editions.issue import Issue, for_web
from digests.editions.model import Edition
from digests.editions.turns import turns_in
from digests.pictures.style import look_of
from engine.core.dice import dice_from
from engine.core.missions import missions_of
from engine.core.outputs.contributions import PhotosAdded, WrittenUp
from engine.core.outputs.events import Roll
from engine.core.public import public_state
from engine.rulesets import rules_of

_FEED_ENTRIES = 10
_TEMPLATES = {"map": "places.html"}  # a club's own map.html is that of the mail

Context = dict[str, Any]


def campaign_pages(site: Site, data: BoardData) -> dict[str, Page]:
    """By file name."""
    return _Pages(site, data).by_name()


class _Pages:
    def __init__(self, site: Site, data: BoardData) -> None:
        self._site, self._data, self._today = site, data, data.today
        has = {"map": data.today.scene is not None, "turns": "turn" in data.today.progress}
        tabs = ("index", "map", "armies", "battles", "turns", "digests", "dice", "rules")
        self._tabs = [tab for tab in tabs if has.get(tab, True)]

    def by_name(self) -> dict[str, Page]:
        pages = {f"{tab}.html": Page(_TEMPLATES.get(tab, f"{tab}.html"), partial(self._tab, tab)) for tab in self._tabs}
        pages["feed.xml"] = Page("feed.xml", self._feed)
        for issue in self._data.issues:
            pages[f"digest-{issue.edition.number}.html"] = self._digest_page(issue)
        return pages | self._battle_pages()

    def _frame(self, edition: Edition, tab: str) -> Context:
        look = look_of(edition.theme, edition.armies, edition.badges)
        return edition.context | look | {"name": edition.name, "root": "../", "page": tab, "shown_tabs": self._tabs}

    def _tab(self, tab: str) -> Context:
        context = self._frame(self._today, tab) | self._shared
        if tab == "digests":
            context["issues"] = self._data.issues
        elif tab == "turns":
            context["turns"] = turns_in(self._data.standing, self._today.progress["turn"])
        return context

    @cached_property
    def _shared(self) -> Context:
        data, campaign = self._data, self._data.campaign
        latest = data.standing_issues[-1].pictures if data.standing_issues else {}
        return {
            "view": public_state(rules_of(campaign), campaign),
            "issues": data.standing_issues,
            "voided_issues": data.voided_issues,
            "rollback": data.recent_rollback,
            "chart": next((kept for name, kept in latest.items() if name.endswith("-scores.png")), None),
            "has_timelapse": data.has_timelapse,
            "fought": data.fought,
            "contributions": data.contributions,
            "emblems": data.emblems,
            "places": places_on(self._today.scene, campaign),
            "rolls": [(record, event) for record in data.journal for event in record.events if event.is_a(Roll)],
            "dice_from": dice_from,
            "rulebook": self._site.wording.render("rules.txt", self._today.context | {"campaign": campaign}),
            "missions": missions_of(campaign.setup),
        }

    def _digest_page(self, issue: Issue) -> Page:
        number, url, limits = issue.edition.number, self._site.url, self._site.post_limits
        around = {
            "previous_issue": number - 1 or None,
            "next_issue": number + 1 if number < len(self._data.issues) else None,
            "is_voided": number in self._data.voided_issues,
        }

        def context() -> Context:
            return {
                **self._frame(issue.edition, "digests"),
                **around,
                "headline": issue.headline,
                "document": for_web(issue.on_board("..")),
                "posts": {format: issue.posts(format, url, limits.get(format)) for format in DIALECTS},
                "attachments": {}
                if url
                else {name: f"../pictures/{issue.pictures[name]}" for name in issue.attachments},
            }

        return Page("digest.html", context, (issue, around))

    def _battle_pages(self) -> dict[str, Page]:
        """A post may point to a battle that was then voided or called off, so every number has a page."""
        data, today = self._data, self._today
        notes = {note.battle: note for note in (*data.fought, *today.pending)}
        briefings, pages = Briefings(data.campaign, data.standing), {}
        frame = (today.name, today.timezone, today.theme, today.badges)
        for number in range(1, data.campaign.last_battle + 1):
            facts: Context = {"number": number, "battle": (note := notes.get(number))}
            if note:
                facts["briefing"] = briefings.of(note)
                facts["told"] = [one for one in data.contributions if one.battle == number]
                facts["history"] = [
                    (record.at, event)
                    for record, event in briefings.history_of(number)
                    if not (event.is_a(WrittenUp) or event.is_a(PhotosAdded))
                ]
            pages[f"battle-{number}.html"] = Page("one_battle.html", partial(self._battle, facts), (frame, facts))
        return pages

    def _battle(self, facts: Context) -> Context:
        return self._frame(self._today, "battles") | facts

    def _feed(self) -> Context:
        url, today, latest = self._site.url, self._today, self._data.issues[: -_FEED_ENTRIES - 1 : -1]
        context = {key: value for key, value in self._frame(today, "digests").items() if key != "page"}
        return context | {
            "base": f"{url}/{today.slug}/" if url else "",
            "secret_hash": today.secret_hash,
            "updated": latest[0].edition.at if latest else self._data.campaign.clock,
            "entries": [(issue, for_web(issue.on_board(url or ".."))) for issue in latest],
            "voided_issues": self._data.voided_issues,
        }
