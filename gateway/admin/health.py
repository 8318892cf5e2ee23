"""Whether the service runs and nothing is stuck, judged from the home alone."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlalchemy import Connection, exists, select

from engine import steps
from gateway.admin import queue
from gateway.admin.findings import Finding, printable
from gateway.app import App
from gateway.channels.mail.keys import without_keys
from gateway.orders.horizon import forums_read_until, horizon_of
from gateway.service.daily_backups import backup_failure
from gateway.storage import campaigns, home, inbox, jobs, tables
from gateway.storage.campaigns import UnreadableCampaign
from gateway.storage.home import HomeRow
from gateway.storage.outbox import UNSENT
from gateway.storage.rate_limits import DAY, HOUR

NEVER_RUN = Finding(
    "FAULT", "service", "Neither `serve` nor `tick` has run yet. Keep `fieldpost serve` running, or `tick` from cron."
)


def note_tick(app: App) -> None:
    with app.database.writing() as connection:
        home.change(connection, **{"rehearsed" if app.is_rehearsal else "ticked": app.clock()})


def faults_of(app: App) -> list[Finding]:
    now = app.clock()
    with app.database.reading() as connection:
        row = home.read(connection)
        stopped = _stopped(app, row, now)
        faults = [stopped] if stopped else [*_waiting_mail(connection, now), *_waiting_digests(connection, now)]
        faults += _campaigns(app, connection, None if stopped else horizon_of(app, connection, now))
        faults += _mailbox(app, row)
        if app.settings.forums:
            from gateway.admin.forums import faults_of_forums

            faults += faults_of_forums(app, connection)
        faults += _sending(connection, now)
        faults += _queue(connection, now)
    if why := backup_failure(app):
        faults.append(Finding("FAULT", "backup", f"The daily backup failed. {why}"))
    return faults


def _stopped(app: App, row: HomeRow, now: datetime) -> Finding | None:
    """Other commands do not count: an order at the console fires no other campaign's deadline."""
    patience = timedelta(minutes=app.settings.monitor.silent_minutes)
    if any(abs(now - run) <= patience for run in (row.served, row.ticked, row.rehearsed) if run):
        return None
    last = max(filter(None, (row.served, row.ticked, row.rehearsed if app.is_rehearsal else None)), default=None)
    if last is None:
        return NEVER_RUN
    mend = "Check this computer's clock." if last > now else "Start `fieldpost serve`, or check the cron job."
    return Finding("FAULT", "service", f"`serve` or `tick` last ran at {last:%F %R %Z}. {mend}")


def _waiting_mail(connection: Connection, now: datetime) -> Iterator[Finding]:
    if (first := inbox.first_due(connection, now)) and now - first > HOUR:
        yield Finding("FAULT", "orders", f"Mail has waited since {first:%F %R %Z}, and is not run. The log says why.")


def _waiting_digests(connection: Connection, now: datetime) -> Iterator[Finding]:
    journal, slug = tables.journal.c, tables.campaigns.c.slug
    for job in jobs.every(connection):
        if isinstance(job, jobs.PublishEdition):
            entry = (journal.campaign == job.campaign) & (journal.entry == job.entry) & (journal.at < now - HOUR)
            if late := connection.execute(select(slug, journal.at).join(tables.journal).where(entry)).first():
                words = f"That of {late.slug} for {late.at:%F %R %Z} has not been made. The log says why."
                yield Finding("FAULT", "digests", words)
                return


def _campaigns(app: App, connection: Connection, horizon: datetime | None) -> Iterator[Finding]:
    for row in campaigns.every(connection):
        try:
            # The state's own, since a deadline that fails is put off in the campaign's row.
            due = steps.next_due(campaigns.load(connection, row.id)[1])
        except UnreadableCampaign as fault:
            yield Finding("FAULT", "database", str(fault))
        else:
            if due and horizon and due < forums_read_until(app, connection, row.slug, horizon) - HOUR:
                words = f"A deadline of {row.slug} has been overdue since {due:%F %R %Z}. The log says why."
                yield Finding("FAULT", "deadlines", words)


def _mailbox(app: App, row: HomeRow) -> Iterator[Finding]:
    if app.settings.imap and (since := row.polls_failing_since):
        words = f"It could not be read since {since:%F %R %Z}, and deadlines wait. `fieldpost doctor` tries the login."
        yield Finding("FAULT", "mailbox", words)


def _sending(connection: Connection, now: datetime) -> Iterator[Finding]:
    """One recipient's full mailbox is no fault of this home's. Failing for several, with none getting through, is."""
    out = tables.outbox.c
    failing = select(*out["recipient", "created", "attempts", "error"]).where(
        UNSENT, out.due.is_not(None), out.error != ""
    )
    mails = connection.execute(failing.order_by(out.id)).all()
    unoffered = [mail for mail in mails if not mail.attempts]  # the server was not reached, or refused the login
    refused = [mail for mail in mails if mail.created < now - HOUR]
    is_blocked = len({mail.recipient for mail in refused}) > 1 and not connection.scalar(
        select(exists().where(out.status == "sent", out.sent > refused[0].created))
    )
    if unoffered or is_blocked:
        yield Finding("FAULT", "sending", f"Mail cannot be sent. {_safe((unoffered or refused)[-1].error)}.")


def _queue(connection: Connection, now: datetime) -> Iterator[Finding]:
    if items := [item for item in queue.stuck(connection, now) if _needs_the_host(item, now)]:
        why = _safe(items[0].note)
        words = (
            f"{counted(items)}{why and f' ({why})'}.\nSee why with `fieldpost queue`, then run `fieldpost queue retry`."
        )
        yield Finding("FAULT", "queue", words)


def _safe(words: str) -> str:
    """Another's server wrote them, so they may neither steer the terminal nor give a key away."""
    return printable(without_keys(words))[:400].rstrip(". ")


def counted(items: list[queue.Item]) -> str:
    return ", ".join(f"{number} {kind}" for kind, number in Counter(item.kind for item in items).items())


def _needs_the_host(item: queue.Item, now: datetime) -> bool:
    """What a recipient has refused for good is no fault of this home's."""
    is_late = bool(item.until and item.since and now - item.since > DAY)
    match item.kind:
        case "unsent":
            return is_late
        case "post":
            return is_late or item.until is None
    return item.kind == "parked"
