"""Made-up files of the kinds that R, Kaggle, the UCI repository and spreadsheets hand out."""

from math import nan

import numpy as np
import pytest

from course_lib import Analysis, Dataset, read_table
from course_lib.files.sources import read_rows

ONE_INDICATOR = "Country Name,Country Code,Indicator Name,Indicator Code,2020\n"


def assert_values(table, values):
    np.testing.assert_array_equal(table.values, values)


def test_one_indicator_ranks_by_its_value(save):
    values = {"ABW": 1, "AGO": 2, "FIN": 30, "NOR": 31, "JPN": 900}
    rows = "".join(f",{code},Made up,A.B,{value}\n" for code, value in values.items())
    analysis = Analysis(Dataset.from_download(save(ONE_INDICATOR + rows)))
    assert [code for _, code, _, _ in analysis.KNN("Finland", k=2)] == ["NOR", "AGO"]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("rownames", "1 2 4 9"),
        ("rownames", "1.5 2 2.5 3"),
        ("#", "1 2 2 3"),
        ("Serial No.", "7 3 9 4"),
        ("Customer ID", "1.0 2.0 5.0 3.0"),
        ("PassengerId", "892 893 894 895"),
        ("Unnamed: 0", "3 0 1 2"),
        ("case", "1 2 3 4"),
        ("Obs", "0 1 2 3"),
    ],
)
def test_row_numbers_are_no_features(save, heading, cells):
    rows = "".join(f"{cell},{i * i},a\n" for i, cell in enumerate(cells.split()))
    path = save(f"{heading},size,kind\n{rows}")
    table = read_table(path)
    assert (table.columns, table.names, table[heading]) == (["size"], *[cells.split()] * 2)
    assert repr(heading) in table.notes[0]
    assert read_table(path, numbers=[heading]).columns == [heading, "size"]


def test_several_counters_may_lead_a_table_with_or_without_headings(save):
    rows = "0,1,7.5\n1,2,3.1\n2,3,9.9\n3,4,2\n"
    assert read_table(save(",case,score\n" + rows)).columns == ["score"]
    assert read_table(save(rows), header=0).columns == ["column 3"]


@pytest.mark.parametrize(
    ("heading", "start"),
    [("year", 2001), ("age", 1), ("x", 0), ("Dose (mg)", 1), ("nMales", 0), ("girth", 58)],
)
def test_a_measurement_that_rises_stays(save, heading, start):
    rows = "".join(f"{start + i},{i % 3}\n" for i in range(30))
    table = read_table(save(f"{heading},y\n{rows}"))
    assert (table.columns, table.notes) == ([heading, "y"], [])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('18.0   8   307.\t"car one"\n9.5    4   ?\t"car, two"\n', [[18, 8, 307], [9.5, 4, nan]]),
        (" 0.5  18.0  2.3\n 0.2   0.0  7.125\r\n", [[0.5, 18, 2.3], [0.2, 0, 7.125]]),
        ("5 6\n8 7\n", [[5, 6], [8, 7]]),
        (
            "1.5\t2.5\t1\n1.6\t2.4\t\t1\n1.7\t2.3\t2\n",
            [[1.5, 2.5, 1], [1.6, 2.4, 1], [1.7, 2.3, 2]],
        ),
        ("1.5\t2.5\t1\n1.6\t\t1\n", [[1.5, 2.5, 1], [1.6, nan, 1]]),
        ("San José\t1 234\nLa Paz\t5 678\n", [[1234], [5678]]),
    ],
)
def test_spaces_and_tabs_between_columns(save, text, values):
    assert_values(read_table(save(text), header=0), values)


def test_spaces_inside_one_column_split_nothing(save):
    assert_values(read_table(save("total sales\n1 234\n5 678\n")), [[1234], [5678]])
    assert_values(read_table(save("mass\n12 kg\n15 kg\n")), [[12], [15]])


@pytest.mark.parametrize(
    "text",
    [
        "young,low,yes\nold,high,no\nolder,low,no\n",
        "Ann,1850,2100\nBo,1500,2400\nCy,2300,1400\n",
        "Ann,1850\nBo,1500\nCy,2300\n",
    ],
)
def test_a_first_row_of_data_is_never_taken_for_headings(save, text):
    with pytest.raises(ValueError, match=r"line 1: .*header=0"):
        read_table(save(text))
    assert len(read_table(save(text), header=0)) == 3


@pytest.mark.parametrize("headings", ["town,1990,2000", "city,2020,1950"])
def test_years_still_head_values_of_their_own_size(save, headings):
    assert read_table(save(f"{headings}\nA,1500,2400\nB,2300,1400\n")).names == ["A", "B"]


@pytest.mark.parametrize("names", [["fern", "sky", "rose"], ["1", "2", "3"]])
def test_r_writes_one_text_column(save, names):
    votes = ["yes", "no", "yes"]
    rows = "".join(f'"{name}","{vote}"\n' for name, vote in zip(names, votes, strict=True))
    table = read_table(save('"","vote"\n' + rows))
    assert (table.names, table["vote"]) == (names, votes)


@pytest.mark.parametrize("gap", ["\t", " ", ","])
def test_r_writes_one_heading_fewer_than_cells(save, gap):
    table = read_table(save('"h" "w"\n"p" 1 2\n"q" 3 4\n"r" 5 9\n'.replace(" ", gap)))
    assert (table.names, table.columns) == (["p", "q", "r"], ["h", "w"])
    assert_values(table, [[1, 2], [3, 4], [5, 9]])


def test_unquoted_decimal_commas_are_not_mistaken_for_that(save):
    with pytest.raises(ValueError, match=r"line 2: .* 3 cells"):
        read_table(save("name,kg\nA,1,5\nB,2,5\n"))


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ("apple,6,0.2\ntotal,4,0.1\nriver,9,0.3\n", "apple total river"),
        ("x,1,2\ny,3,4\nTotal (all),4,6\n", "x y"),
        ("x,1,2\ny,3,4\nGesamt,4,3\n", "x y"),
        ("x,1,2\ny,3,4\nTotal,40,60\n", "x y"),
        ("x,1,2\ny,3,4\nTotal A,4,6\nz,5,1\nw,2,2\nTotal B,7,3\nGrand total,11,9\n", "x y z w"),
        ("Land,21,27\na,1,2\nb,2,3\nc,3,4\nd,4,5\ne,5,6\nf,6,7\n", "a b c d e f"),
        ("x,1,2\ny,2,4\nz,3,6\n", "x y z"),
        ("x,1,2\nTotal Recall,9,7\ny,3,4\n", "x Total_Recall y"),
        ("2019,1,2\n2020,3,4\nTotal,4,6\n", "row_1 row_2"),
    ],
)
def test_a_total_is_known_by_its_sums(save, rows, names):
    table = read_table(save("what,a,b\n" + rows))
    assert table.names == [name.replace("_", " ") for name in names.split()]
    assert sum("holds the sums" in note for note in table.notes) == rows.count("\n") - len(table)


@pytest.mark.parametrize(
    "cells", [["A/5 211", "2001", "2002", "2003", "PC 17"], ["1", "7+", "2", "7+", "7+"]]
)
def test_codes_of_which_some_are_digits(save, cells):
    table = read_table(save("Age,Ticket\n" + "".join(f"30,{cell}\n" for cell in cells)))
    assert (table.columns, table["Ticket"]) == (["Age"], cells)
    assert "'Ticket' is text" in table.notes[0]


@pytest.mark.parametrize("typo", ["2O02", "x2", "12.x"])
def test_one_typo_is_no_column_of_codes(save, typo):
    with pytest.raises(ValueError, match=f"line 3: '{typo}'"):
        read_table(save(f"name,n\nA,2001\nB,{typo}\nC,2003\n"))


@pytest.mark.parametrize("remark", ["|a remark", "3,2", "Measured in May,,"])
def test_a_remark_above_a_file_without_headings(save, remark):
    table = read_table(save(f"{remark}\n25, blue, 100\n38, red, 200\n41, red, 150\n"), header=0)
    assert_values(table, [[25, 100], [38, 200], [41, 150]])
    assert [note[:7] for note in table.notes] == ["Line 1 "]


@pytest.mark.parametrize("first", ['"id,""kind"",""kg"""', "id,kind,kg"])
def test_lines_quoted_whole(save, first):
    with pytest.raises(ValueError, match=r"one cell.*quotation marks"):
        read_table(save(f'{first}\n"1,""a"",5.5"\n"2,""b"",6.5"\n'))


def test_a_comma_that_could_be_either_mark(save):
    path = save("name;people\nx;1,250\ny;12,500\nz;980\n")
    with pytest.raises(ValueError, match=r"line 2: '1,250' .* decimal="):
        read_table(path)
    assert_values(read_table(path, decimal="."), [[1250], [12500], [980]])


def test_brackets_make_amounts_negative_but_not_years(save):
    table = read_table(save("film,year,profit\na,(1994),(12)\nb,2001,1994\nc,(2010),(2010)\n"))
    assert_values(table, [[1994, -12], [2001, 1994], [2010, -2010]])


def test_rs_wdi_package_adds_columns_that_are_no_indicators(save):
    text = (
        "country,iso2c,iso3c,year,status,lastupdated,gdp,life.span,region,capital,longitude,"
        "latitude,income,lending\nFinland,FI,FIN,2020,,2025-01-01,10,80,Europe,A,24.9,60.1,High,No\n"
    )
    dataset = Dataset.from_download(save(text))
    assert dataset.raw == {"gdp": {"FIN": 10}, "life.span": {"FIN": 80}}
    assert "longitude" in dataset.left_out


def test_a_column_of_remarks_is_no_indicator(save):
    dataset = Dataset.from_download(save("iso3c,year,A.B,Remarks\nFIN,2020,1,\nKEN,2020,2,new\n"))
    assert (list(dataset.raw), list(dataset.left_out)) == (["A.B"], ["Remarks"])


@pytest.mark.parametrize("read", [read_table, Dataset.from_download])
def test_a_row_that_lost_a_cell_is_refused_although_lines_end_with_a_comma(save, read):
    text = "Country Name,Country Code,Series Code,2019,2020,\nFinland,FIN,A.B,1,2,\n"
    with pytest.raises(ValueError, match=r"line 3: .* cell missing"):
        read(save(text + "Peru PER,A.B,5,6,\nJapan,JPN,A.B,7,8,\n"))


def test_only_the_header_may_end_with_a_comma(save):
    text = "Country Code,Series Code,2019,2020,\nFIN,A.B,1,\nPER,A.B,5,6\n"
    assert Dataset.from_download(save(text)).raw == {"A.B": {"FIN": 1, "PER": 6}}


def test_a_blank_region_gets_the_code_files_own_word(save):
    save("Country Name,Country Code,Region\nAlemania,DEU,\nAlbania,ALB,Europa\n", "es/codes.csv")
    data = save(ONE_INDICATOR + ",DEU,,A.B,1\n,ALB,,A.B,2\n,FRA,,A.B,3\n", "es/data.csv")
    assert {region for _, region in Dataset.from_download(data.parent).C.values()} == {"Europa"}


@pytest.mark.parametrize(
    ("a", "b", "cause"), [("50%", "0.6", "among percentages"), ("$5", "€6", "one currency")]
)
def test_an_indicator_must_have_one_unit(save, a, b, cause):
    with pytest.raises(ValueError, match=rf"line 3: A\.B .*{cause}"):
        Dataset.from_download(save(f"{ONE_INDICATOR},FIN,,A.B,{a}\n,SWE,,A.B,{b}\n"))
    assert len(Dataset.from_download(save(f"{ONE_INDICATOR},FIN,,A.B,{a}\n,SWE,,C.D,{b}\n")).V) == 2


def test_a_data_set_says_that_it_assumed_windows_1252(save):
    path = save(ONE_INDICATOR + "Curaçao,CUW,,A.B,1\n", encoding="cp1252")
    assert "Windows-1252, which gives 'Curaçao'" in Dataset.from_download(path).notes[0]


def test_a_stray_quote_swallows_no_rows(save):
    with pytest.raises(ValueError, match=r"line 2: .* never closed"):
        read_table(save('name,x\n"A,1\nB,2\n"C",3\n'))


def test_quotes_inside_a_name_in_columns_that_are_lined_up(save):
    table = read_table(save('name,land,time\n"T. "Eddie" Tolan",   "USA",  10.3\n'))
    assert (table.names, table["land"]) == (['T. "Eddie" Tolan'], ["USA"])


def test_a_quote_that_is_never_closed_above_a_long_table(save):
    rows = "".join(f"FIN,V.{i},1\n" for i in range(300))
    with pytest.raises(ValueError, match=r"line 1: .* never closed"):
        Dataset.from_download(save(f'"Title\nCountry Code,Series Code,2020\n{rows}'))


def test_rows_of_a_sheet(save):
    assert read_rows(save("sep=;\n\nid; mark \n;\na;7,5\n")) == [
        (3, ["id", "mark"]),
        (5, ["a", "7,5"]),
    ]
    assert read_rows(save("")) == []


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r\r\n"])
def test_lines_keep_their_numbers_in_every_chunk(save, chunks_of, end):
    chunks_of(50)
    text = f"name,x,y{end}" + f"A,1,2{end}" * 30 + f"Mean,1,2{end}"
    assert read_table(save(text)).notes == ["Line 32 is not a row of data: 'Mean'."]


def test_a_total_needs_other_rows(save):
    assert read_table(save("name,x\nTotal,5\n")).names == ["Total"]


@pytest.mark.parametrize("heading", ["date", "Start Date", "orderDate", "born", "Datum"])
def test_dates_saved_as_serial_numbers_are_no_feature(save, heading):
    path = save(f"name,{heading},kg\nA,43831,1\nB,,2\nC,29221.5,3\n")
    table = read_table(path)
    assert (table.columns, table[heading]) == (["kg"], ["43831", None, "29221.5"])
    assert "dates" in table.notes[0]
    assert read_table(path, numbers=[heading]).columns == [heading, "kg"]


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("salary", 43831),
        ("day", 12),
        ("steps per day", 12000),
        ("date", 1994),
        ("sales to date", 20000),
    ],
)
def test_other_numbers_are_no_dates(save, heading, value):
    assert read_table(save(f"name,{heading}\nA,{value}\nB,{value + 5}\n")).columns == [heading]


@pytest.mark.parametrize("heading", ["country", "Country Name", "city"])
@pytest.mark.parametrize(
    "layout", ["code,{},x\nFIN,Finland,1\nPER,Peru,2", "x,code,{}\n7,FIN,Finland\n3,PER,Peru"]
)
def test_names_are_preferred_to_the_codes_before_them(save, heading, layout):
    table = read_table(save(layout.format(heading)))
    assert (table.names, table["code"]) == (["Finland", "Peru"], ["FIN", "PER"])
    assert Dataset.from_table(table).C["FIN"] == ("Finland", "")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("countries", [["Norway", "Peru", "Italy"], ["Norway", "Peru", "Peru"]])
def test_cities_name_the_rows_on_either_side_of_their_countries(save, order, countries):
    cities = ["Oslo", "Lima", "Piura"]
    rows = [("City", "Country"), *zip(cities, countries, strict=True)]
    table = read_table(save("".join(",".join(row[::order]) + ",5\n" for row in rows)), header=1)
    assert (table.names, table["Country"]) == (cities, countries)


@pytest.mark.parametrize("headings", [("author", "book"), ("book", "author")])
def test_where_only_its_place_makes_a_column_the_names_a_note_says_so(save, headings):
    path = save("{},{},x\nEmma,Jane,5\nKim,Rudy,3\n".format(*headings))
    table = read_table(path)
    assert table.names_heading == headings[0]
    assert all(repr(heading) in table.notes[0] for heading in headings)
    assert read_table(path, names=headings[1]).notes == []


@pytest.mark.parametrize("rows", ["remark\nP1,1,late\nP2,2,ill", "country\nP1,1,Peru\nP2,2,Peru"])
def test_codes_name_the_rows_if_nothing_spells_them_out(save, rows):
    assert read_table(save(f"code,x,{rows}\n")).names == ["P1", "P2"]


@pytest.mark.parametrize("chunk", [40, 10_000])
def test_two_downloads_pasted_together_with_spaces_at_the_line_ends(save, chunks_of, chunk):
    chunks_of(chunk)
    titles = "Data Source,Made up\nLast Updated Date,2020\nCountry Code,Series Code,2019,2020,\n"
    parts = [titles + f"{code},A.B,1,2, \n" * 9 for code in ("FIN", "PER")]
    dataset = Dataset.from_download(save("\n".join(parts)))
    assert (dataset.raw, dataset.left_out) == ({"A.B": {"FIN": 2, "PER": 2}}, {})
