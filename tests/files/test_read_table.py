"""A student's own table is read rightly, or refused with the file, the line and the cause."""

import datetime
import re
from math import nan

import numpy as np
import pytest

from course_lib import classify, hypersphere_clusters, nearest, read_table, single_linkage, z_scores
from course_lib.files import bundled
from tests.files.saving import save_workbook, save_zip

CLEAN = "name,x,y\nA,1,2\nB,3,4\n"


def assert_table(table, names, values):
    assert table.names == names
    np.testing.assert_array_equal(table.values, values)


@pytest.mark.parametrize(
    ("text", "names", "values"),
    [
        ("code,x\nNA,1\nZA,NA\nBW,3\n", ["NA", "ZA", "BW"], [[1], [nan], [3]]),
        ("name;x;y\nA;1,5;2\nB;4,5;6\n", ["A", "B"], [[1.5, 2], [4.5, 6]]),
        ('name,x\n"Congo, Rep.","2,500.5"\n', ["Congo, Rep."], [[2500.5]]),
        ("name;x\nA;1.234\nB;7,5\n", ["A", "B"], [[1234], [7.5]]),
        ("name,x\nA,12 kg\nB,1.5 kg\n", ["A", "B"], [[12], [1.5]]),
        ("x,y\n1,2\n3,4\n", ["row 1", "row 2"], [[1, 2], [3, 4]]),
        ('"","x"\n"1",5\n"2",6\n', ["1", "2"], [[5], [6]]),
        ("name,2019,2020\nA,1,2\n", ["A"], [[1, 2]]),
        ("name,2019,2020\nA,1,\nB,,2\n", ["A", "B"], [[1, nan], [nan, 2]]),
        ("name,x,y\nA,-,-\nB,1,2\n", ["A", "B"], [[nan, nan], [1, 2]]),
        ("name,,y\nA,1,2\nB,3,4\n", ["A", "B"], [[1, 2], [3, 4]]),
        ("\u200bname,x\nSan\xa0José,2\u200e\n", ["San José"], [[2]]),
        ("day,city,x\n2020-01-01,A,1\n2020-01-02,B,2\n", ["A", "B"], [[1], [2]]),
        ("group,name,x\nG,A,1\n,B,2\nH,C,3\n", ["A", "B", "C"], [[1], [2], [3]]),
        ("team,Name,x\nRed,A,1\nBlue,B,2\n", ["A", "B"], [[1], [2]]),
        ("name,x\nAnn,1\nMax,2\n", ["Ann", "Max"], [[1], [2]]),
        ("mark,x\ngood,1\naverage,2\naverage,3\n", ["good", "average", "average"], [[1], [2], [3]]),
        ("name,x\nA,1\nB,2\n,4\n", ["A", "B", "row 3"], [[1], [2], [4]]),
    ],
)
def test_small_tables(save, text, names, values):
    assert_table(read_table(save(text)), names, values)


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "12%": 12,
        "−3": -3,
        "1.5E+03": 1500,
        "1 234.5": 1234.5,
        "12,34,567": 1234567,
        "$1,200": 1200,
        "R$ 12": 12,
        "$ (5.00)": -5,
        "$ -": 0,
        "2.5-": -2.5,
        "－１２．５": -12.5,
        "0": 0,
    }.items(),
)
def test_numbers_as_people_write_them(save, cell, value):
    assert read_table(save(f'name,x,y\nA,"{cell}",0.5\n')).values.tolist() == [[value, 0.5]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("rows_before", [0, 60_000])
def test_accents_in_every_usual_encoding(save, encoding, rows_before):
    text = "name,x\n" + "Somewhere,1\n" * rows_before + "Côte d’Ivoire,1\nCuraçao,2\n"
    assert read_table(save(text, encoding=encoding)).names[-2:] == ["Côte d’Ivoire", "Curaçao"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["€", "°C", "é", "½", "×", "“Åre”"])
def test_a_file_full_of_symbols_keeps_its_encoding(save, encoding, name):
    assert read_table(save("name,x\n" + f"{name},1\n" * 5, encoding=encoding)).names == [name] * 5


def test_a_windows_list_of_prices(save):
    text = "name;a;b;c\n" + "Käse;€379;€56,2;€14\n" * 100
    assert read_table(save(text, encoding="cp1252")).values[-1].tolist() == [379, 56.2, 14]


@pytest.mark.parametrize("rows", [2, 300])
@pytest.mark.parametrize(
    ("heading", "cell"),
    [("dose (µg/L)", "{}"), ("km²", "{}"), ("£m", "{}"), ("price", "£{}"), ("air", "{}°C")],
)
def test_a_windows_file_whose_only_accent_is_a_unit(save, rows, heading, cell):
    text = f"name,{heading}\n" + "".join(f"A,{cell.format(7 * i % 90)}\n" for i in range(rows))
    table = read_table(save(text, encoding="cp1252"))
    assert (table.columns, table.values[1, 0]) == ([heading], 7)


@pytest.mark.parametrize(("rows", "columns"), [(3, 1), (3, 10), (200, 1), (200, 10)])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "Москва Казань Омск"),
        ("koi8_r", "Москва Казань Омск"),
        ("cp1253", "Αθήνα Πάτρα"),
        ("gbk", "北京 上海 广州"),
        ("big5", "臺北市 高雄市 新竹市"),
        ("shift_jis", "東京 大阪 名古屋"),
        ("shift_jis", "横浜 札幌 福岡"),
        ("cp949", "서울 부산 대구"),
    ],
)
def test_another_script_must_have_its_encoding_named(save, encoding, words, rows, columns):
    names = (words.split() * rows)[:rows]
    text = "name" + ",x" * columns + "\n" + "".join(n + ",123.4" * columns + "\n" for n in names)
    path = save(text, encoding=encoding)
    with pytest.raises(ValueError, match=r"table\.csv.*encoding="):
        read_table(path)
    assert read_table(path, encoding=encoding).names == names


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1251", "Москва"), ("gbk", "北京"), ("shift_jis", "東京")]
)
def test_one_word_in_another_script_is_enough(save, encoding, name):
    with pytest.raises(ValueError, match="encoding="):
        read_table(save(f"name,x\n{name},1\n", encoding=encoding))


def test_windows_1252_is_assumed_in_the_open(save):
    path = save("name;x\nŁódź;1\nPlzeň;2\n", encoding="cp1250")
    assert re.search("Windows-1252.*'£ódŸ'.*encoding=", repr(read_table(path)))
    table = read_table(path, encoding="cp1250")
    assert (table.names, table.notes) == (["Łódź", "Plzeň"], [])


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("My pets\n\n" + CLEAN, [1]),
        ("sep=,\n" + CLEAN, [1]),
        (CLEAN + "Total,4,6\n\nSource: me\n", [4, 6]),
        (CLEAN + ",4,6\n", [4]),
        (CLEAN + "Mean,2,3\nStd dev,1.4,1.4\nMax,3,4\n", [4, 5, 6]),
        ("name,x,y\nA,1,2\nSubtotal,1,2\nB,3,4\n", [3]),
        ("name,x,y\n,cm,kg\nA,1,2\nB,3,4\n", [2]),
        ("name,x,y\n,-,-\nA,1,2\nB,3,4\n", [2]),
        ("name,x,y\n----,---,---\nA,1,2\nB,3,4\n", [2]),
        (",Sales,Sales\nname,2019,2020\nA,1,2\nB,3,4\n", [1]),
        ("name,x,y\nA,1,2\nname,x,y\nB,3,4\n", [3]),
    ],
)
def test_rows_that_are_not_data_are_left_out_and_listed(save, text, lines):
    table = read_table(save(text))
    assert_table(table, ["A", "B"], [[1, 2], [3, 4]])
    assert [int(note.split()[1]) for note in table.notes] == lines
    assert all(note in repr(table) for note in table.notes)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("zip", ["02134", "10001"]),
        ("player id", ["17", "4"]),
        ("card", ["12345678901234567890", "12345678901234567891"]),
        ("sales", ["1.5M", "300K"]),
        ("mass", ["12 kg", "13 lb"]),
    ],
)
def test_digits_that_stay_text_are_unchanged_and_noted(save, heading, cells):
    table = read_table(save(f"name,{heading},x\nA,{cells[0]},1\nB,{cells[1]},2\n"))
    assert (table.columns, table[heading]) == (["x"], cells)
    assert repr(heading) in table.notes[0]


def test_years_head_the_bundled_table_although_its_rows_have_gaps():
    table = read_table(bundled.education_files()[2])
    assert table.columns == [str(year) for year in range(1970, 2015)]
    assert (table["Country Code"][0], table["2000"][0]) == ("ABW", 1.003)


def test_empty_and_repeated_columns_are_accounted_for(save):
    table = read_table(save("name,x,x,empty\nA,1,2,\nB,3,4,\n"))
    assert table.columns == ["x", "x (column 3)"]
    assert "'empty' is left out" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,x\nA,1\nB,12.x\nC,3\n", "line 3: '12.x' in the column 'x' is not a number"),
        ("name,x\nA,1\nB,<5\nC,<6\n", "line 3: '<5'"),
        ("name,x\nA,1\nB,ask\nC,ask\n", "line 3: 'ask'"),
        ('name,x\n"A\nA",1\nB,#DIV/0!\n', "line 4: '#DIV/0!'"),
        *((f"name,x\nA,1\nB,{cell}\n", f"line 3: '{cell}'") for cell in ["inf", "1e999", "1_0"]),
        ("name,x\nA,1\nB,10²\n", "line 3: '10²'"),
        ("name;x\nA;1,5\nB;2,5\nC;3.5\n", "line 4: .* decimal mark"),
        ("name;x\nA;1.234\n", "line 2: '1.234' could be 1.234 or 1234"),
        ("name\tx\nA\t987\nB\t1.234\n", "line 3: '1.234' could be"),
        ("name,x\nA,50%\nB,0.6\n", "line 3: .* among percentages"),
        ("name,x\nA,$5\nB,€6\n", "line 3: .* one currency"),
        (CLEAN + "C,5", "line 4: .* cut off"),
        (CLEAN + 'C,5,"6', "line 4: .* never closed"),
        (CLEAN + "Congo, Rep.,5,6\n", "line 4: .* quotation marks"),
        ("A,1,2\nB,3,4\n", "line 1: .* header=0"),
        ("A,1950,2000\nB,1960,2010\n", "line 1: .* header=0"),
        ("A,,3\nB,1,2\nC,5,6\n", "line 1: .* header=0"),
        ("name,2019,2020\n", "line 1: .* no rows"),
        ("A,1950,2000\nB,1960,NA\n", "line 1: .* header=0"),
        (",Size,Size\n" + CLEAN, "line 2: .* header=2"),
        ("name,x\n", "line 1: .* no rows"),
        ("<!DOCTYPE html>\n<html>Not found</html>", "line 1: .* web page"),
        ('[{"x": 1}]', "line 1: .* JSON"),
        ("\n", "empty"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(save, text, message):
    with pytest.raises(ValueError, match=rf"^table\.csv.*{message}"):
        read_table(save(text))


def test_each_option_settles_its_doubt(save):
    assert_table(read_table(save("name;x\nA;1.234\n"), decimal=","), ["A"], [[1234]])
    assert_table(read_table(save("A,1\nB,3\n"), header=0), ["A", "B"], [[1], [3]])
    assert read_table(save(",Size,Size\n" + CLEAN), header=2).columns == ["x", "y"]
    assert read_table(save(CLEAN), text=["x"])["x"] == ["1", "3"]
    assert_table(read_table(save(CLEAN), names="y"), ["2", "4"], [[1], [3]])
    with pytest.raises(ValueError, match=r"no column 'nme'\. Try 'name'"):
        read_table(save(CLEAN), names="nme")


def test_a_workbook_keeps_its_types_and_names_its_other_sheets(tmp_path):
    day = datetime.date(2020, 1, 31)
    rows = [["name", "x", "day"], ["A", 1.234, day], ["B", 1 / 3, None]]
    sheets = {"About": [["Read me"]], "Data": rows, "Bad": [[], *rows, ["C", "#DIV/0!"]]}
    path = save_workbook(tmp_path / "book.xlsx", sheets)
    table = read_table(path)
    assert_table(table, ["A", "B"], [[1.234], [1 / 3]])
    assert table["day"] == ["2020-01-31", None]
    assert "About, Data, Bad" in table.notes[0]
    with pytest.raises(ValueError, match="sheet 'Bad', row 5: '#DIV/0!'"):
        read_table(path, sheet="Bad")


def test_a_zip_must_hold_one_table(tmp_path):
    files = {"a.csv": CLEAN, "__MACOSX/._a.csv": "\0"}
    assert read_table(save_zip(tmp_path / "one.zip", files)).names == ["A", "B"]
    with pytest.raises(ValueError, match=r"several tables \(a.csv, b.csv\)"):
        read_table(save_zip(tmp_path / "two.zip", files | {"b.csv": CLEAN}))


def test_a_misspelled_file_gets_a_suggestion(save):
    with pytest.raises(FileNotFoundError, match=r"Try 'table\.csv'"):
        read_table(save(CLEAN).with_name("tabel.csv"))


def test_a_table_goes_straight_into_the_algorithms(save):
    table = read_table(save("name,x,kind\nA,0,cat\nB,1,cat\nC,10,dog\nD,12,dog\n"))
    assert nearest(table, k=1).indices.tolist() == [[1], [0], [3], [2]]
    assert list(classify(table, table["kind"], k=1)) == table["kind"]
    assert list(hypersphere_clusters(table, 2).labels) == [0, 0, 1, 1]
    assert single_linkage(table).merges[:, 2].tolist() == [1, 2, 9]


def test_missing_values_go_through_z_scores_first(save):
    table = read_table(save("name,x\nA,\nB,2\nC,4\nD,6\n"))
    assert "missing: 1" in repr(table)
    assert z_scores(table).ravel().tolist() == [0, -1, 0, 1]
    with pytest.raises(ValueError, match="z_scores"):
        nearest(table)


def test_text_in_a_table_stays_text_in_a_notebook(save):
    html = read_table(save("name,<i>x\n<script>,1\n"))._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<i>" not in html


def test_a_credit_above_a_narrow_table_of_one_year(save):
    table = read_table(save("Source,Eurostat\n\ncity,2020\nA,1\nB,2\nC,3\n"))
    assert (table.names, table.columns) == (["A", "B", "C"], ["2020"])
    with pytest.raises(ValueError, match="header=1 or header=2"):
        read_table(save("Source,Eurostat\ncity,2020\nA,1\nB,2\nC,3\n"))


def test_a_table_gives_the_same_z_scores_as_its_rows_to_the_last_bit(save):
    rows = np.random.default_rng(0).normal(size=(200, 3)).round(4).tolist()
    table = read_table(save("a,b,c\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)))
    assert np.array_equal(z_scores(table), z_scores(rows))
