"""Deadlines fire at their own timestamps, so one long jump equals many short steps."""

from datetime import datetime

from engine.core.battles.waits import ring_battle_timers
from engine.core.days import next_midnight
from engine.core.events import Refusal
from engine.core.life.ending import begin_closing, begin_finishing
from engine.core.life.phases import begin_running, check_start
from engine.core.life.todo import notice_silence, send_todo
from engine.core.play import AnyPlay
from engine.core.state import AnyCampaign

_MONDAY = 0


def next_timer(campaign: AnyCampaign) -> datetime | None:
    if campaign.status == "paused":
        return None
    of_battles = (due for battle in campaign.battles.values() for due in battle.timers.values())
    return min((*campaign.timers.values(), *of_battles), default=None)


def ring_timers(play: AnyPlay, instant: datetime) -> None:
    """At one instant: expired battles, the rule set's timers, scoring and income, and only then the end (N24, C8)."""
    ring_battle_timers(play, instant)
    own = [name for name in play.campaign.timers if name not in _RINGERS]
    for name in (*own, *_RINGERS):
        due = play.campaign.timers.get(name)
        if due is None or due > instant:
            continue
        del play.campaign.timers[name]
        if name in _RINGERS:
            _RINGERS[name](play)
        else:
            play.rules.ring(play, name)


def _start(play: AnyPlay) -> None:
    try:
        check_start(play)
    except Refusal as refusal:
        play.tell(play.setup.referees, "start_refused", refusal=refusal)
    else:
        begin_running(play)


def _midnight(play: AnyPlay) -> None:
    campaign = play.campaign
    campaign.timers["midnight"] = next_midnight(play.now, campaign.zone)
    week_ended = play.today.weekday() == _MONDAY
    if campaign.status == "running":
        play.rules.midnight(play, week_ended)
        notice_silence(play)
    play.entry.edition |= week_ended


_RINGERS = {"start": _start, "midnight": _midnight, "end": begin_closing, "finish": begin_finishing, "todo": send_todo}
