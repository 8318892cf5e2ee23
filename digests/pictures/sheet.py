"""A sheet to draw on, in pixels from the top left. Later marks cover earlier ones."""

from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from digests.pictures.lettering import CAP_HEIGHT, Typeface, find_font
from digests.pictures.shapes import Point, polygon
from digests.pictures.style import THEMES, Style

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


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
        left, top, right, bottom = self
        upper = [(left, top + bevel), (left + bevel, top), (right - bevel, top), (right, top + bevel)]
        return polygon(upper + [(left + right - x, top + bottom - y) for x, y in upper])


class _Mark(NamedTuple):
    path: Path
    at: Point
    size: float
    fill: str | None
    edge: str | None
    line: float


class Sheet:
    """Collects marks, and paints them only at the end: the height is not known until the legend is set."""

    def __init__(self, width: int, height: int, style: Style) -> None:
        self.width, self.height = width, height
        self.style, self.theme = style, THEMES[style.theme]
        preferred = find_font(style.font) if style.font else None
        self.plain = Typeface(self.theme.typeface, preferred)
        self.bold = Typeface(f"{self.theme.typeface}-Bold", preferred)
        self.texts: list[tuple[str, Box]] = []
        self._marks: list[_Mark] = []

    def draw(
        self,
        path: Path,
        at: Point = (0, 0),
        size: float = 1,
        *,
        fill: str | None = None,
        edge: str | None = None,
        line: float = 2,
    ) -> None:
        self._marks.append(_Mark(path, at, size, fill, edge, line))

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
        outline, width = face.outline(text), face.width(text, size)
        if not len(outline):
            return
        left = at[0] - align * width
        origin = (left, round(at[1] + size * CAP_HEIGHT / 2))
        if halo:
            self.draw(outline, origin, size, edge=halo, line=size * 0.3)
        self.draw(outline, origin, size, fill=colour)
        self.texts.append((text, Box(left, at[1] - size / 2, left + width, at[1] + size / 2)))

    def image(self, background: str | None = None) -> Image.Image:
        """The marks as RGBA pixels. Agg is used without a Figure, so there is no shared state and nothing to close."""
        renderer = RendererAgg(self.width, self.height, 72)
        pen = renderer.new_gc()
        pen.set_snap(False)
        pen.set_capstyle("round")
        paper = _Mark(Box(0, 0, self.width, self.height).outline(), (0, 0), 1, background or self.theme.paper, None, 0)
        for path, (x, y), size, fill, edge, line in (paper, *self._marks):
            pen.set_linewidth(line if edge else 0)
            pen.set_foreground(edge or "none")
            place = Affine2D(np.array([[size, 0, x], [0, -size, self.height - y], [0, 0, 1]], dtype=float))
            renderer.draw_path(pen, path, place, to_rgba(fill) if fill else None)
        return Image.fromarray(np.asarray(renderer.buffer_rgba()))
