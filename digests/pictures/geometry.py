"""Points on a page. Like `layout`, `routes` and `plan`, this loads no drawing library, so web pages can use it."""

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Points = NDArray[np.float64]
Mask = NDArray[np.bool_]


def distances(these: Points, those: Points | None = None) -> Points:
    """A row for each of these, with a column for each of those; by default, of these again."""
    those = these if those is None else those
    across, down = (np.subtract.outer(these[:, axis], those[:, axis]) for axis in (0, 1))
    across *= across
    down *= down
    across += down
    return np.asarray(np.sqrt(across, out=across))


def product(matrix: Points, columns: Points) -> Points:
    """As `@`, whose threads cost more than they save on so few columns, and make the last digits vary."""
    return np.asarray(np.einsum("ij,kj->ik", matrix, np.ascontiguousarray(columns.T)))


def evenly(line: Points, step: float, most: int = 200) -> Points:
    """Points along a line from end to end, about `step` apart."""
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])
    stops = np.linspace(0, along[-1], min(most, int(along[-1] / step)) + 2)
    return np.column_stack([np.interp(stops, along, line[:, axis]) for axis in (0, 1)])
