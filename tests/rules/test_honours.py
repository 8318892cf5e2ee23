"""C20 to C27: honours and ratings."""

import pytest

from tests.support.stories import begin, career, clash, finish, muster


def honoured(club, honour):
    return [facts["army"] for facts in club.events("honour") if facts["honour"] == honour]


def bo_attacks_and_loses(club):
    club.does("bo", f"campaign {club.slug}\nmove Veil to Cross\nI lost")


def test_c20_c21_more_than_one_win_makes_a_victor_and_more_than_ten_a_veteran_once(club):
    begin(club)
    club.does("ann", "move Spear to Cross")
    for wins in range(1, 13):
        bo_attacks_and_loses(club)
        honours = career(club, "ann").honours
        assert (honours["victor"], honours["veteran"]) == (wins > 1, wins > 10)
    assert not career(club, "bo").honours


def test_c20_c22_c26_c27_honours_and_ratings_belong_to_a_person_across_campaigns(club):
    for slug in ("first", "second"):
        begin(club, top=f'slug = "{slug}"')
        club.does("ann", "move Spear to Cross")
        bo_attacks_and_loses(club)
        club.does("ref", "award 1 story vp to Rust Host")
        finish(club)
    assert career(club, "ann").honours == {"victor": 1, "campaign_winner": 2, "storyteller": 1}
    assert career(club, "ann").rating == pytest.approx(1116 + 14.53, abs=0.01)


def test_c22_n28_everyone_on_the_winning_score_wins(club):
    begin(club, 3)
    club.does("ref", "award 4 vp to Rust Host\naward 3 vp to Pale Court\naward 4 vp to Iron Choir")
    finish(club)
    assert club.state["winners"] == honoured(club, "campaign_winner") == ["Rust Host", "Iron Choir"]


@pytest.mark.parametrize(
    ("result", "winner", "expected"),
    [
        ("Rust Host wins", "Iron Choir", ["Rust Host"]),
        ("draw", "Iron Choir", ["Rust Host", "Pale Court"]),
        ("Rust Host wins", "Rust Host", []),
    ],
)
def test_c24_battle_honours_go_to_the_most_vp_from_battles_unless_that_army_won(club, result, winner, expected):
    clash(club, 3)
    club.does("ref", f"rule battle 1 {result}\naward 20 vp to {winner}")
    finish(club)
    assert honoured(club, "battle_honours") == expected


def test_c24_an_army_that_has_left_keeps_battle_honours_from_no_one(club):
    clash(club, 3)
    club.does("ref", "rule Rust Host wins\nretire army Rust Host\naward 20 vp to Iron Choir")
    finish(club)
    assert honoured(club, "battle_honours") == ["Pale Court"]


@pytest.mark.parametrize(
    ("rival_team", "award", "expected"),
    [
        ("Iron Choir", 15, ["Rust Host", "Pale Court"]),
        ("Iron Choir", 16, []),
        ("Iron Choir, Ash Band", 15, []),
    ],
)
def test_c25_team_honours_need_a_sum_above_the_winners_or_the_winners_teams(club, rival_team, award, expected):
    muster(club, 4)  # each army ends with 16 VP for its unspent AP
    club.does("ref", f"team Pact: Rust Host, Pale Court\nteam Choir: {rival_team}\nstart")
    club.does("ref", f"award {award} vp to Iron Choir")
    finish(club)
    assert honoured(club, "team_honours") == expected


def test_c26_a_storyteller_is_one_whose_story_scored(club):
    begin(club)
    for who in ("ann", "bo"):
        club.does(who, "story The Long Night\nThe fires burned.\nend")
    club.does("ref", "award 2 story vp to Pale Court for The Long Night")
    finish(club)
    assert honoured(club, "storyteller") == ["Pale Court"]


@pytest.mark.parametrize(("result", "ratings"), [("Rust Host wins", [1116, 1084]), ("draw", [1100, 1100])])
def test_c27_ratings_begin_at_1100_and_move_with_k_32(club, result, ratings):
    clash(club)
    club.does("ref", f"rule battle 1 {result}")
    assert [career(club, who).rating for who in ("ann", "bo")] == ratings


def test_c27_a_result_that_is_rolled_back_takes_its_rating_and_honours_with_it(club):
    clash(club)
    club.does("bo", "I lost")
    entry = club.campaign.last_entry
    bo_attacks_and_loses(club)
    club.does("ref", f"check\nrollback to {entry}")
    assert career(club, "ann").honours == {"victor": 1}
    club.does("ref", f"rollback to {entry}")
    assert (career(club, "ann").rating, career(club, "ann").honours) == (1116, {})
