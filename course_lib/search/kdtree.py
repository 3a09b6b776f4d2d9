"""For few features: SciPy's k-d tree, which skips most pairs altogether."""

from time import perf_counter
from typing import Any

import numpy as np

from course_lib.arrays import Floats, Indices
from course_lib.search.brute_force import Nearest
from course_lib.search.candidates import CandidateSearch
from course_lib.search.estimates import Frame, sample
from course_lib.search.ranking import true_cells
from course_lib.search.spaces import Normed

EDGE = 1e140  # Pulling points in to here keeps squares finite, and can only shorten a distance.
ERROR = 1e-13  # Its sums round in another order than ours, over at most a few dozen features.
UNDERFLOW = 1e-150
MAX_TIES, SPARE_GROWTH, FEW_IN_REACH = 512, 4, 16
LEAF_SIZE, ORDERING_LEAF_SIZE = 16, 256
MAX_BATCH, BATCH_VALUES = 4096, 200_000
TRIALS, TRIAL_QUERIES, TRIAL_K = 9, 6, 6  # A point finds itself at once, so k = 1 proves nothing.
HOPELESS = 5  # A tree that is this many times too slow needs no more trials.


class KdTree(CandidateSearch):
    """Its estimates are float64 lengths between the points, scaled by a power of two."""

    def __init__(self, space: Normed, rows: Indices, columns: Indices, k: int) -> None:
        super().__init__(space, rows, columns)
        self.frame = Frame(space, rows, columns)
        self.tree = _tree(self._scaled(space.positions[0], columns))
        self.padded = np.append(columns, self.padding)
        self.batch_size = max(1, min(MAX_BATCH, BATCH_VALUES // (k * space.cost)))

    def arranged(self) -> "KdTree":
        """Put neighboring rows side by side, so that each finds its branches still in the cache."""
        own = self.space.queries is self.space.points and np.array_equal(self.rows, self.columns)
        tree = self.tree if own else _tree(self._queries(slice(None)), ORDERING_LEAF_SIZE)
        self.rows = self.rows[tree.indices]
        return self

    def is_quicker_than(self, seconds: float, k: int) -> bool:
        """Time a few queries. How much a tree can skip depends on the shape of the data."""
        trials = sample(np.arange(len(self.rows)), TRIALS * TRIAL_QUERIES).reshape(TRIALS, -1)
        ratios = []
        for queries in map(self._queries, trials):
            start = perf_counter()
            self.tree.query(queries, max(k + 1, TRIAL_K), p=self.space.norm)
            ratios.append((perf_counter() - start) / (TRIAL_QUERIES * seconds))
            if len(ratios) > 1 and min(ratios) > HOPELESS:
                return False
        return float(np.median(ratios)) < 1

    def upper_bound(self, batch: Any, lengths: Any) -> Any:
        return self.frame.scaled(lengths) * (1 + ERROR) + UNDERFLOW

    def nearest(self, batch: Any, k: int, spare: int = 1) -> Nearest:
        """Ask for one more than k, to see that it is farther. After a tie, ask for more."""
        estimates, places = self.tree.query(self._queries(batch), k + spare, p=self.space.norm)
        found = self.best_of(batch, k, self.padded[places[:, :-1]], estimates[:, -1])
        if spare < MAX_TIES and not found.proven.all():
            tied = np.flatnonzero(~found.proven)
            places = batch.start + tied if isinstance(batch, slice) else batch[tied]
            again = self.nearest(places, k, SPARE_GROWTH * (spare + 1))
            found.distances[tied], found.indices[tied], found.proven[tied] = again
        return found

    def closest(self, batch: slice, radius: float) -> tuple[Indices, Indices]:
        places = self._in_reach(self._queries(batch), radius, 1)[:, 0]
        close = places < len(self.columns)
        return self.rows[batch][close], self.columns[places[close]]

    def close_pairs(self, batch: slice, radius: float) -> tuple[Indices, Indices]:
        """Asking for the few nearest is quickest. Crowded circles are listed tree against tree."""
        rows, queries = self.rows[batch], self._queries(batch)
        places = self._in_reach(queries, radius, FEW_IN_REACH)
        crowded = places[:, -1] < len(self.columns)
        a, b = true_cells((places < len(self.columns)) & ~crowded[:, None])
        limit = self.upper_bound(batch, self.space.length(radius))
        others = _tree(queries[crowded]).sparse_distance_matrix(
            self.tree, limit, p=self.space.norm, output_type="ndarray"
        )
        b = self.columns[np.append(places[a, b], others["j"])]
        a = np.append(rows[a], rows[crowded][others["i"]])
        return a[a < b], b[a < b]

    def _in_reach(self, queries: Floats, radius: float, most: int) -> Indices:
        """The places of the nearest that may be within the radius, then places past the end."""
        limit = self.upper_bound(None, self.space.length(radius))
        _, places = self.tree.query(queries, most, p=self.space.norm, distance_upper_bound=limit)
        return places.reshape(-1, most)

    def _queries(self, batch: Any) -> Floats:
        return self._scaled(self.space.positions[1], self.rows[batch])

    def _scaled(self, positions: Floats, indices: Indices) -> Floats:
        return (positions.take(indices, axis=0) * self.frame.scale).clip(-EDGE, EDGE)


def _tree(points: Floats, leaf_size: int = LEAF_SIZE) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(points, leaf_size, balanced_tree=False)
