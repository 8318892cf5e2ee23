"""The ground under a node map: globes or coasts, cut into one territory for each node."""

from typing import NamedTuple

import numpy as np

from digests.pictures.layout import distances
from digests.pictures.scenes import Node
from digests.pictures.shapes import Points, around
from digests.pictures.sheet import Box

_NEIGHBOURS = 16  # further nodes than these hardly ever share a border


class Terrain(NamedTuple):
    territories: dict[int, Points]  # by the node's index; a node in space has none
    shores: list[Points]  # outlines whose union is all the land


def survey(nodes: tuple[Node, ...], points: Points, area: Box, unit: float, *, globes: bool) -> Terrain:
    """Each region is a globe if that is wanted and there is room for it, and otherwise a landmass."""
    regions: dict[str | None, list[int]] = {}
    for index, node in enumerate(nodes):
        if node.symbol != "space":
            regions.setdefault(node.region, []).append(index)
    if globes and (circles := _globes(list(regions.values()), points, area, unit)):
        territories = {
            index: _nearest_part(circle, points[index], points[members], np.zeros(len(members)))
            for members, circle in zip(regions.values(), circles, strict=True)
            for index in members
        }
        return Terrain(territories, circles)
    territories = _landmasses(regions, points, unit)
    return Terrain(territories, list(territories.values()))


def _globes(regions: list[list[int]], points: Points, area: Box, unit: float) -> list[Points]:
    """A circle round each region; none at all if one would swallow a stranger, touch another or leave the map."""
    circles: list[tuple[Points, float]] = []
    for members in regions:
        centre = (points[members].min(axis=0) + points[members].max(axis=0)) / 2
        away = np.linalg.norm(points - centre, axis=1)
        radius = away[members].max() + 56 * unit
        edge = min(*(centre - area[:2]), *(area[2:] - centre))
        touches = any(np.linalg.norm(centre - other) < radius + reach for other, reach in circles)
        if touches or radius > edge + 20 or (np.delete(away, members) < radius + 10 * unit).any():
            return []
        circles.append((centre, radius))
    return [centre + around([radius] * 120) for centre, radius in circles]


def _landmasses(regions: dict[str | None, list[int]], points: Points, unit: float) -> dict[int, Points]:
    apart = np.sort(distances(points), axis=1)
    reach = float(np.clip(np.median(apart[:, min(2, len(points) - 1)]) * 0.72, 70 * unit, 150 * unit)) if regions else 0
    territories = {}
    for members in regions.values():
        straits = np.full(len(points), 11 * unit)
        straits[members] = 0
        for index in members:
            territories[index] = _nearest_part(points[index] + around([reach] * 48), points[index], points, straits)
    return {index: _weathered(outline, unit) for index, outline in territories.items()}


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
