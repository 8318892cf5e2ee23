"""The events that every rule set has."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from msgspec import UNSET, UnsetType

from engine.core.events import Honour
from engine.core.facts import Milestone, RefereeAct, Untold, Writing
from engine.core.ids import ArmyName

VpCause = Literal[
    "win",
    "draw",
    "loss",
    "bye",
    "bye_withdrawn",
    "forfeit",
    "ground",
    "deed",
    "award",
    "stories",
    "unspent",
    "correction",
]


# A campaign's life


class Created(Untold, frozen=True, tag="created"):
    name: str


class Updated(RefereeAct, frozen=True, tag="updated"):
    keys: list[str]


class Started(Milestone, frozen=True, tag="started"):
    begins_stage = True
    secret_hash: str


class Paused(RefereeAct, frozen=True, tag="paused"):
    until: datetime | UnsetType = UNSET


class Resumed(RefereeAct, frozen=True, tag="resumed"):
    ends: datetime | UnsetType = UNSET


class Halted(Milestone, frozen=True, tag="halted"): ...


class DeadlineMoved(Untold, frozen=True, tag="deadline_moved"):
    battle: int | None
    deadline: datetime


class ClockStopped(Untold, frozen=True, tag="clock_stopped"):
    battle: int
    army: ArmyName


class ClosingBegan(Milestone, frozen=True, tag="closing"):
    until: datetime


class FinishCalled(RefereeAct, frozen=True, tag="finished"): ...


class TableHeld(Milestone, frozen=True, tag="table_held"):
    battles: list[int]


class Ended(Untold, frozen=True, tag="ended"):
    is_news = True
    winners: list[ArmyName]


class HonourEarned(Untold, frozen=True, tag="honour"):
    is_news = True
    army: ArmyName
    honour: Honour


class RolledBack(RefereeAct, frozen=True, tag="rolled_back"):
    to: int
    first: int
    last: int


# People and armies


class Invited(RefereeAct, frozen=True, tag="invited"):
    is_news = False
    count: int | UnsetType = UNSET


class RefereesChanged(RefereeAct, frozen=True, tag="referees_changed"):
    count: int


class Joined(Milestone, frozen=True, tag="joined"):
    army: ArmyName
    faction: str


class TeamFormed(RefereeAct, frozen=True, tag="team"):
    team: str
    armies: list[ArmyName]


class WentAway(Milestone, frozen=True, tag="away"):
    army: ArmyName
    days: int
    until: datetime


class ArmyRetired(Milestone, frozen=True, tag="army_retired"):
    army: ArmyName
    resigned: bool


class ArmyLeft(Milestone, frozen=True, tag="army_left"):
    army: ArmyName


class PlayerReplaced(RefereeAct, frozen=True, tag="replaced"):
    army: ArmyName


class ActedFor(RefereeAct, frozen=True, tag="acted_for"):
    is_news = False
    army: ArmyName


class Said(Writing, frozen=True, tag="said"):
    is_news = True
    army: ArmyName
    text: str


class StoryPosted(Writing, frozen=True, tag="story"):
    army: ArmyName
    title: str
    text: str


class Announced(Writing, frozen=True, tag="announced"):
    is_news = True
    text: str


# Dice, points and ground


class Roll(Untold, frozen=True, tag="roll"):
    """A die, or a pick among the options in `of`. Its purpose and details are those of a Draw (C19)."""

    purpose: str
    index: int
    sides: int
    value: int
    of: list[str] | UnsetType = UNSET
    details: Mapping[str, object] | UnsetType = UNSET


class VpChanged(Untold, frozen=True, tag="vp"):
    army: ArmyName
    change: int
    total: int
    why: VpCause
    battle: int | UnsetType = UNSET
    nodes: int | UnsetType = UNSET
    reason: str | UnsetType = UNSET


class StoryVpAwarded(RefereeAct, frozen=True, tag="story_vp"):
    army: ArmyName
    change: int
    reason: str


class ControlChanged(Untold, frozen=True, tag="control"):
    place: str
    army: ArmyName | None
    loser: ArmyName | None
    battle: int | UnsetType = UNSET
