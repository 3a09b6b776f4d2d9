"""Claims in 01_most_alike that no cell of the lesson prints."""

import pytest

from course_lib import Analysis, Dataset
from course_lib.exercises.lesson import find_exercise

SCHOOLS = Dataset.education()
ANALYSIS = Analysis(SCHOOLS, j=25)


def test_guatemala_is_farthest_from_finland_and_no_distance_passes_two():
    assert ANALYSIS.E["FIN"][-1][1] == "GTM"
    assert max(row[-1][0] for row in ANALYSIS.E.values()) <= 2


def test_south_korea_earns_the_promised_suggestion():
    with pytest.raises(ValueError, match=r"Korea, Rep\."):
        ANALYSIS.KNN("South Korea")


def test_every_name_in_the_menu_finds_its_own_country():
    for code in ANALYSIS.U:
        assert ANALYSIS.KNN(SCHOOLS.C[code][0]) == ANALYSIS.KNN(code)


def test_the_enrollment_rates_in_the_prose():
    secondary, tertiary = SCHOOLS.raw["SE.SEC.ENRR"], SCHOOLS.raw["SE.TER.ENRR"]
    assert [round(secondary[code]) for code in ("FIN", "DNK")] == [144, 131]
    assert [round(tertiary[code]) for code in ("USA", "ISL", "UZB")] == [89, 81, 9]


def test_the_broken_count_gives_one_where_there_are_four():
    exercise, question = find_exercise("alike-region"), (ANALYSIS.KNN("FIN"), SCHOOLS.C["FIN"][1])
    assert (exercise.broken.compute(*question), exercise.solution(*question)) == (1, 4)


def test_the_only_pair_at_distance_zero_has_only_low_spending():
    assert [code for code, row in ANALYSIS.E.items() if row[0][0] < 1e-9] == ["AND", "MCO"]
    for code in ("AND", "MCO"):
        assert ANALYSIS.measured[code] == 1
        assert SCHOOLS.V["SE.XPD.TOTL.GD.ZS"][code] < 0


def test_the_loner_is_as_its_explanation_says():
    loner = find_exercise("alike-loner").solution()
    distance = ANALYSIS.KNN(loner)[0][0]
    assert round(distance, 2) == 0.93
    assert round(distance / ANALYSIS.E["FIN"][0][0]) == 5
    assert "9/25" in repr(ANALYSIS.KNN(loner)).splitlines()[0]
