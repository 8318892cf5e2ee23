"""An outage costs no one a battle."""

import logging
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import func, select

from gateway.app import App
from gateway.orders.horizon import (
    GRACE,
    OUTAGE,
    SHORT_OUTAGE,
    down_since,
    is_fed_by_listener,
    jumped_from,
    unnoticed_outage,
)
from gateway.orders.transaction import GameTransaction, in_game_transaction
from gateway.service.clock_jumps import forget_the_future, halt_campaigns
from gateway.storage import home, tables
from gateway.storage.home import HomeRow

log = logging.getLogger(__name__)

_HEARTBEAT = timedelta(minutes=1)
_FIRST_RETRY = timedelta(minutes=10)  # Postfix waits 5 minutes, and looks at its queue every 5
_INSTANT = timedelta(microseconds=1)


def keep_watch(app: App, *, serving: bool = False, starting: bool = False) -> None:
    """Notice how long it is since we last ran. It comes before any mail or deadline."""
    if app.is_rehearsal:
        return
    with app.database.reading() as connection:
        row = home.read(connection)
    last = row.served if serving else row.heartbeat
    if not starting and last is not None and abs(app.clock() - last) < _HEARTBEAT:
        return
    in_game_transaction(app, partial(_note_heartbeat, serving=serving, starting=starting))


def _note_heartbeat(transaction: GameTransaction, *, serving: bool, starting: bool) -> None:
    row, now = home.lock(transaction.connection), transaction.app.clock()
    if last_seen := jumped_from(row, now):
        halt_campaigns(transaction, last_seen)
    if row.heartbeat and now - row.heartbeat >= OUTAGE:
        home.change(transaction.connection, gap_began=row.heartbeat)
    if row.heartbeat and row.heartbeat - now >= OUTAGE:
        forget_the_future(transaction, row, row.heartbeat)
        row = home.read(transaction.connection)
    # Other commands wait out one grace, since the host may have changed to cron for good. `serve` always gives its
    # own, since only now can the mail come in.
    if since := down_since(row, now) if serving else unnoticed_outage(row, now):
        _begin_grace(transaction, row, since)
    elif serving and (since := row.served if starting else down_since(row, now, SHORT_OUTAGE)):
        _allow_for_retries(transaction, row, since)
    home.change(transaction.connection, heartbeat=now, **({"served": now} if serving else {}))


def _allow_for_retries(transaction: GameTransaction, row: HomeRow, since: datetime) -> None:
    """However short the listener's absence was, a mail server may be holding an order that was sent in time."""
    connection, now, next_due = transaction.connection, transaction.now, tables.campaigns.c.next_due
    if not is_fed_by_listener(transaction.app, connection):
        return
    retried_by = now + (now - since) + _FIRST_RETRY  # a mail server waits as long again as it has waited so far
    deadline = connection.scalar(select(func.min(next_due)).where(next_due > since))
    if deadline and deadline <= now:
        _begin_grace(transaction, row, since)
    elif deadline and deadline <= retried_by:
        _hold_deadlines(transaction, row, deadline - _INSTANT, retried_by)
    elif row.grace_until and row.grace_until > since:
        _hold_deadlines(transaction, row, since, retried_by)


def _begin_grace(transaction: GameTransaction, row: HomeRow, since: datetime) -> None:
    _hold_deadlines(transaction, row, since, transaction.now + GRACE)
    log.warning("Fieldpost was down from %s. Overdue deadlines wait 4 hours for late mail.", f"{since:%F %R %Z}")


def _hold_deadlines(transaction: GameTransaction, row: HomeRow, after: datetime, until: datetime) -> None:
    if row.down_since and row.grace_until and row.served and row.served < row.grace_until:
        after, until = min(after, row.down_since), max(until, row.grace_until)  # the last grace was not over
    home.change(transaction.connection, down_since=after, grace_until=until)
