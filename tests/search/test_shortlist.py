import numpy as np
import pytest

from course_lib import euclidean_distance
from course_lib.search import Search
from course_lib.search.estimates import Estimates
from course_lib.search.shortlist import Shortlist

QUERIES, POINTS = 30, 400


def filled(table, k, rng):
    """A shortlist that has been given the table's cells in a random order, a few at a time."""
    space = Search(rng.normal(size=(QUERIES, 3)), None, euclidean_distance).space
    estimates = Estimates(space, np.arange(QUERIES), np.arange(QUERIES), np.float32)
    shortlist = Shortlist(estimates, estimates.rows, k)
    for cells in np.array_split(rng.permutation(table.size), 50):
        places, points = np.divmod(cells, POINTS)
        shortlist.add(places, points, table[places, points])
    return shortlist


@pytest.mark.parametrize("k", [1, 5, 40])
@pytest.mark.parametrize("levels", [20, 1_000_000])
def test_the_list_holds_every_estimate_below_a_limit_just_above_the_kth(k, levels):
    rng = np.random.default_rng(k)
    table = rng.integers(1, levels, size=(QUERIES, POINTS)).astype(np.float32)
    shortlist = filled(table, k, rng)
    listed = shortlist.candidates(padding=-1)
    for row, points, limit in zip(table, listed, shortlist.limits, strict=True):
        assert set(np.flatnonzero(row < limit)) <= set(points)
        assert limit > np.sort(row)[k - 1]
    assert (listed >= 0).sum() < table.size / 4


def test_a_query_with_too_many_ties_is_given_up_alone():
    rng = np.random.default_rng(0)
    table = rng.random((QUERIES, POINTS), dtype=np.float32)
    table[7] = 1
    shortlist = filled(table, 5, rng)
    assert shortlist.candidates(padding=-1).shape[1] < POINTS / 2
    assert np.flatnonzero(shortlist.limits == -np.inf).tolist() == [7]
