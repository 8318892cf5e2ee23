"""The referees' orders that start, pause and end a campaign (C6 to C8)."""

from engine.core.actions import EndCampaign, Finish, Pause, PauseUntil, Resume, Start
from engine.core.days import start_of
from engine.core.ending import begin_closing, begin_finishing
from engine.core.lifecycle import pauses
from engine.core.lifecycle.phases import begin_running, check_start, restart_clocks, stop_clocks
from engine.core.order_book import MUSTER, RUNNING, Order
from engine.core.outputs.events import FinishCalled, Paused
from engine.core.outputs.notices import PausedNotice
from engine.core.transition import AnyTransition


@Order(
    Start,
    "referee",
    MUSTER,
    title="start",
    usage="start",
    example="start",
    help="Ends the muster and starts the campaign.",
)
def start(transition: AnyTransition, _: Start) -> None:
    check_start(transition)
    begin_running(transition)


@Order(Pause, "referee", RUNNING, title="pause", usage="pause", example="pause", help="Stops every clock.")
def pause(transition: AnyTransition, _: Pause) -> None:
    stop_clocks(transition)
    transition.emit(Paused())
    transition.notify(transition.campaign.people, PausedNotice())


@Order(
    PauseUntil,
    "referee",
    ("running", "paused"),
    title="pause until",
    usage="pause until DATE",
    example="pause until 4 January",
    help="Stops every clock, and resumes as that day begins. In a pause, it sets or changes the day.",
    telltale="pause (?:until|till)",
)
def pause_until(transition: AnyTransition, action: PauseUntil) -> None:
    campaign = transition.campaign
    if campaign.status != "paused":
        stop_clocks(transition)
    campaign.resumes_at = start_of(action.until.next_from(transition.today), campaign.zone)
    transition.emit(Paused(until=campaign.resumes_at))
    transition.notify(campaign.people, PausedNotice())


@Order(
    Resume,
    "referee",
    ("paused",),
    title="resume",
    usage="resume",
    example="resume",
    help="Starts the clocks again, and moves each deadline by the time paused.",
)
def resume(transition: AnyTransition, _: Resume) -> None:
    pauses.resume(transition)


@Order(
    EndCampaign,
    "referee",
    ("running", "paused"),
    title="end campaign",
    usage="end campaign",
    example="end campaign",
    help="Stops play, and leaves some days for the last results.",
    drastic=True,
)
def end_campaign(transition: AnyTransition, _: EndCampaign) -> None:
    if transition.campaign.status == "paused":
        restart_clocks(transition)
    begin_closing(transition)


@Order(
    Finish,
    "referee",
    ("closing",),
    title="finish",
    usage="finish",
    example="finish",
    help="Cuts the closing days short, and publishes the final table.",
)
def finish(transition: AnyTransition, _: Finish) -> None:
    transition.emit(FinishCalled())
    begin_finishing(transition)


ORDERS = (start, pause, pause_until, resume, end_campaign, finish)
