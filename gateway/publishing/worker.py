"""Taking jobs from the queue. What draws is loaded only when there is one."""

import logging
from datetime import timedelta

from gateway.app import App
from gateway.messages import Message, ReplyContext
from gateway.orders.alerts import alert_everyone
from gateway.orders.transaction import GameTransaction, game_transaction, in_game_transaction
from gateway.storage import jobs, locks
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.jobs import Job, PublishEdition

log = logging.getLogger(__name__)

_TURN_WAIT = timedelta(seconds=2)


def run_next_job(app: App) -> bool:
    """Draw with no lock held, then commit what was made and the job's removal together. False if no job is due."""
    with app.database.reading() as connection:
        if not jobs.has_ready(connection, app.clock()):
            return False
    with app.database.writing() as connection:
        if (leased := jobs.lease(connection, app.clock())) is None:
            return False
        id, job = leased
        if any(_comes_first(earlier, job) for earlier in jobs.earlier_than(connection, id)):
            jobs.put_off(connection, id, app.clock() + _TURN_WAIT)
            return True
    try:
        _run(app, id, job)
    except PASSING_FAULTS:
        raise
    except Exception as error:  # one bad job must not stop the others
        log.error("A digest or map could not be made: %s: %s", type(error).__name__, error)
        _report(app, id, job, type(error).__name__)
    return True


def _comes_first(earlier: Job, job: Job) -> bool:
    """Each edition starts where the last left off, and another process may still be drawing that one."""
    return isinstance(earlier, PublishEdition) and isinstance(job, PublishEdition) and earlier.campaign == job.campaign


def _run(app: App, id: int, job: Job) -> None:
    from gateway.publishing.deliveries import prepare

    deliver = prepare(app, job)

    def finish(transaction: GameTransaction) -> None:
        if jobs.finish(transaction.connection, id):
            deliver(transaction)

    in_game_transaction(app, finish, locks.of_campaigns(job.campaign))


def _report(app: App, id: int, job: Job, fault: str) -> None:
    """An edition is tried again when its lease ends. Whoever asked for something is told, and can ask again."""
    with game_transaction(app, locks.NOTHING) as transaction:
        if isinstance(job, PublishEdition):
            alert_everyone(transaction, "press", fault=fault)
        elif jobs.finish(transaction.connection, id):
            transaction.send(job.asker, Message("not_drawn", context=ReplyContext(job.campaign), thread=job.thread))
