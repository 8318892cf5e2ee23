"""C6 to C9: muster, pauses, closing and time."""

import pytest

from tests.support.club import ROSTER
from tests.support.stories import (
    battle_status,
    battles,
    begin,
    clash,
    deadline,
    figures,
    holder,
    last_mail,
    muster,
    told,
    where,
)


def test_c6_a_referee_takes_a_campaign_from_muster_to_its_end(club):
    muster(club)
    club.is_refused("ann", "move Spear to Cross", "C6")
    life = {"start": "running", "pause": "paused", "resume": "running", "end campaign": "closing", "finish": "ended"}
    for order, status in life.items():
        club.does("ref", order)
        assert club.state["status"] == status
    for subject in ("has begun", "is paused", "goes on", "is closing"):
        assert told(club, subject) == ["ann", "bo"]
    assert [mail.subject for mail in club.mail("ref")][-5:] == [f"Done: {order}" for order in life]
    club.is_refused("ref", "start", "C6")


def test_c6_a_campaign_starts_and_ends_at_the_times_in_its_file(club):
    muster(club, top="starts = 2027-01-05\nends = 2027-01-06")
    for hours, status in ((14, "muster"), (1, "running"), (47, "running"), (1, "closing")):
        club.wait(hours=hours)
        assert club.state["status"] == status


def test_c6_with_too_few_starting_places_the_start_is_refused_and_the_referees_told(club):
    club.create("ford", top="starts = 2027-01-05")
    for who in ("ann", "bo", "cy"):
        club.enlist(who, f"Army of {who}")
    club.is_refused("ref", "start", "C6")
    club.wait(days=1)
    assert "3 armies and only 2 starting places" in last_mail(club, "ref", "could not start")
    club.does("ref", "retire army Army of cy\nstart")


def test_c6_people_may_join_while_it_runs_but_not_once_it_closes(club):
    begin(club)
    club.does("cy", "join cross as Iron Choir")
    club.does("ref", "end campaign")
    club.is_refused("di", "join cross as Ash Band", "C8")


def test_c6_a_refusal_lists_the_phases_in_which_the_order_works(club):
    begin(club)
    club.does("ref", "end campaign")
    assert "only while it is in muster, running or paused." in club.is_refused("ref", "invite di@players.example")


def test_c6_ending_by_mail_shows_its_effect_and_waits_for_confirm(club):
    begin(club)
    assert "Play is over" in club.reply("ref", "end campaign")
    assert club.state["status"] == "running"
    club.reply("ref", "confirm")
    assert club.state["status"] == "closing"


def test_c7_a_pause_stops_every_clock_and_resuming_moves_each_deadline(club):
    clash(club, top="ends = 2027-01-31")
    club.does("ref", "pause")
    club.wait(days=20, hours=2)
    assert (figures(club, "ap"), figures(club, "vp"), told(club, "Reminder")) == ([78, 78], [0, 0], [])
    club.does("ref", "resume")
    assert deadline(club) == "07 Feb 11:00"
    assert club.state["ends"] == "2027-02-21T02:00:00Z"
    club.wait(days=1)
    assert figures(club, "ap") == [79, 79]
    assert not told(club, "To do"), "the pause is no part of anyone's silence"


def test_c7_reports_approvals_messages_and_questions_work_in_a_pause(club):
    clash(club)
    club.does("ref", "pause")
    club.does("ann", "I won\nsay to Pale Court\nGood game.\nend\nstatus")
    club.does("bo", "approve")
    assert (where(club, "Veil"), figures(club, "vp")) == ("Oris", [5, 1])


def test_c7_players_other_orders_are_refused_in_a_pause(club):
    clash(club, 3)
    club.does("ref", "pause")
    club.is_refused("ann", "random", "C7")
    for order in (
        "move Hymn to Cross",
        f"create force Psalm\n{ROSTER}\nend",
        "retire 1 from Hymn",
        "away until Friday",
        "on Friday: move Hymn to Cross",
        "resign",
    ):
        club.is_refused("cy", order, "C7")


def test_c7_a_wait_that_begins_in_a_pause_has_all_its_time_after_it(club):
    clash(club, 3)
    club.does("cy", "move Hymn to Cross")
    club.does("ref", "pause")
    club.wait(days=5)
    club.does("ann", "I won")
    assert "every deadline will move" in last_mail(club, "bo", "please answer")
    club.wait(days=5)
    assert not told(club, "needs your ruling")
    club.does("bo", "approve")
    club.wait(days=5)
    club.does("ref", "resume")
    assert (battles(club), deadline(club)) == ([("Iron Choir", "Rust Host")], "02 Feb 09:00")


def test_c8_closing_lasts_seven_days_with_no_moves_income_scoring_or_rolls(club):
    clash(club, 3, settings="battle_days = 2")
    club.does("ref", "end campaign")
    club.is_refused("cy", "move Hymn to Cross", "C8")
    club.is_refused("ann", "random", "C8")
    club.wait(days=6, hours=23)
    assert (figures(club, "ap"), figures(club, "vp"), battle_status(club)) == ([78, 78, 80], [0, 0, 0], "open")
    club.wait(hours=1)
    assert club.state["status"] == "ended"


def test_c8_scoring_due_at_the_ending_instant_comes_first(club):
    begin(club, top="ends = 2027-01-10")
    club.wait(days=7)
    assert (club.state["status"], figures(club, "vp")) == ("closing", [3, 3])


def test_c8_results_and_story_points_count_in_closing_but_no_one_retreats(club):
    clash(club, 3)
    club.does("cy", "move Hymn to Cross")
    club.does("ref", "end campaign\naward 4 story vp to Pale Court")
    club.does("ann", "I won")
    club.does("bo", "approve")
    assert (where(club, "Veil"), holder(club, "Cross"), battles(club)) == ("Cross", "Pale Court", [])
    club.does("ref", "finish")
    assert figures(club, "vp") == [5 + 15, 1 + 4 + 15, 15]


def test_c8_a_battle_never_reported_lapses(club):
    clash(club)
    club.does("ref", "end campaign\nfinish")
    assert (club.state["status"], battles(club), len(club.events("battle_lapsed"))) == ("ended", [], 1)
    assert "fighting" not in club.does("ann", "status")


@pytest.mark.parametrize(("ruling", "winners"), [("approve", ["Rust Host"]), ("cancel", ["Rust Host", "Pale Court"])])
def test_c8_an_unsettled_report_holds_the_final_table(club, ruling, winners):
    clash(club)
    club.does("ref", "end campaign")
    club.does("ann", "I won")
    club.wait(days=12)
    assert club.state["status"] == "closing"
    assert "For your ruling" in last_mail(club, "ref", "To do")
    club.does("ref", ruling)
    assert (club.state["status"], club.state["winners"]) == ("ended", winners)
    assert not told(club, "is open again")


def test_c9_midnight_and_deadlines_are_those_of_the_campaigns_time_zone(club):
    clash(club, top='timezone = "America/New_York"')
    assert "Mon 18 Jan 2027, 04:00 EST" in last_mail(club, "ann", "Battle 1")
    club.wait(hours=19, minutes=59)
    assert figures(club, "ap") == [78, 78]
    club.wait(minutes=1)
    assert figures(club, "ap") == [79, 79]


def test_c9_a_date_header_does_not_make_a_late_report_timely(club):
    clash(club)
    pairing = last_mail(club, "bo", "Battle 1")
    club.wait(days=14, minutes=1)
    answer = club.write("bo", "I won", answering=pairing, headers={"Date": "Tue, 5 Jan 2027 09:00:00 +0000"})
    assert "already settled" in answer


def test_c9_held_orders_do_not_stop_the_clock_and_count_from_their_release(club):
    clash(club)
    club.wait(days=13)
    challenge = club.write("bo", "I won")
    assert "lapse Wed 20 Jan 2027, 09:00" in challenge
    club.wait(days=2)
    club.write("bo", "confirm", answering=challenge)
    assert [settled["how"] for settled in club.events("battle_settled")] == ["rolled"]
    assert not club.events("reported")


def test_c9_held_orders_lapse_after_three_days(club):
    begin(club)
    challenge = club.write("ann", "move Spear to Mill")
    club.wait(days=3)
    assert told(club, "have lapsed") == ["ann"]
    club.write("ann", "confirm", answering=challenge)
    assert where(club, "Spear") == "Karsk"
