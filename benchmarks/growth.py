"""Whether an order costs more in an old home, a crowded home, or a large campaign."""

import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from benchmarks.rig import Home, Sink, discard_outbox, found, seconds_for
from gateway.service.startup import open_app

ROUNDS = 7
MAILS = 500
OLD_ENTRIES = 100_000
CAMPAIGNS = 1_000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Sink() as sink, ExitStack() as running:
        homes = {
            "a new home": Home(Path(scratch) / "new", sink.port),
            f"after {OLD_ENTRIES:,} entries": (old := Home(Path(scratch) / "old", sink.port)),
            f"among {CAMPAIGNS:,} campaigns": (crowded := Home(Path(scratch) / "crowded", sink.port)),
            "10 armies, 100 nodes": Home(Path(scratch) / "small", sink.port, 10, 100),
            "100 armies, 1,000 nodes": Home(Path(scratch) / "large", sink.port, 100, 1000),
        }
        with closing(open_app(crowded.folder)) as app:
            for number in range(CAMPAIGNS - 1):
                found(app, f"other-{number}", 8, 24)
            discard_outbox(app)
        for home in homes.values():
            running.enter_context(home.serving())
            seconds_for(home, sink, 20)
        for _ in range(OLD_ENTRIES // 5000):  # real orders, so that the inbox and the outbox grow too
            seconds_for(old, sink, 5000)
        costs: dict[str, list[float]] = {name: [] for name in homes}
        for _ in range(ROUNDS):
            for name, home in homes.items():
                costs[name].append(seconds_for(home, sink, MAILS) / MAILS)
    new, aged, among, small, large = (median(measured) for measured in costs.values())
    for name, cost, base in zip(homes, (new, aged, among, small, large), (new, new, new, small, small), strict=True):
        print(f"{name:26} {cost * 1000:6.2f} ms an order  {cost / base:5.2f}x")


if __name__ == "__main__":
    main()
