"""The worker takes mail in order of arrival. One bad mail is parked, and never stops the others."""

import logging
import traceback
from itertools import takewhile

from gateway.app import App
from gateway.channels.mail.intake.admission import admit
from gateway.channels.mail.intake.attempts import attempt, count_deaths
from gateway.channels.mail.intake.incoming import IncomingMail, examine, thread_of
from gateway.channels.mail.intake.strangers import limit_what_is_kept
from gateway.channels.mail.keys import without_keys
from gateway.identity import MAIL, Identity
from gateway.messages import Message, private
from gateway.orders.alerts import alert, referees_for
from gateway.orders.transaction import GameTransaction, game_transaction
from gateway.storage import inbox, members, people, rate_limits
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.inbox import StoredMail
from parser.english.grammar import grammar
from parser.mail.fields import read_fields
from parser.mail.reader import read_mail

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
    """How many mails were taken up together. A fault of the database is raised, and leaves the mail waiting."""
    if batch := _next_batch(app):
        _attempt(app, batch)
    return len(batch)


def _next_batch(app: App) -> list[StoredMail]:
    """A mail goes alone if a process died over it, or if it must be compared with what came before it."""
    count_deaths(app)
    with app.database.reading() as connection:
        ready = inbox.next_ready(connection, app.clock(), _BATCH, _BATCH_BYTES)
    return [*takewhile(lambda one: not (one.attempts or one.reuses_id or one.is_retried), ready)] or ready[:1]


def _attempt(app: App, batch: list[StoredMail]) -> None:
    if batch[0].attempts >= _MOST_ATTEMPTS:
        log.error("Mail %d from %s: parked after %s", batch[0].id, without_keys(batch[0].sender), _DEATHS)
        _park(app, batch[0], _DEATHS)
        return
    if batch[0].attempts:
        grammar()  # it is slow to load, and a kill meanwhile would be none of this mail's doing
    with attempt(app.home, [stored.id for stored in batch]):
        _handle_or_park(app, batch)


def _handle_or_park(app: App, batch: list[StoredMail]) -> None:
    try:
        _handle(app, batch)
    except PASSING_FAULTS:
        raise
    except Exception as error:
        if len(batch) == 1:
            _park(app, batch[0], _logged(batch[0], error))
        else:  # nothing was committed, so find the mail at fault by taking them singly
            for stored in batch:
                _handle_or_park(app, [stored])


def _handle(app: App, batch: list[StoredMail]) -> None:
    """Mails that wait together share one commit, and each campaign is loaded once for them all."""
    with app.database.reading() as connection:
        examined = [examine(app, connection, stored) for stored in batch]
    verdicts = {}
    with game_transaction(app) as transaction:
        if not inbox.are_still_waiting(transaction.connection, batch):
            return
        for stored, incoming in zip(batch, examined, strict=True):
            if people.look_up(transaction.connection, incoming.sender.identity) != incoming.sender:
                break  # an earlier mail has revoked its key, say, so the next batch examines it afresh
            transaction.turn_to(stored.due, from_mailbox=stored.is_from_mailbox)
            verdicts[stored.id] = _verdict_on(transaction, incoming)
        inbox.mark(transaction.connection, verdicts)
    for stored, verdict in zip(batch, verdicts.values(), strict=False):
        log.info("Mail %d from %s: %s", stored.id, without_keys(stored.sender), verdict.note)


def _verdict_on(transaction: GameTransaction, incoming: IncomingMail) -> inbox.Verdict:
    if incoming.is_redelivery:
        inbox.forget_raw(transaction.connection, incoming.stored.id)
        return inbox.Verdict(inbox.CAME_AGAIN)
    transaction.lists = incoming.lists
    verdict = admit(transaction, incoming)
    if verdict.status == "done":
        limit_what_is_kept(transaction, incoming)
    return verdict._replace(summary=incoming.summary)


def _logged(stored: StoredMail, error: Exception) -> str:
    """An exception's own words may quote the mail, sealed orders and all, so only its type and place are kept."""
    fault = type(error).__name__
    where = "".join(traceback.format_tb(error.__traceback__)[-3:])
    log.error("Mail %d from %s: parked after %s\n%s", stored.id, without_keys(stored.sender), fault, where.rstrip())
    return fault


def _park(app: App, stored: StoredMail, fault: str) -> None:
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
            _tell_sender(transaction, stored)


def _tell_sender(transaction: GameTransaction, stored: StoredMail) -> None:
    """Of a mail that ends the process, only the headers are read: storing it has shown them to be safe."""
    raw = stored.raw[: read_fields(stored.raw)[1]] if stored.attempts else stored.raw
    try:
        mail = read_mail(raw, transaction.app.mail_limits, envelope_sender=stored.envelope_sender)
    except Exception:  # the reader itself may be what failed
        thread = None
    else:
        if mail.kind == "automatic":
            return
        thread = thread_of(mail.headers, is_proven=False)
    transaction.send(Identity(MAIL, stored.sender), Message("parked", [private(id=stored.id)], thread=thread))
