"""Posts that are to go to a forum. Each forum takes its own in order, and none waits for another."""

from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, bindparam, exists, insert, select, update

from gateway.storage import documents
from gateway.storage.leases import LEASE, holder
from gateway.storage.tables import campaigns, forum_posts


class Part(Struct):
    """One post of a digest."""

    external_id: str
    title: str
    text: str
    pictures: dict[str, str]  # from the name to upload it by, to the name that it is kept under


class Waiting(Struct):
    id: int
    campaign: int
    forum: str
    edition: int
    created: datetime
    attempts: int
    maybe_sent: bool  # an earlier attempt may have got through
    slug: str
    part: Part


_posts, _ahead = forum_posts.c, forum_posts.alias().c
_READY = (
    select(*_posts["id", "campaign", "forum", "edition", "created", "attempts", "maybe_sent"])
    .add_columns(campaigns.c.slug, _posts.document, _posts.format)
    .join(campaigns)
    .where(_posts.due <= bindparam("now"))
    .where(
        ~exists().where(
            _ahead.campaign == _posts.campaign,
            _ahead.forum == _posts.forum,
            _ahead.id < _posts.id,
            _ahead.due.is_not(None),
        )
    )
    .order_by(_posts.attempts, _posts.id)
    .limit(1)
)


def add(connection: Connection, campaign: int, forum: str, edition: int, part: Part, now: datetime) -> None:
    fresh = {"created": now, "due": now, "attempts": 0, "maybe_sent": False, "error": ""}
    which = {"campaign": campaign, "forum": forum, "edition": edition}
    connection.execute(insert(forum_posts).values(**documents.columns(part), **which, **fresh))


def has_ready(connection: Connection, now: datetime) -> bool:
    return connection.execute(_READY, {"now": now}).first() is not None


def lease(connection: Connection, now: datetime) -> Waiting | None:
    """From here on it counts as maybe sent, which is all that anyone would know after a crash."""
    row = connection.execute(_READY.with_for_update(skip_locked=True, of=forum_posts), {"now": now}).first()
    if row is None:
        return None
    *columns, document, format = row
    columns.append(decoded(document, format))
    _change(connection, row.id, due=now + LEASE, leased_by=holder(), maybe_sent=True, attempts=row.attempts + 1)
    return Waiting(*columns)


def decoded(document: bytes, format: int) -> Part:
    return msgspec.json.decode(documents.upgraded("forum post", document, format), type=Part)


def first_posted_as(connection: Connection, post: Waiting) -> str | None:
    """The forum's id for the first part of the same digest."""
    query = select(_posts.posted_as).filter_by(campaign=post.campaign, forum=post.forum, edition=post.edition)
    posted_as: str | None = connection.scalar(query.order_by(_posts.id).limit(1))
    return posted_as


def mark_posted(connection: Connection, post: Waiting, posted_as: str) -> None:
    _change(connection, post.id, due=None, leased_by=None, error="", posted_as=posted_as)


def try_again(connection: Connection, post: Waiting, due: datetime, why: str, maybe_sent: bool) -> None:
    _change(connection, post.id, due=due, leased_by=None, error=why, maybe_sent=maybe_sent)


def give_up(connection: Connection, post: Waiting, why: str, *, with_later_parts: bool) -> None:
    same_digest = update(forum_posts).filter_by(campaign=post.campaign, forum=post.forum, edition=post.edition)
    parts = _posts.id >= post.id if with_later_parts else _posts.id == post.id
    connection.execute(same_digest.where(parts).values(due=None, leased_by=None, error=why))


def _change(connection: Connection, id: int, **values: object) -> None:
    connection.execute(update(forum_posts).where(_posts.id == id).values(values))
