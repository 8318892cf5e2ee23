"""What a casualty list leaves out, gets wrong or changes (H19, H20)."""

import pytest

from tests.support.hex_table import battle
from tests.support.stories import last_mail

STRICT = "unlisted_points_test = true"
TOKEN_LIST = "report loss total\ncasualties\nScout, 5, destroyed\nend"
ONE_BAD_LINE = "report draw\nlosses 0 of Bronze\ncasualties\nMob, 60, destroyed\nGuard, 200, destoryed\nend"


def lost(club):
    return 9000 - club.army("Amber")["points"], 9000 - club.army("Bronze")["points"]


@pytest.mark.parametrize(("settings", "die", "loss"), [(STRICT, 4, 1000), (STRICT, 5, 5), ("", 1, 5)])
def test_h20_both_see_the_gap_and_under_the_option_it_tests_as_one_unit(club, settings, die, loss):
    battle(club, settings=settings)
    for words in club.does("bo", TOKEN_LIST), last_mail(club, "ann", "Battle 1").text:
        assert "995" in words and ("as one unit, needing 5+" if settings else "no harm") in words
    club.dice.append(die)
    club.does("ann", "losses 0\napprove")
    club.does("bo", "approve")
    assert lost(club) == (0, loss)


def test_h20_a_winners_gap_is_not_tested(club):
    battle(club, settings=STRICT)
    club.does("ann", "report win\ncasualties\nScout, 5, destroyed\nend\nlosses 0 of Bronze")
    club.does("bo", "approve")
    assert lost(club) == (5, 0)


@pytest.mark.parametrize(
    "ending", ["end\nrest never came on", "The rest never came on\nend", "Flyers, 995, never came on\nend"]
)
def test_h20_points_are_spared_once_the_opponent_approves_that_they_never_came_on(club, ending):
    battle(club, settings=STRICT)
    club.does("bo", f"{TOKEN_LIST.removesuffix('end')}{ending}\nlosses 0 of Amber")
    assert "never came on" in last_mail(club, "ann", "Battle 1") and lost(club) == (0, 0)
    club.does("ann", "approve")
    assert lost(club) == (0, 5)


def test_h20_the_opponent_can_say_so_and_be_done(club):
    battle(club, settings=STRICT)
    club.is_refused("ann", "rest never came on of Bronze", "H20")
    club.does("bo", f"{TOKEN_LIST}\nlosses 0 of Amber")
    club.does("ann", "rest never came on of Bronze\napprove")
    assert lost(club) == (0, 5)


@pytest.mark.parametrize(
    ("answer", "loss"),
    [
        ("Guard, 200, destroyed", 260),
        ("Mob, 60, destroyed\nGuard, 200, destroyed", 260),
        ("The Gard, 200, destroyed", 260),
        ("Mob, 60, destroyed", 60),
    ],
)
def test_h19_the_good_lines_are_kept_and_the_rest_is_asked_for(club, answer, loss):
    battle(club)
    assert "«Guard, 200, destoryed»" in club.does("ann", ONE_BAD_LINE)
    club.does("bo", "approve")
    assert lost(club) == (0, 0)
    club.does("ann", f"casualties\n{answer}\nend")
    club.does("bo", "approve")
    assert lost(club) == (loss, 0)


def test_h19_a_mended_line_may_be_the_twin_of_a_good_one(club):
    battle(club)
    club.does("ann", ONE_BAD_LINE.replace("Guard, 200", "Mob, 60"))
    club.does("ann", "casualties\nMob, 60, destroyed\nend")
    club.does("bo", "approve")
    assert lost(club) == (120, 0)


def test_h19_with_no_answer_the_good_lines_count_and_not_the_default(club):
    battle(club)
    club.does("ann", ONE_BAD_LINE)
    club.does("bo", "approve")
    club.wait(days=2)
    assert "destoryed" in last_mail(club, "ann", "Reminder")
    club.wait(days=1)
    assert lost(club) == (60, 0)


def test_h19_the_approver_sees_model_counts_and_what_has_changed(club):
    battle(club)
    club.does("ann", "report win\ncasualties\nMob, 60, destroyed\nGuard, 200, 4/10\nend")
    assert "4/10" in last_mail(club, "bo", "Battle 1") and "Was:" not in last_mail(club, "bo", "Battle 1")
    club.does("ann", "casualties\nMob, 60, destroyed\nGuard, 200, 6/10\nend")
    changes = last_mail(club, "bo", "Battle 1").text.partition("Was:")[2]
    assert "4/10" in changes and "6/10" in changes and "Mob" not in changes


def test_h19_a_model_count_and_its_word_still_match(club):
    battle(club)
    club.does("ann", "report draw\nlosses 0 of Bronze\ncasualties\nGuard, 200, 4/10\nend")
    club.does("bo", "report draw\nlosses 0\ncasualties of Amber\nGuard, 200, devastated\nend")
    assert lost(club) == (200, 0)


def test_h19_a_ruling_is_told_as_one_and_nobody_is_invited_to_dispute_it(club):
    battle(club)
    club.does("ann", "report win\nlosses 100")
    club.does("bo", "dispute it was a draw")
    club.mail()
    club.does("ref", "rule draw")
    for mail in last_mail(club, "ann", "Battle 1"), last_mail(club, "bo", "Battle 1"):
        assert "A referee ruled" in mail and "referee reported" not in mail and "dispute" not in mail.text.lower()
    assert "The ruling stands" in last_mail(club, "bo", "Battle 1")
