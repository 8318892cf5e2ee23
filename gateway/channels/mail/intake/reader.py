"""The mail channel's part in working through the inbox."""

from sqlalchemy import Connection

from gateway.app import App
from gateway.channels.mail.intake.admission import admit
from gateway.channels.mail.intake.incoming import IncomingMail, examine, thread_of
from gateway.channels.mail.intake.strangers import limit_what_is_kept
from gateway.identity import MAIL, Identity
from gateway.messages import Message, private
from gateway.orders.concerns import Concerns, concerns_of
from gateway.orders.transaction import GameTransaction
from gateway.storage import inbox
from gateway.storage.inbox import StoredMessage, Verdict
from parser.mail.fields import read_fields
from parser.mail.reader import read_mail


class MailReader:
    def examine(self, app: App, connection: Connection, stored: StoredMessage) -> IncomingMail:
        return examine(app, connection, stored)

    def concerns(self, connection: Connection, incoming: IncomingMail) -> Concerns:
        return concerns_of(connection, incoming.requester, incoming.script)

    def deal_with(self, transaction: GameTransaction, incoming: IncomingMail) -> Verdict:
        if incoming.is_redelivery:
            inbox.forget_raw(transaction.connection, incoming.stored.id)
            return Verdict(inbox.CAME_AGAIN)
        transaction.lists = incoming.lists
        verdict = admit(transaction, incoming)
        if verdict.status == "done":
            limit_what_is_kept(transaction, incoming)
        return verdict._replace(summary=incoming.summary)

    def say_parked(self, transaction: GameTransaction, stored: StoredMessage) -> None:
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

    def text_of(self, raw: bytes) -> str:
        mail = read_mail(raw)
        return "\n".join([f"Subject: {mail.headers.subject}", "", *(line.text for line in mail.lines)])
