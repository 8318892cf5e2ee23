"""The memory and processor time of `serve`: idle, and over many mails and as many digests as the argument says."""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from benchmarks.rig import Home, Sink, seconds_for
from gateway.service.startup import open_app
from gateway.storage import campaigns, jobs

IDLE_SECONDS = 30
MAILS_A_DIGEST = 500
READERS = 9  # eight players and the referee


def publish_digest(home: Home, sink: Sink) -> None:
    """Queue what a Sunday midnight would, for `serve` to draw and send."""
    with closing(open_app(home.folder)) as app, app.database.writing() as connection:
        row = campaigns.named(connection, "ring")
        jobs.add(connection, jobs.PublishEdition(row.id, row.entry), app.clock())
    sink.wait_for(READERS)


def main(digests: int = 10) -> None:
    with tempfile.TemporaryDirectory() as scratch, Sink() as sink:
        home = Home(Path(scratch) / "home", sink.port)
        with home.serving() as served:
            process = psutil.Process(served.pid)
            seconds_for(home, sink, 20)
            before = sum(process.cpu_times()[:2])
            time.sleep(IDLE_SECONDS)
            share = (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS
            print(f"Idle, before any map: {process.memory_info().rss / 2**20:.0f} MB, {share:.2%} of a core")
            for digest in range(1, digests + 1):
                seconds_for(home, sink, MAILS_A_DIGEST)
                publish_digest(home, sink)
                if digest == 1 or digest % 10 == 0:
                    megabytes = process.memory_info().rss / 2**20
                    print(
                        f"After {digest * MAILS_A_DIGEST:6,} mails and {digest:3} digests: {megabytes:.0f} MB",
                        flush=True,
                    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
