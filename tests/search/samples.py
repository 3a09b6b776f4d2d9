"""Made-up points of the kinds that trip up fast searches, and brute force to judge them by."""

import numpy as np

from course_lib import (
    chebyshev_distance,
    cosine_distance,
    euclidean_distance,
    hamming_distance,
    manhattan_distance,
    pairwise_distances,
    squared_distance,
)

DISTANCES = [
    euclidean_distance,
    squared_distance,
    manhattan_distance,
    chebyshev_distance,
    cosine_distance,
    hamming_distance,
]


def gaussian(rng, n, d):
    return rng.normal(size=(n, d))


def clustered(rng, n, d):
    return 10 * rng.normal(size=(20, d))[rng.integers(20, size=n)] + gaussian(rng, n, d)


def heavy_tailed(rng, n, d):
    return rng.standard_t(1.5, size=(n, d))


def duplicates(rng, n, d):
    return gaussian(rng, n // 50 + 2, d)[rng.integers(n // 50 + 2, size=n)]


def far_away(rng, n, d):
    return gaussian(rng, n, d) + 1e7


def outlier(rng, n, d):
    points = gaussian(rng, n, d)
    points[rng.integers(n)] = 1e12
    return points


def lattice(rng, n, d):
    return rng.integers(1, 4, size=(n, d)) / 10


def specks(rng, n, d):
    return 1e6 * gaussian(rng, 3, d)[rng.integers(3, size=n)] + 1e-3 * gaussian(rng, n, d)


def huge(rng, n, d):
    return gaussian(rng, n, d) * 1e200


def tiny(rng, n, d):
    return gaussian(rng, n, d) * 1e-200


def every_scale(rng, n, d):
    return gaussian(rng, n, d) * 10.0 ** rng.integers(-300, 300, size=(n, 1))


def overflowing(rng, n, d):
    return rng.uniform(-1, 1, size=(n, d)) * 1.7e308


def identical(rng, n, d):
    return np.full((n, d), 0.1)


EVERYDAY_KINDS = [gaussian, clustered, heavy_tailed, duplicates, far_away, outlier]
KINDS = [*EVERYDAY_KINDS, lattice, specks, huge, tiny, every_scale, overflowing, identical]


def brute_force(points, queries, k, distance=euclidean_distance):
    """Measure everything, sort, and keep the first k."""
    matrix = pairwise_distances(points if queries is None else queries, points, distance=distance)
    order = matrix.argsort(axis=1, kind="stable")
    if queries is None:
        order = order[order != np.arange(len(order))[:, None]].reshape(len(order), -1)
    return np.take_along_axis(matrix, order[:, :k], axis=1), order[:, :k]


def renumbered(labels):
    """Number clusters as they first appear, so that equal partitions compare equal."""
    numbers = {}
    return [numbers.setdefault(label, len(numbers)) for label in np.asarray(labels).tolist()]
