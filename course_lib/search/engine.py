"""The questions that the algorithms ask about their points."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course_lib.search.inputs import Floats, Indices
from course_lib.search.spaces import Distance, make_space

MAX_CELLS = 400_000_000


class Search:
    """Exact searches among checked points. Equal distances go to the lower index."""

    def __init__(
        self,
        points: Any,
        distance: Distance,
        queries: Any = None,
        names: tuple[str, str] = ("points", "queries"),
    ) -> None:
        self.space = make_space(points, queries, distance, names)
        self.size = len(self.space.points)
        self.leave_self_out = queries is None

    @classmethod
    def mutual(cls, points: Any, distance: Distance) -> "Search":
        """A search in which each distance must hold in both directions."""
        search = cls(points, distance)
        search.space.require_symmetry()
        return search

    def _blocks(self, rows: Indices, columns: Indices) -> Iterator[tuple[Indices, Floats]]:
        step = max(1, 500_000 // (len(columns) * self.space.cost))
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            yield block, self.space.between(block[:, None], columns[None])

    def matrix(self) -> Floats:
        """Every distance, with a row for each query and a column for each point."""
        self._require_room(self.size)
        rows = np.arange(len(self.space.queries))
        return np.vstack([block for _, block in self._blocks(rows, np.arange(self.size))])

    def _require_room(self, width: int) -> None:
        if len(self.space.queries) * width > MAX_CELLS:
            raise ValueError("That is too many distances to hold. Use nearest with a smaller k.")

    def nearest(self, k: int) -> tuple[Floats, Indices]:
        """The distances and indices of each query's k nearest points, or of all there are."""
        k = min(k, self.size - self.leave_self_out)
        self._require_room(k)
        distances, indices = [], []
        for rows, block in self._blocks(np.arange(len(self.space.queries)), np.arange(self.size)):
            if self.leave_self_out:
                block[np.arange(len(rows)), rows] = np.nan
            indices.append(block.argsort(axis=1, kind="stable")[:, :k].copy())
            distances.append(np.take_along_axis(block, indices[-1], axis=1))
        return np.vstack(distances), np.vstack(indices)

    def within(self, radius: float, centers: Indices, among: Indices) -> Indices:
        """Those of `among` that lie within the radius of any center."""
        inside = np.zeros(len(among), dtype=bool)
        if among.size:
            for _, block in self._blocks(centers, among):
                inside |= (block <= radius).any(axis=0)
        return among[inside]

    def nearest_outside(self, cluster: Indices) -> tuple[Floats, Indices]:
        """Each point's nearest point in another cluster."""
        everyone = np.arange(self.size)
        distances, indices = np.empty(self.size), everyone.copy()
        for rows, block in self._blocks(everyone, everyone):
            block[cluster[rows, None] == cluster] = np.inf
            indices[rows] = np.lexsort((cluster[rows, None] == cluster, block))[:, 0]
            distances[rows] = block.min(axis=1)
        return distances, indices
