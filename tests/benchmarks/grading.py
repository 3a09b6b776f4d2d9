"""Time and memory of `course-lib grade`, against `nbgrader autograde` on the same class.

Run ``python -m tests.benchmarks.grading NBGRADER``, where NBGRADER is that command in an
environment that also has this project. Without it, the PATH is searched. The classes are made up,
so each student's score is known beforehand, and both graders must arrive at it.
"""

import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from course_lib.exercises.exercise import Prediction
from course_lib.exercises.lesson import find_lesson
from tests.exercises.answers.unit import RIGHT, WRONG
from tests.grading.classes import (
    COMMAND,
    ID,
    LESSON,
    WHERE_NEEDED,
    Work,
    hand_in,
    rows_of,
    scores,
    solution,
    zipped,
)

EXERCISES = find_lesson(LESSON).exercises
RUNAWAYS = [
    "while True: pass",
    "hoard = []\nwhile True: hoard.append('x' * 10**7)",
    "while True: print('spam')",
    "import os; os._exit(1)",
    "def magnitude(self:",
]
UNREADABLE = [b"", b"%PDF-1.7", bytes(Work())[:5000], bytes(Work("02_distance")), b"[]"]


def student(rng):
    """A notebook of right, mistaken and blank answers, and the ids of the right ones."""
    work, passed, skill = Work(solved=False), set(), rng.uniform(0.5, 1)
    for id, exercise in EXERCISES.items():
        if rng.random() < skill:
            work.answer(id, rng.choice([solution(id), *RIGHT.get(id, [])]))
            passed.add(id)
        elif rng.random() < 0.2:
            continue
        elif isinstance(exercise, Prediction):
            work.answer(id, f"{exercise.name} = {rng.choice(list(exercise.wrong))!r}")
        else:
            work.answer(id, rng.choice(WRONG[id])[0] if id in WRONG else f"{exercise.name} = []")
    return work, passed


def make_class(size, broken=0):
    """Each student's work and score. Half of the broken run away, and half cannot be read."""
    rng, works, expected = random.Random(size), {}, {}
    for number in range(size):
        name = f"student{number:03}"
        work, passed = student(rng)
        works[name], expected[name] = work, len(passed)
        if number < broken and number % 2:
            works[name], expected[name] = UNREADABLE[number % len(UNREADABLE)], ""
        elif number < broken:
            work.answer(ID, RUNAWAYS[number % len(RUNAWAYS)])
            expected[name] = len(passed - {ID})
    return works, expected


def measure(command, folder):
    """Seconds, processor seconds, and peak MB of the command's own process and of all of them."""
    own = together = 0
    start, before = time.perf_counter(), os.times()
    with (folder / "log.txt").open("wb") as log:
        process = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [p.memory_info().rss for p in [process, *process.children(recursive=True)]]
                own, together = max(own, sizes[0]), max(together, sum(sizes))
            time.sleep(0.2)
    assert process.returncode == 0, (folder / "log.txt").read_text("utf-8")
    worked = sum(os.times()[2:4]) - sum(before[2:4])
    return time.perf_counter() - start, worked, own / 2**20, together / 2**20


def ours(works, expected, folder):
    zipped(folder / "class.zip", {f"{name}.ipynb": work for name, work in works.items()})
    figures = measure([*COMMAND, "grade", "class.zip", "--out", "out", *WHERE_NEEDED], folder)
    assert scores({row["student"]: row for row in rows_of(folder / "out/grades.csv")}) == expected
    return figures


def for_nbgrader(work):
    """Mark the answer cells, and make each check a test worth a point that uses our checker."""
    for id, exercise in EXERCISES.items():
        answer, check = work.cells[work.check_at(id) - 1 : work.check_at(id) + 1]
        plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        answer["metadata"]["nbgrader"] = plain | {"grade_id": f"{id}-answer", "solution": True}
        check["metadata"]["nbgrader"] = plain | {"grade_id": id, "grade": True, "points": 1}
        check["source"] = (
            "from course_lib.exercises.lesson import find_exercise\n"
            f"assert find_exercise({id!r}).judge({exercise.name}).status == 'passed'"
        )
    return work


def theirs(nbgrader, works, expected, folder):
    files = {f"submitted/{name}/lab/lab.ipynb": for_nbgrader(work) for name, work in works.items()}
    config = b"c.CourseDirectory.course_id = 'course'"
    source = for_nbgrader(Work())
    hand_in(folder, files | {"source/lab/lab.ipynb": source, "nbgrader_config.py": config})
    # Its kernels must come from its own environment.
    os.environ["PATH"] = f"{Path(nbgrader).parent}{os.pathsep}{os.environ['PATH']}"
    quietly = {"cwd": folder, "check": True, "capture_output": True}
    subprocess.run([nbgrader, "generate_assignment", "lab"], **quietly)
    figures = measure([nbgrader, "autograde", "lab"], folder)
    subprocess.run([nbgrader, "export"], **quietly)
    assert scores({row["student_id"]: row for row in rows_of(folder / "grades.csv")}) == expected
    return figures


def report(label, grader, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        figures = grader(*arguments, Path(folder))
    print(
        "{:34}{:6.1f} s {:6.1f} s of processor {:5.0f} MB own {:5.0f} MB in all".format(
            label, *figures
        ),
        f"  load {psutil.getloadavg()[0]:.1f}",
        flush=True,
    )
    return figures


def main(nbgrader="nbgrader"):
    found = shutil.which(nbgrader)
    if not found:
        sys.exit(__doc__)
    print(f"{LESSON}, Python {platform.python_version()}, {os.cpu_count()} cores")
    small = report("course-lib grade, 40", ours, *make_class(40))
    rival = report("nbgrader autograde, 40", theirs, str(Path(found).absolute()), *make_class(40))
    large = report("course-lib grade, 200, 20 broken", ours, *make_class(200, broken=20))
    print(f"Time against nbgrader's: {small[0] / rival[0]:.2f} (target: at most 0.33)")
    print(f"Own memory, 200 against 40: {large[2] / small[2]:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
