"""Claims in 10_many_dimensions that no cell of the lesson prints."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from course_lib import Analysis
from course_lib.exercises.lessons import dimensions
from tests.lessons import ties

LESSON = "10_many_dimensions"


@pytest.fixture(scope="module")
def cells():
    return SimpleNamespace(**ties.run(LESSON)[0])


@pytest.mark.parametrize("seed", range(2))
def test_no_result_hangs_on_a_tie(monkeypatch, seed):
    expected = ties.results(LESSON)
    ties.nudge(monkeypatch, "penguins", seed)
    ties.nudge(monkeypatch, "genes", seed)
    assert ties.results(LESSON) == expected


def test_adelie_is_the_baselines_guess(cells):
    labels = cells.species[cells.train].tolist()
    assert max(labels, key=labels.count) == "Adelie"


def test_four_features_among_104_supply_about_four_percent(cells):
    table = cells.z_scores(cells.with_noise(100))
    shares = pdist(table[:, :4], "sqeuclidean") / pdist(table, "sqeuclidean")
    assert shares.mean() == pytest.approx(0.04, abs=0.005)


def test_the_cosines_are_correlations_and_none_is_close_to_the_limit(cells):
    np.testing.assert_allclose(cells.correlations, np.corrcoef(cells.indicators), atol=1e-9)
    assert np.abs(np.abs(cells.correlations) - 0.9).min() > 0.001
    assert cells.correlations.min() > -0.9


def test_the_first_five_indicators_are_two_topics_and_all_25_are_ten(cells):
    assert dimensions.without_repeats(cells.correlations[:5, :5], 0.9) == [0, 3]
    assert len(dimensions.without_repeats(cells.correlations, 0.9)) == 10
    assert Analysis(cells.schools, j=25).KNN("Germany")[0][2] == "Canada"


def test_university_enrollment_parts_uzbekistan_from_the_united_states(cells):
    assert Analysis(cells.schools, j=5).KNN("USA")[0][2] == "Uzbekistan"
    largest = cells.varied.explain("USA", "UZB")[0]
    assert largest.variable == "SE.TER.ENRR"
    assert largest.share > 0.9


def test_mean_distance_is_close_to_the_root_of_twice_the_features(cells):
    for j in (100, 1000):
        assert cells.spreads[j].mean() == pytest.approx(np.sqrt(2 * j), rel=0.02)


def test_twenty_genes_do_well_alone_and_drown_in_noise(cells):
    assert cells.by_genes["Real genes"][20] > 0.9
    assert dimensions.buried_accuracy() < 0.7


def test_shuffled_genes_do_no_better_than_luck_among_seven_tissues(cells):
    held_out = len(cells.tissues) // 3
    luck = np.sqrt(1 / 7 * 6 / 7 / held_out)
    assert len(set(cells.tissues)) == 7
    assert max(cells.by_genes["Shuffled genes"].values()) < 1 / 7 + 2 * luck
