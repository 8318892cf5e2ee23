"""Files that hold keys or tokens."""

import os
import tempfile
from pathlib import Path


def write_private(path: Path, content: bytes, scratch: Path) -> None:
    """Write a file that only its owner can read, whole or not at all. `scratch` is a folder on the same disk."""
    descriptor, name = tempfile.mkstemp(dir=scratch)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    except OSError:
        Path(name).unlink(missing_ok=True)
        raise
