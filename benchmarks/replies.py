"""The interpreter's score on files of replies, and how long it takes over each. With no files: those of the tests."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch

from gateway.orders import interpretation
from parser.understanding.outcome import understand
from tests.support.replies import CASES, cases_in, scenes_in, summary


def main() -> None:
    seconds = []

    def timed(script, situation):
        start = time.process_time()
        understanding = understand(script, situation)
        seconds.append(time.process_time() - start)
        return understanding

    files = [Path(name) for name in sys.argv[1:]] or sorted(CASES.glob("*.jsonl"))
    with tempfile.TemporaryDirectory() as scratch:
        scenes = scenes_in(Path(scratch))
        scenes["pairing"].reply("We drew, I think")  # loads the vocabulary
        for file in files:
            cases = cases_in(file)
            with patch.object(interpretation, "understand", timed):
                verdicts = [scenes[case["scene"]].judge(case["text"], case["want"]) for case in cases]
            print(f"{file.stem}: {summary(cases, verdicts)}")
    usual, slow = median(seconds) * 1000, quantiles(seconds, n=100)[-1] * 1000
    print(f"Understanding a reply takes {usual:.1f} ms (median), and {slow:.1f} ms at the 99th percentile")


if __name__ == "__main__":
    main()
