"""A backup is one zip file: the database as a SQLite file, whatever it runs on, and the files that go with it."""

import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from sqlalchemy.exc import DatabaseError

from gateway.errors import UserError
from gateway.private_files import sync_folder
from gateway.settings.model import FILE_NAME, TOKEN_FILE
from gateway.storage import soundness
from gateway.storage.copies import snapshot, sqlite_file
from gateway.storage.database import HOW_TO_MEND, PASSING_FAULTS, Database
from gateway.storage.schema import HEAD, revision_of
from gateway.storage.scratch import scratch_folder
from parser.toml_files import read_toml

DATABASE_NAME = "fieldpost.db"
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError)
_WITH_DAMAGE = "damaged.zip.bak"  # not *.zip, so that no script takes it for the newest backup


def write_backup(home: Path, database: Database, path: Path) -> Path:
    """Whole or not at all, and for its owner's eyes only. It is read back before it replaces anything."""
    if path.exists() and not is_backup(path):
        raise UserError(f"{path} exists and is not a backup, so it was left alone. Choose another name.")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with scratch_folder(path.parent) as scratch:
        copy, draft = scratch / DATABASE_NAME, scratch / "draft"
        _copy_unless_damaged(database, copy)
        with closing(sqlite_file(copy)) as copied, copied.reading() as connection:
            faults = soundness.unreadable_campaigns(connection) if revision_of(connection) == HEAD else []
            is_in_use = soundness.has_campaigns(connection)
        if not is_in_use and path.exists() and holds_campaigns(path):
            raise UserError(
                f"{path} holds campaigns and this home has none, so it was left alone. Choose another name."
            )
        _write_zip(home, copy, draft)
        if faults:  # the other campaigns are still worth a copy
            aside = shutil.move(draft, backups_folder(home) / _WITH_DAMAGE)
            raise UserError(f"No backup was replaced. A copy of the home as it is now is in {aside}. {faults[0]}")
        draft.replace(path)
    sync_folder(path.parent)
    return path


def _copy_unless_damaged(database: Database, path: Path) -> None:
    try:
        snapshot(database, path)
        with closing(sqlite_file(path)) as copy, copy.reading() as connection:
            damage = soundness.damage_in(connection)
    except (*PASSING_FAULTS, sqlite3.OperationalError):
        raise
    except (DatabaseError, sqlite3.DatabaseError) as error:
        damage = str(getattr(error, "orig", error))
    if damage:
        raise UserError(f"The database is damaged ({damage}), so no backup was written or replaced.\n{HOW_TO_MEND}")


def _write_zip(home: Path, database: Path, path: Path) -> None:
    path.touch(mode=0o600)
    with path.open("wb") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(database, DATABASE_NAME)
            for kept in sorted(_files_of(home)):
                archive.write(kept, kept.relative_to(home))
        file.flush()
        os.fsync(file.fileno())
    with zipfile.ZipFile(path) as archive:
        if archive.testzip() is not None:
            raise UserError("The backup did not read back as it was written, so none was replaced. Check the disk.")


def holds_campaigns(backup: Path) -> bool:
    try:
        with scratch_folder(backup.parent) as scratch, zipfile.ZipFile(backup) as archive:
            database = sqlite_file(Path(archive.extract(DATABASE_NAME, scratch)))
            with closing(database), database.reading() as connection:
                return soundness.has_campaigns(connection)
    except PASSING_FAULTS:
        raise
    except (*ZIP_FAULTS, KeyError, DatabaseError):
        return False


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {DATABASE_NAME, FILE_NAME} <= set(archive.namelist())
    except zipfile.BadZipFile:
        return False


def dated(folder: Path, name: str, suffix: str = "") -> Path:
    """A path in the folder that is not taken."""
    stem = f"{name}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


def backups_folder(home: Path) -> Path:
    (home / "backups").mkdir(mode=0o700, exist_ok=True)
    return home / "backups"


def _files_of(home: Path) -> set[Path]:
    """The settings, campaign files, token and templates, and any file within the home that a setting names."""
    named = (Path(os.path.normpath(home / name)) for _, name in named_files(home))
    files = {*home.glob("*.toml"), home / TOKEN_FILE, *(home / "templates").rglob("*"), *named}
    return {file for file in files if file.is_relative_to(home) and file.is_file()}


def named_files(home: Path) -> Iterator[tuple[str, str]]:
    """Each setting that names a file, with that name as written."""
    document = read_toml((home / FILE_NAME).read_bytes(), FILE_NAME)
    for table in (document, *document.values(), *document.get("forums", ())):
        if isinstance(table, dict):
            yield from ((key, name) for key, name in table.items() if key.endswith("_file") or key == "font")
