"""Where each node goes: where the referee put it, or else as far from the others as it is moves away."""

from functools import lru_cache

import numpy as np

from digests.pictures.geometry import Mask, Points, distances, product
from digests.pictures.scenes import Node, NodeScene

_BETWEEN_REGIONS = 1.0  # in moves: keeps each planet's nodes together
_MANY = 300  # nodes, from which quicker and rougher methods are used
_GOLDEN_ANGLE = 2.39996


def positions(scene: NodeScene) -> Points:
    """One row for each node, from the origin, with the longer side of the whole one unit long."""
    bare = tuple(Node(node.name, position=node.position, region=node.region) for node in scene.nodes)
    return _positions(bare, scene.links).copy()


def link_indexes(nodes: tuple[Node, ...], links: tuple[tuple[str, str], ...]) -> list[tuple[int, int]]:
    index = {node.name: number for number, node in enumerate(nodes)}
    return sorted({(min(index[a], index[b]), max(index[a], index[b])) for a, b in links if a != b})


def neighbours_of(nodes: tuple[Node, ...], links: tuple[tuple[str, str], ...]) -> list[list[int]]:
    neighbours: list[list[int]] = [[] for _ in nodes]
    for a, b in link_indexes(nodes, links):
        neighbours[a].append(b)
        neighbours[b].append(a)
    return neighbours


def outwards_from(start: int, neighbours: list[list[int]]) -> dict[int, int]:
    """The moves to each node that can be reached, the nearest first."""
    moves, queue = {start: 0}, [start]
    for node in queue:
        for other in neighbours[node]:
            if other not in moves:
                moves[other] = moves[node] + 1
                queue.append(other)
    return moves


def spread(points: Points, gap: float, low: Points, high: Points, pinned: Mask | None = None) -> Points:
    """Nudge apart any points that are closer than `gap`, keeping all but the pinned ones between two corners."""
    given = points
    for attempt in range(60):
        if attempt % (10 if len(points) >= _MANY else 1) == 0:
            these, those = np.nonzero((distances(points) < 2 * gap) & ~np.eye(len(points), dtype=bool))
        away = points[these] - points[those]
        apart = np.hypot(*away.T)
        crowded = np.bincount(these, apart < gap * 0.95, len(points)) > 0
        if not crowded.any():
            break
        push = np.clip(gap - apart, 0, None) / np.maximum(apart, 1e-6) / 2
        points = points + np.column_stack([np.bincount(these, push * way, len(points)) for way in away.T])
        if attempt < 3:  # points on one spot, or in one line, need a reason to go sideways
            points += _jitter(len(points)) * crowded[:, None] * gap / 8
        points = np.clip(points, low, high)
        if pinned is not None:
            points[pinned] = given[pinned]
    return points


@lru_cache(maxsize=8)
def _positions(nodes: tuple[Node, ...], links: tuple[tuple[str, str], ...]) -> Points:
    if len(nodes) < 2:
        return np.zeros((len(nodes), 2))
    given = np.array([node.position or (np.nan, np.nan) for node in nodes], dtype=float)
    pinned = np.isfinite(given).all(axis=1)
    if not pinned.all():
        moves = _moves_apart(nodes, links)
        given = _around_pins(given, moves) if len(np.unique(given[pinned], axis=0)) > 1 else _from_scratch(moves)
    given -= given.min(axis=0)
    return np.asarray(given / (given.max() or 1))


def _moves_apart(nodes: tuple[Node, ...], links: tuple[tuple[str, str], ...]) -> Points:
    moves = path_lengths(neighbours_of(nodes, links))
    moves[moves < 0] = moves.max() * 0.7 + 1
    regions = np.array([node.region or "" for node in nodes])
    return np.asarray(moves + _BETWEEN_REGIONS * (regions[:, None] != regions))


def path_lengths(neighbours: list[list[int]]) -> Points:
    """Between every two nodes, or -1. A whole row is mended at once, many times faster than a search from each node."""
    count = len(neighbours)
    lengths = np.full((count, count), count, dtype=np.min_scalar_type(count + 1))
    np.fill_diagonal(lengths, 0)
    order: dict[int, None] = {}
    for node in range(count):
        order |= dict.fromkeys(outwards_from(node, neighbours) if node not in order else ())
    sweep, total = [node for node in order if neighbours[node]], None
    while total != lengths.sum():
        total = lengths.sum()
        for node in sweep:
            np.minimum(lengths[node], lengths[neighbours[node]].min(axis=0) + 1, out=lengths[node])
        np.minimum(lengths, lengths.T, out=lengths)
        sweep.reverse()
    return np.where(lengths < count, lengths, -1.0)


def _from_scratch(moves: Points) -> Points:
    """Start from classical scaling, which also lays the map's long side across the page."""
    squares = moves**2
    spreads, axes = _axes(squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean())
    start = axes[:, :2] * np.sqrt(np.abs(spreads[:2]) / 2)
    points = _relax(start + _jitter(len(moves)) * 0.1, moves, np.ones((len(moves), 1)))
    length, breadth = np.ptp(points, axis=0)
    return _coiled(points - points.min(axis=0), breadth + 1.2) if length > max(8, 5 * breadth) else points


def _axes(matrix: Points) -> tuple[Points, Points]:
    """Eigenvalues from the lowest, and their vectors. Of a large matrix only the strongest, by subspace iteration."""
    if len(matrix) < _MANY:
        return np.linalg.eigh(matrix)
    basis = np.cos(np.outer(np.arange(len(matrix)), np.arange(1, 9)) ** 2.0)
    for _ in range(8):
        basis = np.linalg.qr(product(matrix, basis))[0]
    values, vectors = np.linalg.eigh(basis.T @ product(matrix, basis))
    return values, basis @ vectors


def _coiled(strip: Points, pitch: float) -> Points:
    """Wind a long thin map into a spiral, with `pitch` between its turns: laid straight, it would not fit a page."""
    growth = pitch / (2 * np.pi)
    angles = np.sqrt(2 * strip[:, 0] / growth + (2 * np.pi) ** 2)
    return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * (growth * angles + strip[:, 1])[:, None])


def _around_pins(given: Points, moves: Points) -> Points:
    pinned = np.isfinite(given.sum(axis=1))
    pins = given[pinned] / (distances(given[pinned]).sum() / moves[pinned][:, pinned].sum())
    pull = np.maximum(moves[:, pinned], 0.1) ** -3
    start = pull @ pins / pull.sum(axis=1)[:, None] + _jitter(len(moves)) * 0.3
    start[pinned] = pins
    return _relax(start, moves, (~pinned)[:, None].astype(float))


def _relax(points: Points, moves: Points, free: Points) -> Points:
    """Stress majorisation. networkx's own layouts of this quality, and all above 499 nodes, need scipy."""
    is_large = len(points) >= _MANY
    points, moves, free = (one.astype(np.float32 if is_large else float) for one in (points, moves, free))
    weights = np.divide(1, moves**2, out=np.zeros_like(moves), where=moves > 0)
    springs, totals = weights * moves, weights.sum(axis=1)[:, None]
    for _ in range(30 if is_large else 300):
        push = distances(points)
        np.divide(springs, np.maximum(push, 1e-6, out=push), out=push)
        wanted = (product(weights, points) - product(push, points) + push.sum(axis=1)[:, None] * points) / totals
        points = points + 0.9 * free * (wanted - points)
    return points.astype(float)


def _jitter(count: int) -> Points:
    angles = np.arange(count) * _GOLDEN_ANGLE
    return np.column_stack([np.cos(angles), np.sin(angles)])
