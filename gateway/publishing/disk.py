"""Writing files that a web server, or another process, may be reading."""

from pathlib import Path
from uuid import uuid4


def write_file(path: Path, content: str | bytes) -> Path:
    """Whole or not at all. A file that is already right is left alone, so that a sync has nothing to upload."""
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return path
