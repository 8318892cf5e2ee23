"""Finding room for names, so that none covers another or a token."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from digests.pictures.geometry import Points
from digests.pictures.lettering import Typeface, tidy
from digests.pictures.scenes import NodeScene
from digests.pictures.shapes import strokes
from digests.pictures.sheet import Box, Sheet
from digests.pictures.style import ink_on
from digests.pictures.terrain import Terrain

# Below, above, beside, then the corners: the order in which a reader looks for a name.
_CORNERS = [(x * right, y * down) for x, y in ((0.55, 1), (1, 0.6)) for down in (1, -1) for right in (1, -1)]
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), *_CORNERS])
# The ways to try a name: its size, its widest line in ems, and how far it stands from its place.
_EVER_TIGHTER = ((27, 9, 0), (23, 8, 0), (19.5, 7, 0), (17, 6, 0), (21, 7, 24), (19, 7, 50), (17, 6, 80), (17, 6, 115))
_ELBOW_ROOM = np.array([-16, -12, 16, 12])  # a name nearer than this to another piece might be taken for its name


class Room:
    """The free space on a map. Tokens and labels are never covered; roads only when nothing better is left."""

    def __init__(self, area: Box, tokens: Sequence[Box], roads: Points) -> None:
        self._area, self._roads = area, np.tile(roads, 2)  # each point of a road, as a box of no size
        self._taken = np.array(tokens, dtype=float).reshape(-1, 4)

    def beside(self, anchor: Box, width: float, height: float) -> tuple[float, Box] | None:
        """The best free place that touches `anchor`, and how bad it is."""
        reach = np.array([width + anchor.right - anchor.left, height + anchor.bottom - anchor.top]) / 2 + 1
        return self.among(anchor.centre + _SIDES * reach, width, height)

    def among(self, centres: Points, width: float, height: float) -> tuple[float, Box] | None:
        """The best free place of those offered, earlier ones being better, and how bad it is."""
        half = np.array([width, height]) / 2
        xs = np.clip(centres[:, 0], self._area.left + half[0], self._area.right - half[0])
        centres = np.column_stack([xs, centres[:, 1]])
        boxes = np.hstack([centres - half, centres + half])
        near = np.hstack([boxes.min(axis=0)[:2], boxes.max(axis=0)[2:]])[None] + _ELBOW_ROOM
        taken, roads = (those[_overlaps(near, those)[0]] for those in (self._taken, self._roads))
        free = ~_overlaps(boxes, taken).any(axis=1)
        free &= (boxes[:, 1] >= self._area.top) & (boxes[:, 3] <= self._area.bottom)
        if not free.any():
            return None
        crowding = _overlaps(boxes + _ELBOW_ROOM, taken).sum(axis=1)
        cost = _overlaps(boxes, roads).sum(axis=1) * 1.5 + crowding * 3.5 + np.arange(len(boxes)) * 0.6
        best = int(np.argmin(np.where(free, cost, np.inf)))
        return float(cost[best]), Box(*boxes[best])

    def take(self, box: Box) -> None:
        self._taken = np.vstack([self._taken, box])


def name_places(sheet: Sheet, scene: NodeScene, room: Room, footprints: list[Box], unit: float) -> None:
    """Forces and cities go first, so that on a map too dense for every name it is lesser places that go without."""
    places = sorted(zip(scene.nodes, footprints, strict=True), key=lambda p: (not p[0].forces, p[0].symbol != "city"))
    for node, footprint in places:
        yours = ", ".join(force.name for force in node.forces if force.army == scene.highlight)
        for size, ems, away in _EVER_TIGHTER:
            anchor = footprint.inset(-away * unit)
            if box := name_place(sheet, room, anchor, node.name, yours, size * unit, size * unit * ems):
                if away:
                    _leader(sheet, footprint, box, unit)
                break


def _leader(sheet: Sheet, place: Box, name: Box, unit: float) -> None:
    """A line to a name that had to stand away from its place."""
    end = np.clip(place.centre, name[:2], name[2:])
    start = np.clip(end, place.inset(8 * unit)[:2], place.inset(8 * unit)[2:])
    sheet.draw(strokes([start, end]), edge=sheet.theme.accent, line=3 * unit)


def name_regions(sheet: Sheet, scene: NodeScene, room: Room, ground: Terrain, unit: float) -> None:
    """Name each planet or province on its own shore, away from the others, unless it is the whole map."""
    size = 23 * unit
    for region in dict.fromkeys(scene.nodes[index].region for index in ground.territories):
        own = [index for index in ground.territories if scene.nodes[index].region == region]
        if not region or len(own) == len(ground.territories):
            continue
        spots = np.vstack([ground.territories[index][::2] for index in own])
        clear = np.linalg.norm(spots[:, None] - np.delete(ground.points, own, axis=0), axis=2).min(axis=1)
        off_centre = np.abs(spots - ground.points[own].mean(axis=0)) @ (1.5, 0.2)
        text = sheet.bold.shorten(region.upper(), size, size * 12)
        best_first = spots[np.argsort(off_centre - clear, kind="stable")]
        if found := room.among(best_first, sheet.bold.width(text, size) + size, size * 1.45):
            room.take(found[1])
            sheet.banner(text, found[1], size)


def name_place(sheet: Sheet, room: Room, anchor: Box, name: str, yours: str, size: float, widest: float) -> Box | None:
    """Set a name, and under it the reader's forces there. None if there is no room at this size."""
    theme, face = sheet.theme, sheet.bold
    note = (face.shorten(yours, size, widest),) if yours else ()
    options = []
    for lines in ways_to_set(name, face, size, widest):
        width = max(face.width(line, size) for line in lines + note) + size * 0.4
        if found := room.beside(anchor, width, size * (1.12 * len(lines + note) + 0.2)):
            options.append((found[0] + 2.5 * len(lines), found[1], lines))
    if not options:
        return None
    _, box, lines = min(options)
    room.take(box)
    sheet.draw(box.inset(1).outline(size / 5), fill=theme.plate)
    for number, line in enumerate(lines + note):
        at, colour = (box.centre[0], box.top + size * (0.64 + 1.12 * number)), theme.ink
        if number == len(lines):
            sheet.draw(box._replace(top=at[1] - size * 0.56).outline(size / 5), fill=theme.spotlight)
            colour = ink_on(theme.spotlight)
        sheet.write(line, at, size, colour)
    return box


def ways_to_set(name: str, face: Typeface, size: float, room: float) -> list[tuple[str, ...]]:
    """The ways to set a name: on one line if it fits, and on two if it has several words."""
    name = tidy(name)
    words = name.split()
    if len(words) < 2:
        return [(face.shorten(name, size, room * 1.3),)]
    splits = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
    fitting = [split for split in splits if face.width(split[0], size) <= room] or splits[:1]
    evenest = min(fitting, key=lambda split: max(map(len, split)))
    two_lines = tuple(face.shorten(line, size, room) for line in evenest)
    return [(name,), two_lines] if face.width(name, size) <= room else [two_lines]


def _overlaps(these: Points, those: Points) -> NDArray[np.bool_]:
    a, b = these[:, None], those[None]
    return (a[..., 0] < b[..., 2]) & (b[..., 0] < a[..., 2]) & (a[..., 1] < b[..., 3]) & (b[..., 1] < a[..., 3])
