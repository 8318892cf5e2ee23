"""The worker takes the inbox in order of arrival. One bad message is parked, and never stops the others."""

import logging
import traceback
from itertools import takewhile

from gateway.app import App
from gateway.channels.mail.keys import without_keys
from gateway.orders.alerts import alert, referees_for
from gateway.orders.transaction import game_transaction
from gateway.service.attempts import attempt, count_deaths
from gateway.service.readers import reader_for
from gateway.storage import inbox, members, people, present_states, rate_limits
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.inbox import StoredMessage
from parser.english.grammar import grammar

log = logging.getLogger(__name__)

_BATCH = 50
_BATCH_BYTES = 1024 * 1024
_MOST_ATTEMPTS = 4  # systemd gives up after five starts in a row
_DEATHS = f"the process ending {_MOST_ATTEMPTS} times"


def handle_waiting(app: App) -> None:
    while handle_next(app):
        pass


def handle_suspects(app: App) -> None:
    """Before any other duty starts, so that nothing else can be what ends the process this time."""
    while (batch := _next_batch(app)) and batch[0].attempts:
        _attempt(app, batch)


def handle_next(app: App) -> int:
    """How many messages were taken up together. A fault of the database is raised, and leaves them waiting."""
    if batch := _next_batch(app):
        _attempt(app, batch)
    return len(batch)


def _next_batch(app: App) -> list[StoredMessage]:
    """A message goes alone if a process died over it, or if it must be compared with what came before it."""
    count_deaths(app)
    with app.database.reading() as connection:
        ready = inbox.next_ready(connection, app.clock(), _BATCH, _BATCH_BYTES)
    return [*takewhile(lambda one: not (one.attempts or one.reuses_id or one.is_retried), ready)] or ready[:1]


def _attempt(app: App, batch: list[StoredMessage]) -> None:
    if batch[0].attempts >= _MOST_ATTEMPTS:
        log.error("Mail %d from %s: parked after %s", batch[0].id, without_keys(batch[0].sender), _DEATHS)
        _park(app, batch[0], _DEATHS)
        return
    if batch[0].attempts:
        grammar()  # it is slow to load, and a kill meanwhile would be none of this message's doing
    with attempt(app.home, [stored.id for stored in batch]):
        _handle_or_park(app, batch)


def _handle_or_park(app: App, batch: list[StoredMessage]) -> None:
    try:
        _handle(app, batch)
    except PASSING_FAULTS:
        raise
    except Exception as error:
        if len(batch) == 1:
            _park(app, batch[0], _logged(batch[0], error))
        else:  # nothing was committed, so find the one at fault by taking them singly
            for stored in batch:
                _handle_or_park(app, [stored])


def _handle(app: App, batch: list[StoredMessage]) -> None:
    """Messages that wait together share one commit, and each campaign is loaded and saved once for them all."""
    with app.database.reading() as connection:
        examined = [reader_for(stored.source).examine(app, connection, stored) for stored in batch]
    verdicts = {}
    with game_transaction(app) as transaction, present_states.saving_once(transaction.connection):
        if not inbox.are_still_waiting(transaction.connection, batch):
            return
        for stored, incoming in zip(batch, examined, strict=True):
            if people.look_up(transaction.connection, incoming.sender.identity) != incoming.sender:
                break  # an earlier one has revoked its key, say, so the next batch examines it afresh
            transaction.turn_to(stored.due, from_mailbox=stored.is_from_mailbox)
            verdicts[stored.id] = reader_for(stored.source).deal_with(transaction, incoming)
        inbox.mark(transaction.connection, verdicts)
    for stored, verdict in zip(batch, verdicts.values(), strict=False):
        log.info("Mail %d from %s: %s", stored.id, without_keys(stored.sender), verdict.note)


def _logged(stored: StoredMessage, error: Exception) -> str:
    """An exception's own words may quote the message, sealed orders and all, so only its type and place are kept."""
    fault = type(error).__name__
    where = "".join(traceback.format_tb(error.__traceback__)[-3:])
    log.error("Mail %d from %s: parked after %s\n%s", stored.id, without_keys(stored.sender), fault, where.rstrip())
    return fault


def _park(app: App, stored: StoredMessage, fault: str) -> None:
    sender = stored.sender
    with game_transaction(app) as transaction:
        connection = transaction.connection
        if not inbox.are_still_waiting(connection, [stored]):
            return
        inbox.mark(connection, {stored.id: inbox.Verdict(fault, "parked")})
        referees = referees_for(
            transaction, people.person_at(connection, sender)
        ) or members.referees_of_live_campaigns(connection)
        alert(transaction, referees, "parked", id=stored.id, sender=sender or "an unknown sender", fault=fault)
        most = app.settings.limits.unproven_replies_per_sender_per_hour
        if (
            sender
            and sender.isascii()
            and rate_limits.take(connection, f"parked {sender}", most, rate_limits.HOUR, transaction.now)
        ):
            reader_for(stored.source).say_parked(transaction, stored)
