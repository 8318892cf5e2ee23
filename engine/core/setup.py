"""What a campaign file says, whatever its rule set. It is copied into the campaign at creation."""

from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from engine.core.ids import PersonId

Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Positive = Annotated[int, Meta(ge=1, le=1_000_000)]
Days = Annotated[int, Meta(ge=1, le=366)]
Name = Annotated[str, Meta(min_length=1)]
KeyPath = tuple[str | int, ...]  # a place in a file, as ("nodes", 3, "links")
ForumFormat = Literal["smf", "phpbb", "mybb", "xenforo", "markdown", "discord", "text"]


class Table(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A table of a campaign file."""


class Settings(Table, frozen=True, kw_only=True):
    closing_days: Days = 7  # C8
    answer_days: Days = 3  # C12
    reopen_days: Days = 3  # C13
    chase_days: Days = 3  # C13
    last_call_days: Days = 2  # C16
    away_days: Annotated[int, Meta(ge=0, le=366)] = 14  # C17
    silent_days: Days = 14  # C17
    auto_approve_days: Days | None = None  # C18
    challenges_per_week: Annotated[int, Meta(ge=0, le=100)] = 1  # C34
    challenge_points: Positive = 1000
    challenge_days: Days = 14


class Mission(Table, frozen=True, kw_only=True, omit_defaults=True):
    name: Name
    text: str = ""
    min_points: Count = 0
    max_points: Positive | None = None

    def suits(self, points: int) -> bool:
        return self.min_points <= points <= (self.max_points or points)


class Setup(Table, frozen=True, kw_only=True):
    slug: str
    name: Name
    rules: str
    referees: Annotated[tuple[PersonId, ...], Meta(min_length=1)]
    timezone: str = "UTC"
    description: str = ""
    contact: Annotated[str, Meta(max_length=500)] = ""  # how to join, for the board and posts
    open: bool = False
    show_names: bool = False  # C50
    invited: tuple[PersonId, ...] = ()
    starts: datetime | None = None
    ends: datetime | None = None
    forum: ForumFormat | None = None
    theme: Literal["scifi", "parchment"] = "scifi"
    background: str | None = None  # a picture to draw the map over
    settings: Settings = Settings()
    missions: tuple[Mission, ...] = ()


class SetupMistake(NamedTuple):
    """A mistake in a campaign file that its types cannot show, such as a link to nowhere."""

    path: KeyPath
    problem: str
    rests_on: tuple[str, ...] = ()  # other keys; while one of them cannot be read, this may be no mistake at all


class SetupError(Exception):
    """A change to a campaign's setup that its state does not allow (C42)."""

    def __init__(self, key: str, *problems: str) -> None:
        super().__init__(f"{key}: {' '.join(problems)}")
        self.key = key
        self.problems = problems
