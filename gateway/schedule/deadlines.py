"""Firing what is due."""

import logging
import traceback

from gateway.desk.holding import lapse_holds
from gateway.desk.sitting import sitting_of
from gateway.desk.trouble import alert
from gateway.office import Office
from gateway.schedule.horizon import horizon_of
from gateway.storage import allowances, campaigns, holds, inbox, people
from gateway.storage.database import PASSING_FAULTS

log = logging.getLogger(__name__)


def fire_due(office: Office) -> None:
    with office.database.reading() as connection:
        horizon = horizon_of(office, connection, office.clock())
        due = campaigns.due_by(connection, horizon)
        lapsed = holds.find(connection, lapsed_by=horizon)
    for id in due:
        try:
            _catch_up(office, id)
        except PASSING_FAULTS:
            raise
        except Exception as error:  # one campaign's fault must not stop the clocks of the others
            where = traceback.extract_tb(error.__traceback__)[-1]  # the error's own words may quote a sealed order
            fault = f"{type(error).__name__} at {where.filename}:{where.lineno}"
            log.error("A deadline of campaign %d failed, and is tried again in an hour: %s", id, fault)
            _stall(office, id, error)
    if lapsed:
        with sitting_of(office) as sitting:
            if inbox.first_due(sitting.connection, sitting.now) is None:
                lapse_holds(sitting)


def _catch_up(office: Office, id: int) -> None:
    with sitting_of(office) as sitting:
        # The clock never goes past mail that is waiting its turn (C9).
        sitting.turn_to(min(sitting.now, inbox.first_due(sitting.connection, sitting.now) or sitting.now))
        sitting.ledger(id)


def _stall(office: Office, id: int, error: Exception) -> None:
    with sitting_of(office) as sitting:
        connection = sitting.connection
        campaigns.put_off(connection, id, sitting.now + allowances.HOUR)
        if allowances.take(connection, f"stalled {id}", 1, allowances.DAY, sitting.now):
            alert(sitting, people.with_role(connection, id, "referee"), "stalled", fault=type(error).__name__)
