"""Giving someone a link that signs them in to the site (C63)."""

from datetime import timedelta

from engine.core.events import Refusal
from engine.core.orders.accounts import SignIn
from gateway.identity import Identity
from gateway.messages import Message, private
from gateway.orders import refusals, replies
from gateway.orders.request import Request, Result
from gateway.orders.transaction import GameTransaction
from gateway.storage import people, rate_limits, sign_ins
from gateway.storage.rate_limits import DAY, HOUR

_HOURS_WORTH_IN_A_DAY = 2


def sign_in(request: Request, _: SignIn) -> Result:
    """The answer goes only to the identity that asked, so this needs no proof."""
    transaction, requester = request.transaction, request.requester
    web, most = transaction.app.settings.web, transaction.app.settings.limits.sign_in_links_per_hour
    if web is None:
        raise Refusal("C63", refusals.NoSite())
    if requester.proof != "host":
        if web.url is None:
            raise Refusal("C63", refusals.NoPublicAddress())
        name = f"sign in {requester.proof} {requester.person}"  # a forger must not use up the owner's
        if not rate_limits.take(transaction.connection, name, most, HOUR, transaction.now):
            raise Refusal("C63", refusals.TooManyLinks(most))
    return Result([new_link(transaction, requester.identity)])


def send_link(transaction: GameTransaction, identity: Identity) -> None:
    """For the site's form, which anyone can fill in. Over the limit, nothing is sent."""
    connection, most = transaction.connection, transaction.app.settings.limits.sign_in_links_per_hour
    person = people.look_up(connection, identity).person.id
    caps = (f"link hour {person}", most, HOUR), (f"link day {person}", most * _HOURS_WORTH_IN_A_DAY, DAY)
    if all(rate_limits.take(connection, *cap, transaction.now) for cap in caps):
        transaction.send(identity, Message("sign_in", [private(**new_link(transaction, identity).facts)]))


def new_link(transaction: GameTransaction, identity: Identity) -> replies.SignInLink:
    web, connection = transaction.app.settings.web, transaction.connection
    assert web is not None
    expires = transaction.now + timedelta(minutes=web.link_minutes)
    token = sign_ins.add(connection, "link", people.look_up(connection, identity), expires)
    return replies.SignInLink(f"{web.url or web.local_url}/sign-in/{token}", web.link_minutes)
