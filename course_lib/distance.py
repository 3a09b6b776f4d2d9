"""Six ways to say how far apart two points are.

Each takes two sequences of equal length and returns a float. Pass any of them, or a function
of your own, as ``distance=`` to the rest of the library. The arithmetic is in `search.exact`,
which measures one pair or a million in just the same way.
"""

from typing import Any

from numpy.typing import ArrayLike

from course_lib.search import Distance, Floats, Search, exact
from course_lib.search.spaces import measure_pair, vectorized_as


@vectorized_as(exact.squared)
def squared_distance(a: ArrayLike, b: ArrayLike) -> float:
    """Add up the squared differences: ``sum((x - y) ** 2 for x, y in zip(a, b))``.

    This ranks neighbors as the Euclidean distance does, without taking the root.
    Textbooks call it ``getFeatureDistance``.

    Examples
    --------
    >>> squared_distance([0, 0], [3, 4])
    25.0
    """
    return measure_pair(exact.squared, a, b)


@vectorized_as(exact.euclidean)
def euclidean_distance(a: ArrayLike, b: ArrayLike) -> float:
    """Measure along a straight line: ``sqrt(sum((x - y) ** 2 for x, y in zip(a, b)))``.

    Examples
    --------
    >>> euclidean_distance([0, 0], [3, 4])
    5.0
    """
    return measure_pair(exact.euclidean, a, b)


@vectorized_as(exact.manhattan)
def manhattan_distance(a: ArrayLike, b: ArrayLike) -> float:
    """Walk along a street grid: ``sum(abs(x - y) for x, y in zip(a, b))``.

    Examples
    --------
    >>> manhattan_distance([0, 0], [3, 4])
    7.0
    """
    return measure_pair(exact.manhattan, a, b)


@vectorized_as(exact.chebyshev)
def chebyshev_distance(a: ArrayLike, b: ArrayLike) -> float:
    """Take the largest single difference: ``max(abs(x - y) for x, y in zip(a, b))``.

    Examples
    --------
    >>> chebyshev_distance([0, 0], [3, 4])
    4.0
    """
    return measure_pair(exact.chebyshev, a, b)


@vectorized_as(exact.cosine)
def cosine_distance(a: ArrayLike, b: ArrayLike) -> float:
    """Compare directions and ignore lengths: 1 minus the cosine of the angle between a and b.

    The result is 0 for the same direction, 1 for a right angle and 2 for opposites.
    A vector of zeros has no direction, so it is an error.

    Examples
    --------
    >>> cosine_distance([1, 2], [10, 20])
    0.0
    >>> cosine_distance([1, 0], [0, 5])
    1.0
    """
    return measure_pair(exact.cosine, a, b)


@vectorized_as(exact.hamming)
def hamming_distance(a: Any, b: Any) -> float:
    """Count the positions that differ: ``sum(x != y for x, y in zip(a, b))``.

    It takes strings and lists of categories as well as numbers.

    Examples
    --------
    >>> hamming_distance("GATTACA", "GACTATA")
    2.0
    >>> hamming_distance(["red", "small"], ["red", "large"])
    1.0
    """
    return measure_pair(exact.hamming, a, b)


def pairwise_distances(
    points: ArrayLike, others: ArrayLike | None = None, *, distance: Distance = euclidean_distance
) -> Floats:
    """Measure from every point to every other.

    Parameters
    ----------
    points
        One row for each point. A flat list is a set of points on a number line.
    others
        The points to measure to. By default, `points` again.
    distance
        Any function of two vectors.

    Returns
    -------
    array
        Row i, column j holds the distance from ``points[i]`` to ``others[j]``.

    Examples
    --------
    >>> pairwise_distances([[0, 0], [3, 4]]).tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    >>> pairwise_distances([[0, 0], [3, 4]], [[3, 0]], distance=manhattan_distance).tolist()
    [[3.0], [4.0]]
    """
    if others is None:
        return Search(points, distance).matrix()
    return Search(others, distance, points, names=("others", "points")).matrix()
