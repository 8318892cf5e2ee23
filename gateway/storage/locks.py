"""What a transaction that changes games has to itself, on PostgreSQL. SQLite has one writer, and needs none of this.

A lock is on a campaign, a person or the whole home: docs/architecture.md says what each guards.
All are taken at the start, campaigns in the order of their ids and then people. A transaction that turns out to need
another is given up, and begun again with that one too. So it never acts on what it read without the lock.
"""

import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError, OperationalError

_HELD = "locks"  # in `connection.info`, which lasts for one transaction
_SHORT_WAIT_SECONDS = 2  # longer than an ordinary transaction, and than PostgreSQL takes to see a deadlock
_REST_SECONDS = 0.2
_TIMED_OUT, _DEADLOCK = "55P03", "40P01"

_CAMPAIGNS = "FROM campaigns WHERE id = ANY(CAST(:ids AS integer[]))"
_LOCKED = f"SELECT id {_CAMPAIGNS} ORDER BY id FOR NO KEY UPDATE"
_WAIT_FOR_CAMPAIGNS = text(_LOCKED)
_TRY_CAMPAIGNS = text(f"SELECT count(*) = (SELECT count(*) {_CAMPAIGNS}) FROM ({_LOCKED} SKIP LOCKED) AS locked")
# Homes may share a database, each in its own schema, so a person's key includes the table's.
_PEOPLE = "advisory_xact_lock('campaigns'::regclass::oid::integer, key) FROM unnest(CAST(:keys AS integer[])) AS key"
_WAIT_FOR_PEOPLE, _TRY_PEOPLE = text(f"SELECT pg_{_PEOPLE}"), text(f"SELECT pg_try_{_PEOPLE}")
_IS_ANY_HELD_LONG = text(f"""
    SELECT EXISTS (
        SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE relation = 'campaigns'::regclass AND datname = current_database() AND pid <> pg_backend_pid()
            AND granted AND mode <> 'AccessShareLock'
            AND coalesce(xact_start, '-infinity') < clock_timestamp() - interval '{_SHORT_WAIT_SECONDS} s'
    ), pg_stat_clear_snapshot()""")


@dataclass(frozen=True)
class Scope:
    campaigns: frozenset[int] = frozenset()
    people: frozenset[str] = frozenset()
    is_whole_home: bool = False

    def __or__(self, other: "Scope") -> "Scope":
        return Scope(
            self.campaigns | other.campaigns, self.people | other.people, self.is_whole_home or other.is_whole_home
        )

    def covers(self, other: "Scope") -> bool:
        return self.is_whole_home or self | other == self


NOTHING, WHOLE_HOME = Scope(), Scope(is_whole_home=True)


def of_campaigns(*ids: int) -> Scope:
    return Scope(campaigns=frozenset(ids))


def of_people(*ids: str) -> Scope:
    return Scope(people=frozenset(ids))


class Busy(OperationalError):
    """Another transaction has a lock, and this one was not to wait for it."""

    def __init__(self) -> None:
        super().__init__(None, None, Exception("a campaign or a person is locked"))


class OutOfScope(OperationalError):
    """Like `Busy`, it is a fault of the database, so that nothing mistakes it for one of the message in hand."""

    def __init__(self, needed: Scope) -> None:
        super().__init__(None, None, Exception("the transaction needs another lock"))
        self.needed = needed


def is_conflict(error: BaseException) -> bool:
    """Whether another transaction was in the way, so that the same work may well succeed in a moment."""
    return isinstance(error, Busy) or _code_of(error) in (_TIMED_OUT, _DEADLOCK)


def is_deadlock(error: BaseException) -> bool:
    return _code_of(error) == _DEADLOCK


def _code_of(error: BaseException) -> str | None:
    return getattr(error.orig, "sqlstate", None) if isinstance(error, DBAPIError) else None


def require(connection: Connection, needed: Scope) -> None:
    """Before a change. It asks nothing of the database."""
    if (held := connection.info.get(_HELD)) and not held.covers(needed):
        raise OutOfScope(needed)


def take(connection: Connection, scope: Scope, patience: float) -> None:
    """Wait for the locks, for so many seconds."""
    if scope.is_whole_home:
        _take_whole_home(connection, patience)
    else:
        connection.execute(_WAIT_FOR_CAMPAIGNS, {"ids": sorted(scope.campaigns)})  # with none, it waits for the table
        if scope.people:
            connection.execute(_WAIT_FOR_PEOPLE, {"keys": sorted(map(_key_of, scope.people))})
    connection.info[_HELD] = scope


def begin_without_waiting(connection: Connection) -> None:
    """It waits only for a holder of the whole home. After that, a row that another keeps for long is a conflict."""
    connection.exec_driver_sql(f"LOCK TABLE campaigns IN ROW SHARE MODE; {_limit_of(_SHORT_WAIT_SECONDS)}")
    connection.info[_HELD] = NOTHING


def take_at_once(connection: Connection, scope: Scope) -> None:
    """After `begin_without_waiting`. Raises a conflict."""
    if scope.is_whole_home:
        _take_whole_home(connection, patience=0)
    elif scope.campaigns and not connection.scalar(_TRY_CAMPAIGNS, {"ids": sorted(scope.campaigns)}):
        raise Busy
    connection.info[_HELD] |= Scope(scope.campaigns, is_whole_home=scope.is_whole_home)
    if take_free_people(connection, scope.people) != scope.people:
        raise Busy


def take_free_people(connection: Connection, people: Iterable[str]) -> set[str]:
    """Gives those that are now held."""
    wanted = list(set(people))
    answers = connection.scalars(_TRY_PEOPLE, {"keys": list(map(_key_of, wanted))}).all() if wanted else ()
    taken = {person for person, is_taken in zip(wanted, answers, strict=True) if is_taken}
    connection.info[_HELD] |= of_people(*taken)
    return taken


def _limit_of(seconds: float) -> str:
    return f"SET LOCAL lock_timeout = {max(1, round(seconds * 1000))}"  # 0 would mean no limit


def _key_of(person: str) -> int:
    """Two people with one key only take turns needlessly."""
    return zlib.crc32(person.encode(errors="replace")) >> 1


def _take_whole_home(connection: Connection, patience: float) -> None:
    """All who come later queue behind a request that waits, so it does not wait behind a lock that is held for long."""
    give_up, usual = time.monotonic() + patience, patience or _SHORT_WAIT_SECONDS
    while True:
        seconds = 0 if connection.scalar(_IS_ANY_HELD_LONG) else min(_SHORT_WAIT_SECONDS, usual)
        try:
            with connection.begin_nested():
                lock = f"{_limit_of(seconds)}; LOCK TABLE campaigns IN EXCLUSIVE MODE; {_limit_of(usual)}"
                connection.exec_driver_sql(lock)
            return
        except OperationalError as error:
            if not is_conflict(error) or time.monotonic() >= give_up:
                raise
        time.sleep(_REST_SECONDS)
