"""An edited post is never run again. Its author is told so, if the edit would have changed their orders (C56)."""

from gateway.channels.forum.intake import stored_posts
from gateway.channels.forum.intake.answering import requester_of
from gateway.channels.forum.intake.incoming import IncomingPost, examine
from gateway.channels.forum.intake.stored_posts import SOURCE
from gateway.messages import Message, public
from gateway.orders.interpretation import interpret
from gateway.orders.transaction import GameTransaction
from gateway.storage import inbox, rate_limits
from gateway.storage.inbox import Verdict


def note_edit(transaction: GameTransaction, edited: IncomingPost) -> Verdict:
    connection, stored = transaction.connection, edited.stored
    first = inbox.with_key(connection, SOURCE, stored.key)
    if first is None or first.raw is None:
        return Verdict("an edit of a post that is no longer kept")
    original = examine(transaction.app, connection, edited.row, stored_posts.decoded(first.raw))
    if _orders_in(transaction, original) == _orders_in(transaction, edited):
        return Verdict("an edit that changes no order")
    most = transaction.app.settings.limits.unproven_replies_per_sender_per_hour
    if rate_limits.take(connection, f"edits {stored.identity}", most, rate_limits.HOUR, transaction.now):
        requester = requester_of(transaction, edited)
        facts = public(was_for_us=first.note != "chat")
        transaction.send(requester.identity, Message("edited", [facts], thread=requester.thread))
    return Verdict("an edit, which is not run")


def _orders_in(transaction: GameTransaction, incoming: IncomingPost) -> list[object]:
    if not incoming.is_for_us:
        return []
    meant = interpret(transaction, requester_of(transaction, incoming), incoming.script)
    orders = [
        (one.text.casefold().split(), one.block) for one in (*incoming.script.statements, *meant.script.statements)
    ]
    return [*orders, meant.understanding.choice] if orders or meant.understanding.choice is not None else []
