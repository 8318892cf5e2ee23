"""Finding room round a node for the shields and battle marks that stand on it."""

import numpy as np

from digests.pictures.geometry import Point, Points, distances
from digests.pictures.plan import TOKEN, MapPlan

Disc = tuple[float, float, float]  # across and down from the badge's own place, and the radius

_TURNS = np.radians(np.arange(0, 360, 10))
_RINGS = (0.0, 0.45, 1.1)  # how far a badge stands off its node, in the node's radii
_NEAR = 7 * TOKEN
_ROAD = 4


class BadgeRoom:
    """A badge on a road would hide it, and seem to be on its way somewhere."""

    def __init__(self, plan: MapPlan, roads: Points, corners: Points) -> None:
        self._unit, self._corners = plan.unit, corners
        nodes = np.column_stack([plan.points, np.full(len(plan.points), TOKEN * 1.15 * plan.unit)])
        self._discs = np.vstack([nodes, np.column_stack([roads, np.full(len(roads), _ROAD * plan.unit)])])
        # Hiding a piece is worse than hiding a road, of which each step counts.
        self._weights = np.concatenate([np.full(len(nodes), 6.0), np.ones(len(roads))])

    def take(self, node: Points, parts: list[Disc], wanted: float) -> Point:
        """The place for a badge made of these discs: the clearest, and then the nearest to `wanted` degrees."""
        unit, discs = self._unit, np.array(parts)
        reach = np.repeat([TOKEN * unit * (1.08 + ring) + discs[0, 2] for ring in _RINGS], len(_TURNS))
        turns = np.tile(_TURNS, len(_RINGS))
        spots = node + reach[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
        cost = (1 - np.cos(turns - np.radians(wanted))) + (reach - reach[0]) / unit / 4
        near = np.flatnonzero(distances(node[None], self._discs)[0] < _NEAR * unit)
        for *offset, radius in discs:
            centres = spots + offset
            overlap = np.clip(radius + self._discs[near, 2] - distances(centres, self._discs[near]), 0, None)
            outside = np.maximum(self._corners[0] + radius - centres, centres + radius - self._corners[1]).clip(0)
            cost += (overlap @ self._weights[near] + 10 * outside.sum(axis=1)) / unit
        x, y = spots[np.argmin(cost)]
        self._discs = np.vstack([self._discs, discs + np.array([x, y, 0])])
        self._weights = np.concatenate([self._weights, np.full(len(discs), 6.0)])
        return x, y
