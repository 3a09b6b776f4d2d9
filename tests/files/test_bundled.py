"""The bundled data are what data/README.md says, and load as pandas loads them."""

import csv
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from matplotlib.colors import XKCD_COLORS, to_rgb
from matplotlib.path import Path as Polygon

from course_lib import hamming_distance, hypersphere_clusters
from course_lib.files import bundled
from course_lib.files.locations import DATA

README = (DATA / "README.md").read_text(encoding="utf-8")


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("name", "shape", "text"),
    [
        ("penguins", (344, 4), ["species", "island", "sex"]),
        ("genes", (189, 500), ["tissue"]),
        ("speeches", (43, 1000), ["political party", "address years"]),
        ("country_facts", (214, 4), ["code", "region", "income"]),
    ],
)
def test_tables_load_as_pandas_loads_them(name, shape, text):
    frame = pytest.importorskip("pandas").read_csv(DATA / f"{name}.csv", index_col=0)
    table = getattr(bundled, name)()
    assert table.values.shape == shape
    assert table.names == list(frame.index)
    assert len(set(table.names)) == len(table.names)
    assert table.columns == list(frame.select_dtypes("number"))
    np.testing.assert_allclose(table.values, frame[table.columns], rtol=1e-14)
    assert list(table.text) == text
    for column in text:
        assert [cell or "" for cell in table[column]] == list(frame[column].fillna(""))


def test_changing_a_table_does_not_affect_the_next():
    bundled.penguins().values[:] = 0
    assert bundled.penguins().values[0].tolist() == [39.1, 18.7, 181, 3750]


def test_penguins_and_genes_have_their_published_groups():
    assert Counter(bundled.penguins()["species"]) == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}
    assert len(bundled.penguins().complete()) == 342
    assert sorted(Counter(bundled.genes()["tissue"]).values()) == [6, 15, 26, 31, 34, 38, 39]


def test_readme_names_the_duplicated_gene_samples():
    table, samples = bundled.genes(), {}
    for name, row in zip(table.names, table.values, strict=True):
        samples.setdefault(row.tobytes(), []).append(f"`{name}`")
    twins = [" and ".join(names) for names in samples.values() if len(names) > 1]
    assert len(twins) == 4
    assert all(pair in " ".join(README.split()) for pair in twins)


def test_speeches_keep_stop_words_for_the_lesson_to_remove():
    table, stop_words = bundled.speeches(), bundled.stop_words()
    assert np.all(np.diff(table.values.sum(axis=0)) <= 0)
    assert set(table.columns[:25]) <= stop_words
    assert [word for word in table.columns if word not in stop_words][:2] == [
        "government",
        "states",
    ]
    assert not {"applause", "laughter"} & set(table.columns)


def test_colors_match_matplotlib():
    table = bundled.colors()
    expected = [to_rgb(XKCD_COLORS[f"xkcd:{name}"]) for name in table.names]
    assert len(table) == 949
    np.testing.assert_allclose(table.values / 255, expected)


def test_colors_load_without_pyplot():
    code = "import sys; from course_lib.files import bundled; bundled.colors(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "matplotlib.colors" in loaded
    assert "matplotlib.pyplot" not in loaded


@pytest.mark.parametrize("radius", [161, 204])
def test_dna_groups_the_apes_and_the_macaques(radius):
    sequences = list(bundled.dna().values())
    assert all(re.fullmatch("[ACGT]{888}", sequence) for sequence in sequences)
    clusters = hypersphere_clusters(sequences, radius, distance=hamming_distance)
    assert list(clusters.labels) == [0] * 5 + [1] * 4 + [2, 3, 4]


@pytest.mark.parametrize(
    ("code", "longitude", "latitude"),
    [
        ("FRA", 2.35, 48.86),
        ("NOR", 9.0, 61.0),
        ("XKX", 20.9, 42.6),
        ("SOM", 45.5, 9.5),
        ("LSO", 28.3, -29.5),
        ("ZAF", 24.0, -30.0),
    ],
)
def test_the_last_outline_drawn_over_a_place_is_its_country(code, longitude, latitude):
    covering = [
        country
        for country, polygons in bundled.outlines().items()
        if any(Polygon(polygon).contains_point((longitude, latitude)) for polygon in polygons)
    ]
    assert covering[-1] == code


def test_readme_lists_the_countries_without_an_outline():
    missing = sorted(set(bundled.country_facts()["code"]) - set(bundled.outlines()))
    assert len(missing) == 44
    assert ", ".join(missing) in " ".join(README.split())


def test_education_files_agree_with_each_other():
    codes, definitions, data = (rows(path)[1:] for path in bundled.education_files())
    countries = {row[0]: row[1] for row in codes if row[2] != "Aggregates"}
    assert (len(codes), len(countries), len(definitions)) == (299, 218, 25)
    assert {(row[1], row[0]) for row in data} <= set(countries.items())
    assert {(row[3], row[2]) for row in data} == {(row[0], row[1]) for row in definitions}
    assert not any("Data as of" in row[3] for row in definitions)


def test_messy_files_have_the_faults_that_the_lesson_needs():
    codes, definitions, data = map(rows, bundled.messy_files())
    assert any(len(row) != 4 for row in definitions)
    assert any(".." in row for row in data)
    assert data[-1][0].startswith("Data from database")
    aggregates = {row[0] for row in codes if not row[2]}
    people = {row[1]: int(row[8]) for row in data if row[3] == "SP.POP.TOTL"}
    assert len(aggregates) == 8
    assert people["WLD"] == sum(people[code] for code in people.keys() - aggregates)
    assert people["WLD"] == sum(people[code] for code in aggregates - {"WLD"})


def test_the_folder_is_small_and_every_file_is_described():
    files = [path for path in DATA.rglob("*.*") if path.suffix in (".csv", ".json", ".txt")]
    assert sum(path.stat().st_size for path in files) < 3_000_000
    assert [path.name for path in files if f"`{path.name}`" not in README] == []
