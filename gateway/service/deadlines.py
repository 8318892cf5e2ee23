"""Firing what is due."""

import logging
import traceback

from gateway.app import App
from gateway.orders import remarks
from gateway.orders.alerts import alert
from gateway.orders.held_orders import lapse_holds
from gateway.orders.horizon import horizon_of
from gateway.orders.transaction import game_transaction
from gateway.storage import campaigns, holds, inbox, members, passed_words, rate_limits
from gateway.storage.database import PASSING_FAULTS

log = logging.getLogger(__name__)

_REMARKS_WAIT = rate_limits.DAY


def fire_due(app: App) -> None:
    with app.database.reading() as connection:
        horizon = horizon_of(app, connection, app.clock())
        due = campaigns.due_by(connection, horizon)
        lapsed = holds.find(connection, lapsed_by=horizon)
        with_remarks = passed_words.campaigns_waiting_since(connection, app.clock() - _REMARKS_WAIT)
    for id in due:
        try:
            _catch_up(app, id)
        except PASSING_FAULTS:
            raise
        except Exception as error:  # one campaign's fault must not stop the clocks of the others
            where = traceback.extract_tb(error.__traceback__)[-1]  # the error's own words may quote a sealed order
            fault = f"{type(error).__name__} at {where.filename}:{where.lineno}"
            log.error("A deadline of campaign %d failed, and is tried again in an hour: %s", id, fault)
            _stall(app, id, error)
    for id in with_remarks:
        with game_transaction(app) as transaction:
            _, campaign = campaigns.load(transaction.connection, id)
            for referee, message in remarks.with_remarks(transaction.connection, id, campaign, []):
                transaction.send(referee, message)
    if lapsed:
        with game_transaction(app) as transaction:
            if inbox.first_due(transaction.connection, transaction.now) is None:
                lapse_holds(transaction)


def _catch_up(app: App, id: int) -> None:
    with game_transaction(app) as transaction:
        # The clock never goes past mail that is waiting its turn (C9).
        transaction.turn_to(
            min(transaction.now, inbox.first_due(transaction.connection, transaction.now) or transaction.now)
        )
        transaction.open_campaign(id)


def _stall(app: App, id: int, error: Exception) -> None:
    with game_transaction(app) as transaction:
        connection = transaction.connection
        campaigns.put_off(connection, id, transaction.now + rate_limits.HOUR)
        if rate_limits.take(connection, f"stalled {id}", 1, rate_limits.DAY, transaction.now):
            alert(transaction, members.with_role(connection, id, "referee"), "stalled", fault=type(error).__name__)
