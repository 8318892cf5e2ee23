"""What waits for a `confirm`."""

from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, insert, select

from gateway.channels.mail.keys import ReplyContext
from gateway.storage.tables import holds
from parser.orders.model import Source


class HeldOrders(Struct, tag="orders"):
    """The orders of a mail whose sender is unproven, or those from a drastic one on."""

    source: Source
    context: ReplyContext
    entries: dict[int, int]  # the latest entry of each campaign that they are for, when they were held
    drastic_from: int | None = None  # the place of the drastic order, whose effect has been shown


class NewAddress(Struct, tag="address"):
    owner: str


class Hold(Struct):
    id: int
    person: str  # who may confirm it
    lapses: datetime
    content: HeldOrders | NewAddress


_CONTENT = msgspec.json.Decoder(HeldOrders | NewAddress)


def add(connection: Connection, person: str, lapses: datetime, content: HeldOrders | NewAddress) -> int:
    values = {"person": person, "lapses": lapses, "document": msgspec.json.encode(content)}
    id: int = connection.execute(insert(holds).values(values).returning(holds.c.id)).scalar_one()
    return id


def find(connection: Connection, *, person: str | None = None, lapsed_by: datetime | None = None) -> list[Hold]:
    query = select(holds).order_by(holds.c.id)
    if person is not None:
        query = query.where(holds.c.person == person)
    if lapsed_by is not None:
        query = query.where(holds.c.lapses <= lapsed_by)
    return [Hold(row.id, row.person, row.lapses, _CONTENT.decode(row.document)) for row in connection.execute(query)]


def remove(connection: Connection, id: int) -> None:
    connection.execute(delete(holds).where(holds.c.id == id))
