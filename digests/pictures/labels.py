"""Finding room for names, so that none covers another or a token."""

from collections.abc import Sequence

import numpy as np

from digests.pictures.lettering import Typeface, tidy
from digests.pictures.shapes import Points
from digests.pictures.sheet import Box

# Below, above, beside, then the corners: the order in which a reader looks for a name.
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0.5, 1), (-0.5, 1), (0.5, -1), (-0.5, -1), (1, 0.6), (-1, 0.6),
                   (1, -0.6), (-1, -0.6)])  # fmt: skip


class Room:
    """The free space on a map. Tokens and labels are never covered; roads only when nothing better is left."""

    def __init__(self, area: Box, tokens: Sequence[Box], roads: Points) -> None:
        self._area, self._roads = area, roads
        self._taken = np.array(tokens, dtype=float).reshape(-1, 4)

    def beside(self, anchor: Box, width: float, height: float) -> tuple[float, Box] | None:
        """The best free place that touches `anchor`, and how bad it is."""
        half = np.array([width, height]) / 2
        reach = half + np.array([anchor.right - anchor.left, anchor.bottom - anchor.top]) / 2 + 1
        centres = anchor.centre + _SIDES * reach
        centres[:, 0] = np.clip(centres[:, 0], self._area.left + half[0], self._area.right - half[0])
        boxes = np.hstack([centres - half, centres + half])
        near = anchor.inset(-max(width, height) - 12)
        taken = self._taken[_overlaps(np.array([near]), self._taken)[0]]
        roads = np.tile(self._roads, 2)
        roads = roads[_overlaps(np.array([near]), roads)[0]]
        free = ~_overlaps(boxes, taken).any(axis=1) & (boxes[:, 1] >= self._area.top)
        free &= boxes[:, 3] <= self._area.bottom
        if not free.any():
            return None
        crowding = _overlaps(boxes + np.array([-10, -10, 10, 10]), taken).sum(axis=1)
        cost = _overlaps(boxes, roads).sum(axis=1) * 0.6 + crowding * 2 + np.arange(len(boxes)) * 0.6
        best = int(np.argmin(np.where(free, cost, np.inf)))
        return float(cost[best]), Box(*boxes[best])

    def take(self, box: Box) -> None:
        self._taken = np.vstack([self._taken, box])


def settings_of(name: str, face: Typeface, size: float, room: float) -> list[tuple[str, ...]]:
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


def _overlaps(these: Points, those: Points) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    a, b = these[:, None], those[None]
    return (a[..., 0] < b[..., 2]) & (b[..., 0] < a[..., 2]) & (a[..., 1] < b[..., 3]) & (b[..., 1] < a[..., 3])
