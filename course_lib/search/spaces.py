"""A space holds checked points and queries, and measures exactly between them by row number.

Throughout the search, `rows` are queries and `columns` are points, as in a matrix of distances.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property, wraps
from itertools import product
from typing import Any, ParamSpec, TypeVar

import numpy as np

from course_lib.arrays import Floats, Formula, Indices
from course_lib.batches import ceil_divide, slices
from course_lib.inputs.distances import as_returned_distance
from course_lib.rounding import in_loop_order, unit_vectors

Given = ParamSpec("Given")
Result = TypeVar("Result")

PIECE_BYTES = 400_000  # The differences of one piece of work stay in the processor's cache.
MIN_PIECE_PAIRS, MIN_PIECE_ROWS = 64, 4
SMALL_BUFFER = 128  # numpy copies rows shorter than its buffer into it, which doubles the time.
SLACK = 1.001  # Far more than rounding can add to a sum of lengths.
UNDERFLOW = 1e-315  # The most that a reported distance can lose to underflow.

# The distances that rank pairs as a norm of their difference does: the order of that norm, and
# how to get from the distance to the norm, which the search calls the length.
NORMS: dict[str, tuple[float, Callable[[Any], Any]]] = {
    "euclidean_distance": (2, np.asarray),
    "squared_distance": (2, np.sqrt),
    "cosine_distance": (2, lambda distances: np.sqrt(2 * distances)),
    "manhattan_distance": (1, np.asarray),
    "chebyshev_distance": (np.inf, np.asarray),
}


def without_range_warnings(function: Callable[Given, Result]) -> Callable[Given, Result]:
    """Numbers may overflow or underflow here. The bounds allow for both."""

    @wraps(function)
    def quiet(*arguments: Given.args, **options: Given.kwargs) -> Result:
        with np.errstate(over="ignore", under="ignore"):
            return function(*arguments, **options)

    return quiet


class Space:
    """Rows that already hold distances. Without queries, the points stand in for them."""

    cost = 1  # The work for one pair, in array elements. It sets the size of a batch.
    threads = True  # May several threads measure at once?

    def __init__(self, points: np.ndarray, queries: np.ndarray) -> None:
        self.points, self.queries = points, queries

    def pairs(self, rows: Indices, columns: Indices) -> Floats:
        """Measure from each of the rows to the column in the same place."""
        return self.queries[rows, columns]

    def measurer(self, columns: Indices) -> Callable[..., Floats]:
        """A function that measures from some rows to each of ``columns[start:]``."""
        return lambda rows, start=0: self.pairs(rows[:, None], columns[None, start:])


class Custom(Space):
    """Rows of numbers, or strings, under a user's function."""

    cost = 4000  # A call to Python takes about as long as this many array elements.
    threads = False

    def __init__(self, points: np.ndarray, queries: np.ndarray, function: Callable) -> None:
        super().__init__(points, queries)
        self.function = function

    def pairs(self, rows: Indices, columns: Indices) -> Floats:
        pairs = np.broadcast(rows, columns)
        return np.array([self._call(row, column) for row, column in pairs]).reshape(pairs.shape)

    def _call(self, row: int, column: int) -> float:
        # Fancy indexing copies, so the function cannot change the user's data.
        result = self.function(self.queries[[row]][0], self.points[[column]][0])
        return as_returned_distance(result, row, column)


class Coordinates(Space):
    """Rows under one of the library's distances: symmetric, and the same for equal rows."""

    def __init__(self, points: np.ndarray, queries: np.ndarray, formula: Formula) -> None:
        table = np.ascontiguousarray(points)  # Otherwise `take` would copy it all, every time.
        super().__init__(table, table if queries is points else np.ascontiguousarray(queries))
        self.formula, self.cost = formula, points.shape[1]

    @without_range_warnings
    def pairs(self, rows: Indices, columns: Indices) -> Floats:
        distances = np.empty(len(rows))
        for part in slices(len(rows), max(MIN_PIECE_PAIRS, PIECE_BYTES // self.points[0].nbytes)):
            a, b = by_feature(self.queries, rows[part]), by_feature(self.points, columns[part])
            distances[part] = in_loop_order(self.formula, a, b)
        return distances

    def measurer(self, columns: Indices) -> Callable[..., Floats]:
        targets = by_feature(self.points, columns)

        def measure(rows: Indices, start: int = 0) -> Floats:
            block = np.empty((len(rows), len(targets) - start))
            fill_block(block, self.formula, by_feature(self.queries, rows), targets[start:])
            return block

        return measure


class Normed(Coordinates):
    """Coordinates whose distances grow with a length, which allows estimates and bounds."""

    def __init__(self, points: np.ndarray, queries: np.ndarray, formula: Formula) -> None:
        super().__init__(points, queries, formula)
        self.norm, self._to_length = NORMS[formula.__name__]

    @cached_property
    def positions(self) -> tuple[Floats, Floats]:
        """The points and the queries that lengths are between."""
        if self.formula.__name__ != "cosine_distance":
            return self.points, self.queries
        points = unit_vectors(self.points)
        return points, points if self.queries is self.points else unit_vectors(self.queries)

    def length(self, distances: Any) -> Any:
        """The longest that a pair with this reported distance can be, to rounding."""
        return self._to_length(distances + UNDERFLOW)


def by_feature(table: np.ndarray, rows: Indices) -> np.ndarray:
    """Copy some rows into a table that is stored column by column, as `in_loop_order` needs."""
    return np.asfortranarray(table.take(rows, axis=0))


@without_range_warnings
def fill_block(block: np.ndarray, formula: Formula, a: np.ndarray, b: np.ndarray) -> None:
    """Measure from each row of `a` to each row of `b`, a piece at a time."""
    pairs = max(MIN_PIECE_PAIRS, 2 * PIECE_BYTES // (a.shape[1] * a.itemsize))
    widest = max(MIN_PIECE_PAIRS, pairs // min(len(a), MIN_PIECE_ROWS))
    width = ceil_divide(len(b), ceil_divide(len(b), widest))
    with small_buffers() if a.dtype.kind == "f" else nullcontext():  # Counting needs them large.
        for across, down in product(slices(len(b), width), slices(len(a), max(1, pairs // width))):
            block[down, across] = in_loop_order(formula, a[down, None], b[None, across])


@contextmanager
def small_buffers() -> Iterator[None]:
    """Let numpy broadcast over short rows without copying them."""
    usual = np.setbufsize(SMALL_BUFFER)
    try:
        yield
    finally:
        np.setbufsize(usual)
