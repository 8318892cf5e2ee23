"""How much mail one person may make us send to others, outside the play of a campaign."""

from engine.core.events import Refusal
from gateway.orders import refusals
from gateway.orders.request import Request
from gateway.storage import rate_limits
from gateway.storage.rate_limits import DAY


def count_mail(request: Request) -> None:
    """Refuses the order once the day's allowance is used. A referee has no limit, and nor has the host."""
    transaction, requester = request.transaction, request.requester
    if requester.proof == "host" or any(one.role == "referee" and one.status != "ended" for one in request.memberships):
        return
    most = transaction.app.settings.limits.third_party_mails_per_day
    if not rate_limits.take(transaction.connection, f"third parties {requester.person}", most, DAY, transaction.at):
        raise Refusal(None, refusals.TooManyMailsToOthers(most))
