"""Finding the lanes of new messages, on PostgreSQL. That takes reading them, but no lock on any game."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from gateway.app import App
from gateway.orders.concerns import Concerns
from gateway.service.attempts import attempt
from gateway.service.batches import MOST_ATTEMPTS, MOST_MESSAGES, first_batch, look_up_senders
from gateway.service.readers import Incoming, KnowsCampaigns, reader_for
from gateway.storage import lanes, locks
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.inbox import StoredMessage
from gateway.storage.lanes import Waiting
from gateway.storage.locks import Scope
from parser.english.grammar import grammar

_MOST_ROUNDS = 20  # a backlog is sorted before it is run, since longer runs in one lane cost less


class Front(NamedTuple):
    waiting: list[Waiting]
    examined: dict[int, Incoming]  # the last that were sorted, which need not be read again


def sorted_front(app: App) -> Front:
    waiting, examined = _front(app), {}
    for _ in range(_MOST_ROUNDS):
        new = lanes.unsorted(waiting)
        if not new or (sorted_now := _sort(app, first_batch(new, MOST_MESSAGES))) is None:
            break
        waiting, examined = _front(app), sorted_now
        if len(sorted_now) == len(new) < MOST_MESSAGES:
            break  # what has come meanwhile must not keep these from being run
    return Front(waiting, examined)


def _front(app: App) -> list[Waiting]:
    with app.database.reading() as connection:
        return lanes.front(connection, app.clock(), MOST_MESSAGES)


def _sort(app: App, messages: Sequence[Waiting]) -> dict[int, Incoming] | None:
    """None if another worker is at it."""
    grammar()  # it is slow to load, and no other worker could sort meanwhile
    with app.database.writing() as writer, app.database.reading() as reader:
        if not (batch := lanes.try_to_sort(writer) and lanes.claim(writer, messages)):
            return None
        look_up_senders(reader, batch)
        examined: dict[int, Incoming] = {}
        concerns: dict[int, Concerns] = {}
        with attempt(app.home, [stored.id for stored in batch]):
            for stored in batch:
                concerns[stored.id] = _examine(app, reader, stored, examined)
                if concerns[stored.id].scope.is_whole_home:
                    break
        lanes.put_in(writer, _with_senders_earlier_ones(reader, batch, concerns))
    return examined


def _examine(app: App, connection: Connection, stored: StoredMessage, examined: dict[int, Incoming]) -> Concerns:
    """One that cannot be read concerns no campaign. It fails again in its turn, and is parked then."""
    reader = reader_for(stored.source)
    if stored.attempts >= MOST_ATTEMPTS:
        return Concerns(locks.NOTHING)
    if not isinstance(reader, KnowsCampaigns):
        return Concerns(locks.WHOLE_HOME)
    try:
        examined[stored.id] = reader.examine(app, connection, stored)
        return reader.concerns(connection, examined[stored.id])
    except PASSING_FAULTS:
        raise
    except Exception:
        return Concerns(locks.NOTHING)


def _with_senders_earlier_ones(
    connection: Connection, batch: Sequence[StoredMessage], concerns: dict[int, Concerns]
) -> dict[int, Scope]:
    senders = {stored.id: stored.sender for stored in batch}
    unsure = {senders[id] for id, one in concerns.items() if one.goes_by_sender}
    earlier = lanes.of_senders(connection, unsure) if unsure else {}
    scopes = {}
    for id, one in concerns.items():
        before = earlier.get(senders[id], locks.NOTHING)
        scopes[id] = one.scope | before if one.goes_by_sender else one.scope
        earlier[senders[id]] = before | (one.scope if one.scope.campaigns else locks.of_campaigns(lanes.NO_CAMPAIGN))
    return scopes
