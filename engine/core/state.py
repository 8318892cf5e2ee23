"""The stored state of a campaign. No public view may show a PersonId from it (C3)."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Any, Generic, Literal, TypeVar
from zoneinfo import ZoneInfo

from msgspec import Struct

from engine.core.ids import ArmyName, MaybeArmy, PersonId
from engine.core.results import Appeal, Claim, Dispute, Outcome, Report, ReportPart
from engine.core.setup import Mission, Setup

Phase = Literal["muster", "running", "paused", "closing", "ended"]


class Army(Struct, omit_defaults=True):
    name: ArmyName
    player: PersonId
    heard: datetime
    faction: str = ""
    team: str | None = None
    retired: bool = False
    vp: int = 0
    battle_vp: int = 0  # the part of vp that counts for C24
    story_vp: int = 0  # awarded so far, and added at the end (N27)
    wins: int = 0
    draws: int = 0
    losses: int = 0
    away_until: datetime | None = None
    away_days_used: int = 0
    silence_reported: bool = False
    challenges: list[date] = []  # the days on which its latest ones were opened (C34)
    last_sealed: int = 0  # counted for each army, so that a number says nothing of a rival's orders
    days_waited: int = 0  # for others, since it was last heard. They are no silence (C17)
    background: str = ""
    colour: int | None = None  # a place in the palette; None until some army chooses one (C53)
    chose_colour: bool = False
    emblem: str | None = None  # the name that its picture is kept under


class Battle(Struct, kw_only=True):
    id: int
    entry: int
    place: str
    attacker: ArmyName
    defender: ArmyName
    mission: Mission
    points: int
    timers: dict[str, datetime] = {}
    time_left: timedelta | None = None  # on the clock that a report has stopped (C13)
    report: Report | None = None
    annexes: dict[MaybeArmy, ReportPart] = {}
    dispute: Dispute | None = None
    overdue: bool = False  # the report went unanswered, and the referees have been asked (C12)
    wants_random: list[ArmyName] = []
    playing_on: date | None = None  # C31
    paired_points: int | None = None  # the size before it was changed (C32)
    stand_ins: dict[ArmyName, ArmyName] = {}  # from each to the side that it plays for (C33)
    allies: dict[ArmyName, ArmyName] = {}  # from each to the side that it joins
    is_challenge: bool = False  # C34
    opened: datetime | None = None  # on the clock of `Army.heard`
    opened_by: ArmyName | None = None  # whose order brought it about

    @property
    def sides(self) -> tuple[ArmyName, ArmyName]:
        return self.attacker, self.defender

    @property
    def guests(self) -> list[ArmyName]:
        return [*self.stand_ins, *self.allies]

    @property
    def armies(self) -> list[ArmyName]:
        """All that have a part in it."""
        return [*self.sides, *self.guests]

    @property
    def status(self) -> Literal["open", "reported", "disputed"]:
        return "disputed" if self.dispute else "reported" if self.report else "open"

    @property
    def claims(self) -> list[Claim]:
        return [*([self.report] if self.report else []), *self.annexes.values()]

    @property
    def deadline(self) -> datetime | None:
        """When the present wait ends: for the game to be played, or for its report to be answered."""
        return self.timers.get("expire") or self.timers.get("ask_referees")

    @property
    def with_referees(self) -> bool:
        return self.overdue or self.dispute is not None

    def side_of(self, army: ArmyName) -> ArmyName:
        """A side is named after the army that owns the battle."""
        return self.stand_ins.get(army) or self.allies.get(army) or army

    def armies_with(self, army: ArmyName) -> list[ArmyName]:
        """Those that speak for its side, the owner first."""
        return [other for other in self.armies if self.side_of(other) == self.side_of(army)]

    def at_table(self, side: ArmyName) -> list[ArmyName]:
        """The armies whose players play for a side."""
        return [army for army in self.armies_with(side) if army not in self.stand_ins.values()]

    def opponent_of(self, army: ArmyName) -> ArmyName:
        return self.defender if self.side_of(army) == self.attacker else self.attacker

    def winner(self, outcome: Outcome) -> ArmyName | None:
        return {"attacker": self.attacker, "defender": self.defender, "draw": None}[outcome]

    def win_for(self, army: ArmyName) -> Outcome:
        return "attacker" if army == self.attacker else "defender"

    def lacks_any(self, parts: Iterable[str]) -> bool:
        return any(name not in self.annexes or self.annexes[name].is_partial for name in parts)

    def awaits(self, army: ArmyName) -> bool:
        return any(self.side_of(army) not in claim.agreed for claim in self.claims)


class Terms(Struct, frozen=True, omit_defaults=True):
    """A change that needs consent (C36)."""

    change: Literal["resize", "stand_in", "ally", "challenge"]
    army: ArmyName  # the one that resizes, stands in, allies or challenges
    other: ArmyName  # the side that it plays for or joins; else its opponent
    battle: int | None = None
    points: int | None = None


class Proposal(Struct, kw_only=True):
    id: int  # the journal entry that made it
    by: ArmyName
    terms: Terms
    waiting: list[ArmyName]  # for a side of the battle, any of its armies may answer
    timers: dict[str, datetime]


class Sealed(Struct):
    """An order that only its own army may see until it is carried out (C3)."""

    army: ArmyName
    number: int
    text: str
    action: dict[str, Any]
    due: datetime | None = None  # None when the rule set decides the moment
    by_proxy: bool = False  # a referee filed it


class Scripted(Struct):
    """A referee's order for a later date. Only its author may see it until then (C43)."""

    referee: PersonId
    number: int
    text: str
    action: dict[str, Any]
    due: datetime
    given: datetime


class NameChange(Struct, frozen=True):
    """C51. Its names are those of its own moment, and no later change alters them."""

    entry: int
    what: Literal["army", "force"]
    old: str
    new: str
    owner: str | None = None  # of a force


SetupT = TypeVar("SetupT", bound=Setup, covariant=True)
GameT = TypeVar("GameT", covariant=True)


class Campaign(Struct, Generic[SetupT, GameT], kw_only=True):
    setup: SetupT
    game: GameT  # the rule set's own state
    clock: datetime
    secret_hash: str
    status: Phase = "muster"
    armies: dict[ArmyName, Army] = {}
    invited: list[PersonId] = []
    battles: dict[int, Battle] = {}  # unsettled only; the rest live in the journal
    proposals: list[Proposal] = []
    sealed: list[Sealed] = []
    appeals: dict[int, Appeal] = {}  # by battle
    scripted: list[Scripted] = []
    last_scripted: dict[PersonId, int] = {}
    timers: dict[str, datetime] = {}
    started: datetime | None = None
    paused_at: datetime | None = None
    paused_for: timedelta = timedelta()
    resumes_as: Phase = "running"
    resumes_at: datetime | None = None  # None in an open pause (C7)
    pause_recalled: datetime | None = None  # when the referees last heard of the pause
    finishing: bool = False  # closing is over, and only unsettled reports hold the final table (C8)
    todo_sent: datetime | None = None
    winners: list[ArmyName] = []
    last_entry: int = 0
    last_battle: int = 0
    voided: list[tuple[int, int]] = []  # first and last entry of each rollback
    renames: list[NameChange] = []

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.setup.timezone)

    @property
    def active_armies(self) -> list[Army]:
        return [army for army in self.armies.values() if not army.retired]

    @property
    def people(self) -> list[PersonId]:
        return list(dict.fromkeys([*(army.player for army in self.active_armies), *self.setup.referees]))

    @property
    def is_closing(self) -> bool:
        return "closing" in (self.status, self.resumes_as)

    @property
    def all_timers(self) -> list[dict[str, datetime]]:
        of_battles = (battle.timers for battle in self.battles.values())
        return [self.timers, *of_battles, *(proposal.timers for proposal in self.proposals)]

    @property
    def paired_battles(self) -> list[Battle]:
        """Those that the rule set opened, and waits for. It knows nothing of challenges (C34)."""
        return [battle for battle in self.battles.values() if not battle.is_challenge]

    def army_of(self, person: PersonId) -> Army | None:
        return next((army for army in self.armies.values() if army.player == person), None)

    def battles_of(self, army: ArmyName) -> list[Battle]:
        return [battle for battle in self.battles.values() if army in battle.armies]

    def answers_for(self, proposal: Proposal, army: ArmyName) -> ArmyName | None:
        """Whose consent the army can give, of those that are still needed."""
        battle = self.battles.get(proposal.terms.battle or 0)
        side = battle.side_of(army) if battle else army
        return side if side in proposal.waiting else None

    def proposals_for(self, army: ArmyName) -> list[Proposal]:
        return [proposal for proposal in self.proposals if self.answers_for(proposal, army)]

    def allied(self, one: ArmyName, other: ArmyName) -> bool:
        team = self.armies[one].team
        return one == other or (team is not None and team == self.armies[other].team)

    def is_void(self, entry: int) -> bool:
        return any(first <= entry <= last for first, last in self.voided)


AnyCampaign = Campaign[Setup, object]
