"""Connections and transactions, on SQLite or PostgreSQL."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from sqlalchemy import Connection, Engine, create_engine, event, make_url, select
from sqlalchemy.exc import InterfaceError, OperationalError

from gateway.errors import UserError
from gateway.storage import tables

PASSING_FAULTS = (OperationalError, InterfaceError)
"""A full disk, a lock or a lost connection: no fault of the mail in hand, which is tried again."""

_BUSY_SECONDS = 30
_TAKE_TURN = select(tables.home.c.id).with_for_update()


class Database:
    def __init__(self, url: str) -> None:
        try:
            self.url = make_url(url)
        except ValueError:
            raise UserError("The database's URL has no number for its port. In a password, write @ as %40.") from None
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = self._sqlite() if self.is_sqlite else self._postgresql()
        # SQLite makes a second writer sleep and poll. A lock wakes this process's own threads at once.
        self._writer = threading.RLock() if self.is_sqlite else nullcontext()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Takes no write lock."""
        with self.engine.connect() as connection:
            connection.info.clear()
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One durable commit."""
        with self._writer, self.engine.begin() as connection:
            connection.info.clear()
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def playing(self) -> Iterator[Connection]:
        """A commit that changes games. These take turns across processes, which keeps all mail in order."""
        with self.writing() as connection:
            if not self.is_sqlite:
                connection.execute(_TAKE_TURN)
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    def _sqlite(self) -> Engine:
        path = Path(self.url.database or "")
        try:
            if not path.exists():  # its journal files take these permissions too
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        except OSError as error:
            raise UserError(f"Cannot create the database {path}: {error.strerror}. Check the folder.") from None
        # With sqlite3's own transactions a savepoint would survive a rollback, so `writing` begins them itself.
        arguments = {"isolation_level": None, "timeout": _BUSY_SECONDS}
        engine = create_engine(self.url, connect_args=arguments, hide_parameters=True)
        event.listen(engine, "connect", _make_durable)
        return engine

    def _postgresql(self) -> Engine:
        try:
            return create_engine(self.url.set(drivername="postgresql+psycopg"), hide_parameters=True, pool_recycle=3600)
        except ImportError:
            raise UserError(
                'PostgreSQL needs the extra. In Fieldpost\'s folder, run: pip install ".[postgres]"'
            ) from None


def _make_durable(connection: SqliteConnection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
