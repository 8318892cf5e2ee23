"""Sign-in links, and the sessions that they are exchanged for (C63, C64). Only a hash of each token is kept."""

import hashlib
import secrets
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, delete, insert, select

from gateway.identity import Contact, Identity
from gateway.storage import people
from gateway.storage.tables import sign_ins

Kind = Literal["link", "session"]


def add(connection: Connection, kind: Kind, contact: Contact, expires: datetime) -> str:
    token, person = secrets.token_hex(16), contact.person
    row = {"token_hash": _hash(token), "kind": kind, "identity": str(contact.identity), "expires": expires}
    keys = {"person": person.id, "generation": person.key_generation, "key_serial": person.key_serial}
    connection.execute(insert(sign_ins), row | keys)
    return token


def holder(connection: Connection, kind: Kind, token: str, now: datetime) -> Contact | None:
    """None once it has expired, its identity is another's, or their keys are revoked.

    A link is also lost when a reply has shown a key to others, since it may have shown the link too.
    """
    query = select(sign_ins).filter_by(token_hash=_hash(token), kind=kind).where(sign_ins.c.expires > now)
    row = connection.execute(query).first() if token else None
    if row is None:
        return None
    contact = people.look_up(connection, Identity.parse(row.identity))
    is_theirs = (contact.person.id, contact.person.key_generation) == (row.person, row.generation)
    return contact if is_theirs and (kind == "session" or contact.person.key_serial == row.key_serial) else None


def remove(connection: Connection, token: str) -> bool:
    """Whether it was there. Of two that use one link at once, only one finds so."""
    return connection.execute(delete(sign_ins).filter_by(token_hash=_hash(token))).rowcount > 0


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
