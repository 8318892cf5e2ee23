"""Outlines about two units across, centred on the origin, with y down."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike

from digests.pictures.geometry import Point, Points
from digests.pictures.lettering import Typeface

# Told apart at a few pixels, and by name in a chat: "the orange triangles".
_EMBLEMS = "▲●★✚◆■✖♥▼♣☰◐♠✱♜⚑"


def polygon(points: ArrayLike) -> Path:
    corners = np.asarray(points, dtype=float)
    return Path(np.vstack([corners, corners[:1]]), closed=True)


def around(radii: Sequence[float] | Points, turn: float = 0) -> Points:
    """Points at equal angles and the given distances, clockwise from the top, or from `turn` degrees past it."""
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False) + np.radians(turn)
    return np.asarray(np.column_stack([np.sin(angles), -np.cos(angles)]) * np.asarray(radii)[:, None])


def mirrored(*right_half: Point) -> Path:
    return polygon([*right_half, *((-x, y) for x, y in reversed(right_half))])


def strokes(*lines: ArrayLike) -> Path:
    return Path.make_compound_path(*(Path(np.asarray(line, dtype=float)) for line in lines))


def dashed(line: Points) -> Path:
    """Every other step of a line of evenly spaced points."""
    return strokes(*(line[step : step + 2] for step in range(0, len(line) - 1, 2)))


@lru_cache(maxsize=256)
def emblem(index: int) -> Path:
    """An army's badge. Once the shapes run out, it is the army's number."""
    glyph = Typeface("DejaVuSans-Bold").outline(_EMBLEMS[index] if index < len(_EMBLEMS) else str(index + 1), 100)
    ink = glyph.get_extents()
    centred = np.subtract(glyph.vertices, np.add(ink.min, ink.max) / 2)
    return Path(centred / (max(ink.width, ink.height) / 2), glyph.codes)


def _sword(lean: int) -> Path:
    upright = mirrored((0, -1.3), (0.17, -1), (0.17, 0.5), (0.5, 0.5), (0.5, 0.74), (0.12, 0.74), (0.12, 1.25))
    return polygon(np.asarray(upright.vertices) @ np.array([[1, lean], [-lean, 1]]) / np.sqrt(2))


# fmt: off
DISC = Path.circle()
HEXAGON = polygon(around([1] * 6, 30))
STAR = polygon(around([1, 0.45] * 5))
SPARK = polygon(around([1, 0.22] * 4))
BURST = polygon(around([1, 0.74] * 12))
DASHED_RING = dashed(around([1] * 28))
SWORDS = Path.make_compound_path(_sword(1), _sword(-1))
SHIELD = mirrored((0, -1.05), (0.88, -0.85), (0.88, 0.1), (0.76, 0.5), (0.46, 0.86), (0, 1.15))
SHIP = polygon([(-1, -0.34), (0.7, -0.34), (1.05, 0), (0.7, 0.34), (-1, 0.34), (-0.86, 0)])

CASTLE = mirrored((0.24, -1.2), (0.24, -0.82), (0.58, -0.82), (0.58, -1.2), (1.08, -1.2), (1.08, -0.5), (0.88, -0.3),
                  (0.88, 0.6), (1.08, 1))
SKYLINE = polygon([(-1.1, 0.95), (-1.1, -0.6), (-0.8, -0.6), (-0.8, -0.98), (-0.42, -0.98), (-0.42, -0.72),
                   (-0.26, -0.72), (-0.26, -1.2), (0, -1.45), (0.26, -1.2), (0.26, -0.72), (0.46, -0.72),
                   (0.46, -1.1), (0.82, -0.9), (0.82, -0.45), (1.1, -0.45), (1.1, 0.95)])
ROCKET = mirrored((0, -1.45), (0.42, -1.02), (0.66, -0.45), (0.68, 0.2), (1.08, 0.65), (1.08, 1.15), (0.55, 0.8),
                  (0.3, 0.8), (0.22, 1.05))
WHEEL = polygon(around([1.2, 1.2, 0.86, 0.86, 0.86, 0.86] * 8, -3.75))
BEACON = polygon(around([1.35, 0.82, 0.76, 0.82] * 4))
GROUNDS = (
    Path.circle(radius=0.82),
    polygon(around([1.08] * 4)),
    polygon(around([0.95] * 6)),
    mirrored((0, -1.25), (1.1, 0.72)),
    polygon(around([1.02] * 4, 45)),
    polygon(around([1, 0.74] * 8)),
)
# fmt: on
