"""The candidates of a batch of queries, while the estimates go by.

Each query has a limit, just above the kth lowest estimate that it has met. The limits only fall,
so the list always holds every estimate below them.
"""

from threading import Lock

import numpy as np

from course_lib.arrays import Indices
from course_lib.search.estimates import Copies, Estimates

HEADROOM = 1.25  # Margins above the kth estimate, so that the kth distance can be proven.
MAX_TIES = 256  # A query with more near ties than this is left for more precise estimates.
# When the list is this many times as long as it need be, it is trimmed: on the way, and at the end.
GROWTH, SURPLUS = 2, 1.3


class Shortlist:
    """Several threads may add to one list."""

    def __init__(self, estimates: Estimates, queries: Copies, k: int) -> None:
        self.queries, self._estimates, self._k = queries, estimates, k
        self.limits: np.ndarray = np.full(len(queries), np.inf, estimates.dtype)
        self.most_each = MAX_TIES + 4 * k
        self._parts = [(np.empty(0, np.int16), queries.indices[:0], self.limits[:0])]
        self._length, self._needed = 0, k * len(queries)
        self._lock = Lock()

    def add(self, places: Indices, points: Indices, values: np.ndarray) -> None:
        """Take in pairs: a query's place in the batch, a point, and the estimate between them."""
        with self._lock:
            self._parts.append((places.astype(np.int16), points, values))  # Short ones sort faster.
            self._length += len(places)
            if self._length > GROWTH * self._needed:
                self._trim()

    def lower_limits(self, table: np.ndarray) -> None:
        """Go by a row for each query, of estimates to different points."""
        if table.shape[1] < self._k:
            return
        table = np.sort(table, axis=1)
        kth = np.maximum(table[:, self._k - 1], 0)
        limits = (kth + HEADROOM * self._estimates.margin(self.queries, kth)).astype(kth.dtype)
        if table.shape[1] > self.most_each:
            limits[table[:, self.most_each] < limits] = -np.inf
        self.limits = np.minimum(self.limits, limits)

    def candidates(self, padding: int) -> Indices:
        """A row of points for each query."""
        if self._length > SURPLUS * self._needed:
            self._trim()
        places, points, _ = self._by_query()
        return self._in_rows(places, points, padding)

    def _trim(self) -> None:
        places, points, values = self._by_query()
        self.lower_limits(self._in_rows(places, values, np.inf))
        kept = np.flatnonzero(values < self.limits.take(places))
        self._parts, self._length = [(places[kept], points[kept], values[kept])], len(kept)
        self._needed = max(len(kept), self._k * len(self.queries))

    def _by_query(self) -> tuple[np.ndarray, Indices, np.ndarray]:
        places, points, values = map(np.concatenate, zip(*self._parts, strict=True))
        order = places.argsort(kind="stable")
        return places[order], points[order], values[order]

    def _in_rows(self, places: np.ndarray, cells: np.ndarray, padding: float) -> np.ndarray:
        counts = np.bincount(places, minlength=len(self.queries))
        table = np.full((len(counts), max(self._k, int(counts.max()))), padding, cells.dtype)
        table[np.arange(table.shape[1]) < counts[:, None]] = cells
        return table
