"""Mail that is to go out, and mail that has gone and may yet bounce."""

from datetime import datetime, timedelta

from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from gateway.storage import notices
from gateway.storage.inbox import storable
from gateway.storage.leases import LEASE, holder
from gateway.storage.prepared import PreparedInsert
from gateway.storage.tables import outbox

UNSENT = outbox.c.status == "unsent"
BOUNCES_COME_WITHIN = timedelta(days=7)  # most servers give up after five

_SUSPENDED = "The address is suspended. This goes when its owner next writes."
_ABOUT_ITS_ADDRESS = ("new_address", "address_check", "address_changed", "challenge")
_COLUMNS = outbox.c["id", "recipient", "kind", "message_id", "attempts", "created", "raw"]
_ADD = PreparedInsert(lambda _: insert(outbox).inline())
_READY = (
    select(*_COLUMNS)
    .where(UNSENT, outbox.c.due <= bindparam("now"))
    .order_by(outbox.c.attempts, outbox.c.priority, outbox.c.id)  # what was refused must not hold up the rest
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)
)
_CHANGE = update(outbox).where(outbox.c.id == bindparam("mail"))


class Outgoing(Struct):
    id: int
    recipient: str
    kind: str
    message_id: str
    attempts: int  # how often this very mail was refused or came back
    created: datetime
    raw: bytes


class Listed(Struct):
    id: int
    message_id: str
    status: str


def add(
    connection: Connection,
    *,
    recipient: str,
    kind: str,
    message_id: str,
    priority: int,
    raw: bytes,
    now: datetime,
    is_suspended: bool = False,
) -> None:
    fresh = {"created": now, "status": "unsent", "due": now, "attempts": 0, "error": ""}
    mail = {"recipient": recipient, "kind": kind, "message_id": message_id, "priority": priority, "raw": raw}
    _ADD.run(connection, mail | fresh | ({"due": None, "error": _SUSPENDED} if is_suspended else {}))


def has_ready(connection: Connection, now: datetime) -> bool:
    return connection.execute(_READY, {"now": now, "most": 1}).first() is not None


def lease(connection: Connection, now: datetime, most: int, priorities: tuple[int, ...] = ()) -> list[Outgoing]:
    ready = _READY.where(outbox.c.priority.in_(priorities)) if priorities else _READY
    mails = [Outgoing(*row) for row in connection.execute(ready, {"now": now, "most": most})]
    _change(connection, mails, due=now + LEASE, leased_by=holder())
    return mails


def mark_sent(connection: Connection, mails: list[Outgoing], now: datetime) -> None:
    _change(connection, mails, status="sent", sent=now, due=None, leased_by=None, error="")
    notices.mark_delivered(connection, [mail.message_id for mail in mails], now)


def put_back(connection: Connection, mails: list[Outgoing], now: datetime, why: str) -> None:
    """For a fault that is none of theirs."""
    _change(connection, mails, due=now, leased_by=None, error=storable(why))


def try_again(connection: Connection, mail: Outgoing, due: datetime, why: str) -> None:
    values = {"due": due, "attempts": mail.attempts + 1, "error": storable(why)}
    _change(connection, [mail], status="unsent", leased_by=None, **values)


def give_up(connection: Connection, mail: Outgoing, why: str) -> None:
    _change(connection, [mail], status="failed", due=None, leased_by=None, error=storable(why))


def release(connection: Connection, recipient: str, now: datetime) -> None:
    """Send what was given up, or has waited for a suspension to end."""
    stopped = update(outbox).where(outbox.c.recipient == recipient, outbox.c.status != "sent", outbox.c.due.is_(None))
    connection.execute(stopped.values(status="unsent", due=now, created=now, attempts=0))


def readdress(connection: Connection, old: str, new: str, now: datetime, *, only_notices: bool) -> None:
    """Send what waits for one address to another: all that is not about the address, or only what begins a wait."""
    is_wanted = outbox.c.message_id.in_(notices.TICKETS) if only_notices else outbox.c.kind.not_in(_ABOUT_ITS_ADDRESS)
    waiting = select(*_COLUMNS).where(outbox.c.recipient == old, outbox.c.status != "sent", is_wanted)
    for mail in [Outgoing(*row) for row in connection.execute(waiting)]:
        raw = mail.raw.replace(f"\r\nTo: {old}\r\n".encode(), f"\r\nTo: {new}\r\n".encode(), 1)
        _change(connection, [mail], recipient=new, raw=raw, status="unsent", due=now, created=now, attempts=0, error="")


def drop_suspended(connection: Connection, recipient: str, kind: str) -> None:
    connection.execute(delete(outbox).filter_by(recipient=recipient, kind=kind).where(UNSENT, outbox.c.due.is_(None)))


def _change(connection: Connection, mails: list[Outgoing], **values: object) -> None:
    if mails:
        connection.execute(_CHANGE, [{"mail": mail.id, **values} for mail in mails])


def taken_since(connection: Connection, since: datetime, now: datetime, priority: int) -> int:
    """Mail of this priority or a lower one that was sent since then, or that some process is sending now."""
    count = select(func.count()).select_from(outbox).where(outbox.c.priority >= priority)
    sending = count.where(UNSENT, outbox.c.leased_by.is_not(None), outbox.c.due > now)
    return sum(connection.scalar(query) or 0 for query in (count.where(outbox.c.sent > since), sending))


def any_sent(connection: Connection, since: datetime, until: datetime) -> bool:
    """Whether any mail went out in that time, and has not come back."""
    return bool(
        connection.scalar(select(exists().where(outbox.c.status == "sent", outbox.c.sent.between(since, until))))
    )


def errors_of_unsent(connection: Connection, created_before: datetime) -> list[str]:
    """Of mail that is still being tried."""
    late = select(outbox.c.error).where(UNSENT, outbox.c.due.is_not(None), outbox.c.created <= created_before)
    return list(connection.scalars(late))


def recent(connection: Connection, recipient: str) -> list[Listed]:
    """Newest first."""
    query = select(*outbox.c["id", "message_id", "status"]).where(outbox.c.recipient == recipient)
    return [Listed(*row) for row in connection.execute(query.order_by(outbox.c.id.desc()).limit(200))]


def fetch(connection: Connection, id: int) -> Outgoing:
    """Its `raw` is empty if it was sent too long ago."""
    mail = Outgoing(*connection.execute(select(*_COLUMNS).where(outbox.c.id == id)).one())
    mail.raw = mail.raw or b""
    return mail
