"""Made-up submissions, and a way to grade them."""

import csv
import json
import subprocess
import sys
from functools import cache

from course_lib.exercises.lesson import find_exercise, find_lesson
from course_lib.files.locations import NOTEBOOKS

LESSON = "05_unit_vectors"
POSSIBLE = len(find_lesson(LESSON).exercises)
COMMAND = [sys.executable, "-c", "import sys, course_lib.cli as c; sys.exit(c.main())"]


@cache
def _shipped(lesson):
    return (NOTEBOOKS / f"{lesson}.ipynb").read_bytes()


def solution(id):
    return find_exercise(id).solution_code


def code(source):
    empty = {"metadata": {}, "outputs": [], "execution_count": None}
    return {"cell_type": "code", "source": source, **empty}


def markdown(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


class Work:
    """A student's copy of a lesson. Each change returns the copy, so that changes can chain."""

    def __init__(self, lesson=LESSON, solved=True):
        self.notebook = json.loads(_shipped(lesson))
        self.cells = self.notebook["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
        for id in find_lesson(lesson).exercises if solved else ():
            self.answer(id, solution(id))

    def check_at(self, id):
        return next(i for i, c in enumerate(self.cells) if c["source"].startswith(f'check("{id}"'))

    def answer(self, id, source, **details):
        self.cells[self.check_at(id) - 1].update(source=source, **details)
        return self

    def check(self, id, source, **details):
        self.cells[self.check_at(id)].update(source=source, **details)
        return self

    def before_check(self, id, source):
        self.cells.insert(self.check_at(id), code(source))
        return self

    def setup(self, first="", last=""):
        cell = next(cell for cell in self.cells if cell["cell_type"] == "code")
        cell["source"] = f"{first}\n{cell['source']}\n{last}"
        return self

    def append(self, source):
        self.cells.append(code(source))
        return self

    def reflect(self, text):
        next(c for c in self.cells if "Double-click here" in c["source"])["source"] = text
        return self

    def then(self, change):
        change(self)
        return self

    def __bytes__(self):
        return json.dumps(self.notebook | {"cells": self.cells}).encode()


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(bytes(content))
    return folder


def course_lib(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def grade(submissions, out, *arguments, **options):
    """Grade, confined where the system allows it, and return grades.csv by student."""
    from course_lib.grading.confinement import why_unavailable

    flag = ["--unconfined"] if why_unavailable() else []
    run = course_lib("grade", submissions, "--out", out, *flag, *arguments, **options)
    assert run.returncode == 0, run.stderr
    return {row["student"]: row for row in rows_of(out / "grades.csv")}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
