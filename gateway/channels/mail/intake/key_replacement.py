"""A reply that also went to someone else has shown them its keys. Those are replaced, and all else stays as it is."""

from collections.abc import Callable

from engine.core.orders.requests import Confirm
from gateway.channels.mail.intake.caps import may_answer
from gateway.channels.mail.intake.incoming import IncomingMail
from gateway.messages import Message, private
from gateway.orders import replies
from gateway.orders.held_orders import statements_of
from gateway.orders.transaction import GameTransaction
from gateway.storage import holds, people
from gateway.storage.inbox import Verdict

_MOST_NAMED = 3


def replacing_shown_keys(transaction: GameTransaction, incoming: IncomingMail, admit: Callable[[], Verdict]) -> Verdict:
    keys, requester, connection = incoming.keys, incoming.requester, transaction.connection
    is_shown = bool(keys.shown_to) and incoming.mail.kind != "automatic"
    if is_shown:
        people.vary_keys(connection, requester.person)
        transaction.postscript = replies.KeyReplaced(keys.shown_to[:_MOST_NAMED], len(keys.shown_to[_MOST_NAMED:]))
    elif keys.replaced and requester.proof == "none":
        transaction.postscript = replies.KeyWasReplaced()
    verdict = admit()
    if is_shown and verdict.status == "done":  # a mail that is deferred needs its key once more
        people.revoke_only(connection, requester.person, keys.live)
        if transaction.postscript and may_answer(transaction, incoming):
            _answer(transaction, incoming, [])
    transaction.postscript = None
    return verdict


def confirming_with_a_replaced_key(transaction: GameTransaction, incoming: IncomingMail) -> Verdict | None:
    """The orders are still held, so they are shown again under a key that will release them."""
    replaced, statements = incoming.keys.replaced, incoming.script.statements
    if replaced is None or len(statements) != 1 or not isinstance(statements[0].action, Confirm):
        return None
    for hold in holds.find(transaction.connection, person=incoming.requester.person):
        held = hold.content
        if hold.id == replaced.hold and hold.lapses > transaction.at and not isinstance(held, holds.AddressChange):
            if may_answer(transaction, incoming):
                texts = [statement.text for statement in statements_of(held, None)]
                _answer(transaction, incoming, texts)
            return Verdict("confirm with a replaced key")
    return None


def _answer(transaction: GameTransaction, incoming: IncomingMail, held: list[str]) -> None:
    requester = incoming.requester
    context = (incoming.keys.replaced if held else None) or requester.context
    transaction.send(requester.identity, Message("key_replaced", [private(held=held)], None, context, requester.thread))
