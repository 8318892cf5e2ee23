"""The inbox worker on PostgreSQL. It runs the oldest messages whose turn has come, and waits for no one's lock."""

from dataclasses import dataclass
from itertools import takewhile

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from gateway.app import App
from gateway.orders.transaction import GameTransaction, game_transaction
from gateway.service import batches
from gateway.service.attempts import attempt
from gateway.service.lane_sorting import sorted_front
from gateway.service.readers import Incoming, reader_for
from gateway.storage import lanes, locks, people
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.inbox import StoredMessage, Verdict
from gateway.storage.lanes import Waiting
from gateway.storage.locks import Busy, OutOfScope, Scope
from parser.english.grammar import grammar

_MOST_MESSAGES = 10  # its senders are locked until it ends, and they may be in other campaigns too


@dataclass
class _Turn:
    messages: list[Waiting]
    people: Scope = locks.NOTHING  # that it has turned out to need, besides its senders
    first: StoredMessage | None = None  # once it has been fetched


def take_turn(app: App) -> int:
    """How many messages were taken up. Others may still wait, for a lock or behind another worker's."""
    waiting, examined = sorted_front(app)
    turns = {run[0].id: _Turn(batches.first_batch(run, _MOST_MESSAGES)) for run in lanes.whose_turn(waiting)}
    while turns:
        grammar()  # it is slow to load, so not while a campaign is locked
        id = None
        try:
            with game_transaction(app, locks.NOTHING, wait=False) as transaction:
                id = lanes.claim_first(transaction.connection, [turn.messages[0] for turn in turns.values()])
                if id is None:
                    return 0
                batch = _lock(transaction.connection, turns[id])
                is_fatal = batch[0].attempts >= batches.MOST_ATTEMPTS
                verdicts = {} if is_fatal else _run(transaction, batch, examined)
        except Exception as error:
            examined.clear()  # running a message uses up its budgets
            if id is None:
                raise
            if locks.is_conflict(error):
                del turns[id]
            elif not _prepare_to_try_again(turns[id], error):
                _give_up(app, turns[id], error)
                return 1
        else:
            if is_fatal:
                batches.park_after_deaths(app, batch[0])
            batches.log_verdicts(batch, verdicts)
            return len(batch)
    return 0


def _lock(connection: Connection, turn: _Turn) -> list[StoredMessage]:
    """Gives its messages, up to the first whose sender another transaction has."""
    locks.take_at_once(connection, turn.messages[0].scope | turn.people)
    batch = lanes.claim(connection, turn.messages) or []
    senders = batches.look_up_senders(connection, batch)
    free = locks.take_free_people(connection, senders.values())
    batch = list(takewhile(lambda stored: senders[stored.id] in free, batch))
    if not batch:
        raise Busy
    turn.first = batch[0]
    people.forget_contacts(connection)  # they were read before they were locked
    batches.look_up_senders(connection, batch)
    return batch


def _run(transaction: GameTransaction, batch: list[StoredMessage], examined: dict[int, Incoming]) -> dict[int, Verdict]:
    def incoming(stored: StoredMessage) -> Incoming:
        if stored.id in examined and not stored.goes_alone:
            return examined[stored.id]
        fresh: Incoming = reader_for(stored.source).examine(transaction.app, transaction.connection, stored)
        return fresh

    with attempt(transaction.app.home, [stored.id for stored in batch]):
        return batches.run_batch(transaction, batch, list(map(incoming, batch)))


def _prepare_to_try_again(turn: _Turn, error: Exception) -> bool:
    """Nothing was committed. A fault is pinned on one message by taking the first alone."""
    if isinstance(error, OutOfScope) and error.needed.people:
        turn.people |= error.needed
        return True
    if turn.first is None or (isinstance(error, PASSING_FAULTS) and not isinstance(error, OutOfScope)):
        raise error
    was_alone = len(turn.messages) == 1
    del turn.messages[1:]
    return not was_alone


def _give_up(app: App, turn: _Turn, error: Exception) -> None:
    """A row that another transaction added first is no fault of the message. With the whole home, none can."""
    (message,) = turn.messages
    if isinstance(error, OutOfScope) or (isinstance(error, IntegrityError) and not message.scope.is_whole_home):
        with app.database.writing() as connection:
            lanes.widen(connection, message.id, error.needed if isinstance(error, OutOfScope) else locks.WHOLE_HOME)
    else:
        assert turn.first is not None
        batches.park_after_fault(app, turn.first, error)
