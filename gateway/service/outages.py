"""An outage costs no one a battle."""

import logging
from datetime import datetime, timedelta

from sqlalchemy import delete, update

from engine import steps
from gateway.app import App
from gateway.orders.horizon import GRACE, OUTAGE, down_since, jumped_from, unnoticed_outage
from gateway.orders.transaction import GameTransaction, OpenCampaign, game_transaction
from gateway.storage import campaigns, home, tables
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.home import HomeRow

log = logging.getLogger(__name__)

_HEARTBEAT = timedelta(minutes=1)


def keep_watch(app: App, *, serving: bool = False) -> None:
    """Notice how long it is since we last ran. It comes before any mail or deadline."""
    if app.is_rehearsal:
        return
    with app.database.reading() as connection:
        row = home.read(connection)
    last = row.served if serving else row.heartbeat
    if last is not None and abs(app.clock() - last) < _HEARTBEAT:
        return
    with game_transaction(app) as transaction:
        row, now = home.read(transaction.connection), transaction.now
        if last_seen := jumped_from(row, now):
            _halt_campaigns(transaction, last_seen)
        if row.heartbeat and row.heartbeat - now >= OUTAGE:
            _forget_the_future(transaction, row)
        # Other commands wait out one grace, since the host may have changed to cron for good. `serve` always gives its
        # own, since only now can the mail come in.
        if since := down_since(row, now) if serving else unnoticed_outage(row, now):
            _begin_grace(transaction, row, since)
        home.change(transaction.connection, heartbeat=now, **({"served": now} if serving else {}))


def _begin_grace(transaction: GameTransaction, row: HomeRow, since: datetime) -> None:
    if row.down_since and row.grace_until and since < row.grace_until:
        since = row.down_since  # it went down again before the last grace was over
    home.change(transaction.connection, down_since=since, grace_until=transaction.now + GRACE)
    log.warning("Fieldpost was down from %s. Overdue deadlines wait 4 hours for late mail.", f"{since:%F %R %Z}")


def _halt_campaigns(transaction: GameTransaction, last_seen: datetime) -> None:
    for row in campaigns.every(transaction.connection):
        if row.status not in ("running", "closing"):
            continue
        try:
            with transaction.connection.begin_nested():
                opened = OpenCampaign(transaction, *campaigns.load(transaction.connection, row.id))
                opened.record(steps.halt(opened.campaign, opened.inputs(min(last_seen, row.next_due or last_seen))))
        except PASSING_FAULTS:
            raise
        except Exception as error:  # one campaign's fault must not stop the whole home
            log.error("%s could not be paused: %s", row.slug, type(error).__name__)
        else:
            log.warning("Paused %s: over 7 days have passed since Fieldpost last ran.", row.slug)


def _forget_the_future(transaction: GameTransaction, row: HomeRow) -> None:
    """The clock was put back. Nothing may go on waiting for a time that was noted while it was wrong."""
    connection, now = transaction.connection, transaction.now
    connection.execute(delete(tables.allowances))
    for table in (tables.inbox, tables.outbox, tables.jobs, tables.forum_posts):
        connection.execute(update(table).where(table.c.due > now + OUTAGE).values(due=now))
    connection.execute(update(tables.outbox).where(tables.outbox.c.sent > now).values(sent=now))
    home.change(connection, served=row.served and now, grace_until=row.grace_until and min(row.grace_until, now))
    log.warning("The clock has gone back. Each campaign's own clock waits for it to catch up.")
