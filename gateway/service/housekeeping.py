"""Small chores: freeing dead leases, telling referees of lasting trouble, and pruning."""

from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from gateway.app import App
from gateway.orders.alerts import alert_everyone
from gateway.orders.transaction import GameTransaction, game_transaction
from gateway.service.notice_reviews import review_notices
from gateway.storage import locks, outbox, rate_limits, states, tables
from gateway.storage.leases import free_orphans
from gateway.storage.rate_limits import DAY

_REMEMBER_MAIL = timedelta(days=400)  # beyond its raw bytes, so that a mail that comes again still acts once
_MAIL_MAY_WAIT = timedelta(days=7)  # before it is sent or echoed, even where no mail is kept
_POSTS_MAY_WAIT = timedelta(days=7)  # a digest's later parts need the row of its first
_FORUM_MAY_STILL_STORE = timedelta(seconds=15)  # a dead process's post, which would be looked for in vain until then


def free_dead_leases(app: App, *, starting: bool = False) -> None:
    with app.database.writing() as connection:
        free_orphans(connection, tables.outbox, app.clock(), outbox.UNSENT, own=starting)
        free_orphans(connection, tables.jobs, app.clock(), own=starting)
        free_orphans(connection, tables.forum_posts, app.clock() + _FORUM_MAY_STILL_STORE, own=starting)
        free_orphans(connection, tables.forum_states, app.clock(), own=starting)


def do_chores(app: App) -> None:
    review_notices(app)
    with game_transaction(app, locks.NOTHING) as transaction:
        if errors := outbox.errors_of_unsent(transaction.connection, transaction.now - DAY):
            alert_everyone(transaction, "unsent", waiting=len(errors), error=errors[-1] or "sends_per_day is used up")
        for name, problem in list(app.wording.broken.items()):
            alert_everyone(transaction, "broken_template", f"{name} {problem}", 7 * DAY, name=name, problem=problem)
            del app.wording.broken[name]
        if rate_limits.take(transaction.connection, "pruning", 1, DAY, transaction.now):
            _prune(transaction)


def put_off_pruning(transaction: GameTransaction, period: timedelta) -> None:
    rate_limits.renew(transaction.connection, "pruning")
    rate_limits.use(transaction.connection, "pruning", period, transaction.now)


def _prune(transaction: GameTransaction) -> None:
    connection, retention, now = transaction.connection, transaction.app.settings.retention, transaction.now
    inbox, outgoing, journal, posts = tables.inbox.c, tables.outbox.c, tables.journal.c, tables.forum_posts.c
    old_mail, old_state = now - retention.mail_days * DAY, now - retention.state_days * DAY
    for statement in (
        delete(tables.inbox).where(inbox.status == "done", inbox.arrived < old_mail - _REMEMBER_MAIL),
        delete(tables.outbox).where(outgoing.status != "unsent", outgoing.created < old_mail),
        delete(tables.sent_words).where(tables.sent_words.c.created < old_mail - _MAIL_MAY_WAIT),
        delete(tables.forum_posts).where(posts.due.is_(None), posts.created < old_mail - _POSTS_MAY_WAIT),
        delete(tables.forum_messages).where(tables.forum_messages.c.posted < old_mail - _MAIL_MAY_WAIT),
        delete(tables.sign_ins).where(tables.sign_ins.c.expires < now),
        delete(tables.allowances).where(tables.allowances.c.renews < now),
    ):
        connection.execute(statement)
    _empty(connection, tables.inbox, "raw", (inbox.status == "done") & (inbox.arrived < old_mail))
    _empty(
        connection,
        tables.outbox,
        "raw",
        (outgoing.status == "sent") & (outgoing.sent < now - outbox.BOUNCES_COME_WITHIN),
    )
    if connection.execute(select(tables.jobs.c.id)).first() is None:  # a digest may still need an old state
        states.prune(connection, old_state, now)
        _empty(connection, tables.journal, "cause", journal.at < old_state)


def _empty(connection: Connection, table: Table, column: str, is_old: ColumnElement[bool]) -> None:
    """After an UPDATE, SQLite leaves each row its whole page. So there they are deleted, and the rest put back."""
    if connection.dialect.name != "sqlite":
        connection.execute(update(table).where(is_old, table.c[column].is_not(None)).values({column: None}))
        return
    rest = (kept for kept in table.c if kept.name != column)
    rows = connection.execute(delete(table).where(is_old, table.c[column].is_not(None)).returning(*rest)).all()
    if rows:
        connection.execute(insert(table), [row._asdict() for row in rows])
