"""What has come in, by any channel. A row outlives its raw bytes, so that what comes twice acts once."""

import hashlib
import re
from datetime import datetime
from itertools import accumulate
from typing import Literal, NamedTuple

from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, func, select, update
from sqlalchemy.sql.dml import ReturningInsert

from gateway.identity import Identity
from gateway.storage.arrivals import Arrival
from gateway.storage.prepared import PreparedInsert
from gateway.storage.tables import inbox
from gateway.storage.upserts import upsert
from parser.mail.model import Headers

Status = Literal["waiting", "deferred", "parked", "done"]

RETRIED, DROPPED, CAME_AGAIN = "retried", "dropped by the host", "came again"

_FINGERPRINT_BYTES = 20
_MOST_NAMESAKES = 200
_TRACE_HEADERS = re.compile(rb"\A(?:(?:From |Received:|Return-Path:|Delivered-To:|X-Original-To:|[ \t]).*\n)*+", re.I)
_COLUMNS = inbox.c["id", "sender", "envelope_sender", "recipient", "source", "status", "due", "oversize", "raw"]
IS_READY = inbox.c.due.is_not(None) & ((inbox.c.status == "waiting") | (inbox.c.due <= bindparam("now")))
_IN_TURN = (inbox.c.due, inbox.c.id)
_READY = select(inbox.c.id, func.length(inbox.c.raw)).where(IS_READY).order_by(*_IN_TURN).limit(bindparam("most"))
_AMONG = inbox.c.id.in_(bindparam("ids", expanding=True))
_REUSES_ID = func.length(inbox.c.fingerprint) > _FINGERPRINT_BYTES
MUST_GO_ALONE = (inbox.c.attempts > 0) | _REUSES_ID | (inbox.c.note == RETRIED)
FETCH = (
    select(*_COLUMNS, inbox.c.attempts, _REUSES_ID, inbox.c.note == RETRIED)
    .where(_AMONG, inbox.c.due.is_not(None))
    .order_by(*_IN_TURN)
)
_FIRST_DUE = select(func.min(inbox.c.due)).where(IS_READY)
_MARK = update(inbox).where(inbox.c.id == bindparam("mail"))
_DUES = select(inbox.c.id, inbox.c.due).where(_AMONG).with_for_update()


class Verdict(NamedTuple):
    """What became of a message."""

    note: str
    status: Status = "done"
    due: datetime | None = None
    summary: bytes | None = None


class StoredMessage(Struct):
    id: int
    sender: str  # an identity
    envelope_sender: str | None
    recipient: str
    source: str
    status: Status
    due: datetime
    oversize: bool
    raw: bytes
    attempts: int = 0  # in which the process died
    reuses_id: bool = False  # of an earlier mail from its sender
    is_retried: bool = False

    @property
    def goes_alone(self) -> bool:
        """If a process died over it, or if it must be compared with what came before it."""
        return bool(self.attempts or self.reuses_id or self.is_retried)

    @property
    def size(self) -> int:
        return len(self.raw)

    @property
    def is_from_mailbox(self) -> bool:
        return self.source in ("imap", "junk")


class Progress(NamedTuple):
    id: int
    status: Status
    note: str
    raw: bytes | None


class Namesake(NamedTuple):
    """Another mail with the same sender and Message-ID."""

    id: int
    arrived: datetime
    summary: bytes | None


def _adding(dialect: str) -> ReturningInsert[int]:
    """A mail that has come before is not stored again, but it is no longer junk once it has come another way."""
    add = upsert(dialect, inbox)
    return add.on_conflict_do_update(
        index_elements=["fingerprint"], set_={"source": add.excluded.source}, where=inbox.c.source == "junk"
    ).returning(inbox.c.id)


_ADD = PreparedInsert(_adding)


def add(connection: Connection, arrival: Arrival, headers: Headers, now: datetime) -> None:
    """The very same bytes are stored once. Another mail with a known Message-ID is left for the worker to judge."""
    arrived, fingerprint = min(arrival.arrived or now, now), _fingerprint(arrival.raw, headers)
    row = {
        "fingerprint": fingerprint,
        "sender": storable(headers.sender),
        "envelope_sender": arrival.envelope_sender and storable(arrival.envelope_sender),
        "recipient": storable(arrival.recipient),
        "source": arrival.source,
        "arrived": arrived,
        "status": "waiting",
        "due": arrived,
        "note": "",
        "oversize": arrival.size > 0,
        "raw": arrival.raw,
    }
    if _ADD.run(connection, row) is None and headers.message_id:
        content = _content_hash(arrival.raw)
        first = connection.scalar(select(inbox.c.raw).where(inbox.c.fingerprint == fingerprint))
        if first is None or _content_hash(first) != content:
            _ADD.run(connection, row | {"fingerprint": fingerprint + content})


def add_once(connection: Connection, source: str, sender: Identity, key: str, raw: bytes, at: datetime) -> int | None:
    """For a channel that has its own name for each message. Gives the row's id, or None if that `key` has come."""
    row = {"fingerprint": _fingerprint_of_key(source, key), "sender": storable(str(sender)), "source": source}
    rest = {"recipient": "", "arrived": at, "status": "waiting", "due": at, "note": "", "oversize": False, "raw": raw}
    added = _ADD.run(connection, row | rest)
    return added[0] if added else None


def with_key(connection: Connection, source: str, key: str) -> Progress | None:
    is_it = inbox.c.fingerprint == _fingerprint_of_key(source, key)
    row = connection.execute(select(*inbox.c["id", "status", "note", "raw"]).where(is_it)).first()
    return Progress(*row) if row else None


def _fingerprint_of_key(source: str, key: str) -> bytes:
    return hashlib.sha256(f"{source}\0{key}".encode(errors="replace")).digest()[:_FINGERPRINT_BYTES]


def _fingerprint(raw: bytes, headers: Headers) -> bytes:
    """The sender is part of it, so that a stranger cannot use up someone's Message-ID."""
    identity = headers.message_id.encode(errors="replace") or _without_traces(raw)
    return hashlib.sha256(headers.sender.encode(errors="replace") + b"\n" + identity).digest()[:_FINGERPRINT_BYTES]


def _content_hash(raw: bytes) -> bytes:
    return hashlib.sha256(_without_traces(raw)).digest()[:_FINGERPRINT_BYTES]


def _without_traces(raw: bytes) -> bytes:
    return _TRACE_HEADERS.sub(b"", raw.replace(b"\r\n", b"\n"), 1)


def with_same_id(connection: Connection, id: int) -> list[Namesake]:
    """Those that have been dealt with, or deferred: a later fingerprint is the first one's, with more behind it."""
    first = connection.execute(select(inbox.c.fingerprint).where(inbox.c.id == id)).scalar_one()[:_FINGERPRINT_BYTES]
    query = select(*inbox.c["id", "arrived", "summary"]).where(
        inbox.c.fingerprint.between(first, first + b"\xff" * _FINGERPRINT_BYTES),
        inbox.c.id != id,
        inbox.c.summary.is_not(None) | (inbox.c.status.in_(("done", "deferred")) & (inbox.c.fingerprint == first)),
        inbox.c.note.not_in((DROPPED, CAME_AGAIN)),
    )
    return [Namesake(*row) for row in connection.execute(query.order_by(inbox.c.id.desc()).limit(_MOST_NAMESAKES))]


def raw_of(connection: Connection, id: int) -> bytes | None:
    raw: bytes | None = connection.scalar(select(inbox.c.raw).where(inbox.c.id == id))
    return raw


def storable(text: str) -> str:
    """PostgreSQL takes neither NUL nor a lone surrogate."""
    return text.replace("\0", "").encode(errors="replace").decode()


def next_ready(connection: Connection, now: datetime, most: int, most_bytes: int) -> list[StoredMessage]:
    """The oldest mails that wait their turn: always the first, and as many more as fit."""
    sizes = connection.execute(_READY, {"now": now, "most": most}).all()
    totals = accumulate((size for _, size in sizes), initial=0)
    ids = [id for (id, _), before in zip(sizes, totals, strict=False) if before < most_bytes]
    return [StoredMessage(*row) for row in connection.execute(FETCH, {"ids": ids})] if ids else []


def has_suspects(connection: Connection, now: datetime) -> bool:
    """Whether a process has died over a message that still waits."""
    return connection.execute(_READY.where(inbox.c.attempts > 0), {"now": now, "most": 1}).first() is not None


def first_due(connection: Connection, now: datetime) -> datetime | None:
    """When the oldest mail that waits its turn arrived."""
    due: datetime | None = connection.scalar(_FIRST_DUE, {"now": now})
    return due


def has_waiting(connection: Connection, source: str) -> bool:
    waiting = select(inbox.c.id).where(inbox.c.due.is_not(None)).filter_by(status="waiting", source=source)
    return connection.execute(waiting.limit(1)).first() is not None


def are_still_waiting(connection: Connection, mails: list[StoredMessage]) -> bool:
    """Another process may have dealt with some since they were read."""
    dues = connection.execute(_DUES, {"ids": [mail.id for mail in mails]})
    return {(id, due) for id, due in dues} == {(mail.id, mail.due) for mail in mails}


def forget(connection: Connection, id: int) -> None:
    connection.execute(delete(inbox).where(inbox.c.id == id))


def mark(connection: Connection, verdicts: dict[int, Verdict]) -> None:
    rows = [
        {"mail": id, **verdict._asdict(), "note": storable(verdict.note), "attempts": 0}
        for id, verdict in verdicts.items()
    ]
    if rows:
        connection.execute(_MARK, rows)


def count_attempt(connection: Connection, ids: list[int]) -> None:
    counted = update(inbox).where(inbox.c.id.in_(ids), inbox.c.due.is_not(None))
    connection.execute(counted.values(attempts=inbox.c.attempts + 1))


def bytes_waiting(connection: Connection, sender: str | None) -> int:
    query = select(func.sum(func.length(inbox.c.raw))).where(inbox.c.due.is_not(None))
    return connection.scalar(query if sender is None else query.where(inbox.c.sender == sender)) or 0


def replace_raw(connection: Connection, id: int, raw: bytes) -> None:
    connection.execute(update(inbox).where(inbox.c.id == id).values(raw=raw))


def forget_raw(connection: Connection, id: int) -> None:
    connection.execute(update(inbox).where(inbox.c.id == id).values(raw=None))
