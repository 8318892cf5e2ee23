"""Putting a backup back. All that it replaces is kept, and nothing is touched until the backup has proved sound."""

import logging
import os
import shutil
import time
import zipfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import insert, select, text, update
from sqlalchemy.exc import DatabaseError

from gateway.admin.database_move import database_line, sqlite_files, with_database_line
from gateway.errors import UserError
from gateway.private_files import sync_folder
from gateway.service.daily_backups import forget_backup_failure
from gateway.settings.loader import load_settings
from gateway.settings.model import FILE_NAME
from gateway.storage import tables
from gateway.storage.backups import DATABASE_NAME, ZIP_FAULTS, backups_folder, dated, is_backup
from gateway.storage.copies import copy_database, snapshot, sqlite_file
from gateway.storage.database import Database
from gateway.storage.marker import mark
from gateway.storage.occupancy import alone_in
from gateway.storage.schema import bring_up_to_date, is_newer, revision_of
from gateway.storage.scratch import clear_leftovers, scratch_folder
from gateway.storage.soundness import damage_in, unreadable_campaigns

log = logging.getLogger(__name__)

_OTHERS = text(
    "SELECT count(*) FROM pg_stat_activity"
    " WHERE datname = current_database() AND pid != pg_backend_pid() AND usename = current_user"
)
_LOOKS_FOR_OTHERS = 20  # a connection that was just closed takes a moment to go


def restore_backup(home: Path, backup: Path) -> Path | None:
    """Gives the folder that keeps what was replaced, if anything was."""
    if not is_backup(backup):
        raise UserError(f"{backup} is not a Fieldpost backup, or is cut short. Name a file that `backup` wrote.")
    home.mkdir(parents=True, exist_ok=True)
    clear_leftovers(home)
    with scratch_folder(home) as unpacked:
        _unpack(backup, unpacked)
        with alone_in(home):
            present = _present_database(home, unpacked)
            kept = dated(backups_folder(home), "before-restore")
            mark(home, present.url)  # first, so that no kill can leave what looks like a new home
            with closing(present):
                _replace_database(present, unpacked / DATABASE_NAME, kept)
            _replace_files(home, unpacked, kept)
            forget_backup_failure(home)
    return kept if kept.exists() else None


def _unpack(backup: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            archive.extractall(folder)
        for path in folder.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        with closing(sqlite_file(folder / DATABASE_NAME)) as database:
            with database.reading() as connection:
                if damage_in(connection):
                    raise zipfile.BadZipFile
            bring_up_to_date(database, lambda: backup)
            with database.writing() as connection:
                # What was waiting for a forum then has very likely been posted since.
                posts = tables.forum_posts
                connection.execute(update(posts).where(posts.c.due.is_not(None)).values(maybe_sent=True))
                for fault in unreadable_campaigns(connection):
                    log.warning("%s is restored as it is. %s", backup, str(fault).partition("\n")[0])
    except (*ZIP_FAULTS, DatabaseError):
        raise UserError(f"{backup} is damaged, or the disk is full. Nothing was changed; try another backup.") from None


def _present_database(home: Path, unpacked: Path) -> Database:
    """A home keeps its own database. Were the backup's used, a trial in an empty folder would replace the live one."""
    line = database_line((home / FILE_NAME).read_bytes()) if (home / FILE_NAME).exists() else ""
    settings = unpacked / FILE_NAME
    settings.write_bytes(with_database_line(settings.read_bytes(), line))
    return Database(load_settings(home).database) if line else sqlite_file(home / DATABASE_NAME)


def _replace_database(present: Database, restored: Path, kept: Path) -> None:
    if present.file is None:
        _replace_postgresql(present, restored, kept)
        return
    path = present.file
    if path.exists() and path.stat().st_size:
        _carry_open_mail(present, restored)
        present.close()
    with scratch_folder(path.parent) as beside:  # the database may be on another disk than the home
        shutil.move(restored, staged := beside / path.name)
        with staged.open("r+b") as written:
            os.fsync(written.fileno())
        files = sqlite_files(path)
        for file in files:
            _keep(file, kept / file.name)
        if files != [path]:  # a kill must leave neither the old file without its journal, nor the new one with it
            for file in files:
                file.unlink()
        staged.replace(path)
    sync_folder(path.parent)


def _keep(file: Path, copy: Path) -> None:
    """The file stays where it is until one rename replaces it, so that a kill never finds it missing."""
    copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        copy.hardlink_to(file.resolve())
    except OSError:
        shutil.copy2(file, copy)


def _replace_postgresql(present: Database, restored: Path, kept: Path) -> None:
    _refuse_if_shared(present)
    with present.reading() as connection:
        revision = revision_of(connection)
    if revision is not None:
        if is_newer(revision):
            raise UserError(
                "The present database is from a newer Fieldpost, so no copy of it could be kept. Nothing was changed.\n"
                f"Make an empty one, name it as database in {FILE_NAME}, and restore again."
            )
        _carry_open_mail(present, restored)
        kept.mkdir(mode=0o700)
        snapshot(present, kept / DATABASE_NAME)
    with closing(sqlite_file(restored)) as source:
        copy_database(source, present)
    restored.unlink()


def _refuse_if_shared(database: Database) -> None:
    for _ in range(_LOOKS_FOR_OTHERS):
        with database.reading() as connection:
            if not connection.scalar(_OTHERS):
                return
        time.sleep(0.05)
    raise UserError("Another process is using this database. Nothing was changed; stop every other `serve` first.")


def _carry_open_mail(present: Database, restored: Path) -> None:
    """Mail that was acknowledged and has not acted yet must not be lost."""
    inbox = tables.inbox
    columns = (column for column in inbox.c if column.name not in ("id", "lanes"))  # the campaigns may differ too
    open_mail = select(*columns).where(inbox.c.status != "done")
    try:
        with closing(sqlite_file(restored)) as target, present.reading() as reader, target.writing() as writer:
            for mail in reader.execute(open_mail.order_by(inbox.c.id)):
                writer.execute(insert(inbox).prefix_with("OR IGNORE"), mail._asdict())
    except DatabaseError:
        log.warning("The database that is being replaced cannot be read, so any mail that waits in it stays there.")


def _replace_files(home: Path, unpacked: Path, kept: Path) -> None:
    """The templates go as a whole, so that one added since the backup goes too."""
    (unpacked / "templates").mkdir(exist_ok=True)
    names = [file.relative_to(unpacked) for file in unpacked.rglob("*") if file.is_file()]
    for name in {Path("templates") if name.parts[0] == "templates" else name for name in (*names, Path("templates"))}:
        if (home / name).is_file():
            _keep(home / name, kept / name)
        elif (home / name).exists():
            (kept / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.move(home / name, kept / name)
        if (unpacked / name).is_file() or any((unpacked / name).iterdir()):
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (unpacked / name).replace(home / name)
