"""Replies in many voices, judged by their effect on the game. `benchmarks/replies.py` scores all of the cases."""

from collections import Counter

import pytest

from tests.support.replies import CASES, cases_in, scenes_in

EVERY_NTH = 3


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    scenes = scenes_in(tmp_path_factory.mktemp("replies"))
    yield scenes
    for table in {scene.table for scene in scenes.values()}:
        table.close()


@pytest.mark.parametrize("file", sorted(CASES.glob("*.jsonl")), ids=lambda file: file.stem)
def test_c40_replies_are_done_or_asked_about_and_never_done_wrongly(scenes, file):
    cases = cases_in(file)[::EVERY_NTH]
    verdicts = [scenes[case["scene"]].judge(case["text"], case["want"]) for case in cases]
    assert [case["text"] for case, verdict in zip(cases, verdicts, strict=True) if verdict == "wrong"] == []
    count, meant = Counter(verdicts), sum(bool(case["want"]) for case in cases)
    assert count["done"] >= 0.65 * meant and count["done"] + count["asked"] >= 0.92 * meant
    assert count["needless question"] <= 0.25 * (len(cases) - meant)
