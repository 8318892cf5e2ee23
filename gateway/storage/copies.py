"""Copying a whole database, as it stands at one moment, between SQLite and PostgreSQL."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import cast

from sqlalchemy import URL, Connection, MetaData, Table, delete, insert, select, text

from gateway.storage.database import Database
from gateway.storage.schema import HEAD, migrate, revision_of

_ROWS_AT_ONCE = 100  # a row may hold a whole mail


def sqlite_file(path: Path) -> Database:
    return Database(URL.create("sqlite", database=str(path)).render_as_string())


def snapshot(database: Database, path: Path) -> None:
    """Write a new SQLite file, and keep no writer waiting."""
    if not database.is_sqlite:
        with closing(sqlite_file(path)) as copy:
            copy_database(database, copy)
        return
    path.touch(mode=0o600)
    with database.reading() as source, closing(sqlite3.connect(path)) as target:
        cast(sqlite3.Connection, source.connection.driver_connection).backup(target)


def copy_database(source: Database, target: Database) -> None:
    """Replace all that the target holds, in one commit. Tables are taken as found, so an older format is copied too."""
    with source.reading() as reader, target.writing() as writer:
        if source.is_sqlite:
            reader.exec_driver_sql("BEGIN")
        else:
            reader.execution_options(isolation_level="REPEATABLE READ")
        migrate(writer, revision_of(reader) or HEAD)
        tables = _tables_in(reader if source.is_sqlite else writer)  # PostgreSQL may hold someone else's too
        for table in reversed(tables):
            writer.execute(delete(table))
        for table in tables:
            for rows in reader.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)).partitions():
                writer.execute(insert(table), [row._asdict() for row in rows])
            if "id" in table.c:
                _count_on_from(writer, table.name, _last_id(reader, table.name))


def _tables_in(connection: Connection) -> list[Table]:
    found = MetaData()
    found.reflect(connection)
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def _last_id(connection: Connection, table: str) -> int:
    """Even if its row is gone: a hold's id is in a reply key, and must never come to mean another hold."""
    if connection.dialect.name == "sqlite":
        counter = "SELECT seq FROM sqlite_sequence WHERE name = :table"
    else:
        counter = "SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence(:table, 'id') AS regclass))"
    highest = connection.scalar(text(f"SELECT max(id) FROM {table}"))
    return max(highest or 0, connection.scalar(text(counter), {"table": table}) or 0)


def _count_on_from(connection: Connection, table: str, last: int) -> None:
    values = {"table": table, "last": last}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), values)
    else:
        connection.execute(text("SELECT setval(pg_get_serial_sequence(:table, 'id'), :last + 1, false)"), values)
