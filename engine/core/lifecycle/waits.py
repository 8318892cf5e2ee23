"""C29: a wait starts when its notice goes out.

A wait is named by its battle, or by None if it is the whole campaign's: a step, or the closing days.
"""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from engine.core.battles.pairing import about, notify_side
from engine.core.battles.selection import judges
from engine.core.days import on_the_hour
from engine.core.events import Notice, ReplyTopic
from engine.core.ids import ArmyName
from engine.core.outputs.events import ClockStopped, DeadlineMoved
from engine.core.outputs.notices import DeadlineMovedNotice, News, UnreachableNotice
from engine.core.state import AnyCampaign, Battle
from engine.core.transition import AnyTransition

TOLERATED_DELAY = timedelta(hours=1)

_ANSWER_TIMERS = ("ask_referees", "annexes", "stand")


def waits_begun_by(campaign: AnyCampaign, notice: Notice) -> tuple[int | None, ...]:
    """A notice about no one battle, such as that of a resumption, stands for all of its reader's waits."""
    army = campaign.army_of(notice.to) if notice.begins_wait else None
    if army is None:
        return ()
    if notice.about.battle is not None:
        return (notice.about.battle,)
    return None, *(battle.id for battle in campaign.battles_of(army.name))


def game_time_at(campaign: AnyCampaign, moment: datetime) -> datetime:
    """A recent moment, on a clock from which every pause is left out."""
    return min(moment, campaign.paused_at or moment) - campaign.paused_for


def awaited(transition: AnyTransition, wait: int | None) -> list[ArmyName]:
    """The armies that stand to lose something when it ends."""
    campaign = transition.campaign
    if wait is None:
        if "finish" in campaign.timers:
            unreported = [battle for battle in campaign.battles.values() if battle.report is None]
            return list(dict.fromkeys(army for battle in unreported for army in battle.sides))
        return transition.rules.step_waits_for(transition) if _deadline(transition, None) else []
    battle = campaign.battles[wait]
    if _deadline(transition, wait) is None:
        return []
    lacks_parts = battle.lacks_any(transition.rules.report_parts(battle))
    return [army for army in battle.sides if battle.report is None or lacks_parts or battle.awaits(army)]


def put_back(transition: AnyTransition, wait: int | None, delay: timedelta) -> None:
    """A wait may be put back many times, so it is brought to the hour (C9) only when it is announced."""
    _move(transition, wait, lambda due: due + delay)


def _move(transition: AnyTransition, wait: int | None, moved: Callable[[datetime], datetime]) -> None:
    if wait is None:
        timers, names = transition.campaign.timers, {"finish", *transition.rules.step_timers}
    else:
        timers = transition.campaign.battles[wait].timers
        names = set(timers) - {"chase", "eve", "morrow"}  # the referees', and those of an agreed date
    timers.update({name: moved(due) for name, due in timers.items() if name in names})


def announce_deadline(transition: AnyTransition, wait: int | None, unreachable: Collection[ArmyName]) -> None:
    """The notice that came late names the old one."""
    _move(transition, wait, lambda due: on_the_hour(due, transition.campaign.zone))
    deadline, armies = _deadline(transition, wait), transition.campaign.armies
    assert deadline is not None
    battle = None if wait is None else transition.campaign.battles[wait]
    transition.emit(DeadlineMoved(battle=wait, deadline=deadline))
    people = [armies[army].player for army in awaited(transition, wait) if army not in unreachable]
    transition.notify(people, DeadlineMovedNotice(battle=battle, deadline=deadline), _topic(transition, battle))


def ask_referees_to_reach(transition: AnyTransition, wait: int | None, name: ArmyName, *, again: bool) -> None:
    army, deadline = transition.campaign.armies[name], _deadline(transition, wait)
    battle = None if wait is None else transition.campaign.battles[wait]
    referees = judges(transition.campaign, battle) if battle else transition.setup.referees
    notice = UnreachableNotice(army=army, battle=battle, deadline=deadline)
    transition.notify([one for one in referees if one != army.player], notice, _topic(transition, battle))
    if battle and not again:
        _tell_opponent(transition, battle, name)


def _tell_opponent(transition: AnyTransition, battle: Battle, army: ArmyName) -> None:
    stopped = transition.emit(ClockStopped(battle=battle.id, army=army))
    notify_side(transition, battle, battle.opponent_of(army), lambda _, opponent: News(battle, opponent, [stopped]))


def _topic(transition: AnyTransition, battle: Battle | None) -> ReplyTopic | None:
    return about(transition, battle) if battle else None


def _deadline(transition: AnyTransition, wait: int | None) -> datetime | None:
    campaign = transition.campaign
    if wait is None:
        step = transition.rules.step(campaign)
        return campaign.timers.get("finish") or (step.ends if step else None)
    timers = campaign.battles[wait].timers
    return min((timers[name] for name in ("expire", *_ANSWER_TIMERS) if name in timers), default=None)
