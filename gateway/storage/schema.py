"""Bringing a database to this version's tables."""

import logging
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, insert, inspect, select, text

from gateway.errors import UserError
from gateway.storage import tables
from gateway.storage.database import Database

log = logging.getLogger(__name__)

HEAD = "0012"
MIGRATIONS = Path(__file__).parent / "migrations"


def bring_up_to_date(database: Database, back_up: Callable[[], Path]) -> None:
    """`back_up` is called before any table that holds something is changed."""
    with database.reading() as connection:
        found = revision_of(connection)
    if found == HEAD:
        return
    if found is not None:
        if is_newer(found):
            raise UserError(
                f"The database has format {found}, from a newer Fieldpost; this one reads up to {HEAD}.\n"
                "Nothing was changed. Upgrade Fieldpost, or restore an older backup."
            )
        log.warning("Upgrading the database from format %s to %s. Its backup is %s.", found, HEAD, back_up())
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.execute(text("SELECT pg_advisory_xact_lock(1)"))  # two processes may start at once
        migrate(connection, HEAD)
        if connection.execute(select(tables.home.c.id)).first() is None:
            connection.execute(
                insert(tables.home).values(id=1, created=datetime.now(UTC), secret=secrets.token_bytes())
            )


def is_newer(revision: str) -> bool:
    return not any((MIGRATIONS / "versions").glob(f"{revision}_*.py"))


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def migrate(connection: Connection, revision: str) -> None:
    from alembic import command, config  # slow to load, and seldom needed

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, revision)
