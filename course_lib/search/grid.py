"""Narrow a search around a few points to the points in the same neighborhood."""

import numpy as np

from course_lib.arrays import Indices
from course_lib.search.estimates import EDGE, FRAME_SAMPLE, Frame
from course_lib.search.spaces import SLACK, Normed, without_range_warnings

REACH = 2**19  # Cells on each side of the center. The last ones also hold all that lies beyond.
AXES = 3
MIN_SIDE = 1e-100  # Far more than underflow can move a point.


class Grid:
    """Cells a little wider than the radius, along the three features that vary most.

    Two points within the radius are in the same cell, or in cells that touch.
    """

    @without_range_warnings
    def __init__(self, space: Normed, radius: float) -> None:
        everyone = np.arange(len(space.points))
        frame = Frame(space, everyone, everyone)
        axes = np.sort(frame.gaps, axis=0)[FRAME_SAMPLE * 3 // 4].argsort()[-AXES:]
        side = max(frame.scaled(space.length(radius)) * SLACK, MIN_SIDE)
        offsets = (space.positions[0][:, axes] - frame.center[axes]) * frame.scale
        steps = offsets.clip(-EDGE, EDGE) / side
        strides = (4 * REACH) ** np.arange(len(axes), dtype=np.int64)
        self._cell = np.floor(steps.clip(-REACH, REACH)).astype(np.int64) @ strides
        self._order = self._cell.argsort()
        self._sorted = self._cell[self._order]
        self._around = (np.indices([3] * len(axes)).reshape(len(axes), -1).T - 1) @ strides

    def near(self, centers: Indices) -> Indices:
        """The points in and around the cells of the centers."""
        cells = _distinct(_distinct(self._cell[centers])[:, None] + self._around)
        starts, stops = self._sorted.searchsorted(cells), self._sorted.searchsorted(cells + 1)
        counts = stops - starts
        ends = counts.cumsum()
        return self._order[np.arange(ends[-1]) + np.repeat(stops - ends, counts)]


def _distinct(values: np.ndarray) -> np.ndarray:
    """What `np.unique` gives. Some releases of it take ten times as long."""
    values = np.sort(values, axis=None)
    return values[np.append(True, values[1:] != values[:-1])]
