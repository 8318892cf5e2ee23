"""The checks that a mail passes down, in order. The first that gives a verdict has dealt with it.

A duplicate never gets this far: the inbox does not store it.
"""

import hmac
from collections.abc import Callable
from dataclasses import replace

from engine.core.actions import Join
from engine.core.orders.requests import Confirm, CreateCampaign, Follow, Help, ListCampaigns
from engine.rulesets import every_order
from gateway.desk.holding import challenge
from gateway.desk.receipt import confirm
from gateway.desk.running import run_script
from gateway.desk.sitting import Sitting
from gateway.desk.trouble import count_bounce
from gateway.intake.caps import may_answer, may_refuse_again, times_repeated
from gateway.intake.visit import Visit
from gateway.post.letters import Letter
from gateway.post.posting import is_only_us
from gateway.proof.keys import UNSUBSCRIBE
from gateway.storage import allowances, campaigns, outbox, people
from gateway.storage.allowances import HOUR
from gateway.storage.inbox import Verdict
from parser.orders.script import script_of_text

# The answer to a question goes only to the address that asked, so asking needs no proof.
_NEEDS_NO_PROOF = {Confirm, *(order.action for order in every_order() if order.question)}
_HEDGED = ("question", "condition", "negation", "roundabout")


def _unsubscribe(sitting: Sitting, visit: Visit) -> Verdict | None:
    """Before the check for machines, since a mail client sends this one by itself."""
    asked = UNSUBSCRIBE.fullmatch(visit.mail.headers.subject.strip())
    if asked is None:
        return None
    expected = sitting.office.keyring.unsubscribe_subject(visit.caller.person, asked[1])
    if not hmac.compare_digest(asked[0].encode(), expected.encode()):
        return None
    caller = replace(visit.caller, proof="mail", thread=None)
    receipt = run_script(sitting, caller, script_of_text(f"unfollow {asked[1]}"))
    if visit.mail.kind != "automatic" and may_answer(sitting, visit):
        confirm(sitting, caller, receipt)
    return Verdict("unsubscribed")


def _automatic(sitting: Sitting, visit: Visit) -> Verdict | None:
    if visit.mail.kind != "automatic":
        return None
    for address in visit.mail.bounced[:10]:
        if _returns_our_mail(sitting, visit, address):
            count_bounce(sitting, address)
    return Verdict(f"automatic ({visit.mail.reason})")


def _returns_our_mail(sitting: Sitting, visit: Visit, address: str) -> bool:
    """Anyone can write a bounce. Only one that quotes a mail of ours may count against an address."""
    text = visit.stored.raw[:1_000_000].decode("latin-1").replace("=\r\n", "").replace("=\n", "")
    person = people.look_up(sitting.connection, address).person
    has_key = sitting.office.keyring.context_in([text], person) is not None
    return has_key or any(id in text for id in outbox.recent_message_ids(sitting.connection, address))


def _no_sender(sitting: Sitting, visit: Visit) -> Verdict | None:
    sender = visit.caller.address
    is_someone = sender and sender.isascii() and not is_only_us(sitting.office.settings, sitting.connection, sender)
    return None if is_someone else Verdict("no sender")


def _not_for_us(sitting: Sitting, visit: Visit) -> Verdict | None:
    """A stranger's mail with no order gets no reply. A polled mailbox may be a person's own, so there we say less."""
    script, context = visit.script, visit.caller.context
    is_ours_alone = visit.stored.source != "imap"
    tried_an_order = bool(script.statements) or visit.mail.kind == "unreadable"
    if context.campaign or context.hold or (is_ours_alone and tried_an_order):
        return None
    if people.memberships(sitting.connection, visit.caller.person):
        return None if is_ours_alone or tried_an_order or script.skipped else Verdict("no orders")
    return None if _is_a_newcomers(sitting, visit) else Verdict("no orders")


def _is_a_newcomers(sitting: Sitting, visit: Visit) -> bool:
    """A line of a private letter may happen to read as an order. One that asks to take part is no accident."""
    for action in (statement.action for statement in visit.script.statements):
        if isinstance(action, Join | ListCampaigns | CreateCampaign) or action == Help(None):
            return True
        if isinstance(action, Follow) and action.slug and campaigns.by_slug(sitting.connection, action.slug):
            return True
    return bool(visit.script.orders) and not any(aside.why == "chat" for aside in visit.script.asides)


def _unreadable(sitting: Sitting, visit: Visit) -> Verdict | None:
    if visit.mail.kind != "unreadable":
        return None
    if may_answer(sitting, visit):
        facts = {"reason": visit.mail.reason, "limits": sitting.office.settings.limits}
        _answer(sitting, visit, "unreadable", facts)
    return Verdict(f"unreadable ({visit.mail.reason})")


def _unproven(sitting: Sitting, visit: Visit) -> Verdict | None:
    """Proven mail with orders has an allowance of its own, so that forgeries cannot silence a player."""
    caller, script = visit.caller, visit.script
    if caller.proof != "none" and (script.statements or any(aside.why in _HEDGED for aside in script.asides)):
        return None
    if not may_answer(sitting, visit):
        return Verdict("not answered: over the reply caps")
    is_harmless = all(type(s.action) in _NEEDS_NO_PROOF for s in script.statements if s.action)
    if is_harmless or len(script.statements) > sitting.office.settings.limits.orders_per_mail:
        return _orders(sitting, visit)
    challenge(sitting, caller, script)
    return Verdict("held for confirm")


def _over_limit(sitting: Sitting, visit: Visit) -> Verdict | None:
    limit = sitting.office.settings.limits.mails_per_sender_per_hour
    used, renews = allowances.use(sitting.connection, f"mails {visit.caller.person}", HOUR, sitting.at)
    if used <= limit:
        return None
    if used == limit + 1 and visit.stored.status != "deferred":
        _answer(sitting, visit, "deferred", {"limit": limit, "until": renews})
    return Verdict("over the hourly limit", "deferred", renews)


def _repeating(sitting: Sitting, visit: Visit) -> Verdict | None:
    most = sitting.office.settings.limits.unproven_replies_per_sender_per_hour
    times = times_repeated(sitting, visit)
    if times == most + 1:
        _answer(sitting, visit, "repeated", {"times": times})
    return Verdict("not run: the same mail again and again") if times > most else None


def _orders(sitting: Sitting, visit: Visit) -> Verdict:
    caller = visit.caller
    if visit.address.bounces and caller.proof != "none":
        people.set_bounces(sitting.connection, caller.address, 0)
    receipt = run_script(sitting, caller, visit.script)
    if receipt.lines and receipt.lines[0].outcome == "refused" and not may_refuse_again(sitting, visit):
        return Verdict("not answered: the same refusal again")
    confirm(sitting, caller, receipt)
    return Verdict(receipt.summary)


def _answer(sitting: Sitting, visit: Visit, kind: str, facts: dict[str, object]) -> None:
    caller = visit.caller
    sitting.send(Letter(to=caller.address, kind=kind, facts=facts, context=caller.context, thread=caller.thread))


_CHECKS: tuple[Callable[[Sitting, Visit], Verdict | None], ...] = (
    _unsubscribe,
    _automatic,
    _no_sender,
    _not_for_us,
    _unreadable,
    _unproven,
    _over_limit,
    _repeating,
)


def admit(sitting: Sitting, visit: Visit) -> Verdict:
    for check in _CHECKS:
        if verdict := check(sitting, visit):
            return verdict
    return _orders(sitting, visit)
