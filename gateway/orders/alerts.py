"""Telling referees of trouble that is the gateway's, not the game's."""

from collections.abc import Iterable
from datetime import timedelta

from gateway.messages import Message
from gateway.orders.transaction import GameTransaction
from gateway.storage import people, rate_limits

_MOST_ALERTS_AN_HOUR = 20


def alert(transaction: GameTransaction, referees: Iterable[str], kind: str, /, **facts: object) -> None:
    for referee in referees:
        if rate_limits.take(
            transaction.connection, f"alerts {referee}", _MOST_ALERTS_AN_HOUR, rate_limits.HOUR, transaction.now
        ):
            transaction.send(Message(to=referee, kind="alert", facts={"alert": kind, **facts}))


def alert_everyone(
    transaction: GameTransaction, kind: str, topic: str = "", every: timedelta = rate_limits.DAY, /, **facts: object
) -> None:
    """For trouble that lasts: every referee is told, and not again for a while."""
    if rate_limits.take(transaction.connection, f"alert {kind} {topic}", 1, every, transaction.now):
        alert(transaction, people.referees_of_live_campaigns(transaction.connection), kind, **facts)


def referees_for(transaction: GameTransaction, address: str) -> list[str]:
    """The referees of the campaigns that a person is in."""
    connection = transaction.connection
    person = people.look_up(connection, address).person.address
    ids = dict.fromkeys(
        member.campaign for member in people.memberships(connection, person) if member.status != "ended"
    )
    return list(dict.fromkeys(referee for id in ids for referee in people.with_role(connection, id, "referee")))


def count_bounce(transaction: GameTransaction, address: str) -> None:
    most = transaction.app.settings.limits.bounces_to_suspend
    bounces = people.look_up(transaction.connection, address).bounces + 1
    people.set_bounces(transaction.connection, address, bounces)
    if bounces in (1, most):
        referees = [referee for referee in referees_for(transaction, address) if referee != address]
        alert(transaction, referees, "suspended" if bounces == most else "bounced", address=address, most=most)
