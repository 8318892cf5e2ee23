"""How far deadlines may fire: not past orders that may still be on their way to us."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, exists, select

from engine.core.lifecycle.wrong_clock import JUMP
from gateway.app import App
from gateway.storage import forum_states, home, tables
from gateway.storage.home import HomeRow

OUTAGE = timedelta(hours=1)
SHORT_OUTAGE = timedelta(minutes=2)  # the shortest that a heartbeat of once a minute can show
GRACE = timedelta(hours=4)  # senders' servers hold mail while we are down, and take about this long to try again


def horizon_of(app: App, connection: Connection, at: datetime, *, from_mailbox: bool = False) -> datetime:
    row, now = home.read(connection), app.clock()
    if app.is_rehearsal:
        return min(at, row.polls_failing_since or at)
    # A laptop may wake between the watch and the work, so a gap counts even before it is on record.
    limits = [at, jumped_from(row, now), unnoticed_outage(row, now)]
    if (since := unnoticed_outage(row, now, SHORT_OUTAGE)) and is_fed_by_listener(app, connection):
        limits.append(since)
    if row.grace_until and now < row.grace_until:
        limits.append(row.down_since)
    if app.settings.imap and not from_mailbox:
        limits.append(place.polled_at if (place := row.place_in_mailbox) else row.created)
    return min(filter(None, limits))


def forums_read_until(app: App, connection: Connection, slug: str, at: datetime) -> datetime:
    """A forum that cannot be read holds up only its own campaign, and each deadline for so long at most (C57)."""
    limits = [at]
    for forum in app.settings.forums:
        if forum.orders and forum.campaign.lower() == slug:
            longest = app.clock() - timedelta(hours=forum.wait_hours)
            feeds = forum_states.feeds_of(connection, forum)
            limits += [max(feed.read_at, longest) for feed in feeds if feed.may_hide_orders]
    return min(limits)


def is_fed_by_listener(app: App, connection: Connection) -> bool:
    """The listener is on by default, so beside a mailbox it counts only once mail has come that way."""
    has_been_used = select(exists().where(tables.inbox.c.source == "smtp"))
    return app.settings.smtp.enabled and (app.settings.imap is None or bool(connection.scalar(has_been_used)))


def jumped_from(row: HomeRow, now: datetime) -> datetime | None:
    return row.heartbeat if row.heartbeat and now - row.heartbeat > JUMP else None


def down_since(row: HomeRow, now: datetime, at_least: timedelta = OUTAGE) -> datetime | None:
    return row.served if row.served and now - row.served >= at_least else None


def unnoticed_outage(row: HomeRow, now: datetime, at_least: timedelta = OUTAGE) -> datetime | None:
    """When `serve` went down, unless a grace has begun since."""
    since = down_since(row, now, at_least)
    return None if since and row.grace_until and row.grace_until - GRACE > since else since
