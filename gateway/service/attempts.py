"""Noticing that a process died with messages in its hands.

While a batch is handled, its numbers stand in a locked file in the home. The system unlocks it if the process dies.
That costs no commit, and a fault of the database or a second live process is never taken for a death.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gateway.app import App
from gateway.storage import inbox
from gateway.storage.file_locks import opened, try_lock

_PREFIX = ".mail-in-hand-"


@contextmanager
def attempt(home: Path, ids: list[int]) -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(OSError):  # orders must go on without it
            descriptor, name = tempfile.mkstemp(dir=home, prefix=_PREFIX)
            stack.callback(_close, descriptor, name)
            try_lock(descriptor, alone=True)
            os.write(descriptor, " ".join(map(str, ids)).encode())
        yield


def _close(descriptor: int, name: str) -> None:
    with suppress(OSError):
        os.ftruncate(descriptor, 0)  # it is unlocked a moment before it is gone
    os.close(descriptor)
    Path(name).unlink(missing_ok=True)


def count_deaths(app: App) -> bool:
    """Once against each message that a dead process had in hand. False if there was none."""
    ids = [id for path in app.home.iterdir() if path.name.startswith(_PREFIX) for id in _taken_from(path)]
    if ids:
        with app.database.writing() as connection:
            inbox.count_attempt(connection, ids)
    return bool(ids)


def _taken_from(path: Path) -> list[int]:
    try:
        with opened(path) as descriptor:
            if not try_lock(descriptor, alone=True):
                return []
            ids = [int(word) for word in path.read_bytes().split() if word.isdigit()]
        path.unlink()  # only one process can, and on Windows none can while its owner lives
    except OSError:
        return []
    return ids
