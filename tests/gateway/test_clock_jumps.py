"""A clock that is wrong for a while, and is then put right. It is held, but counts as the real one."""

from datetime import timedelta

import pytest

from gateway.channels.mail.intake.reception import MailboxProgress
from gateway.service.housekeeping import do_chores
from gateway.storage import holds
from gateway.storage.arrivals import Bookmark
from tests.support.club import MONDAY
from tests.support.load import open_a_battle

DAY, YEAR = timedelta(days=1), timedelta(days=365)


def by_real_clock(club):
    club.app.is_rehearsal = False
    club.wait()
    club.mail()
    return club


@pytest.fixture
def club(make_club, database):
    return by_real_clock(open_a_battle(make_club(database)))


def order_while_off_by(club, error, who, text):
    club.now += error
    club.does(who, text)
    club.mail()
    club.now -= error
    club.wait()
    club.mail()


def deadline(club):
    return club.campaign.battles[1].deadline


def play_until(club, moment):
    while club.now < moment:
        club.wait(seconds=min(5 * DAY, moment - club.now).total_seconds())
        club.mail()


@pytest.mark.parametrize("text", ["award 1 vp to Red", "resume", "resume\npause"])
@pytest.mark.parametrize("error", [YEAR, 8 * DAY])
def test_after_an_order_by_a_clock_far_ahead_the_campaign_goes_on_from_today(club, error, text):
    order_while_off_by(club, error, "ref", text)
    assert (club.campaign.clock, club.state["status"]) == (MONDAY, "paused") and club.mail("ref", "paused")
    club.does("ref", "resume")
    club.mail()
    assert deadline(club) == MONDAY + 14 * DAY and club.campaign.timers["midnight"] < MONDAY + DAY
    play_until(club, MONDAY + 14 * DAY)
    assert not club.state["battles"]


def test_a_report_by_the_wrong_clock_stands_and_its_opponent_has_the_usual_time(club):
    order_while_off_by(club, YEAR, "ann", "report win")
    club.does("ref", "resume")
    assert club.state["battles"][0]["status"] == "reported" and deadline(club) == MONDAY + 3 * DAY


def test_a_rollback_to_an_entry_of_the_wrong_clock_does_not_bring_it_back(club):
    order_while_off_by(club, YEAR, "ref", "resume")
    club.does("ref", f"rollback to {club.campaign.last_entry - 1}")
    club.does("ref", "resume")
    assert (club.campaign.clock, deadline(club)) == (MONDAY, MONDAY + 14 * DAY)


def test_after_a_few_days_ahead_no_deadline_moves_and_no_day_is_paid_twice(club):
    order_while_off_by(club, 3 * DAY, "ref", "award 1 vp to Red")
    assert (club.campaign.clock, club.state["status"], deadline(club)) == (MONDAY, "running", MONDAY + 14 * DAY)
    assert club.campaign.timers["midnight"] > MONDAY + 3 * DAY


@pytest.mark.parametrize("error", [-3 * DAY, -50 * YEAR])
def test_a_clock_that_falls_behind_cuts_no_wait_short(club, error):
    order_while_off_by(club, error, "ann", "report win")
    if club.state["status"] == "paused":
        club.does("ref", "resume")
    assert deadline(club) == MONDAY + 3 * DAY


def test_the_wrong_clock_prunes_nothing_and_leaves_no_hold_for_a_year(club):
    entry = club.campaign.last_entry
    club.now += YEAR
    club.write("ann", "report win")
    do_chores(club.app)
    club.wait(days=-365)
    with club.app.database.reading() as connection:
        assert [hold.lapses for hold in holds.find(connection)] == [MONDAY + 3 * DAY]
    club.does("ref", f"rollback to {entry - 1}")


def test_a_campaign_that_was_to_start_by_itself_does_not_play_out_the_jump(make_club):
    club = make_club().create(top="starts = 2027-01-06T18:00:00")
    club.enlist("ann", "Red", "Spear")
    club.enlist("bob", "Blue", "Shield")
    entry = by_real_clock(club).campaign.last_entry
    club.wait(days=365)
    assert club.state["status"] == "paused" and club.campaign.last_entry == entry + 2


def test_a_campaign_made_by_the_wrong_clock_starts_today(make_club):
    club = make_club()
    club.now += YEAR
    by_real_clock(club).create()
    club.wait(days=-365)
    club.enlist("ann", "Red", "Spear")
    club.enlist("bob", "Blue", "Shield")
    club.does("ref", "start")
    assert club.campaign.started == MONDAY


def test_a_poll_by_the_wrong_clock_does_not_vouch_for_the_year_to_come(make_club):
    club = by_real_clock(open_a_battle(make_club('[imap]\nhost = "127.0.0.1"')))
    MailboxProgress(club.app).polled(Bookmark(1, 0, club.now + YEAR))
    order_while_off_by(club, YEAR, "ref", "status")
    club.does("ref", "resume")
    play_until(club, MONDAY + 15 * DAY)
    assert club.state["battles"]
