"""What we have to say to members of a forum. A message waits here until a poll's answers are put into posts.

Its row then stays, since a reply to that post must be understood as a reply to this message.
"""

from collections.abc import Collection
from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Select, delete, insert, select, update

from digests.document import Document
from engine.core.events import Event
from gateway.identity import Identity
from gateway.messages import ReplyContext
from gateway.storage import documents, notices
from gateway.storage.tables import forum_messages

EVERYONE = ""  # as the member of a message in a thread

_ROW = forum_messages.c
_MOST_REMEMBERED = 40


class Content(Struct, omit_defaults=True):
    context: ReplyContext = ReplyContext()
    document: Document | None = None  # None once it is in a post, or if private, once that is sent
    files: dict[str, bytes] = {}
    events: list[Event] = []  # that it tells in a thread, so that the news need not
    asks: bool = False  # for an answer, which in a thread must be addressed to us


class ForumMessage(Struct):
    id: int
    member: str
    thread: str  # empty if it is private
    reference: str | None
    posted_as: str | None
    posted: datetime | None
    content: Content


def ticket_of(id: int) -> str:
    return f"forum message {id}"


def add(
    connection: Connection, to: Identity, thread: str, content: Content, now: datetime, reference: str | None = None
) -> int:
    row = {"channel": to.channel, "member": to.handle, "thread": thread, "created": now, "reference": reference}
    adding = insert(forum_messages).values(**row, **documents.columns(content)).returning(_ROW.id)
    id: int = connection.execute(adding).scalar_one()
    return id


def waiting(connection: Connection, channel: str) -> list[ForumMessage]:
    return _messages(connection, select(forum_messages).filter_by(channel=channel, reference=None).order_by(_ROW.id))


def put_into(connection: Connection, messages: Collection[ForumMessage], reference: str) -> None:
    for message in messages:
        kept = None if message.thread else message.content.document
        rest = documents.columns(Content(message.content.context, kept))
        connection.execute(update(forum_messages).filter_by(id=message.id).values(reference=reference, **rest))


def mark_posted(connection: Connection, reference: str, posted_as: str, now: datetime) -> None:
    carried = _messages(connection, select(forum_messages).filter_by(reference=reference))
    for message in carried:
        rest = documents.columns(Content(message.content.context))
        connection.execute(
            update(forum_messages).filter_by(id=message.id).values(posted_as=posted_as, posted=now, **rest)
        )
    notices.mark_delivered(connection, [ticket_of(message.id) for message in carried], now)


def take_unsent(connection: Connection, member: Identity) -> list[ForumMessage]:
    """Removes the private messages that have not reached them, and gives those, oldest first."""
    unsent = {"channel": member.channel, "member": member.handle, "thread": "", "posted": None}
    messages = _messages(connection, select(forum_messages).filter_by(**unsent).order_by(_ROW.id))
    connection.execute(delete(forum_messages).where(_ROW.id.in_([message.id for message in messages])))
    return messages


def mark_unreachable(connection: Connection, reference: str) -> None:
    for id in connection.scalars(select(_ROW.id).filter_by(reference=reference)).all():
        notices.mark_unreachable(connection, ticket_of(id))


def posted_to(connection: Connection, member: Identity, until: datetime) -> list[ForumMessage]:
    """The latest, newest first."""
    query = select(forum_messages).filter_by(channel=member.channel, member=member.handle).where(_ROW.posted <= until)
    return _messages(connection, query.order_by(_ROW.id.desc()).limit(_MOST_REMEMBERED))


def _messages(connection: Connection, query: Select[*tuple[object, ...]]) -> list[ForumMessage]:
    return [
        ForumMessage(
            *(row.id, row.member, row.thread, row.reference, row.posted_as, row.posted),
            msgspec.json.decode(documents.upgraded("forum message", row.document, row.format), type=Content),
        )
        for row in connection.execute(query)
    ]
