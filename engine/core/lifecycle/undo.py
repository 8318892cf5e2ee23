"""The entry that takes a message back, once `engine.undo` has worked out the campaign without it (C35)."""

from collections.abc import Sequence

from engine.core.battles.pairing import about
from engine.core.battles.selection import plays_in
from engine.core.events import Event, Ordered, PastEntry
from engine.core.ids import ArmyName
from engine.core.lifecycle.todo import hear_from
from engine.core.outputs.undo import TakenBack, Undid, UndoneNotice
from engine.core.transition import AnyTransition


def battles_in(events: Sequence[Event]) -> set[int]:
    return {number for event in events if isinstance(number := event.facts.get("battle"), int)}


def announce_undo(transition: AnyTransition, army: ArmyName | None, message: Sequence[PastEntry]) -> None:
    """What was sealed or private is taken back in private."""
    campaign, sender = transition.campaign, transition.actor.person
    if transition.acting_for is not None:
        hear_from(transition, transition.acting_for)
    published = [past for past in message if past.events]
    events = [event for past in published for event in past.events]
    transition.refereeing = any(event.by_referee for event in events)
    army = None if transition.refereeing else army
    if published:
        transition.emit(Undid(army, [past.number for past in published]))
    told = dict.fromkeys(one for past in published for one in past.cause.told if one != sender)
    touched = [battle for battle in campaign.battles.values() if battle.id in battles_in(events)]
    for person in told:
        own = [battle for battle in touched if plays_in(campaign, battle, person)]
        transition.notify(person, UndoneNotice(army, events, own), about(transition, own[0]) if len(own) == 1 else None)
    orders = [past.cause for past in message if isinstance(past.cause, Ordered)]
    undone = events if all(past.events for past in message if isinstance(past.cause, Ordered)) else []
    words_passed = any(one.passed_words for one in orders)
    transition.reply(TakenBack([one.typed for one in orders], bool(told), words_passed, undone))
