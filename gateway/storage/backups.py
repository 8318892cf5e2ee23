"""A backup is one zip file: the database as a SQLite file, whatever it runs on, and the files that go with it."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from gateway.errors import UserError
from gateway.settings.model import FILE_NAME, TOKEN_FILE
from gateway.storage.copies import snapshot
from gateway.storage.database import Database
from parser.toml_files import read_toml

DATABASE_NAME = "fieldpost.db"


def write_backup(home: Path, database: Database, path: Path) -> Path:
    """Whole or not at all, and for its owner's eyes only."""
    if path.exists() and not is_backup(path):
        raise UserError(f"{path} exists and is not a backup, so it was left alone. Choose another name.")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as scratch:
        copy, draft = Path(scratch, DATABASE_NAME), Path(scratch, "draft")
        snapshot(database, copy)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                archive.write(copy, DATABASE_NAME)
                for kept in sorted(_files_of(home)):
                    archive.write(kept, kept.relative_to(home))
            file.flush()
            os.fsync(file.fileno())
        return draft.replace(path)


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
