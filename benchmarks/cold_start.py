"""Commands that start, do one small thing and exit, in rounds with a Python that only imports five libraries."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.rig import Home, Sink

ROUNDS = 9
LIBRARIES = "import sqlalchemy, jinja2, lark, typer, msgspec"


def seconds_of(command: list[str], given: bytes = b"") -> tuple[float, float]:
    """By the clock, and of the processor. Our bytecode is kept, as an installation keeps that of the libraries."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    began, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, input=given, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Sink() as sink:
        home = Home(Path(scratch) / "home", sink.port)
        fieldpost = [str(Path(sys.executable).with_name("fieldpost")), "--home", str(home.folder)]
        starts: dict[str, Callable[[], tuple[float, float]]] = {
            "the libraries": lambda: seconds_of([sys.executable, "-c", LIBRARIES]),
            "order status": lambda: seconds_of([*fieldpost, "order", "--as", "p0@players.example", "status"]),
            "a piped order": lambda: seconds_of([*fieldpost, "deliver"], next(home.mails)),
            "tick": lambda: seconds_of([*fieldpost, "tick"]),
        }
        _, *rounds = [{name: start() for name, start in starts.items()} for _ in range(1 + ROUNDS)]
        sink.wait_for(2 * (1 + ROUNDS))
        assert home.moves_made() == 1 + ROUNDS, "every piped order must have acted"
    clock, processor = ({name: median(one[name][kind] for one in rounds) for name in starts} for kind in (0, 1))
    for name in starts:
        print(
            f"{name:14} {clock[name]:.2f} s, {clock[name] / clock['the libraries']:.2f} times;"
            f"  of the processor {processor[name]:.2f} s, {processor[name] / processor['the libraries']:.2f} times"
        )


if __name__ == "__main__":
    main()
