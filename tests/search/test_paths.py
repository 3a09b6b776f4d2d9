"""Whichever path finds an answer, it equals brute force to the last bit, ties included."""

from zlib import crc32

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse.csgraph import connected_components, shortest_path
from sklearn.datasets import load_digits

from course_lib import hypersphere_clusters, nearest, pairwise_distances, single_linkage
from course_lib.hyperspheres import rings
from course_lib.search import Circles, symmetric_scan
from course_lib.search.brute_force import BruteForce
from course_lib.search.estimates import Estimates
from tests.search.samples import (
    DISTANCES,
    EVERYDAY_KINDS,
    KINDS,
    brute_force,
    clustered,
    every_scale,
    gaussian,
    lattice,
    overflowing,
    renumbered,
    specks,
    tiny,
)

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def rng(request):
    return np.random.default_rng(crc32(request.node.name.encode()))


# The rarer kinds differ only in their rounding, which `nearest` tries in every run.
CLUSTERING_KINDS = [
    kind if kind in (clustered, lattice, specks) else pytest.param(kind, marks=pytest.mark.slow)
    for kind in KINDS
]


def draw(rng, kind):
    return kind(rng, rng.integers(60, 200), rng.choice([1, 2, 3, 8, 20]))


def kruskal(matrix):
    """The spanning tree in which equally long links go by their points' indices."""
    a, b = np.triu_indices(len(matrix), 1)
    cluster, edges = list(range(len(matrix))), []
    order = matrix[a, b].argsort(kind="stable")
    for i, j in zip(a[order].tolist(), b[order].tolist(), strict=True):
        if cluster[i] != cluster[j]:
            edges.append([i, j])
            cluster = [cluster[i] if each == cluster[j] else each for each in cluster]
    return edges


@pytest.mark.parametrize("kind", KINDS)
def test_nearest(path, kind, rng):
    for distance in DISTANCES:
        points, k = draw(rng, kind), rng.choice([1, 2, 5, 9])
        for known, queries in [(points, None), (points[20:], points[:30])]:
            found = nearest(known, queries, k, distance=distance)
            assert_array_equal(found, brute_force(known, queries, k, distance), distance.__name__)


@pytest.mark.parametrize("kind", CLUSTERING_KINDS)
@pytest.mark.parametrize("lists_pairs", [True, False])
def test_hyperspheres(path, kind, lists_pairs, rng, monkeypatch):
    likely_pairs = 0 if lists_pairs else np.inf
    monkeypatch.setattr(Circles, "_likely_pairs", lambda *_: likely_pairs)
    for distance in DISTANCES:
        points = draw(rng, kind)[:90]
        matrix = pairwise_distances(points, distance=distance)
        # A distance that occurs, so that some point lies exactly on a circle.
        radius = min(np.sort(matrix[rng.integers(len(points))])[rng.integers(1, 4)], 1e308)
        expected = renumbered(connected_components(matrix <= radius)[1])
        found = hypersphere_clusters(points, radius, distance=distance)
        assert found.labels.tolist() == expected, distance.__name__


@pytest.mark.parametrize("kind", CLUSTERING_KINDS)
def test_single_linkage(path, kind, rng):
    for distance in DISTANCES:
        points = draw(rng, kind)
        matrix = pairwise_distances(points, distance=distance)
        tree = single_linkage(points, distance=distance)
        assert tree.edges.tolist() == kruskal(matrix), distance.__name__
        assert_array_equal(tree.heights, matrix[*tree.edges.T])


@pytest.mark.parametrize("kind", EVERYDAY_KINDS)
def test_everyday_points_need_no_brute_force_unless_it_is_forced(path, kind, rng, monkeypatch):
    measured, usual = [], BruteForce.nearest

    def spy(self, batch, k):
        if len(self.columns) > 100:  # The few points near one ball are rightly all measured.
            measured.extend(self.rows[batch])
        return usual(self, batch, k)

    monkeypatch.setattr(BruteForce, "nearest", spy)
    nearest(kind(rng, 3000 if kind.__name__ == "duplicates" else 300, 8), k=2)
    assert (len(measured) > 10) == (path == "brute force")


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*EVERYDAY_KINDS, lattice, specks])
@pytest.mark.parametrize("features", [2, 24])
def test_the_paths_chosen_for_many_points(kind, features, rng):
    points = kind(rng, 9_000 if features > 2 else 20_000, features)
    rows = rng.choice(len(points), 30)
    expected = np.array(brute_force(points, points[rows], 7))
    assert_array_equal(np.array(nearest(points, points, k=7))[:, rows], expected)
    assert_array_equal(nearest(points, k=6).distances[rows], expected[0, :, 1:])
    tree = single_linkage(points[:3000])
    for radius in np.quantile(tree.heights, [0.3, 0.99], method="lower"):
        assert hypersphere_clusters(points[:3000], radius) == tree.cut(radius)


def test_queries_far_from_every_point(path, rng):
    points = gaussian(rng, 150, 4)
    queries = gaussian(rng, 60, 4) * np.logspace(0, 300, 60)[:, None]
    assert_array_equal(nearest(points, queries), brute_force(points, queries, 5))


@pytest.mark.parametrize("kind", [gaussian, clustered, lattice])
def test_points_in_sorted_order(path, kind, rng):
    points = np.sort(kind(rng, 190, 8), axis=0)
    for known, queries in [(points, None), (points, points[::-3])]:
        assert_array_equal(nearest(known, queries, 4), brute_force(known, queries, 4))


@pytest.mark.parametrize("size", [121, 122, 161, 169])
def test_a_last_block_or_tile_with_fewer_points_than_k(path, size, rng, monkeypatch):
    monkeypatch.setattr(symmetric_scan, "even_size", lambda count, most: most)
    points = gaussian(rng, size, 6)
    assert_array_equal(nearest(points, k=9), brute_force(points, None, 9))


@pytest.mark.parametrize("kind", [every_scale, overflowing, tiny])
def test_a_user_who_makes_numpy_strict_gets_the_same_answers(path, kind, rng):
    points = kind(rng, 120, 6)
    expected, tree = brute_force(points, None, 5), single_linkage(points)
    with np.errstate(all="raise"):
        assert_array_equal(nearest(points), expected)
        assert hypersphere_clusters(points, tree.heights[9]) == tree.cut(tree.heights[9])


def test_tight_groups_far_apart_keep_a_point_on_the_circle(path, monkeypatch):
    monkeypatch.setattr(Circles, "_likely_pairs", lambda *_: np.inf)
    points = [1e6, 1e6 + 2**-14, 1e6 + 1, 0, 1, 2e6, 3e6]
    assert hypersphere_clusters(points, 2**-14).labels.tolist() == [0, 0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(("kind", "share"), [(clustered, 0.15), (specks, 0.5), (gaussian, 0.7)])
def test_a_large_search_estimates_only_a_share_of_the_pairs(kind, share, rng, monkeypatch):
    estimated, usual = [], Estimates.fill

    def spy(self, tile, *place):
        estimated.append(tile.size)
        usual(self, tile, *place)

    monkeypatch.setattr(Estimates, "fill", spy)
    points = kind(rng, 8_000, 40)
    found = nearest(points)
    assert 0 < sum(estimated) < share * len(points) ** 2
    assert_array_equal(
        np.array(found)[:, :50], np.array(brute_force(points, points[:50], 6))[..., 1:]
    )


def test_handwritten_digits_with_their_many_ties(path):
    points = load_digits().data[:300]
    assert_array_equal(nearest(points), brute_force(points, None, 5))


@pytest.mark.parametrize("lists_pairs", [True, False])
def test_rings_among_duplicates_are_those_of_brute_force(lists_pairs, rng, monkeypatch):
    monkeypatch.setattr(Circles, "_likely_pairs", lambda *_: 0 if lists_pairs else np.inf)
    points = rng.integers(8, size=(200, 2))
    steps = shortest_path(pairwise_distances(points) <= 1, unweighted=True)
    for start in (0, 100, 199):
        count = int(steps[start][np.isfinite(steps[start])].max()) + 1
        expected = [np.flatnonzero(steps[start] == step).tolist() for step in range(count)]
        assert [ring.tolist() for ring in rings(points, 1, start)] == expected
