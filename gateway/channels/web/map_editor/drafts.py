"""A map as the editor's scripts hold it, and how one is made from a campaign file."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct

from digests.pictures import scenes
from engine.core.names import fold
from parser.map_tables import MapTables, Node, Traits

MOST_HEXES = 2500

_EMPTY_BOARD = ["." * 11] * 9

Percent = Annotated[float, Meta(ge=0, le=100)]


class Kind(Struct):
    name: str
    start: bool = False
    port: bool = False
    space: bool = False
    is_new: bool = False  # a spreadsheet brought it


class DraftNode(Struct):
    id: Annotated[int, Meta(ge=0)]  # its place in the file's list; a new node's is past the end
    name: str
    kind: str
    x: Percent
    y: Percent
    planet: str = ""
    vp: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    start: bool | None = None  # if it differs from its kind. The editor does not change it


class DraftBoard(Struct):
    rows: list[str]  # a character for each hex
    planets: dict[str, str]
    starts: list[str]


class Draft(Struct):
    nodes: Annotated[list[DraftNode], Meta(max_length=2000)] = []
    links: list[tuple[int, int]] = []  # by ids
    kinds: list[Kind] = []
    board: DraftBoard | None = None
    picture: str | None = None  # "kept" for the one that it was opened with; anything else is sent with it


def draft_of(tables: MapTables, picture: bytes | None) -> Draft:
    kept = "kept" if picture else None
    if tables.rules == "node":
        return Draft(*node_draft(tables.nodes, picture), kinds_of(tables.all_kinds), picture=kept)
    rows, planets, starts = tables.hexes
    width = max(map(len, rows), default=0)
    board = DraftBoard([row.ljust(width, ".") for row in rows] or _EMPTY_BOARD, planets, starts)
    return Draft(board=board, picture=kept)


def kinds_of(kinds: Mapping[str, Traits], **more: Any) -> list[Kind]:
    return [Kind(name, bool(one.start), bool(one.port), bool(one.space), **more) for name, one in kinds.items()]


def node_draft(nodes: Sequence[Node], picture: bytes | None) -> tuple[list[DraftNode], list[tuple[int, int]]]:
    """A link to no node is left out."""
    ids = {fold(node.name): id for id, node in reversed([*enumerate(nodes)])}
    ends = ((id, ids.get(fold(link), id)) for id, node in enumerate(nodes) for link in node.links)
    links = list(dict.fromkeys((min(pair), max(pair)) for pair in ends if pair[0] != pair[1]))
    drafted = [
        DraftNode(id, node.name, node.kind, x, y, node.planet or "", node.vp, node.start)
        for id, (node, (x, y)) in enumerate(zip(nodes, _positions(nodes, links, picture), strict=True))
    ]
    return drafted, links


def broken_links(nodes: Sequence[Node]) -> list[tuple[str, str]]:
    names = {fold(node.name) for node in nodes}
    return [(node.name, link) for node in nodes for link in node.links if fold(link) not in names]


def _positions(nodes: Sequence[Node], links: list[tuple[int, int]], picture: bytes | None) -> list[tuple[float, float]]:
    """In per cent: the file's own if they are, or else where a digest would put them on the picture, or on a square."""
    given = [node.position for node in nodes if node.position and all(0 <= part <= 100 for part in node.position)]
    if len(given) == len(nodes):
        return given
    from digests.pictures.backdrops import size_of  # numpy and Pillow are loaded only when they are needed
    from digests.pictures.plan import plan_of

    drawn = tuple(scenes.Node(str(id), position=node.position, region=node.planet) for id, node in enumerate(nodes))
    scene = scenes.NodeScene("", "", (), drawn, tuple((str(a), str(b)) for a, b in links))
    plan = plan_of(scene, size_of(picture) if picture else (1, 1))
    assert plan.picture is not None
    percents = ((plan.points - plan.picture[0]) / (plan.picture[1] - plan.picture[0]) * 100).clip(0, 100).round(1)
    return [(x, y) for x, y in percents.tolist()]
