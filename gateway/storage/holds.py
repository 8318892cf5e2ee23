"""What waits for a `confirm`."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, func, insert, select

from engine.core.ids import PersonId
from gateway.messages import ReplyContext
from gateway.storage import documents, locks
from gateway.storage.tables import holds
from parser.mail.model import Attachment
from parser.orders.model import Extras, Source


class HeldText(Struct, tag="orders"):
    """What an unproven sender wrote. It is read again once they have shown it to be theirs."""

    source: Source
    context: ReplyContext
    entries: dict[int, int]  # the latest entry of each campaign that it is for, when it was held
    drastic_from: int | None = None  # only in homes of tables 0001, which kept proven orders as text too


class HeldAction(Struct, omit_defaults=True):
    text: str
    action: dict[str, Any] | None  # None if it could not be read
    literal: dict[str, Any] | None = None
    block: list[str] = []
    is_confirmed: bool = False  # its effect has been shown


class HeldActions(Struct, tag="actions"):
    """A proven sender's orders. What they confirm is what they were shown, however the text would be read by then."""

    actions: list[HeldAction]
    attachments: list[Attachment]
    context: ReplyContext
    entries: dict[int, int]
    is_question: bool = False  # we asked whether they were meant
    others: list[list[HeldAction]] = []  # the question's further choices
    extras: Extras = Extras()


class NewAddress(Struct, tag="address"):
    owner: PersonId


class PreferredAddress(Struct, tag="preferred_address"):
    owner: PersonId
    address: str


class RemovedAddress(Struct, tag="removed_address"):
    owner: PersonId
    address: str


class LinkCode(Struct, tag="link_code"):
    owner: PersonId
    address: str  # the identity that asked for it
    digest: str


class LinkRequest(Struct, tag="link_request"):
    owner: PersonId
    address: str  # the identity that sent the code back
    first: str  # the one that asked for the code, and is now asked to agree


AddressChange = NewAddress | PreferredAddress | RemovedAddress | LinkCode | LinkRequest
Content = HeldText | HeldActions | AddressChange


class Hold(Struct):
    id: int
    person: PersonId  # who may confirm it
    lapses: datetime
    content: Content

    @property
    def is_question(self) -> bool:
        return isinstance(self.content, HeldActions) and self.content.is_question

    @property
    def is_proven(self) -> bool:
        content = self.content
        return content.drastic_from is not None if isinstance(content, HeldText) else isinstance(content, HeldActions)


_CONTENT = msgspec.json.Decoder(Content)


def add(connection: Connection, person: PersonId, lapses: datetime, content: Content) -> Hold:
    row = insert(holds).values(person=person, lapses=lapses, **documents.columns(content))
    return Hold(connection.execute(row.returning(holds.c.id)).scalar_one(), person, lapses, content)


def find(connection: Connection, *, person: str | None = None, lapsed_by: datetime | None = None) -> list[Hold]:
    query = select(holds).order_by(holds.c.id)
    if person is not None:
        query = query.where(holds.c.person == person)
    if lapsed_by is not None:
        query = query.where(holds.c.lapses <= lapsed_by)
    return [
        Hold(row.id, row.person, row.lapses, _CONTENT.decode(documents.upgraded("hold", row.document, row.format)))
        for row in connection.execute(query)
    ]


def total_bytes(connection: Connection) -> int:
    return connection.scalar(select(func.sum(func.length(holds.c.document)))) or 0


def remove(connection: Connection, id: int) -> None:
    owners = connection.scalars(delete(holds).where(holds.c.id == id).returning(holds.c.person)).all()
    locks.require(connection, locks.of_people(*owners))


def extras_of(held: Content) -> Extras:
    if isinstance(held, HeldText):
        return held.source.extras
    return held.extras if isinstance(held, HeldActions) else Extras()
