"""The only clock that runs in a pause: to its set end, or else to the referees' weekly reminder (C7)."""

from datetime import datetime

from msgspec import UNSET

from engine.core.days import ONE_DAY, deadline_after
from engine.core.lifecycle.phases import restart_clocks
from engine.core.outputs.events import Resumed
from engine.core.outputs.notices import ResumedNotice, StillPausedNotice
from engine.core.state import AnyCampaign
from engine.core.transition import AnyTransition

_BETWEEN_REMINDERS = 7 * ONE_DAY


def next_due(campaign: AnyCampaign) -> datetime:
    recalled = campaign.pause_recalled or campaign.paused_at or campaign.clock
    return campaign.resumes_at or deadline_after(recalled, _BETWEEN_REMINDERS, campaign.zone)


def on_due(transition: AnyTransition) -> None:
    campaign = transition.campaign
    if campaign.resumes_at:
        transition.refereeing = True
        resume(transition)
    else:
        campaign.pause_recalled = transition.told_at
        transition.notify(transition.setup.referees, StillPausedNotice(since=transition.clock_time))


def resume(transition: AnyTransition) -> None:
    restart_clocks(transition)
    timers = transition.campaign.timers
    ends = timers.get("finish") or timers.get("end")
    transition.emit(Resumed(ends=ends or UNSET))
    transition.rules.resumed(transition)
    transition.notify(transition.campaign.people, ResumedNotice(ends=ends))
