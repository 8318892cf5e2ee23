"""Opening a battle, and the clock that runs until it is reported."""

from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from functools import partial

from msgspec import UNSET, UnsetType

from engine.core.days import ONE_DAY
from engine.core.events import Event, ReplyTopic
from engine.core.facts import EventFacts, NoticeFacts
from engine.core.ids import ArmyName, ForceName
from engine.core.outputs.battle_events import BattleOpened, arrangements, describe
from engine.core.outputs.games import LineUpNotice
from engine.core.outputs.notices import News, Pairing
from engine.core.proposals import end_proposals
from engine.core.setup import Mission
from engine.core.state import Army, Battle
from engine.core.transition import AnyTransition

_REMINDER_TIME = time(9)

NoticeForSide = Callable[[Battle, Army], NoticeFacts]
"""From a battle and the reader's opponent in it."""


def open_battle(
    transition: AnyTransition,
    *,
    place: str,
    attacker: ArmyName,
    defender: ArmyName,
    mission: Mission,
    points: int,
    days: int,
    is_challenge: bool = False,
    forces: list[ForceName] | UnsetType = UNSET,
) -> Battle:
    """Put a battle on the books. The rule set notes its own details, and then calls `send_pairing`."""
    campaign = transition.campaign
    campaign.last_battle += 1
    battle = campaign.battles[campaign.last_battle] = Battle(
        id=campaign.last_battle,
        entry=transition.entry.number,
        place=place,
        attacker=attacker,
        defender=defender,
        mission=mission,
        points=points,
        is_challenge=is_challenge,
        opened=transition.game_time,
        opened_by=transition.acting_for.name if transition.acting_for else None,
    )
    absences = [campaign.armies[army].away_until or transition.clock_time for army in battle.sides]
    absence = max(*absences, transition.clock_time) - transition.clock_time  # C17
    set_deadline(transition, battle, transition.put_off(transition.waits_begin + absence, days * ONE_DAY))
    transition.emit(BattleOpened(*describe(battle), deadline=battle.deadline, forces=forces, **arrangements(battle)))
    return battle


def send_pairing(transition: AnyTransition, battle: Battle) -> None:
    if arrangements(battle):
        send_line_up(transition, battle, None)
    else:
        notify_sides(
            transition, battle, partial(Pairing, details=transition.rules.briefing(transition.campaign, battle))
        )


def send_line_up(transition: AnyTransition, battle: Battle, change: Event | None) -> None:
    details = {} if battle.is_challenge else transition.rules.briefing(transition.campaign, battle)
    notify_sides(transition, battle, partial(LineUpNotice, change=change, details=details))


def notify_sides(transition: AnyTransition, battle: Battle, notice: NoticeForSide) -> None:
    for army in battle.sides:
        notify_side(transition, battle, army, notice)


def notify_side(transition: AnyTransition, battle: Battle, army: ArmyName, notice: NoticeForSide) -> None:
    """Its stand-in and allies are told too."""
    for member in battle.armies_with(army):
        notify_army(transition, battle, member, notice)


def notify_army(transition: AnyTransition, battle: Battle, army: ArmyName, notice: NoticeForSide) -> None:
    armies = transition.campaign.armies
    opponent = armies[battle.opponent_of(army)]
    transition.notify(armies[army].player, notice(battle, opponent), about(transition, battle))


def about(transition: AnyTransition, battle: Battle) -> ReplyTopic:
    return ReplyTopic(battle.id, transition.entry.number if battle.claims else None)


def set_deadline(transition: AnyTransition, battle: Battle, deadline: datetime) -> None:
    """Start the battle's clock, with its two reminders (C16). In closing no battle is rolled, so none runs (C8)."""
    start = transition.waits_begin
    reminders = {
        "half_time": start + (deadline - start) / 2,
        "last_call": deadline - transition.setup.settings.last_call_days * ONE_DAY,
    }
    timers = {name: due for name, due in reminders.items() if due > start} | {"expire": deadline}
    battle.timers = {} if transition.campaign.is_closing else timers
    battle.time_left = None
    remind_around_date(transition, battle)


def remind_around_date(transition: AnyTransition, battle: Battle) -> None:
    """An agreed date has its own reminders, which keep to it however the deadline moves (C31)."""
    if battle.playing_on is None or "expire" not in battle.timers:
        return
    eve, morrow = (
        datetime.combine(battle.playing_on + days * ONE_DAY, _REMINDER_TIME, transition.campaign.zone).astimezone(UTC)
        for days in (-1, 1)
    )
    expires, last_call = battle.timers["expire"], battle.timers.get("last_call")
    timers = {"eve": eve, "morrow": morrow} | ({"last_call": last_call} if last_call and last_call > morrow else {})
    battle.timers = {name: due for name, due in timers.items() if transition.now < due < expires} | {"expire": expires}


def stop_clock(transition: AnyTransition, battle: Battle) -> None:
    if expires := battle.timers.get("expire"):
        battle.time_left = expires - transition.clock_time
    battle.timers = {}


def postpone(transition: AnyTransition, battle: Battle, delay: timedelta) -> None:
    if expires := battle.timers.get("expire"):
        set_deadline(transition, battle, transition.put_off(expires, delay))
        return
    if battle.time_left is not None:
        battle.time_left += delay
    if not battle.with_referees:
        battle.timers = {name: transition.put_off(due, delay) for name, due in battle.timers.items()}


def set_size(transition: AnyTransition, battle: Battle, points: int) -> None:
    paired = battle.paired_points or battle.points
    battle.points, battle.paired_points = points, None if points == paired else paired
    if not battle.is_challenge:
        transition.rules.resized(transition, battle)


def call_off(transition: AnyTransition, battle: Battle, why: EventFacts) -> None:
    """Take it off the books with no result. The rule set tells its two sides."""
    del transition.campaign.battles[battle.id]
    news = News(events=[transition.emit(why)])
    transition.notify([transition.campaign.armies[guest].player for guest in battle.guests], news)
    end_proposals(transition, lambda terms: terms.battle == battle.id)
