"""How much mail may take up in the database, when it is not known to be from a player or a referee."""

from sqlalchemy import Connection

from gateway.app import App
from gateway.channels.mail.intake.incoming import IncomingMail
from gateway.orders.transaction import GameTransaction
from gateway.storage import inbox, members, people, rate_limits
from gateway.storage.rate_limits import DAY

_USUAL_MAIL_BYTES = 64 * 1024
_KILOBYTE = 1024


class InboxFull(Exception):
    """The sender's server is asked to try again later."""


def check_room(app: App, connection: Connection, sender: str, size: int) -> None:
    """A mail of a usual size is always taken. A player's large one waits only for their own."""
    if size > _USUAL_MAIL_BYTES:
        is_known = bool(sender) and members.takes_part(connection, people.person_at(connection, sender))
        if inbox.bytes_waiting(connection, sender if is_known else None) >= app.settings.limits.waiting_bytes:
            raise InboxFull("too much large mail is waiting to be read (limits.waiting_bytes)")


def limit_what_is_kept(transaction: GameTransaction, incoming: IncomingMail) -> None:
    """Of a mail that has been dealt with. Its row stays, so that it still acts only once."""
    connection, requester = transaction.connection, incoming.requester
    if requester.proof != "none" and members.takes_part(connection, requester.person):
        return
    size = len(incoming.stored.raw) // _KILOBYTE + 1
    most = transaction.app.settings.limits.strangers_bytes_per_day // _KILOBYTE
    if size > most or rate_limits.use(connection, "strangers' mail", DAY, transaction.now, size)[0] > most:
        inbox.forget_raw(connection, incoming.stored.id)
