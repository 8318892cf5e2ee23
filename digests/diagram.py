"""A scene as plain geometry, for a page that draws its own map and lets it be tapped. Sizes are CSS pixels."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from digests.pictures.scenes import HexScene, Node, NodeScene, Scene, Symbol

Point = tuple[float, float]

HEX_RADIUS = 34
_NODE_SCALE = 0.72  # of the picture, with pieces of full size. It leaves room for a name, and for a thumb


class Piece(Struct, frozen=True):
    """A force or a fleet."""

    name: str
    army: str


class Place(Struct, frozen=True):
    name: str
    owner: str | None
    pieces: tuple[Piece, ...]
    has_battle: bool
    symbol: Symbol
    is_closed: bool = False
    garrison: int = 0


class Diagram(Struct, frozen=True):
    is_hexes: bool
    size: Point
    places: list[Place]
    points: tuple[Point, ...]  # one for each place
    roads: tuple[tuple[Point, ...], ...] = ()
    background: str | None = None  # the name of a picture
    background_corners: tuple[Point, ...] = ()


def places_in(scene: Scene) -> list[Place]:
    if isinstance(scene, NodeScene):
        return [
            Place(
                node.name,
                node.owner,
                tuple(Piece(force.name, force.army) for force in node.forces),
                bool(node.battles),
                node.symbol,
                node.closed,
            )
            for node in scene.nodes
        ]
    fleets: dict[str, tuple[Piece, ...]] = {}
    for fleet in scene.fleets:
        fleets[fleet.hex] = (*fleets.get(fleet.hex, ()), Piece(fleet.name, fleet.army))
    return [
        Place(
            cell.name,
            cell.owner,
            fleets.get(cell.name, ()),
            cell.battle,
            "ground" if cell.planet else "space",
            garrison=cell.garrison,
        )
        for cell in scene.hexes
    ]


def diagram_of(scene: Scene, background_size: tuple[int, int] | None = None) -> Diagram:
    if isinstance(scene, HexScene):
        return _of_hexes(scene)
    bare = tuple(Node(node.name, position=node.position, region=node.region) for node in scene.nodes)
    empty = _of_nodes(NodeScene("", "", (), bare, scene.links), background_size)
    return replace(empty, places=places_in(scene), background=scene.background if background_size else None)


def _of_hexes(scene: HexScene) -> Diagram:
    grid = [(1.5 * cell.column, math.sqrt(3) * (cell.row + cell.column % 2 / 2)) for cell in scene.hexes]
    left, top = min(x for x, _ in grid) - 1.2, min(y for _, y in grid) - 1.1
    points = tuple((round((x - left) * HEX_RADIUS, 1), round((y - top) * HEX_RADIUS, 1)) for x, y in grid)
    size = round(max(x for x, _ in points) + 1.2 * HEX_RADIUS), round(max(y for _, y in points) + 1.1 * HEX_RADIUS)
    return Diagram(True, size, places_in(scene), points)


@lru_cache(maxsize=16)
def _of_nodes(bare: NodeScene, background_size: tuple[int, int] | None) -> Diagram:
    """They lie as they do in the digest's picture."""
    from digests.pictures.plan import plan_of  # numpy and networkx are slow to load

    plan = plan_of(bare, background_size)
    scale = _NODE_SCALE / plan.unit

    def scaled(points: Iterable[Sequence[float]]) -> tuple[Point, ...]:
        return tuple((round(x * scale), round(y * scale)) for x, y in points)

    (size,), corners = scaled([(plan.width, plan.height)]), () if plan.picture is None else scaled(plan.picture)
    return Diagram(False, size, [], scaled(plan.points), tuple(map(scaled, plan.routes.values())), None, corners)
