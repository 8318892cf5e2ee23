"""C15 to C17: rolled battles, reminders, absence and leaving."""

import pytest

from tests.support.stories import (
    battle_status,
    battles,
    begin,
    career,
    clash,
    deadline,
    figures,
    finish,
    holder,
    last_mail,
    told,
    where,
)


@pytest.mark.parametrize(
    ("die", "winner"), [(1, "Rust Host"), (2, "Rust Host"), (3, None), (4, None), (5, "Pale Court"), (6, "Pale Court")]
)
def test_c15_on_1_or_2_the_attacker_wins_on_3_or_4_it_is_a_draw_and_on_5_or_6_the_defender_wins(club, die, winner):
    clash(club)
    club.does("ann", "random")
    club.dice.append(die)
    club.does("bo", "random")
    assert holder(club, "Cross") == winner
    assert (figures(club, "vp"), figures(club, "wins"), career(club, "ann")) == ([0, 0], [0, 0], None)


def test_c15_one_player_asking_is_not_enough(club):
    clash(club)
    club.does("ann", "random")
    club.is_refused("ann", "random", "C15")
    assert (battle_status(club), told(club, "asks to roll")) == ("open", ["bo"])


def test_c15_n20_a_battle_not_played_in_fourteen_days_is_rolled(club):
    clash(club)
    club.wait(days=13, hours=23, minutes=59)
    assert battle_status(club) == "open"
    club.dice.append(6)
    club.wait(minutes=1)
    result = last_mail(club, "ann", "is settled")
    assert "is a 6" in result and "You lost battle 1 against Pale Court at Cross on a roll of the die" in result


def test_c16_players_are_reminded_at_half_time_and_two_days_before_the_deadline(club):
    clash(club)
    for hours, reminders in ((7 * 24 - 1, 0), (1, 1), (5 * 24 - 1, 1), (1, 2)):
        club.wait(hours=hours)
        assert told(club, "Reminder") == ["ann"] * reminders + ["bo"] * reminders


def test_c16_a_referee_extends_a_deadline(club):
    clash(club)
    club.is_refused("ref", "extend battle 1 by 0 days", "C16")
    club.does("ref", "extend battle 1 by 7 days")
    assert (deadline(club), told(club, "has more time")) == ("25 Jan 09:00", ["ann", "bo"])


def test_c16_a_forfeit_counts_like_a_rolled_result(club):
    clash(club)
    club.does("ref", "forfeit battle 1 by Pale Court")
    assert (holder(club, "Cross"), where(club, "Veil")) == ("Rust Host", "Oris")
    assert (figures(club, "vp"), figures(club, "wins"), career(club, "ann")) == ([0, 0], [0, 0], None)


def test_c17_away_extends_deadlines_by_at_most_fourteen_days_in_a_campaign(club):
    clash(club)
    club.does("ann", "away until 14 January")
    assert (deadline(club), told(club, "has more time")) == ("28 Jan 09:00", ["bo"])
    club.is_refused("ann", "away until 12 January", "C17")
    assert "less than you asked for" in club.does("ann", "away until 31 January")
    assert deadline(club) == "01 Feb 09:00"
    club.is_refused("ann", "away until 28 February", "C17")


def test_c17_a_player_who_is_away_can_be_attacked_and_gets_the_rest_of_the_absence(club):
    begin(club)
    club.does("bo", "away until 14 January")
    club.wait(days=4)
    club.does("ann", "move Spear to Mill, Oris")
    assert deadline(club) == "28 Jan 09:00"


def test_c17_away_also_puts_off_the_answer_that_one_owes(club):
    clash(club)
    club.does("ann", "I won")
    club.does("bo", "away until Friday")
    assert deadline(club) == "11 Jan 09:00"


@pytest.mark.parametrize("last_word", ["status", "help", "history", "move Nothing to Nowhere"])
def test_c17_referees_are_told_once_of_a_player_silent_for_fourteen_days(club, last_word):
    begin(club)
    club.wait(days=10)
    club.send("ann", last_word)
    club.write("bo", "status")  # unproven: anyone could have sent it
    club.wait(days=3)
    assert not told(club, "To do")
    club.wait(days=6)
    (todo,) = club.mail("ref", "To do")
    assert "Pale Court has been silent for 14 days or more. You can write to bo@players.example" in todo
    assert "Rust Host" not in todo


def test_c17_a_replaced_players_army_goes_to_the_newcomer_with_a_briefing(club):
    clash(club)
    club.does("bo", "on Friday: random")
    old_pairing = last_mail(club, "bo", "Battle 1")
    club.is_refused("ref", "replace Pale Court with ann@players.example", "C2")
    club.does("ref", "replace Pale Court with cy@players.example")
    assert "Veil (1,000 points) is fighting battle 1" in last_mail(club, "cy", "You now command Pale Court")
    assert "cy@players.example" in last_mail(club, "ann", "Battle 1")
    assert "no sealed or postdated orders" in club.does("cy", "pending")
    assert "These orders are held" in club.write("bo", "I lost", answering=old_pairing), "the old key is dead"
    club.is_refused("bo", "I lost", "C2")
    club.does("cy", "I lost")


@pytest.mark.parametrize(("who", "order"), [("bo", "resign"), ("ref", "retire army Pale Court")])
def test_c17_leaving_forfeits_battles_removes_forces_frees_ground_and_bars_from_winning(club, who, order):
    clash(club)
    club.does("ref", "award 50 vp to Pale Court")
    club.does("bo", "on Friday: random")
    club.does(who, order)
    assert "by forfeit" in last_mail(club, "ann", "is settled: Rust Host won")
    assert [force["name"] for force in club.state["forces"]] == ["Spear"]
    assert (holder(club, "Oris"), holder(club, "Cross"), club.campaign.sealed) == (None, "Rust Host", [])
    club.is_refused("bo", "away until Friday", "C17")
    finish(club)
    assert club.state["winners"] == ["Rust Host"]


def test_c17_resigning_by_mail_shows_its_effect_and_waits_for_confirm(club):
    clash(club)
    assert "Rust Host beat you by forfeit" in club.reply("bo", "resign")
    assert figures(club, "retired") == [False, False]
    club.reply("bo", "confirm")
    assert (figures(club, "retired"), told(club, "Pale Court resigned")) == ([False, True], ["ref"])


def test_c17_resigning_is_no_escape_from_a_reported_defeat(club):
    clash(club)
    club.does("ann", "I won")
    club.does("bo", "resign")
    club.does("ref", "approve")
    assert (figures(club, "vp"), holder(club, "Cross")) == ([5, 0], "Rust Host")


def test_c17_the_queue_goes_on_when_a_fighter_retires(club):
    clash(club, 4)
    club.does("cy", "move Hymn to Cross")
    club.does("di", "move Ember to Cross")
    club.does("cy", "resign")
    club.does("ann", "resign")
    assert battles(club) == [("Ash Band", "Pale Court")]
