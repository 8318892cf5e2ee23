"""Whether the notice that begins a wait has reached its reader. Each person has one row for each wait.

A channel that queues a message calls `track`, and later says what became of it. One that delivers at once need not.
"""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from engine.core.ids import PersonId
from engine.core.lifecycle.waits import TOLERATED_DELAY, game_time_at
from gateway.messages import Message
from gateway.storage.tables import Moment, notices

TICKETS = select(notices.c.ticket)

_NO_BATTLE = 0
_ROW = notices.c
_ADD = insert(notices)
_FORGET = delete(notices).where(
    _ROW.campaign == bindparam("campaign"), _ROW.battle == bindparam("battle"), _ROW.person == bindparam("person")
)
_DELIVERED = (
    update(notices)
    .where(_ROW.ticket.in_(bindparam("tickets", expanding=True)))
    .values(
        delivered=bindparam("now"),
        is_unreachable=False,
        needs_review=_ROW.has_moved | (_ROW.created <= bindparam("late_if_before", type_=Moment)),
    )
)


class TrackedNotice(Struct):
    person: PersonId
    counts_from: datetime
    delivered: datetime | None
    is_unreachable: bool
    referees_asked: datetime | None
    has_moved: bool


def track(connection: Connection, ticket: str, person: PersonId, message: Message, now: datetime) -> None:
    """Note that a message is still on its way. It takes the place of any earlier notice of the same waits."""
    if not message.waits or message.campaign is None:
        return
    keys = [{"campaign": message.context.campaign, "battle": b or _NO_BATTLE, "person": person} for b in message.waits]
    fresh = {"ticket": ticket, "created": now, "counts_from": game_time_at(message.campaign, now)}
    flags = dict.fromkeys(("is_unreachable", "has_moved", "needs_review"), False)
    connection.execute(_FORGET, keys)
    connection.execute(_ADD, [key | fresh | flags for key in keys])


def waits_of(connection: Connection, ticket: str) -> tuple[int | None, ...]:
    return tuple(battle or None for battle in connection.scalars(select(_ROW.battle).where(_ROW.ticket == ticket)))


def mark_delivered(connection: Connection, tickets: list[str], now: datetime) -> None:
    if tickets:
        connection.execute(_DELIVERED, {"tickets": tickets, "now": now, "late_if_before": now - TOLERATED_DELAY})


def mark_on_its_way(connection: Connection, ticket: str) -> None:
    """It has come back, and is being tried again."""
    connection.execute(update(notices).where(_ROW.ticket == ticket).values(delivered=None))


def mark_unreachable(connection: Connection, ticket: str) -> None:
    """This reader cannot be told, though others can."""
    newly = update(notices).where(_ROW.ticket == ticket, ~_ROW.is_unreachable)
    connection.execute(newly.values(delivered=None, is_unreachable=True, needs_review=True))


def campaigns_to_review(connection: Connection) -> list[int]:
    return list(connection.scalars(select(_ROW.campaign).where(_ROW.needs_review).distinct()))


def mark_reviewed(connection: Connection, campaign: int) -> None:
    connection.execute(update(notices).where(_ROW.campaign == campaign, _ROW.needs_review).values(needs_review=False))


def by_wait(connection: Connection, campaign: int) -> dict[int | None, list[TrackedNotice]]:
    """By battle, or under None for the campaign's own wait."""
    query = select(_ROW.battle, *_ROW[TrackedNotice.__struct_fields__]).where(_ROW.campaign == campaign)
    found: dict[int | None, list[TrackedNotice]] = {}
    for battle, *fields in connection.execute(query.order_by(_ROW.battle, _ROW.person)):
        found.setdefault(battle or None, []).append(TrackedNotice(*fields))
    return found


def note_move(connection: Connection, campaign: int, battle: int | None, counts_from: datetime, told: bool) -> None:
    connection.execute(update(notices).where(_of(campaign, battle)).values(counts_from=counts_from, has_moved=not told))


def note_asking(connection: Connection, campaign: int, battle: int | None, person: PersonId, now: datetime) -> None:
    """Those who hear that a clock has stopped must hear when it runs again, however soon."""
    row = update(notices).where(_of(campaign, battle), _ROW.person == person)
    connection.execute(row.values(referees_asked=now, has_moved=True))


def forget(connection: Connection, campaign: int, battle: int | None, people: Collection[PersonId]) -> None:
    connection.execute(delete(notices).where(_of(campaign, battle), _ROW.person.in_(people)))


def _of(campaign: int, battle: int | None) -> ColumnElement[bool]:
    return (_ROW.campaign == campaign) & (_ROW.battle == (battle or _NO_BATTLE))
