"""Counting the mail that an address does not take."""

from gateway.identity import MAIL, Identity
from gateway.orders.alerts import alert, referees_for
from gateway.orders.transaction import GameTransaction
from gateway.storage import people


def count_bounce(transaction: GameTransaction, address: str) -> None:
    most = transaction.app.settings.limits.bounces_to_suspend
    contact = people.look_up(transaction.connection, Identity(MAIL, address))
    bounces = contact.bounces + 1
    people.set_bounces(transaction.connection, contact.identity, bounces)
    if bounces in (1, most):
        referees = [referee for referee in referees_for(transaction, contact.person.id) if referee != address]
        alert(transaction, referees, "suspended" if bounces == most else "bounced", address=address, most=most)
