"""A wheel and a git install each give the whole course, far from any checkout."""

import csv
import os
import shutil
import subprocess
import sys
import venv

import pytest

pytestmark = pytest.mark.release

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
NEAREST = (
    "from course_lib import Analysis, Dataset\n"
    "print(*[row[1] for row in Analysis(Dataset.education(), j=25).KNN('FIN')])"
)


def wheel(clone):
    command = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", "dist", "."]
    subprocess.run(command, cwd=clone, check=True)
    return next(clone.glob("dist/*.whl"))


def git_address(clone):
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_address])
def test_an_install_gives_the_whole_course(source, clone, tmp_path):
    home = tmp_path / "my home"
    venv.create(home / "env", with_pip=True)
    programs = home / "env" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([programs / "pip", "install", "-q", source(clone)], check=True)
    shipped = sorted(path.name for path in (clone / "notebooks").iterdir())
    shutil.rmtree(clone)

    def run(program, *arguments, exit_code=0):
        command, environment = [programs / program, *arguments], os.environ | ASCII_LOCALE
        done = subprocess.run(command, cwd=home, env=environment, capture_output=True)
        assert done.returncode == exit_code, done.stdout + done.stderr
        return done.stdout.decode("ascii")

    assert run("python", "-c", NEAREST).split() == ["DNK", "NLD", "IRL", "NOR", "NZL"]
    run("course-lib", "start", "--no-launch")
    assert sorted(path.name for path in (home / "my-course").iterdir()) == shipped
    run("course-lib", "solutions", "solved")
    run("pytest", "--nbval-lax", "solved/01_most_alike.ipynb")
    run("pytest", "--nbval-lax", "my-course/01_most_alike.ipynb", exit_code=1)
    run("course-lib", "check", "solved/04_messy_data.ipynb")

    run("course-lib", "grade", "solved", "--out", "graded")
    with (home / "graded" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["lesson"]]
    assert [row["lesson"] + ".ipynb" for row in rows] == [n for n in shipped if n.endswith("nb")]
    assert all(row["score"] == row["possible"] != "" for row in rows)
