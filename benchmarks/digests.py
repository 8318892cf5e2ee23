"""What a Sunday costs as the readers grow, and what the board costs to keep fresh."""

import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from gateway.publishing.board import refresh_board
from gateway.publishing.worker import run_next_job
from tests.support.club import Club
from tests.support.publishing import open_war


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(followers: int) -> str:
    with tempfile.TemporaryDirectory() as home, closing(Club(Path(home), '[board]\nfolder = "site"')) as club:
        open_war(club)
        for number in range(followers):
            club.does(f"reader{number}", "follow ford")
        club.wait(days=7)
        edition = seconds(lambda: run_next_job(club.app))
        drawn = len(list((club.home / "cache").iterdir()))
        refresh_board(club.app)
        unchanged = seconds(lambda: refresh_board(club.app))
        club.does("bo", "I lost")
        changed = seconds(lambda: refresh_board(club.app))
    return f"{followers + 3:>7}  {drawn:>10}  {edition:>9.2f}  {unchanged * 1000:>14.1f}  {changed:>16.2f}"


def main() -> None:
    measure(0)  # loads matplotlib and the templates
    print("readers  maps drawn  edition s  idle board, ms  changed board, s")
    for followers in (0, 27, 297):
        print(measure(followers))


if __name__ == "__main__":
    main()
