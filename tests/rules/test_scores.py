"""C30: a result keeps its score."""

import pytest

from tests.support.stories import battles, clash


def kept(club):
    return club.events("battle_settled")[-1].get("score")


def test_c30_the_score_is_shown_to_the_approver_and_kept_with_the_result(club):
    clash(club)
    club.does("bo", "report win 45-30")
    assert "Pale Court says they beat you, 45-30" in club.mail("ann", "answer the report")[0]
    assert "Pale Court beat you 45-30" in club.does("ann", "approve")
    assert kept(club) == [30, 45]


@pytest.mark.parametrize(
    ("orders", "score"),
    [
        ([("bo", "I lost 45-30")], [45, 30]),
        ([("bo", "I lost 30-45")], [45, 30]),
        ([("bo", "report draw 41-40"), ("ann", "we drew")], [40, 41]),
        ([("ann", "I won"), ("bo", "I lost 0-20")], [20, 0]),
        ([("ann", "I won 9-2"), ("ann", "I won 9-3"), ("ann", "I won"), ("bo", "approve")], [9, 3]),
        ([("ann", "I won 9-2"), ("ref", "rule Pale Court wins 7-5")], [5, 7]),
        ([("bo", "I lost")], None),
    ],
)
def test_c30_the_score_is_kept_with_the_attackers_first(club, orders, score):
    clash(club)
    for who, order in orders:
        club.does(who, order)
    assert kept(club) == score


def test_c30_scores_that_differ_do_not_hold_up_an_agreed_result(club):
    clash(club)
    club.does("ann", "report win 45-30")
    assert "the one that came first is kept: 45-30" in club.does("bo", "report loss 35-45")
    assert (battles(club), kept(club)) == ([], [45, 30])
