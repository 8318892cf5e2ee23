"""The bytes that one order leaves in the database, in a campaign of 4 armies and in one of 40."""

import itertools
import tempfile
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import delete, func, select

from benchmarks.rig import ADDRESS, Home, discard_outbox
from gateway.app import App
from gateway.channels.mail.intake.reception import receive
from gateway.service.inbox_worker import handle_waiting
from gateway.service.startup import open_app
from gateway.storage import campaigns, tables
from gateway.storage.arrivals import Arrival

ORDERS = 4096  # enough to take in the snapshots of the larger campaign
NODES_FOR_AN_ARMY = 6


def bytes_in_use(app: App) -> int:
    """Pages in use, without the mails themselves: those are the same size in any campaign, and would flatter."""
    discard_outbox(app)
    with app.database.writing() as connection:
        connection.execute(delete(tables.inbox))
        connection.execute(delete(tables.sent_words))
        pages, free, size = (
            connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
            for name in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * size


def measure(folder: Path, armies: int) -> float:
    home = Home(folder, sink_port=1, armies=armies, nodes=armies * NODES_FOR_AN_ARMY)  # nothing is sent
    with closing(open_app(folder)) as app:
        before = bytes_in_use(app)
        for mail in itertools.islice(home.mails, ORDERS):
            receive(app, Arrival(mail, None, ADDRESS, None, "smtp"))
        handle_waiting(app)
        kept = (bytes_in_use(app) - before) / ORDERS
        with app.database.reading() as connection:
            whole = connection.scalar(select(func.length(tables.campaigns.c.state)))
            row, slowest = campaigns.named(connection, "ring"), 0.0
            for entry in range(row.entry - ORDERS, row.entry, 16):
                began = time.process_time()
                assert campaigns.state_at(connection, row, entry).last_entry == entry
                slowest = max(slowest, time.process_time() - began)
    assert home.moves_made() == ORDERS, "every order must have acted"
    print(f"{armies:2} armies: {kept:4.0f} bytes an order; a whole state has {whole:,}.", end=" ")
    print(f"An earlier state is read within {slowest * 1000:.0f} ms")
    return kept


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (measure(Path(scratch) / str(armies), armies) for armies in (4, 40))
    print(f"40 armies against 4: {large / small:.2f} times")


if __name__ == "__main__":
    main()
