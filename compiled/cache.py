"""The cache's files. They are run as code, so only one that no other user could have written is read.

They go beside Python's own bytecode for this package, or else in the user's cache folder. Neither has to be there.
"""

import hashlib
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_PACKAGE = Path(__file__).parent
_SEAL_BYTES = hashlib.sha256().digest_size


def read(name: str, made_from: str) -> bytes | None:
    """None if it is missing, damaged, or was made from anything else."""
    for folder in _folders():
        with suppress(OSError):
            if not _is_trusted(folder.stat()):
                continue
            with (folder / _file_name(name)).open("rb") as file:
                if _is_trusted(os.fstat(file.fileno())):
                    seal, content = file.read(_SEAL_BYTES), file.read()
                    if seal == _seal(made_from, content):
                        return content
    return None


def write(name: str, made_from: str, content: bytes) -> None:
    """A name has one file, so the cache does not grow. A reader that meets it half written finds the seal wrong."""
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(0o755, parents=True, exist_ok=True)
            if _is_trusted(folder.stat()):
                path = folder / _file_name(name)
                path.unlink(missing_ok=True)
                with open(path, "xb", opener=lambda path, flags: os.open(path, flags, 0o644)) as file:
                    file.write(_seal(made_from, content) + content)
                return


def _folders() -> Iterator[Path]:
    yield _PACKAGE / "__pycache__" / "built"
    given = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME", "")
    with suppress(RuntimeError):  # a user with no home
        if (users := Path(given or Path.home() / ".cache")).is_absolute():
            yield users / "fieldpost"


def _file_name(name: str) -> str:
    return f"{name.replace('/', '.')}.{sys.implementation.cache_tag}"


def _seal(made_from: str, content: bytes) -> bytes:
    return hashlib.sha256(f"{sys.version}\0{made_from}\0".encode() + content).digest()


def _is_trusted(status: os.stat_result) -> bool:
    """Whoever owns Fieldpost's source could change what it runs anyway."""
    if sys.platform == "win32":  # where both folders inherit the access of the source, or of the user's profile
        return True
    is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return not is_shared and status.st_uid in (os.geteuid(), 0, _PACKAGE.stat().st_uid)
