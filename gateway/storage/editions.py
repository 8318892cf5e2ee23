"""Digests as they went out, and their pictures. Neither is pruned, and only a removal changes them (C54)."""

from collections.abc import Collection, Mapping

import msgspec
from sqlalchemy import Connection, delete, func, insert, select, update

from digests.editions.issue import Issue
from gateway.storage import documents
from gateway.storage.tables import editions, pictures
from gateway.storage.upserts import upsert

SENT = "sent-"
"""It begins the name of each picture that someone sent. Unlike those that we draw, it may be erased."""

_ISSUE = msgspec.json.Decoder(Issue)


def add(connection: Connection, campaign: int, issue: Issue) -> None:
    connection.execute(
        insert(editions).values(campaign=campaign, number=issue.edition.number, **documents.columns(issue))
    )


def count(connection: Connection, campaign: int) -> int:
    return connection.scalar(select(func.count()).where(editions.c.campaign == campaign)) or 0


def numbered(connection: Connection, campaign: int, number: int) -> Issue | None:
    row = connection.execute(select(editions).filter_by(campaign=campaign, number=number)).first()
    if row is None:
        return None
    issue = _ISSUE.decode(documents.upgraded("edition", row.document, row.format))
    sent = {name for name in issue.pictures.values() if name.startswith(SENT)}
    return issue.without_pictures(sent - sent_picture_names(connection)) if sent else issue


def rewrite(connection: Connection, campaign: int, issue: Issue) -> None:
    row = update(editions).filter_by(campaign=campaign, number=issue.edition.number)
    connection.execute(row.values(**documents.columns(issue)))


def latest(connection: Connection, campaign: int) -> Issue | None:
    return numbered(connection, campaign, count(connection, campaign))


def every(connection: Connection, campaign: int) -> list[Issue]:
    numbers = range(1, count(connection, campaign) + 1)
    return [issue for number in numbers if (issue := numbered(connection, campaign, number))]


def keep_pictures(connection: Connection, by_name: Mapping[str, bytes]) -> None:
    statement = upsert(connection.dialect.name, pictures)
    for name, png in by_name.items():
        connection.execute(statement.values(name=name, png=png).on_conflict_do_nothing())


def picture(connection: Connection, name: str) -> bytes:
    png: bytes = connection.execute(select(pictures.c.png).where(pictures.c.name == name)).scalar_one()
    return png


def picture_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(pictures.c.name)))


def picture_count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(pictures)) or 0


def sent_picture_names(connection: Connection) -> set[str]:
    return set(connection.scalars(select(pictures.c.name).where(pictures.c.name.startswith(SENT))))


def pictures_named(connection: Connection, kept: Mapping[str, str]) -> dict[str, bytes]:
    """By the keys of `kept`, whose values are the names that they are kept under. One that is erased is left out."""
    if not kept:
        return {}
    query = select(pictures).where(pictures.c.name.in_(kept.values()))
    found = {row.name: row.png for row in connection.execute(query)}
    return {name: found[stored] for name, stored in kept.items() if stored in found}


def erase_pictures(connection: Connection, names: Collection[str]) -> None:
    connection.execute(delete(pictures).where(pictures.c.name.in_(names)))
