"""Leases on queued work, so that two processes never do one piece of it."""

import os
import socket
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Table, exists, or_, select, true, update

from gateway.storage import tables

LEASE = timedelta(minutes=10)


def back_off(failures: int, first: timedelta, longest: timedelta) -> timedelta:
    """How long work rests before its next try: twice as long after each failure."""
    return min(first * (1 << min(failures, 16)), longest)


def holder() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def free_orphans(
    connection: Connection, table: Table, now: datetime, among: ColumnElement[bool] | None = None, *, own: bool = False
) -> None:
    """End at once the leases of this machine's dead processes. A new process may have a dead one's id, hence `own`."""
    leased = table.c.leased_by.is_not(None) & (true() if among is None else among)
    for name in connection.scalars(select(table.c.leased_by).where(leased).distinct()).all():
        if _is_dead(name) or (own and name == holder()):
            connection.execute(update(table).where(leased, table.c.leased_by == name).values(leased_by=None, due=now))


def _is_dead(name: str) -> bool:
    pid, _, host = name.partition("@")
    if host != socket.gethostname() or os.name != "posix":  # on Windows, signal 0 is not a harmless question
        return False
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass
    return False


def has_work(connection: Connection) -> bool:
    """Whether any mail or drawing, in or out, is still to be dealt with."""
    waiting = (exists().where(table.c.due.is_not(None)) for table in (tables.inbox, tables.jobs, tables.outbox))
    return bool(connection.scalar(select(or_(*waiting))))
