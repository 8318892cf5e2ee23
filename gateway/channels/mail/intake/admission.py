"""The checks that a mail passes down, in order. The first that gives a verdict has dealt with it.

A duplicate never gets this far: the inbox does not store it.
"""

import hmac
from collections.abc import Callable
from dataclasses import replace

from engine.core.actions import Join
from engine.core.orders.requests import Confirm, CreateCampaign, Follow, Help, ListCampaigns
from engine.rulesets import every_order
from gateway.channels.mail.bounces import clear_bounces, take_bounce
from gateway.channels.mail.intake.caps import may_answer, may_refuse_again, times_repeated
from gateway.channels.mail.intake.incoming import IncomingMail
from gateway.channels.mail.intake.junk import unproven_junk
from gateway.channels.mail.intake.key_replacement import confirming_with_a_replaced_key, replacing_shown_keys
from gateway.channels.mail.intake.postmaster import for_the_postmaster
from gateway.channels.mail.keys import UNSUBSCRIBE, Keyring
from gateway.channels.mail.outgoing.channel import is_only_us
from gateway.messages import Message, private
from gateway.orders.challenges import challenge
from gateway.orders.receipt import confirmation
from gateway.orders.runner import run_script
from gateway.orders.transaction import GameTransaction
from gateway.storage import campaigns, members, rate_limits
from gateway.storage.inbox import Verdict
from gateway.storage.rate_limits import HOUR
from parser.orders.script import script_of_text

# The answer to a question goes only to the address that asked, so asking needs no proof.
_NEEDS_NO_PROOF = {Confirm, *(order.action for order in every_order() if order.question)}
_HEDGED = ("question", "condition", "negation", "roundabout")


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


def _not_for_us(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    """A stranger's mail with no order gets no reply. A polled mailbox may be a person's own, so there we say less."""
    script, context = incoming.script, incoming.requester.context
    is_ours_alone = not incoming.stored.is_from_mailbox
    tried_an_order = bool(script.statements) or incoming.mail.kind == "unreadable"
    if context.campaign or context.hold or (is_ours_alone and tried_an_order):
        return None
    if members.of_person(transaction.connection, incoming.requester.person):
        return None if is_ours_alone or tried_an_order or script.skipped else Verdict("no orders")
    return None if _is_a_newcomers(transaction, incoming) else Verdict("no orders")


def _is_a_newcomers(transaction: GameTransaction, incoming: IncomingMail) -> bool:
    """A line of a private letter may happen to read as an order. One that asks to take part is no accident."""
    for action in (statement.action for statement in incoming.script.statements):
        if isinstance(action, Join | ListCampaigns | CreateCampaign) or action == Help(None):
            return True
        if isinstance(action, Follow) and action.slug and campaigns.by_slug(transaction.connection, action.slug):
            return True
    return bool(incoming.script.orders) and not any(ignored.why == "chat" for ignored in incoming.script.ignored_lines)


def _unreadable(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    if incoming.mail.kind != "unreadable":
        return None
    if may_answer(transaction, incoming):
        facts = {"reason": incoming.mail.reason, "limits": transaction.app.settings.limits}
        _answer(transaction, incoming, "unreadable", facts)
    return Verdict(f"unreadable ({incoming.mail.reason})")


def _unproven(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    """Proven mail with orders has an allowance of its own, so that forgeries cannot silence a player."""
    requester, script = incoming.requester, incoming.script
    if requester.proof != "none" and (
        script.statements or any(ignored.why in _HEDGED for ignored in script.ignored_lines)
    ):
        return None
    if not may_answer(transaction, incoming):
        return Verdict("not answered: over the reply caps")
    is_harmless = all(type(s.action) in _NEEDS_NO_PROOF for s in script.statements if s.action)
    if is_harmless or len(script.statements) > transaction.app.settings.limits.orders_per_mail:
        return _orders(transaction, incoming)
    challenge(transaction, requester, script)
    return Verdict("held for confirm")


def _over_limit(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    limit = transaction.app.settings.limits.mails_per_sender_per_hour
    used, renews = rate_limits.use(transaction.connection, f"mails {incoming.requester.person}", HOUR, transaction.at)
    if used <= limit:
        return None
    if used == limit + 1 and incoming.stored.status != "deferred":
        _answer(transaction, incoming, "deferred", {"limit": limit, "until": renews})
    return Verdict("over the hourly limit", "deferred", renews)


def _repeating(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    most = transaction.app.settings.limits.unproven_replies_per_sender_per_hour
    times = times_repeated(transaction, incoming)
    if times == most + 1:
        _answer(transaction, incoming, "repeated", {"times": times})
    return Verdict("not run: the same mail again and again") if times > most else None


def _orders(transaction: GameTransaction, incoming: IncomingMail) -> Verdict:
    requester = incoming.requester
    if incoming.sender.bounces and requester.proof != "none":
        clear_bounces(transaction, requester.identity)
    receipt = run_script(transaction, requester, incoming.script)
    if receipt.lines and receipt.lines[0].outcome == "refused" and not may_refuse_again(transaction, incoming):
        return Verdict("not answered: the same refusal again")
    if not receipt.is_answered_by_jobs:
        transaction.send(requester.identity, confirmation(transaction, requester, receipt))
    return Verdict(receipt.summary)


def _answer(transaction: GameTransaction, incoming: IncomingMail, kind: str, facts: dict[str, object]) -> None:
    requester = incoming.requester
    transaction.send(requester.identity, Message(kind, [private(**facts)], None, requester.context, requester.thread))


_CHECKS: tuple[Callable[[GameTransaction, IncomingMail], Verdict | None], ...] = (
    for_the_postmaster,
    _unsubscribe,
    unproven_junk,
    _automatic,
    _no_sender,
    _not_for_us,
    _unreadable,
    confirming_with_a_replaced_key,
    _unproven,
    _over_limit,
    _repeating,
)


def admit(transaction: GameTransaction, incoming: IncomingMail) -> Verdict:
    return replacing_shown_keys(transaction, incoming, lambda: _first_verdict(transaction, incoming))


def _first_verdict(transaction: GameTransaction, incoming: IncomingMail) -> Verdict:
    for check in _CHECKS:
        if verdict := check(transaction, incoming):
            return verdict
    return _orders(transaction, incoming)
