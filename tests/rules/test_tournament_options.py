"""T1 to T4. Player a commands army A, and so on."""

import pytest

from gateway.starters.files import starter_text
from parser.campaigns import read_campaign
from tests.support.club import ROSTER
from tests.support.stories import battles, career, figures, last_mail
from tests.support.tournament_table import ROUND_ROBIN, byes, enter, meetings, play_out, play_round


def pairs(club):
    return sorted("".join(sorted(battle)) for battle in battles(club))


def test_only_a_file_that_says_so_has_the_new_scoring(club):
    starter = read_campaign(starter_text("cup").encode(), "cup.toml").settings
    plain = club.create("cup").campaign.setup.settings
    assert (starter.forfeit_as_bye, starter.game_scores_break_ties) == (True, True)
    assert (plain.forfeit_as_bye, plain.game_scores_break_ties) == (False, False)


@pytest.mark.parametrize(("who", "order"), [("b", "resign"), ("ref", "forfeit battle 1 by B")])
def test_t1_a_forfeit_scores_as_a_bye(club, who, order):
    enter(club, "ABCD", "forfeit_as_bye = true", "pair A with B")
    club.does(who, order)
    assert (club.army("A")["vp"], club.army("A")["wins"], club.army("B")["vp"]) == (5, 1, 0)
    assert "scored 5 VP" in last_mail(club, "a", "is settled") and career(club, "a") is None
    play_round(club)
    assert "A" not in byes(club)


def test_t1_without_the_option_the_winner_is_told_that_it_scores_nothing(club):
    enter(club, "ABCD", before_start="pair A with B")
    club.does("b", "resign")
    assert club.army("A")["vp"] == 0 and "scores nothing" in last_mail(club, "a", "is settled")


@pytest.mark.parametrize(("settings", "ranks"), [("game_scores_break_ties = true", [2, 3, 1, 4]), ("", [1, 3, 1, 3])])
def test_t2_game_scores_break_a_tie(club, settings, ranks):
    enter(club, "ABCD", f"rounds = 1\n{settings}", "pair A with B")
    club.does("b", "report loss 40-45")
    club.does("d", "report loss 10-44")
    assert figures(club, "rank") == ranks


def test_t2_a_bye_adds_the_margin_of_an_average_win(club):
    enter(club, "ABC", "game_scores_break_ties = true", "pair B with C")
    club.does("ref", "rule B wins 50-30\npair A with C\nrule A wins 40-30")
    assert figures(club, "margin") == [20, 40, -30]


def test_t3_a_roster_is_public_and_in_both_pairings(club):
    club.create("cup")
    club.enlist("a", "A", "Draft", "Spear")
    club.enlist("b", "B")
    assert "1,001" in club.is_refused("b", "create force Veil\nHQ: Queen, 1001\nend", "T3")
    club.does("ref", "start")
    assert all("Gear Baron" in last_mail(club, who, "round 1") for who in "ab")
    assert all("Rivet Guard" in club.does("stranger", f"roster {name}") for name in ("A", "Spear"))
    assert [roster["name"] for roster in club.state["rosters"]] == ["Spear"]


def test_t3_after_the_start_a_first_roster_is_taken_and_only_a_referee_changes_it(club):
    enter(club, "AB")
    club.does("a", f"create force Spear\n{ROSTER}\nend")
    assert "«roster A»" in club.mail("b")[-1]
    club.is_refused("a", f"create force Lance\n{ROSTER}\nend", "T3")
    club.does("ref", f"as A: create force Lance\n{ROSTER}\nend")
    assert "Lance" in club.does("a", "roster")


def test_t4_pair_swaps_opponents_in_this_round(club):
    enter(club, "ABCD", before_start="pair A with B")
    assert pairs(club) == ["AB", "CD"]
    club.is_refused("ref", "pair B with A", "T4")
    club.does("ref", "pair A with C")
    assert pairs(club) == ["AC", "BD"] and club.campaign.game.opponents["A"] == ["C"]
    assert "Battle 2 is withdrawn" in last_mail(club, "d", "Battle 4")
    club.is_refused("b", "report battle 1 win", "C10")


def test_t4_the_bye_passes_to_whoever_is_left_over(club):
    enter(club, "ABC", before_start="pair A with B")
    club.does("ref", "pair A with C")
    assert (pairs(club), figures(club, "vp"), figures(club, "wins")) == (["AC"], [0, 5, 0], [0, 1, 0])
    club.does("d", "join cup as D")
    club.does("ref", "pair D with A")
    assert (pairs(club), figures(club, "vp")) == (["AD", "BC"], [0] * 4)


def test_t4_once_either_has_played_they_meet_in_the_next_round_if_there_is_one(club):
    enter(club, "ABCD", before_start="pair A with B")
    club.does("b", "I lost")
    assert "round 2" in club.does("ref", "pair A with D") and pairs(club) == ["CD"]
    play_round(club)
    assert pairs(club) == ["AD", "BC"]
    club.does("a", "I won")
    club.is_refused("ref", "pair A with C", "T4")


def test_t4_a_round_robin_goes_on_without_rematches(club):
    enter(club, "ABCD", ROUND_ROBIN, "pair A with B")
    play_out(club)
    assert sorted(meetings(club).values()) == [1] * 6


def test_t4_c5_teammates_are_not_paired(club):
    enter(club, "ABCD", before_start="team Pact: A, B")
    club.is_refused("ref", "pair A with B", "T4")
    club.is_refused("ref", "pair A with A", "T4")


def test_t4_c4_a_referee_leaves_their_own_pairing_to_another(club):
    enter(club, "BCD")
    club.does("ref", "join cup as A")
    assert "their own army" in club.does("ref", "pair A with B")
    club.does("ref", "add referee ref2@club.example")
    club.is_refused("ref", "pair A with C", "C4")
    club.does("ref2", "pair A with C")
