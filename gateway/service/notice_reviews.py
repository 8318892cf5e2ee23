"""Acting at once on a notice that has gone out late, or cannot go at all (C29)."""

import logging
from functools import partial

from gateway.app import App
from gateway.orders.transaction import GameTransaction
from gateway.service.deadlines import catch_up, unless_locked
from gateway.storage import locks, notices
from gateway.storage.database import PASSING_FAULTS

log = logging.getLogger(__name__)


def review_notices(app: App) -> None:
    with app.database.reading() as connection:
        ids = notices.campaigns_to_review(connection)
    for id in ids:
        try:
            unless_locked(app, partial(_review, id), locks.of_campaigns(id))
        except PASSING_FAULTS:
            raise
        except Exception as error:  # it is met again, and reported, with that campaign's next deadline
            log.error("The late notices of campaign %d could not be dealt with: %s", id, type(error).__name__)
            with app.database.writing() as connection:
                notices.mark_reviewed(connection, id)


def _review(id: int, transaction: GameTransaction) -> None:
    notices.mark_reviewed(transaction.connection, id)
    catch_up(id, transaction).review_notices()
