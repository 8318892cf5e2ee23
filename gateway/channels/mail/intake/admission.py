"""The checks that a mail passes down, in order. The first that gives a verdict has dealt with it.

A mail that comes a second time never gets this far. What passes them all is a person's: see `answering.py`.
"""

import hmac
from collections.abc import Callable
from dataclasses import replace

from gateway.channels.mail.bounces import take_bounce
from gateway.channels.mail.intake.answering import answer
from gateway.channels.mail.intake.caps import may_answer
from gateway.channels.mail.intake.incoming import IncomingMail
from gateway.channels.mail.intake.junk import unproven_junk
from gateway.channels.mail.intake.key_replacement import confirming_with_a_replaced_key, replacing_shown_keys
from gateway.channels.mail.intake.postmaster import for_the_postmaster
from gateway.channels.mail.keys import UNSUBSCRIBE, Keyring
from gateway.channels.mail.outgoing.channel import is_only_us
from gateway.orders.receipt import confirmation
from gateway.orders.runner import run_script
from gateway.orders.transaction import GameTransaction
from gateway.storage.inbox import Verdict
from parser.orders.script import script_of_text


def _unsubscribe(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    """Before the check for machines, since a mail client sends this one by itself."""
    asked = UNSUBSCRIBE.fullmatch(incoming.mail.headers.subject.strip())
    if asked is None:
        return None
    expected = Keyring(transaction.app.secret).unsubscribe_subject(incoming.requester.person, asked[1])
    if not hmac.compare_digest(asked[0].encode(), expected.encode()):
        return None
    requester = replace(incoming.requester, proof="sender", thread=None)
    receipt = run_script(transaction, requester, script_of_text(f"unfollow {asked[1]}"))
    if incoming.mail.kind != "automatic" and may_answer(transaction, incoming):
        transaction.send(requester.identity, confirmation(transaction, requester, receipt))
    return Verdict("unsubscribed")


def _automatic(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    if incoming.mail.kind != "automatic":
        return None
    take_bounce(transaction, incoming.mail, incoming.stored.raw)
    return Verdict(f"automatic ({incoming.mail.reason})")


def _no_sender(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    sender = incoming.stored.sender
    is_someone = (
        sender and sender.isascii() and not is_only_us(transaction.app.settings, transaction.connection, sender)
    )
    return None if is_someone else Verdict("no sender")


_CHECKS: tuple[Callable[[GameTransaction, IncomingMail], Verdict | None], ...] = (
    for_the_postmaster,
    _unsubscribe,
    unproven_junk,
    _automatic,
    _no_sender,
    confirming_with_a_replaced_key,
)


def admit(transaction: GameTransaction, incoming: IncomingMail) -> Verdict:
    return replacing_shown_keys(transaction, incoming, lambda: _first_verdict(transaction, incoming))


def _first_verdict(transaction: GameTransaction, incoming: IncomingMail) -> Verdict:
    for check in _CHECKS:
        if verdict := check(transaction, incoming):
            return verdict
    return answer(transaction, incoming)
