"""Saving a campaign's present state: after each entry, or once for a whole batch of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, bindparam, update

from gateway.storage import states
from gateway.storage.states import State, Stored
from gateway.storage.tables import campaigns

_KNOWN, _SAVES_ONCE = "present states", "saves once"  # in `connection.info`, which lasts for one transaction
_SAVE = update(campaigns).where(campaigns.c.id == bindparam("campaign"))


@dataclass
class _Known:
    state: State | Stored | None
    columns: dict[str, Any] = field(default_factory=dict)  # of the campaign's row, while they are unsaved
    past: list[Stored] = field(default_factory=list)  # unsaved too
    listed_as: tuple[str, str] | None = None  # the name and status that the database has


@contextmanager
def saving_once(connection: Connection) -> Iterator[None]:
    """What `campaigns.py` reads is up to date all the while. There must be no savepoint within it."""
    connection.info[_SAVES_ONCE] = True
    yield
    connection.info[_SAVES_ONCE] = False
    for id in _known(connection):
        save(connection, id)


def note_loaded(connection: Connection, id: int, stored: Stored, name: str, status: str) -> None:
    """So that the next entry need not read it again."""
    _known(connection)[id] = _Known(stored, listed_as=(name, status))


def advance(connection: Connection, id: int, state: State, columns: dict[str, Any]) -> None:
    known = _known(connection).get(id) or _known(connection).setdefault(id, _Known(states.present(connection, id)))
    if before := known.state:
        known.past.append(states.superseded(before.unpacked() if isinstance(before, Stored) else before, state))
    known.state, known.columns = state, {"entry": state.entry, **columns}
    # Other tables' queries join the name and the status, so a change to those cannot wait.
    if not connection.info.get(_SAVES_ONCE) or known.listed_as != (columns["name"], columns["status"]):
        save(connection, id)


def unsaved_columns(connection: Connection, id: int) -> dict[str, Any]:
    known = _known(connection).get(id)
    return known.columns if known else {}


def save(connection: Connection, id: int) -> None:
    known = _known(connection).get(id)
    if known and known.columns:
        assert isinstance(known.state, State)
        states.add_past(connection, id, known.past)
        whole = {"state": known.state.packed, "format": known.state.format}
        connection.execute(_SAVE, {"campaign": id, **known.columns, **whole})
        known.listed_as, known.columns, known.past = (known.columns["name"], known.columns["status"]), {}, []


def forget(connection: Connection, id: int) -> None:
    """Before its states are changed in the database itself."""
    save(connection, id)
    _known(connection).pop(id, None)


def _known(connection: Connection) -> dict[int, _Known]:
    known: dict[int, _Known] = connection.info.setdefault(_KNOWN, {})
    return known
