"""The files that go back to Canvas, Moodle and Gradescope."""

import json

import pytest

from tests.grading.classes import (
    DIAGNOSIS,
    ID,
    ONE_WRONG,
    POSSIBLE,
    SOLVED,
    edit,
    grade,
    hand_in,
    refusal,
    rows_of,
    save,
    zipped,
)

CANVAS = {
    "libo_41_901_hw.ipynb": SOLVED,
    "roejo_LATE_42_902_hw.ipynb": ONE_WRONG,
    "doeal_43_903_hw.pdf": b"%PDF",
}
MOODLE = {
    "Zoë Li_7_assignsubmission_file/hw.ipynb": SOLVED,
    "Jo Roe_8_assignsubmission_file/hw.ipynb": ONE_WRONG,
    "Al Doe_9_assignsubmission_file/hw.pdf": b"%PDF",
    "Di Poe_10_assignsubmission_file/hw.ipynb": SOLVED,
    "Dropped Out_12_assignsubmission_file/hw.ipynb": SOLVED,
}
ENGLISH = (
    "Identifier,Full name,ID number,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
GERMAN = (
    "ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar"
)


def worksheet(header=ENGLISH, participant="Participant ", most="50.00"):
    people = {7: "Zoë Li", 8: "Jo Roe", 9: "Al Doe", 10: "Di Poe", 11: "Nothing Handed In"}
    rows = [
        [f"{participant}{id}", name, 100 + id, "-", "12" if id == 10 else "", most]
        for id, name in people.items()
    ]
    return [header.split(","), *([*row, "Yes", "-", "-", ""] for row in rows)]


def test_canvas_gets_each_score_by_id_and_no_zero_for_the_ungraded(tmp_path, out, capsys):
    work = zipped(tmp_path / "submissions.zip", CANVAS)
    grade(work, out, "--canvas", "Lab 5")
    assert (out / "canvas.csv").read_text().splitlines() == [
        "Student,ID,Section,Lab 5",
        f"Points Possible,,,{POSSIBLE}",
        f"libo,41,,{POSSIBLE}",
        f"roejo,42,,{POSSIBLE - 1}",
    ]
    assert "doeal (43) has no score" in capsys.readouterr().out

    edit(out, "doeal (43)", score="6,5", student="Doe, Al (43)")
    edit(out, "libo (41)", score="1", student="Bo")
    grade(work, out, "--canvas", "Lab 5")
    assert "doeal,43,,6.5" in (out / "canvas.csv").read_text().splitlines()
    assert "'Bo' matches no submission" in capsys.readouterr().out

    edit(out, "doeal (43)", score="six")
    assert "'six'" in refusal(capsys, work, out, "--canvas", "Lab 5")


def test_plain_names_are_graded_but_cannot_be_uploaded(tmp_path, out, capsys):
    work = hand_in(tmp_path / "in", {"ada.ipynb": SOLVED})
    assert "Canvas id" in refusal(capsys, work, out, "--canvas", "Lab 5")
    assert rows_of(out / "grades.csv")[0]["score"] == str(POSSIBLE)


@pytest.mark.parametrize(
    ("table", "saved_as"),
    [
        (worksheet(), {"encoding": "utf-8-sig"}),
        (worksheet(GERMAN, "Teilnehmer/in", "50,00"), {"encoding": "cp1252", "delimiter": ";"}),
    ],
)
def test_moodles_worksheet_changes_only_in_its_empty_grades(tmp_path, out, capsys, table, saved_as):
    sheet = save(tmp_path / "worksheet.csv", table, **saved_as)
    before = sheet.read_bytes()
    grade(zipped(tmp_path / "submissions.zip", MOODLE), out, "--moodle", sheet)

    filled = rows_of(out / "moodle.csv")
    grades = [row.pop(table[0][4]).replace(",", ".") for row in filled]
    assert grades == ["50", f"{round(50 * (POSSIBLE - 1) / POSSIBLE, 2):g}", "", "12", ""]
    rest = [[str(cell) for cell in row[:4] + row[5:]] for row in table]
    assert [list(filled[0]), *(list(row.values()) for row in filled)] == rest
    assert sheet.read_bytes() == before
    said = capsys.readouterr().out
    assert "Di Poe (10) keeps the 12" in said
    assert "Dropped Out (12) is not in the worksheet" in said


@pytest.mark.parametrize("table", [[], [["name", "mark"], ["Ada", 3]], worksheet(most="")])
def test_a_wrong_worksheet_is_refused_before_any_grading(tmp_path, out, capsys, table):
    work, sheet = zipped(tmp_path / "in.zip", MOODLE), save(tmp_path / "sheet.csv", table)
    assert "not a Moodle grading worksheet" in refusal(capsys, work, out, "--moodle", sheet)
    assert not (out / "grades.csv").exists()


def test_the_worksheets_headings_are_found_among_other_rows(tmp_path, out):
    header, *rows = worksheet()
    sheet = save(tmp_path / "sheet.csv", [["Lab 5"], header, ["", "", "", "", "points"], *rows])
    grade(zipped(tmp_path / "in.zip", MOODLE), out, "--moodle", sheet)
    assert rows_of(out / "moodle.csv")[0]["Grade"] == "50"


@pytest.mark.parametrize(("column", "heading"), [(4, "Grade"), (5, "Maximum grade")])
def test_a_spoiled_cell_of_the_worksheet_is_named(tmp_path, out, capsys, column, heading):
    table = worksheet()
    table[2][column] = "n/a"
    work, sheet = zipped(tmp_path / "in.zip", MOODLE), save(tmp_path / "sheet.csv", table)
    said = refusal(capsys, work, out, "--moodle", sheet)
    assert f"Participant 8 has 'n/a' under '{heading}'" in said


def gradescope(folder, out, files):
    grade(hand_in(folder / "submission", files), out, "--gradescope")
    return json.loads((out / "results.json").read_bytes())


def test_gradescope_gets_a_test_for_each_exercise(tmp_path, out):
    results = gradescope(tmp_path, out, {"hw.ipynb": ONE_WRONG, "data.csv": b"a,b"})
    tests = results["tests"]
    assert results["score"] == sum(test["score"] for test in tests) == POSSIBLE - 1
    assert sum(test["max_score"] for test in tests) == POSSIBLE
    (failed,) = (test for test in tests if not test["score"])
    assert (failed["name"], failed["visibility"]) == (ID, "visible")
    assert DIAGNOSIS in failed["output"]
    assert results["output_format"] == results["test_output_format"] == "text"


@pytest.mark.parametrize(
    ("files", "words"),
    [({"hw.pdf": b"%PDF"}, "PDF"), ({"a.ipynb": SOLVED, "b.ipynb": ONE_WRONG}, "only one")],
)
def test_gradescope_is_told_why_there_is_no_grade(tmp_path, out, files, words):
    output = gradescope(tmp_path, out, files)["output"]
    assert output.startswith("Not graded.")
    assert words in output
