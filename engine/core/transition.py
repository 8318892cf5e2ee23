"""One step in progress: a private copy of the campaign, and the means to roll, publish and notify."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Generic, TypeVar

from msgspec import UNSET, UnsetType

from engine.core.days import ONE_DAY, deadline_after
from engine.core.dice import Dice
from engine.core.events import Entry, Event, Notice, Photo, Refusal, ReplyTopic
from engine.core.facts import Draw, EventFacts, NoticeFacts, Reply
from engine.core.ids import PersonId
from engine.core.journal import JournalReader
from engine.core.names import find, match, validate_new_name
from engine.core.outputs.events import Roll
from engine.core.outputs.refusals import NotAPlayer
from engine.core.renaming import present_name
from engine.core.ruleset import AnyRuleSet
from engine.core.setup import Setup
from engine.core.state import AnyCampaign, Army, Campaign, GameT, SetupT

T = TypeVar("T")


@dataclass(frozen=True)
class StepInputs:
    """All that a step needs from the outside world."""

    at: datetime
    dice: Dice
    told_at: datetime | None = None  # after an outage, when notices will really go out; new waits start then
    name_length: int = 80
    run_at: datetime | None = None  # what the clock shows, where a late tick is catching up
    photos: tuple[Photo, ...] = ()  # that came with the order


@dataclass(frozen=True)
class Actor:
    person: PersonId
    answering: ReplyTopic = ReplyTopic()  # noqa: RUF009 (frozen)
    follows: bool = False
    other_campaigns: Callable[[], list[AnyCampaign]] = list  # newest first
    journal: JournalReader | None = None


class Transition(Generic[SetupT, GameT]):
    def __init__(
        self,
        rules: AnyRuleSet,
        campaign: Campaign[SetupT, GameT],
        inputs: StepInputs,
        actor: Actor | None = None,
        *,
        only_asks: bool = False,
    ) -> None:
        """One that `only_asks` shares the campaign's parts, and so must change none of them."""
        self.rules = rules
        self.campaign: Campaign[SetupT, GameT] = copy(campaign) if only_asks else rules.copy(campaign)
        self.campaign.last_entry += 1
        self.campaign.clock = self.now = max(inputs.at, campaign.clock)
        self.entry = Entry(number=self.campaign.last_entry, at=self.now, campaign=self.campaign)
        self.actor = actor or Actor(PersonId(""))
        self.acting_for = self.campaign.army_of(self.actor.person)
        self.by_proxy = False  # a referee speaks for `acting_for`, and must learn nothing sealed
        self.refereeing = False  # what is emitted is a referee's act (C4)
        self.typed = ""  # the order as its sender wrote it
        self.photos = inputs.photos
        self._inputs = inputs
        self._draws = 0

    @property
    def setup(self) -> SetupT:
        return self.campaign.setup

    @property
    def game(self) -> GameT:
        return self.campaign.game

    @property
    def army(self) -> Army:
        """The army that gives the order."""
        if self.acting_for is None:
            raise Refusal("C2", NotAPlayer())
        return self.acting_for

    @property
    def is_referee(self) -> bool:
        return self.actor.person in self.setup.referees and not self.by_proxy

    @property
    def today(self) -> date:
        return self.now.astimezone(self.campaign.zone).date()

    @property
    def clock_time(self) -> datetime:
        """What the deadlines' clock shows: it stands still in a pause (C7)."""
        return self.campaign.paused_at or self.now

    @property
    def game_time(self) -> datetime:
        """A time from which every pause is left out, for measuring how long something has lasted."""
        return self.clock_time - self.campaign.paused_for

    @property
    def told_at(self) -> datetime:
        """When this step's notices will go out."""
        return max(self.now, self._inputs.told_at or self.now)

    @property
    def waits_begin(self) -> datetime:
        return self.campaign.paused_at or self.told_at

    def is_overtaken(self, due: datetime | None) -> bool:
        """Whether that moment will have passed before this step's notices can go out, as after a late tick (C16)."""
        return due is not None and due <= (self._inputs.run_at or self.now)

    def after(self, days: float) -> datetime:
        """The end of a wait that begins now."""
        return self.put_off(self.waits_begin, days * ONE_DAY)

    def put_off(self, due: datetime, delay: timedelta) -> datetime:
        return deadline_after(due, delay, self.campaign.zone)

    def find_army(self, typed: str) -> Army:
        """By its name, or by a former one that no army has taken since (C51)."""
        armies = self.campaign.armies
        name = match(typed, armies) or match(present_name(self.campaign, typed, "army"), armies)
        return armies[name or find(typed, armies, "army", "C2")]

    def validate_new_name(self, typed: str, taken: Iterable[str], what: str) -> str:
        return validate_new_name(typed, taken, what, self._inputs.name_length)

    def emit(self, event: EventFacts) -> Event:
        """Publish an event, and give the form in which it is stored."""
        stored = Event(event.kind, event.facts, self.refereeing)
        self.entry.events.append(stored)
        return stored

    def reply(self, reply: Reply) -> None:
        """Say something to the sender alone."""
        self.entry.events.append(Event(reply.kind, reply.facts, private=True))

    def notify(
        self, people: PersonId | Iterable[PersonId], notice: NoticeFacts, about: ReplyTopic | None = None
    ) -> None:
        kind, facts = notice.kind, notice.facts
        begins_wait = notice.begins_wait and "reminder" not in facts
        for person in [people] if isinstance(people, str) else people:
            self.entry.notices.append(Notice(person, kind, facts, about or ReplyTopic(), begins_wait))

    def roll(self, purpose: Draw) -> int:
        """Roll a D6 in public (C19)."""
        return self._draw(purpose, 6)

    def pick(self, purpose: Draw, options: Sequence[T], label: Callable[[T], str] = str) -> T:
        """Pick at random in public (C19). One option is no draw."""
        if len(options) == 1:
            return options[0]
        return options[self._draw(purpose, len(options), [label(option) for option in options]) - 1]

    def shuffle(self, purpose_of_place: Callable[[int], Draw], names: Sequence[T]) -> list[T]:
        waiting, drawn = list(names), list[T]()
        while waiting:
            drawn.append(self.pick(purpose_of_place(len(drawn) + 1), waiting))
            waiting.remove(drawn[-1])
        return drawn

    def trial_copy(self) -> "Transition[SetupT, GameT]":
        """A copy to try things on. Nothing that happens in it is kept."""
        return Transition(self.rules, self.campaign, self._inputs)

    def _draw(self, purpose: Draw, sides: int, labels: list[str] | UnsetType = UNSET) -> int:
        self.rules.check_whole(self.campaign)  # a change left half made is undone, and a roll must never be
        value = self._inputs.dice(self.entry.number, self._draws, sides)
        self.emit(Roll(purpose.kind, self._draws, sides, value, labels, purpose.facts))
        self._draws += 1
        return value


AnyTransition = Transition[Setup, object]
