"""For any number of features: estimate every pair, tile by tile, and keep the lowest."""

from collections.abc import Iterator
from math import isqrt
from typing import Any

import numpy as np

from course_lib.arrays import Floats, Indices
from course_lib.batches import ceil_divide, even_size, slices
from course_lib.search.brute_force import Nearest
from course_lib.search.candidates import CandidateSearch
from course_lib.search.estimates import Copies, Estimates
from course_lib.search.ranking import true_cells
from course_lib.search.shortlist import MAX_TIES, Shortlist
from course_lib.search.spaces import small_buffers

TILE_CELLS, MIN_WIDTH = 1_000_000, 2_048
MIN_BATCH, MAX_BATCH = 8, 4_096
TILE_FEATURES = {1: 16, 2: 256}  # By power: past this many features, a batch gets fewer rows.
OPENING_COST = 24  # A second look at one point takes as long as passing over this many groups.
OPENED_VALUES = 1_000_000  # The coordinates that get their second look at once.
BUNDLES_EACH = 8  # For each of k. With this many, few of the k nearest share a bundle.
TIE_STRIDE = 23  # One group in this many is enough to show that a query has too many ties.
MAX_CLOSE_SHARE = 1 / 16  # A row with more of a tile in reach is left for more precise estimates.


class Scan(CandidateSearch):
    """From some queries to some points. With `cluster`, a query's own cluster is hidden."""

    def __init__(
        self,
        estimates: Estimates,
        queries: Copies,
        points: Copies,
        k: int = 1,
        cluster: Indices | None = None,
    ) -> None:
        super().__init__(estimates.space, queries.indices, points.indices)
        self.estimates, self.cluster = estimates, cluster
        self.queries, self.points = queries, points
        tiles = ceil_divide(len(points), max(MIN_WIDTH, isqrt(OPENING_COST * k * len(points))))
        self.width = ceil_divide(len(points), tiles)
        slowness = max(1, self.space.cost // TILE_FEATURES[estimates.power])
        height = TILE_CELLS // self.width // slowness
        self.batch_size = even_size(len(queries), max(MIN_BATCH, min(height, MAX_BATCH)))

    def upper_bound(self, batch: Any, lengths: Any) -> Floats:
        values = self.estimates.of_length(lengths)
        return values + self.estimates.margin(self.queries[batch], values)

    def nearest(self, batch: slice, k: int) -> Nearest:
        shortlist = self.shortlist(batch, k)
        return self.best_of(batch, k, shortlist.candidates(self.padding), shortlist.limits)

    def shortlist(self, batch: slice, k: int) -> Shortlist:
        """Keep only the minimum of each group: the points with the same place in their tiles.

        A query's k lowest estimates are at most the kth lowest of these minima, or of the minima
        of larger bundles. So only the few groups below that limit need a second look.
        """
        shortlist = Shortlist(self.estimates, queries := self.queries[batch], k)
        first, *others = slices(len(self.points), self.width)
        minima = self._tile(self.points[first], queries, room="minima")  # A column for each query.
        for part in others:
            tile = self._tile(self.points[part], queries)
            np.minimum(minima[: len(tile)], tile, out=minima[: len(tile)])

        size = max(1, self.width // (BUNDLES_EACH * k))
        bundles = minima[: self.width // size * size].reshape(size, -1).min(axis=0)
        shortlist.lower_limits(bundles.reshape(-1, len(queries)).T)
        close = minima < shortlist.limits
        if (crowded := TIE_STRIDE * close[::TIE_STRIDE].sum(axis=0) > shortlist.most_each).any():
            shortlist.limits[crowded] = -np.inf
            close &= ~crowded
        groups, places = true_cells(close)

        if not others:  # Each group is one point.
            shortlist.add(places, self.columns[groups], minima.take(groups * len(queries) + places))
            return shortlist
        starts = np.arange(0, len(self.points), self.width)
        for part in slices(len(groups), ceil_divide(OPENED_VALUES, len(starts) * self.space.cost)):
            self._look_again(shortlist, places[part], groups[part, None] + starts)
        return shortlist

    def _look_again(self, shortlist: Shortlist, places: Indices, members: Indices) -> None:
        """Estimate from the query at each of the places to its row of members."""
        queries = shortlist.queries[places]
        values = self.estimates.to_each(queries, self.points.table.take(members, 0, mode="clip"))
        values[members[:, -1] >= len(self.points), -1] = np.inf  # The last tile may be short.
        hits = np.flatnonzero(values < shortlist.limits[places, None])
        rows, points = hits // members.shape[1], self.columns[members.take(hits)]
        if self.cluster is not None:
            outside = self.cluster[points] != self.cluster[queries.indices[rows]]
            hits, rows, points = hits[outside], rows[outside], points[outside]
        shortlist.add(places[rows], points, values.take(hits))

    def likeliest(self, batch: slice) -> tuple[Indices, Floats]:
        """The place of each row's lowest estimate among the columns, and that estimate."""
        rows = np.arange(batch.stop - batch.start)
        best, lowest = np.zeros_like(rows), np.full(len(rows), np.inf)
        for start, tile in self._tiles(batch):
            places = tile.argmin(axis=1)
            values = tile[rows, places]
            best = np.where(values < lowest, start + places, best)
            lowest = np.minimum(lowest, values)
        return best, lowest

    def closest(self, batch: slice, radius: float) -> tuple[Indices, Indices]:
        best, lowest = self.likeliest(batch)
        close = lowest <= self.upper_bound(batch, self.space.length(radius))
        return self.rows[batch][close], self.columns[best[close]]

    def close_pairs(self, batch: slice, radius: float) -> tuple[Indices, Indices] | None:
        """The columns must ascend."""
        rows, found = self.rows[batch], []
        first = min(int(self.columns.searchsorted(rows.min())), len(self.columns) - 1)
        for start, close in self.maybe_within(batch, self.space.length(radius), first):
            if np.count_nonzero(close) > len(rows) * max(MAX_TIES, MAX_CLOSE_SHARE * self.width):
                return None
            a, b = true_cells(close)
            found.append((rows[a], self.columns[start + b]))
        a, b = map(np.concatenate, zip(*found, strict=True))
        return a[a < b], b[a < b]

    def maybe_within(
        self, batch: slice, lengths: Any, first: int = 0
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each tile's first column, and which of its cells may be within the lengths."""
        bounds: np.ndarray = self.upper_bound(batch, lengths).astype(self.estimates.dtype)
        limits = np.nextafter(bounds, np.inf)[:, None]
        for start, tile in self._tiles(batch, first):
            with small_buffers():
                close = tile < limits
            yield start, close

    def _tiles(self, batch: slice, first: int = 0) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each tile's first column, and its estimates, with a row for each query."""
        queries = self.queries[batch]
        for start in range(first, len(self.columns), self.width):
            yield start, self._tile(queries, self.points[start : start + self.width])

    def _tile(self, down: Copies, across: Copies, room: str = "tile") -> np.ndarray:
        tile = self.estimates.room(room, len(down), len(across))
        self.estimates.fill(tile, down, across)
        if self.cluster is not None:
            _hide_own(tile, self.cluster[down.indices], self.cluster[across.indices])
        return tile


def _hide_own(tile: np.ndarray, of_rows: Indices, of_columns: Indices) -> None:
    """Both sides are sorted by cluster, so each cluster's own pairs form a rectangle."""
    names, lefts = np.unique(of_columns, return_index=True)
    rights = of_columns.searchsorted(names, side="right")
    tops, bottoms = (of_rows.searchsorted(names, side=side) for side in ("left", "right"))
    for i in np.flatnonzero(tops < bottoms).tolist():
        tile[tops[i] : bottoms[i], lefts[i] : rights[i]] = np.inf
