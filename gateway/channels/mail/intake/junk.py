"""Only proven mail is taken from the junk folder."""

from gateway.channels.mail.intake.incoming import IncomingMail
from gateway.orders.transaction import GameTransaction
from gateway.storage import inbox
from gateway.storage.inbox import Verdict


def unproven_junk(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    """It is not even remembered, so that it is read afresh if the mailbox's owner moves it to the inbox."""
    if incoming.stored.source != "junk" or incoming.requester.proof != "none":
        return None
    inbox.forget(transaction.connection, incoming.stored.id)
    return Verdict("left in the junk folder: not proven")
