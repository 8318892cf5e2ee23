"""Who is using a home. Every command shares it, but one that replaces its database needs it alone.

Windows has no such locks, and needs none: it refuses to move a database that is open.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gateway.errors import UserError
from gateway.storage.file_locks import opened, try_lock

_GATE = ".wanted"  # locked by whoever wants the home alone, which makes `serve` stand aside and newcomers wait
_PATIENCE_SECONDS = 30.0
_SHARING_PATIENCE_SECONDS = 60.0  # a restore may itself wait for the home, before its own work
_SERVING_PATIENCE_SECONDS = 3600.0  # nobody may be there to start `serve` again
_PAUSE_SECONDS = 0.05


@contextmanager
def sharing(home: Path, *, serving: bool = False) -> Iterator[None]:
    seconds = _SERVING_PATIENCE_SECONDS if serving else _SHARING_PATIENCE_SECONDS
    with opened(home) as folder:
        if not _within(seconds, lambda: not is_wanted(home) and try_lock(folder, alone=False)):
            raise UserError(
                f"Gave up after {seconds:g} seconds: {home} is locked, as by a `restore` or `move-database`.\n"
                "Let that finish, or stop it, and try again."
            )
        yield


def is_wanted(home: Path) -> bool:
    with opened(home / _GATE) as gate:
        return not try_lock(gate, alone=False)


@contextmanager
def alone_in(home: Path) -> Iterator[None]:
    (home / _GATE).touch()
    with opened(home / _GATE) as gate, opened(home) as folder:
        if not _within(_PATIENCE_SECONDS, lambda: try_lock(gate, alone=True) and try_lock(folder, alone=True)):
            raise UserError(f"Another Fieldpost command is still using {home}. Nothing was changed; stop it first.")
        yield


def _within(seconds: float, is_granted: Callable[[], bool]) -> bool:
    patience = time.monotonic() + seconds
    while not is_granted():
        if time.monotonic() > patience:
            return False
        time.sleep(_PAUSE_SECONDS)
    return True
