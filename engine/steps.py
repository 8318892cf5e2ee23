"""The engine's entry points. Each leaves the state that it is given alone, and returns the next as an Entry."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

import msgspec

from engine.core.actions import Action
from engine.core.days import ONE_DAY
from engine.core.events import AnyCause, Entry, Heard, Ordered, Record, Refusal, Timer
from engine.core.ids import PersonId
from engine.core.lifecycle import amendment, creation, pauses, rollback, waits, wrong_clock
from engine.core.lifecycle.clock import fire_timers, next_timer
from engine.core.lifecycle.todo import hear_from
from engine.core.order_book import Order
from engine.core.orders import scripts
from engine.core.orders.contributions import add_photos
from engine.core.orders.dispatch import carry_out, permitted
from engine.core.orders.offering import Options
from engine.core.outputs.amendments import ScriptedNotice
from engine.core.outputs.notices import MessageNotice, PostdatedNotice
from engine.core.people import with_person_replaced
from engine.core.setup import Setup
from engine.core.state import AnyCampaign, Campaign, Scripted, Sealed
from engine.core.transition import Actor, AnyTransition, StepInputs, Transition
from engine.rulesets import RULE_SETS, declaration_of, rules_of


def create(setup: Setup, secret_hash: str, inputs: StepInputs) -> Entry:
    game = RULE_SETS[setup.rules].game_type()
    transition = _begin(Campaign(setup=setup, game=game, clock=inputs.at, secret_hash=secret_hash), inputs)
    creation.create(transition)
    return transition.entry


def update(campaign: AnyCampaign, setup: Setup, inputs: StepInputs) -> Entry:
    """Raises SetupError for a change that C42 does not allow."""
    transition = _begin(campaign, inputs)
    amendment.update(transition, setup)
    return transition.entry


def apply(campaign: AnyCampaign, actor: Actor, action: Action, inputs: StepInputs, typed: str = "") -> Entry:
    """Carry out one order, or raise Refusal."""
    transition = _begin(campaign, inputs, actor)
    transition.typed = typed
    if transition.acting_for is not None:
        hear_from(transition, transition.acting_for)
    carry_out(transition, action)
    add_photos(transition)
    if _changes_nothing(transition.entry, campaign):
        return _caused(transition.entry, Heard(actor.person))
    order = Ordered(actor.person, msgspec.to_builtins(action), typed, actor.answering, inputs.told_at, inputs.photos)
    return _caused(transition.entry, order)


def authorize(campaign: AnyCampaign, actor: Actor, action: Action, inputs: StepInputs) -> Order:
    """The declaration of an order that the actor may give now, or raise Refusal."""
    return permitted(_begin(campaign, inputs, actor), action)


def is_chat(campaign: AnyCampaign, person: PersonId, action: Action) -> bool:
    """Whether a line only happens to have the form of a referee's order, as a player's "Close game" does."""
    order = rules_of(campaign).orders.get(action)
    if order is None:
        return declaration_of(type(action)).names_something is not None and person not in campaign.setup.referees
    names_something = order.names_something or (lambda *_: True)
    return person not in campaign.setup.referees and not names_something(campaign, action)


def options(campaign: AnyCampaign, actor: Actor, at: datetime) -> Options:
    """What the actor can order at a moment up to which the timers have fired."""
    return Options(rules_of(campaign), campaign, actor, at)


def next_due(campaign: AnyCampaign) -> datetime | None:
    if campaign.status == "paused":
        return pauses.next_due(campaign)
    waiting = (scripts.first_scripted(campaign), _first_postdated(campaign))
    return min((due for due in (next_timer(campaign), *(one and one.due for one in waiting)) if due), default=None)


def fire_next(campaign: AnyCampaign, inputs: StepInputs) -> Entry:
    """Carry out what `next_due` says is due. The inputs must be at that moment."""
    return _caused(_fire(campaign, inputs), Timer())


def _fire(campaign: AnyCampaign, inputs: StepInputs) -> Entry:
    if inputs.at != next_timer(campaign):
        if (scripted := scripts.first_scripted(campaign)) and scripted.due <= inputs.at:
            return _run_scripted(campaign, scripted, inputs)
        if postdated := _first_postdated(campaign):
            return _run_postdated(campaign, postdated, inputs)
    transition = _begin(campaign, inputs)
    if campaign.status == "paused":
        pauses.on_due(transition)
    else:
        fire_timers(transition, inputs.at)
    return transition.entry


def is_unheard_for_a_day(campaign: AnyCampaign, person: PersonId, at: datetime) -> bool:
    army = campaign.army_of(person)
    return campaign.status == "running" and army is not None and at - campaign.paused_for - army.heard >= ONE_DAY


def hear(campaign: AnyCampaign, person: PersonId, inputs: StepInputs) -> Entry:
    """Note only that a player is not silent (C17). That is worth an entry a day."""
    transition = _begin(campaign, inputs, Actor(person))
    hear_from(transition, transition.army)
    return _caused(transition.entry, Heard(person))


def replace_person(campaign: AnyCampaign, old: PersonId, new: PersonId, inputs: StepInputs) -> Entry:
    """Two people have turned out to be one (C61). Nothing public changes."""
    return _begin(with_person_replaced(campaign, old, new), inputs).entry


def roll_back(campaign: AnyCampaign, earlier: AnyCampaign, voided: list[Record], inputs: StepInputs) -> Entry:
    transition = _begin(rollback.carry_over(earlier, campaign), replace(inputs, at=max(inputs.at, campaign.clock)))
    rollback.announce_rollback(transition, earlier, campaign, voided)
    wrong_clock.bring_deadlines_back(transition, earlier.clock)
    return transition.entry


def halt(campaign: AnyCampaign, inputs: StepInputs) -> Entry:
    """Pause because the gateway's clock has jumped, and ask the referees."""
    transition = _begin(campaign, inputs)
    wrong_clock.halt(transition)
    return transition.entry


def set_clock_back(campaign: AnyCampaign, inputs: StepInputs) -> Entry:
    """The gateway's clock was ahead, and has been put right. No other step goes back in time."""
    transition = _begin(wrong_clock.no_later_than(campaign, inputs.at), inputs)
    wrong_clock.bring_deadlines_back(transition, campaign.clock)
    return transition.entry


def awaited_people(campaign: AnyCampaign, wait: int | None, inputs: StepInputs) -> list[PersonId]:
    """Those against whom a wait runs: a battle's, or with None the whole campaign's."""
    return [campaign.armies[army].player for army in waits.awaited(_begin(campaign, inputs), wait)]


def delay_wait(
    campaign: AnyCampaign,
    wait: int | None,
    delay: timedelta,
    unreachable: Mapping[PersonId, bool],
    inputs: StepInputs,
    *,
    announce: bool,
) -> Entry:
    """C29. The referees hear of each unreachable person, whose value says whether they have heard before."""
    transition = _begin(campaign, inputs)
    armies = {army.name: unreachable[army.player] for army in campaign.armies.values() if army.player in unreachable}
    waits.put_back(transition, wait, delay)
    if announce:
        waits.announce_deadline(transition, wait, armies)
    for army, again in armies.items():
        waits.ask_referees_to_reach(transition, wait, army, again=again)
    return transition.entry


def _begin(campaign: AnyCampaign, inputs: StepInputs, actor: Actor | None = None) -> AnyTransition:
    return Transition(rules_of(campaign), campaign, inputs, actor)


def _changes_nothing(entry: Entry, before: AnyCampaign) -> bool:
    """But for showing that its sender is there, as when a report is given twice."""

    def timeless(campaign: AnyCampaign) -> AnyCampaign:
        put, then = msgspec.structs.replace, before.clock
        armies = {
            name: put(army, heard=then, silence_reported=False, days_waited=0) for name, army in campaign.armies.items()
        }
        return put(campaign, armies=armies, clock=then, last_entry=0)

    return not (entry.notices or entry.public_events) and timeless(entry.campaign) == timeless(before)


def _caused(entry: Entry, cause: AnyCause) -> Entry:
    cause.told = list(dict.fromkeys(notice.to for notice in entry.notices))
    cause.passed_words = any(notice.kind == MessageNotice.__struct_config__.tag for notice in entry.notices)
    cause.made_edition = entry.edition
    entry.cause = cause
    return entry


def _first_postdated(campaign: AnyCampaign) -> Sealed | None:
    dated = [(sealed.due, place) for place, sealed in enumerate(campaign.sealed) if sealed.due]
    return campaign.sealed[min(dated)[1]] if dated and campaign.status == "running" else None


def _run_postdated(campaign: AnyCampaign, sealed: Sealed, inputs: StepInputs) -> Entry:
    """N32: it is checked and paid for now. A refusal leaves nothing but the player's notice."""
    player = campaign.armies[sealed.army].player
    others = [other for other in campaign.sealed if other is not sealed]
    transition, refusal = _attempt(msgspec.structs.replace(campaign, sealed=others), player, sealed, inputs)
    transition.notify(player, PostdatedNotice(text=sealed.text, refusal=refusal))
    return transition.entry


def _run_scripted(campaign: AnyCampaign, scripted: Scripted, inputs: StepInputs) -> Entry:
    rest = msgspec.structs.replace(campaign, scripted=[other for other in campaign.scripted if other is not scripted])
    transition, refusal = _attempt(rest, scripted.referee, scripted, inputs)
    transition.notify(scripted.referee, ScriptedNotice(text=scripted.text, refusal=refusal))
    return transition.entry


def _attempt(
    campaign: AnyCampaign, person: PersonId, order: Sealed | Scripted, inputs: StepInputs
) -> tuple[AnyTransition, Refusal | None]:
    transition = _begin(campaign, inputs, Actor(person))
    try:
        carry_out(transition, transition.rules.orders.action_of(order.action))
        transition.rules.check_whole(transition.campaign)
    except Refusal as refusal:
        return _begin(campaign, inputs, Actor(person)), refusal
    return transition, None
