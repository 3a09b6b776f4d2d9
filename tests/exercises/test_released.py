"""Students' saved notebooks name exercises and answers, so those names are permanent."""

from pathlib import Path

from course_lib.exercises.handouts import shipped_notebooks
from course_lib.exercises.lesson import find_lesson


def test_the_exercises_are_exactly_those_released():
    released = Path(__file__).with_name("released.txt").read_text(encoding="utf-8").splitlines()
    present = [
        f"{path.stem} {exercise.id} {exercise.name}"
        for path in shipped_notebooks()
        for exercise in find_lesson(path.stem).exercises.values()
    ]
    assert sorted(present) == sorted(released)
