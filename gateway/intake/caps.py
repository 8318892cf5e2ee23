"""The caps that end a loop with a responder that the rules for machines miss."""

from engine.core.orders.requests import Confirm
from gateway.desk.sitting import Sitting
from gateway.intake.visit import Visit
from gateway.storage import allowances, people
from gateway.storage.allowances import DAY, HOUR

_LONG_CONVERSATION = 8  # references


def may_answer(sitting: Sitting, visit: Visit) -> bool:
    """For mail that is unproven or has no order: so many replies to a sender, in a thread, and overall.

    Proven mail, mail in a member's name and strangers' mail are counted apart, so that none can starve another.
    """
    limits, caller = sitting.office.settings.limits, visit.caller
    is_member = bool(people.memberships(sitting.connection, caller.person))
    kind = "proven" if caller.proof != "none" else "member" if is_member else "stranger"
    caps = [(f"replies {kind} {caller.address}", limits.unproven_replies_per_sender_per_hour, HOUR)]
    if caller.thread and caller.thread.references:
        who = "" if kind == "stranger" else caller.person  # a responder may change its address each time
        caps.append(
            (f"thread {kind} {who} {caller.thread.references[0]}", limits.unproven_replies_per_thread_per_day, DAY)
        )
    caps.append((f"replies {kind}", limits.unproven_replies_per_hour, HOUR))
    return all(allowances.take(sitting.connection, *cap, sitting.at) for cap in caps)


def may_refuse_again(sitting: Sitting, visit: Visit) -> bool:
    """A responder may quote our key, and have a line that looks like an order."""
    caller, most = visit.caller, sitting.office.settings.limits.unproven_replies_per_sender_per_hour
    name = f"refusals {caller.proof} {caller.person} {visit.script.statements[0].text}"
    return not _answers_us(visit) or allowances.take(sitting.connection, name, most, DAY, sitting.at)


def times_repeated(sitting: Sitting, visit: Visit) -> int:
    """How often today this reply has come word for word, if it may be a responder's whose line is a good order.

    Such a one has other words around that line, or answers each of our answers in turn.
    """
    script, context = visit.script, visit.caller.context
    if not _answers_us(visit) or not (script.asides or len(visit.mail.headers.references) > _LONG_CONVERSATION):
        return 0
    orders = [(statement.text, statement.block) for statement in script.statements]
    text = " ".join(aside.text[:200] for aside in script.asides[:20])
    words = [word for word in text.split() if not any(map(str.isdigit, word))]  # a ticket's number or a time may vary
    hold = context.hold if any(isinstance(statement.action, Confirm) for statement in script.statements) else None
    name = f"repeats {visit.caller.person} {context.campaign} {context.about.battle} {hold} {orders} {words}"
    return allowances.use(sitting.connection, name, DAY, sitting.at)[0]


def _answers_us(visit: Visit) -> bool:
    return visit.mail.headers.is_reply or visit.caller.context.campaign is not None
