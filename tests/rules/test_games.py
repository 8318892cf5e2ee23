"""C31 to C34, C36: dates, sizes, stand-ins, allies and challenges, and the consent that they need."""

import pytest

from tests.support.processes import at_console
from tests.support.stories import (
    battles,
    begin,
    career,
    clash,
    deadline,
    figures,
    finish,
    holder,
    last_mail,
    muster,
    told,
    where,
)


def calendar(mail):
    (file,) = (part for part in mail.message.walk() if part.get_content_type() == "text/calendar")
    return file.get_content()


def shown(club, key):
    return club.state["battles"][0][key]


def ratings(club, *people):
    return [round(one.rating) if (one := career(club, who)) else None for who in people]


def agree(club, who, order, *others):
    club.does(who, order)
    for other in others:
        club.does(other, "accept")


def test_c31_an_agreed_date_moves_the_reminders_and_goes_in_the_calendar(club):
    clash(club)
    club.does("ann", "playing on 7 January")
    assert (shown(club, "playing_on"), told(club, "Battle 1 is on Thu 7 Jan")) == ("2027-01-07", ["ann", "bo"])
    assert "DTSTART;VALUE=DATE:20270107" in calendar(last_mail(club, "bo", "is on"))
    club.wait(days=2)
    assert told(club, "is tomorrow") == ["ann", "bo"]
    club.wait(days=2)
    assert told(club, "How did battle 1 go?") == ["ann", "bo"]
    club.wait(days=7)
    assert told(club, "is due") == [], "there is no reminder at half time"
    club.wait(days=1)
    assert told(club, "is due") == ["ann", "bo"]


def test_c31_the_date_can_be_the_deadlines_own_day_and_no_later(club):
    clash(club)
    club.is_refused("ann", "playing on 19 January", "C31")
    club.does("ann", "playing on 4 January")
    club.does("ann", "playing on 18 January")
    assert deadline(club) == "19 Jan 00:00"
    club.is_refused("bo", "playing on 19 January", "C31")


def test_c31_a_pause_does_not_move_the_dates_reminders(club):
    clash(club)
    club.does("ann", "playing on 10 January")
    club.does("ref", "pause")
    club.wait(days=3)
    club.does("ref", "resume")
    club.wait(days=2)
    assert told(club, "is tomorrow") == ["ann", "bo"]


def test_c32_the_result_keeps_the_size_that_was_accepted(club):
    clash(club)
    club.does("ann", "resize to 750")
    assert shown(club, "points") == 500
    club.is_refused("ann", "accept", "C36")
    club.write("bo", "accept", answering=last_mail(club, "bo", "asks to play battle 1 at 750"))
    club.does("bo", "I lost")
    assert [(one["points"], one["paired_points"]) for one in club.events("battle_settled")] == [(750, 500)]


def test_c32_a_size_sent_with_the_report_is_approved_with_it(club):
    clash(club)
    club.does("ann", "resize to 750\nreport win 9-2")
    report = last_mail(club, "bo", "answer the report")
    assert "750 points" in report
    club.write("bo", "approve", answering=report)
    assert (club.events("battle_settled")[0]["points"], club.state["offers"]) == (750, [])


def test_c33_a_stand_in_wins_the_ground_for_the_army_and_the_rating_for_themselves(club):
    clash(club, 3)
    agree(club, "cy", "stand in for Rust Host", "ann")
    club.is_refused("cy", "I won", "C10")
    club.does("bo", "accept")
    assert "cy@players.example" in last_mail(club, "bo", "a change of players")
    club.does("cy", "I won")
    club.is_refused("ann", "approve", "C11")
    club.does("bo", "approve")
    assert (holder(club, "Cross"), figures(club, "vp"), figures(club, "wins")) == ("Rust Host", [5, 1, 0], [1, 0, 0])
    assert ratings(club, "ann", "bo", "cy") == [None, 1084, 1116]
    assert told(club, "your side won") == ["cy"]


def test_c33_allies_each_score_and_the_ground_goes_to_the_owner(club):
    clash(club, 4)
    agree(club, "cy", "ally with Rust Host in battle 1", "ann", "bo")
    agree(club, "bo", "ally with Ash Band", "di", "cy")
    assert shown(club, "allies") == {"Iron Choir": "Rust Host", "Ash Band": "Pale Court"}
    club.does("cy", "report win 20-10")
    club.does("di", "approve")
    assert (figures(club, "vp"), figures(club, "losses")) == ([5, 1, 5, 1], [0, 1, 0, 1])
    assert (holder(club, "Cross"), where(club, "Hymn"), where(club, "Ember")) == ("Rust Host", "Tarn", "Vell")
    assert ratings(club, "ann", "bo", "cy", "di") == [1116, 1084, 1116, 1084]


@pytest.mark.parametrize(("who", "order"), [("cy", "stand down"), ("ann", "stand down"), ("cy", "resign")])
def test_c33_a_stand_in_who_leaves_forfeits_nothing(club, who, order):
    clash(club, 3)
    club.does("ref", "as Iron Choir: stand in for Rust Host")
    club.send(who, order)
    assert (shown(club, "stand_ins"), battles(club)) == ({}, [("Rust Host", "Pale Court")])


def test_c33_a_battle_that_is_not_played_ends_as_it_was_paired(club):
    clash(club, 3)
    club.does("ref", "as Iron Choir: ally with Rust Host\nas Rust Host: resize to 100\nforfeit battle 1 by Pale Court")
    (settled,) = club.events("battle_settled")
    assert (settled["points"], "allies" in settled, figures(club, "vp")) == (500, False, [0, 0, 0])


def test_c33_no_one_plays_against_a_teammate(club):
    muster(club, 3)
    club.does("ref", "team Pact: Pale Court, Iron Choir\nstart")
    club.does("bo", "move Veil to Cross")
    club.does("ann", "move Spear to Cross")
    for order in ("stand in for Rust Host", "ally with Rust Host", "challenge Pale Court"):
        club.is_refused("cy", order, "C5")


def test_c33_c4_a_referee_who_takes_part_neither_rules_nor_answers_for_others(club):
    clash(club, 3, top='referees = ["ref@club.example", "cy@players.example"]')
    club.does("cy", "ally with Rust Host")
    club.is_refused("cy", "as Pale Court: accept", "C4")
    club.is_refused("cy", "as Pale Court: challenge Iron Choir", "C4")
    club.does("ann", "accept")
    club.does("bo", "accept\nI won")
    club.does("cy", "dispute we held the hill")
    club.is_refused("cy", "rule Rust Host wins", "C4")
    assert told(club, "needs your ruling") == ["ref"]
    club.does("ref", "rule Iron Choir wins")
    assert club.events("battle_settled")[0]["winner"] == "Rust Host"


def test_c34_a_challenge_scores_and_moves_nothing(club):
    begin(club)
    ground = club.state["control"], club.state["forces"]
    club.does("ann", "challenge Pale Court at 750")
    assert battles(club) == []
    club.write("bo", "accept", answering=last_mail(club, "bo", "challenges you"))
    assert (shown(club, "challenge"), shown(club, "points")) == (True, 750)
    club.is_refused("ann", "random", "C34")
    club.does("bo", "I lost")
    assert (figures(club, "vp"), ratings(club, "ann", "bo")) == ([5, 1], [1116, 1084])
    assert (club.state["control"], club.state["forces"]) == ground


def test_c34_the_weekly_limit_holds_for_both_armies(club):
    begin(club, 3)
    club.does("cy", "challenge Rust Host")
    club.does("bo", "challenge Rust Host")
    club.write("ann", "accept", answering=last_mail(club, "ann", "Pale Court challenges"))
    assert (battles(club), told(club, "no longer applies")) == ([("Pale Court", "Rust Host")], ["cy"])
    club.is_refused("cy", "challenge Rust Host", "C34")
    club.is_refused("bo", "challenge Iron Choir", "C34")
    club.wait(days=7)
    club.does("cy", "challenge Rust Host")


def test_c34_challenges_can_be_turned_off(club):
    begin(club, settings="challenges_per_week = 0")
    assert "no challenges" in club.is_refused("ann", "challenge Pale Court", "C34")


def test_c34_an_unplayed_challenge_lapses_with_no_die(club):
    begin(club)
    club.does("ref", "as Rust Host: challenge Pale Court")
    club.wait(days=14)
    assert (battles(club), club.events("battle_settled"), told(club, "lapsed")) == ([], [], ["ann", "bo"])


def test_c36_an_offer_is_chased_once_and_then_lapses(club):
    begin(club)
    club.does("ann", "challenge Pale Court")
    club.is_refused("ann", "challenge Pale Court", "C36")
    club.wait(days=2)
    club.wait(days=1)
    assert (told(club, "Reminder: Rust Host challenges"), told(club, "lapsed")) == (["bo"], ["ann"])
    club.is_refused("bo", "accept", "C36")


@pytest.mark.parametrize(("who", "hears"), [("bo", "ann"), ("ann", "bo")])
def test_c36_an_offer_is_declined_or_withdrawn(club, who, hears):
    begin(club)
    club.does("ann", "challenge Pale Court")
    club.does(who, "decline")
    assert (club.state["offers"], battles(club), told(club, " offer ")) == ([], [], [hears])


def test_c36_an_answer_to_a_replaced_offer_does_not_accept_the_new_one(club):
    clash(club)
    club.does("ann", "resize to 750")
    first = last_mail(club, "bo", "750")
    club.does("ann", "resize to 2000")
    club.write("bo", "accept", answering=first)
    assert shown(club, "points") == 500
    club.does("bo", "resize to 2000")
    assert shown(club, "points") == 2000


def test_c36_accept_approves_a_report_when_no_offer_waits(club):
    clash(club)
    club.does("ann", "I won")
    club.does("bo", "I accept")
    assert figures(club, "vp") == [5, 1]


def test_c36_a_referees_accept_upholds_a_disputed_report(club):
    clash(club)
    club.does("ann", "I won")
    club.does("bo", "dispute it was a draw")
    club.does("ref", "accept")
    assert figures(club, "vp") == [5, 1]


def test_c36_a_battle_that_is_called_off_ends_its_offers_and_its_guests_are_told(club):
    clash(club, 3)
    club.does("ref", "as Iron Choir: ally with Rust Host")
    club.does("ann", "resize to 750")
    club.does("ref", "place Spear at Karsk")
    assert (club.state["offers"], "called off" in club.mail("cy")[-1]) == ([], True)


def test_c36_offers_end_with_the_battle_the_army_or_the_campaign(club):
    clash(club, 4)
    club.does("cy", "ally with Rust Host\nchallenge Ash Band")
    club.does("ann", "challenge Pale Court\nI lost")
    assert len(club.state["offers"]) == 2
    club.does("ref", "retire army Ash Band")
    assert len(club.state["offers"]) == 1
    finish(club)
    assert club.state["offers"] == []


def test_c36_a_rollback_restores_the_offer_and_the_weeks_allowance(club):
    begin(club)
    club.does("ann", "challenge Pale Court")
    before = club.campaign.last_entry
    club.does("bo", "accept\nI lost")
    club.does("ref", f"rollback to {before}")
    club.does("ref", "resume")
    assert (figures(club, "vp"), ratings(club, "ann")) == ([0, 0], [None])
    club.does("bo", "accept")
    assert battles(club) == [("Rust Host", "Pale Court")]


def test_c33_the_console_and_the_board_show_how_a_battle_is_arranged_and_how_it_went(club, tmp_path):
    clash(club, 4)
    club.does("ref", "as Iron Choir: stand in for Rust Host\nas Ash Band: ally with Pale Court")
    club.does("ref", "as Rust Host: challenge Ash Band\nas Ash Band: playing battle 2 on 9 January")
    console = at_console(club, "show", club.slug).out
    assert "Iron Choir stands in for Rust Host. Ash Band fights beside Pale Court." in console
    assert "a challenge, open, playing on Sat 9 Jan" in console
    club.does("ref", "as Rust Host: resize battle 1 to 750\nrule battle 1 Pale Court wins 12-7")
    assert at_console(club, "publish", "--out", tmp_path / "board").status == 0
    page = (tmp_path / "board" / club.slug / "battles.html").read_text()
    for words in ("at Cross, 12-7", "Iron Choir stood in", "Ash Band fought", "750 points", "They play on Sat 9 Jan"):
        assert words in page
    assert ">+15<" in (tmp_path / "board" / club.slug / "index.html").read_text()


def test_c33_c51_guests_and_offers_follow_a_change_of_name(club):
    clash(club, 4)
    club.does("ref", "as Iron Choir: stand in for Rust Host")
    club.does("di", "ally with Pale Court")
    for who, name in (("ann", "Anvil"), ("cy", "Cinder"), ("di", "Dusk"), ("bo", "Bone")):
        club.does(who, f"rename army to {name}")
    club.does("cy", "accept")
    club.does("bo", "accept")
    assert (shown(club, "stand_ins"), shown(club, "allies")) == ({"Cinder": "Anvil"}, {"Dusk": "Bone"})
