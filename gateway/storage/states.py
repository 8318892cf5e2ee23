"""A campaign's states, as JSON. The present one is kept whole in the campaign's own row.

Each earlier one is kept as its difference from the next, and now and then whole, so that no chain is long. Nothing
depends on an older state, so the oldest can simply be deleted.
"""

import zlib
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, delete, func, insert, null, select, union_all, update

from gateway.storage import documents
from gateway.storage.differences import difference, restored
from gateway.storage.tables import campaigns, journal, past_states

_LEAST_BETWEEN_SNAPSHOTS = 64  # entries
_SNAPSHOT_BYTES_PER_ENTRY = 128  # of JSON. A larger state is kept whole less often, so an order's share stays level

_PAST = past_states.c
_OWN = _PAST.campaign == bindparam("id")
_PRESENT = select(*campaigns.c["entry", "format", "state"], null()).where(
    campaigns.c.id == bindparam("id"), campaigns.c.state.is_not(None)
)
_FROM = select(*_PAST["entry", "format", "state", "base"]).where(_OWN, _PAST.entry >= bindparam("first"))
_SNAPSHOT = _FROM.with_only_columns(_PAST.entry).where(_PAST.base.is_(None)).order_by(_PAST.entry).limit(1)
_CHAIN = _FROM.where(_PAST.entry <= func.coalesce(_SNAPSHOT.correlate(None).scalar_subquery(), 2**31 - 1))
# Each is one statement, so that an order or an undo in another process cannot come between its two halves.
_UP_TO_A_SNAPSHOT = union_all(_CHAIN, _PRESENT)
_UP_TO_THE_PRESENT = union_all(_FROM, _PRESENT)
_ADD = insert(past_states)


class State(NamedTuple):
    entry: int
    format: int
    json: bytes

    @property
    def upgraded(self) -> bytes:
        return documents.upgraded("state", self.json, self.format)

    @property
    def packed(self) -> bytes:
        return zlib.compress(self.json, 1)


class Stored(NamedTuple):
    entry: int
    format: int
    state: bytes
    base: int | None = None  # the entry that it is a difference from

    def unpacked(self, later: State | None = None) -> State:
        if self.base is None:
            return State(self.entry, self.format, zlib.decompress(self.state))
        if later is None or later.entry != self.base:
            raise ValueError(f"The state of entry {self.base} is missing")
        return State(self.entry, self.format, restored(later.json, self.state))


def of(entry: int, campaign: object) -> State:
    return State(entry, documents.FORMAT, msgspec.json.encode(campaign))


def superseded(state: State, later: State | None) -> Stored:
    """The form in which a state is kept once it is no longer the present one."""
    interval = max(_LEAST_BETWEEN_SNAPSHOTS, 1 << (len(state.json) // _SNAPSHOT_BYTES_PER_ENTRY).bit_length())
    if later is None or later.entry // interval != state.entry // interval:
        return Stored(state.entry, state.format, state.packed)
    return Stored(state.entry, state.format, difference(later.json, state.json), later.entry)


def add_past(connection: Connection, id: int, past: list[Stored]) -> None:
    if past:
        connection.execute(_ADD, [{"campaign": id, **stored._asdict()} for stored in past])


def present(connection: Connection, id: int) -> Stored | None:
    row = connection.execute(_PRESENT, {"id": id}).first()
    return Stored(row.entry, row.format, row.state) if row else None


def at(connection: Connection, id: int, entry: int) -> State | None:
    rows = _newest_first([Stored(*row) for row in connection.execute(_UP_TO_A_SNAPSHOT, {"id": id, "first": entry})])
    if not rows or rows[-1].entry != entry:
        return None
    nearest_whole = max(place for place, stored in enumerate(rows) if place == 0 or stored.base is None)
    return next(state for state in _unpacked(rows[nearest_whole:]) if state.entry == entry)


def replace(connection: Connection, id: int, changed: Mapping[int, State | None]) -> None:
    """By entry; None forgets one. The state before them is a difference from one of them, so it is kept afresh too."""
    before = select(func.max(_PAST.entry)).where(_PAST.campaign == id, _PAST.entry < min(changed))
    first = connection.scalar(before) or min(changed)
    rows = _newest_first([Stored(*row) for row in connection.execute(_UP_TO_THE_PRESENT, {"id": id, "first": first})])
    by_entry = {state.entry: state for state in _unpacked(rows)} | dict(changed)
    now = by_entry.pop(rows[0].entry)
    earlier = sorted(filter(None, by_entry.values()))
    connection.execute(delete(past_states).where(_PAST.campaign == id, _PAST.entry >= first))
    add_past(connection, id, list(map(superseded, earlier, [*earlier[1:], now])))
    whole = {"state": now.packed, "format": now.format} if now else {"state": None}
    connection.execute(update(campaigns).where(campaigns.c.id == id).values(whole))


def prune(connection: Connection, before: datetime, now: datetime) -> None:
    """A wrong clock may have given a later entry an earlier time, so all from the first recent one on are kept."""
    entry, of_campaign = journal.c.entry, journal.c.campaign == campaigns.c.id
    oldest_kept = select(func.min(_PAST.entry)).where(_PAST.campaign == campaigns.c.id).correlate(campaigns)
    candidates = select(entry, journal.c.at).where(of_campaign, entry >= oldest_kept.scalar_subquery())
    rows = candidates.add_columns(campaigns.c.id).order_by(campaigns.c.id, entry)
    last_old: dict[int, int] = {}
    has_recent = set()
    for number, at, id in connection.execute(rows):
        if before <= at <= now:
            has_recent.add(id)
        elif at < before and id not in has_recent:
            last_old[id] = number
    if last_old:
        old = delete(past_states).where(_OWN, _PAST.entry <= bindparam("last"))
        connection.execute(old, [{"id": id, "last": last} for id, last in last_old.items()])


def _newest_first(rows: list[Stored]) -> list[Stored]:
    return sorted(rows, key=lambda stored: -stored.entry)


def _unpacked(newest_first: list[Stored]) -> Iterator[State]:
    state = None
    for stored in newest_first:
        yield (state := stored.unpacked(state))
