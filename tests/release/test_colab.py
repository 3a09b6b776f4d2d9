"""Every lesson works as a lone notebook on Colab's libraries, and upgrades only chardet.

This is Colab's Python and library versions, not Colab: its page and its own modules are absent.
"""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from course_lib.cli import main
from course_lib.exercises.handouts import shipped_notebooks, solve
from course_lib.exercises.lesson import find_lesson

pytestmark = pytest.mark.release

ROOT = Path(__file__).parents[2]
LESSONS = [path.stem for path in shipped_notebooks()]
PYTHON = "3.13"
COLAB = """
    ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 jupyter_client==7.4.9
    numpy==2.1.3 scipy==1.16.3 matplotlib==3.10.0 chardet==5.2.0 requests==2.32.4
"""
OF_THE_SAME_AGE = "pandas==2.2.3 pyarrow==18.1.0 scikit-learn==1.6.1"
READ_EXCEL_CSV = """
from course_lib import read_table
with open("own.csv", "w", encoding="cp1252") as file:
    file.write("name,x\\nCuraçao,1\\nPeru,2\\n")
print(read_table("own.csv").names[0])
"""
SLIDER = "application/vnd.jupyter.widget-view+json"


def uv(*arguments):
    command = [sys.executable, "-m", "uv", "-q", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def versions(python):
    listed = subprocess.check_output([python, "-m", "pip", "list", "--format=json"])
    return {package["name"]: package["version"] for package in json.loads(listed)}


def run_alone(notebook, python, folder):
    class Manager(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=[str(python), "-m", "ipykernel", "-f", "{connection_file}"])

    resources = {"metadata": {"path": folder}}
    NotebookClient(notebook, kernel_manager_class=Manager, resources=resources).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    """A Python in which a handout's first cell has run, its versions before that, and handouts."""
    folder = tmp_path_factory.mktemp("colab")
    python = folder / "env" / "bin" / "python"
    uv("venv", "--no-project", "--seed", "--python", PYTHON, folder / "env")
    libraries = [*COLAB.split(), *OF_THE_SAME_AGE.split(), "pytest"]
    uv("pip", "install", "--python", python, "--compile-bytecode", *libraries)
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    wheel = str(next(folder.glob("*.whl")))
    assert main(["handout", *LESSONS, "--out", str(folder / "handouts"), "--install", wheel]) == 0
    before = versions(python)
    first = nbformat.read(folder / "handouts" / f"{LESSONS[0]}.ipynb", as_version=4)
    first.cells = [cell for cell in first.cells if cell.cell_type == "code"][:2]
    # Colab's own modules import requests, and with it chardet, before any cell runs.
    first.cells = [new_code_cell("import requests"), *first.cells, new_code_cell(READ_EXCEL_CSV)]
    outputs = run_alone(first, python, tmp_path_factory.mktemp("first"))
    assert outputs[-1].text == "Curaçao\n"
    return python, before, folder / "handouts"


def test_the_install_cell_changes_no_other_library(colab):
    python, before, _ = colab
    after = versions(python)
    assert "course-lib" in after.keys() - before.keys()
    assert {name for name in before if before[name] != after[name]} == {"chardet"}


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lone_notebook_runs_with_its_sliders_and_checks(colab, lesson, tmp_path):
    python, _, handouts = colab
    notebook = nbformat.read(handouts / f"{lesson}.ipynb", as_version=4)
    solve(notebook)
    outputs = run_alone(notebook, python, tmp_path)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    count = len(find_lesson(lesson).exercises)
    assert f"{count} of {count} passed" in outputs[-1].data["text/plain"]
    sliders = sum("plots.explore(" in cell.source for cell in notebook.cells)
    assert sum(SLIDER in output.get("data", {}) for output in outputs) >= sliders


def test_sliders_move(colab, tmp_path):
    tests = tmp_path / "test_sliders.py"
    tests.write_bytes((ROOT / "tests" / "plots" / tests.name).read_bytes())
    subprocess.run([colab[0], "-m", "pytest", "-q", tests.name], cwd=tmp_path, check=True)
