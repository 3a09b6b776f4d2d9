"""Claims in 05_unit_vectors that no cell of the lesson prints."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from course_lib.exercises.lesson import find_exercise
from course_lib.files import bundled

SPEECHES = bundled.speeches()
YEARS = dict(zip(SPEECHES.names, SPEECHES["address years"], strict=True))


def test_taylor_grant_and_bush_spoke_when_the_lesson_says():
    assert YEARS["Zachary Taylor"] == "1849 to 1849"
    assert YEARS["Ulysses S. Grant"] == "1869 to 1876"
    assert YEARS["George H.W. Bush"].startswith("1990")


def test_the_palest_stripes_are_the_wordiest_presidents():
    stop_words = bundled.stop_words()
    counts = SPEECHES.select([w for w in SPEECHES.columns if w not in stop_words][:100]).values
    farthest = np.argsort(cdist(counts, counts).mean(axis=1))[-3:]
    assert set(farthest) == set(np.argsort(SPEECHES.values.sum(axis=1))[-3:])


def test_wilsons_neighbors_began_within_about_twenty_years_of_him():
    for name in find_exercise("unit-wilson").solution():
        assert abs(int(YEARS[name][:4]) - int(YEARS["Woodrow Wilson"][:4])) <= 21


def test_the_broken_cosine_passes_on_unit_vectors_and_fails_as_the_prompt_says():
    broken = find_exercise("unit-cosine").broken.compute
    np.testing.assert_allclose([broken([0.8, 0.6], [0, 1]), broken([4, 3], [8, 6])], [0.4, -99])


@pytest.mark.parametrize("j", [100, 200, 800])
def test_wilsons_neighbors_do_not_hang_on_j(j):
    stop_words = bundled.stop_words()
    counts = SPEECHES.select([w for w in SPEECHES.columns if w not in stop_words][:j]).values
    away = cdist(counts, counts, "cosine")[SPEECHES.names.index("Woodrow Wilson")]
    found = {SPEECHES.names[row] for row in np.argsort(away)[1:4]}
    assert found == set(find_exercise("unit-wilson").solution())
