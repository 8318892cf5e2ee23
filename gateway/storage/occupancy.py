"""Who is using a home. Every command shares it, but one that replaces its database needs it alone.

These are the system's own file locks, so a killed process leaves none behind. Windows has no such locks, and needs
none: it refuses to move a database that is open.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gateway.errors import UserError

_GATE = ".wanted"  # locked by whoever wants the home alone, which makes `serve` stand aside and newcomers wait
_PATIENCE_SECONDS = 30.0
_PAUSE_SECONDS = 0.05


@contextmanager
def sharing(home: Path) -> Iterator[None]:
    while is_wanted(home):
        time.sleep(_PAUSE_SECONDS)
    with _opened(home) as folder:
        while not _try_lock(folder, alone=False):
            time.sleep(_PAUSE_SECONDS)
        yield


def is_wanted(home: Path) -> bool:
    with _opened(home / _GATE) as gate:
        return not _try_lock(gate, alone=False)


@contextmanager
def alone_in(home: Path) -> Iterator[None]:
    (home / _GATE).touch()
    patience = time.monotonic() + _PATIENCE_SECONDS
    with _opened(home / _GATE) as gate, _opened(home) as folder:
        while not (_try_lock(gate, alone=True) and _try_lock(folder, alone=True)):
            if time.monotonic() > patience:
                raise UserError(f"Another Fieldpost command is still using {home}. Nothing was changed; stop it first.")
            time.sleep(_PAUSE_SECONDS)
        yield


@contextmanager
def _opened(path: Path) -> Iterator[int | None]:
    descriptor = None
    with suppress(OSError):  # no gate yet, or no home, which whoever opens it will report
        descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _try_lock(descriptor: int | None, *, alone: bool) -> bool:
    if descriptor is not None and sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True
