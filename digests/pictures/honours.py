"""The icons of the honours: medals that differ in outline and device as well as colour."""

from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from digests.pictures import shapes
from digests.pictures.geometry import Point
from digests.pictures.shapes import around, mirrored, polygon
from digests.pictures.sheet import Sheet
from digests.pictures.style import Style

_SIZE = 96
_GOLD, _SILVER, _BRONZE, _DARK = "#f2c14e", "#dde3ea", "#e0a070", "#231a12"


class _Medal(NamedTuple):
    outline: Path
    metal: str
    enamel: str
    device: Path


def _copies(shape: Path, size: float, *places: Point) -> Path:
    return Path.make_compound_path(*(Path(np.multiply(shape.vertices, size) + at, shape.codes) for at in places))


# fmt: off
_CHEVRON = mirrored((0, -0.45), (0.9, 0.05), (0.9, 0.45), (0, -0.05))
_CROWN = Path.make_compound_path(
    mirrored((0, -0.95), (0.42, -0.1), (1, -0.6), (0.78, 0.42)), mirrored((0.78, 0.56), (0.78, 0.8)))
_CUP = mirrored((0.62, -0.9), (0.62, -0.72), (1, -0.72), (0.92, -0.25), (0.5, 0.08), (0.58, -0.16), (0.76, -0.34),
                (0.8, -0.54), (0.6, -0.54), (0.44, 0.02), (0.14, 0.26), (0.14, 0.6), (0.52, 0.72), (0.52, 0.95))
_PAGE = [(0.07, -0.5), (0.45, -0.72), (1, -0.68), (1, 0.56), (0.45, 0.52), (0.07, 0.76)]
_BOOK = Path.make_compound_path(polygon(_PAGE), polygon([(-x, y) for x, y in _PAGE]))
# fmt: on

MEDALS = {
    "victor": _Medal(shapes.DISC, _BRONZE, "#7c2d1c", shapes.STAR),
    "veteran": _Medal(
        _copies(shapes.SHIELD, 0.9, (0, -0.03)),
        _SILVER,
        "#2f5233",
        _copies(_CHEVRON, 0.9, (0, -0.62), (0, -0.05), (0, 0.52)),
    ),
    "campaign_winner": _Medal(polygon(around([1.04, 0.9] * 16)), _GOLD, "#5b2382", _CROWN),
    "tournament_winner": _Medal(polygon(around([1.04] * 8, 22.5)), _GOLD, "#17458f", _CUP),
    "battle_honours": _Medal(
        polygon(around([1.05, 0.82] * 8)), _SILVER, "#a3161f", _copies(shapes.SWORDS, 0.85, (0, 0))
    ),
    "team_honours": _Medal(
        polygon(around([1.04] * 6)),
        _SILVER,
        "#0d6470",
        _copies(shapes.SHIELD, 0.44, (0, -0.55), (-0.52, 0.42), (0.52, 0.42)),
    ),
    "storyteller": _Medal(polygon(around([1.24] * 4, 45)), _GOLD, "#4d3420", _BOOK),
}


def paint_honour(name: str) -> Sheet:
    if name not in MEDALS:
        raise ValueError(f"There is no honour called {name!r}. The honours are: {', '.join(MEDALS)}.")
    medal, sheet, centre = MEDALS[name], Sheet(_SIZE, _SIZE, Style()), (_SIZE / 2, _SIZE / 2)
    sheet.draw(medal.outline, centre, 44, fill=medal.metal, edge=_DARK, line=2.5)
    sheet.draw(medal.outline, centre, 37, fill=medal.enamel, edge=_DARK, line=1.2)
    sheet.draw(medal.device, centre, 25, fill=medal.metal)
    return sheet
