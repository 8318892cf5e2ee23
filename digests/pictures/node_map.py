"""The map of a node campaign: land, roads, places, forces, and last of all the names."""

import math
from collections import Counter
from functools import partial

import numpy as np
from matplotlib.path import Path

from digests.pictures import frame, layout, shapes, terrain, tokens
from digests.pictures.labels import Room, name_places, name_regions
from digests.pictures.scenes import Node, NodeScene
from digests.pictures.shapes import Point, Points
from digests.pictures.sheet import Box, Sheet
from digests.pictures.style import Style, mix

_COMFORTABLE = 40  # nodes on a page of the usual width
_WIDEST = 1800
_BORDER = 112
_TOKEN = 30
_MOST_SHIELDS = 3
_SHIELD_SPOTS = ((0, 0), (2.05, 0), (1.02, 1.9), (2.8, 2))  # the last is for the count of any more


def paint_nodes(scene: NodeScene, style: Style) -> Sheet:
    points, width, height, unit = _fit(layout.positions(scene))
    sheet, area = frame.open_map(width, height, style)
    ground = terrain.survey(scene, points + area[:2], area, unit, globes=sheet.theme.in_space)
    painter = _Painter(sheet, scene, ground.points, unit)
    painter.land(ground)
    roads = painter.roads()
    covered = [box for index in range(len(scene.nodes)) for box in painter.place(index)]
    room = Room(area.inset(8), covered, roads)
    name_places(sheet, scene, room, [painter.footprint(index) for index in range(len(scene.nodes))], unit)
    name_regions(sheet, scene, room, ground, unit)
    if not sheet.theme.in_space:
        _add_compass(sheet, area, room, ground)
    return frame.close_map(sheet, area, scene, painter.keys())


def _add_compass(sheet: Sheet, area: Box, room: Room, ground: terrain.Terrain) -> None:
    """In the first corner that is open sea, if there is one."""
    left, top, right, bottom = area.inset(72)
    land = np.vstack([ground.points, *ground.shores])
    for corner in np.array([(right, bottom), (left, bottom), (right, top), (left, top)]):
        if (np.linalg.norm(land - corner, axis=1) > 66).all() and room.among(corner[None], 110, 110):
            frame.compass(sheet, tuple(corner))
            return


def _fit(points: Points) -> tuple[Points, int, int, float]:
    """Scale the layout to a page. Returns its pixels, the page's size, and how large pieces can be (1 is full size)."""
    count = max(len(points), 1)
    width = round(min(_WIDEST, frame.PAGE_WIDTH * max(1, count / _COMFORTABLE) ** 0.25))
    span = np.maximum(points.max(axis=0, initial=0), 1e-6)
    inner = width - 2 * _BORDER
    scale = min(inner / span[0], inner * 1.25 / span[1], 290 * math.sqrt(count))
    tall = max(span[1] * scale, min(inner, count * 150**2 / inner), 120)
    unit = min(1.0, math.sqrt(inner * tall / count) / 190) if count > 12 else 1.0
    low, high = np.full(2, float(_BORDER)), _BORDER + np.array([inner, tall])
    stretch = np.array([1, min(1.3, tall / (span[1] * scale))])
    points = layout.spread((points - span / 2) * scale * stretch + (low + high) / 2, 118 * unit, low, high)
    return points, width, round(tall + 2 * _BORDER), unit


class _Painter:
    def __init__(self, sheet: Sheet, scene: NodeScene, points: Points, unit: float) -> None:
        self.sheet, self.theme, self.scene = sheet, sheet.theme, scene
        self.points, self.unit = points, unit
        self.liveries = tokens.liveries(sheet, scene.armies)
        self.kinds = _kind_shapes(scene.nodes, in_space=sheet.theme.in_space)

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

    def roads(self) -> Points:
        """Draw the links, dashed in space, and return points along them for the names to avoid."""
        nodes, along = self.scene.nodes, [np.empty((0, 2))]
        for a, b in layout.link_indexes(nodes, self.scene.links):
            ends = self.points[[a, b]]
            steps = np.linspace(ends[0], ends[1], min(200, int(math.dist(*ends) / (11 * self.unit))) + 2)
            flight = "space" in (nodes[a].symbol, nodes[b].symbol)
            path = shapes.dashed(steps) if flight else shapes.strokes(ends)
            self.sheet.draw(path, edge=self.theme.road, line=max(1, (3.5 if flight else 4.5) * self.unit))
            along.append(steps)
        return np.vstack(along)

    def place(self, index: int) -> list[Box]:
        """Draw a node with all that stands on it, and return the boxes that this covers."""
        node, (x, y), size = self.scene.nodes[index], self.points[index], _TOKEN * self.unit
        if node.changed:
            tokens.changed(self.sheet, (x, y), size * 1.55)
        tokens.piece(self.sheet, self.kinds[node.kind], (x, y), size, self.liveries[node.owner])
        covered = [self.footprint(index), *self._forces(node, (x + size * 1.5, y - size * 0.75))]
        if node.closed:
            sign = (x - size * 0.9, y + size * 0.7)
            tokens.closed(self.sheet, sign, size * 0.68)
            covered.append(Box.about(sign, size * 1.5, size * 1.5))
        if node.battles:
            covered += self._battles(node, (x - size * 1.6, y - size * 0.8))
        return covered

    def keys(self) -> list[frame.Key]:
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
        closed = [frame.Key(words["closed"], partial(tokens.closed, sheet))] * any(n.closed for n in self.scene.nodes)
        return [*places, force, *closed, *frame.shared_keys(sheet, self.scene)]

    def footprint(self, index: int) -> Box:
        node, (x, y) = self.scene.nodes[index], self.points[index]
        corners = shapes.DISC.vertices * np.array(1.55) if node.changed else self.kinds[node.kind].vertices
        reach = np.asarray(corners) * _TOKEN * self.unit
        return Box(*(reach.min(axis=0) + np.array([x, y])), *(reach.max(axis=0) + np.array([x, y]))).inset(-2)

    def _forces(self, node: Node, first: Point) -> list[Box]:
        """One shield for each army, with the number of its forces if it has several."""
        counts, size = Counter(force.army for force in node.forces), 21 * self.unit
        armies = sorted(counts, key=lambda army: army != self.scene.highlight)
        spots = [(first[0] + size * across, first[1] + size * down) for across, down in _SHIELD_SPOTS]
        for army, at in zip(armies[:_MOST_SHIELDS], spots, strict=False):
            if army == self.scene.highlight:
                tokens.spotlight(self.sheet, at, size * 1.5)
            tokens.force(self.sheet, at, size, self.liveries[army])
        for army, (x, y) in zip(armies[:_MOST_SHIELDS], spots, strict=False):
            if counts[army] > 1:
                self._count(str(counts[army]), (x + size * 0.85, y - size * 0.95))
        if len(armies) > _MOST_SHIELDS:
            self._count(f"+{sum(counts[army] for army in armies[_MOST_SHIELDS:])}", spots[_MOST_SHIELDS])
        return [Box.about(at, size * 2.7, size * 2.7) for at in spots[: len(armies)]]

    def _count(self, text: str, at: Point) -> None:
        self.sheet.draw(shapes.DISC, at, 12.5 * self.unit, fill="#ffffff", edge=self.theme.outline, line=2 * self.unit)
        tokens.fitted(self.sheet, text, at, 20 * self.unit, 21 * self.unit, self.theme.outline)

    def _battles(self, node: Node, at: Point) -> list[Box]:
        size = 21 * self.unit
        text = f"#{node.battles[0]}" + ("+" if len(node.battles) > 1 else "")
        tag = Box.about((at[0], at[1] - size * 1.65), self.sheet.bold.width(text, size) + size * 0.5, size * 1.25)
        tokens.battle(self.sheet, at, size * 1.35)
        self.sheet.draw(tag.outline(size / 5), fill=self.theme.alarm, edge=self.theme.outline, line=2 * self.unit)
        self.sheet.write(text, tag.centre, size, "#ffffff")
        return [tag, Box.about(at, size * 2.7, size * 2.7)]


def _sample(sheet: Sheet, shape: Path, livery: tokens.Livery, at: Point, size: float) -> None:
    tokens.piece(sheet, shape, at, size * 0.9, livery)


def _kind_shapes(nodes: tuple[Node, ...], *, in_space: bool) -> dict[str, Path]:
    """A shape for each kind of node. Kinds of open ground take turns at the plain shapes."""
    city, port = (shapes.SKYLINE, shapes.ROCKET) if in_space else (shapes.CASTLE, shapes.WHEEL)
    fixed = {"city": city, "port": port, "space": shapes.BEACON}
    chosen = {node.kind: shape for symbol, shape in fixed.items() for node in nodes if node.symbol == symbol}
    grounds = sorted({node.kind for node in nodes} - set(chosen), key=lambda kind: (kind != "ground", kind))
    return chosen | {kind: shapes.GROUNDS[turn % len(shapes.GROUNDS)] for turn, kind in enumerate(grounds)}
