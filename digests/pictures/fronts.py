"""The parts of a hex map that matter to one army, each small enough to read on a phone."""

from itertools import product

from msgspec.structs import replace

from digests.pictures.scenes import Hex, HexScene

MOST_ACROSS = 7  # columns, and rows
MOST_FRONTS = 3
_MARGIN = 2  # as far as a fleet usually flies


def fronts_of(scene: HexScene) -> list[HexScene]:
    """The busiest first. Every position shown has its neighbours beside it. With no position, there is no front."""
    manned = {fleet.hex for fleet in scene.fleets if fleet.army == scene.highlight}
    left = [cell for cell in scene.hexes if cell.name in manned or (cell.owner and cell.owner == scene.highlight)]
    rivals = [cell for cell in scene.hexes if cell.owner not in (None, scene.highlight)]
    weights = {
        cell: 1 + 4 * any(_is_near(cell, rival) for rival in rivals) + 2 * (cell.name in manned) for cell in left
    }
    fronts: list[HexScene] = []
    while left and len(fronts) < MOST_FRONTS:
        span = range(MOST_ACROSS - 2)
        corners = product({cell.column for cell in left}, {cell.row for cell in left})
        groups = ([c for c in left if c.column - x in span and c.row - y in span] for x, y in sorted(corners))
        shown = max(groups, key=lambda group: sum(weights[cell] for cell in group))
        fronts.append(_around(scene, shown))
        left = [cell for cell in left if cell not in shown]
    return fronts


def _is_near(one: Hex, other: Hex) -> bool:
    return abs(one.column - other.column) <= 1 and abs(one.row - other.row) <= 1


def _around(scene: HexScene, cells: list[Hex]) -> HexScene:
    columns, rows = _widened([cell.column for cell in cells]), _widened([cell.row for cell in cells])
    hexes = tuple(cell for cell in scene.hexes if cell.column in columns and cell.row in rows)
    names = {cell.name for cell in hexes}
    return replace(
        scene,
        hexes=hexes,
        fleets=tuple(fleet for fleet in scene.fleets if fleet.hex in names),
        arrows=tuple(arrow for arrow in scene.arrows if {arrow.origin, arrow.target} <= names),
    )


def _widened(places: list[int]) -> range:
    first, last = min(places), max(places)
    margin = min(_MARGIN, (MOST_ACROSS - (last - first + 1)) // 2)
    return range(first - margin, last + margin + 1)
