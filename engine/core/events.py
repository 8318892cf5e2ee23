"""What one step of a campaign gives back: events to publish, people to tell, and merits to keep."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from engine.core.facts import Reason
from engine.core.state import AnyCampaign, Battle, Outcome

Honour = Literal[
    "victor", "veteran", "campaign_winner", "tournament_winner", "battle_honours", "team_honours", "storyteller"
]


class Event(Struct, omit_defaults=True):
    """Something that happened. Its sentence is the template block named `kind`."""

    kind: str
    facts: dict[str, Any]
    by_referee: bool = False  # C4
    private: bool = False  # shown to the sender alone, and never stored


class ReplyTopic(Struct, frozen=True, omit_defaults=True):
    """What a mail of ours was about, so that a reply to it need not say."""

    battle: int | None = None
    seen: int | None = None  # the journal entry whose report the mail showed (C14)
    place: str | None = None  # for a matter that is not yet a battle


class Notice(Struct):
    """A mail to one person. Its text is the template named `kind`."""

    to: str
    kind: str
    facts: dict[str, Any]
    about: ReplyTopic = ReplyTopic()


class Duel(Struct, tag="duel"):
    """A played battle between two people (C27)."""

    attacker: str
    defender: str
    outcome: Outcome


class Award(Struct, tag="award"):
    person: str
    honour: Honour


class Entry(Struct, kw_only=True):
    """One numbered step of the journal, with the state that it left."""

    number: int
    at: datetime
    campaign: AnyCampaign
    events: list[Event] = []
    notices: list[Notice] = []
    merits: list[Duel | Award] = []
    revoked: list[str] = []  # people whose reply keys must stop working
    edition: bool = False  # a digest is due

    @property
    def public_events(self) -> list[Event]:
        return [event for event in self.events if not event.private]


class Record(Struct):
    """What the journal keeps of an entry."""

    number: int
    at: datetime
    events: list[Event]
    void: bool = False  # undone by a rollback


class Refusal(Exception):
    """An order that cannot be carried out. Its sentence is the template block named `reason`."""

    def __init__(self, rule: str | None, cause: Reason | str, /, about: ReplyTopic | None = None, **facts: Any) -> None:
        self.rule = rule
        self.cause = cause
        self.about = about
        self.reason, self.facts = (cause, facts) if isinstance(cause, str) else (cause.kind, cause.facts)
        super().__init__(f"{rule}: {self.reason} {self.facts}")


def battle_facts(battle: Battle) -> dict[str, str | int]:
    return {
        "battle": battle.id,
        "place": battle.place,
        "attacker": battle.attacker,
        "defender": battle.defender,
        "mission": battle.mission.name,
        "points": battle.points,
    }
