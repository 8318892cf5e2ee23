"""What `fieldpost publish` costs after 10 weeks and after 100: whole, after one order, and with nothing new."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from gateway.publishing.board import publish_board
from tests.support.club import Club
from tests.support.stories import begin, where

WEEKS = (10, 100)
ROUNDS = 7


def play(club: Club, weeks: int) -> None:
    """A battle, a story and a digest each week."""
    begin(club, 4)
    for week in range(weeks):
        if where(club, "Veil") != "Cross":
            club.does("bo", "move Veil to Cross")
        club.does("ann", "move Spear to Cross\nI lost")
        club.does("cy", f"story Dispatch {week}\n{'The line held for another week. ' * 20}\nend")
        club.wait(days=7)
        club.mail()


def command_seconds(club: Club) -> float:
    """Of processor time, in a process of its own."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before, fieldpost = used(), Path(sys.executable).with_name("fieldpost")
    subprocess.run(
        [fieldpost, "--home", club.home, "publish", "--out", club.home / "site"], check=True, capture_output=True
    )
    return used() - before


def work_seconds(club: Club) -> float:
    """The same, less starting Python and opening the home."""
    start = time.process_time()
    publish_board(club.app, club.home / "site")
    return time.process_time() - start


def show(what: str, seconds: list[float]) -> None:
    print(f"{what:<36}{seconds[0]:>10.3f}{seconds[1]:>11.3f}{seconds[1] / seconds[0]:>7.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        clubs = [stack.enter_context(closing(Club(Path(scratch, str(weeks)), drawing=True))) for weeks in WEEKS]
        for club, weeks in zip(clubs, WEEKS, strict=True):
            play(club, weeks)
        print(f"{'processor seconds':<36}{'10 weeks':>10}{'100 weeks':>11}{'ratio':>7}")
        show("into an empty folder", [*map(command_seconds, clubs)])
        for what, measure in (("nothing new", command_seconds), ("nothing new, less starting up", work_seconds)):
            rounds = [[*map(measure, clubs)] for _ in range(ROUNDS)]
            show(what, [statistics.median(seconds) for seconds in zip(*rounds, strict=True)])
        for club in clubs:
            club.does("cy", "move Hymn to Cross")
        show("after one order", [*map(command_seconds, clubs)])


if __name__ == "__main__":
    main()
