"""Mail for `postmaster`, which a listener must take (RFC 5321, 4.5.1). It is for a person, and is never answered."""

from gateway.channels.mail.intake.incoming import IncomingMail
from gateway.channels.mail.keys import without_keys
from gateway.orders.alerts import alert
from gateway.orders.transaction import GameTransaction
from gateway.storage import members, rate_limits
from gateway.storage.inbox import Verdict
from gateway.storage.rate_limits import DAY

_MOST_PASSED_ON_A_DAY = 3
_LINES_PASSED_ON = 20
_LONGEST_LINE = 200


def for_the_postmaster(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    settings, connection, mail = transaction.app.settings, transaction.connection, incoming.mail
    recipient = incoming.stored.recipient
    # Of a mail to both addresses, only the first copy is stored.
    if not settings.is_postmaster(recipient) or any(map(settings.is_ours, [recipient, *mail.headers.recipients])):
        return None
    if rate_limits.take(connection, "postmaster", _MOST_PASSED_ON_A_DAY, DAY, transaction.now):
        lines = [line.text[:_LONGEST_LINE] for line in mail.lines if line.text][:_LINES_PASSED_ON]
        alert(
            transaction,
            members.referees_of_live_campaigns(connection),
            "postmaster",
            sender=incoming.stored.sender or "an unknown sender",
            text="\n".join([without_keys(mail.headers.subject), *lines]),
        )
    return Verdict("for the postmaster")
