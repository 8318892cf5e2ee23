"""Starting, pausing and ending a campaign (C6 to C8)."""

from engine.core.actions import EndCampaign, Finish, Pause, Resume, Start
from engine.core.days import next_midnight
from engine.core.events import Refusal
from engine.core.life.ending import begin_closing, begin_finishing
from engine.core.life.todo import hear_from
from engine.core.orders.declaring import MUSTER, RUNNING, Order
from engine.core.play import AnyPlay


def check_start(play: AnyPlay) -> None:
    places, armies = play.rules.capacity(play.setup), len(play.campaign.active_armies)
    if places is not None and places < armies:
        raise Refusal("C6", "too_few_places", places=places, armies=armies)
    if play.setup.ends and play.setup.ends <= play.now:
        raise Refusal("C6", "end_has_passed", ends=play.setup.ends)
    play.rules.check_start(play.campaign)


def begin_running(play: AnyPlay) -> None:
    campaign = play.campaign
    campaign.status = "running"
    campaign.started = play.now
    campaign.timers = {"midnight": next_midnight(play.now, campaign.zone)}
    if play.setup.ends:
        campaign.timers["end"] = play.setup.ends
    for army in campaign.armies.values():
        hear_from(play, army)
    play.emit("started", secret_hash=campaign.secret_hash)
    play.refereeing = False
    play.tell(campaign.people, "start")
    play.rules.start(play)


@Order(Start, "referee", MUSTER, usage="start", example="start", help="Ends the muster and starts the campaign.")
def start(play: AnyPlay, _: Start) -> None:
    check_start(play)
    begin_running(play)


@Order(Pause, "referee", RUNNING, usage="pause", example="pause", help="Stops every clock.")
def pause(play: AnyPlay, _: Pause) -> None:
    stop_clocks(play)
    play.emit("paused")
    play.tell(play.campaign.people, "paused")


def stop_clocks(play: AnyPlay) -> None:
    campaign = play.campaign
    campaign.resumes_as, campaign.status = campaign.status, "paused"
    campaign.paused_at = play.now


@Order(
    Resume,
    "referee",
    ("paused",),
    usage="resume",
    example="resume",
    help="Starts the clocks again, and moves each deadline by the time paused.",
)
def resume(play: AnyPlay, _: Resume) -> None:
    _restart_clocks(play)
    play.emit("resumed")
    play.tell(play.campaign.people, "resumed")


def _restart_clocks(play: AnyPlay) -> None:
    campaign = play.campaign
    delay = play.now - play.clock_time
    for timers in (campaign.timers, *(battle.timers for battle in campaign.battles.values())):
        timers.update({name: due + delay for name, due in timers.items()})
    for sealed in campaign.sealed:
        sealed.due = sealed.due and sealed.due + delay
    for army in campaign.armies.values():
        army.away_until = army.away_until and army.away_until + delay
    campaign.timers["midnight"] = next_midnight(play.now, campaign.zone)
    campaign.status, campaign.resumes_as = campaign.resumes_as, "running"
    campaign.paused_at = None
    campaign.paused_for += delay


@Order(
    EndCampaign,
    "referee",
    ("running", "paused"),
    usage="end campaign",
    example="end campaign",
    help="Stops play, and leaves some days for the last results.",
    drastic=True,
)
def end_campaign(play: AnyPlay, _: EndCampaign) -> None:
    if play.campaign.status == "paused":
        _restart_clocks(play)
    begin_closing(play)


@Order(
    Finish,
    "referee",
    ("closing",),
    usage="finish",
    example="finish",
    help="Cuts the closing days short, and publishes the final table.",
)
def finish(play: AnyPlay, _: Finish) -> None:
    play.emit("finished")
    begin_finishing(play)


ORDERS = (start, pause, resume, end_campaign, finish)
