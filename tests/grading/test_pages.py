"""The class report, the feedback pages, and the reflections that they show."""

from html.parser import HTMLParser
from urllib.parse import unquote

import pytest

from course_lib.exercises.lesson import find_lesson
from course_lib.grading.notebook import Notebook
from tests.grading.classes import (
    DEF,
    DIAGNOSIS,
    ID,
    LESSON,
    ONE_WRONG,
    SOLVED,
    Work,
    edit,
    grade,
    markdown,
    rows_of,
    zipped,
)

MARKUP = "<img src=x onerror=alert(1)>{{7*7}}"
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)"]


class Page(HTMLParser):
    """A page's tags and links, and its text under each ``h2``."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self._parts = set(), set(), [[]]
        self.feed(path.read_text("utf-8"))
        self.sections = [" ".join("".join(part).split()) for part in self._parts]
        self.text = " ".join(self.sections)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links |= {value for name, value in attributes if name in ("href", "src")}
        self._parts += [[]] if tag == "h2" else []

    def handle_data(self, data):
        self._parts[-1].append(data)

    def under(self, heading):
        return next(section for section in self.sections if section.startswith(heading))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    hostile = Work().answer(ID, f"{DEF}raise ValueError('`{MARKUP}`')").reflect(MARKUP)
    files = {
        f"{MARKUP}.ipynb": hostile,
        **{f"{name}.ipynb": SOLVED for name in [*FORMULAS, "CON"]},
        **{f"{name}.ipynb": ONE_WRONG for name in ("ada", "Ada", "bo")},
        "bo.txt": b"My notes",
        "cy.pdf": b"%PDF",
    }
    work = zipped(folder / "class.zip", files)
    grade(work, folder / "out", "--jobs", 1)
    edit(folder / "out", "bo", score="4.5")
    edit(folder / "out", "cy", status="asked again")
    grade(work, folder / "out")
    return folder / "out"


def test_the_report_counts_misconceptions_and_gathers_what_needs_a_person(graded):
    report = Page(graded / "report.html")
    misconceptions = report.under("Misconceptions")
    assert "3 of 9" in misconceptions
    assert DIAGNOSIS.replace("`", "") in misconceptions
    assert "Ada, ada, bo" in misconceptions or "ada, Ada, bo" in misconceptions
    assert "cy.pdf was not graded" in report.under("Needs a look")
    assert "settled" in report.under("Needs a look")
    assert "0 to look at" in report.text
    assert report.under("Hardest").split("%")[0].endswith("5 4 56")
    assert "cy not graded no score" in report.under("Every student")
    assert "Left blank by 8" in report.under("Reflection")


def test_the_report_needs_no_other_file_and_links_to_a_page_for_each_student(graded):
    report = Page(graded / "report.html")
    files = {unquote(link) for link in report.links if not link.startswith("#")}
    assert files == {f"feedback/{page.name}" for page in (graded / "feedback").iterdir()}
    assert len({name.casefold() for name in files}) == 10
    assert "feedback/CON.html" not in files  # Windows has a device of that name.


def test_feedback_has_the_diagnosis_and_the_edited_score_and_no_solution(graded):
    page = Page(graded / "feedback" / "bo.html")
    assert DIAGNOSIS.replace("`", "") in page.text
    assert "4.5 of" in page.text
    assert "Also handed in: bo.txt" in page.text
    assert page.links == set()
    for exercise in find_lesson(LESSON).exercises.values():
        assert exercise.solution_code.splitlines()[-1].strip() not in page.text
        assert exercise.explanation.replace("`", "") not in page.text


def test_markup_stays_text_in_every_page(graded):
    pages = [Page(path) for path in graded.rglob("*.html")]
    assert not any(page.tags & {"img", "script", "link"} for page in pages)
    showing = [page for page in pages if MARKUP in page.text]
    assert len(showing) == 2
    assert all(MARKUP in page.under("Reflection") for page in showing)


@pytest.mark.parametrize("sheet", ["grades.csv", "exercises.csv"])
def test_formulas_stay_text_in_every_sheet(graded, sheet):
    rows = rows_of(graded / sheet)
    assert {f"'{formula}" for formula in FORMULAS} <= {row["student"] for row in rows}
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


HEADING, BLANK = "### Reflection: Why", "*Double-click here and write your reflection.*"
PROMPT, OLD_PROMPT = f"{HEADING}\n\nSay why.", f"{HEADING}\n\nGive a reason."


@pytest.mark.parametrize(
    ("cells", "written"),
    [
        ([PROMPT, BLANK], ""),
        ([PROMPT, f"{BLANK} Mine."], "Mine."),
        ([PROMPT, "# Mine", "More."], "# Mine\n\nMore."),
        ([f"{PROMPT} Mine.", BLANK], "Mine."),
        ([f"{HEADING}\nMine."], "Mine."),
        ([OLD_PROMPT, BLANK], ""),
        ([OLD_PROMPT, "Mine."], "Mine."),
    ],
)
def test_a_reflection_is_found_wherever_it_was_typed(cells, written):
    def notebook(sources):
        work = Work(solved=False)
        work.cells = [markdown(source) for source in [*sources, "## Summary"]]
        return Notebook(bytes(work))

    assert notebook(cells).reflections(notebook([PROMPT, BLANK])) == {"Why": written}
