import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from course_lib import NeighborTable, manhattan_distance, nearest, pairwise_distances
from tests.search.samples import DISTANCES, KINDS, brute_force, lattice


def test_a_point_never_lists_itself():
    points = [(1, 1), (1, 1), (1, 1), (4, 5)]
    expected = [[1, 2], [0, 2], [0, 1], [0, 1]]
    assert nearest(points, k=2).indices.tolist() == expected
    assert NeighborTable(points).indices[:, :2].tolist() == expected


def test_a_query_that_equals_a_point_finds_it():
    assert nearest([1, 5], [1, 5], k=1).indices.tolist() == [[0], [1]]


def test_too_large_a_k_gives_all_the_neighbors_there_are():
    assert nearest([0, 1, 3], [9], k=5).indices.tolist() == [[2, 1, 0]]
    assert nearest([0, 1, 3], k=10**30).indices.tolist() == [[1, 2], [0, 2], [1, 0]]
    assert NeighborTable([0, 1, 3]).nearest(2, k=5).indices.tolist() == [1, 0]
    assert nearest([[7, 7]]).indices.shape == NeighborTable([[7, 7]]).indices.shape == (1, 0)


@pytest.mark.parametrize("k", [0, -1, 2.5, np.nan, np.inf, "5", None, True])
def test_k_must_be_whole_and_at_least_one(k):
    with pytest.raises((TypeError, ValueError), match="k must be a whole number"):
        nearest([0, 1, 3], k=k)
    with pytest.raises((TypeError, ValueError), match="k must be a whole number"):
        NeighborTable([0, 1, 3]).nearest(0, k=k)


def test_points_far_from_the_origin():
    points = np.random.default_rng(0).normal(size=(500, 16)) + 1e7
    expected = NearestNeighbors(n_neighbors=5).fit(points - 1e7).kneighbors()
    found = nearest(points)
    assert np.array_equal(found.indices, expected[1])
    np.testing.assert_allclose(found.distances, expected[0])


def test_the_answer_for_k_is_a_prefix_of_the_next():
    points = lattice(np.random.default_rng(0), 300, 5)
    longest = nearest(points, k=299).indices
    for k in (1, 2, 3, 10, 40, 150):
        assert np.array_equal(nearest(points, k=k).indices, longest[:, :k])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("distance", DISTANCES)
def test_the_table_equals_brute_force(distance, kind):
    points = kind(np.random.default_rng(2), 70, 5)
    table = NeighborTable(points, distance=distance)
    distances, indices = brute_force(points, None, 69, distance)
    assert np.array_equal(table.indices, indices)
    assert np.array_equal(table.distances, distances)


def test_the_table_orders_distances_that_differ_in_the_last_bit():
    points = np.append(0, 1 + np.random.default_rng(0).permutation(99) * 2.0**-52)
    assert np.array_equal(NeighborTable(points).indices, brute_force(points, None, 99)[1])


def test_a_table_answer_is_a_slice_that_cannot_spoil_the_table():
    table = NeighborTable([0, 1, 3])
    answer = table.nearest(0, k=1)
    assert np.shares_memory(answer.indices, table.indices)
    with pytest.raises(ValueError, match="read-only"):
        answer.indices[0] = 2


@pytest.mark.parametrize("row", [3, -4, 1.0, "FIN"])
def test_the_table_names_a_bad_row(row):
    with pytest.raises((TypeError, ValueError), match=r"^i (is|must)"):
        NeighborTable([0, 1, 3]).nearest(row)


def test_too_large_a_table_is_refused():
    with pytest.raises(ValueError, match="nearest"):
        NeighborTable(np.arange(1_000_000))
    with pytest.raises(ValueError, match="smaller k"):
        nearest(np.arange(1_000_000), k=500_000)


def test_swapping_in_a_function_or_a_matrix_changes_nothing_else():
    points, queries = np.split(np.random.default_rng(3).integers(5, size=(40, 3)), [30])
    matrix = pairwise_distances(points, distance=manhattan_distance)
    rows = pairwise_distances(queries, points, distance=manhattan_distance)
    for asked, measured in ((None, None), (queries, rows)):
        expected = nearest(points, asked, distance=manhattan_distance)
        assert np.array_equal(
            nearest(points, asked, distance=lambda a, b: sum(abs(a - b))), expected
        )
        assert np.array_equal(nearest(matrix, measured, distance="precomputed"), expected)


def test_a_function_may_compare_strings():
    found = nearest(["a", "abcd", "ab"], ["xyz"], k=2, distance=lambda a, b: abs(len(a) - len(b)))
    assert found.indices.tolist() == [[1, 2]]
