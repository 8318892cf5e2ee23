"""The checks that a mail passes down, in order. The first that gives a verdict has dealt with it.

A duplicate never gets this far: the inbox does not store it.
"""

import hmac
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from engine.core.requests import Confirm
from engine.rulesets import every_order
from gateway.desk.holding import challenge
from gateway.desk.receipt import confirm
from gateway.desk.running import run_script
from gateway.desk.sitting import Sitting
from gateway.desk.trouble import count_bounce
from gateway.intake.visit import Visit
from gateway.post.letters import Letter
from gateway.proof.keys import UNSUBSCRIBE
from gateway.storage import allowances, inbox, outbox, people
from gateway.storage.allowances import DAY, HOUR
from parser.orders.script import script_of_text

# The answer to a question goes only to the address that asked, so asking needs no proof.
_NEEDS_NO_PROOF = {Confirm, *(order.action for order in every_order() if order.question)}


class Verdict(NamedTuple):
    note: str
    status: inbox.Status = "done"
    due: datetime | None = None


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
    if may_answer(sitting, visit):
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
    return None if sender.isascii() and sender and not sitting.office.settings.is_ours(sender) else Verdict("no sender")


def _not_for_us(sitting: Sitting, visit: Visit) -> Verdict | None:
    """A stranger's mail with no order gets no reply. A polled mailbox may be a person's own, so there we say less."""
    script, context = visit.script, visit.caller.context
    if script.orders or context.campaign or context.hold:
        return None
    is_known = bool(people.memberships(sitting.connection, visit.caller.person))
    is_ours_alone = visit.stored.source != "imap"
    tried_an_order = bool(script.statements) or visit.mail.kind == "unreadable"
    if (is_known and (is_ours_alone or tried_an_order or script.skipped)) or (is_ours_alone and tried_an_order):
        return None
    return Verdict("no orders")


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
    if caller.proof != "none" and script.statements:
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


def _orders(sitting: Sitting, visit: Visit) -> Verdict:
    caller = visit.caller
    if visit.bounces and caller.proof != "none":
        people.set_bounces(sitting.connection, caller.address, 0)
    receipt = run_script(sitting, caller, visit.script)
    if receipt.lines and receipt.lines[0].outcome == "refused" and not _may_refuse_again(sitting, visit):
        return Verdict("not answered: the same refusal again")
    confirm(sitting, caller, receipt)
    return Verdict(receipt.summary)


def _may_refuse_again(sitting: Sitting, visit: Visit) -> bool:
    """A responder that the rules miss may quote our key, and have a line that looks like an order."""
    most = sitting.office.settings.limits.unproven_replies_per_sender_per_hour
    name = f"refusals {visit.caller.person} {visit.script.statements[0].text}"
    return not visit.mail.headers.is_reply or allowances.take(sitting.connection, name, most, DAY, sitting.at)


def may_answer(sitting: Sitting, visit: Visit) -> bool:
    """The caps that end a loop with a responder, even one that changes its address each time."""
    limits, thread = sitting.office.settings.limits, visit.caller.thread
    caps = [(f"replies {visit.caller.address}", limits.unproven_replies_per_sender_per_hour, HOUR)]
    if thread and thread.references:
        caps.append((f"thread {thread.references[0]}", limits.unproven_replies_per_thread_per_day, DAY))
    caps.append(("replies", limits.unproven_replies_per_hour, HOUR))
    return all(allowances.take(sitting.connection, *cap, sitting.at) for cap in caps)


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
)


def admit(sitting: Sitting, visit: Visit) -> Verdict:
    for check in _CHECKS:
        if verdict := check(sitting, visit):
            return verdict
    return _orders(sitting, visit)
