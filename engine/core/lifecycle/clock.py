"""Deadlines fire at their own timestamps, so one long jump equals many short steps."""

from datetime import datetime

from engine.core.days import next_midnight
from engine.core.ending import begin_closing, begin_finishing
from engine.core.events import Refusal
from engine.core.lifecycle.battle_timers import fire_battle_timers
from engine.core.lifecycle.phases import begin_running, check_start
from engine.core.lifecycle.todo import notice_silence, send_todo
from engine.core.outputs.notices import StartRefusedNotice
from engine.core.proposals import fire_proposal_timers
from engine.core.state import AnyCampaign
from engine.core.transition import AnyTransition

_MONDAY = 0


def next_timer(campaign: AnyCampaign) -> datetime | None:
    if campaign.status == "paused":
        return None
    return min((due for timers in campaign.all_timers for due in timers.values()), default=None)


def fire_timers(transition: AnyTransition, instant: datetime) -> None:
    """At one instant: expired battles, the rule set's timers, scoring and income, and only then the end (N24, C8)."""
    fire_battle_timers(transition, instant)
    fire_proposal_timers(transition, instant)
    own = [name for name in transition.campaign.timers if name not in _ON_TIMER]
    for name in (*own, *_ON_TIMER):
        due = transition.campaign.timers.get(name)
        if due is None or due > instant:
            continue
        del transition.campaign.timers[name]
        if name in _ON_TIMER:
            _ON_TIMER[name](transition)
        else:
            transition.rules.on_timer(transition, name)


def _start(transition: AnyTransition) -> None:
    try:
        check_start(transition)
    except Refusal as refusal:
        transition.notify(transition.setup.referees, StartRefusedNotice(refusal=refusal))
    else:
        begin_running(transition)


def _midnight(transition: AnyTransition) -> None:
    campaign = transition.campaign
    campaign.timers["midnight"] = next_midnight(transition.now, campaign.zone)
    week_ended = transition.today.weekday() == _MONDAY
    if campaign.status == "running":
        transition.rules.midnight(transition, week_ended)
        notice_silence(transition)
    transition.entry.edition |= week_ended


_ON_TIMER = {"start": _start, "midnight": _midnight, "end": begin_closing, "finish": begin_finishing, "todo": send_todo}
