"""Running messages that wait together, in one commit, and parking one that cannot be run."""

import logging
import traceback
from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import TypeVar

from sqlalchemy import Connection

from engine.core.ids import PersonId
from gateway.app import App
from gateway.channels.mail.keys import without_keys
from gateway.identity import Identity
from gateway.orders.alerts import alert, referees_for
from gateway.orders.transaction import GameTransaction, in_game_transaction
from gateway.service.readers import Incoming, reader_for
from gateway.storage import inbox, locks, members, people, present_states, rate_limits
from gateway.storage.inbox import StoredMessage, Verdict
from gateway.storage.lanes import Waiting

log = logging.getLogger(__name__)

MOST_MESSAGES = 50
MOST_BYTES = 1024 * 1024
MOST_ATTEMPTS = 4  # systemd gives up after five starts in a row
_DEATHS = f"the process ending {MOST_ATTEMPTS} times"


AnyMessage = TypeVar("AnyMessage", bound=StoredMessage | Waiting)


def first_batch(messages: Sequence[AnyMessage], most: int) -> list[AnyMessage]:
    """Always the first, and as many more as fit and may go with it."""
    together = [*takewhile(lambda message: not message.goes_alone, messages[:most])] or [*messages[:1]]
    bytes_before = accumulate((message.size for message in together), initial=0)
    return [message for message, before in zip(together, bytes_before, strict=False) if before < MOST_BYTES]


def look_up_senders(connection: Connection, batch: Sequence[StoredMessage]) -> dict[int, PersonId]:
    """By message. One read serves every later look-up on this connection."""
    identities = {stored.id: Identity.parse(stored.sender) for stored in batch}
    people.look_up_together(connection, identities.values())
    return {id: people.look_up(connection, identity).person.id for id, identity in identities.items()}


def run_batch(
    transaction: GameTransaction, batch: Sequence[StoredMessage], examined: Sequence[Incoming]
) -> dict[int, Verdict]:
    """Each campaign is loaded and saved once for them all."""
    connection, verdicts = transaction.connection, {}
    members.ask_who_takes_part(connection, {incoming.sender.person.id for incoming in examined})
    with present_states.saving_once(connection):
        for stored, incoming in zip(batch, examined, strict=True):
            if people.look_up(connection, incoming.sender.identity) != incoming.sender:
                break  # an earlier one has revoked its key, say, so the next batch examines it afresh
            locks.require(connection, locks.of_people(incoming.sender.person.id))
            transaction.turn_to(stored.due, from_mailbox=stored.is_from_mailbox)
            verdicts[stored.id] = reader_for(stored.source).deal_with(transaction, incoming)
    inbox.mark(connection, verdicts)
    return verdicts


def log_verdicts(batch: Sequence[StoredMessage], verdicts: dict[int, Verdict]) -> None:
    """Once they are committed."""
    for stored, verdict in zip(batch, verdicts.values(), strict=False):
        log.info("Mail %d from %s: %s", stored.id, without_keys(stored.sender), verdict.note)


def park_after_deaths(app: App, stored: StoredMessage) -> None:
    log.error("Mail %d from %s: parked after %s", stored.id, without_keys(stored.sender), _DEATHS)
    in_game_transaction(app, lambda transaction: _park(transaction, stored, _DEATHS))


def park_after_fault(app: App, stored: StoredMessage, error: Exception) -> None:
    """An exception's own words may quote the message, sealed orders and all, so only its type and place are kept."""
    fault = type(error).__name__
    where = "".join(traceback.format_tb(error.__traceback__)[-3:])
    log.error("Mail %d from %s: parked after %s\n%s", stored.id, without_keys(stored.sender), fault, where.rstrip())
    in_game_transaction(app, lambda transaction: _park(transaction, stored, fault))


def _park(transaction: GameTransaction, stored: StoredMessage, fault: str) -> None:
    connection, sender = transaction.connection, stored.sender
    if not inbox.are_still_waiting(connection, [stored]):
        return
    inbox.mark(connection, {stored.id: inbox.Verdict(fault, "parked")})
    referees = referees_for(transaction, people.person_at(connection, sender)) or members.referees_of_live_campaigns(
        connection
    )
    alert(transaction, referees, "parked", id=stored.id, sender=sender or "an unknown sender", fault=fault)
    most = transaction.app.settings.limits.unproven_replies_per_sender_per_hour
    if (
        sender
        and sender.isascii()
        and rate_limits.take(connection, f"parked {sender}", most, rate_limits.HOUR, transaction.now)
    ):
        reader_for(stored.source).say_parked(transaction, stored)
