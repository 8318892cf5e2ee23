"""The worker takes mail in order of arrival. One bad mail is parked, and never stops the others."""

import logging
import traceback

from gateway.desk.sitting import Sitting, sitting_of
from gateway.desk.trouble import alert, referees_for
from gateway.intake.admission import admit
from gateway.intake.visit import examine, thread_of
from gateway.office import Office
from gateway.post.letters import Letter
from gateway.proof.keys import without_keys
from gateway.storage import allowances, inbox, people
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.inbox import StoredMail
from parser.mail.reader import read_mail

log = logging.getLogger(__name__)

_BATCH = 50
_BATCH_BYTES = 1024 * 1024


def handle_waiting(office: Office) -> None:
    while handle_next(office):
        pass


def handle_next(office: Office) -> bool:
    """False if no mail waits. A fault of the database is raised, and leaves the mail waiting."""
    with office.database.reading() as connection:
        batch = inbox.next_ready(connection, office.clock(), _BATCH, _BATCH_BYTES)
    if batch:
        _handle_or_park(office, batch)
    return bool(batch)


def _handle_or_park(office: Office, batch: list[StoredMail]) -> None:
    try:
        _handle(office, batch)
    except PASSING_FAULTS:
        raise
    except Exception as error:
        if len(batch) == 1:
            _park(office, batch[0], error)
        else:  # nothing was committed, so find the mail at fault by taking them singly
            for stored in batch:
                _handle_or_park(office, [stored])


def _handle(office: Office, batch: list[StoredMail]) -> None:
    """Mails that wait together share one commit, and each campaign is loaded once for them all."""
    with office.database.reading() as connection:
        visits = [examine(office, connection, stored) for stored in batch]
    verdicts = {}
    with sitting_of(office) as sitting:
        if not inbox.are_still_waiting(sitting.connection, batch):
            return
        for stored, visit in zip(batch, visits, strict=True):
            if people.look_up(sitting.connection, stored.sender) != visit.address:
                break  # an earlier mail has revoked its key, say, so the next batch examines it afresh
            sitting.turn_to(stored.due, from_mailbox=stored.source == "imap")
            verdicts[stored.id] = admit(sitting, visit)
        inbox.mark(sitting.connection, verdicts)
    for stored, verdict in zip(batch, verdicts.values(), strict=False):
        log.info("Mail %d from %s: %s", stored.id, without_keys(stored.sender), verdict.note)


def _park(office: Office, stored: StoredMail, error: Exception) -> None:
    # An exception's own words may quote the mail, sealed orders and all, so only its type and place are kept.
    fault, sender = type(error).__name__, stored.sender
    where = "".join(traceback.format_tb(error.__traceback__)[-3:])
    log.error("Mail %d from %s: parked after %s\n%s", stored.id, without_keys(sender), fault, where.rstrip())
    with sitting_of(office) as sitting:
        connection = sitting.connection
        if not inbox.are_still_waiting(connection, [stored]):
            return
        inbox.mark(connection, {stored.id: inbox.Verdict(fault, "parked")})
        referees = referees_for(sitting, sender) or people.referees_of_live_campaigns(connection)
        alert(sitting, referees, "parked", id=stored.id, sender=sender or "an unknown sender", fault=fault)
        most = office.settings.limits.unproven_replies_per_sender_per_hour
        if (
            sender
            and sender.isascii()
            and allowances.take(connection, f"parked {sender}", most, allowances.HOUR, sitting.now)
        ):
            _tell_sender(sitting, stored)


def _tell_sender(sitting: Sitting, stored: StoredMail) -> None:
    try:
        mail = read_mail(stored.raw, sitting.office.mail_limits, envelope_sender=stored.envelope_sender)
    except Exception:  # the reader itself may be what failed
        thread = None
    else:
        if mail.kind == "automatic":
            return
        thread = thread_of(mail.headers)
    sitting.send(Letter(to=stored.sender, kind="parked", facts={"id": stored.id}, thread=thread))
