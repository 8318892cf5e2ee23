"""Counters that start again after a while: the rate limits, the reply caps, and alerts that should not repeat."""

import hashlib
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, case, delete
from sqlalchemy.sql.dml import ReturningInsert

from gateway.storage.prepared import PreparedInsert
from gateway.storage.tables import Moment, allowances
from gateway.storage.upserts import upsert

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)


def _counting(dialect: str) -> ReturningInsert[int, datetime]:
    statement = upsert(dialect, allowances)
    is_over = allowances.c.renews <= bindparam("now", type_=Moment)
    changes = {
        "used": case((is_over, 0), else_=allowances.c.used) + statement.excluded.used,
        "renews": case((is_over, statement.excluded.renews), else_=allowances.c.renews),
    }
    return statement.on_conflict_do_update(index_elements=["name"], set_=changes).returning(
        allowances.c.used, allowances.c.renews
    )


_COUNT = PreparedInsert(_counting)


def use(connection: Connection, name: str, period: timedelta, now: datetime, times: int = 1) -> tuple[int, datetime]:
    """Count a use. Gives how many there have been in this period, and when it ends."""
    values = {"name": _key(name), "renews": now + period, "used": times, "now": now}
    counted = _COUNT.run(connection, values)
    assert counted is not None
    used, renews = counted
    return used, renews


def take(connection: Connection, name: str, most: int, period: timedelta, now: datetime) -> bool:
    return use(connection, name, period, now)[0] <= most


def renew(connection: Connection, name: str) -> None:
    connection.execute(delete(allowances).where(allowances.c.name == _key(name)))


def _key(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:24]  # a name may be long, or hold a reply key
