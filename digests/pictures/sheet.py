"""A sheet to draw on, in pixels from the top left. Later marks cover earlier ones."""

from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from digests.pictures import backdrops, emblems
from digests.pictures.backdrops import Backdrop
from digests.pictures.geometry import Point
from digests.pictures.lettering import CAP_HEIGHT, Typeface, find_font
from digests.pictures.shapes import polygon
from digests.pictures.style import THEMES, Style

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
Smooth = Literal["all", "pieces", "none"]  # which edges are anti-aliased: hard ones take far fewer bytes
_AGG: Any = RendererAgg  # it has no type annotations
_MOST_COLOURS = 190  # with the blends along edges, they must fit a palette of 256


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def about(cls, centre: Point, width: float, height: float) -> "Box":
        x, y = centre
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def inset(self, by: float) -> "Box":
        return Box(self.left + by, self.top + by, self.right - by, self.bottom - by)

    def outline(self, bevel: float = 0) -> Path:
        left, top, right, bottom = map(round, self)
        upper = [(left, top + bevel), (left + bevel, top), (right - bevel, top), (right, top + bevel)]
        return polygon(upper + [(left + right - x, top + bottom - y) for x, y in upper])


class _Mark(NamedTuple):
    path: Path
    at: Point | None  # None for land and lines, which are given in the sheet's own pixels
    size: float
    fill: str | None
    edge: str | None
    line: float


class _Pasted(NamedTuple):
    png: bytes
    at: Point
    radius: float


class Sheet:
    """Collects marks, and paints them only at the end: the height is not known until the legend is set."""

    def __init__(self, width: int, height: int, style: Style) -> None:
        self.width, self.height = width, height
        self.style, self.theme = style, THEMES[style.theme]
        preferred = find_font(style.font) if style.font else None
        self.plain = Typeface(self.theme.typeface, preferred)
        self.bold = Typeface(f"{self.theme.typeface}-Bold", preferred)
        self.texts: list[tuple[str, Box]] = []
        self._marks: list[_Mark | _Pasted | Backdrop] = []
        self.is_dense = False  # with so many lines that smooth ones are sure to take too many bytes
        self.detail = backdrops.USUAL_DETAIL  # of the club's picture

    def draw(
        self,
        path: Path,
        at: Point | None = None,
        size: float = 1,
        *,
        fill: str | None = None,
        edge: str | None = None,
        line: float = 2,
    ) -> None:
        self._marks.append(_Mark(path, at, size, fill, edge, line))

    def paste(self, png: bytes, at: Point, radius: float) -> None:
        self._marks.append(_Pasted(png, at, radius))

    def lay_picture(self, file: bytes, whole: Box, within: Box) -> None:
        """The club's picture, scaled to cover `whole`, as far as that is `within` a part of the sheet."""
        left, top = (round(max(pair)) for pair in zip(whole[:2], within[:2], strict=True))
        right, bottom = (round(min(pair)) for pair in zip(whole[2:], within[2:], strict=True))
        if left < right and top < bottom:
            self._marks.append(Backdrop(file, whole, (left, top, right, bottom), self.theme.void))

    @property
    def pictures(self) -> list[Backdrop]:
        return [mark for mark in self._marks if isinstance(mark, Backdrop)]

    def write(
        self,
        text: str,
        at: Point,
        size: float,
        colour: str,
        *,
        align: float = CENTRE,
        bold: bool = True,
        halo: str | None = None,
    ) -> None:
        """Set one line with the middle of its capitals level with `at`."""
        face = self.bold if bold else self.plain
        outline, width = face.outline(text, size), face.width(text, size)
        if not len(outline):
            return
        left = at[0] - align * width
        origin = (round(left), round(at[1] + size * CAP_HEIGHT / 2))
        if halo:
            self.draw(outline, origin, edge=halo, line=size * 0.3)
        self.draw(outline, origin, fill=colour)
        self.texts.append((text, Box(left, at[1] - size / 2, left + width, at[1] + size / 2)))

    def banner(self, text: str, box: Box, size: float) -> None:
        """The name of a planet or province."""
        self.draw(box.outline(size / 3), fill=self.theme.accent, edge=self.theme.outline, line=1.5)
        self.write(text, box.centre, size, self.theme.paper)

    def colours(self) -> list[str]:
        """Every colour that was asked for, as opposed to the blends along edges."""
        drawn = [mark for mark in self._marks if isinstance(mark, _Mark)]
        used = {self.theme.paper, *(colour for mark in drawn for colour in (mark.fill, mark.edge) if colour)}
        used.update(*(backdrops.colours_of(one, self.detail) for one in self.pictures))
        pasted = dict.fromkeys(mark.png for mark in self._marks if isinstance(mark, _Pasted))
        share = max(0, _MOST_COLOURS - len(used)) // max(1, len(pasted))
        return sorted(used.union(*(emblems.colours_in(png)[:share] for png in pasted)))

    def image(self, *, background: str | None = None, smooth: Smooth = "all", zoom: int = 1) -> Image.Image:
        """The marks as RGBA pixels. Agg is used without a Figure, so there is no shared state and nothing to close."""
        renderer = _AGG(self.width * zoom, self.height * zoom, 72)
        pen = renderer.new_gc()
        pen.set_snap(False)
        pen.set_capstyle("round")
        paper = _Mark(Box(0, 0, self.width, self.height).outline(), None, 1, background or self.theme.paper, None, 0)
        for mark in (paper, *self._marks):
            if isinstance(mark, Backdrop):
                pixels = np.asarray(backdrops.pixels_of(mark, self.detail))[::-1].repeat(zoom, 0).repeat(zoom, 1)
                renderer.draw_image(pen, mark.shown[0] * zoom, (self.height - mark.shown[3]) * zoom, pixels)
                continue
            if isinstance(mark, _Pasted):
                disc = emblems.disc_of(mark.png, max(2, round(mark.radius) * 2 * zoom))
                left, bottom = round(mark.at[0]) * zoom, (self.height - round(mark.at[1])) * zoom
                renderer.draw_image(pen, left - disc.width // 2, bottom - disc.height // 2, np.asarray(disc)[::-1])
                continue
            path, at, size, fill, edge, line = mark
            hard = smooth == "none" or (smooth == "pieces" and at is None)
            pen.set_antialiased(not hard)
            pen.set_linewidth(max(0.2, line * zoom - hard) if edge else 0)  # hard edges fatten a line by a pixel
            if edge:
                pen.set_foreground(edge)
            x, y = at or (0, 0)
            place = [[size, 0, round(x)], [0, -size, self.height - round(y)], [0, 0, 1 / zoom]]
            renderer.draw_path(pen, path, Affine2D(np.array(place) * zoom), to_rgba(fill) if fill else None)
        return Image.fromarray(np.asarray(renderer.buffer_rgba()))
