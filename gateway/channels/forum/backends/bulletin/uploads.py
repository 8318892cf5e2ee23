"""Making a draft's pictures fit a board, and putting them in its text."""

import io
import re
from collections.abc import Mapping

from gateway.channels.forum.outcomes import Blocked, Failed

_SMALLEST_SIDE = 200


def no_attachments(why: str) -> Failed:
    return Failed(Blocked("no_attachments", why))


def fitted(pictures: Mapping[str, bytes], each: int | None, in_all: int | None = None) -> dict[str, bytes]:
    """Within a board's limits in bytes. The small ones stay as they are, and leave their room to the large."""
    room = in_all or sum(map(len, pictures.values()))
    result = dict(pictures)
    for done, name in enumerate(sorted(pictures, key=lambda name: len(pictures[name]))):
        most = min(each or room, room // (len(pictures) - done))
        if len(pictures[name]) > most:
            result[name] = _shrunk(name, pictures[name], most)
        room -= len(result[name])
    return result


def placed(text: str, tags: Mapping[str, str]) -> str:
    """Each tag takes the place of the image that has its file's name, or else goes at the end."""
    for name, tag in tags.items():
        pieces = re.split(rf"\[img\]{re.escape(name)}\[/img\]", text)
        text = tag.join(pieces) if len(pieces) > 1 else f"{text}\n\n{tag}"
    return text


def _shrunk(name: str, content: bytes, most_bytes: int) -> bytes:
    from PIL import Image

    too_large = no_attachments(
        f"{name} has {len(content) // 1024} KB, and the board has room for {most_bytes // 1024}."
    )
    try:
        original = Image.open(io.BytesIO(content))
        image = original.convert("RGB")
    except OSError:
        raise too_large from None
    size = image.size
    while max(size) >= _SMALLEST_SIDE:
        smaller, output = image.resize(size, Image.Resampling.LANCZOS), io.BytesIO()
        (smaller if original.format == "JPEG" else smaller.quantize(64)).save(output, original.format)
        if output.tell() <= most_bytes:
            return output.getvalue()
        size = (max(size[0] * 4 // 5, 1), max(size[1] * 4 // 5, 1))
    raise too_large
