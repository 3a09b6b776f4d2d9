"""Choose the quickest method, and pass whatever it leaves in doubt to a more precise one.

The figures here decide only the speed, never the result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from course_lib.arrays import Indices
from course_lib.batches import in_batches, in_parallel, single_threaded_products
from course_lib.search import balls
from course_lib.search.brute_force import BruteForce
from course_lib.search.estimates import Copies, Estimates, rounding_error
from course_lib.search.kdtree import KdTree
from course_lib.search.scan import Scan
from course_lib.search.spaces import Normed, Space, without_range_warnings
from course_lib.search.symmetric_scan import SymmetricScan

Method = BruteForce | KdTree | Scan

# A scan needs this many pairs times features, this many rows, and this many columns for each of k.
MIN_SCAN_WORK, MIN_SCAN_ROWS, MIN_COLUMNS_EACH = 60_000, 4, 6
MAX_ERROR = 0.012  # The error bound assumes that errors are small.
MIN_SPLIT_PAIRS, MIN_SPLIT_SIDE = 2_000_000, 200
MIN_SYMMETRIC_POINTS, MAX_SYMMETRIC_K = 2_500, 40
MIN_THREAD_PAIRS = 400_000  # Smaller jobs would only queue for Python's global lock.
SMALL_JOB_PAIRS = 30_000_000  # Such jobs take one thread each. Larger ones take all, in turn.

TREE_ALWAYS, TREE_NEVER = 4, 17  # Between these numbers of features, a tree has to win a trial.
MIN_TREE_SIDE = 200
# A tree's chance falls fast with more features, and so does the share of time that a trial gets.
TRIAL_FEATURES, TRIAL_POWER = 6, 4
# Measured nanoseconds on one core: a scan's for each pair, and a tree's at its best.
PAIR_NS, PRODUCT_FEATURE_NS, FORMULA_FEATURE_NS = 0.45, 0.025, 0.4
SYMMETRIC_NEIGHBOR_NS = 1_500  # A scan must take this long for each of k, to gain by symmetry.
TREE_NS, TREE_POINT_NS, TREE_FEATURE_NS, TREE_NEIGHBOR_NS = 2e6, 400, 400, 200


@dataclass
class Plan:
    """One question, put to one method after another.

    `ask` records a method's answers for a slice of its rows, and returns the rows still in doubt.
    The question is about the `k` nearest, outside a row's own `cluster` if that is given, or else
    about what lies within `radius`. `splits` says whether balls are worth a try.
    """

    space: Space
    ask: Callable[[Method, slice], Indices]
    k: int = 1
    radius: float | None = None
    cluster: Indices | None = None
    splits: bool = True

    def run(self, rows: Indices, columns: Indices) -> None:
        if isinstance(self.space, Normed):
            rows = self._by_estimates(self.space, rows, columns)
        if len(rows):
            self._put_to(BruteForce(self.space, rows, columns, self.cluster))

    @without_range_warnings
    def _by_estimates(self, space: Normed, rows: Indices, columns: Indices) -> Indices:
        if tree := self._tree(space, rows, columns):
            rows = np.sort(self._put_to(tree.arranged()))
        # In float64, only a product is quicker than brute force.
        for dtype in (np.float32, np.float64) if space.norm == 2 else (np.float32,):
            if self._scan_pays(rows, columns, dtype):
                with single_threaded_products():
                    rows = self._split_and_scan(Estimates(space, rows, columns, dtype))
        return rows

    def _put_to(self, method: Method) -> Indices:
        ask, size = partial(self.ask, method), method.batch_size
        return np.concatenate(in_batches(ask, len(method.rows), size, threads=self.space.threads))

    def _split_and_scan(self, estimates: Estimates) -> Indices:
        space, rows, columns = estimates.space, estimates.rows, estimates.columns
        large = len(rows) * len(columns) >= MIN_SPLIT_PAIRS and space.cost > TREE_ALWAYS
        if not (self.splits and large) or min(len(rows), len(columns)) < MIN_SPLIT_SIDE:
            return self._scan(estimates, rows, columns)

        def solve(job: balls.Job) -> Indices:
            if not job.is_blurred:
                return self._scan(estimates, rows[job.rows], columns[job.columns])
            near = rows.indices[job.rows], columns.indices[job.columns]
            centered = Estimates(space, *near, estimates.dtype)
            return self._scan(centered, centered.rows, centered.columns)

        jobs, left_over = balls.split(estimates, self.k, self.radius)
        small = [job for job in jobs if job.pairs <= SMALL_JOB_PAIRS]
        threads = sum(job.pairs for job in small) > MIN_THREAD_PAIRS * len(small)
        doubtful = in_parallel(solve, small, threads)
        doubtful += [solve(job) for job in jobs if job.pairs > SMALL_JOB_PAIRS]
        doubtful.append(self._scan(estimates, left_over, columns))
        return np.sort(np.concatenate(doubtful))

    def _scan(self, estimates: Estimates, queries: Copies, points: Copies) -> Indices:
        space, rows, columns = estimates.space, queries.indices, points.indices
        if not len(rows):
            return rows
        if not self._scan_pays(rows, columns, estimates.dtype):
            return self._put_to(BruteForce(space, rows, columns, self.cluster))
        if self._symmetry_pays(space, rows, columns):
            return np.sort(self._put_to(SymmetricScan(estimates, points, self.k)))
        return self._put_to(Scan(estimates, queries, points, self.k, self.cluster))

    def _symmetry_pays(self, space: Normed, rows: Indices, columns: Indices) -> bool:
        return (
            len(rows) >= MIN_SYMMETRIC_POINTS
            and self.k <= min(MAX_SYMMETRIC_K, _scan_ns(space, columns) / SYMMETRIC_NEIGHBOR_NS)
            and self.radius is None
            and self.cluster is None
            and space.queries is space.points
            and np.array_equal(rows, columns)
        )

    def _scan_pays(self, rows: Indices, columns: Indices, dtype: type) -> bool:
        return (
            len(rows) >= MIN_SCAN_ROWS
            and len(rows) * len(columns) * self.space.cost >= MIN_SCAN_WORK
            and self.k <= max(1, len(columns) // MIN_COLUMNS_EACH)
            and rounding_error(self.space.cost, dtype) <= MAX_ERROR
        )

    def _tree(self, space: Normed, rows: Indices, columns: Indices) -> KdTree | None:
        features, small = space.cost, min(len(rows), len(columns)) < MIN_TREE_SIDE
        if features >= TREE_NEVER or small or self.cluster is not None:
            return None
        scan_ns = _scan_ns(space, columns)
        query_ns = features * TREE_FEATURE_NS + self.k * TREE_NEIGHBOR_NS
        building_ns = TREE_NS + len(columns) * TREE_POINT_NS
        if len(rows) * (scan_ns - query_ns) < building_ns:
            return None
        if features <= TREE_ALWAYS:
            return KdTree(space, rows, columns, self.k)
        if building_ns > (TRIAL_FEATURES / features) ** TRIAL_POWER * len(rows) * scan_ns:
            return None
        tree = KdTree(space, rows, columns, self.k)
        return tree if tree.is_quicker_than(scan_ns / 1e9, self.k) else None


def _scan_ns(space: Normed, columns: Indices) -> float:
    """About how long a scan takes for each query."""
    feature_ns = PRODUCT_FEATURE_NS if space.norm == 2 else FORMULA_FEATURE_NS
    return len(columns) * (PAIR_NS + space.cost * feature_ns)
