"""Digests as they went out, and their pictures. Neither is ever changed or pruned."""

from collections.abc import Mapping

import msgspec
from sqlalchemy import Connection, func, insert, select
from sqlalchemy.dialects import postgresql, sqlite

from digests.editions.issue import Issue
from gateway.storage import documents
from gateway.storage.tables import editions, pictures

_ISSUE = msgspec.json.Decoder(Issue)


def add(connection: Connection, campaign: int, issue: Issue) -> None:
    connection.execute(
        insert(editions).values(campaign=campaign, number=issue.edition.number, **documents.columns(issue))
    )


def count(connection: Connection, campaign: int) -> int:
    return connection.scalar(select(func.count()).where(editions.c.campaign == campaign)) or 0


def numbered(connection: Connection, campaign: int, number: int) -> Issue | None:
    row = connection.execute(select(editions).filter_by(campaign=campaign, number=number)).first()
    return _ISSUE.decode(documents.upgraded("edition", row.document, row.format)) if row else None


def latest(connection: Connection, campaign: int) -> Issue | None:
    return numbered(connection, campaign, count(connection, campaign))


def every(connection: Connection, campaign: int) -> list[Issue]:
    numbers = range(1, count(connection, campaign) + 1)
    return [issue for number in numbers if (issue := numbered(connection, campaign, number))]


def keep_pictures(connection: Connection, by_name: Mapping[str, bytes]) -> None:
    statement = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(pictures)
    for name, png in by_name.items():
        connection.execute(statement.values(name=name, png=png).on_conflict_do_nothing())


def picture(connection: Connection, name: str) -> bytes:
    png: bytes = connection.execute(select(pictures.c.png).where(pictures.c.name == name)).scalar_one()
    return png


def picture_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(pictures.c.name)))
