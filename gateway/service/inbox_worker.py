"""The worker takes the inbox in order of arrival. One bad message is parked, and never stops the others.

On SQLite there is one queue. On PostgreSQL each campaign has its own: see `lane_worker.py`.
"""

import time
from collections.abc import Collection

from gateway.app import App
from gateway.orders.transaction import game_transaction
from gateway.service import batches, lane_worker
from gateway.service.attempts import attempt, count_deaths
from gateway.service.readers import reader_for
from gateway.storage import inbox, lanes
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.inbox import StoredMessage
from parser.english.grammar import grammar

LOOK_AGAIN_SECONDS = 0.1  # for a message that waits behind another worker's
_PATIENCE_SECONDS = 30


def handle_waiting(app: App, wait_for: Collection[int] | None = None) -> None:
    """Other workers may have some in hand. It waits for those of these campaigns, or with None for all."""
    began, give_up = app.clock(), time.monotonic() + _PATIENCE_SECONDS
    while True:
        while handle_next(app):
            pass
        if app.database.is_sqlite or wait_for == () or time.monotonic() > give_up:
            return
        with app.database.reading() as connection:
            now = app.clock()
            first = inbox.first_due(connection, now) if wait_for is None else lanes.first_due(connection, now, wait_for)
        if first is None or first > began:
            return
        time.sleep(LOOK_AGAIN_SECONDS)


def handle_suspects(app: App) -> None:
    """Before any other duty starts, so that nothing else can be what ends the process this time."""
    while _has_suspects(app):
        grammar()  # it is slow to load, and a kill meanwhile would be none of a message's doing
        if not handle_next(app):
            return


def _has_suspects(app: App) -> bool:
    count_deaths(app)
    with app.database.reading() as connection:
        return inbox.has_suspects(connection, app.clock())


def handle_next(app: App) -> int:
    """How many messages were taken up together. A fault of the database is raised, and leaves them waiting."""
    if count_deaths(app):
        grammar()
    if not app.database.is_sqlite:
        return lane_worker.take_turn(app)
    with app.database.reading() as connection:
        ready = inbox.next_ready(connection, app.clock(), batches.MOST_MESSAGES, batches.MOST_BYTES)
    batch = batches.first_batch(ready, batches.MOST_MESSAGES)
    if batch and batch[0].attempts >= batches.MOST_ATTEMPTS:
        batches.park_after_deaths(app, batch[0])
    elif batch:
        with attempt(app.home, [stored.id for stored in batch]):
            _handle_or_park(app, batch)
    return len(batch)


def _handle_or_park(app: App, batch: list[StoredMessage]) -> None:
    try:
        _handle(app, batch)
    except PASSING_FAULTS:
        raise
    except Exception as error:
        if len(batch) == 1:
            batches.park_after_fault(app, batch[0], error)
        else:  # nothing was committed, so find the one at fault by taking them singly
            for stored in batch:
                _handle_or_park(app, [stored])


def _handle(app: App, batch: list[StoredMessage]) -> None:
    with app.database.reading() as connection:
        batches.look_up_senders(connection, batch)
        examined = [reader_for(stored.source).examine(app, connection, stored) for stored in batch]
    with game_transaction(app) as transaction:
        if not inbox.are_still_waiting(transaction.connection, batch):
            return
        batches.look_up_senders(transaction.connection, batch)
        verdicts = batches.run_batch(transaction, batch, examined)
    batches.log_verdicts(batch, verdicts)
