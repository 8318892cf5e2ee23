"""Drawing, with a small cache of finished pictures, so that one state is drawn once however many ask for it."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec.structs import replace

from digests.editions.documents import Subject
from digests.editions.issue import Issue
from digests.pictures.scenes import Scene, ScoreChart
from digests.pictures.style import Style
from gateway.publishing.disk import write_file

MOST_CACHED = 64
_ICON_PIXELS = 48  # a forum shows a picture at its own size


@dataclass(frozen=True)
class PictureCache:
    cache: Path
    style: Style
    load_pictures: Callable[[list[str]], dict[str, bytes]] = lambda _: {}

    def style_for(self, subjects: Iterable[Subject | None]) -> Style:
        """With the emblems and backgrounds that they show."""
        drawn = [one for one in subjects if one and not isinstance(one, str)]
        emblems = self._loaded(badge.emblem for one in drawn for badge in one.badges)
        backgrounds = self._loaded(one.background for one in drawn if not isinstance(one, ScoreChart))
        return replace(self.style, emblems=emblems, backgrounds=backgrounds)

    def _loaded(self, names: Iterable[str | None]) -> dict[str, bytes]:
        wanted = sorted({name for name in names if name})
        return self.load_pictures(wanted) if wanted else {}

    def png(self, subject: Subject) -> bytes:
        style = self.style_for([subject])
        return self._cached("png", (style, subject), partial(draw, subject, style))

    def timelapse(self, issues: list[Issue]) -> bytes:
        scenes = [issue.edition.scene for issue in issues if issue.edition.scene]
        style = self.style_for(scenes)
        return self._cached("gif", (style, scenes), partial(_draw_timelapse, scenes, style))

    def _cached(self, suffix: str, source: object, make: Callable[[], bytes]) -> bytes:
        key = hashlib.sha256(msgspec.json.encode((version("fieldpost"), source))).hexdigest()
        file = self.cache / f"{key}.{suffix}"
        with suppress(OSError):
            return file.read_bytes()
        picture = make()
        with suppress(OSError):  # without a cache, drawing is only slower
            write_file(file, picture)
            for old in sorted(self.cache.glob("[!.]*"), key=lambda cached: cached.stat().st_mtime)[:-MOST_CACHED]:
                old.unlink()
        return picture


def draw(subject: Subject, style: Style) -> bytes:
    from digests.pictures import drawing  # matplotlib takes half a second to load

    if isinstance(subject, str):
        return drawing.draw_honour(subject, _ICON_PIXELS)
    return drawing.draw_chart(subject, style) if isinstance(subject, ScoreChart) else drawing.draw_map(subject, style)


def _draw_timelapse(scenes: list[Scene], style: Style) -> bytes:
    from digests.pictures import drawing

    return drawing.draw_timelapse(scenes, style)


def lasting_name(png: bytes) -> str:
    """A file name that no other picture will ever have."""
    return f"{hashlib.sha256(png).hexdigest()[:20]}.png"
