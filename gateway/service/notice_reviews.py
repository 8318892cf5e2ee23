"""Acting at once on a notice that has gone out late, or cannot go at all (C29)."""

import logging

from gateway.app import App
from gateway.orders.transaction import game_transaction
from gateway.storage import inbox, notices
from gateway.storage.database import PASSING_FAULTS

log = logging.getLogger(__name__)


def review_notices(app: App) -> None:
    with app.database.reading() as connection:
        ids = notices.campaigns_to_review(connection)
    for id in ids:
        try:
            with game_transaction(app) as transaction:
                connection, now = transaction.connection, transaction.now
                notices.mark_reviewed(connection, id)
                transaction.turn_to(min(now, inbox.first_due(connection, now) or now))  # C9
                transaction.open_campaign(id).review_notices()
        except PASSING_FAULTS:
            raise
        except Exception as error:  # it is met again, and reported, with that campaign's next deadline
            log.error("The late notices of campaign %d could not be dealt with: %s", id, type(error).__name__)
            with app.database.writing() as connection:
                notices.mark_reviewed(connection, id)
