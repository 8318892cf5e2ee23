"""The caps that end a loop with a responder that the rules for machines miss."""

from engine.core.orders.requests import Confirm
from gateway.channels.mail.intake.incoming import IncomingMail
from gateway.channels.mail.outgoing import quota
from gateway.orders.transaction import GameTransaction
from gateway.storage import members, rate_limits
from gateway.storage.rate_limits import DAY, HOUR

_LONG_CONVERSATION = 8  # references


def may_answer(transaction: GameTransaction, incoming: IncomingMail, *, is_joining: bool = False) -> bool:
    """For mail that is unproven or has no order: so many replies to a sender, in a thread, and overall.

    Each kind of sender is counted apart, and so is asking to join, so that none can starve another.
    """
    settings, requester = transaction.app.settings, incoming.requester
    limits, sender = settings.limits, _kind_of_sender(transaction, incoming)
    kind = f"{sender} joining" if is_joining else sender
    caps = [(f"replies {kind} {requester.identity}", limits.unproven_replies_per_sender_per_hour, HOUR)]
    if requester.thread and requester.thread.references:
        who = "" if sender == "stranger" else requester.person  # a responder may change its address each time
        caps.append(
            (f"thread {kind} {who} {requester.thread.references[0]}", limits.unproven_replies_per_thread_per_day, DAY)
        )
    caps.append((f"replies {kind}", limits.unproven_replies_per_hour, HOUR))
    if sender == "stranger" and (share := quota.share_of(settings, quota.FOR_STRANGERS)):
        caps.append((f"daily replies {kind}", (share + 1) // 2, DAY))  # any more would only pile up unsent
    return all(rate_limits.take(transaction.connection, *cap, transaction.at) for cap in caps)


def _kind_of_sender(transaction: GameTransaction, incoming: IncomingMail) -> str:
    """Anyone can get a key or follow a campaign, so neither puts them with the players."""
    roles = {member.role for member in members.of_person(transaction.connection, incoming.requester.person)}
    standing = "member" if roles & {"player", "referee"} else "invited" if "invited" in roles else ""
    if incoming.requester.proof != "none":
        return f"proven {standing}"
    return standing or ("follower" if roles else "stranger")


def may_refuse_again(transaction: GameTransaction, incoming: IncomingMail, order: str) -> bool:
    """A responder may quote our key, and have a line that looks like an order."""
    requester, most = incoming.requester, transaction.app.settings.limits.unproven_replies_per_sender_per_hour
    name = f"refusals {requester.proof} {requester.person} {order}"
    return not _answers_us(incoming) or rate_limits.take(transaction.connection, name, most, DAY, transaction.at)


def times_repeated(transaction: GameTransaction, incoming: IncomingMail) -> int:
    """How often today this reply has come word for word, if it may be a responder's whose line is a good order.

    Such a one has other words around that line, or answers each of our answers in turn.
    """
    script, context = incoming.script, incoming.requester.context
    if not _answers_us(incoming) or not (
        script.ignored_lines or len(incoming.mail.headers.references) > _LONG_CONVERSATION
    ):
        return 0
    orders = [(statement.text, statement.block) for statement in script.statements]
    text = " ".join(ignored.text[:200] for ignored in script.ignored_lines[:20])
    words = [word for word in text.split() if not any(map(str.isdigit, word))]  # a ticket's number or a time may vary
    hold = context.hold if any(isinstance(statement.action, Confirm) for statement in script.statements) else None
    name = f"repeats {incoming.requester.person} {context.campaign} {context.about.battle} {hold} {orders} {words}"
    return rate_limits.use(transaction.connection, name, DAY, transaction.at)[0]


def _answers_us(incoming: IncomingMail) -> bool:
    return incoming.mail.headers.is_reply or incoming.requester.context.campaign is not None
