"""Fingerprints of the words of each mail that we sent, by which an echo of it is known."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, insert, select

from engine.core.ids import PersonId
from gateway.storage.inbox import storable
from gateway.storage.prepared import PreparedInsert
from gateway.storage.tables import sent_words

_MOST_MAILS = 50

_ADD = PreparedInsert(lambda _: insert(sent_words).inline())
_RECENT = (
    select(sent_words.c.fingerprints)
    .where(sent_words.c.person == bindparam("person"))
    .order_by(sent_words.c.id.desc())
    .limit(_MOST_MAILS)
)
_ANSWERED = (
    select(sent_words.c.fingerprints)
    .where(sent_words.c.message_id == bindparam("message_id"))
    .order_by(sent_words.c.id.desc())
    .limit(_MOST_MAILS)
)


def add(connection: Connection, person: PersonId, message_id: str, fingerprints: bytes, now: datetime) -> None:
    _ADD.run(connection, {"person": person, "message_id": message_id, "created": now, "fingerprints": fingerprints})


def that_may_come_back(connection: Connection, person: PersonId, answered: str) -> list[bytes]:
    """Of the person's recent mails, and of the one with that Message-ID, whoever it was for.

    All our posts in a forum's thread have that thread's name in place of a Message-ID.
    """
    recent = connection.scalars(_RECENT, {"person": person})
    return [*recent, *connection.scalars(_ANSWERED, {"message_id": storable(answered)})]
