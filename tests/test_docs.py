"""Run each page's examples and commands, in order, among the files that a reader would have.

.ci/run and tests/release run the README's two installing commands, and benchmarks are run by hand.
"""

import doctest
import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from course_lib.exercises import lesson
from course_lib.files import bundled
from tests.grading.classes import SOLVED, WHERE_NEEDED, Work, code, hand_in, save, zipped
from tests.grading.test_lms import worksheet

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# A block is a file if the sentence before it ends with the file's name and a colon.
BLOCK = re.compile(r"(?:`(?P<file>\w+\.\w+)`:\n\n)?```(?P<kind>\w+)\n(?P<text>.*?)```", re.DOTALL)
COMMAND = re.compile(r"(?m)^(?:\$ )?((?:course-lib|pytest) .*)")
QUIZ = 'def span(values): return max(values) - min(values)\nspan_after_shift = "b"'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    quiz = json.dumps({"cells": [code(QUIZ)]}).encode()
    files = {
        "my-course/02_distance.ipynb": Work("02_distance"),
        "submissions/Jo Roe_8_assignsubmission_file/lab.ipynb": SOLVED,
        "autograder/submission/lab.ipynb": SOLVED,
        "solved.ipynb": quiz,
    }
    hand_in(tmp_path, files)
    (tmp_path / "autograder" / "results").mkdir()
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    save(tmp_path / "worksheet.csv", worksheet())
    zipped(tmp_path / "submissions.zip", {"libo_41_901_lab.ipynb": SOLVED})
    zipped(tmp_path / "quiz.zip", {"ada.ipynb": quiz})
    download = {path.name: path.read_bytes() for path in bundled.education_files()}
    zipped(tmp_path / "my_download.zip", download)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setattr(lesson, "_register", lesson.all_lessons())
    return tmp_path


def shell(command):
    done = subprocess.run(command, shell=True, capture_output=True)
    assert done.returncode == 0, (command, done.stdout, done.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_commands_work(page, folder):
    names = {"__name__": "__main__"}
    for block in BLOCK.finditer(page.read_text(encoding="utf-8")):
        kind, text = block["kind"], block["text"]
        if block["file"]:
            Path(block["file"]).write_text(text, encoding="utf-8")
        elif kind == "python":
            exec(text, names)
        elif kind == "pycon":
            session = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
            session.globs = names
            assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
        elif kind in ("sh", "console"):
            for command in COMMAND.findall(text):
                flags = WHERE_NEEDED if command.startswith("course-lib grade") else []
                shell(" ".join([command, *flags]))
        elif kind == "bash" and os.name == "posix":
            shell("set -e\n" + text.replace("/autograder", "autograder"))
            assert Path("autograder/results/results.json").is_file()
