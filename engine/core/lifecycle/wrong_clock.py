"""Pausing after the gateway's clock has jumped, and coming back from a time that it should never have shown (C9)."""

from datetime import datetime

from msgspec.structs import replace

from engine.core.days import ONE_DAY
from engine.core.lifecycle.phases import move_deadlines, stop_clocks
from engine.core.outputs.events import Halted
from engine.core.outputs.notices import HaltedNotice
from engine.core.state import AnyCampaign
from engine.core.transition import AnyTransition

JUMP = 7 * ONE_DAY  # a clock that moves by more than this at once is not believed


def halt(transition: AnyTransition) -> None:
    if transition.campaign.status == "paused":
        transition.campaign.resumes_at, transition.campaign.pause_recalled = None, transition.told_at
    else:
        stop_clocks(transition)
    transition.emit(Halted())
    transition.notify(transition.setup.referees, HaltedNotice())


def no_later_than(campaign: AnyCampaign, now: datetime) -> AnyCampaign:
    """The same state, with nothing in its past dated after now."""
    return replace(
        campaign,
        clock=min(campaign.clock, now),
        started=campaign.started and min(campaign.started, now),
        pause_recalled=campaign.pause_recalled and min(campaign.pause_recalled, now),
        todo_sent=campaign.todo_sent and min(campaign.todo_sent, now),
    )


def bring_deadlines_back(transition: AnyTransition, wrong_time: datetime) -> None:
    """Deadlines that are a few days out stay as the players were told them. Others keep the time that they had left.

    The campaign is then paused, since only `resume` tells everyone the new dates.
    """
    campaign = transition.campaign
    stood_at = campaign.paused_at or wrong_time
    if campaign.status in ("muster", "ended") or stood_at - transition.now <= JUMP:
        return
    move_deadlines(transition, stood_at, transition.now - stood_at)
    if campaign.status == "paused":
        campaign.paused_at = transition.now
    else:
        halt(transition)
