"""Claims in 06_hyperspheres that no cell of the lesson prints."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.spatial.distance import cdist, pdist

from course_lib.exercises.compare import same_partition
from course_lib.exercises.lesson import find_exercise
from tests.lessons.ties import run


@pytest.fixture(scope="module")
def names():
    return run("06_hyperspheres")[0]


def labels_at(distances, radius):
    return connected_components(distances <= radius)[1]


def sizes_at(points, radius):
    return sorted(np.bincount(labels_at(cdist(points, points), radius)), reverse=True)


def test_the_gaps_between_the_journeys(names):
    assert sorted(np.diff(names["minutes"]))[-3:] == [3, 11, 18]


def test_the_table_of_turns_follows_the_pond(names):
    inside, seen = cdist(names["pads"], names["pads"]) <= 2.5, {0}
    for center, new in {0: {1, 2, 3}, 3: {6}, 6: {8, 9}, 9: set()}.items():
        assert set(np.flatnonzero(inside[center])) - seen == new
        seen |= new


def test_the_pond_is_as_the_pictures_describe_it(names):
    pads = names["pads"]
    jumps = shortest_path(cdist(pads, pads) <= 2.5, unweighted=True)
    assert jumps[[0, 8], :10].max(axis=1).tolist() == [3, 6]
    assert pdist(pads[:10]).max() > 4 * 2.5
    assert sizes_at(pads, 1.5) == [4, 3, 2, 2] + [1] * 7
    assert 1 in sizes_at(pads, 3.99) and 1 not in sizes_at(pads, 4)


def test_the_primates_form_blocks_and_the_lemur_joins_last(names):
    letters = np.array([list(sequence) for sequence in names["sequences"]])
    differences = (letters[:, None] != letters).sum(axis=2)
    labels = labels_at(differences, 180)
    assert (differences[:5, :5].max(), differences[5:9, 5:9].max()) == (167, 109)
    assert differences[labels[:, None] != labels].min() == 205
    radius = find_exercise("sphere-primates").solution()
    assert labels_at(differences, radius - 1).any() and not labels_at(differences, radius).any()
    last = {names["primates"][i] for i in np.argwhere(differences == radius).ravel()}
    assert last == {"Japanese macaque", "ring-tailed lemur"}


def test_the_countries_go_from_alone_to_one_giant(names):
    sizes = {tenths: sizes_at(names["countries"], tenths / 10) for tenths in range(2, 11)}
    assert (sizes[3][0], sizes[3].count(1), sizes[6][0], sizes[10]) == (14, 153, 138, [202])
    assert all(found[0] > 101 for found in sizes.values() if found.count(1) < 50)
    assert all(sum(size >= 20 for size in found) <= 1 for found in sizes.values())


def test_no_radius_for_the_countries_hangs_on_rounding(names):
    radii = np.array([0.65, *np.arange(2, 11) / 10])
    assert np.abs(pdist(names["countries"])[:, None] - radii).min() > 1e-9


def test_the_steps_to_niger_are_the_shortest_route(names):
    steps = shortest_path(cdist(names["countries"], names["countries"]) <= 0.65, unweighted=True)
    finland, niger = map(names["codes"].index, ["FIN", "NER"])
    assert find_exercise("sphere-countries").solution() == steps[finland, niger]


@pytest.mark.parametrize("seed", range(10))
def test_the_plain_loops_find_scipys_components(seed):
    points = np.random.default_rng(seed).integers(0, 12, (30, 2)).tolist()
    found = find_exercise("sphere-restart").solution(points, 2)
    assert same_partition(found, labels_at(cdist(points, points), 2))
