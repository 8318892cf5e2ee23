"""Small chores: freeing dead leases, telling referees of lasting trouble, and pruning."""

from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select

from gateway.desk.sitting import Sitting, sitting_of
from gateway.desk.trouble import alert_everyone
from gateway.office import Office
from gateway.storage import allowances, outbox, tables
from gateway.storage.allowances import DAY
from gateway.storage.leases import free_orphans

_REMEMBER_MAIL = timedelta(days=400)  # beyond its raw bytes, so that a mail that comes again still acts once
_POSTS_MAY_WAIT = timedelta(days=7)  # a digest's later parts need the row of its first


def free_dead_leases(office: Office, *, starting: bool = False) -> None:
    with office.database.writing() as connection:
        free_orphans(connection, tables.outbox, office.clock(), outbox.UNSENT, own=starting)
        free_orphans(connection, tables.jobs, office.clock(), own=starting)
        free_orphans(connection, tables.forum_posts, office.clock(), own=starting)


def do_chores(office: Office) -> None:
    with sitting_of(office) as sitting:
        if errors := outbox.errors_of_unsent(sitting.connection, sitting.now - DAY):
            alert_everyone(sitting, "unsent", waiting=len(errors), error=errors[-1] or "sends_per_day is used up")
        for name, problem in list(office.wording.broken.items()):
            alert_everyone(sitting, "broken_template", f"{name} {problem}", 7 * DAY, name=name, problem=problem)
            del office.wording.broken[name]
        if allowances.take(sitting.connection, "pruning", 1, DAY, sitting.now):
            _prune(sitting)


def _prune(sitting: Sitting) -> None:
    connection, retention, now = sitting.connection, sitting.office.settings.retention, sitting.now
    inbox, outgoing, journal, posts = tables.inbox.c, tables.outbox.c, tables.journal.c, tables.forum_posts.c
    old_mail, old_state = now - retention.mail_days * DAY, now - retention.state_days * DAY
    for statement in (
        delete(tables.inbox).where(inbox.status == "done", inbox.arrived < old_mail - _REMEMBER_MAIL),
        delete(tables.outbox).where(outgoing.status != "unsent", outgoing.created < old_mail),
        delete(tables.forum_posts).where(posts.due.is_(None), posts.created < old_mail - _POSTS_MAY_WAIT),
        delete(tables.allowances).where(tables.allowances.c.renews < now),
    ):
        connection.execute(statement)
    _empty(connection, tables.inbox, "raw", (inbox.status == "done") & (inbox.arrived < old_mail))
    if connection.execute(select(tables.jobs.c.id)).first() is None:  # a digest may still need an old state
        present = select(tables.campaigns.c.entry).where(tables.campaigns.c.id == journal.campaign).scalar_subquery()
        _empty(connection, tables.journal, "state", (journal.at < old_state) & (journal.entry != present))


def _empty(connection: Connection, table: Table, column: str, is_old: ColumnElement[bool]) -> None:
    """By deleting the rows and putting the rest of each back. After an UPDATE, SQLite leaves each its whole page."""
    rest = (kept for kept in table.c if kept.name != column)
    rows = connection.execute(delete(table).where(is_old, table.c[column].is_not(None)).returning(*rest)).all()
    if rows:
        connection.execute(insert(table), [row._asdict() for row in rows])
