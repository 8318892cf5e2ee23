"""C10 to C14 and C18: from a report to a settled battle."""

import pytest

from tests.support.stories import (
    TWO_REFEREES,
    battle_status,
    battles,
    clash,
    deadline,
    figures,
    last_mail,
    reinforce,
    told,
    where,
)


def two_battles(club):
    """Battle 2 is at Mill, between the same armies."""
    clash(club)
    reinforce(club, "bo", "Shroud", "Oris")
    reinforce(club, "ann", "Lance", "Karsk")
    club.does("bo", "move Shroud to Mill")
    club.does("ann", "move Lance to Mill")


def test_c10_the_winner_reports_and_only_the_approval_settles_the_battle(club):
    clash(club)
    assert told(club, "Battle 1: Rust Host against Pale Court at Cross") == ["ann", "bo"]
    club.write("ann", "I won", answering=last_mail(club, "ann", "Battle 1"))
    assert told(club, "please answer the report") == ["bo"]
    assert (battle_status(club), where(club, "Veil"), figures(club, "vp")) == ("reported", "Cross", [0, 0])
    club.reply("bo", "approve")
    assert (battles(club), where(club, "Veil"), figures(club, "vp")) == ([], "Oris", [5, 1])
    assert told(club, "Battle 1 is settled: Rust Host won") == ["ann"] and "Rust Host beat" in club.mail("bo")[-1]


@pytest.mark.parametrize(("reporter", "other"), [("ann", "bo"), ("bo", "ann")])
def test_c10_either_player_reports_a_draw(club, reporter, other):
    clash(club)
    club.does(reporter, "we drew")
    club.does(other, "approve")
    assert figures(club, "draws") == [1, 1]


def test_c10_a_third_player_has_no_say(club):
    clash(club, 3)
    club.does("ann", "I won")
    for order in ("report battle 1 win", "approve battle 1", "dispute battle 1", "approve", "approve battle 9"):
        club.is_refused("cy", order, "C10")


def test_c10_with_two_battles_the_order_or_the_mail_answered_must_say_which(club):
    two_battles(club)
    assert "battle 2, Rust Host against Pale Court at Mill" in club.is_refused("ann", "I won", "C10")
    club.write("ann", "I won", answering=last_mail(club, "ann", "Battle 2"))
    club.does("bo", "approve")
    assert [battle["id"] for battle in club.state["battles"]] == [1]


def test_c11_a_report_of_ones_own_defeat_needs_no_approval(club):
    clash(club)
    club.does("ann", "I lost")
    assert figures(club, "wins") == [0, 1]


@pytest.mark.parametrize(("first", "second", "vp"), [("I won", "I lost", [5, 1]), ("we drew", "we drew", [3, 3])])
def test_c11_two_matching_reports_approve_each_other(club, first, second, vp):
    clash(club)
    club.does("ann", first)
    club.does("bo", second)
    assert figures(club, "vp") == vp


def test_c11_two_reports_that_differ_are_a_dispute_until_one_player_gives_way(club):
    clash(club)
    club.does("ann", "I won")
    club.does("bo", "we drew")
    assert battle_status(club) == "disputed"
    assert "But Pale Court says it was a draw" in last_mail(club, "ref", "needs your ruling")
    club.does("ann", "we drew")
    assert figures(club, "vp") == [3, 3]


def test_c11_no_one_approves_their_own_report_even_by_repeating_it(club):
    clash(club)
    club.is_refused("ann", "approve", "C11")
    club.does("ann", "I won")
    club.is_refused("ann", "approve", "C11")
    assert "already reported" in club.does("ann", "I won")
    assert battle_status(club) == "reported"


def test_c12_a_dispute_goes_to_the_referees_and_one_approves_the_report(club):
    clash(club, top=TWO_REFEREES)
    club.does("ann", "I won")
    club.reply("bo", "dispute I didn't lose")
    assert (told(club, "needs your ruling"), told(club, "disputes your report")) == (["ref", "ref2"], ["ann"])
    assert "I didn't lose" in last_mail(club, "ref", "needs your ruling")
    club.reply("ref2", "approve")
    assert where(club, "Veil") == "Oris"
    assert "already settled" in club.reply("ref", "cancel")


def test_c12_after_three_days_without_an_answer_the_referees_are_asked(club):
    clash(club)
    club.does("ann", "I won")
    club.wait(days=2, hours=23)
    assert (told(club, "Reminder"), told(club, "needs your ruling")) == (["bo"], [])
    club.wait(hours=1)
    assert (told(club, "needs your ruling"), battle_status(club)) == (["ref"], "reported")
    club.does("bo", "approve")
    assert battles(club) == []


@pytest.mark.parametrize(("ruling", "vp"), [("rule Pale Court wins", [1, 5]), ("rule battle 1 draw", [3, 3])])
def test_c12_a_referee_may_enter_the_right_result(club, ruling, vp):
    clash(club, 3)
    club.does("ann", "I won")
    club.is_refused("ref", "rule battle 1 Iron Choir wins", "C12")
    club.does("ref", ruling)
    assert figures(club, "vp")[:2] == vp


def test_c12_there_is_nothing_to_dispute_approve_or_cancel_before_a_report(club):
    clash(club)
    for who, order in (("bo", "dispute"), ("ref", "approve"), ("ref", "cancel")):
        club.is_refused(who, order, "C12")


@pytest.mark.parametrize(("days_gone", "due"), [(4, "24 Jan 09:00"), (13, "26 Jan 09:00")])
def test_c13_a_report_stops_the_clock_and_cancelling_gives_back_at_least_three_days(club, days_gone, due):
    clash(club)
    club.wait(days=days_gone)
    club.does("ann", "I won")
    club.wait(days=6)
    club.does("ref", "cancel")
    assert (battle_status(club), deadline(club), told(club, "is open again")) == ("open", due, ["ann", "bo"])


def test_c13_a_dispute_is_never_settled_by_dice_and_referees_are_reminded_every_three_days(club):
    clash(club, settings="silent_days = 99")
    club.does("ann", "I won")
    club.does("bo", "dispute")
    club.is_refused("ann", "random", "C13")
    club.wait(days=18)
    assert (battle_status(club), told(club, "To do")) == ("disputed", ["ref"] * 6)
    club.reply("ref", "approve")
    assert battles(club) == []


def test_c13_one_to_do_mail_at_most_daily_lists_all_that_waits(club):
    two_battles(club)
    for battle in (1, 2):
        club.does("ann", f"report battle {battle} win")
        club.does("bo", f"dispute battle {battle}")
        club.wait(hours=5)
    club.wait(days=3)
    (todo,) = club.mail("ref", "To do")
    assert "approve battle 1" in todo and "approve battle 2" in todo


def test_c14_an_approval_of_a_report_that_has_changed_is_refused_and_the_current_one_sent(club):
    clash(club)
    club.does("ann", "we drew")
    draw = last_mail(club, "bo", "please answer")
    club.does("ann", "I won")
    refusal = club.write("bo", "approve", answering=draw)
    assert "(rule C14)" in refusal and "Rust Host says they beat you" in refusal
    assert battle_status(club) == "reported"
    club.write("bo", "approve", answering=refusal)
    assert figures(club, "vp") == [5, 1]


def test_c14_a_referees_approval_is_of_the_report_that_it_answers_too(club):
    clash(club)
    club.does("ann", "we drew")
    club.does("bo", "dispute")
    asked = last_mail(club, "ref", "needs your ruling")
    club.does("ann", "I won")
    assert "(rule C14)" in club.write("ref", "approve", answering=asked)


def test_c14_an_approval_of_a_cancelled_report_does_not_pass_to_the_next(club):
    clash(club)
    club.does("ann", "we drew")
    draw = last_mail(club, "bo", "please answer")
    club.does("ref", "cancel")
    club.does("ann", "I won")
    assert "(rule C14)" in club.write("bo", "approve", answering=draw)


def test_c14_an_approval_that_answers_no_report_is_of_the_one_last_sent(club):
    clash(club)
    club.does("ann", "we drew\nI won")
    assert told(club, "please answer") == ["bo"]
    club.write("bo", "approve", answering=last_mail(club, "bo", "Welcome"))
    assert figures(club, "vp") == [5, 1]


def test_c14_a_held_approval_is_not_of_a_report_made_while_it_was_held(club):
    clash(club)
    club.does("ann", "we drew")
    challenge = club.write("bo", "approve")
    club.does("ann", "I won")
    assert "(rule C14)" in club.write("bo", "confirm", answering=challenge)


def test_c18_an_undisputed_report_stands_after_auto_approve_days(club):
    clash(club, settings="auto_approve_days = 5")
    club.does("ann", "I won")
    assert "it stands from Sat 9 Jan" in last_mail(club, "bo", "please answer")
    club.wait(days=4, hours=23)
    assert battle_status(club) == "reported"
    club.wait(hours=1)
    assert figures(club, "wins") == [1, 0]


def test_c18_a_disputed_report_never_stands_by_itself(club):
    clash(club, settings="auto_approve_days = 2")
    club.does("ann", "I won")
    club.does("bo", "dispute")
    club.wait(days=5)
    assert battle_status(club) == "disputed"
