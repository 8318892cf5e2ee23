"""SIGKILL `serve` 200 times under load. It fails unless every order acts exactly once, in order, and is confirmed."""

import sys
import tempfile
import time
from pathlib import Path

from tests.support.kills import survive_kills


def main() -> None:
    kills = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print("Way in  Kills  Orders, each run once  Confirmed  Confirmations sent again  Seconds")
    for transport in ("smtp", "imap"):
        began = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            load = survive_kills(Path(folder), transport, kills // 2)
        figures = f"{kills // 2:5}  {load.total:21}  {load.answered:9}  {load.resent:24}"
        print(f"{transport.upper():6}  {figures}  {time.monotonic() - began:7.0f}", flush=True)


if __name__ == "__main__":
    main()
