"""Compose the notebook that students get, from a lesson and an instructor's changes to it.

Notebooks are plain dictionaries here, since the grader needs this and nbformat is slow to load.
"""

import json
import re
from collections.abc import Collection, Iterator
from inspect import cleandoc
from itertools import count
from pprint import pformat
from typing import Any

from course_lib.exercises.exercise import Exercise, Prediction
from course_lib.exercises.functions import FunctionExercise
from course_lib.exercises.lesson import Lesson, Prompt, all_lessons
from course_lib.exercises.sealed import seal
from course_lib.files.locations import NOTEBOOKS
from course_lib.grading.reflections import HEADING, PLACEHOLDER

Cell = dict[str, Any]

_EXERCISE = re.compile(r"^#+ Exercise (\d+)", re.MULTILINE)
_YOURS = re.compile(r"""(\byours\(\s*["']([^"']+)["'],\s*)[\w.]+""")
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# What lessons import. With no versions given, pip leaves alone any that is already there.
LESSON_LIBRARIES = [
    "chardet>=7.9",  # Colab comes with one that is too old.
    "ipywidgets",
    "matplotlib",
    "nbformat",
    "numpy",
    "pandas",
    "pyarrow",
    "python-calamine",
    "requests",
    "scikit-learn",
    "scipy",
    "threadpoolctl",
    "tqdm",
]
_INSTALL = """\
# Run this first. It installs the course, unless it is already here.
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("course_lib") is None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet"]
    libraries = {libraries!r}
    for wanted in (libraries.split(), ["--no-deps", {address!r}]):
        done = subprocess.run(pip + wanted, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"The course was not installed.\\n{{done.stderr}}")
    importlib.invalidate_caches()"""


def shipped(name: str) -> dict[str, Any] | None:
    """The course's notebook of this name, if there is one, without its answers."""
    path = NOTEBOOKS / f"{name}.ipynb"
    if not path.is_file():
        return None
    notebook = json.loads(path.read_bytes())
    cells = [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]
    return dict(notebook, cells=[cell for cell in cells if "answers" not in tags(cell)])


def compose(lesson: Lesson, private: Collection[str]) -> dict[str, Any]:
    """The notebook of ``lesson``, whose ``private`` exercises are not the course's."""
    notebook = shipped(lesson.name) or _blank(lesson)
    cells = notebook["cells"]
    _note_changed_points(cells, lesson)
    numbers = count(1 + max(map(int, _EXERCISE.findall(_prose(cells))), default=0))
    added = [
        cell
        for id, exercise in lesson.exercises.items()
        if id in private
        for cell in _exercise(exercise, lesson, next(numbers))
    ]
    place = 1 + max((i for i, cell in enumerate(cells) if "check" in tags(cell)), default=1)
    cells[place:place] = added
    answers = [i for i, cell in enumerate(cells) if {"check", "reflection"} & tags(cell)]
    place = 1 + max(answers, default=1)
    cells[place:place] = [
        cell for prompt in lesson.reflections.values() for cell in _reflection(prompt, lesson)
    ]
    cells = _without(cells, lesson.dropped)
    if private or lesson is not all_lessons().get(lesson.name):
        setup = next(i for i, cell in enumerate(cells) if cell["cell_type"] == "code")
        cells.insert(setup + 1, _declaration(lesson, private))
    return dict(notebook, cells=cells)


def install_cell(address: str) -> Cell:
    """A first cell that installs the course from anything that pip can read."""
    return _code(_INSTALL.format(address=address, libraries=" ".join(LESSON_LIBRARIES)))


def tags(cell: Cell) -> set[str]:
    return set(cell["metadata"].get("tags", []))


def _blank(lesson: Lesson) -> dict[str, Any]:
    cells = [
        _markdown(f"# {lesson.title}", lesson.introduction),
        _code(f"from course_lib import check, hint, progress\n\n{cleandoc(lesson.setup)}"),
        _code(f"progress({json.dumps(lesson.name)})"),
    ]
    return {"cells": cells, "metadata": {"kernelspec": _KERNEL}, "nbformat": 4, "nbformat_minor": 5}


def _exercise(exercise: Exercise, lesson: Lesson, number: int) -> Iterator[Cell]:
    prompt = lesson.prompts[exercise.id]
    heading = f"### Exercise {number} ({_kind(exercise)}): {prompt.title}"
    yield _markdown(heading, prompt.text, _worth(lesson.points[exercise.id]))
    yield _code(exercise.starter_code, "answer")
    yield _code(f"check({json.dumps(exercise.id)}, {exercise.name})", "check")


def _kind(exercise: Exercise) -> str:
    if isinstance(exercise, FunctionExercise):
        return "repair" if exercise.broken else "write"
    return "predict" if isinstance(exercise, Prediction) else "apply"


def _reflection(prompt: Prompt, lesson: Lesson) -> Iterator[Cell]:
    """The rubric is left out, since it may well hold the answer."""
    points = lesson.points[prompt.title]
    heading = f"### Reflection: {prompt.title}"
    yield _markdown(heading, prompt.text, _worth(points) if points else "")
    yield _markdown(f"*{PLACEHOLDER}*") | {"metadata": {"tags": ["reflection"]}}


def _worth(points: float) -> str:
    return f"*In your class, this is worth {points:g} point{'' if points == 1 else 's'}.*"


def _note_changed_points(cells: list[Cell], lesson: Lesson) -> None:
    usual = all_lessons().get(lesson.name, lesson).points
    for place, cell in enumerate(cells):
        part = _part_ended_by(cell, cells[:place])
        if lesson.points.get(part) != usual.get(part):
            prompt = next(one for one in cells[place - 1 :: -1] if one["cell_type"] == "markdown")
            prompt["source"] += f"\n\n{_worth(lesson.points[part])}"


def _part_ended_by(cell: Cell, above: list[Cell]) -> str:
    """The id that a cell checks, or the title of the reflection that is to be written in it."""
    if "check" in tags(cell):
        return re.split("[\"']", cell["source"])[1]
    return HEADING.findall(_prose(above))[-1].strip() if "reflection" in tags(cell) else ""


def _without(cells: list[Cell], dropped: Collection[str]) -> list[Cell]:
    """Each dropped part goes, from its heading on. Where its function was used, the course's is."""

    def use_the_courses(call: re.Match[str]) -> str:
        return f"{call[1]}None" if call[2] in dropped else call[0]

    kept: list[Cell] = []
    for cell in cells:
        if _part_ended_by(cell, kept) not in dropped:
            kept.append(cell | {"source": _YOURS.sub(use_the_courses, cell["source"])})
        elif "check" in tags(cell):
            kept.pop()
            _cut_prompt(kept, _EXERCISE)
        else:
            _cut_prompt(kept, HEADING)
    return [cell for cell in kept if cell["source"]]


def _cut_prompt(cells: list[Cell], heading: re.Pattern[str]) -> None:
    """Empty the text from the last heading on. Code stays, as later cells may need it."""
    for cell in (cell for cell in reversed(cells) if cell["cell_type"] == "markdown"):
        starts = [found.start() for found in heading.finditer(cell["source"])]
        cell["source"] = cell["source"][: max(starts, default=0)].rstrip()
        if starts:
            return


def _declaration(lesson: Lesson, private: Collection[str]) -> Cell:
    sealed = {id: seal(exercise) for id, exercise in lesson.exercises.items() if id in private}
    arguments = [lesson.name, list(lesson.exercises), sealed, lesson.data_files]
    written = ",\n".join(pformat(one, compact=True, sort_dicts=False) for one in arguments)
    cell = _code(
        "# Run this cell. It tells `check` and `progress` which exercises this handout has.\n"
        f"from course_lib.exercises.sealed import assigned\n\nassigned({written})"
    )
    cell["metadata"] = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # It holds hints.
    return cell


def _prose(cells: list[Cell]) -> str:
    return "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")


def _markdown(*paragraphs: str) -> Cell:
    source = "\n\n".join(filter(None, map(cleandoc, paragraphs)))
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(source: str, tag: str = "") -> Cell:
    blank: Cell = {"cell_type": "code", "outputs": [], "execution_count": None}
    return blank | {"metadata": {"tags": [tag]} if tag else {}, "source": source.strip()}
