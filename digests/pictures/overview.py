"""A node map too large to name every place: who holds what, the battles, and as many names as can be read."""

import numpy as np
from matplotlib.path import Path

from digests.pictures import frame, shapes, tokens
from digests.pictures.geometry import Points, distances
from digests.pictures.labels import Room, name_place
from digests.pictures.plan import TOKEN, MapPlan
from digests.pictures.scenes import Node, NodeScene
from digests.pictures.sheet import Box, Sheet
from digests.pictures.style import Style, mix

_NEIGHBOURS = 10
_RAYS = shapes.around([1] * 24)
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])  # a dot of whole pixels takes the fewest bytes
_MOST_NAMES = 36
_NAME_SIZE = 19
_BETWEEN_NAMES = 120
_MOST_FORCES = 120  # more would hide the ground, and then only the reader's own are shown


def paint_overview(scene: NodeScene, plan: MapPlan, style: Style) -> Sheet:
    sheet, area = frame.open_map(plan.width, plan.height, style)
    sheet.is_dense = True
    theme, liveries, points = sheet.theme, tokens.liveries(sheet, scene.armies), plan.points + area[:2]
    owners = np.array([node.owner for node in scene.nodes])
    held = {owner: owners == owner for owner in liveries if (owners == owner).any()}
    if plan.picture is None:
        cells = _cells(points, 150 * plan.unit)
        sheet.draw(_polygons(cells), fill=theme.land, edge=theme.land, line=5)
        for owner, is_held in held.items():
            colour = mix(theme.land, liveries[owner].colour, 1.4 * tokens.wash(sheet, owner, scene.highlight))
            sheet.draw(_polygons(cells[is_held]), fill=colour, edge=colour, line=1.5)
    else:
        sheet.lay_picture(style.backgrounds[scene.background or ""], Box(*(plan.picture + area[:2]).ravel()), area)
    if plan.routes:
        roads = shapes.strokes(*(line + area[:2] for line in plan.routes.values()))
        sheet.draw(roads, edge=mix(theme.land, theme.road, 0.45), line=1.5)
    dot = _SQUARE * max(2, round(TOKEN * plan.unit * 0.55))
    for owner, is_held in held.items():
        sheet.draw(_polygons(np.round(points[is_held])[:, None] + dot), fill=liveries[owner].colour)
    marked = _mark_news(sheet, scene, points, liveries)
    _name_some(sheet, scene, points, Room(area.inset(8), marked, np.empty((0, 2))))
    force = frame.Key(style.words["force"], lambda at, size: tokens.force(sheet, at, size * 0.85, liveries[None]))
    keys = [key for key in frame.shared_keys(sheet, scene) if key.words != style.words["changed"]]
    return frame.close_map(sheet, area, scene, [force, *keys])


def _cells(points: Points, reach: float) -> Points:
    """The ground that is nearest to each node, found along rays, for all the nodes at once."""
    nearest = np.argpartition(distances(points), _NEIGHBOURS, axis=1)[:, : _NEIGHBOURS + 1]
    others = points[nearest] - points[:, None]
    towards = others @ _RAYS.T
    halfway = np.divide(
        (others**2).sum(axis=2)[..., None] / 2, towards, out=np.full_like(towards, reach), where=towards > 0
    )
    return np.asarray(points[:, None] + np.minimum(halfway.min(axis=1), reach)[..., None] * _RAYS)


def _polygons(outlines: Points) -> Path:
    return Path.make_compound_path_from_polys(outlines)


def _mark_news(sheet: Sheet, scene: NodeScene, points: Points, liveries: dict[str | None, tokens.Livery]) -> list[Box]:
    """The reader's own lie on top. Returns the boxes that the marks cover."""
    places = sorted(zip(scene.nodes, points.tolist(), strict=True), key=lambda place: not _is_yours(place[0], scene))
    battles = [(node, (x, y)) for node, (x, y) in places if node.battles]
    forces = [(node, (x, y)) for node, (x, y) in places if node.forces and not node.battles]
    if len(forces) > _MOST_FORCES:
        forces = [(node, at) for node, at in forces if _is_yours(node, scene)]
    for node, at in reversed(forces + battles):
        if _is_yours(node, scene):
            tokens.spotlight(sheet, at, 17)
        if node.battles:
            tokens.battle(sheet, at, 14)
        else:
            army = scene.highlight if _is_yours(node, scene) else node.forces[0].army
            tokens.force(sheet, at, 10, liveries[army])
    return [Box.about(at, 24, 24) for _, at in forces + battles]


def _is_yours(node: Node, scene: NodeScene) -> bool:
    return any(force.army == scene.highlight for force in node.forces)


def _name_some(sheet: Sheet, scene: NodeScene, points: Points, room: Room) -> None:
    """Landmarks, spread over the map, by which a reader can find their own part."""

    def rank(index: int) -> tuple[bool, ...]:
        node = scene.nodes[index]
        return _is_yours(node, scene), bool(node.battles), node.symbol == "city", bool(node.forces)

    is_free, named = np.ones(len(points), dtype=bool), 0
    for index in sorted(range(len(points)), key=rank, reverse=True):
        if is_free[index] and named < _MOST_NAMES:
            anchor = Box.about(tuple(points[index]), 24, 24)
            if name_place(sheet, room, anchor, scene.nodes[index].name, "", _NAME_SIZE, _NAME_SIZE * 9):
                named += 1
                is_free &= distances(points[index][None], points)[0] > _BETWEEN_NAMES
