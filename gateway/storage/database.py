"""Connections and transactions, on SQLite or PostgreSQL."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, create_engine, event, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import InterfaceError, OperationalError

from gateway.errors import UserError
from gateway.storage import locks
from gateway.storage.prepared import run_on_sqlite

PASSING_FAULTS = (OperationalError, InterfaceError)
"""A full disk, a lock or a lost connection: no fault of the mail in hand, which is tried again."""

HOW_TO_MEND = "Copy the home somewhere safe, then use `fieldpost restore`."

_LOCK_SECONDS: float = 30


class Database:
    def __init__(self, url: str) -> None:
        try:
            self.url = make_url(url)
        except ValueError:
            raise UserError("The database's URL has no number for its port. In a password, write @ as %40.") from None
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.file = Path(self.url.database or "") if self.is_sqlite else None
        self.engine = self._sqlite(self.file) if self.file else self._postgresql()
        self._turn = threading.Lock()
        self._writer: Connection | None = None  # on SQLite
        self._inode: int | None = None  # of the file that is open

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Takes no write lock. Each statement sees what has been committed by then."""
        with self.engine.connect() as connection:
            if not self.is_sqlite:  # a BEGIN and a ROLLBACK would be two more round trips
                connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.info.clear()
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One durable commit."""
        with self._sqlite_writer() if self.is_sqlite else self.engine.connect() as connection, connection.begin():
            connection.info.clear()
            if self.is_sqlite:
                run_on_sqlite(connection, "BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def playing(self, scope: locks.Scope = locks.WHOLE_HOME, *, wait: bool = True) -> Iterator[Connection]:
        """A commit that changes games. On SQLite it always has the whole home, and always waits for it."""
        with self.writing() as connection:
            if not self.is_sqlite and wait:
                locks.take(connection, scope, _LOCK_SECONDS)
            elif not self.is_sqlite:
                locks.begin_without_waiting(connection)
                locks.take_at_once(connection, scope)
            yield connection

    def close(self) -> None:
        if self._turn.acquire(blocking=False):  # or a thread that is still writing would lose its connection
            self._close_writer()
            self._turn.release()
        self.engine.dispose()
        self._inode = None

    def check_in_place(self) -> None:
        """SQLite would go on writing to a file that has been deleted, and all that it took would be lost."""
        if self.file and self._inode is not None and self._inode != _inode_of(self.file):
            raise UserError(
                f"The database {self.file} was deleted or replaced while in use.\n"
                "Put it back, or use `fieldpost restore`, and start Fieldpost again."
            )

    @contextmanager
    def _sqlite_writer(self) -> Iterator[Connection]:
        """SQLite makes a second writer sleep and poll. A lock wakes this process's own threads at once.

        They share one connection, since each commit empties the page cache of every other.
        """
        if not self._turn.acquire(timeout=_LOCK_SECONDS):
            raise OperationalError(None, None, sqlite3.OperationalError("database is locked by another thread"))
        try:
            self.check_in_place()
            self._writer = self._writer or self.engine.connect()
            yield self._writer
        except BaseException:
            self._close_writer()  # a commit that failed may have left its transaction open
            raise
        finally:
            self._turn.release()

    def _close_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer is not None:
            writer.close()

    def _sqlite(self, file: Path) -> Engine:
        # With sqlite3's own transactions a savepoint would survive a rollback, so `writing` begins them itself.
        arguments = {"isolation_level": None, "timeout": _LOCK_SECONDS}
        engine = create_engine(self.url, connect_args=arguments, hide_parameters=True)
        event.listen(engine, "do_connect", lambda *_: self._find_or_create(file))
        event.listen(engine, "connect", _make_durable)
        return engine

    def _find_or_create(self, file: Path) -> None:
        self.check_in_place()
        try:
            if not file.exists():  # its journal files take these permissions too
                os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))
        except OSError as error:
            raise UserError(f"Cannot create the database {file}: {error.strerror}. Check the folder.") from None
        self._inode = _inode_of(file)

    def _postgresql(self) -> Engine:
        # A database made with no locale is SQL_ASCII, from which psycopg would otherwise give bytes for text.
        options = {"client_encoding": "utf8", "connect_timeout": "30", **self.url.query}
        url = self.url.set(drivername="postgresql+psycopg", query=options)
        try:
            engine = create_engine(url, hide_parameters=True, pool_recycle=3600)
        except ImportError:
            raise UserError(
                'PostgreSQL needs the extra. In Fieldpost\'s folder, run: pip install ".[postgres]"'
            ) from None
        event.listen(engine, "connect", _limit_waits)
        return engine


def _inode_of(file: Path) -> int | None:
    try:
        return file.stat().st_ino
    except FileNotFoundError:
        return None


def _make_durable(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _limit_waits(connection: DBAPIConnection, _: object) -> None:
    """PostgreSQL would wait for a lock for ever, and leave one for hours with a machine that has vanished."""
    with closing(connection.cursor()) as cursor:
        cursor.execute(f"SET lock_timeout = '{_LOCK_SECONDS}s'; SET idle_in_transaction_session_timeout = '10min'")
    connection.commit()
