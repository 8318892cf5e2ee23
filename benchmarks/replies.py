"""The interpreter's score on files of replies, and how long it takes over each. With no files: those of the tests."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch

from parser.understanding import outcome
from tests.support.later_scenes import every_scene
from tests.support.replies import CASES, cases_in, summary


def main() -> None:
    seconds, understand = [], outcome.understand

    def timed(script, situation):
        start = time.process_time()
        understanding = understand(script, situation)
        seconds.append(time.process_time() - start)
        return understanding

    files = [Path(name) for name in sys.argv[1:]] or sorted(CASES.rglob("*.jsonl"))
    with tempfile.TemporaryDirectory() as scratch:
        scenes = every_scene(Path(scratch))
        scenes["pairing"].reply("We drew, I think")  # loads the vocabulary
        for file in files:
            cases = cases_in(file)
            with patch.object(outcome, "understand", timed):
                verdicts = [scenes[case["scene"]].judge(case["text"], case["want"]) for case in cases]
            for case, verdict in zip(cases, verdicts, strict=True):
                if verdict in ("wrong", "missed"):
                    print(f"  {verdict}, in {case['scene']}: {case['text']!r} for {case['want']!r}")
            print(f"{file.stem}: {summary(cases, verdicts)}")
    usual, slow = median(seconds) * 1000, quantiles(seconds, n=100)[-1] * 1000
    print(f"Understanding a reply takes {usual:.1f} ms (median), and {slow:.1f} ms at the 99th percentile")


if __name__ == "__main__":
    main()
