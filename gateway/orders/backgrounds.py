"""The picture that a campaign's map is drawn over.

A campaign file names it as a file. A stored campaign names its copy, in the table of pictures.
"""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from engine.core.names import fold
from engine.core.setup import Setup
from gateway.settings.model import Limits
from parser.campaigns import read_campaign
from parser.mail.model import PictureFile
from parser.pictures.model import Picture, PictureLimits
from parser.toml_files import FileMistake, read_past_mistakes

_COPY = re.compile(r"background-[0-9a-f]{20}-(.*)\.jpg")


class WithBackground(NamedTuple):
    """A setup that names the copy, and the copy by that name if it is new."""

    setup: Setup
    copies: dict[str, bytes]


def with_sent_background(
    setup: Setup, file_name: str, sent: Sequence[Picture], before: Setup | None, limits: Limits
) -> WithBackground:
    """For a file that came by any channel but the console. It never opens a file of the host's."""
    if not setup.background:
        return WithBackground(replace(setup, background=None), {})
    wanted = _last_part(setup.background)
    picture = next((one for one in sent if fold(one.name) == fold(wanted) and not one.is_logo), None)
    if picture is None:
        came = f" What came with it: {', '.join(one.name for one in sent)}." if sent else ""
        missing = f'no picture named "{wanted}" is attached. Attach it with this file, or take the line out.{came}'
        return _as_before(setup, before, FileMistake(file_name, "background", missing))
    return _copied(setup, picture, file_name, limits)


def with_background_beside(setup: Setup, file: Path, before: Setup | None, limits: Limits) -> WithBackground:
    """For a file on the host, which names its picture from its own folder."""
    if not setup.background:
        return WithBackground(replace(setup, background=None), {})
    picture = picture_beside(file, setup.background, limits)
    if picture is None:
        path = file.parent / setup.background
        missing = (
            f"there is no picture at {path}. Put it in this file's folder and give its name, or take the line out."
        )
        return _as_before(setup, before, FileMistake(str(file), "background", missing))
    return _copied(setup, picture, str(file), limits)


def read_with_background(file: Path, before: Setup | None, limits: Limits) -> WithBackground:
    """Read a file on the host. A mistake in its background is told with all its others."""
    content = file.read_bytes()
    try:
        setup = read_campaign(content, str(file), limits.name_length)
    except FileMistake as others:
        name = read_past_mistakes(content, str(file))[0].get("background")
        try:
            if isinstance(name, str) and name.isprintable():
                with_background_beside(
                    Setup(slug="", name="", rules="", referees=(), background=name), file, before, limits
                )
        except FileMistake as own:
            raise FileMistake.of(str(file), [*others.mistakes, *own.mistakes]) from None
        raise
    return with_background_beside(setup, file, before, limits)


def picture_beside(file: Path, name: str, limits: Limits) -> Picture | None:
    path = file.parent / name.replace("\\", "/")
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            return read_background(path.name, stream.read(limits.photo_bytes + 1), limits)
    except OSError as error:
        raise FileMistake(str(file), "background", f"{path} cannot be opened: {error.strerror}.") from None


def read_background(name: str, content: bytes, limits: Limits) -> Picture:
    from parser.pictures.reader import read_pictures  # Pillow is loaded only when it is needed

    within = PictureLimits(1, limits.photo_bytes, limits.photo_pixels)
    return read_pictures([PictureFile(name, content, "attached")], within)[0]


def why_unusable(picture: Picture, limits: Limits) -> str:
    return f'"{picture.name}" ' + {
        "format": "is not a PNG, JPEG or HEIC picture. Save it as one of those.",
        "heic": "is a HEIC picture, which this host cannot read. Save it as a JPEG.",
        "bytes": f"is over {limits.photo_bytes / 2**20:.3g} MB. Save a smaller copy; 1,200 pixels across is enough.",
        "pixels": f"has over {limits.photo_pixels:,} pixels. Save a smaller copy; 1,200 pixels across is enough.",
        "count": "came with too many other pictures. Send it without them.",
    }.get(picture.problem or "", "is damaged. Save it again.")


def _copied(setup: Setup, picture: Picture, file_name: str, limits: Limits) -> WithBackground:
    if not picture.photo:
        raise FileMistake(file_name, "background", why_unusable(picture, limits))
    name = f"background-{hashlib.sha256(picture.photo).hexdigest()[:20]}-{_mark_of(picture.name)}.jpg"
    return WithBackground(replace(setup, background=name), {name: picture.photo})


def _as_before(setup: Setup, before: Setup | None, otherwise: FileMistake) -> WithBackground:
    """An update that names the same picture need not bring it again."""
    copy = _COPY.fullmatch(before.background or "") if before else None
    wanted = _last_part(setup.background or "")
    if copy is None or not (wanted == copy[0] or _mark_of(wanted) == copy[1]):
        raise otherwise
    return WithBackground(replace(setup, background=copy[0]), {})


def _mark_of(name: str) -> str:
    """Stands for a file's name, which may be unfit for an address on the board."""
    return hashlib.sha256(fold(name).encode()).hexdigest()[:8]


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]
