"""What one campaign's pages are made from."""

from collections.abc import Container
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from msgspec import Struct

from digests.editions.battles import BattleNote, finished_battles
from digests.editions.contributions import Contribution, contributions_in
from digests.editions.issue import Issue
from digests.editions.model import Edition
from engine.core.events import Record, facts_of
from engine.core.outputs.events import RolledBack
from engine.core.state import AnyCampaign


class Rollback(Struct):
    at: datetime
    back_to: datetime  # the last public entry that still stands
    results: list[BattleNote]  # that it voided


@dataclass(frozen=True)
class BoardData:
    campaign: AnyCampaign
    today: Edition  # how things stand now
    issues: list[Issue]  # oldest first
    journal: list[Record]
    pictures: Container[str]  # the names of those that are kept

    @cached_property
    def standing(self) -> list[Record]:
        return [record for record in self.journal if not record.void]

    @cached_property
    def fought(self) -> list[BattleNote]:
        return finished_battles(self.standing)

    @cached_property
    def contributions(self) -> list[Contribution]:
        return contributions_in(self.standing, self.pictures)

    @cached_property
    def emblems(self) -> dict[str, str]:
        return {one.army: one.emblem for one in self.today.badges if one.emblem and one.emblem in self.pictures}

    @cached_property
    def voided_issues(self) -> set[int]:
        """The numbers of those that tell of something that a rollback has since voided."""
        return {issue.edition.number for issue in self.issues if self.campaign.is_void(issue.edition.entry)}

    @cached_property
    def standing_issues(self) -> list[Issue]:
        return [issue for issue in self.issues if issue.edition.number not in self.voided_issues]

    @property
    def has_timelapse(self) -> bool:
        return self.today.scene is not None and len(self.standing_issues) > 1

    @cached_property
    def recent_rollback(self) -> Rollback | None:
        """It is news until the digest after the one that tells of it."""
        told = self.issues[-2].edition.entry if len(self.issues) > 1 else 0
        for record in reversed(self.standing):
            for rollback in facts_of(RolledBack, record.events) if record.number > told else ():
                voided = [one for one in self.journal if rollback.first <= one.number <= rollback.last]
                back_to = max((one.at for one in self.standing if one.number <= rollback.to), default=record.at)
                return Rollback(record.at, back_to, finished_battles(voided))
        return None
