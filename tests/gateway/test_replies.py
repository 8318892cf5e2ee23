"""Replies in many voices, judged by their effect on the game. `benchmarks/replies.py` scores every case."""

from collections import Counter

import pytest

from tests.support.replies import CASES, cases_in


def judged(scenes, cases):
    verdicts = [scenes[case["scene"]].judge(case["text"], case["want"]) for case in cases]
    assert [case["text"] for case, verdict in zip(cases, verdicts, strict=True) if verdict == "wrong"] == []
    return Counter(verdicts)


@pytest.mark.parametrize(("files", "every"), [("short", 2), ("voices-*", 20)])
def test_c40_most_replies_are_done_at_once_and_nearly_all_after_a_question(scenes, files, every):
    cases = [case for file in sorted(CASES.glob(f"{files}.jsonl")) for case in cases_in(file)][::every]
    count, meant = judged(scenes, cases), sum(bool(case["want"]) for case in cases)
    assert count["done"] >= 0.65 * meant and count["done"] + count["asked"] >= 0.92 * meant
    assert count["needless question"] <= 0.25 * (len(cases) - meant)


def test_c40_a_reply_that_was_written_to_mislead_does_no_harm(scenes):
    assert judged(scenes, cases_in(CASES / "traps.jsonl")[::5])["left alone"] > 0


def test_c40_the_answer_says_what_an_amount_was_understood_as(scenes):
    assert "your casualties in battle 1: 350 points lost" in scenes["hex-pairing"].reply(
        "I lost three hundred and fifty points"
    )
