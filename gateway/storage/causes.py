"""Why each journal entry was made, for `undo` alone. A cause names people and sealed orders, so it is private."""

from collections.abc import Iterator

import msgspec
from sqlalchemy import Connection, delete, select, update

from engine.core.events import AnyCause, Event, PastEntry
from engine.undo import Undoing
from gateway.storage import documents, present_states, states
from gateway.storage.tables import journal, merits

_PAGE = 100
_CAUSE = msgspec.json.Decoder(AnyCause)
_EVENTS = msgspec.json.Decoder(list[Event])


def newest_first(connection: Connection, campaign: int, latest: int) -> Iterator[PastEntry]:
    """Back to the first entry that has no cause: one that is pruned, or older than the column."""
    query = select(*journal.c["entry", "at", "events", "void", "message", "cause", "format"])
    query = query.where(journal.c.campaign == campaign).order_by(journal.c.entry.desc()).limit(_PAGE)
    for top in range(latest, 0, -_PAGE):
        for row in connection.execute(query.where(journal.c.entry <= top)).all():
            if row.cause is None:
                return
            events = _EVENTS.decode(documents.upgraded("events", row.events, row.format))
            cause = _CAUSE.decode(documents.upgraded("cause", row.cause, row.format))
            yield PastEntry(row.entry, row.at, events, row.void, row.message, cause)


def rewrite(connection: Connection, campaign: int, undoing: Undoing) -> None:
    """The later states are replaced too, or a rollback to one of them would bring the message back."""
    own = update(journal).where(journal.c.campaign == campaign)
    connection.execute(own.where(journal.c.entry.in_(undoing.undone)).values(void=True))
    connection.execute(delete(merits).where(merits.c.campaign == campaign, merits.c.entry.in_(undoing.undone)))  # C27
    for past, _ in undoing.replayed:
        connection.execute(
            own.where(journal.c.entry == past.number).values(
                format=documents.FORMAT,
                events=msgspec.json.encode(past.events),
                cause=msgspec.json.encode(past.cause),
            )
        )
    if changed := {past.number: states.of(past.number, state) if state else None for past, state in undoing.replayed}:
        present_states.forget(connection, campaign)
        states.replace(connection, campaign, changed)
