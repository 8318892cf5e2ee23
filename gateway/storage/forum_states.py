"""What we remember of each forum from one visit to the next: the login, how far we have read, and what we have told."""

from datetime import datetime
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, or_, select, update

from gateway.settings.forums import Forum
from gateway.storage import documents
from gateway.storage.leases import LEASE, holder
from gateway.storage.tables import forum_states
from gateway.storage.upserts import upsert

_ROW = forum_states.c


class Login(Struct):
    """Of one account. Whoever leases its row is the only one who talks to that forum."""

    session: dict[str, Any] = {}
    polled: datetime | None = None  # when the last poll began, good or bad
    resting_until: datetime | None = None  # at the forum's own request
    refused: str = ""  # a signature of the password that the forum has refused
    why_refused: str = ""


class Feed(Struct):
    """A thread, or our private messages."""

    read_at: datetime  # all that was there by then is in the inbox
    site: str
    place: dict[str, Any] | None = None  # None until the forum has first been reached
    known: dict[str, str] = {}  # the version of each post that has been read
    writers: list[str] = []  # the members who last wrote, newest first
    failing_since: datetime | None = None
    obstacle: str = ""
    why: str = ""
    is_reported: bool = False  # the referees have been told that it fails

    @property
    def may_hide_orders(self) -> bool:
        """Nobody can write to an account that may not use private messages."""
        return self.obstacle != "no_messages"


class Told(Struct):
    """What one thread has been told of its campaign."""

    entry: int  # the news of all up to this one has been posted
    standing_entry: int = 0  # that the standing post shows
    standing_hash: str = ""
    standing_id: str = ""
    standing_url: str = ""


State = TypeVar("State", Login, Feed, Told)


def thread_of(forum: Forum) -> str:
    return f"thread {forum.channel} {forum.thread}"


def inbox_of(forum: Forum) -> str:
    return f"inbox {forum.channel}"


def told_in(forum: Forum) -> str:
    return f"told {forum.channel} {forum.thread} {forum.campaign.lower()}"


def read(connection: Connection, name: str, kind: type[State]) -> State | None:
    row = connection.execute(select(_ROW.document, _ROW.format).where(_ROW.name == name)).first()
    return msgspec.json.decode(documents.upgraded("forum state", *row), type=kind) if row else None


def feeds_of(connection: Connection, forum: Forum) -> list[Feed]:
    return [feed for name in (thread_of(forum), inbox_of(forum)) if (feed := read(connection, name, Feed))]


def write(connection: Connection, name: str, state: Login | Feed | Told) -> None:
    columns = documents.columns(state)
    adding = upsert(connection.dialect.name, forum_states).values(name=name, **columns)
    connection.execute(adding.on_conflict_do_update(index_elements=["name"], set_=columns))


def lease(connection: Connection, name: str, now: datetime) -> Login | None:
    """None while another process has it."""
    fresh = upsert(connection.dialect.name, forum_states).values(name=name, **documents.columns(Login()))
    connection.execute(fresh.on_conflict_do_nothing())
    free = update(forum_states).where(_ROW.name == name, or_(_ROW.leased_by.is_(None), _ROW.due <= now))
    is_ours = connection.execute(free.values(due=now + LEASE, leased_by=holder())).rowcount
    return read(connection, name, Login) if is_ours else None


def renew(connection: Connection, name: str, now: datetime) -> bool:
    """False if the lease has run out and gone to another process."""
    own = update(forum_states).filter_by(name=name, leased_by=holder())
    return bool(connection.execute(own.values(due=now + LEASE)).rowcount)


def release(connection: Connection, name: str, login: Login) -> None:
    own = update(forum_states).filter_by(name=name, leased_by=holder())
    connection.execute(own.values(due=None, leased_by=None, **documents.columns(login)))
