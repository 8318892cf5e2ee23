"""Small chores: freeing dead leases, telling referees of lasting trouble, and pruning."""

from datetime import timedelta

from sqlalchemy import delete, select, update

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
    retention, now = sitting.office.settings.retention, sitting.now
    inbox, outgoing, journal, posts = tables.inbox.c, tables.outbox.c, tables.journal.c, tables.forum_posts.c
    old_mail, old_state = now - retention.mail_days * DAY, now - retention.state_days * DAY
    present = select(tables.campaigns.c.entry).where(tables.campaigns.c.id == journal.campaign).scalar_subquery()
    pruning = [
        update(tables.inbox)
        .where(inbox.status == "done", inbox.arrived < old_mail, inbox.raw.is_not(None))
        .values(raw=None),
        delete(tables.inbox).where(inbox.status == "done", inbox.arrived < old_mail - _REMEMBER_MAIL),
        delete(tables.outbox).where(outgoing.status != "unsent", outgoing.created < old_mail),
        delete(tables.forum_posts).where(posts.due.is_(None), posts.created < old_mail - _POSTS_MAY_WAIT),
        delete(tables.allowances).where(tables.allowances.c.renews < now),
    ]
    if sitting.connection.execute(select(tables.jobs.c.id)).first() is None:  # a digest may still need an old state
        is_old = (journal.at < old_state) & journal.state.is_not(None) & (journal.entry != present)
        pruning.append(update(tables.journal).where(is_old).values(state=None))
    for statement in pruning:
        sitting.connection.execute(statement)
