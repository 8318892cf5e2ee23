"""A file that names the home's database, so that a home that has lost it is never taken for a new one."""

from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import URL

from gateway.errors import UserError
from gateway.private_files import write_private
from gateway.storage.copies import sqlite_file
from gateway.storage.database import Database
from gateway.storage.schema import revision_of

MARKER = ".has-database"


def refuse_if_lost(home: Path, database: Database) -> None:
    """Call it before any table is made. It makes no file."""
    marked = _marked(home)
    if marked is None or _has_tables(database):
        return
    name = _name(home, database.url)
    if name == marked:
        what = f"This home's database, {name}, is missing or empty."
    elif _is_unused(home / marked):  # as after `init`, and then naming the database that is really meant
        return
    else:
        what = f"This home's database was {marked}, and `database` now names {name}, which is missing or empty."
    backups = sorted((home / "backups").glob("*.zip"), key=lambda path: path.stat().st_mtime)
    raise UserError(
        f"{what} Nothing was done.\n"
        f"Put it back, or run `fieldpost restore {backups[-1] if backups else 'BACKUP'}`."
        f" To start again with nothing, delete {home / MARKER}."
    )


def mark(home: Path, url: URL) -> None:
    if _marked(home) != (name := _name(home, url)):
        with suppress(OSError):  # a folder that is read-only, with its database elsewhere, must go on working
            write_private(home / MARKER, f"{name}\n".encode(errors="surrogateescape"), scratch=home)


def unmark(home: Path) -> None:
    (home / MARKER).unlink(missing_ok=True)


def _marked(home: Path) -> str | None:
    try:
        return (home / MARKER).read_text(encoding="utf-8", errors="surrogateescape").strip()
    except FileNotFoundError:
        return None


def _name(home: Path, url: URL) -> str:
    """It holds no password, and stays the same in a copy of the home."""
    if url.get_backend_name() != "sqlite":
        return URL.create("postgresql", host=url.host, port=url.port, database=url.database).render_as_string()
    path = Path(str(url.database))
    return str(path.relative_to(home.absolute()) if path.is_relative_to(home.absolute()) else path)


def _has_tables(database: Database) -> bool:
    if database.file and not (database.file.exists() and database.file.stat().st_size):
        return False
    with database.reading() as connection:
        return revision_of(connection) is not None


def _is_unused(path: Path) -> bool:
    from gateway.storage.soundness import has_campaigns  # seldom needed, and every command loads this module

    if not path.is_file():
        return False
    with closing(sqlite_file(path)) as database, database.reading() as connection:
        return not has_campaigns(connection)
