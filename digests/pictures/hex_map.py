"""The map of a hex campaign: planets against space, then arrows, then the forces and names."""

import math
from functools import partial

import numpy as np

from digests.pictures import frame, shapes, tokens
from digests.pictures.fleets import draw_fleets, fleet_keys, name_fleets, ships_box
from digests.pictures.fronts import fronts_of
from digests.pictures.geometry import Point, Points
from digests.pictures.labels import Room
from digests.pictures.plan import PAGE_WIDTH, PHONE_WIDTH
from digests.pictures.scenes import Fleet, Hex, HexScene
from digests.pictures.sheet import Box, Sheet
from digests.pictures.style import Style, ink_on, mix

_ROOT_3 = math.sqrt(3)
_SMALLEST, _LARGEST = 36, 120  # a hex's radius: a wide board gets a wider page
_BORDER = 40
_DENSE_HEXES = 250


def paint_hexes(scene: HexScene, style: Style) -> Sheet:
    """The whole board, or one army's fronts, one below another on a narrower page."""
    fronts = fronts_of(scene) if scene.is_cropped else []
    page, border = (PHONE_WIDTH, _BORDER // 2) if fronts else (PAGE_WIDTH, _BORDER)
    parts = fronts or [scene]
    grids = [_grid(part) for part in parts]
    sizes = np.array([grid.max(axis=0, initial=0) for grid in grids]) + np.array([2, _ROOT_3])
    (across, down), inner = sizes.max(axis=0), page - 2 * border
    radius = float(np.clip(min(inner / across, 1.6 * inner / down), _SMALLEST, _LARGEST))
    radius = radius // 2 * 2  # columns then fall on whole pixels and are drawn alike, which compresses well
    width = max(page, round(across * radius) + 2 * border)
    heights = [round(rows * radius) + 2 * _BORDER for _, rows in sizes]
    sheet, area = frame.open_map(width, sum(heights), style)
    sheet.is_dense = sum(len(part.hexes) for part in parts) >= _DENSE_HEXES
    panels, unnamed = frame.panels(area, heights), list[Fleet]()
    for part, grid, panel in zip(parts, grids, panels, strict=True):
        points = np.round(panel.centre - grid.max(axis=0, initial=0) / 2 * radius) + np.round(grid * radius)
        centres = {cell.name: (x, y) for cell, (x, y) in zip(part.hexes, points.tolist(), strict=True)}
        if centres and (picture := style.backgrounds.get(scene.background or "")):
            sheet.lay_picture(picture, _whole_board(scene, centres, radius), panel)
        painter = _Painter(sheet, part, centres, radius, 1.2 if fronts else 1)
        painter.board()
        painter.arrows()
        painter.contents()
        room = painter.room(panel)
        unnamed += name_fleets(sheet, room, part.fleets, centres, radius, min(22, 5 + radius * 0.19) * painter.zoom)
        painter.planet_names(room)
    frame.divide(sheet, panels)
    return frame.close_map(sheet, area, scene, painter.keys() + fleet_keys(sheet, scene, unnamed))


def _grid(scene: HexScene) -> Points:
    """The centres, for a radius of 1."""
    grid = np.array([(1.5 * cell.column, _ROOT_3 * (cell.row + cell.column % 2 / 2)) for cell in scene.hexes])
    return np.asarray(grid.reshape(-1, 2) - (grid.min(axis=0) if scene.hexes else 0))


def _whole_board(scene: HexScene, centres: dict[str, Point], radius: float) -> Box:
    """Where all of it would lie, given where some of its hexes do."""
    grid = _grid(scene) * radius
    first = next(place for place, cell in enumerate(scene.hexes) if cell.name in centres)
    corner, rim = centres[scene.hexes[first].name] - grid[first], np.array([radius, radius * _ROOT_3 / 2])
    return Box(*(corner - rim), *(corner + grid.max(axis=0) + rim))


def _arrow(sheet: Sheet, start: Point, end: Point, size: float, colour: str, *, attack: bool) -> None:
    """An attack is a broad solid arrow, a move a dotted one."""
    length = math.dist(start, end)
    along = np.subtract(end, start) / length
    axes = np.array([along, (-along[1], along[0])])
    neck, barb = length - size * 1.3, size * (0.95 if attack else 0.52)
    corners = [(neck, -barb), (length, 0), (neck, barb)]
    if attack:
        corners += [(neck, size * 0.36), (0, size * 0.5), (0, -size * 0.5), (neck, -size * 0.36)]
    else:
        for step in np.arange(neck - size * 0.4, -size * 0.2, -size * 0.8):
            sheet.draw(
                shapes.DISC, tuple(start + along * step), size * 0.27, fill=colour, edge=sheet.theme.outline, line=1
            )
    edge = sheet.theme.ink if attack else sheet.theme.outline
    sheet.draw(shapes.polygon(corners @ axes), start, fill=colour, edge=edge, line=max(1.2, size * 0.12))


def _over_edge(start: Point, end: Point, radius: float, side: int) -> tuple[Point, Point]:
    """A short arrow from one hex into the next, beside the numbers and names that run down the middle of each."""
    along = np.subtract(end, start) / math.dist(start, end) * radius
    ignored = (0.46 * side, 0.1) if start[0] == end[0] else (0, -0.22 * side)
    middle = np.add(start, end) / 2 + np.multiply(ignored, radius)
    return tuple(middle - along * 0.3), tuple(middle + along * 0.3)


def _through_space(start: Point, end: Point, radius: float) -> tuple[Point, Point]:
    along = np.subtract(end, start) / math.dist(start, end) * radius
    ignored = np.array([-along[1], along[0]]) * 0.15  # so that opposed arrows both show
    clear = 0.75 + 0.2 * abs(along[0]) / radius  # a ship is wider than it is tall
    return tuple(start + ignored), tuple(end - along * clear + ignored)


class _Painter:
    def __init__(self, sheet: Sheet, scene: HexScene, centres: dict[str, Point], radius: float, zoom: float) -> None:
        self.zoom = zoom  # of the small lettering
        self.sheet, self.theme, self.scene = sheet, sheet.theme, scene
        self.centres, self.radius = centres, radius
        self.liveries = tokens.liveries(sheet, scene.armies)

    def board(self) -> None:
        sheet, theme, radius = self.sheet, self.theme, self.radius
        planets = [cell for cell in self.scene.hexes if cell.planet is not None]
        for reach, strength in theme.shallows[:-1]:
            colour = mix(theme.void, theme.coast, strength)
            for cell in planets:
                sheet.draw(shapes.HEXAGON, self.centres[cell.name], radius, edge=colour, line=reach * radius / 70 + 3)
        rim = np.multiply(shapes.HEXAGON.vertices, radius)
        grid = shapes.strokes(*(rim + at for at in self.centres.values()))
        if sheet.pictures:  # any colour may be behind
            sheet.draw(grid, edge=theme.void, line=4)
        sheet.draw(grid, edge=mix(theme.void, theme.road, 0.8 if sheet.pictures else 0.3), line=1.5)
        for cell in planets:
            sheet.draw(shapes.HEXAGON, self.centres[cell.name], radius, edge=theme.coast, line=3 + radius / 20)
        for cell in planets:
            sheet.draw(shapes.HEXAGON, self.centres[cell.name], radius, fill=self._ground(cell), edge=theme.border)
            if cell.owner is not None and cell.owner == self.scene.highlight:
                for colour, line in ((theme.outline, radius / 8), (theme.spotlight, radius / 13)):
                    sheet.draw(shapes.HEXAGON, self.centres[cell.name], radius * 0.94, edge=colour, line=line)

    def arrows(self) -> None:
        planets = {cell.name for cell in self.scene.hexes if cell.planet is not None}
        crossed: set[frozenset[str]] = set()
        for arrow in self.scene.arrows:
            if arrow.origin == arrow.target:
                continue
            ends = frozenset((arrow.origin, arrow.target))
            start, end = self.centres[arrow.origin], self.centres[arrow.target]
            if ends & planets:
                upper = arrow.origin if start[1] < end[1] else arrow.target
                is_taken = ends in crossed or upper not in planets  # by another arrow, or by a ship
                tail, head = _over_edge(start, end, self.radius, side=-1 if is_taken else 1)
            else:
                tail, head = _through_space(start, end, self.radius)
            crossed.add(ends)
            size, colour = min(self.radius * 0.27, 22), self.liveries[arrow.army].colour
            _arrow(self.sheet, tail, head, size, colour, attack=arrow.kind == "attack")

    def contents(self) -> None:
        fleets_at: dict[str, list[Fleet]] = {}
        for fleet in self.scene.fleets:
            fleets_at.setdefault(fleet.hex, []).append(fleet)
        for cell in self.scene.hexes:
            (x, y), radius = self.centres[cell.name], self.radius
            ground = self.theme.void if cell.planet is None else self._ground(cell)
            colour = self.theme.muted if cell.planet is None else ink_on(ground)
            size, at = min(26, 7 + radius * 0.22) * self.zoom, (x, y - radius * 0.63)
            width = min(radius * 1.05, self.sheet.plain.width(cell.name, size) + 4)
            self.sheet.draw(Box.about(at, width, size * 0.9).outline(), fill=ground)  # clears stars and arrows
            self.sheet.write(cell.name, at, size, colour, bold=False)
            if cell.owner is not None:
                self._garrison(cell)
            if cell.name in fleets_at:
                draw_fleets(self.sheet, self.scene, fleets_at[cell.name], (x, y), radius)
            if cell.battle:
                tokens.battle(self.sheet, (x + radius * 0.58, y - radius * 0.2), radius * 0.3)

    def room(self, area: Box) -> Room:
        """What the pieces and their figures leave free for names."""
        sheet, radius, manned = self.sheet, self.radius, {fleet.hex for fleet in self.scene.fleets}
        ships = [
            ships_box([f for f in self.scene.fleets if f.hex == name], self.centres[name], radius)
            for name in sorted(manned)
        ]
        badges = [
            Box.about(self.centres[c.name], radius, radius * 0.9) for c in self.scene.hexes if c.owner or c.battle
        ]
        return Room(area.inset(3), ships + badges + [box for _, box in sheet.texts], np.empty((0, 2)))

    def planet_names(self, room: Room) -> None:
        """Each name stands on its planet's top edge, or failing that wherever near it nothing would be covered."""
        sheet, radius = self.sheet, self.radius
        planets: dict[str, list[Point]] = {}
        for cell in self.scene.hexes:
            if cell.planet:
                planets.setdefault(cell.planet, []).append(self.centres[cell.name])
        size = min(25, 6 + radius * 0.21)
        offsets = np.array([(0, -radius * _ROOT_3 / 2 - size * 0.65), (0, radius * 1.6), (0, radius * 0.2)])
        for planet, centres in planets.items():
            middle = np.mean(centres, axis=0)[0]
            top_first = np.array(sorted(centres, key=lambda at: at[1] + abs(at[0] - middle) / 2))
            spots = (offsets[:, None] + top_first).reshape(-1, 2)
            for widest, scale in ((4.5, 1), (3, 1), (1.9, 0.78), (1.7, 0.7)):  # smaller letters before fewer
                letters = size * scale
                text = sheet.bold.shorten(planet.upper(), letters, radius * widest)
                if found := room.among(spots, sheet.bold.width(text, letters) + letters * 0.8, letters * 1.25):
                    room.take(found[1])
                    sheet.banner(text, found[1], letters)
                    break

    def keys(self) -> list[frame.Key]:
        sheet, theme, neutral = self.sheet, self.theme, self.liveries[None]

        def arrow(at: Point, size: float, *, attack: bool) -> None:
            _arrow(sheet, (at[0] - size, at[1]), (at[0] + size, at[1]), size * 0.7, theme.neutral, attack=attack)

        own = [
            frame.Key(sheet.style.words[word], paint)
            for word, paint in (
                ("planet", partial(sheet.draw, shapes.HEXAGON, fill=theme.land, edge=theme.coast)),
                ("garrison", partial(tokens.piece, sheet, shapes.GROUNDS[0], livery=neutral)),
                ("fleet", partial(sheet.draw, shapes.SHIP, fill=theme.neutral, edge=theme.outline)),
                ("move", partial(arrow, attack=False)),
                ("attack", partial(arrow, attack=True)),
            )
        ]
        if not all(fleet.points for fleet in self.scene.fleets):
            own.append(frame.Key(sheet.style.words["transport"], partial(sheet.draw, shapes.SHIP, edge=theme.neutral)))
        return own + frame.shared_keys(sheet, self.scene)

    def _ground(self, cell: Hex) -> str:
        return mix(
            self.theme.land, self.liveries[cell.owner].colour, tokens.wash(self.sheet, cell.owner, self.scene.highlight)
        )

    def _garrison(self, cell: Hex) -> None:
        (x, y), radius, ground = self.centres[cell.name], self.radius, self._ground(cell)
        badge = (x, y - radius * 0.1)
        if cell.changed:
            tokens.changed(self.sheet, badge, radius * 0.36)
        tokens.piece(self.sheet, shapes.DISC, badge, radius * 0.27, self.liveries[cell.owner])
        size, at = min(34, radius * 0.35) * self.zoom, (x, y + radius * 0.45)
        tokens.fitted(self.sheet, f"{cell.garrison:,}", at, size, radius * 1.2, ink_on(ground), halo=ground)
