"""What surrounds every map: the backdrop, the title and the legend."""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from digests.pictures import shapes, tokens
from digests.pictures.geometry import Point
from digests.pictures.plan import PAGE_WIDTH
from digests.pictures.scenes import Scene
from digests.pictures.sheet import CENTRE, LEFT, Box, Sheet
from digests.pictures.style import Style, mix

HEADING = 140
MARGIN = 40
_ROW = 52


class Key(NamedTuple):
    """One entry of the legend. `paint` draws its sample, given the centre and the radius."""

    words: str
    paint: Callable[[Point, float], None]


def open_map(width: int, height: int, style: Style) -> tuple[Sheet, Box]:
    """A sheet with its backdrop, and the area of this size that the map may use."""
    top = round(HEADING * _unit(width))
    sheet, area = Sheet(width, top + height, style), Box(0, top, width, top + height)
    sheet.draw(area.outline(), fill=sheet.theme.void)
    if sheet.theme.in_space:
        scatter = random.Random(1)
        for star in range(130):
            at = scatter.random() * width, top + scatter.random() * height
            shape, size = (shapes.SPARK, 7) if star % 14 == 0 else (shapes.DISC, 0.9 + scatter.random())
            sheet.draw(shape, at, size, fill=mix(sheet.theme.void, sheet.theme.road, 0.55))
    return sheet, area


def panels(area: Box, heights: Sequence[int]) -> list[Box]:
    """The area in parts, one below another."""
    tops = list(accumulate(heights, initial=area.top))
    return [area._replace(top=top, bottom=bottom) for top, bottom in pairwise(tops)]


def divide(sheet: Sheet, panels: Sequence[Box]) -> None:
    for panel in panels[1:]:
        sheet.draw(shapes.strokes([(0, panel.top), (sheet.width, panel.top)]), edge=sheet.theme.accent, line=3)


def close_map(sheet: Sheet, area: Box, scene: Scene, keys: Sequence[Key]) -> Sheet:
    """Add the title above the map and the legend below, covering any land that spilled over."""
    unit = _unit(sheet.width)
    sheet.draw(Box(0, 0, sheet.width, area.top).outline(), fill=sheet.theme.paper)
    sheet.draw(Box(0, area.bottom, sheet.width, area.bottom + sheet.width).outline(), fill=sheet.theme.paper)
    heading(sheet, scene.title, scene.subtitle)
    for edge, outwards in ((area.top, -1), (area.bottom, 1)):
        _rule(sheet, edge, outwards * unit)
    bottom = _army_keys(sheet, scene, area.bottom + 24 * unit, unit)
    sheet.height = round(_symbol_keys(sheet, keys, bottom + 8 * unit, unit) + 16 * unit)
    return sheet


def heading(sheet: Sheet, title: str, subtitle: str) -> None:
    theme, unit = sheet.theme, _unit(sheet.width)
    align, x = (LEFT, MARGIN * unit) if theme.in_space else (CENTRE, sheet.width / 2)
    room = sheet.width - 2 * MARGIN * unit
    size = max(32 * unit, min(52 * unit, room / (sheet.bold.width(title, 1) + 0.1)))
    sheet.write(
        sheet.bold.shorten(title, size, room), (x, (50 if subtitle else 68) * unit), size, theme.ink, align=align
    )
    subtitle = sheet.plain.shorten(subtitle, 28 * unit, room)
    sheet.write(subtitle, (x, 102 * unit), 28 * unit, theme.accent, align=align, bold=False)


def _unit(width: int) -> float:
    """The frame grows more slowly than a wide page, whose reader is going to zoom in anyway."""
    return math.sqrt(width / PAGE_WIDTH)


def _rule(sheet: Sheet, y: float, unit: float) -> None:
    """The line between the map and a panel; `unit` is negative where the panel is above."""
    theme, width, size = sheet.theme, sheet.width, abs(unit)
    if theme.in_space:
        tab = [(width * 0.72, y), (width * 0.72 + 12 * size, y + 10 * unit), (width, y + 10 * unit), (width, y)]
        sheet.draw(shapes.polygon(tab), fill=theme.accent)
        sheet.draw(shapes.strokes([(0, y), (width, y)]), edge=theme.accent, line=2 * size)
        return
    sheet.draw(shapes.strokes([(0, y), (width, y)]), edge=theme.ink, line=4 * size)
    sheet.draw(shapes.strokes([(0, y + 7 * unit), (width, y + 7 * unit)]), edge=theme.ink, line=1.2 * size)
    sheet.draw(shapes.GROUNDS[1], (width / 2, y + 2 * unit), 11 * size, fill=theme.accent, edge=theme.paper, line=3)


def _army_keys(sheet: Sheet, scene: Scene, top: float, unit: float) -> float:
    """Set the armies in as many columns as their names allow, and return where they end."""
    dressed = tokens.liveries(sheet, scene.armies)
    unit *= 1 if len(scene.armies) <= 18 else 0.7
    size, indent, room = 27 * unit, 54 * unit, sheet.width - 2 * MARGIN * unit
    widest = max((sheet.bold.width(army, size) for army in scene.armies), default=0) + indent + 12 * unit
    columns = max(2 if len(scene.armies) <= 10 else 3, min(4, int(room / widest)))
    for index, army in enumerate(scene.armies):
        row, column = divmod(index, columns)
        x, y = MARGIN * unit + column * room / columns, top + (row + 0.5) * _ROW * unit
        if army == scene.highlight:
            tokens.spotlight(sheet, (x + 20 * unit, y), 28 * unit)
        tokens.piece(sheet, shapes.DISC, (x + 20 * unit, y), 21 * unit, dressed[army])
        name = sheet.bold.shorten(army, size, room / columns - indent - 10 * unit)
        sheet.write(name, (x + indent, y), size, sheet.theme.ink, align=LEFT)
    return top + -(-len(scene.armies) // columns) * _ROW * unit


def _symbol_keys(sheet: Sheet, keys: Sequence[Key], top: float, unit: float) -> float:
    left, right = MARGIN * unit, sheet.width - MARGIN * unit
    one_row = (right - left) / sum(sheet.plain.width(key.words, 23) + 64 for key in keys)
    if one_row > 0.84 * unit:  # a little smaller is better than a last key alone on its row
        unit = min(unit, one_row)
    size = 23 * unit
    x, y = left, top + _ROW * unit / 2
    for key in keys:
        words = sheet.plain.shorten(key.words, size, 420 * unit)
        width = 44 * unit + sheet.plain.width(words, size)
        if x + width > right:
            x, y = left, y + _ROW * unit
        key.paint((x + 20 * unit, y), 18 * unit)
        sheet.write(words, (x + 44 * unit, y), size, sheet.theme.muted, align=LEFT, bold=False)
        x += width + 20 * unit
    return y + _ROW * unit / 2


def compass(sheet: Sheet, at: Point) -> None:
    theme = sheet.theme
    sheet.draw(shapes.DISC, at, 33, edge=theme.muted, line=1.5)
    sheet.draw(shapes.polygon(shapes.around([1, 0.3] * 4, 45)), at, 36, fill=theme.muted)
    sheet.draw(shapes.SPARK, at, 54, fill=theme.paper, edge=theme.ink, line=1.5)
    for turn in range(0, 360, 90):
        tip, hollow = shapes.around([1, 0.22] * 4, turn)[:2]
        sheet.draw(shapes.polygon([(0, 0), tip, hollow]), at, 54, fill=theme.ink if turn else theme.accent)


def shared_keys(sheet: Sheet, scene: Scene) -> list[Key]:
    """The marks that mean the same on every kind of map."""
    painters = {"battle": tokens.battle, "changed": tokens.changed}
    if scene.highlight:
        painters["yours"] = tokens.spotlight
    return [Key(sheet.style.words[word], partial(paint, sheet)) for word, paint in painters.items()]
