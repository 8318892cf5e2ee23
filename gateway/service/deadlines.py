"""Firing what is due."""

import logging
import traceback
from collections.abc import Callable
from functools import partial

from gateway.app import App
from gateway.orders import remarks
from gateway.orders.alerts import alert
from gateway.orders.held_orders import lapse_holds
from gateway.orders.horizon import horizon_of
from gateway.orders.transaction import GameTransaction, OpenCampaign, in_game_transaction
from gateway.storage import campaigns, holds, inbox, lanes, locks, members, passed_words, rate_limits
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
            unless_locked(app, partial(catch_up, id), locks.of_campaigns(id))
        except PASSING_FAULTS:
            raise
        except Exception as error:  # one campaign's fault must not stop the clocks of the others
            where = traceback.extract_tb(error.__traceback__)[-1]  # the error's own words may quote a sealed order
            fault = f"{type(error).__name__} at {where.filename}:{where.lineno}"
            log.error("A deadline of campaign %d failed, and is tried again in an hour: %s", id, fault)
            unless_locked(app, partial(_stall, id, error), locks.of_campaigns(id))
    for id in with_remarks:
        unless_locked(app, partial(_send_remarks, id), locks.of_campaigns(id))
    if lapsed:
        unless_locked(app, _lapse_holds, locks.NOTHING)


def unless_locked(app: App, work: Callable[[GameTransaction], object], scope: locks.Scope) -> None:
    """For work that is found again at the next look, so that no other campaign need wait behind it."""
    try:
        in_game_transaction(app, work, scope, wait=False)
    except PASSING_FAULTS as fault:
        if not locks.is_conflict(fault):
            raise


def catch_up(id: int, transaction: GameTransaction) -> OpenCampaign:
    """The clock never goes past mail that is waiting its turn (C9)."""
    now = transaction.now
    transaction.turn_to(min(now, lanes.first_due(transaction.connection, now, [id]) or now))
    return transaction.open_campaign(id)


def _send_remarks(id: int, transaction: GameTransaction) -> None:
    _, campaign = campaigns.load(transaction.connection, id)
    for referee, message in remarks.with_remarks(transaction.connection, id, campaign, []):
        transaction.send(referee, message)


def _lapse_holds(transaction: GameTransaction) -> None:
    if inbox.first_due(transaction.connection, transaction.now) is None:
        lapse_holds(transaction)


def _stall(id: int, error: Exception, transaction: GameTransaction) -> None:
    connection = transaction.connection
    campaigns.put_off(connection, id, transaction.now + rate_limits.HOUR)
    if rate_limits.take(connection, f"stalled {id}", 1, rate_limits.DAY, transaction.now):
        alert(transaction, members.with_role(connection, id, "referee"), "stalled", fault=type(error).__name__)
