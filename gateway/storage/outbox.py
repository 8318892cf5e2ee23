"""Mail that is to go out."""

from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection, bindparam, func, insert, select, update

from gateway.storage.inbox import storable
from gateway.storage.leases import LEASE, holder
from gateway.storage.tables import outbox

UNSENT = outbox.c.status == "unsent"

_ADD = insert(outbox)
_READY = (
    select(*outbox.c["id", "recipient", "kind", "attempts", "created", "raw"])
    .where(UNSENT, outbox.c.due <= bindparam("now"))
    .order_by(outbox.c.priority, outbox.c.id)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)
)
_CHANGE = update(outbox).where(outbox.c.id == bindparam("mail"))


class Outgoing(Struct):
    id: int
    recipient: str
    kind: str
    attempts: int
    created: datetime
    raw: bytes


def add(
    connection: Connection, *, recipient: str, kind: str, message_id: str, priority: int, raw: bytes, now: datetime
) -> None:
    fresh = {"created": now, "status": "unsent", "due": now, "attempts": 0, "error": ""}
    mail = {"recipient": recipient, "kind": kind, "message_id": message_id, "priority": priority, "raw": raw}
    connection.execute(_ADD, mail | fresh)


def has_ready(connection: Connection, now: datetime) -> bool:
    return connection.execute(_READY, {"now": now, "most": 1}).first() is not None


def lease(connection: Connection, now: datetime, most: int) -> list[Outgoing]:
    mails = [Outgoing(*row) for row in connection.execute(_READY, {"now": now, "most": most})]
    _change(connection, mails, due=now + LEASE, leased_by=holder())
    return mails


def mark_sent(connection: Connection, mails: list[Outgoing], now: datetime) -> None:
    _change(connection, mails, status="sent", sent=now, due=None, leased_by=None, raw=None, error="")


def try_again(connection: Connection, mails: list[Outgoing], due: datetime, why: str, attempts: int) -> None:
    _change(connection, mails, due=due, leased_by=None, attempts=attempts, error=storable(why))


def give_up(connection: Connection, mail: Outgoing, why: str) -> None:
    _change(connection, [mail], status="failed", due=None, leased_by=None, error=storable(why))


def _change(connection: Connection, mails: list[Outgoing], **values: object) -> None:
    if mails:
        connection.execute(_CHANGE, [{"mail": mail.id, **values} for mail in mails])


def taken_since(connection: Connection, since: datetime, now: datetime) -> int:
    """Mail sent since then, and mail that some process is sending now."""
    count = select(func.count()).select_from(outbox)
    sending = count.where(UNSENT, outbox.c.leased_by.is_not(None), outbox.c.due > now)
    return sum(connection.scalar(query) or 0 for query in (count.where(outbox.c.sent > since), sending))


def errors_of_unsent(connection: Connection, created_before: datetime) -> list[str]:
    return list(connection.scalars(select(outbox.c.error).where(UNSENT, outbox.c.created <= created_before)))


def recent_message_ids(connection: Connection, recipient: str) -> list[str]:
    query = select(outbox.c.message_id).where(outbox.c.recipient == recipient).order_by(outbox.c.id.desc())
    return list(connection.scalars(query.limit(200)))
