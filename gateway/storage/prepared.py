"""Inserts that run for every mail. SQLAlchemy's work on one is several times SQLite's, so it is done only once."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Dialect, Insert
from sqlalchemy.exc import DBAPIError


class PreparedInsert:
    """It writes one row, within `Database.writing`. Its table may have no default that Python works out."""

    def __init__(self, build: Callable[[str], Insert]) -> None:
        """`build` is given the dialect's name."""
        self._build = build
        self._statements: dict[str, Insert] = {}
        self._compiled: dict[tuple[str, ...], _Compiled] = {}  # by the columns that are given

    def run(self, connection: Connection, values: Mapping[str, Any]) -> Sequence[Any] | None:
        """Gives the row that it returns, if any."""
        dialect = connection.dialect
        if dialect.name not in self._statements:
            self._statements[dialect.name] = self._build(dialect.name)
        if dialect.name != "sqlite":
            result = connection.execute(self._statements[dialect.name], values)
            return result.first() if result.returns_rows else None
        if (names := tuple(values)) not in self._compiled:
            self._compiled[names] = _Compiled(self._statements[dialect.name], dialect, names)
        return self._compiled[names].run(connection, values)


class _Compiled:
    def __init__(self, statement: Insert, dialect: Dialect, names: Sequence[str]) -> None:
        compiled: Any = statement.compile(dialect=dialect, column_keys=names)
        assert not compiled.insert_prefetch
        self._sql = str(compiled)
        binds = {name: compiled.binds[name] for name in compiled.positiontup}
        self._constants = {name: bind.value for name, bind in binds.items() if not bind.required}
        self._writers = [
            (name, binds[name].type.dialect_impl(dialect).bind_processor(dialect)) for name in compiled.positiontup
        ]
        self._readers = [
            column.type.dialect_impl(dialect).result_processor(dialect, None) for column in statement.exported_columns
        ]

    def run(self, connection: Connection, values: Mapping[str, Any]) -> Sequence[Any] | None:
        given = {**self._constants, **values}
        parameters = [write(given[name]) if write else given[name] for name, write in self._writers]
        rows = run_on_sqlite(connection, self._sql, parameters)
        if not rows:
            return None
        return [read(value) if read else value for read, value in zip(self._readers, rows[0], strict=True)]


def run_on_sqlite(connection: Connection, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
    """It fails with the exceptions that SQLAlchemy would raise."""
    driver: Any = connection.connection.dbapi_connection
    try:
        return list(driver.execute(sql, parameters))
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error
