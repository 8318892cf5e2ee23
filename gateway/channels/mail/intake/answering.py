"""The checks on a person's mail that depend on what it means, in order, and then its answer."""

from collections.abc import Callable
from dataclasses import replace

from engine.core.actions import Join
from engine.core.orders.accounts import LinkWithCode
from engine.core.orders.requests import CreateCampaign, Follow, Help, ListCampaigns
from gateway.channels.mail.bounces import clear_bounces
from gateway.channels.mail.intake.caps import may_answer, may_refuse_again, times_repeated
from gateway.channels.mail.intake.incoming import IncomingMail
from gateway.channels.mail.intake.unproven import is_answered_in_one_confirmation, lone_request, without_repeats
from gateway.channels.mail.keys import without_keys
from gateway.messages import Message, private
from gateway.orders.challenges import challenge
from gateway.orders.conversation import respond
from gateway.orders.interpretation import Interpretation, interpret, script_of_orders
from gateway.orders.passing import is_member
from gateway.orders.receipt import confirmation
from gateway.orders.runner import run_script
from gateway.orders.transaction import GameTransaction
from gateway.storage import campaigns, members, people, rate_limits
from gateway.storage.inbox import Verdict
from gateway.storage.rate_limits import HOUR

_HEDGED = ("question", "condition", "negation", "roundabout")


def _not_for_us(transaction: GameTransaction, incoming: IncomingMail, meant: Interpretation) -> Verdict | None:
    """A stranger's mail with no order gets no reply. A polled mailbox may be a person's own, so there we say less."""
    script, context = incoming.script, incoming.requester.context
    is_ours_alone = not incoming.stored.is_from_mailbox
    tried_an_order = bool(script.statements) or incoming.mail.kind == "unreadable"
    if context.campaign or context.hold or (is_ours_alone and tried_an_order):
        return None
    if members.of_person(transaction.connection, incoming.requester.person):
        return None if is_ours_alone or tried_an_order or script.skipped or _is_sure(meant) else Verdict("no orders")
    return None if _is_a_newcomers(transaction, incoming, meant) else Verdict("no orders")


def _is_sure(meant: Interpretation) -> bool:
    return bool(meant.script.orders) and not meant.understanding.is_doubtful


def _is_a_newcomers(transaction: GameTransaction, incoming: IncomingMail, meant: Interpretation) -> bool:
    """A line of a private letter may happen to read as an order. One that asks to take part is no accident."""
    is_joining = any(isinstance(statement.action, Join) for statement in meant.script.statements)
    wishes_to_join = meant.understanding.asks_to_join or (is_joining and _is_sure(meant))
    if wishes_to_join and (meant.understanding.names_campaign or not incoming.stored.is_from_mailbox):
        return True
    if any(isinstance(statement.action, LinkWithCode) for statement in meant.script.statements):
        return True
    for action in (statement.action for statement in incoming.script.statements):
        if isinstance(action, Join | ListCampaigns | CreateCampaign) or action == Help(None):
            return True
        if isinstance(action, Follow) and action.slug and campaigns.by_slug(transaction.connection, action.slug):
            return True
    return bool(incoming.script.orders) and not any(ignored.why == "chat" for ignored in incoming.script.ignored_lines)


def _unreadable(transaction: GameTransaction, incoming: IncomingMail, meant: Interpretation) -> Verdict | None:
    if incoming.mail.kind != "unreadable":
        return None
    if may_answer(transaction, incoming):
        facts = {"reason": incoming.mail.reason, "limits": transaction.app.settings.limits}
        _answer(transaction, incoming, "unreadable", facts)
    return Verdict(f"unreadable ({incoming.mail.reason})")


def _unproven(transaction: GameTransaction, incoming: IncomingMail, meant: Interpretation) -> Verdict | None:
    requester, script = incoming.requester, meant.script
    if requester.proof != "none":
        return None
    is_joining = any(isinstance(statement.action, Join) for statement in script.statements)
    if not may_answer(transaction, incoming, is_joining=is_joining):
        return Verdict("not answered: over the reply caps")
    words = meant.understanding.words
    if not script.statements and words and words.audience == "referee" and is_member(meant.request):
        script = script_of_orders(meant.request, [f"say to referee\n{words.text}\nend"])
    if len(script.statements) > transaction.app.settings.limits.orders_per_mail:
        return _respond(transaction, incoming, meant)
    asked = without_repeats(script)
    if is_answered_in_one_confirmation(asked):
        return _respond(transaction, incoming, replace(meant, scripts=[asked]) if asked.statements else meant)
    if not meant.understanding.is_doubtful and (lone := lone_request(asked)):
        receipt = run_script(transaction, requester, lone)
        if not receipt.is_answered_by_jobs:
            transaction.send(requester.identity, confirmation(transaction, requester, receipt))
        return Verdict(receipt.summary)
    return Verdict("held for confirm" if challenge(transaction, requester, script) else "too large to hold")


def _without_orders(transaction: GameTransaction, incoming: IncomingMail, meant: Interpretation) -> Verdict | None:
    """Proven mail with orders has an allowance of its own, so that a responder's chatter cannot silence a player.

    Words for a person have their own cap, so they are passed on even when we have stopped answering.
    """
    is_hedged = any(ignored.why in _HEDGED for ignored in incoming.script.ignored_lines)
    if meant.script.statements or meant.understanding.choice is not None or is_hedged:
        return None
    if may_answer(transaction, incoming):
        return _respond(transaction, incoming, meant)
    if meant.understanding.words:
        respond(meant)
    return Verdict("not answered: over the reply caps")


def _over_limit(transaction: GameTransaction, incoming: IncomingMail, meant: Interpretation) -> Verdict | None:
    limit = transaction.app.settings.limits.mails_per_sender_per_hour
    used, renews = rate_limits.use(transaction.connection, f"mails {incoming.requester.person}", HOUR, transaction.at)
    if used <= limit:
        return None
    if used == limit + 1 and incoming.stored.status != "deferred":
        _answer(transaction, incoming, "deferred", {"limit": limit, "until": renews})
    return Verdict("over the hourly limit", "deferred", renews)


def _repeating(transaction: GameTransaction, incoming: IncomingMail, meant: Interpretation) -> Verdict | None:
    most = transaction.app.settings.limits.unproven_replies_per_sender_per_hour
    times = times_repeated(transaction, incoming)
    if times == most + 1:
        _answer(transaction, incoming, "repeated", {"times": times})
    return Verdict("not run: the same mail again and again") if times > most else None


def _respond(transaction: GameTransaction, incoming: IncomingMail, meant: Interpretation) -> Verdict:
    requester = incoming.requester
    if incoming.sender.bounces and requester.proof != "none":
        clear_bounces(transaction, requester.identity)
    response = respond(meant)
    first = response.receipt.lines[0] if response.receipt and response.receipt.lines else None
    if first and first.outcome == "refused" and not may_refuse_again(transaction, incoming, first.statement.text):
        return Verdict("not answered: the same refusal again")
    if response.message:
        transaction.send(requester.identity, response.message)
    return Verdict(response.summary)


def _answer(transaction: GameTransaction, incoming: IncomingMail, kind: str, facts: dict[str, object]) -> None:
    requester = incoming.requester
    transaction.send(requester.identity, Message(kind, [private(**facts)], None, requester.context, requester.thread))


_CHECKS: tuple[Callable[[GameTransaction, IncomingMail, Interpretation], Verdict | None], ...] = (
    _not_for_us,
    _unreadable,
    _unproven,
    _without_orders,
    _over_limit,
    _repeating,
)


def answer(transaction: GameTransaction, incoming: IncomingMail) -> Verdict:
    _learn_name(transaction, incoming)
    meant = interpret(transaction, incoming.requester, incoming.script)
    for check in _CHECKS:
        if verdict := check(transaction, incoming, meant):
            return verdict
    return _respond(transaction, incoming, meant)


def _learn_name(transaction: GameTransaction, incoming: IncomingMail) -> None:
    person, name = (
        incoming.sender.person,
        incoming.mail.headers.sender_name[: transaction.app.settings.limits.name_length],
    )
    if incoming.requester.proof != "none" and name and name != person.name and not person.chose_name:
        people.set_name(transaction.connection, person.id, without_keys(name), is_chosen=False)
