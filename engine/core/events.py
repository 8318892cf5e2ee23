"""What one step of a campaign gives back: events to publish, people to tell, and merits to keep."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, Literal, ParamSpec, TypeVar

import msgspec
from msgspec import Struct

from engine.core.facts import DigestSection, Draw, EventFacts, Facts, Reason, subclasses_of
from engine.core.ids import PersonId
from engine.core.results import Outcome
from engine.core.state import AnyCampaign

P = ParamSpec("P")
FactsT = TypeVar("FactsT", bound=Facts)

Honour = Literal[
    "victor", "veteran", "campaign_winner", "tournament_winner", "battle_honours", "team_honours", "storyteller"
]


class Event(Struct, omit_defaults=True):
    """An EventFacts or a Reply, in the form that is stored and that templates get."""

    kind: str
    facts: dict[str, Any]
    by_referee: bool = False  # C4
    private: bool = False  # shown to the sender alone, and never stored

    @property
    def facts_class(self) -> type[EventFacts] | None:
        return _event_class(self.kind)

    @property
    def typed(self) -> EventFacts | None:
        """None for a reply, or a kind that this version does not know. Raises ValidationError if it is damaged."""
        kind = None if self.private else _event_class(self.kind)
        return msgspec.convert(self.facts, kind) if kind else None

    @property
    def section(self) -> DigestSection:
        kind = _event_class(self.kind)
        section = kind.section if kind else "manoeuvre"
        return "act" if self.by_referee and section != "writing" else section

    @property
    def is_routine(self) -> bool:
        return (typed := self.typed) is not None and typed.is_routine

    @property
    def begins_stage(self) -> bool:
        kind = _event_class(self.kind)
        return kind is not None and kind.begins_stage

    @property
    def is_news(self) -> bool:
        kind = _event_class(self.kind)
        return kind is not None and kind.is_news

    def is_a(self, kind: type[Facts]) -> bool:
        """A roll is both a Roll and the Draw that it was for."""
        tag = self.facts.get("purpose") if issubclass(kind, Draw) else self.kind
        return tag == kind.__struct_config__.tag and not self.private

    def read(self, kind: type[FactsT]) -> FactsT | None:
        """None if it is of another kind. Raises ValidationError if it is damaged."""
        return msgspec.convert(self.facts, kind) if self.is_a(kind) else None


def facts_of(kind: type[FactsT], events: Iterable[Event]) -> list[FactsT]:
    return [facts for event in events if (facts := event.read(kind)) is not None]


_EVENT_CLASSES: dict[object, type[EventFacts]] = {}


def _event_class(tag: str) -> type[EventFacts] | None:
    if tag not in _EVENT_CLASSES:  # a rule set may have been loaded since the last look
        _EVENT_CLASSES.update({kind.__struct_config__.tag: kind for kind in subclasses_of(EventFacts)})
    return _EVENT_CLASSES.get(tag)


class ReplyTopic(Struct, frozen=True, omit_defaults=True):
    """What a mail of ours was about, so that a reply to it need not say."""

    battle: int | None = None
    seen: int | None = None  # the journal entry whose report the mail showed (C14)
    place: str | None = None  # for a matter that is not yet a battle


class Notice(Struct):
    """A NoticeFacts for one person, in the form that templates get."""

    to: PersonId
    kind: str
    facts: dict[str, Any]
    about: ReplyTopic = ReplyTopic()
    begins_wait: bool = False


class Duel(Struct, tag="duel", omit_defaults=True):
    """A played battle, and the people who were at the table (C27, C33)."""

    attacker: PersonId
    defender: PersonId
    outcome: Outcome
    attackers_allies: tuple[PersonId, ...] = ()
    defenders_allies: tuple[PersonId, ...] = ()


class Award(Struct, tag="award"):
    person: PersonId
    honour: Honour


class Photo(Struct, frozen=True):
    """A picture that the gateway keeps (C54)."""

    number: int  # within its campaign, and never used again
    name: str


class Cause(Struct, kw_only=True, omit_defaults=True):
    """Why an entry was made, and how far news of it went. It is stored for `undo` alone, and never shown (C3, C35)."""

    told: list[PersonId] = []
    passed_words: bool = False
    made_edition: bool = False


class Ordered(Cause, tag="order"):
    person: PersonId
    action: dict[str, Any]
    typed: str
    answering: ReplyTopic
    told_at: datetime | None
    photos: tuple[Photo, ...] = ()


class Heard(Cause, tag="heard"):
    """A player wrote, and changed nothing."""

    person: PersonId


class TookBack(Cause, tag="undo"):
    person: PersonId


class Timer(Cause, tag="timer"): ...


class Unrepeatable(Cause, tag="unrepeatable"):
    """Such as a new campaign file, which is not kept."""


AnyCause = Ordered | Heard | TookBack | Timer | Unrepeatable


class Revision(Struct, tag="revision"):
    """A corrected battle's duel takes the place of the one that was kept, in the order of earning (C44)."""

    entry: int  # that holds the duel
    index: int  # among that entry's duels
    outcome: Outcome


class Revocation(Struct, tag="revocation"):
    """A corrected result has cost someone an honour of this campaign (C44)."""

    person: PersonId
    honour: Honour


Merit = Duel | Award | Revision | Revocation


class Entry(Struct, kw_only=True):
    """One numbered step of the journal, with the state that it left."""

    number: int
    at: datetime
    campaign: AnyCampaign
    events: list[Event] = []
    notices: list[Notice] = []
    merits: list[Merit] = []
    revoked: list[PersonId] = []  # people whose reply keys must stop working
    edition: bool = False  # a digest is due
    cause: AnyCause = msgspec.field(default_factory=Unrepeatable)
    is_drastic: bool = False  # this once, though its order is not always: it is shown first, and waits for `confirm`

    @property
    def public_events(self) -> list[Event]:
        return [event for event in self.events if not event.private]


class Record(Struct):
    """What the journal keeps of an entry."""

    number: int
    at: datetime
    events: list[Event]
    void: bool = False  # by a rollback or an undo


class PastEntry(Struct):
    """A record with its private side."""

    number: int
    at: datetime
    events: list[Event]
    void: bool
    message: int  # the first entry of the message that it came from
    cause: AnyCause


class Refusal(Exception):
    """An order that cannot be carried out. Its sentence is the template block named `reason`."""

    def __init__(self, rule: str | None, cause: Reason, about: ReplyTopic | None = None) -> None:
        self.rule = rule
        self.cause = cause
        self.about = about
        self.reason, self.facts = cause.kind, cause.facts
        super().__init__(f"{rule}: {self.reason} {self.facts}")


def passes(check: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether a check raises no Refusal."""
    try:
        check(*args, **kwargs)
    except Refusal:
        return False
    return True
