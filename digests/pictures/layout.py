"""Where each node goes: where the referee put it, or else as far from the others as it is moves away."""

from functools import lru_cache

import networkx as nx
import numpy as np

from digests.pictures.scenes import Node, NodeScene
from digests.pictures.shapes import Points

_BETWEEN_REGIONS = 1.0  # in moves: keeps each planet's nodes together
_GOLDEN_ANGLE = 2.39996


def positions(scene: NodeScene) -> Points:
    """One row for each node, from the origin, with the longer side of the whole one unit long."""
    bare = tuple(Node(node.name, position=node.position, region=node.region) for node in scene.nodes)
    return _positions(bare, scene.links).copy()


def link_indexes(nodes: tuple[Node, ...], links: tuple[tuple[str, str], ...]) -> list[tuple[int, int]]:
    index = {node.name: number for number, node in enumerate(nodes)}
    return sorted({(min(index[a], index[b]), max(index[a], index[b])) for a, b in links if a != b})


def distances(points: Points) -> Points:
    x, y = points.T
    return np.asarray(np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2))


def spread(points: Points, gap: float, low: Points, high: Points) -> Points:
    """Nudge apart any points that are closer than `gap`, keeping all between two corners."""
    for attempt in range(60):
        apart = distances(points)
        np.fill_diagonal(apart, gap)
        crowded = apart.min(axis=1, initial=gap) < gap * 0.95
        if not crowded.any():
            break
        push = np.clip(gap - apart, 0, None) / np.maximum(apart, 1e-6) / 2
        points = points + push.sum(axis=1)[:, None] * points - push @ points
        if attempt < 3:  # points on one spot, or in one line, need a reason to go sideways
            points += _jitter(len(points)) * crowded[:, None] * gap / 8
        points = np.clip(points, low, high)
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
    graph: nx.Graph[int] = nx.empty_graph(len(nodes))
    graph.add_edges_from(link_indexes(nodes, links))
    moves = np.full((len(nodes), len(nodes)), -1.0)
    for origin, lengths in nx.all_pairs_shortest_path_length(graph):
        moves[origin, list(lengths)] = list(lengths.values())
    moves[moves < 0] = moves.max() * 0.7 + 1
    regions = np.array([node.region or "" for node in nodes])
    return np.asarray(moves + _BETWEEN_REGIONS * (regions[:, None] != regions))


def _from_scratch(moves: Points) -> Points:
    """Start from classical scaling, which also lays the map's long side across the page."""
    squares = moves**2
    spreads, axes = np.linalg.eigh(squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean())
    start = axes[:, :2] * np.sqrt(np.abs(spreads[:2]) / 2)
    points = _relax(start + _jitter(len(moves)) * 0.1, moves, np.ones((len(moves), 1)))
    length, breadth = np.ptp(points, axis=0)
    return _coiled(points - points.min(axis=0), breadth + 1.2) if length > max(8, 5 * breadth) else points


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
    weights = np.divide(1, moves**2, out=np.zeros_like(moves), where=moves > 0)
    springs, totals = weights * moves, weights.sum(axis=1)[:, None]
    for _ in range(300 if len(points) < 300 else 60):
        push = springs / np.maximum(distances(points), 1e-6)
        wanted = ((weights - push) @ points + push.sum(axis=1)[:, None] * points) / totals
        points = points + 0.9 * free * (wanted - points)
    return points


def _jitter(count: int) -> Points:
    angles = np.arange(count) * _GOLDEN_ANGLE
    return np.column_stack([np.cos(angles), np.sin(angles)])
