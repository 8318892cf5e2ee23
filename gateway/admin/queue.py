"""What is stuck, and setting it going again or throwing it away."""

import email
import email.policy
from collections.abc import Callable
from datetime import datetime
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Executable, case, delete, literal, select, update

from gateway.errors import UserError
from gateway.orders.held_orders import statements_of
from gateway.service.readers import reader_for
from gateway.storage import forum_messages, forum_posts, holds, inbox, notices, people, rate_limits, tables

_IN, _OUT, _POSTS = tables.inbox.c, tables.outbox.c, tables.forum_posts.c


class Item(Struct):
    kind: str
    id: int
    who: str
    since: datetime | None
    until: datetime | None  # its next try, or when a hold lapses; None if nothing more happens by itself
    note: str
    is_in_hand: bool = False  # some process is sending it now
    is_held: bool = False  # a forum has it, and shows it only to its moderators


def stuck(connection: Connection, now: datetime) -> list[Item]:
    return [*_held(connection), *_incoming(connection), *_unsent(connection, now), *_posts(connection, now)]


def _held(connection: Connection) -> list[Item]:
    note = "waits for `confirm`"
    return [Item("held", hold.id, hold.person, None, hold.lapses, note) for hold in holds.find(connection)]


def _incoming(connection: Connection) -> list[Item]:
    query = select(*_IN["status", "id", "sender", "arrived", "due", "note"]).where(_IN.status != "done")
    return _items(connection, query.order_by(_IN.status, _IN.id))


def _unsent(connection: Connection, now: datetime) -> list[Item]:
    note = _OUT.kind + case((_OUT.error == "", ""), else_=": " + _OUT.error)
    query = select(literal("unsent"), *_OUT["id", "recipient", "created", "due"], note, _is_in_hand(_OUT, now))
    return _items(connection, query.where(_OUT.status != "sent").order_by(_OUT.id))


def _posts(connection: Connection, now: datetime) -> list[Item]:
    who = _POSTS.forum + case((_POSTS.recipient == "", ""), else_=":" + _POSTS.recipient)
    query = select(
        literal("post"),
        _POSTS.id,
        who,
        *_POSTS["created", "due", "error"],
        _is_in_hand(_POSTS, now),
        _POSTS.obstacle == "held",
    )
    return _items(connection, query.where(_POSTS.posted_as.is_(None)).order_by(_POSTS.id))


def _items(connection: Connection, query: Executable) -> list[Item]:
    return [Item(*row) for row in connection.execute(query)]


def _is_in_hand(columns: Any, now: datetime) -> ColumnElement[bool]:
    in_hand: ColumnElement[bool] = columns.leased_by.is_not(None) & (columns.due > now)
    return in_hand


def text_of(connection: Connection, item: Item) -> str:
    """It may hold sealed orders and reply keys."""
    match item.kind:
        case "held":
            (held,) = (hold.content for hold in holds.find(connection, person=item.who) if hold.id == item.id)
            if isinstance(held, holds.NewAddress):
                return "add address"
            if isinstance(held, holds.LinkCode | holds.LinkRequest):
                return f"link {held.address}"
            if isinstance(held, holds.PreferredAddress | holds.RemovedAddress):
                return f"{'use' if isinstance(held, holds.PreferredAddress) else 'remove'} address {held.address}"
            return "\n".join(statement.text for statement in statements_of(held, None))
        case "post":
            post = forum_posts.with_id(connection, item.id)
            return post.part.text if post else ""
        case "unsent":
            return _readable(connection.scalar(select(_OUT.raw).where(_OUT.id == item.id)), _our_text)
    stored = connection.execute(select(*_IN["raw", "source"]).where(_IN.id == item.id)).one()
    return _readable(stored.raw, reader_for(stored.source).text_of)


def _readable(raw: bytes | None, decode: Callable[[bytes], str]) -> str:
    try:
        return decode(raw or b"")
    except Exception:  # the reader may be what parked it
        return (raw or b"").decode(errors="replace").replace("=\r\n", "")


def _our_text(raw: bytes) -> str:
    mail = email.message_from_bytes(raw, policy=email.policy.default)
    body = mail.get_body(("plain",))
    return f"Subject: {mail['Subject']}\n\n{body.get_content() if body else ''}"


def release(connection: Connection, item: Item, now: datetime) -> None:
    """Make it due. Incoming mail counts from now (C9), and what was given up gets its full patience again."""
    if item.kind == "held":
        raise UserError(
            f"Only {item.who} can release held orders, by replying `confirm`. To act for them, use `order`."
        )
    since = now if item.until is None else item.since
    if item.kind == "unsent":
        message = update(tables.outbox).where(_OUT.id == item.id, _OUT.status != "sent", ~_is_in_hand(_OUT, now))
        connection.execute(message.values(status="unsent", due=now, created=since))
    elif item.kind == "post":
        post = update(tables.forum_posts).where(_POSTS.id == item.id, ~_is_in_hand(_POSTS, now))
        # Discord cannot be asked whether it has a post, so naming one that was given up is the host's word for it.
        is_unsure = _POSTS.maybe_sent & literal(item.until is not None or not item.who.startswith("Discord"))
        post = post.where(_POSTS.posted_as.is_(None))
        connection.execute(post.values(due=now, created=since, maybe_sent=is_unsure, obstacle=""))
    elif item.kind != "waiting":
        if item.kind == "deferred":
            rate_limits.renew(connection, f"mails {people.person_at(connection, item.who)}")
        inbox.mark(connection, {item.id: inbox.Verdict(inbox.RETRIED, "waiting", now)})


def drop(connection: Connection, item: Item) -> None:
    if item.is_in_hand:
        raise UserError(f"{item.kind} {item.id} is being sent just now. Look again in a moment.")
    if item.kind == "held":
        holds.remove(connection, item.id)
    elif item.kind == "unsent":
        unsent = delete(tables.outbox).where(_OUT.id == item.id, _OUT.status != "sent")
        for message_id in connection.scalars(unsent.returning(_OUT.message_id)).all():
            notices.mark_unreachable(connection, message_id)  # or a deadline would wait for it for ever
    elif item.kind == "post":
        if post := forum_posts.with_id(connection, item.id):
            forum_messages.mark_unreachable(connection, post.part.external_id)
        connection.execute(delete(tables.forum_posts).where(_POSTS.id == item.id))
    else:
        inbox.mark(connection, {item.id: inbox.Verdict(inbox.DROPPED)})
        inbox.forget_raw(connection, item.id)


def is_safe_in_bulk(item: Item) -> bool:
    """Others must be named: a hold is its owner's to release, and a post that is given up or held might come twice."""
    return item.kind != "held" and not (item.kind == "post" and (item.until is None or item.is_held))
