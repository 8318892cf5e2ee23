"""Bringing a database to this version's tables."""

import secrets
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, insert, inspect, select, text

from gateway.errors import Problem
from gateway.storage import tables
from gateway.storage.database import Database

HEAD = "0001"
MIGRATIONS = Path(__file__).parent / "migrations"


def bring_up_to_date(database: Database, home: Path) -> None:
    with database.reading() as connection:
        found = revision_of(connection)
    if found == HEAD:
        return
    if found is not None and found > HEAD:
        raise Problem(
            f"This home's database has format {found}, from a newer Fieldpost; this one reads up to {HEAD}.\n"
            "Nothing was changed. Upgrade Fieldpost, or restore an older backup."
        )
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.execute(text("SELECT pg_advisory_xact_lock(1)"))  # two processes may start at once
        migrate(connection)
        if connection.execute(select(tables.home.c.id)).first() is None:
            connection.execute(
                insert(tables.home).values(id=1, created=datetime.now(UTC), secret=secrets.token_bytes())
            )


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def migrate(connection: Connection) -> None:
    from alembic import command, config  # slow to load, and seldom needed

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, HEAD)
