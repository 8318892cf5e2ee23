"""Telling referees of trouble that is the gateway's, not the game's."""

from collections.abc import Iterable
from datetime import timedelta

from engine.core.ids import PersonId
from gateway.messages import Message, private
from gateway.orders.transaction import GameTransaction
from gateway.storage import members, rate_limits

_MOST_ALERTS_AN_HOUR = 20


def alert(transaction: GameTransaction, referees: Iterable[PersonId], kind: str, /, **facts: object) -> None:
    for referee in referees:
        if rate_limits.take(
            transaction.connection, f"alerts {referee}", _MOST_ALERTS_AN_HOUR, rate_limits.HOUR, transaction.now
        ):
            transaction.send(referee, Message("alert", [private(alert=kind, **facts)]))


def alert_everyone(
    transaction: GameTransaction, kind: str, topic: str = "", every: timedelta = rate_limits.DAY, /, **facts: object
) -> None:
    """For trouble that lasts: every referee is told, and not again for a while."""
    if rate_limits.take(transaction.connection, f"alert {kind} {topic}", 1, every, transaction.now):
        alert(transaction, members.referees_of_live_campaigns(transaction.connection), kind, **facts)


def referees_for(transaction: GameTransaction, person: PersonId) -> list[PersonId]:
    """The referees of the campaigns that a person is in."""
    connection = transaction.connection
    ids = dict.fromkeys(member.campaign for member in members.of_person(connection, person) if member.status != "ended")
    return list(dict.fromkeys(referee for id in ids for referee in members.with_role(connection, id, "referee")))
