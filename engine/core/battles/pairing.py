"""Opening a battle, and the clock that runs until it is reported."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from engine.core.days import ONE_DAY
from engine.core.events import ReplyTopic
from engine.core.facts import NoticeFacts
from engine.core.ids import ArmyName
from engine.core.outputs.battle_events import BattleOpened, describe
from engine.core.outputs.notices import Pairing
from engine.core.setup import Mission
from engine.core.state import Army, Battle
from engine.core.transition import AnyTransition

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
    )
    absences = [campaign.armies[army].away_until or transition.clock_time for army in battle.sides]
    absence = max(*absences, transition.clock_time) - transition.clock_time  # C17
    set_deadline(transition, battle, transition.put_off(transition.waits_begin + absence, days * ONE_DAY))
    transition.emit(BattleOpened(*describe(battle), deadline=battle.deadline))
    return battle


def send_pairing(transition: AnyTransition, battle: Battle) -> None:
    notify_sides(transition, battle, partial(Pairing, details=transition.rules.briefing(transition.campaign, battle)))


def notify_sides(transition: AnyTransition, battle: Battle, notice: NoticeForSide) -> None:
    for army in battle.sides:
        notify_side(transition, battle, army, notice)


def notify_side(transition: AnyTransition, battle: Battle, army: ArmyName, notice: NoticeForSide) -> None:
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
