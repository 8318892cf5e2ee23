"""Taking back a person's last message (C35): all that came since is played again without it, and must not differ."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import msgspec
from msgspec import structs

from engine import steps
from engine.core.dice import Dice
from engine.core.events import Entry, Event, Heard, Ordered, PastEntry, Refusal, Timer, TookBack, facts_of
from engine.core.ids import PersonId
from engine.core.lifecycle.undo import announce_undo, battles_in
from engine.core.outputs.contributions import Removal, RemovedForGood
from engine.core.outputs.events import Roll, RolledBack
from engine.core.outputs.refusals import NotAReferee
from engine.core.outputs.undo import (
    ActedOn,
    AlreadyPassedOn,
    AlreadyUndone,
    CannotUndo,
    DieWasRolled,
    MovedOn,
    NothingToUndo,
    TooOldToUndo,
)
from engine.core.results import Claim
from engine.core.state import AnyCampaign
from engine.core.transition import Actor, StepInputs, Transition
from engine.rulesets import rules_of


@dataclass(frozen=True)
class Journal:
    """What the gateway looks up for an undo."""

    newest_first: Iterable[PastEntry]  # as far back as causes are kept
    state_at: Callable[[int], AnyCampaign | None]  # void ones too
    other_campaigns: Callable[[PersonId], list[AnyCampaign]]


@dataclass(frozen=True)
class Undoing:
    undone: list[int]
    replayed: list[tuple[PastEntry, AnyCampaign | None]]  # each later entry and its state, as they are to be kept
    entry: Entry


def take_back(campaign: AnyCampaign, person: PersonId, journal: Journal, inputs: StepInputs) -> Undoing:
    """Raises Refusal. Nothing that it is given is changed."""
    previous, message, later = _split(journal.newest_first, person)
    before, after = journal.state_at(previous), journal.state_at(message[-1].number)
    if before is None or after is None:
        raise _refusal(TooOldToUndo())
    _check_message(campaign, person, message)
    _check_since(before, campaign, message, [past for past in later if not past.void])

    replay = _Replay(before, journal, inputs)
    replay.keep_numbers_of(after)
    # C14: no mail that showed the undone report may approve the one that comes back.
    for claim in _claims(replay.campaign).values():
        if claim.entry >= message[0].number:
            claim.entry = campaign.last_entry + 1
    replayed = [(again, state) for again, state in map(replay.play, later) if not again.void]
    replay.pass_time(inputs.at, inclusive=inputs.at != steps.next_due(campaign))

    restored = structs.replace(replay.campaign, last_entry=campaign.last_entry, clock=campaign.clock)
    transition = Transition(rules_of(campaign), restored, inputs, Actor(person))
    army = restored.army_of(person) or campaign.army_of(person)
    announce_undo(transition, army.name if army else None, message)
    transition.entry.cause = TookBack(person)
    return Undoing([past.number for past in message], replayed, transition.entry)


def _refusal(reason: CannotUndo) -> Refusal:
    return Refusal("C35", reason)


def _split(newest_first: Iterable[PastEntry], person: PersonId) -> tuple[int, list[PastEntry], list[PastEntry]]:
    """The number of the last entry that stands before the person's last message, that message, and all since."""
    message: list[PastEntry] = []
    later: list[PastEntry] = []
    for past in newest_first:
        cause = past.cause
        if message:
            if past.message == message[0].message and not isinstance(cause, TookBack):
                message.insert(0, past)
            elif not past.void:
                return past.number, message, later
        elif isinstance(cause, TookBack) and cause.person == person and not past.void:
            raise _refusal(AlreadyUndone())
        elif isinstance(cause, Ordered) and cause.person == person:
            message.append(past)
        else:
            later.insert(0, past)
    if message:
        return message[0].number - 1, message, later
    raise _refusal(NothingToUndo() if later and later[0].number == 1 else TooOldToUndo())


def _check_message(campaign: AnyCampaign, person: PersonId, message: Sequence[PastEntry]) -> None:
    events = _events_of(message)
    if any(past.void for past in message):
        raise _refusal(MovedOn("change"))
    if person not in campaign.setup.referees and any(event.by_referee for event in events):
        raise Refusal("C4", NotAReferee())
    if any(isinstance(event.typed, Removal) for event in events):
        raise Refusal("C54", RemovedForGood())
    if any(event.is_a(Roll) for event in events):
        raise _refusal(DieWasRolled())
    if not events and all(past.cause.passed_words for past in message):
        raise _refusal(AlreadyPassedOn())


def _check_since(
    before: AnyCampaign, present: AnyCampaign, message: Sequence[PastEntry], later: Sequence[PastEntry]
) -> None:
    entries, step = [*message, *later], rules_of(present).step
    events = _events_of(entries)
    is_replayable = all(isinstance(past.cause, Ordered | Heard | Timer | TookBack) for past in entries)
    if not is_replayable or any(event.is_a(RolledBack) for event in events):
        raise _refusal(MovedOn("change"))
    then, now = step(before), step(present)
    if (then and now and then.first_entry != now.first_entry) or any(event.begins_stage for event in events):
        raise _refusal(MovedOn("step"))
    timed = _events_of(past for past in later if isinstance(past.cause, Timer))
    if not all(event.is_routine for event in timed) or any(past.cause.made_edition for past in entries):
        raise _refusal(MovedOn("deadline"))
    # The replay alone would let a player field a list, see the opponent's answer to it, and then take it back.
    if battles_in(_events_of(message)) & battles_in(_events_of(later)):
        raise _refusal(ActedOn())


class _Replay:
    """Each entry keeps its number, its moment and its dice."""

    def __init__(self, campaign: AnyCampaign, journal: Journal, inputs: StepInputs) -> None:
        self.campaign = rules_of(campaign).copy(campaign)
        self._journal = journal
        self._inputs = replace(inputs, dice=_dice_of([]), told_at=None)

    def play(self, past: PastEntry) -> tuple[PastEntry, AnyCampaign | None]:
        if not past.void:
            past = structs.replace(past, events=self._events_again(past))
            self.campaign = structs.replace(self.campaign, last_entry=past.number, clock=past.at)
        original = self._journal.state_at(past.number)
        if original is None:
            return past, None
        self.keep_numbers_of(original)
        return past, self.campaign

    def keep_numbers_of(self, original: AnyCampaign) -> None:
        """People have been told these numbers, so none comes to mean something else."""
        campaign = self.campaign = rules_of(original).copy(self.campaign)
        campaign.last_battle = max(campaign.last_battle, original.last_battle)
        for army in campaign.armies.values():
            if same := original.armies.get(army.name) or original.army_of(army.player):
                army.last_sealed = max(army.last_sealed, same.last_sealed)
        claims, originals = _claims(campaign), _claims(original)
        for key in claims.keys() & originals.keys():
            claims[key].entry = max(claims[key].entry, originals[key].entry)

    def pass_time(self, until: datetime, *, inclusive: bool) -> list[Event]:
        """A deadline that the message put off or stopped may have come meanwhile. Income and reminders do no harm."""
        events: list[Event] = []
        while (due := steps.next_due(self.campaign)) and (due < until or (inclusive and due == until)):
            entry = steps.fire_next(self.campaign, replace(self._inputs, at=due))
            if entry.edition or not all(event.is_routine for event in entry.public_events):
                raise _refusal(MovedOn("deadline"))
            self.campaign, events = entry.campaign, [*events, *entry.public_events]
        return events

    def _events_again(self, past: PastEntry) -> list[Event]:
        cause = past.cause
        timed = self.pass_time(past.at, inclusive=isinstance(cause, Timer))
        if isinstance(cause, Timer):
            return timed
        if timed:  # income that has no entry to stand in
            raise _refusal(MovedOn("deadline"))
        if isinstance(cause, Ordered):
            return self._order_again(past, cause)
        if isinstance(cause, Heard | TookBack) and self.campaign.army_of(cause.person):
            self.campaign = steps.hear(self.campaign, cause.person, replace(self._inputs, at=past.at)).campaign
        return past.events

    def _order_again(self, past: PastEntry, order: Ordered) -> list[Event]:
        campaign = structs.replace(self.campaign, last_entry=past.number - 1)
        actor = Actor(
            order.person, order.answering, other_campaigns=lambda: self._journal.other_campaigns(order.person)
        )
        inputs = replace(
            self._inputs, at=past.at, dice=_dice_of(past.events), told_at=order.told_at, photos=order.photos
        )
        try:
            entry = steps.apply(campaign, actor, rules_of(campaign).orders.action_of(order.action), inputs, order.typed)
        except Refusal:
            raise _refusal(ActedOn()) from None
        if _without_totals(entry.public_events) != _without_totals(past.events):
            raise _refusal(ActedOn())
        self.campaign = entry.campaign
        return entry.public_events


def _events_of(entries: Iterable[PastEntry]) -> list[Event]:
    return [event for past in entries for event in past.events]


def _claims(campaign: AnyCampaign) -> dict[tuple[int, str | None], Claim]:
    """By battle and part. The report itself is the part None."""
    battles = campaign.battles.values()
    parts = {(battle.id, name): part for battle in battles for name, part in battle.annexes.items()}
    return dict([*parts.items(), *(((battle.id, None), battle.report) for battle in battles if battle.report)])


def _dice_of(events: Iterable[Event]) -> Dice:
    """Only what was rolled then. A draw that is new makes the events differ, and so tells nothing of the real dice."""
    rolled = {(roll.index, roll.sides): roll.value for roll in facts_of(Roll, events)}
    return lambda _, index, sides: rolled.get((index, sides), 1)


def _without_totals(events: Iterable[Event]) -> object:
    """In their stored form. A running total follows its `change`, and rightly differs."""
    plain = msgspec.json.decode(msgspec.json.encode(list(events)))
    for event in plain:
        if "change" in event["facts"]:
            event["facts"].pop("total", None)
    return plain
