import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import DBSCAN

from course_lib import (
    euclidean_distance,
    hamming_distance,
    hypersphere_clusters,
    pairwise_distances,
    single_linkage,
)
from course_lib.hyperspheres import rings
from tests.search.samples import clustered, duplicates, gaussian, heavy_tailed, renumbered


def test_a_point_on_the_circle_is_inside():
    result = hypersphere_clusters([(0, 0), (3, 4), (6, 8), (20, 20)], 5)
    assert (result.labels.tolist(), result.count, result.failed) == ([0, 0, 0, 1], 2, False)


def test_the_reported_distance_is_compared_and_not_its_square():
    points = [(0, 0, 0), (1, 1, 1)]
    radius = euclidean_distance(*points)
    assert hypersphere_clusters(points, radius).failed
    assert hypersphere_clusters(points, np.nextafter(radius, 0)).count == 2


def test_labels_count_from_zero_as_they_first_appear():
    assert hypersphere_clusters([9, 0, 5, 0, 9], 0).labels.tolist() == [0, 1, 2, 1, 0]


def test_a_lone_point_is_one_cluster():
    assert hypersphere_clusters([[1, 2]], 1).labels.tolist() == [0]


def test_strings_cluster_under_hamming_distance():
    result = hypersphere_clusters(["AAAA", "CCCC", "AAAT", "AATT"], 1, distance=hamming_distance)
    assert result.labels.tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize("radius", [-1, np.nan, np.inf, "1", None])
def test_a_bad_radius_is_named(radius):
    for call in (hypersphere_clusters, rings, lambda points, r: single_linkage(points).cut(r)):
        with pytest.raises((TypeError, ValueError), match="radius must be"):
            call([0, 1], radius)


def test_each_ring_is_one_step_beyond_the_last():
    grid = np.indices((5, 5)).reshape(2, -1).T
    steps = np.abs(grid - grid[7]).sum(axis=1)
    expected = [np.flatnonzero(steps == step).tolist() for step in range(steps.max() + 1)]
    assert [ring.tolist() for ring in rings(grid, 1, start=7)] == expected


@pytest.mark.parametrize("kind", [gaussian, clustered, heavy_tailed, duplicates])
@pytest.mark.parametrize("features", [2, 16])
def test_five_methods_give_one_partition(kind, features):
    rng = np.random.default_rng(features)
    points = kind(rng, 250, features)
    tree, peer = single_linkage(points), linkage(points, "single")
    for radius in np.quantile(peer[:, 2], [0.1, 0.5, 0.9, 0.99]) * 1.0001 + 1e-4:
        labels = hypersphere_clusters(points, radius).labels
        assert labels.tolist() == tree.cut(radius).labels.tolist()
        assert labels.tolist() == renumbered(fcluster(peer, radius, "distance"))
        assert labels.tolist() == renumbered(DBSCAN(radius, min_samples=1).fit_predict(points))
        for start in rng.integers(250, size=3):
            grown = np.concatenate(list(rings(points, radius, start)))
            assert sorted(grown) == np.flatnonzero(labels == labels[start]).tolist()


def test_a_function_or_a_matrix_gives_the_same_clusters():
    points = gaussian(np.random.default_rng(0), 30, 2)
    expected = hypersphere_clusters(points, 0.5)
    assert 1 < expected.count < 30
    assert hypersphere_clusters(points, 0.5, distance=lambda a, b: np.hypot(*(a - b))) == expected
    assert hypersphere_clusters(pairwise_distances(points), 0.5, distance="precomputed") == expected
