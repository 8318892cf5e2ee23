"""The line that each link takes. One that ran through a third node would look like two roads that are not there."""

from collections.abc import Iterator, Sequence

import numpy as np

from digests.pictures.geometry import Point, Points, distances, product

Link = tuple[int, int]
Bounds = tuple[Point, Point]

_MOST_BENT = 400  # a map with more links than this in the way of its nodes cannot be read, however they run
_PAIRS_AT_ONCE = 500_000
_BOWS = np.outer([1.1, 1.4, 1.8, 2.3, 3, 3.8], [1, -1]).ravel()  # in clearances
_LANES = np.linspace(-4, 4, 41)
_COST_OF_TOUCHING = 200


def routes(points: Points, links: Sequence[Link], clearance: float, bounds: Bounds | None = None) -> dict[Link, Points]:
    """For each link, its two ends if it is straight, or else a curve that keeps `clearance` from the other nodes."""
    found = {link: points[list(link)] for link in links}
    blocked = sorted(_blocked(points, links, clearance), key=lambda link: float(np.ptp(found[link], axis=0).sum()))
    for link in blocked[:_MOST_BENT]:
        found[link] = _Detour(found[link], np.delete(points, link, axis=0), clearance, bounds).line()
    return found


def _blocked(points: Points, links: Sequence[Link], clearance: float) -> Iterator[Link]:
    at_once = _PAIRS_AT_ONCE // max(1, len(points))
    for first in range(0, len(links), at_once):
        ends = np.array(links[first : first + at_once])
        start, reach = points[ends[:, 0]], points[ends[:, 1]] - points[ends[:, 0]]
        length = np.maximum(np.hypot(*reach.T), 1e-9)[:, None]
        forward = reach / length
        along, aside = (
            product(way, points.T) - (way * start).sum(axis=1)[:, None] for way in (forward, _turned(forward))
        )
        is_in_the_way = (np.abs(aside) < clearance) & (along > 1e-6) & (along < length - 1e-6)
        yield from (links[first + row] for row in np.flatnonzero(is_in_the_way.any(axis=1)).tolist())


def _turned(ways: Points) -> Points:
    return np.asarray(ways[..., ::-1] * (-1, 1))


class _Detour:
    """A curve is given by how far it stands aside from the straight line at each of some even steps."""

    def __init__(self, ends: Points, others: Points, clearance: float, bounds: Bounds | None) -> None:
        length = float(np.hypot(*(ends[1] - ends[0])))
        self._shares = np.linspace(0, 1, int(np.clip(3 * length / clearance, 16, 96)))
        self._straight = ends[0] + self._shares[:, None] * (ends[1] - ends[0])
        self._aside = _turned(ends[1] - ends[0]) / length * clearance
        self._step = length / clearance / len(self._shares)
        self._others = others[distances(others, self._straight).min(axis=1) < (_LANES[-1] + 1.5) * clearance]
        # No line can keep further from a node than its own end is.
        self._wanted = np.clip(0.9 * distances(self._others, ends).min(axis=1), 1e-6, clearance)
        self._bounds = bounds

    def line(self) -> Points:
        """The gentlest bow that is clear; failing that, a line that winds between the nodes."""
        bows = np.outer(_BOWS, 4 * self._shares * (1 - self._shares))
        is_clear = self._nearness(bows, 1).max(axis=1) == 0
        offsets = bows[np.argmax(is_clear)] if is_clear.any() else self._winding()
        return np.asarray(self._straight + offsets[:, None] * self._aside)

    def _nearness(self, offsets: Points, margin: float) -> Points:
        """For each step of each curve: 0 if it is clear, up to 1 on a node or off the page."""
        spots = (self._straight + offsets[..., None] * self._aside).reshape(-1, 2)
        nearness = np.clip(1 - distances(spots, self._others) / (self._wanted * margin), 0, 1).max(axis=1, initial=0)
        if self._bounds:
            nearness[((spots < self._bounds[0]) | (spots > self._bounds[1])).any(axis=1)] = 1
        return np.asarray(nearness.reshape(offsets.shape))

    def _winding(self) -> Points:
        """The cheapest way through parallel lanes (Viterbi), with its corners rounded."""
        steps, middle = len(self._shares), len(_LANES) // 2
        tolls = _COST_OF_TOUCHING * self._nearness(np.tile(_LANES[:, None], steps), 1.25) ** 2
        swerves = np.subtract.outer(_LANES, _LANES) ** 2 / self._step
        costs, came_from = swerves[middle] + tolls[:, 1], []
        for step in range(2, steps):
            ways = swerves + costs
            came_from.append(ways.argmin(axis=1))
            costs = ways.min(axis=1) + tolls[:, step]
        lanes = [middle]
        for before in reversed(came_from):
            lanes.append(before[lanes[-1]])
        offsets = _LANES[[middle, *reversed(lanes)]]
        for _ in range(3):
            offsets[1:-1] = (offsets[:-2] + 2 * offsets[1:-1] + offsets[2:]) / 4
        return offsets
