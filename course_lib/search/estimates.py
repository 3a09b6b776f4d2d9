"""Estimate a whole tile of distances at once, from rough copies of the points.

The copies are centered on the queries and scaled, so that their few digits go where they are
needed. Far outliers are pulled in, which can only shorten a distance. An estimate from a query q
exceeds the true value t by at most ``error * (size(q) + t)``. The other point's size is at most
q's plus the distance between them, so it needs no term, and an outlier blurs only its own row.
"""

from dataclasses import dataclass
from functools import cached_property
from threading import local
from typing import Any

import numpy as np

from course_lib.arrays import Floats, Indices
from course_lib.batches import in_batches
from course_lib.search.spaces import Normed, fill_block

EDGE = 2.0**50  # Squares of coordinates this large still add up within float32.
UNDERFLOW = 1e-30  # More than the smallest float32 values can lose.
BEYOND = 1e150  # A scaled length above every estimate, whose square is still a float.
SPREAD_LIMITS = 1e-300, 1e290  # Scaling within these keeps a gap that overflowed far out.
GOLDEN_STEP = 0.6180339887  # Unlike even steps, these fit no period in the order of the rows.
FRAME_SAMPLE = 31
BATCH_VALUES = 130_000
CACHE_LINE = 64  # Bytes. A pass over a table that starts on such a line takes a quarter less time.


def sample(indices: Indices, size: int) -> Indices:
    """A repeatable spread of the indices. All differ, if they are under a third of the whole."""
    return indices[(np.arange(size) * GOLDEN_STEP % 1 * len(indices)).astype(np.intp)]


def rounding_error(features: int, dtype: type) -> float:
    """Each sum rounds once for each feature. docs/performance.md derives the factor."""
    return 6 * (features + 4) * float(np.finfo(dtype).eps)


class Frame:
    """The middle of the rows, and a scale for the columns around it. Outliers move neither."""

    def __init__(self, space: Normed, rows: Indices, columns: Indices) -> None:
        (points, queries), middle = space.positions, FRAME_SAMPLE // 2
        self.center = np.sort(queries[sample(rows, FRAME_SAMPLE)], axis=0)[middle]
        self.gaps = np.abs(points[sample(columns, FRAME_SAMPLE)] - self.center)
        spreads = np.sort(self.gaps.max(axis=1))
        spread = min(max(spreads[middle] or spreads[-1] or 1.0, SPREAD_LIMITS[0]), SPREAD_LIMITS[1])
        self.scale = 2.0 ** -int(np.log2(spread))  # A power of two rounds nothing.

    def scaled(self, lengths: Any) -> Any:
        return np.minimum(lengths * self.scale, BEYOND)


@dataclass
class Copies:
    """A row for each of the `indices`: its rough coordinates, then their size, then 1."""

    indices: Indices
    table: np.ndarray

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, places: slice | Indices) -> "Copies":
        if isinstance(places, slice):
            return Copies(self.indices[places], self.table[places])
        return Copies(self.indices.take(places), self.table.take(places, axis=0))

    @cached_property
    def factors(self) -> np.ndarray:
        """Rows of (-2q, 1, |q|²), to meet rows of (p, |p|², 1)."""
        factors = -2 * self.table
        factors[:, -2], factors[:, -1] = 1, self.table[:, -2]
        return factors


class Estimates:
    """Squared Euclidean lengths by one matrix product, since |q - p|² = -2 q·p + |p|² + |q|².

    Manhattan and Chebyshev lengths come from their own formulas, on numbers half as long.
    """

    def __init__(self, space: Normed, rows: Indices, columns: Indices, dtype: type) -> None:
        self.space, self.frame, self.dtype = space, Frame(space, rows, columns), dtype
        self.power, self._error = 2 if space.norm == 2 else 1, rounding_error(space.cost, dtype)
        self._thread = local()
        points, queries = space.positions
        self.rows = self._copy(queries, rows)
        same = queries is points and np.array_equal(rows, columns)
        self.columns = self.rows if same else self._copy(points, columns)

    def _copy(self, positions: Floats, indices: Indices) -> Copies:
        table: np.ndarray = np.empty((len(indices), positions.shape[1] + 2), self.dtype)

        def convert(batch: slice) -> None:
            exact = positions.take(indices[batch], axis=0)
            exact -= self.frame.center
            exact *= self.frame.scale
            rough: np.ndarray = exact.astype(self.dtype, copy=False).clip(-EDGE, EDGE)
            if self.power == 2:
                sizes = np.einsum("ij,ij->i", rough, rough)
            else:
                sizes = np.linalg.norm(rough, self.space.norm, axis=1)
            table[batch, :-2], table[batch, -2], table[batch, -1] = rough, sizes, 1

        in_batches(convert, len(indices), max(1, BATCH_VALUES // positions.shape[1]))
        return Copies(indices, table)

    def room(self, name: str, height: int, width: int) -> np.ndarray:
        """A table that this thread reuses, since fresh memory costs as much as the estimates do."""
        cells = height * width
        if len(getattr(self._thread, name, ())) < cells:
            room: np.ndarray = np.empty(cells + CACHE_LINE, self.dtype)
            setattr(self._thread, name, room[-room.ctypes.data % CACHE_LINE // room.itemsize :])
        return getattr(self._thread, name)[:cells].reshape(height, width)

    def fill(self, tile: np.ndarray, down: Copies, across: Copies) -> None:
        """Estimate every pair. Either side may be the queries."""
        if self.power == 2 and len(down) < len(across):  # The shorter side's factors cost less.
            np.matmul(down.factors, across.table.T, out=tile)
        elif self.power == 2:
            np.matmul(down.table, across.factors.T, out=tile)
        else:
            a, b = (np.asfortranarray(each.table[:, :-2]) for each in (down, across))
            fill_block(tile, self.space.formula, a, b)

    def to_each(self, queries: Copies, points: np.ndarray) -> np.ndarray:
        """Estimate from each query to its own few rows of a table of copies."""
        if self.power == 2:
            return np.matmul(points, queries.factors[..., None])[..., 0]
        return self.space.formula(points[..., :-2], queries.table[:, None, :-2])

    def of_length(self, lengths: Any) -> Floats:
        """What the estimates of these lengths would be, without rounding."""
        return self.frame.scaled(lengths) ** self.power

    def margin(self, queries: Copies, values: Any) -> Floats:
        """How far too high an estimate of these values can be."""
        return self._error * (queries.table[:, -2].astype(np.float64) + values) + UNDERFLOW
