"""Who wrote each message that was passed on, so that a reply finds them, and the words that wait for the referees."""

from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection, insert, select, update

from engine.core.ids import PersonId
from gateway.storage.tables import passed_words

_WAITS = passed_words.c.text.is_not(None)


class Remark(Struct):
    id: int
    writer: PersonId
    at: datetime
    text: str


def note_writer(connection: Connection, campaign: int, writer: PersonId, at: datetime) -> int:
    row = insert(passed_words).values(campaign=campaign, writer=writer, at=at)
    id: int = connection.execute(row.returning(passed_words.c.id)).scalar_one()
    return id


def writer_of(connection: Connection, id: int) -> PersonId | None:
    writer: PersonId | None = connection.scalar(select(passed_words.c.writer).filter_by(id=id))
    return writer


def keep(connection: Connection, campaign: int, writer: PersonId, text: str, at: datetime) -> None:
    connection.execute(insert(passed_words).values(campaign=campaign, writer=writer, at=at, text=text))


def campaigns_waiting_since(connection: Connection, since: datetime) -> list[int]:
    return list(
        connection.scalars(select(passed_words.c.campaign).where(_WAITS, passed_words.c.at <= since).distinct())
    )


def take_kept(connection: Connection, campaign: int) -> list[Remark]:
    """Oldest first. The words are then forgotten."""
    kept = (passed_words.c.campaign == campaign) & _WAITS
    query = select(*passed_words.c["id", "writer", "at", "text"]).where(kept).order_by(passed_words.c.id)
    remarks = [Remark(*row) for row in connection.execute(query)]
    connection.execute(update(passed_words).where(kept).values(text=None))
    return remarks
