"""One edition of a campaign's digest, as plain data. It holds nothing private, and outlives the state that it shows."""

from datetime import datetime, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

from digests.editions.battles import BattleNote
from digests.editions.contributions import Contribution
from digests.editions.joining import Joining
from digests.editions.turns import Turn
from digests.pictures.scenes import Badge, Scene, ScoreChart
from digests.pictures.style import ThemeName
from engine.core.events import Event, Honour
from engine.core.ids import ArmyName, MaybeArmy
from engine.core.scoring.standings import Standing
from engine.core.state import Phase

Kind = Literal["weekly", "final", "interim"]  # an interim edition is the week so far, and is never kept


class Movement(Struct):
    """Since the edition before."""

    places: int  # up is positive
    gain: int


class Line(Standing):
    movement: Movement | None = None


class TeamLine(Struct):
    rank: int
    team: str
    armies: list[str]
    score: int
    movement: Movement | None = None


class Ground(Struct):
    place: str
    loser: str | None  # the last other army to hold it since the edition before
    army: str | None


class Act(Struct):
    """Something that a referee did (C4)."""

    event: Event
    times: int = 1
    voided: list[Event] = []  # what a rollback undid


class Holder(Struct):
    army: MaybeArmy
    times: int
    is_new: bool


class Edition(Struct, kw_only=True):
    slug: str
    name: str
    description: str
    rules: str
    timezone: str
    theme: ThemeName

    number: int
    kind: Kind
    entry: int  # the last that it covers
    at: datetime
    status: Phase
    ends: datetime | None  # of play, or of the closing days
    progress: dict[str, Any]  # the public state's single values, such as the turn or the round
    is_open: bool  # to anyone who wants to join, and with room for them
    winners: list[ArmyName]
    secret_hash: str
    secret: str | None  # C19: in the final edition only

    armies: list[ArmyName]  # in order of joining
    table: list[Line]
    teams: list[TeamLine]
    totals: dict[str, dict[str, int]] = {}  # in the final edition: each army's VP, by what they were for
    results: list[BattleNote]
    pending: list[BattleNote]
    ground: list[Ground]
    writings: list[Event]  # stories, speeches and announcements
    acts: list[Act]
    milestones: list[Event]
    manoeuvres: list[Event]
    rolls: list[Event]
    honours: dict[Honour, list[Holder]]
    scene: Scene | None
    chart: ScoreChart
    writings_left_out: int = 0
    badges: tuple[Badge, ...] = ()
    players: dict[ArmyName, str] = {}  # their names, if the campaign shows them (C50)
    contributions: list[Contribution] = []  # with only the photos that there is room for
    photos_left_out: int = 0
    battles_told: list[BattleNote] = []  # those that have a write-up or a photo, whenever they were fought
    turns: list[Turn] = []  # of a hex campaign, each with what happened in it since the last edition
    joining: Joining | None = None  # None only in an edition that an earlier version kept

    @property
    def dated(self) -> datetime:
        """Midnight at the end of Sunday belongs to Sunday."""
        return self.at - timedelta(seconds=self.kind == "weekly")

    @property
    def days_left(self) -> int | None:
        return round((self.ends - self.at) / timedelta(days=1)) if self.ends else None

    @property
    def leaders(self) -> list[Line]:
        """No one leads while everyone is level."""
        racing = [line for line in self.table if not line.retired]
        first = [line for line in racing if line.rank == 1]
        return first if len(first) < len(racing) else []

    @property
    def manoeuvres_by_army(self) -> list[list[Event]]:
        """In the order of the standings. What an army did twice is told once, where it last came."""
        told: dict[str | None, list[Event]] = {line.army: [] for line in self.table}
        for event in self.manoeuvres:
            army = typed.army_concerned if (typed := event.typed) else None
            told[army] = [*(earlier for earlier in told.get(army, ()) if earlier != event), event]
        return [events for events in told.values() if events]

    @property
    def context(self) -> dict[str, Any]:
        """What every template about this edition is given."""
        return {"rules": self.rules, "zone": ZoneInfo(self.timezone), "edition": self}
