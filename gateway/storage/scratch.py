"""Folders for work in progress. Each is locked while in use, so one that is not was left by a kill."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gateway.storage.file_locks import opened, try_lock

_PREFIX = ".fieldpost-scratch-"
# Version 0.1's names. Outside the home they could be anyone's, and with a date in them they are a person's.
_OLD_NAME = re.compile(r"\.(backup|restore)-(?!\d+$)[a-z0-9_]{8}")
_SURELY_LEFT_SECONDS = 24 * 3600


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder, on the same disk as `parent` so that what is made in it can be renamed into place."""
    _clear(path for path in _entries(parent) if path.name.startswith(_PREFIX))
    while True:
        folder = Path(tempfile.mkdtemp(dir=parent, prefix=_PREFIX))
        with opened(folder) as lock:
            if try_lock(lock, alone=True) and folder.exists():  # or another process took it for a leftover
                try:
                    yield folder
                finally:
                    shutil.rmtree(folder, ignore_errors=True)
                return


def clear_leftovers(home: Path) -> None:
    entries = (*_entries(home), *_entries(home / "backups"))
    _clear(path for path in entries if path.name.startswith(_PREFIX) or _OLD_NAME.fullmatch(path.name))


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _clear(folders: Iterator[Path]) -> None:
    for folder in folders:
        with suppress(OSError), opened(folder) as lock:
            is_old = time.time() - folder.stat().st_mtime > _SURELY_LEFT_SECONDS
            if try_lock(lock, alone=True) if os.name == "posix" else is_old:
                shutil.rmtree(folder)
