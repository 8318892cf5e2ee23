"""Work that needs drawing. It is queued, so that it never holds the write lock or keeps an order waiting."""

from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from gateway.identity import Identity
from gateway.messages import Thread
from gateway.storage import documents
from gateway.storage.leases import LEASE, holder
from gateway.storage.tables import jobs


class PublishEdition(Struct, tag="edition"):
    campaign: int
    entry: int


class Request(Struct, kw_only=True):
    campaign: int
    to: str
    thread: Thread | None  # of the message that asked

    @property
    def asker(self) -> Identity:
        return Identity.parse(self.to)


class SendMap(Request, tag="map"): ...


class SendDigest(Request, tag="digest"):
    format: str | None


class SendBattlePost(Request, tag="battle"):
    battle: int
    format: str


Job = PublishEdition | SendMap | SendDigest | SendBattlePost

_JOB = msgspec.json.Decoder(Job)
_READY = select(*jobs.c["id", "document", "format"]).where(jobs.c.due <= bindparam("now")).order_by(jobs.c.id).limit(1)


def add(connection: Connection, job: Job, now: datetime) -> None:
    connection.execute(insert(jobs).values(due=now, **documents.columns(job)))


def has_ready(connection: Connection, now: datetime) -> bool:
    return connection.execute(_READY, {"now": now}).first() is not None


def lease(connection: Connection, now: datetime) -> tuple[int, Job] | None:
    """A job that fails is tried again when its lease ends."""
    row = connection.execute(_READY.with_for_update(skip_locked=True), {"now": now}).first()
    if row is None:
        return None
    connection.execute(update(jobs).where(jobs.c.id == row.id).values(due=now + LEASE, leased_by=holder()))
    return row.id, _decoded(row.document, row.format)


def every(connection: Connection) -> list[Job]:
    return [_decoded(*row) for row in connection.execute(select(*jobs.c["document", "format"]).order_by(jobs.c.id))]


def earlier_than(connection: Connection, id: int) -> list[Job]:
    return [_decoded(*row) for row in connection.execute(select(*jobs.c["document", "format"]).where(jobs.c.id < id))]


def _decoded(document: bytes, format: int) -> Job:
    return _JOB.decode(documents.upgraded("job", document, format))


def put_off(connection: Connection, id: int, until: datetime) -> None:
    connection.execute(update(jobs).where(jobs.c.id == id).values(due=until, leased_by=None))


def finish(connection: Connection, id: int) -> bool:
    """False if another process has finished it, so that what was drawn must not be sent."""
    return connection.execute(delete(jobs).where(jobs.c.id == id)).rowcount == 1
