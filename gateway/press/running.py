"""Taking jobs from the queue. The press is loaded only when there is one."""

import logging
from datetime import timedelta

from gateway.desk.sitting import sitting_of
from gateway.desk.trouble import alert_everyone
from gateway.office import Office
from gateway.post.letters import Letter
from gateway.proof.keys import Context
from gateway.storage import jobs
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.jobs import Job, PublishEdition

log = logging.getLogger(__name__)

_TURN_WAIT = timedelta(seconds=2)


def run_next_job(office: Office) -> bool:
    """Draw with no lock held, then commit what was made and the job's removal together. False if no job is due."""
    with office.database.reading() as connection:
        if not jobs.has_ready(connection, office.clock()):
            return False
    with office.database.writing() as connection:
        if (leased := jobs.lease(connection, office.clock())) is None:
            return False
        id, job = leased
        if any(_comes_first(earlier, job) for earlier in jobs.earlier_than(connection, id)):
            jobs.put_off(connection, id, office.clock() + _TURN_WAIT)
            return True
    try:
        _run(office, id, job)
    except PASSING_FAULTS:
        raise
    except Exception as error:  # one bad job must not stop the others
        log.error("A digest or map could not be made: %s: %s", type(error).__name__, error)
        _report(office, id, job, type(error).__name__)
    return True


def _comes_first(earlier: Job, job: Job) -> bool:
    """Each edition starts where the last left off, and another process may still be drawing that one."""
    return isinstance(earlier, PublishEdition) and isinstance(job, PublishEdition) and earlier.campaign == job.campaign


def _run(office: Office, id: int, job: Job) -> None:
    from gateway.press.preparing import prepare

    deliver = prepare(office, job)
    with sitting_of(office) as sitting:
        if jobs.finish(sitting.connection, id):
            deliver(sitting)


def _report(office: Office, id: int, job: Job, fault: str) -> None:
    """An edition is tried again when its lease ends. Whoever asked for something is told, and can ask again."""
    with sitting_of(office) as sitting:
        if isinstance(job, PublishEdition):
            alert_everyone(sitting, "press", fault=fault)
        elif jobs.finish(sitting.connection, id):
            sitting.send(Letter(to=job.to, kind="not_drawn", context=Context(job.campaign), thread=job.thread))
