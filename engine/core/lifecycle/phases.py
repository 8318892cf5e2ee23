"""Starting a campaign, and stopping and restarting its clocks (C6, C7)."""

from datetime import datetime, timedelta

from engine.core.battles.pairing import remind_around_date
from engine.core.days import local_after, local_span, next_midnight
from engine.core.events import Refusal
from engine.core.lifecycle.todo import hear_from
from engine.core.outputs.events import Started
from engine.core.outputs.notices import StartNotice
from engine.core.outputs.refusals import EndHasPassed, TooFewPlaces
from engine.core.transition import AnyTransition


def check_start(transition: AnyTransition) -> None:
    places, armies = transition.rules.capacity(transition.setup), len(transition.campaign.active_armies)
    if places is not None and places < armies:
        raise Refusal("C6", TooFewPlaces(places=places, armies=armies))
    if transition.setup.ends and transition.setup.ends <= transition.now:
        raise Refusal("C6", EndHasPassed(ends=transition.setup.ends))
    transition.rules.check_start(transition.campaign)


def begin_running(transition: AnyTransition) -> None:
    campaign = transition.campaign
    campaign.status = "running"
    campaign.started = transition.now
    campaign.timers = {"midnight": next_midnight(transition.now, campaign.zone)}
    if transition.setup.ends:
        campaign.timers["end"] = transition.setup.ends
    for army in campaign.armies.values():
        hear_from(transition, army)
    transition.emit(Started(secret_hash=campaign.secret_hash))
    transition.refereeing = False
    transition.notify(campaign.people, StartNotice())
    transition.rules.start(transition)


def stop_clocks(transition: AnyTransition) -> None:
    campaign = transition.campaign
    campaign.resumes_as, campaign.status = campaign.status, "paused"
    campaign.paused_at = transition.now
    campaign.resumes_at, campaign.pause_recalled = None, transition.told_at


def restart_clocks(transition: AnyTransition) -> None:
    campaign, stopped = transition.campaign, transition.clock_time
    move_deadlines(transition, stopped, local_span(stopped, transition.now, campaign.zone))
    campaign.status, campaign.resumes_as = campaign.resumes_as, "running"
    campaign.paused_at = campaign.resumes_at = campaign.pause_recalled = None


def move_deadlines(transition: AnyTransition, stopped: datetime, delay: timedelta) -> None:
    """So that each has as long to run from now as it had at that moment."""
    campaign = transition.campaign

    def moved(due: datetime) -> datetime:
        """What was due already does not wait for the full hour."""
        return max(transition.put_off(due, delay), transition.now) if due > stopped else transition.now

    for timers in campaign.all_timers:
        timers.update({name: moved(due) for name, due in timers.items()})
    for battle in campaign.battles.values():
        remind_around_date(transition, battle)
    for sealed in campaign.sealed:
        sealed.due = sealed.due and moved(sealed.due)
    for scripted in campaign.scripted:  # one given in the pause keeps its date (C43)
        scripted.due = moved(scripted.due) if scripted.given <= stopped else max(scripted.due, transition.now)
    for army in campaign.armies.values():
        army.away_until = army.away_until and local_after(army.away_until, delay, campaign.zone)
    campaign.timers["midnight"] = next_midnight(transition.now, campaign.zone)
    campaign.paused_for += transition.now - stopped
