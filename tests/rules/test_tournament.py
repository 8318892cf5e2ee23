"""C28 and C23. Player a commands army A, and so on; with no dice scripted, they are seated in that order."""

from collections import Counter
from itertools import combinations

import pytest

from tests.support.stories import battles, career, figures, last_mail, told
from tests.support.tournament_table import ROUND_ROBIN, byes, enter, meetings, play_out, play_round


def test_c28_each_round_pairs_everyone_with_a_mission_and_a_deadline(club):
    enter(club, "ABCD")
    assert told(club, "in round 1") == list("abcd")
    pairing = last_mail(club, "a", "in round 1")
    assert "Mission: Meeting at Dawn" in pairing and "Deadline: Mon 18 Jan 2027, 09:00" in pairing
    assert "has no such order" in club.is_refused("a", "move Spear to Cross")
    assert "has no map" in club.is_refused("a", "map")


def test_c28_a_tournament_needs_two_sides(club):
    club.create("cup")
    club.does("a", "join cup as A")
    club.is_refused("ref", "start", "C28")


def test_c28_swiss_pairs_equal_scores_with_no_rematch_and_finds_one_winner(club):
    enter(club, "ABCDEFGH")
    for _ in range(3):
        vp = dict(zip("ABCDEFGH", figures(club, "vp"), strict=True))
        assert [vp[one] - vp[other] for one, other in battles(club)] == [0] * 4
        play_round(club)
    assert (club.state["status"], max(meetings(club).values())) == ("closing", 1)


def test_c28_swiss_allows_a_rematch_only_when_none_can_be_avoided(club):
    enter(club, "ABCD", "rounds = 4")
    play_out(club)
    assert sorted(meetings(club).values()) == [1, 1, 1, 1, 2, 2]


def test_c28_a_bye_counts_as_a_win_and_goes_to_no_one_twice_before_everyone_has_had_one(club):
    enter(club, "ABCDE", "rounds = 6")
    (first,) = byes(club)
    assert (club.army(first)["vp"], club.army(first)["wins"]) == (5, 1)
    assert told(club, "you have the bye") == [first.lower()]
    play_out(club)
    assert (sorted(byes(club)[:5]), len(byes(club))) == (list("ABCDE"), 6)


@pytest.mark.parametrize("armies", ["AB", "ABCDE", "ABCDEF"])
def test_c28_in_a_round_robin_everyone_meets_everyone_once(club, armies):
    enter(club, armies, ROUND_ROBIN)
    play_out(club)
    assert meetings(club) == Counter(map("".join, combinations(armies, 2)))
    assert sorted(byes(club)) == list(armies) * (len(armies) % 2)


def test_c28_one_who_left_during_muster_does_not_disturb_a_round_robin(club):
    enter(club, "ABCDEFG", ROUND_ROBIN, "retire army C")
    play_out(club)
    assert meetings(club) == Counter(map("".join, combinations("ABDEFG", 2)))


def test_c28_a_drop_out_forfeits_and_the_round_robin_ends_once_the_rest_have_met(club):
    enter(club, "ABC", ROUND_ROBIN)
    assert (battles(club), byes(club)) == ([("B", "C")], ["A"])
    club.does("c", "resign")
    play_out(club)
    assert meetings(club) == {"BC": 1, "AB": 1}


@pytest.mark.parametrize("settings", ["", ROUND_ROBIN])
def test_c28_a_late_joiner_is_paired_from_the_next_round(club, settings):
    enter(club, "ABC", settings)
    club.does("d", "join cup as D")
    play_round(club)
    assert sorted(army for battle in battles(club) for army in battle) == list("ABCD")


def test_c28_c5_teammates_never_meet_and_every_round_still_has_a_battle(club):
    enter(club, "ABC", "rounds = 6", "team Pact: A, B")
    play_out(club)
    assert set(meetings(club)) == {"AC", "BC"}
    assert meetings(club).total() == 6


def test_c28_reports_disputes_and_deadlines_work_as_in_a_campaign(club):
    enter(club, "AB", "rounds = 2")
    club.does("a", "I won")
    club.does("b", "dispute")
    assert "A against B in round 1" in last_mail(club, "ref", "needs your ruling")
    club.does("ref", "approve")
    club.wait(days=14)
    assert "You won battle 2 against B in round 2 on a roll of the die" in last_mail(club, "a", "is settled")
    assert (figures(club, "vp"), club.state["status"]) == ([5, 1], "closing")


def test_c28_c7_a_last_result_in_a_pause_leaves_the_clocks_stopped(club):
    enter(club, "AB")
    club.does("ref", "pause")
    club.wait(days=10)
    club.does("b", "I lost")
    club.wait(days=10)
    club.does("ref", "resume")
    club.wait(days=6)
    assert club.state["status"] == "closing"
    club.wait(days=1)
    assert club.state["status"] == "ended"


def test_c28_ranking_is_by_vp_and_then_by_opponents_vp(club):
    enter(club, "ABCD", "rounds = 1")
    (first, _), (second, beaten_by_second) = battles(club)
    play_round(club)
    club.does("ref", f"award 2 vp to {beaten_by_second}\nfinish")
    assert (club.army(first)["vp"], club.army(second)["vp"]) == (5, 5)
    assert (club.army(first)["rank"], club.state["winners"]) == (2, [second])


def test_c23_everyone_on_the_winning_score_is_a_tournament_winner(club):
    enter(club, "AB")
    club.does("ref", "rule draw\nfinish")
    assert [career(club, who).honours for who in "ab"] == [{"tournament_winner": 1}] * 2
