"""The map of a node campaign: land, roads, places, forces, and last of all the names."""

from collections import Counter
from functools import partial

import numpy as np
from matplotlib.path import Path
from msgspec.structs import replace

from digests.pictures import backdrops, frame, layout, shapes, terrain, tokens
from digests.pictures.badges import BadgeRoom
from digests.pictures.fronts import node_fronts_of
from digests.pictures.geometry import Point, Points, evenly
from digests.pictures.labels import Room, name_places, name_regions
from digests.pictures.overview import paint_overview
from digests.pictures.plan import MOST_NAMED, TOKEN, MapPlan, plan_of, plan_of_part
from digests.pictures.scenes import Node, NodeScene
from digests.pictures.sheet import Box, Sheet
from digests.pictures.style import Style, mix

_MOST_SHIELDS = 3
_SHIELD = 21
_FORCES_SIDE, _BATTLE_SIDE = -30, 210  # where each stands if no road is in the way, in degrees clockwise from the right
_STUB = 78  # of a road that leaves the part of the map that is shown


def paint_nodes(scene: NodeScene, style: Style) -> Sheet:
    """The whole map, or one army's fronts, one below another on a narrower page."""
    picture = style.backgrounds.get(scene.background or "")
    size = backdrops.size_of(picture) if picture else None
    fronts = node_fronts_of(scene) if scene.is_cropped else []
    plans = [plan_of_part(scene, shown, size) for shown in fronts] or [plan_of(scene, size)]
    if not fronts and len(scene.nodes) > MOST_NAMED:
        return paint_overview(scene, plans[0], style)
    sheet, area = frame.open_map(plans[0].width, sum(plan.height for plan in plans), style)
    panels = frame.panels(area, [plan.height for plan in plans])
    kinds = _kind_shapes(scene.nodes, in_space=sheet.theme.in_space)
    for shown, plan, panel in zip(fronts or [list(range(len(scene.nodes)))], plans, panels, strict=True):
        part = _part(scene, shown)
        if picture and plan.picture is not None:
            sheet.lay_picture(picture, Box(*(plan.picture + panel[:2]).ravel()), panel)
            ground = terrain.Terrain(plan.points + panel[:2], {}, [])
        else:
            is_globe = sheet.theme.in_space and not fronts
            ground = terrain.survey(part, plan.points + panel[:2], panel, plan.unit, globes=is_globe)
        painter = _Painter(sheet, part, _placed(plan, ground, panel), kinds)
        room = painter.paint(ground, panel, _ways_out(scene, shown) if fronts else [])
        if not (sheet.theme.in_space or picture or fronts):
            _add_compass(sheet, area, room, ground)
    frame.divide(sheet, panels)
    return frame.close_map(sheet, area, scene, painter.keys(scene, is_cropped=bool(fronts)))


def _part(scene: NodeScene, shown: list[int]) -> NodeScene:
    nodes = tuple(scene.nodes[index] for index in shown)
    names = {node.name for node in nodes}
    return replace(scene, nodes=nodes, links=tuple(link for link in scene.links if names.issuperset(link)))


def _placed(plan: MapPlan, ground: terrain.Terrain, panel: Box) -> MapPlan:
    """The plan in the sheet's own pixels."""
    lines = {
        link: panel.centre + (line + panel[:2] - panel.centre) * ground.scale for link, line in plan.routes.items()
    }
    return plan._replace(points=ground.points, routes=lines)


def _ways_out(scene: NodeScene, shown: list[int]) -> list[tuple[int, Points]]:
    """The place among `shown`, and the direction, of each road that leads to a node that is not among them."""
    neighbours, points = layout.neighbours_of(scene.nodes, scene.links), layout.positions(scene)
    ways = ((n, points[to] - points[at]) for n, at in enumerate(shown) for to in neighbours[at] if to not in shown)
    return [(place, way / np.hypot(*way)) for place, way in ways if way.any()]


def _add_compass(sheet: Sheet, area: Box, room: Room, ground: terrain.Terrain) -> None:
    """In the first corner that is open sea, if there is one."""
    left, top, right, bottom = area.inset(72)
    land = np.vstack([ground.points, *ground.shores])
    for corner in np.array([(right, bottom), (left, bottom), (right, top), (left, top)]):
        if (np.linalg.norm(land - corner, axis=1) > 66).all() and room.among(corner[None], 110, 110):
            frame.compass(sheet, tuple(corner))
            return


class _Painter:
    def __init__(self, sheet: Sheet, scene: NodeScene, plan: MapPlan, kinds: dict[str, Path]) -> None:
        self.sheet, self.theme, self.scene = sheet, sheet.theme, scene
        self.plan, self.points, self.unit = plan, plan.points, plan.unit
        self.liveries, self.kinds = tokens.liveries(sheet, scene.armies), kinds

    def paint(self, ground: terrain.Terrain, area: Box, ways_out: list[tuple[int, Points]]) -> Room:
        """Returns the room that is left."""
        indexes = range(len(self.scene.nodes))
        self.land(ground)
        roads = self.roads(ways_out)
        for index in indexes:
            self.place(index)
        footprints = [self.footprint(index) for index in indexes]
        beside = BadgeRoom(self.plan, roads, np.reshape(area, (2, 2)))
        room = Room(area.inset(8), footprints + [box for index in indexes for box in self.news(index, beside)], roads)
        name_places(self.sheet, self.scene, room, footprints, self.unit)
        name_regions(self.sheet, self.scene, room, ground, self.unit)
        return room

    def land(self, ground: terrain.Terrain) -> None:
        sheet, theme, unit = self.sheet, self.theme, self.unit
        shores = [shapes.polygon(shore) for shore in ground.shores]
        for reach, strength in theme.shallows:
            for shore in shores:
                sheet.draw(shore, edge=mix(theme.void, theme.coast, strength), line=2 * reach * unit)
        for index, outline in ground.territories.items():
            owner = self.scene.nodes[index].owner
            strength = tokens.wash(sheet, owner, self.scene.highlight)
            colour = mix(theme.land, self.liveries[owner].colour, strength)
            sheet.draw(shapes.polygon(outline), fill=colour, edge=theme.border, line=2 * unit)

    def roads(self, ways_out: list[tuple[int, Points]]) -> Points:
        """Draw the links, dashed in space, and return points along them for names and badges to avoid."""
        nodes, unit = self.scene.nodes, self.unit
        along, paths = [np.empty((0, 2))], []
        for (a, b), line in self.plan.routes.items():
            along.append(evenly(line, 11 * unit))
            is_flight = "space" in (nodes[a].symbol, nodes[b].symbol)
            paths.append((shapes.dashed(along[-1]), 3.5) if is_flight else (shapes.strokes(line), 4.5))
        for index, way in ways_out:
            along.append(evenly(self.points[index] + np.outer([0, _STUB * unit], way), 11 * unit))
            paths.append((_arrow(along[-1][0], along[-1][-1], unit), 3.5))
        for path, width in paths if self.plan.picture is not None else ():  # an edge, since any colour may be behind
            self.sheet.draw(path, edge=self.theme.plate, line=(width + 4.5) * unit)
        for path, width in paths:
            self.sheet.draw(path, edge=self.theme.road, line=max(1, width * unit))
        return np.vstack(along)

    def place(self, index: int) -> None:
        node, (x, y), size = self.scene.nodes[index], self.points[index], TOKEN * self.unit
        if self.plan.picture is not None:  # it stands out on a plate, whose rim takes the place of its territory
            rim = self.liveries[node.owner].colour if node.owner and not node.changed else None
            radius = size * (1.68 if node.changed else 1.18)
            self.sheet.draw(shapes.DISC, (x, y), radius, fill=self.theme.plate, edge=rim, line=4 * self.unit)
        if node.changed:
            tokens.changed(self.sheet, (x, y), size * 1.55)
        tokens.piece(self.sheet, self.kinds[node.kind], (x, y), size, self.liveries[node.owner])

    def news(self, index: int, beside: BadgeRoom) -> list[Box]:
        """Draw all that stands on a node, and return the boxes that this covers."""
        node, (x, y), size = self.scene.nodes[index], self.points[index], TOKEN * self.unit
        covered = self._battles(index, beside) if node.battles else []
        if node.closed:
            sign = (x - size * 0.9, y + size * 0.7)
            tokens.closed(self.sheet, sign, size * 0.68)
            covered.append(Box.about(sign, size * 1.5, size * 1.5))
        return covered + self._forces(index, beside)

    def keys(self, whole: NodeScene, *, is_cropped: bool) -> list[frame.Key]:
        sheet, words, neutral = self.sheet, self.sheet.style.words, self.liveries[None]
        kinds_drawn_as: dict[Path, list[str]] = {}
        for kind, shape in self.kinds.items():
            name = words[kind] if kind in ("city", "spaceport", "space", "ground") else kind[:1].upper() + kind[1:]
            kinds_drawn_as.setdefault(shape, []).append(name.replace("_", " "))
        places = [
            frame.Key(" / ".join(names), partial(_sample, sheet, shape, neutral))
            for shape, names in kinds_drawn_as.items()
        ]
        force = frame.Key(words["force"], lambda at, size: tokens.force(sheet, at, size * 0.85, neutral))
        closed = [frame.Key(words["closed"], partial(tokens.closed, sheet))] * any(n.closed for n in whole.nodes)
        onwards = [frame.Key(words["onwards"], partial(_way_out_sample, sheet))] * is_cropped
        return [*places, force, *closed, *onwards, *frame.shared_keys(sheet, self.scene)]

    def footprint(self, index: int) -> Box:
        node, (x, y) = self.scene.nodes[index], self.points[index]
        corners = shapes.DISC.vertices * np.array(1.55) if node.changed else self.kinds[node.kind].vertices
        reach = np.asarray(corners) * TOKEN * self.unit
        return Box(*(reach.min(axis=0) + np.array([x, y])), *(reach.max(axis=0) + np.array([x, y]))).inset(-2)

    def _forces(self, index: int, beside: BadgeRoom) -> list[Box]:
        """One shield for each army, with the number of its forces if it has several."""
        counts, size = Counter(force.army for force in self.scene.nodes[index].forces), _SHIELD * self.unit
        armies = sorted(counts, key=lambda army: army != self.scene.highlight)
        covered, corner = [], (size * 0.85, -size * 0.95, 12.5 * self.unit)
        for army in armies[:_MOST_SHIELDS]:
            radius = size * (1.5 if army == self.scene.highlight else 1.12)
            x, y = beside.take(self.points[index], [(0, 0, radius), *[corner] * (counts[army] > 1)], _FORCES_SIDE)
            if army == self.scene.highlight:
                tokens.spotlight(self.sheet, (x, y), radius)
            tokens.force(self.sheet, (x, y), size, self.liveries[army])
            if counts[army] > 1:
                self._count(str(counts[army]), (x + corner[0], y + corner[1]))
            covered.append(Box.about((x, y), size * 2.7, size * 2.7))
        if more := sum(counts[army] for army in armies[_MOST_SHIELDS:]):
            at = beside.take(self.points[index], [(0, 0, corner[2])], _FORCES_SIDE)
            self._count(f"+{more}", at)
            covered.append(Box.about(at, size * 1.3, size * 1.3))
        return covered

    def _count(self, text: str, at: Point) -> None:
        self.sheet.draw(shapes.DISC, at, 12.5 * self.unit, fill="#ffffff", edge=self.theme.outline, line=2 * self.unit)
        tokens.fitted(self.sheet, text, at, 20 * self.unit, 21 * self.unit, self.theme.outline)

    def _battles(self, index: int, beside: BadgeRoom) -> list[Box]:
        node, size = self.scene.nodes[index], _SHIELD * self.unit
        text = f"#{node.battles[0]}" + ("+" if len(node.battles) > 1 else "")
        width = self.sheet.bold.width(text, size) + size * 0.5
        ends = [(side * (width / 2 - size * 0.6), -size * 1.65, size * 0.7) for side in (-1, 1)]
        at = beside.take(self.points[index], [(0, 0, size * 1.25), *ends], _BATTLE_SIDE)
        tag = Box.about((at[0], at[1] - size * 1.65), width, size * 1.25)
        tokens.battle(self.sheet, at, size * 1.35)
        self.sheet.draw(tag.outline(size / 5), fill=self.theme.alarm, edge=self.theme.outline, line=2 * self.unit)
        self.sheet.write(text, tag.centre, size, "#ffffff")
        return [tag, Box.about(at, size * 2.7, size * 2.7)]


def _arrow(start: Points, end: Points, unit: float) -> Path:
    x, y = (end - start) / np.hypot(*(end - start))
    return shapes.strokes([start, end], end + np.array([(-11, -8), (0, 0), (-11, 8)]) * unit @ [(x, y), (-y, x)])


def _way_out_sample(sheet: Sheet, at: Point, size: float) -> None:
    sheet.draw(_arrow(np.subtract(at, (size, 0)), np.add(at, (size, 0)), size / 20), edge=sheet.theme.road, line=3)


def _sample(sheet: Sheet, shape: Path, livery: tokens.Livery, at: Point, size: float) -> None:
    tokens.piece(sheet, shape, at, size * 0.9, livery)


def _kind_shapes(nodes: tuple[Node, ...], *, in_space: bool) -> dict[str, Path]:
    """A shape for each kind of node. Kinds of open ground take turns at the plain shapes."""
    city, port = (shapes.SKYLINE, shapes.ROCKET) if in_space else (shapes.CASTLE, shapes.WHEEL)
    fixed = {"city": city, "port": port, "space": shapes.BEACON}
    chosen = {node.kind: shape for symbol, shape in fixed.items() for node in nodes if node.symbol == symbol}
    grounds = sorted({node.kind for node in nodes} - set(chosen), key=lambda kind: (kind != "ground", kind))
    return chosen | {kind: shapes.GROUNDS[turn % len(shapes.GROUNDS)] for turn, kind in enumerate(grounds)}
