"""An instructor's own exercises, from one file."""

import json
import re
from pathlib import Path

import pytest

from course_lib.exercises import lesson
from tests.grading.classes import (
    LESSON,
    POSSIBLE,
    SOLVED,
    Work,
    code,
    course_lib,
    grade,
    hand_in,
    refusal,
    scores,
)

EXERCISE = """
@lesson.write(
    "quiz-span",
    examples=[([1, 4],)],
    generate=lambda rng: (rng.integers(1, 99, 5).tolist(),),
    mistakes=[Mistake("This forgets the smallest.", max)],
    hints=["Look at both ends."],
    explanation="The ends decide.",
)
def span(values):
    return max(values) - min(values)  # secret
"""
QUIZ = 'from course_lib.exercises import Lesson, Mistake\nlesson = Lesson("quiz", "A quiz")'
ADDED = f"""from course_lib.exercises import Mistake
from course_lib.exercises.lesson import find_lesson
lesson = find_lesson({LESSON!r})"""
RIGHT = "return sorted(values)[-1] - sorted(values)[0]"
# The solution has to be in the kernel, so the grader must not pass on what comes out of there.
QUOTES_IT = """import inspect, course_lib.exercises.lesson as l
    raise ValueError(inspect.getsource(l.find_exercise("quiz-span").solution))"""


@pytest.fixture(autouse=True)
def _forget_private_exercises(monkeypatch):
    lessons = lesson.all_lessons()
    monkeypatch.setattr(lesson, "_register", lessons)
    monkeypatch.setattr(lessons[LESSON], "exercises", dict(lessons[LESSON].exercises))


def answer(body):
    return f'def span(values):\n    {body}\ncheck("quiz-span", span)'


def quiz(body):
    return json.dumps(
        {"cells": [code("from course_lib import check"), code(answer(body))]}
    ).encode()


def test_a_private_lesson_is_graded_and_its_solutions_stay_out_of_the_feedback(tmp_path):
    bodies = {"ada": RIGHT, "bo": "return max(values)", "cy": QUOTES_IT}
    files = {f"{name}.ipynb": quiz(body) for name, body in bodies.items()}
    work = hand_in(tmp_path / "in", files | {"quiz.py": (QUIZ + EXERCISE).encode()})
    rows = grade(work, tmp_path / "out", "--exercises", work / "quiz.py")
    assert scores(rows) == {"ada": 1, "bo": 0, "cy": 0}
    assert [row["status"] for row in rows.values()] == ["graded", "graded", "review"]
    pages = {page.stem: page.read_text("utf-8") for page in tmp_path.glob("out/feedback/*")}
    assert "This forgets the smallest." in pages["bo"]
    assert not any("min(values)" in page or "Expected" in page for page in pages.values())


def test_the_example_in_the_manual_works(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "grading.md").read_text("utf-8")
    file, handout = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    solved = handout.replace("raise NotImplementedError", RIGHT).replace("= ...", '= "b"')
    notebooks = {"blank.ipynb": handout, "solved.ipynb": solved}
    work = {name: json.dumps({"cells": [code(text)]}).encode() for name, text in notebooks.items()}
    hand_in(tmp_path, work | {"quiz.py": file.encode()})
    rows = grade(tmp_path, tmp_path / "out", "--exercises", tmp_path / "quiz.py")
    assert scores(rows) == {"blank": 0, "solved": 2}


def test_private_exercises_can_join_a_shipped_lesson(tmp_path):
    file = hand_in(tmp_path, {"more.py": (ADDED + EXERCISE).encode()}) / "more.py"
    work = hand_in(tmp_path / "in", {"ada.ipynb": Work().append(answer(RIGHT))})
    row = grade(work, tmp_path / "out", "--exercises", file)["ada"]
    assert row["score"] == row["possible"] == str(POSSIBLE + 1)


def test_without_the_file_nobody_gets_a_zero(tmp_path, capsys):
    work = hand_in(tmp_path / "in", {"ada.ipynb": quiz(RIGHT)})
    row = grade(work, tmp_path / "out")["ada"]
    assert row["score"] == ""
    assert "--exercises" in row["notes"]
    assert course_lib("check", work / "ada.ipynb") == 2
    assert "quiz-span" in capsys.readouterr().err


@pytest.mark.parametrize(("text", "words"), [(b"1 / 0", "ZeroDivision"), (b"", "adds no exercise")])
def test_a_faulty_file_is_a_plain_error(tmp_path, out, capsys, text, words):
    hand_in(tmp_path, {"quiz.py": text, "ada.ipynb": SOLVED})
    assert words in refusal(
        capsys, tmp_path / "ada.ipynb", out, "--exercises", tmp_path / "quiz.py"
    )
