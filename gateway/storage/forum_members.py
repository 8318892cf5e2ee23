"""The names that forums show for their members. A name can change hands, so it proves nothing."""

from sqlalchemy import Connection, delete, insert, select

from engine.core.names import fold
from gateway.identity import Identity
from gateway.storage.inbox import storable
from gateway.storage.tables import forum_members

_ROW = forum_members.c


def note(connection: Connection, identity: Identity, name: str) -> None:
    if name and name_of(connection, identity) != storable(name):
        key = {"channel": identity.channel, "member": identity.handle}
        connection.execute(delete(forum_members).filter_by(**key))
        connection.execute(insert(forum_members).values(name=storable(name), **key))


def name_of(connection: Connection, identity: Identity) -> str:
    """Empty for a member whom we have never seen."""
    return connection.scalar(select(_ROW.name).filter_by(channel=identity.channel, member=identity.handle)) or ""


def named(connection: Connection, name: str) -> list[Identity]:
    rows = connection.execute(select(forum_members).order_by(_ROW.channel, _ROW.member))
    return [Identity(row.channel, row.member) for row in rows if fold(row.name) == fold(name)]
