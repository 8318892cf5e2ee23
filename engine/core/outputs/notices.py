"""The notices that every rule set sends."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from msgspec import UNSET, UnsetType

from engine.core.events import Event, Record, Refusal
from engine.core.facts import NoticeFacts
from engine.core.ids import ArmyName
from engine.core.results import HowSettled
from engine.core.state import Army, Battle

# A campaign's life


class StartNotice(NoticeFacts, frozen=True, tag="start"): ...


class StartRefusedNotice(NoticeFacts, frozen=True, tag="start_refused"):
    refusal: Refusal


class PausedNotice(NoticeFacts, frozen=True, tag="paused"): ...


class ResumedNotice(NoticeFacts, frozen=True, tag="resumed"):
    begins_wait = True
    ends: datetime | None


class StillPausedNotice(NoticeFacts, frozen=True, tag="still_paused"):
    since: datetime


class HaltedNotice(NoticeFacts, frozen=True, tag="halted"): ...


class ClosingNotice(NoticeFacts, frozen=True, tag="closing"):
    begins_wait = True
    until: datetime


class DeadlineMovedNotice(NoticeFacts, frozen=True, tag="deadline_moved"):
    battle: Battle | None
    deadline: datetime


class UnreachableNotice(NoticeFacts, frozen=True, tag="unreachable"):
    army: Army
    battle: Battle | None
    deadline: datetime | None


class RollbackNotice(NoticeFacts, frozen=True, tag="rolled_back"):
    records: list[Record]


# People


class Invitation(NoticeFacts, frozen=True, tag="invitation"): ...


class CrowdedNotice(NoticeFacts, frozen=True, tag="crowded"):
    army: ArmyName
    places: int
    armies: int


class Welcome(NoticeFacts, frozen=True, tag="welcome"): ...


class Briefing(NoticeFacts, frozen=True, tag="briefing"):
    begins_wait = True
    details: Mapping[str, object]


class Appointment(NoticeFacts, frozen=True, tag="appointment"): ...


class StoodDownNotice(NoticeFacts, frozen=True, tag="stood_down"): ...


class TodoNotice(NoticeFacts, frozen=True, tag="todo"):
    disputes: list[Battle]
    silent: list[Army]


class ActedForNotice(NoticeFacts, frozen=True, tag="acted_for"):
    text: str


class MessageNotice(NoticeFacts, frozen=True, tag="message"):
    speaker: ArmyName | None
    text: str
    to_all: bool


class PostdatedNotice(NoticeFacts, frozen=True, tag="postdated"):
    text: str
    refusal: Refusal | None


class News(NoticeFacts, frozen=True, tag="news"):
    """It tells the public events of its entry, or only those given."""

    battle: Battle | UnsetType = UNSET
    opponent: Army | UnsetType = UNSET
    events: list[Event] | UnsetType = UNSET


# Battles


class DisputeNotice(NoticeFacts, frozen=True, tag="dispute"):
    battle: Battle


class SideNotice(NoticeFacts, frozen=True):
    """To one side of a battle."""

    battle: Battle
    opponent: Army


class Pairing(SideNotice, frozen=True, tag="pairing"):
    begins_wait = True
    details: Mapping[str, object]


class BattleReminder(SideNotice, frozen=True, tag="reminder"): ...


class ReportNotice(SideNotice, frozen=True, tag="report"):
    begins_wait = True
    reminder: Literal[True] | UnsetType = UNSET


class DisputedNotice(SideNotice, frozen=True, tag="disputed"): ...


class RandomAskedNotice(SideNotice, frozen=True, tag="random_asked"): ...


class ReopenedNotice(SideNotice, frozen=True, tag="reopened"):
    begins_wait = True


class ExtendedNotice(SideNotice, frozen=True, tag="extended"):
    away: ArmyName | None


class ResultNotice(SideNotice, frozen=True, tag="result"):
    winner: ArmyName | None
    how: HowSettled
    total: bool
