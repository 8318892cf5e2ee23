"""An outage costs no one a battle. The clock is held, but counts as the real one."""

from datetime import timedelta

import pytest

from gateway.channels.mail.intake.reception import MailboxProgress, receive
from gateway.service.deadlines import fire_due
from gateway.service.inbox_worker import handle_waiting
from gateway.service.outages import keep_watch
from gateway.storage import home
from gateway.storage.arrivals import Arrival, Bookmark
from tests.support.club import ADDRESS, MONDAY, compose
from tests.support.load import open_a_battle

DEADLINE = MONDAY + timedelta(days=14)
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
MAILBOX = '[imap]\nhost = "127.0.0.1"\n'


def on_the_eve(club):
    """`serve` has been running, and the battle has half an hour left."""
    open_a_battle(club).wait(days=13, hours=23, minutes=30)
    club.app.is_rehearsal = False
    serve(club)
    return club


@pytest.fixture
def eve(make_club, database):
    return on_the_eve(make_club(database))


def serve(club, *, after=timedelta(), lasting=timedelta()):
    """It is down for `after`, and then up for `lasting`."""
    club.now += after
    until = club.now + lasting
    keep_watch(club.app, serving=True, starting=after > MINUTE)
    while True:
        fire_due(club.app)
        handle_waiting(club.app)
        if club.now >= until:
            return
        club.now = min(club.now + 30 * MINUTE, until)
        with club.app.database.writing() as connection:
            home.change(connection, heartbeat=club.now, served=club.now)  # as it has done each minute


def battles(club):
    return [battle["status"] for battle in club.state["battles"]]


def report(club, source="smtp", arrived=None):
    raw = compose("ann", "report win", answering=club.mail("ann")[-1])
    receive(club.app, Arrival(raw, None, ADDRESS, arrived, source))


@pytest.mark.parametrize("settings", ["[smtp]\nenabled = false\n", MAILBOX])
def test_without_the_listener_a_deadline_fires_at_once_after_less_than_an_hour_down(make_club, settings):
    eve = on_the_eve(make_club(settings))
    MailboxProgress(eve.app).polled(Bookmark(1, 0, eve.now + 59 * MINUTE))
    serve(eve, after=59 * MINUTE)
    assert battles(eve) == []


@pytest.mark.parametrize("gap", [timedelta(seconds=20), 15 * MINUTE])
@pytest.mark.parametrize(("is_reported", "expected"), [(True, ["reported"]), (False, [])])
def test_behind_the_listener_any_gap_across_a_deadline_gives_grace(club, gap, is_reported, expected):
    serve(on_the_eve(club), lasting=30 * MINUTE - gap / 2)
    club.now += gap
    keep_watch(club.app, serving=True, starting=True)
    serve(club, lasting=4 * HOUR - MINUTE)
    if is_reported:
        report(club)
        serve(club)
    serve(club, after=MINUTE)
    assert battles(club) == expected


def test_a_serve_that_hangs_across_a_deadline_gives_grace_too(eve):
    eve.now += 35 * MINUTE
    serve(eve)
    assert battles(eve) == ["open"]


def test_a_gap_just_before_a_deadline_holds_it_only_while_a_mail_server_may_still_retry(eve):
    serve(eve, after=25 * MINUTE, lasting=34 * MINUTE)
    assert battles(eve) == ["open"]
    serve(eve, after=MINUTE)
    assert battles(eve) == []


def test_a_gap_long_before_a_deadline_delays_nothing(eve):
    serve(eve, after=5 * MINUTE, lasting=25 * MINUTE)
    assert battles(eve) == []


def test_a_gap_at_the_end_of_a_grace_lengthens_it(eve):
    serve(eve, after=HOUR, lasting=4 * HOUR - 10 * MINUTE)
    serve(eve, after=20 * MINUTE, lasting=29 * MINUTE)
    assert battles(eve) == ["open"]
    serve(eve, after=MINUTE)
    assert battles(eve) == []


def test_no_other_command_fires_a_deadline_while_the_listener_is_down(eve):
    eve.wait(minutes=40)
    eve.does("ref", "award 1 vp to Red")
    assert battles(eve) == ["open"]


def test_a_listener_beside_a_mailbox_counts_once_mail_has_come_by_it(make_club):
    eve = on_the_eve(make_club(MAILBOX))
    eve.write("ann", "status")
    MailboxProgress(eve.app).polled(Bookmark(1, 0, eve.now + 59 * MINUTE))
    serve(eve, after=59 * MINUTE)
    assert battles(eve) == ["open"]


def test_after_an_hour_down_overdue_deadlines_wait_four_hours(eve):
    serve(eve, after=HOUR, lasting=4 * HOUR - MINUTE)
    assert battles(eve) == ["open"]
    serve(eve, after=MINUTE)
    assert battles(eve) == []


def test_a_report_that_comes_during_the_grace_counts_and_its_wait_starts_with_its_notice(eve):
    serve(eve, after=5 * DAY, lasting=HOUR)
    report(eve)
    serve(eve, after=MINUTE, lasting=3 * DAY - HOUR)
    assert battles(eve) == ["reported"] and not eve.events("unanswered")
    serve(eve, after=MINUTE, lasting=2 * HOUR)
    assert eve.events("unanswered")


@pytest.mark.parametrize("asleep", [9 * HOUR, 9 * DAY])
def test_a_laptop_that_wakes_between_the_watch_and_the_work_fires_nothing(eve, asleep):
    eve.now += asleep
    report(eve)
    fire_due(eve.app)
    handle_waiting(eve.app)
    assert battles(eve) == ["reported"]


def test_a_second_outage_during_the_grace_begins_it_again(eve):
    serve(eve, after=2 * HOUR, lasting=HOUR)
    serve(eve, after=6 * HOUR, lasting=3 * HOUR)
    assert battles(eve) == ["open"]


def test_a_command_during_the_outage_does_not_use_up_the_grace(eve):
    eve.now += 2 * HOUR
    eve.does("ann", "status")
    serve(eve, after=8 * HOUR, lasting=3 * HOUR)
    assert battles(eve) == ["open"]


def test_a_host_who_changes_from_serve_to_cron_waits_out_one_grace(eve):
    eve.wait(hours=2)
    eve.wait(hours=3)
    assert battles(eve) == ["open"]
    eve.wait(hours=1)
    assert battles(eve) == []


def test_a_jump_of_over_seven_days_pauses_the_campaign_and_asks_its_referee(eve):
    serve(eve, after=7 * DAY + MINUTE, lasting=5 * HOUR)
    assert (eve.state["status"], battles(eve)) == ("paused", ["open"])
    assert len(eve.mail("ref", "paused")) == 1
    eve.does("ref", "resume")
    left = eve.campaign.battles[1].deadline - eve.now
    assert 30 * MINUTE <= left < 90 * MINUTE and (eve.now + left).minute == 0
    serve(eve, lasting=left - MINUTE)
    assert battles(eve) == ["open"]
    serve(eve, lasting=2 * MINUTE)
    assert battles(eve) == []


def test_a_clock_that_jumps_a_year_and_is_put_right_leaves_nothing_waiting_for_that_year(eve):
    serve(eve, after=365 * DAY)
    serve(eve, after=-365 * DAY)
    assert eve.mail("ref", "paused")
    eve.does("ref", "resume")
    serve(eve, lasting=31 * MINUTE)
    assert battles(eve) == []


def test_a_rehearsal_knows_no_outages(club):
    open_a_battle(club).wait(days=30)
    assert (club.state["status"], battles(club)) == ("running", [])


def test_while_polls_fail_orders_run_deadlines_wait_and_the_referee_is_told_after_an_hour(make_club):
    club = on_the_eve(make_club(MAILBOX))
    mailbox = MailboxProgress(club.app)
    mailbox.polled(Bookmark(1, 0, club.now))
    for told in (0, 0, 1, 1, 1):
        mailbox.failed("It refused the login.")
        assert len(club.mail("ref", "cannot be read")) == told
        serve(club, after=30 * MINUTE)
    before = club.army("Red")["vp"]
    club.does("ref", "award 2 vp to Red")
    assert (battles(club), club.army("Red")["vp"]) == (["open"], before + 2)
    mailbox.polled(Bookmark(1, 0, club.now))
    serve(club, after=MINUTE)
    assert battles(club) == []


@pytest.mark.parametrize(("arrived", "expected"), [(DEADLINE - MINUTE, ["reported"]), (DEADLINE + MINUTE, [])])
def test_mail_counts_from_when_the_mailbox_took_it(make_club, arrived, expected):
    club = on_the_eve(make_club(MAILBOX))
    mailbox = MailboxProgress(club.app)
    mailbox.polled(Bookmark(1, 0, club.now))
    serve(club, after=MINUTE, lasting=2 * HOUR)
    report(club, "imap", arrived)
    mailbox.polled(Bookmark(1, 1, club.now))
    serve(club, after=MINUTE)
    assert battles(club) == expected
