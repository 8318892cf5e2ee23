"""The ground under a node map: globes or coasts, cut into one territory for each node."""

from typing import NamedTuple

import numpy as np

from digests.pictures.geometry import Points
from digests.pictures.layout import link_indexes
from digests.pictures.scenes import NodeScene
from digests.pictures.shapes import around
from digests.pictures.sheet import Box

_NEIGHBOURS = 16  # further nodes than these hardly ever share a border


class Terrain(NamedTuple):
    points: Points  # the nodes, drawn a little closer together if that made room for globes
    territories: dict[int, Points]  # by the node's index; a node in space has none
    shores: list[Points]  # outlines whose union is all the land
    scale: float = 1  # by which they were drawn together, about the middle of the map


def survey(scene: NodeScene, points: Points, area: Box, unit: float, *, globes: bool) -> Terrain:
    """Each region is a globe if that is wanted and there is room for it, and otherwise a landmass."""
    regions: dict[str | None, list[int]] = {}
    for index, node in enumerate(scene.nodes):
        if node.symbol != "space":
            regions.setdefault(node.region, []).append(index)
    for scale in (1, 0.96, 0.92, 0.88) if globes else ():
        closer = area.centre + (points - area.centre) * scale
        if circles := _globes(list(regions.values()), closer, area, unit):
            territories = {
                index: _nearest_part(circle, closer[index], closer[members], np.zeros(len(members)))
                for members, circle in zip(regions.values(), circles, strict=True)
                for index in members
            }
            return Terrain(closer, territories, circles, scale)
    territories = _landmasses(scene, list(regions.values()), points, unit)
    return Terrain(points, territories, list(territories.values()))


def _globes(regions: list[list[int]], points: Points, area: Box, unit: float) -> list[Points]:
    """A circle round each region; none at all if one would swallow a stranger, touch another or leave the map."""
    circles: list[tuple[Points, float]] = []
    for members in regions:
        centre = (points[members].min(axis=0) + points[members].max(axis=0)) / 2
        away = np.linalg.norm(points - centre, axis=1)
        radius = away[members].max() + 56 * unit
        edge = min(*(centre - area[:2]), *(area[2:] - centre))
        touches = any(np.linalg.norm(centre - other) < radius + reach for other, reach in circles)
        if touches or radius > edge - 12 or (np.delete(away, members) < radius + 10 * unit).any():
            return []
        circles.append((centre, radius))
    return [centre + around([radius] * 120) for centre, radius in circles]


def _landmasses(scene: NodeScene, regions: list[list[int]], points: Points, unit: float) -> dict[int, Points]:
    """Land lies round each node and along its roads, with a strait between one region and the next."""
    ring, reach = around([1] * 48), 84 * unit
    stretches = {index: [points[index]] for members in regions for index in members}
    for a, b in link_indexes(scene.nodes, scene.links):
        if a in stretches and b in stretches:
            stretches[a].append(points[a] * 0.3 + points[b] * 0.7)
            stretches[b].append(points[b] * 0.3 + points[a] * 0.7)
    territories = {}
    for members in regions:
        straits = np.full(len(points), 12 * unit)
        straits[members] = 0
        for index in members:
            centres = np.array(stretches[index])
            hull = centres[np.argmax(ring @ centres.T, axis=1)] + ring * reach
            territories[index] = _weathered(_nearest_part(hull, points[index], points, straits), unit)
    return territories


def _nearest_part(outline: Points, own: Points, others: Points, gaps: Points) -> Points:
    """The part of a convex outline that is nearer to `own` than to any other point, less a gap to each."""
    away = np.linalg.norm(others - own, axis=1)
    for other in np.argsort(away, kind="stable")[:_NEIGHBOURS]:
        if away[other] > 0:
            limit = max(away[other] / 2 - gaps[other], away[other] / 4)
            outline = _cut(outline, (outline - own) @ (others[other] - own) / away[other] - limit)
    return outline


def _cut(outline: Points, beyond: Points) -> Points:
    """Keep what lies behind a line, given how far beyond it each corner is."""
    following, next_beyond = np.roll(outline, -1, axis=0), np.roll(beyond, -1)
    crosses = (beyond > 0) != (next_beyond > 0)
    share = np.divide(beyond, beyond - next_beyond, out=np.zeros_like(beyond), where=crosses)
    corners = np.stack([outline, outline + share[:, None] * (following - outline)], axis=1)
    return np.asarray(corners[np.column_stack([beyond <= 0, crosses])])


def _weathered(outline: Points, unit: float) -> Points:
    """Bend an outline by ripples that depend only on the place, so that neighbours still meet."""
    sides = zip(outline, np.roll(outline, -1, axis=0), strict=True)
    fine = np.vstack([np.linspace(a, b, int(np.hypot(*(b - a)) / (5 * unit)) + 1, endpoint=False) for a, b in sides])
    x, y = fine.T / unit
    across = 9 * np.sin(y / 41 + x / 97) + 4 * np.sin(y / 15 - x / 29) + 1.6 * np.sin(y / 5.3 + x / 13)
    down = 9 * np.sin(x / 47 - y / 83) + 4 * np.sin(x / 13 + y / 31) + 1.6 * np.sin(x / 5.9 - y / 11)
    return np.asarray(fine + np.column_stack([across, down]) * unit)
