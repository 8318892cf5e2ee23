"""Moving a home from SQLite to PostgreSQL."""

import json
import re
import shutil
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

from gateway.errors import UserError
from gateway.private_files import write_private
from gateway.service.startup import open_app
from gateway.settings.model import FILE_NAME
from gateway.storage import tables
from gateway.storage.backups import backups_folder, dated
from gateway.storage.copies import copy_database
from gateway.storage.database import Database
from gateway.storage.marker import mark
from gateway.storage.occupancy import alone_in
from gateway.storage.schema import revision_of
from parser.decoding import decode_text

_DATABASE_LINE = re.compile(r"""^[ \t]*["']?database(?:_env|_file)?["']?[ \t]*=.*\n?""", re.MULTILINE)


def move_to_postgresql(home: Path, url: str) -> Path:
    """Gives the folder to which the SQLite file has gone."""
    if not re.match(r"postgresql(\+\w+)?://", url):
        raise UserError('The new database must be like "postgresql://user@host/name".')
    open_app(home).close()  # any fault in the home is reported before `serve` is disturbed
    with alone_in(home):
        with closing(open_app(home)) as app, closing(Database(url)) as target:
            if not app.database.is_sqlite:
                raise UserError("This home is on PostgreSQL already. To change servers, use `backup` and `restore`.")
            _refuse_if_used(target)
            copy_database(app.database, target)
        settings = with_database_line((home / FILE_NAME).read_bytes(), f"database = {json.dumps(url)}")
        write_private(home / FILE_NAME, settings, scratch=home)
        mark(home, target.url)
        kept = dated(backups_folder(home), "before-move")
        kept.mkdir(mode=0o700)
        for file in sqlite_files(Path(str(app.database.file))):
            shutil.move(file, kept / file.name)
    return kept


def _refuse_if_used(target: Database) -> None:
    with target.reading() as connection:
        ids = (select(table.c.id).limit(1) for table in (tables.campaigns, tables.inbox))
        if revision_of(connection) and any(connection.scalar(id) for id in ids):
            raise UserError(
                f"The database {target.url.database} holds a home already. Make an empty one for this home."
            )


def sqlite_files(path: Path) -> list[Path]:
    """With its journal, which may hold its last commits, and would damage any other file of that name."""
    return [file for ending in ("", "-wal", "-shm") if (file := path.with_name(path.name + ending)).exists()]


def database_line(settings: bytes) -> str:
    """The line of a settings file that names the database, or "" if it takes the default."""
    found = _DATABASE_LINE.search(decode_text(settings))
    return found[0].strip() if found else ""


def with_database_line(settings: bytes, line: str) -> bytes:
    if database_line(settings) == line:
        return settings
    return ((line and f"{line}\n") + _DATABASE_LINE.sub("", decode_text(settings))).encode()
