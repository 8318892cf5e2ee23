"""Posts and private messages that are to go to a forum. Each thread and each member has a queue of its own."""

from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Select, delete, exists, insert, select, update

from gateway.storage import documents
from gateway.storage.leases import LEASE, holder
from gateway.storage.tables import campaigns, forum_posts


class Part(Struct, omit_defaults=True):
    """One post."""

    external_id: str  # its reference, by which it is looked for before a retry
    title: str
    text: str
    pictures: dict[str, str]  # from the name to upload it by, to the name that it is kept under
    files: dict[str, bytes] = {}  # pictures that are kept nowhere else, until it is posted
    purpose: Literal["digest", "answers", "standing", "edit"] = "digest"
    replaces: str = ""  # the id of the post that an edit is for


class Queue(Struct, frozen=True):
    campaign: int | None  # None for private messages
    forum: str  # the name of the campaign's entry in the settings; for private messages, their channel
    recipient: str = ""


class QueuedPost(Struct):
    id: int
    queue: Queue
    slug: str | None
    edition: int
    created: datetime
    attempts: int
    maybe_sent: bool  # an earlier attempt may have got through
    obstacle: str  # that the last attempt met
    posted_as: str | None
    part: Part


_posts, _ahead = forum_posts.c, forum_posts.alias().c
_ALL = select(forum_posts, campaigns.c.slug).outerjoin(campaigns)
_FIRST_IN_EACH_QUEUE = _ALL.where(
    ~exists().where(
        _ahead.campaign.is_not_distinct_from(_posts.campaign),
        _ahead.forum == _posts.forum,
        _ahead.recipient == _posts.recipient,
        _ahead.id < _posts.id,
        _ahead.due.is_not(None),
    )
)


def add(connection: Connection, queue: Queue, part: Part, now: datetime, edition: int = 0) -> None:
    fresh = {"created": now, "due": now, "attempts": 0, "maybe_sent": False, "error": "", "edition": edition}
    connection.execute(insert(forum_posts).values(**documents.columns(part), **msgspec.structs.asdict(queue), **fresh))


def ready(connection: Connection, now: datetime) -> list[QueuedPost]:
    """Those whose turn it is. What has failed least goes first, and a thread before private messages."""
    query = _FIRST_IN_EACH_QUEUE.where(_posts.due <= now)
    return _queued(connection, query.order_by(_posts.attempts, _posts.recipient != "", _posts.id))


def digests_before(connection: Connection, post: QueuedPost) -> list[QueuedPost]:
    same_queue = (_posts.campaign == post.queue.campaign, _posts.forum == post.queue.forum)
    return _queued(connection, _ALL.where(*same_queue, _posts.edition.between(1, post.edition - 1)).order_by(_posts.id))


def is_held_up(connection: Connection, queue: Queue) -> bool:
    """Whether a post in it has been tried, and waits to be tried again."""
    query = (
        select(_posts.id).filter_by(**msgspec.structs.asdict(queue)).where(_posts.due.is_not(None), _posts.attempts > 0)
    )
    return connection.execute(query.limit(1)).first() is not None


def meeting_obstacles(connection: Connection) -> list[QueuedPost]:
    return _queued(connection, _ALL.where(_posts.obstacle != "", _posts.due.is_not(None)))


def with_id(connection: Connection, id: int) -> QueuedPost | None:
    return next(iter(_queued(connection, _ALL.where(_posts.id == id))), None)


def _queued(connection: Connection, query: Select[*tuple[object, ...]]) -> list[QueuedPost]:
    return [
        QueuedPost(
            row.id,
            Queue(row.campaign, row.forum, row.recipient),
            *(row.slug, row.edition, row.created, row.attempts, row.maybe_sent, row.obstacle, row.posted_as),
            msgspec.json.decode(documents.upgraded("forum post", row.document, row.format), type=Part),
        )
        for row in connection.execute(query)
    ]


def lease(connection: Connection, post: QueuedPost, now: datetime) -> bool:
    """From here on it counts as maybe sent, which is all that anyone would know after a crash."""
    leasing = update(forum_posts).where(_posts.id == post.id, _posts.due <= now, _posts.attempts == post.attempts)
    changes = {"due": now + LEASE, "leased_by": holder(), "maybe_sent": True, "attempts": post.attempts + 1}
    return bool(connection.execute(leasing.values(changes)).rowcount)


def first_posted_as(connection: Connection, post: QueuedPost) -> str | None:
    """The forum's id for the first part of the same digest."""
    query = select(_posts.posted_as).filter_by(
        campaign=post.queue.campaign, forum=post.queue.forum, edition=post.edition
    )
    posted_as: str | None = connection.scalar(query.order_by(_posts.id).limit(1)) if post.edition else None
    return posted_as


def mark_posted(connection: Connection, post: QueuedPost, posted_as: str) -> None:
    """Only a digest is needed again: for its later parts, and to take its pictures out."""
    if post.part.purpose == "digest":
        _change(connection, post.id, due=None, leased_by=None, error="", obstacle="", posted_as=posted_as)
    else:
        connection.execute(delete(forum_posts).where(_posts.id == post.id))


def rewrite(connection: Connection, post: QueuedPost, part: Part) -> None:
    _change(connection, post.id, **documents.columns(part))


def try_again(
    connection: Connection, post: QueuedPost, due: datetime, why: str, *, maybe_sent: bool, obstacle: str = ""
) -> None:
    _change(connection, post.id, due=due, leased_by=None, error=why, maybe_sent=maybe_sent, obstacle=obstacle)


def give_up(connection: Connection, post: QueuedPost, why: str, *, with_later_parts: bool) -> None:
    same_digest = (_posts.campaign == post.queue.campaign) & (_posts.forum == post.queue.forum)
    later = same_digest & (_posts.edition == post.edition) & (_posts.id >= post.id)
    parts = later if with_later_parts and post.edition else _posts.id == post.id
    connection.execute(update(forum_posts).where(parts).values(due=None, leased_by=None, error=why))


def drop_all(connection: Connection, queue: Queue) -> None:
    connection.execute(delete(forum_posts).filter_by(**msgspec.structs.asdict(queue)))


def _change(connection: Connection, id: int, **values: object) -> None:
    connection.execute(update(forum_posts).where(_posts.id == id).values(values))
