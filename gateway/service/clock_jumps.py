"""A clock that has jumped ahead, or been put back, costs no one a battle and freezes no campaign."""

import logging
from collections.abc import Callable
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import delete, update

from engine import steps
from engine.core.lifecycle.wrong_clock import JUMP
from gateway.orders.horizon import OUTAGE
from gateway.orders.transaction import GameTransaction, OpenCampaign
from gateway.service.housekeeping import put_off_pruning
from gateway.storage import campaigns, home, locks, tables
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.home import HomeRow
from gateway.storage.rate_limits import DAY

log = logging.getLogger(__name__)

_NEVER_AFTER_NOW = (
    *tables.home.c["served", "ticked", "grace_until", "polls_failing_since"],
    *tables.outbox.c["created", "sent"],
    *tables.notices.c["created", "delivered", "referees_asked"],
    tables.inbox.c.arrived,
    tables.forum_posts.c.created,
    tables.forum_messages.c.posted,
    tables.merits.c.at,
)


def halt_campaigns(transaction: GameTransaction, last_seen: datetime) -> None:
    def halt(opened: OpenCampaign) -> None:
        due = opened.row.next_due
        while opened.campaign.status == "muster" and due and due <= transaction.now:
            # Or it would start by itself, and then play out the whole of the jump.
            opened.record(steps.fire_next(opened.campaign, opened.inputs(due)))
            due = opened.row.next_due if opened.campaign.status == "muster" else due
        would_resume = opened.campaign.resumes_at is not None and opened.campaign.resumes_at <= transaction.now
        if opened.campaign.status in ("running", "closing") or would_resume:
            opened.record(steps.halt(opened.campaign, opened.inputs(min(last_seen, due or last_seen))))
            log.warning("Paused %s: over 7 days have passed since Fieldpost last ran.", opened.row.slug)

    locks.require(transaction.connection, locks.WHOLE_HOME)
    _in_each_campaign(transaction, halt)
    put_off_pruning(transaction, JUMP)  # by a wrong clock, everything is old


def forget_the_future(transaction: GameTransaction, row: HomeRow, wrong_time: datetime) -> None:
    """The clock was put back. Nothing may go on waiting for a time that was noted while it was wrong."""
    connection, now = transaction.connection, transaction.now
    locks.require(connection, locks.WHOLE_HOME)
    log.warning("The clock has gone back from %s.", f"{wrong_time:%F %R %Z}")
    connection.execute(delete(tables.allowances))
    for table in (tables.inbox, tables.outbox, tables.jobs, tables.forum_posts, tables.forum_states):
        connection.execute(update(table).where(table.c.due > now + OUTAGE).values(due=now))
    latest = dict.fromkeys(_NEVER_AFTER_NOW, now)
    latest[tables.holds.c.lapses] = now + transaction.app.settings.limits.hold_days * DAY
    for column, moment in latest.items():
        connection.execute(update(column.table).where(column > moment).values({column: moment}))
    if (place := row.place_in_mailbox) and place.polled_at > now:  # or deadlines would not wait for a failing poll
        home.set_bookmark(
            connection, replace(place, polled_at=now, junk=place.junk and replace(place.junk, polled_at=now))
        )

    def set_back(opened: OpenCampaign) -> None:
        if opened.campaign.clock > now:
            opened.record(steps.set_clock_back(opened.campaign, opened.inputs(now)))
            log.warning("%s is back at the present time, and is %s.", opened.row.slug, opened.campaign.status)

    if _was_ahead(row, wrong_time, now):
        _in_each_campaign(transaction, set_back)
    home.change(connection, gap_began=None)


def _was_ahead(row: HomeRow, wrong_time: datetime, now: datetime) -> bool:
    """A clock that falls a few days behind would cut new waits short, so the campaigns do not follow it.

    They do if it has returned to days that it had skipped. After a longer step they are safe either way: should that
    step be the mistake, putting it right is a jump, and pauses them.
    """
    has_returned = row.gap_began is not None and wrong_time - 2 * JUMP <= row.gap_began <= now
    return has_returned or wrong_time - now > JUMP


def _in_each_campaign(transaction: GameTransaction, change: Callable[[OpenCampaign], None]) -> None:
    for row in campaigns.every(transaction.connection):
        if row.status == "ended":
            continue
        try:
            with transaction.connection.begin_nested():
                change(OpenCampaign(transaction, *campaigns.load(transaction.connection, row.id)))
        except PASSING_FAULTS:
            raise
        except Exception as error:  # one campaign's fault must not stop the whole home
            log.error("%s could not follow the jump of the clock: %s", row.slug, type(error).__name__)
