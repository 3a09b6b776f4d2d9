"""Real downloads give the values that were computed from them independently, with pandas."""

import csv

import pytest

from course_lib import Analysis, Dataset


@pytest.fixture
def real(shared):
    return lambda pattern: next((shared / "worldbank").glob(pattern))


def assert_nearest_to_italy(dataset, expected):
    found = {code: distance for distance, code, _, _ in Analysis(dataset).KNN("ITA")}
    assert list(found) == list(expected)
    assert found == pytest.approx(expected, abs=5e-5)


@pytest.fixture
def classic(real):
    files = "assignment/codes.csv", "assignment/defn.csv", "indicator/API*.csv"
    return Dataset(*map(real, files))


def test_the_classic_codes(classic):
    assert len(classic.C) == 249
    assert "ROM" in classic.V["SE.PRM.CMPT.FE.ZS"]
    assert "ROU" not in classic.V["SE.PRM.CMPT.FE.ZS"]
    assert "not in the code file" in classic.left_out["COG"]
    assert "COG" in classic._repr_html_()
    assert any(note.startswith("COD is 'Congo'") for note in classic.notes)


def test_the_classic_definitions_keep_every_comma_and_quote(classic, real):
    assert len(classic.D) == 3_000
    lines = real("assignment/defn.csv").read_text("utf-8-sig").split("\n")
    broken = []
    for line in filter(None, lines[1:]):
        code = line.partition(",")[0].strip()
        try:
            cells = next(csv.reader([line], strict=True))
        except csv.Error:
            broken.append(line)
            name, definition, source = classic.D[code]
            assert f',"{definition}",' in line.replace("\xa0", " ")
            assert name in line
            assert source and line.rstrip('" ').endswith(source)
        else:
            assert classic.D[code] == tuple(c.replace("\xa0", " ").strip() for c in cells[1:])
    assert len(broken) == 41
    assert lines[845] in broken


def test_edstats(real):
    files = [real(f"edstats/EdStats{part}*") for part in ("Country", "Series", "Data")]
    dataset = Dataset(*files)
    assert (len(dataset.C), len(dataset.D)) == (216, 3_665)
    assert {"GIB", "NRU"} <= dataset.C.keys()
    assert dataset.raw["PRJ.POP.ALL.3.FE"] == {"ZWE": 1722.96}
    assert max(year for row in dataset.year.values() for year in row.values()) <= 2017
    assert Dataset.from_download(real("edstats")).raw == dataset.raw


@pytest.mark.parametrize("packing", ["three files", "indicator/*.zip", "indicator"])
def test_one_indicator(real, packing):
    files = [real(f"indicator/{start}*.csv") for start in ("Metadata_C", "Metadata_I", "API")]
    dataset = Dataset(*files) if packing == "three files" else Dataset.from_download(real(packing))
    code = "SE.PRM.CMPT.FE.ZS"
    assert (len(dataset.C), dataset.P, dataset.years) == (217, {code: 180}, range(2014, 2024))
    assert dataset.C["NER"][0] == "Niger"
    assert dataset.raw[code]["NER"] == pytest.approx(46.77238, abs=5e-6)
    assert dataset.V[code]["NER"] == pytest.approx(-2.45481, abs=5e-6)
    assert "INX" in dataset.left_out


def test_databank_with_years_across(real):
    files = "indicator/Metadata_C*", "databank/*Definition*", "databank/*_Data.csv"
    dataset = Dataset(*map(real, files))
    expected = {"FRA": 0.3793, "DEU": 0.4580, "JPN": 0.4606, "ESP": 0.4650, "GBR": 0.4858}
    assert_nearest_to_italy(dataset, expected)
    assert "Most_Recent" in dataset.left_out


def test_databank_with_definitions_below_the_data(real):
    both = real("databank/*Metadata.csv")
    dataset = Dataset(real("indicator/Metadata_C*"), both, both)
    assert len(dataset.V) == 17
    expected = {"FRA": 0.2072, "HKG": 0.2782, "MAC": 0.2941, "NZL": 0.3178, "CHI": 0.3471}
    assert_nearest_to_italy(dataset, expected)


def test_iso_codes(real):
    files = "iso3166/all.csv", "indicator/Metadata_I*", "indicator/API*.csv"
    dataset = Dataset(*map(real, files))
    assert len(dataset.C) == 249
    assert {"TWN", "ATA"} <= dataset.C.keys()
