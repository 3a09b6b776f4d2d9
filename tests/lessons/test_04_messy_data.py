"""Claims in 04_messy_data that no cell of the lesson prints."""

import csv

import pandas as pd
import pytest

from course_lib.exercises import same_value
from course_lib.exercises.lesson import find_exercise
from course_lib.exercises.lessons import messy
from tests.lessons.ties import run


@pytest.fixture(scope="module")
def lesson():
    return run("04_messy_data")[0]


def test_the_solutions_assemble_into_the_librarys_dataset(lesson):
    names = dict(lesson)
    for topic, file in {"codes": "codefile", "definitions": "defnfile", "data": "datafile"}.items():
        exercise = find_exercise(f"messy-{topic}")
        exec(f"{exercise.solution_code}\nMyDataset.{exercise.name} = {exercise.name}", names)
        getattr(names["mine"], exercise.name)(names[file])
    for attribute in "CDVP":
        assert same_value(getattr(names["mine"], attribute), getattr(lesson["dataset"], attribute))
    assert names["mine"].C["PER"] == ("Peru", "Latin America & Caribbean")
    assert messy.values_in(lesson["data_rows"], names["mine"].C) == lesson["dataset"].raw


def test_the_checks_readers_agree_with_the_notebooks(lesson):
    for reader in ["read_rows", "read_mended_rows"]:
        assert getattr(messy, reader)(lesson["defnfile"]) == lesson[reader](lesson["defnfile"])


def test_the_first_figure_shows_real_rows(lesson):
    assert ["KEN", "Kenya", "Sub-Saharan Africa", "Lower middle income"] in lesson["code_rows"]
    kenya = [row[3:] for row in lesson["data_rows"] if row[1] == "KEN"]
    assert ["SE.PRM.NENR", "..", "..", "83.577", "..", ".."] in kenya


def test_the_eight_aggregates_count_everyone_twice_more(lesson):
    people, groups = lesson["people"], lesson["groups"]
    assert len(set(sorted(people, key=people.get)[-12:]) & set(groups)) == len(groups) == 8
    assert sum(people.values()) == 3 * people["World"]
    assert {"GRL", "HKG"} <= lesson["dataset"].C.keys()


@pytest.mark.parametrize("line", ['A,"the "Atlas", a method",B', 'A,"the ""Atlas"" method",B'])
def test_mending_fails_where_the_lesson_says(lesson, line):
    cells = next(csv.reader([lesson["mend_quotes"](line)]))
    assert cells[1] not in ('the "Atlas", a method', 'the "Atlas" method')


def test_the_blanks_are_as_described(lesson):
    dataset = lesson["dataset"]
    table = pd.DataFrame(dataset.raw)
    assert [c for c in dataset.C if not dataset.income.get(c, "").endswith("income")] == ["VEN"]
    assert len(table.dropna()) < len(table) / 2
    assert table.isna().sum().idxmax() == "SE.ADT.LITR.ZS"
    assert table["SE.ADT.LITR.ZS"].isna().sum() == 91
    assert table.loc[["FIN", "ETH"], "SE.ADT.LITR.ZS"].isna().all()
    assert (pd.DataFrame(dataset.year).filter(like="SE.") == 2014).mean().max() < 0.06
