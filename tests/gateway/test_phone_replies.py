"""Replies typed on phones, in every scene. Each is held to its label, and is asked about only if it has `may_ask`."""

import pytest

from tests.support.replies import CASES, cases_in

REPLIES = cases_in(CASES / "every_scene" / "phones.jsonl")


@pytest.mark.parametrize("name", sorted({case["scene"] for case in REPLIES}))
def test_c40_each_reply_has_the_meant_effect(scenes, name):
    failures = []
    for case in (case for case in REPLIES if case["scene"] == name):
        verdict = scenes[name].judge(case["text"], case["want"])
        is_fair_question = case.get("may_ask") and verdict in ("asked", "needless question")
        if verdict not in ("done", "left alone") and not is_fair_question:
            failures.append((case["text"], verdict))
    assert failures == []


@pytest.mark.parametrize("text", ["I think I probably won", "Looks like I lost", "I may have won"])
def test_c40_a_guess_at_the_result_is_asked_about(scenes, text):
    assert scenes["pairing"].judge(text, ["report win", "report loss"]) == "asked"


@pytest.mark.parametrize("text", ["Pause on Friday for a week", "pause from the 5th until the 12th"])
def test_c40_a_pause_with_two_dates_begins_on_the_first(scenes, text):
    question = scenes["refereeing"].reply(text)
    assert "Wait until Fri 5 Mar 2027" in question and "Pause the campaign until Fri 12 Mar 2027" in question
