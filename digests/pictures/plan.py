"""A node map in pixels, as plain data: where each node, each road and the club's own picture go."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from digests.pictures import layout
from digests.pictures.geometry import Mask, Points, distances
from digests.pictures.routes import Link, routes
from digests.pictures.scenes import NodeScene

PAGE_WIDTH = 1200  # sizes in this package are pixels on a page this wide, which a phone shows at about a third
PHONE_WIDTH = 780  # two pixels to each of a phone's 390
TOKEN = 30  # a node's radius, at full size
MOST_NAMED = 250  # nodes. With more, a forum's limit on bytes leaves their names too small to read

_COMFORTABLE = 40  # nodes on a page of the usual width
_WIDEST = 1800
_BORDER, _NARROW_BORDER = 112, 56
_GAP = 118  # between two nodes, at full size
_UNIT_ON_A_PHONE = 0.82  # leaves room for whole names, which a phone then shows 11 pixels high
_CLEARANCE = 52  # between a node and a road that passes it


class MapPlan(NamedTuple):
    width: int
    height: int
    unit: float  # how large the pieces are; 1 is full size
    points: Points  # a row for each node
    routes: dict[Link, Points]  # by the places of a link's two nodes in the scene, the lower first
    picture: Points | None = None  # its top left and bottom right corners, which may be off the page


def plan_of(scene: NodeScene, picture_size: tuple[int, int] | None = None) -> MapPlan:
    """Over a picture of this width and height, positions are per cent of each."""
    return _with_routes(_whole(scene, picture_size), layout.link_indexes(scene.nodes, scene.links))


def plan_of_part(scene: NodeScene, shown: Sequence[int], picture_size: tuple[int, int] | None = None) -> MapPlan:
    """Some of the nodes, lying as they do on the whole map, on a page for a phone. It numbers them as `shown` does."""
    if picture_size:
        plan = _enlarged(_over_picture(scene, picture_size), shown)
    else:
        points = layout.positions(scene)[list(shown)]
        plan = _fitted((points - points.min(axis=0)) / (np.ptp(points, axis=0).max() or 1), PHONE_WIDTH, _BORDER, 150)
    plan = plan._replace(unit=min(plan.unit, _UNIT_ON_A_PHONE))
    places = {index: place for place, index in enumerate(shown)}
    links = (link for link in layout.link_indexes(scene.nodes, scene.links) if places.keys() >= set(link))
    return _with_routes(plan, [(min(places[a], places[b]), max(places[a], places[b])) for a, b in links])


def _with_routes(plan: MapPlan, links: list[Link]) -> MapPlan:
    bounds = (12, 12), (plan.width - 12, plan.height - 12)
    return plan._replace(routes=routes(plan.points, links, _CLEARANCE * plan.unit, bounds))


def _whole(scene: NodeScene, picture_size: tuple[int, int] | None) -> MapPlan:
    if picture_size:
        return _over_picture(scene, picture_size)
    border = _NARROW_BORDER if len(scene.nodes) > MOST_NAMED else _BORDER
    return _fitted(layout.positions(scene), _page_width(len(scene.nodes)), border, 190)


def _page_width(count: int) -> int:
    return PAGE_WIDTH if count > MOST_NAMED else round(min(_WIDEST, PAGE_WIDTH * max(1, count / _COMFORTABLE) ** 0.25))


def _fitted(points: Points, width: int, border: int, room: float) -> MapPlan:
    """`room` is the side of the square that a node of full size needs."""
    count = max(len(points), 1)
    span = np.maximum(points.max(axis=0, initial=0), 1e-6)
    inner = width - 2 * border
    scale = min(inner / span[0], inner * 1.25 / span[1], 290 * math.sqrt(count))
    tall = max(span[1] * scale, min(inner, count * 150**2 / inner), 120)
    unit = min(1.0, math.sqrt(inner * tall / count) / room) if count > 12 else 1.0
    low, high = np.full(2, float(border)), border + np.array([inner, tall])
    stretch = np.array([1, min(1.3, tall / (span[1] * scale))])
    points = layout.spread((points - span / 2) * scale * stretch + (low + high) / 2, _GAP * unit, low, high)
    return MapPlan(width, round(tall + 2 * border), unit, points, {})


def _over_picture(scene: NodeScene, picture_size: tuple[int, int]) -> MapPlan:
    count, width = max(1, len(scene.nodes)), _page_width(len(scene.nodes))
    inner = width - 2 * _NARROW_BORDER
    size = np.multiply(picture_size, min(inner / picture_size[0], 1.5 * inner / picture_size[1]))
    corner = np.array([(width - size[0]) / 2, _NARROW_BORDER])
    unit = min(1.0, math.sqrt(size.prod() / count) / 200)
    given = np.array([node.position or (np.nan, np.nan) for node in scene.nodes], dtype=float).reshape(-1, 2)
    pinned = np.isfinite(given).all(axis=1) & (not ((given < 0) | (given > 100)).any())
    points = given / 100 * size
    if not pinned.all():
        low = np.minimum(size / 4, 70 * unit)
        loose = np.clip(_among_pins(scene, points, pinned, low, size - low), low, size - low)
        points = layout.spread(np.where(pinned[:, None], points, loose), _GAP * unit, low, size - low, pinned)
    unit = max(min(unit, _unit_between(points)), unit * 0.6)
    height = round(size[1] + 2 * _NARROW_BORDER)
    return MapPlan(width, height, unit, points + corner, {}, np.array([corner, corner + size]))


def _among_pins(scene: NodeScene, points: Points, pinned: Mask, low: Points, high: Points) -> Points:
    """The usual layout, at the pins' own scale; or, with too few of them, stretched between two corners."""
    pins = points[pinned]
    if len(np.unique(pins, axis=0)) < 2:
        laid = layout.positions(scene)
        span = laid.max(axis=0)
        scales = (high - low) / np.maximum(span, 1e-6)
        return np.asarray((laid - span / 2) * np.minimum(scales, 2 * scales.min()) + (low + high) / 2)
    placed = zip(scene.nodes, points.tolist(), pinned, strict=True)
    nodes = tuple(replace(node, position=(x, y) if is_pinned else None) for node, (x, y), is_pinned in placed)
    laid = layout.positions(replace(scene, nodes=nodes))
    scale = np.ptp(pins, axis=0).max() / np.ptp(laid[pinned], axis=0).max()
    return np.asarray((laid - laid[pinned][0]) * scale + pins[0])


def _unit_between(points: Points) -> float:
    """The size at which most pieces have room, where the nodes cannot be moved apart."""
    if len(points) < 2:
        return 1.0
    return float(np.quantile(np.partition(distances(points), 1, axis=1)[:, 1], 0.25)) / _GAP


def _enlarged(whole: MapPlan, shown: Sequence[int]) -> MapPlan:
    assert whole.picture is not None
    points, inner = whole.points[list(shown)], PHONE_WIDTH - 2 * _BORDER
    span = np.maximum(np.ptp(points, axis=0), 1e-6)
    zoom = min(inner / span[0], 1.25 * inner / span[1], 1.6 / whole.unit)
    height = round(max(span[1] * zoom, 120) + 2 * _BORDER)
    shift = np.array([PHONE_WIDTH, height]) / 2 - (points.min(axis=0) + span / 2) * zoom
    unit = float(np.clip(_unit_between(points * zoom), 0.7, 1))
    return MapPlan(PHONE_WIDTH, height, unit, points * zoom + shift, {}, whole.picture * zoom + shift)
