"""Which waiting messages can be run side by side, on PostgreSQL.

Each campaign is a lane, and so is "no campaign". A message is in the lanes of all the campaigns that it concerns, and
its turn has come when it is the oldest in each of them. One whose lanes are not known yet holds up all behind it.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, or_, select, text, update

from gateway.storage import locks
from gateway.storage.inbox import FETCH, IS_READY, MUST_GO_ALONE, StoredMessage
from gateway.storage.locks import Scope
from gateway.storage.tables import inbox

NO_CAMPAIGN = 0

_EVERY_LANE = "*"
_MOST_SEEN = 2000
_IN_TURN = (inbox.c.due, inbox.c.id)
_RANKED = (
    select(
        *inbox.c["id", "due", "lanes", "attempts"],
        func.length(inbox.c.raw).label("size"),
        MUST_GO_ALONE.label("goes_alone"),
        func.row_number().over(partition_by=inbox.c.lanes, order_by=_IN_TURN).label("place"),
    )
    .where(IS_READY)
    .subquery()
)
_FRONT = (
    select(*_RANKED.c["id", "due", "lanes", "attempts", "size", "goes_alone"])
    .where(_RANKED.c.place <= bindparam("most"))
    .order_by(_RANKED.c.due, _RANKED.c.id)
    .limit(_MOST_SEEN)
)
_CLAIM = FETCH.add_columns(inbox.c.lanes).with_for_update(skip_locked=True)
_CLAIM_FIRST = _CLAIM.with_only_columns(inbox.c.id).limit(1)
_TRY_SORTING = text("SELECT pg_try_advisory_xact_lock('inbox'::regclass::oid::integer, 0)")
_SET = update(inbox).where(inbox.c.id == bindparam("message"))


class Waiting(NamedTuple):
    id: int
    due: datetime
    lanes: str | None
    attempts: int
    size: int
    goes_alone: bool

    @property
    def scope(self) -> Scope:
        assert self.lanes is not None
        return _scope_of(self.lanes)


def _scope_of(lanes: str) -> Scope:
    return locks.WHOLE_HOME if lanes == _EVERY_LANE else locks.of_campaigns(*map(int, lanes.split()))


def _lanes_of(scope: Scope) -> str:
    """With a space on each side of every number, for `first_due`."""
    ids = sorted(scope.campaigns) or [NO_CAMPAIGN]
    return _EVERY_LANE if scope.is_whole_home else f" {' '.join(map(str, ids))} "


def front(connection: Connection, now: datetime, most: int) -> list[Waiting]:
    """In turn, with so many from the same lanes at most, so that one long queue hides no other."""
    return [Waiting(*row) for row in connection.execute(_FRONT, {"now": now, "most": most})]


def unsorted(waiting: Sequence[Waiting]) -> list[Waiting]:
    """None behind a message for the whole home, since that may change what they concern."""
    found = []
    for message in waiting:
        if message.lanes == _EVERY_LANE:
            break
        if message.lanes is None:
            found.append(message)
    return found


def whose_turn(waiting: Sequence[Waiting]) -> list[list[Waiting]]:
    """Each list is of messages in the very same lanes, which nothing else has to come before or between."""
    runs: list[list[Waiting]] = []
    last_in_lane: dict[int, list[Waiting] | None] = {}  # None once a message in it has to wait
    for message in waiting:
        if message.lanes is None or message.lanes == _EVERY_LANE:
            return runs if runs or message.lanes is None else [[message]]
        lanes = message.scope.campaigns
        ahead = [last_in_lane[lane] for lane in lanes if lane in last_in_lane]
        if not ahead:
            runs.append(run := [message])
            last_in_lane |= dict.fromkeys(lanes, run)
        elif (first := ahead[0]) and first[0].lanes == message.lanes and all(one is first for one in ahead):
            first.append(message)
        else:
            last_in_lane |= dict.fromkeys(lanes)
    return runs


def claim_first(connection: Connection, messages: Sequence[Waiting]) -> int | None:
    """Lock the oldest of these that no other worker has, and give its id."""
    id: int | None = connection.scalar(_CLAIM_FIRST, {"ids": [message.id for message in messages]})
    return id


def claim(connection: Connection, messages: Sequence[Waiting]) -> list[StoredMessage] | None:
    """None if another worker has one of them, or has changed one since they were listed."""
    rows = connection.execute(_CLAIM, {"ids": [message.id for message in messages]}).all()
    is_as_listed = [(row.id, row.due, row.lanes) for row in rows] == [message[:3] for message in messages]
    return [StoredMessage(*row[:-1]) for row in rows] if is_as_listed else None


def try_to_sort(connection: Connection) -> bool:
    """One worker sorts at a time, since a message's lanes may depend on those of its sender's earlier ones."""
    return bool(connection.scalar(_TRY_SORTING))


def of_senders(connection: Connection, senders: Iterable[str]) -> dict[str, Scope]:
    """What the messages that these still have waiting are about."""
    is_theirs = inbox.c.sender.in_(senders) & inbox.c.due.is_not(None) & (inbox.c.lanes != _EVERY_LANE)
    found: dict[str, Scope] = {}
    for sender, lanes in connection.execute(select(*inbox.c["sender", "lanes"]).where(is_theirs).distinct()):
        found[sender] = found.get(sender, locks.NOTHING) | _scope_of(lanes)
    return found


def put_in(connection: Connection, scopes: dict[int, Scope]) -> None:
    connection.execute(_SET, [{"message": id, "lanes": _lanes_of(scope)} for id, scope in scopes.items()])


def widen(connection: Connection, id: int, needed: Scope) -> None:
    """It keeps its old lanes too, and so its place among the messages that are in them."""
    lanes = connection.execute(select(inbox.c.lanes).filter_by(id=id).with_for_update()).scalar_one()
    put_in(connection, {id: _scope_of(lanes) | needed})


def first_due(connection: Connection, now: datetime, campaigns: Iterable[int]) -> datetime | None:
    """When the oldest waiting message that may concern these campaigns arrived. On SQLite any may."""
    own = (inbox.c.lanes.contains(f" {id} ") for id in campaigns)
    may_concern = or_(inbox.c.lanes.is_(None), inbox.c.lanes == _EVERY_LANE, *own)
    due: datetime | None = connection.scalar(select(func.min(inbox.c.due)).where(IS_READY, may_concern), {"now": now})
    return due
