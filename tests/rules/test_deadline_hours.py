"""C9: deadlines fall on a full hour of the local clock, never early, and keep it when the clocks change."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from engine.core.days import deadline_after
from tests.support.publishing import open_war

LONDON = ZoneInfo("Europe/London")


def local(moment):
    return f"{moment.astimezone(LONDON):%d %b %H:%M}"


def war_from(club, *moment):
    club.now = datetime(*moment, tzinfo=LONDON).astimezone(UTC)
    return open_war(club, top='timezone = "Europe/London"')


def due(club):
    return local(club.campaign.battles[1].deadline)


@pytest.mark.parametrize(
    ("opened", "deadline"),
    [
        ((2027, 1, 4, 19, 20), "18 Jan 20:00"),
        ((2027, 1, 4, 19, 0), "18 Jan 19:00"),
        ((2027, 1, 4, 23, 0, 1), "19 Jan 00:00"),
        ((2027, 3, 20, 19, 20), "03 Apr 20:00"),
        ((2027, 10, 20, 19, 0), "03 Nov 19:00"),
        ((2027, 3, 14, 1, 0), "28 Mar 02:00"),  # that night has no 01:00
    ],
)
def test_c9_a_battle_is_due_on_the_hour(club, opened, deadline):
    assert due(war_from(club, *opened)) == deadline


@pytest.mark.parametrize(("who", "order"), [("ref", "extend battle 1 by 7 days"), ("ann", "away until 17 March")])
def test_c9_a_deadline_that_is_put_off_keeps_its_hour_when_the_clocks_change(club, who, order):
    war_from(club, 2027, 3, 10, 19, 20).does(who, order)
    assert due(club) == "31 Mar 20:00"


@pytest.mark.parametrize(("minutes", "deadline"), [(0, "31 Mar 20:00"), (1, "31 Mar 21:00")])
def test_c9_a_pause_leaves_a_deadline_on_the_hour(club, minutes, deadline):
    war_from(club, 2027, 3, 10, 19, 20).does("ref", "pause")
    club.wait(days=7, minutes=minutes)
    club.does("ref", "resume")
    assert due(club) == deadline


def test_c9_answers_holds_and_closing_end_on_the_hour(club):
    war_from(club, 2027, 3, 26, 19, 20).does("ann", "I won")
    assert due(club) == "29 Mar 20:00"
    assert "29 Mar 2027, 20:00 BST" in club.reply("bo", "resign")
    assert "29 Mar 2027, 20:00 BST" in club.write("ann", "say to all: unproven")
    club.does("ref", "end campaign")
    assert local(club.campaign.timers["finish"]) == "02 Apr 20:00"


def test_c9_a_hex_step_ends_on_the_hour(club):
    club.now = datetime(2027, 3, 22, 19, 20, tzinfo=UTC)
    club.create("twins", top='timezone = "Europe/London"')
    club.enlist("ann", "Amber")
    club.enlist("bo", "Bronze")
    club.does("ref", "start")
    assert local(club.campaign.timers["step"]) == "25 Mar 20:00"
    club.does("ref", "extend turn by 4 days")
    assert local(club.campaign.timers["step"]) == "29 Mar 20:00"


@pytest.mark.parametrize("name", ["America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "America/Santiago"])
def test_c9_in_any_zone_a_deadline_is_on_the_hour_and_never_early(name):
    zone, draw = ZoneInfo(name), random.Random(9)
    for minutes in range(0, 366 * 24 * 60, 47):
        start, span = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=minutes), timedelta(draw.randint(1, 14))
        deadline = deadline_after(start, span, zone).astimezone(zone)
        assert deadline.minute == 0 and span <= deadline - start.astimezone(zone) <= span + timedelta(hours=2)
