"""The parts of a map that matter to one army, each small enough to read on a phone."""

from itertools import product

from msgspec.structs import replace

from digests.pictures import layout
from digests.pictures.geometry import distances
from digests.pictures.scenes import Hex, HexScene, NodeScene

MOST_ACROSS = 7  # columns, and rows
MOST_FRONTS = 3
_USUAL_NODES, _MOST_NODES = 12, 24  # in one front; the more only if they are all next to its force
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


def node_fronts_of(scene: NodeScene) -> list[list[int]]:
    """Each is the nodes round one of the army's forces, those in battle first; or, if it has none, round its ground."""
    nodes, army = scene.nodes, scene.highlight
    manned = [index for index, node in enumerate(nodes) if any(force.army == army for force in node.forces)]
    left = manned or [index for index, node in enumerate(nodes) if army and node.owner == army]
    left.sort(key=lambda index: (not nodes[index].battles, nodes[index].symbol != "city"))
    neighbours, points = layout.neighbours_of(nodes, scene.links), layout.positions(scene)
    fronts: list[list[int]] = []
    while left and len(fronts) < (MOST_FRONTS if manned else 1):
        moves, away = layout.outwards_from(left[0], neighbours), distances(points[left[:1]], points)[0]
        count = min(_MOST_NODES, max(_USUAL_NODES, 1 + len(neighbours[left[0]])))
        shown = sorted(moves, key=lambda index: (moves[index], away[index]))[:count]
        fronts.append(sorted(shown))
        left = [index for index in left[1:] if not {index, *neighbours[index]} <= set(shown)]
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
