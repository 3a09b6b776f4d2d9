"""Write the lessons into someone's own folder, unsolved or solved."""

import shutil
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_lib.exercises.cells import exercise_cells
from course_lib.files.locations import NOTEBOOKS


def shipped_notebooks() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))


def copy_lessons(folder: Path) -> list[Path]:
    """Write each lesson that ``folder`` lacks, and return the new files."""
    return _write_missing(folder, lambda notebook: None)


def write_solutions(folder: Path) -> list[Path]:
    """Write each solved lesson that ``folder`` lacks, and return the new files."""
    return _write_missing(folder, solve)


def solve(notebook: NotebookNode) -> None:
    """Fill in every answer, and explain it below its check."""
    for exercise, answer, check in list(exercise_cells(notebook)):
        answer.source = exercise.solution_code
        why = nbformat.v4.new_markdown_cell(f"**Why.** {exercise.explanation}")
        notebook.cells.insert(notebook.cells.index(check) + 1, why)


def _write_missing(folder: Path, prepare: Callable[[NotebookNode], None]) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for page in NOTEBOOKS.glob("*.md"):  # The lessons link to these.
        if not (folder / page.name).exists():
            shutil.copyfile(page, folder / page.name)
    written = []
    for source in shipped_notebooks():
        target = folder / source.name
        if target.exists():
            continue
        notebook = nbformat.read(source, as_version=4)
        prepare(notebook)
        for cell in notebook.cells:
            if cell.cell_type == "code":  # A stored reveal would spoil its prediction.
                cell.outputs, cell.execution_count = [], None
        with target.open("x", encoding="utf-8", newline="\n") as file:
            nbformat.write(notebook, file)
        written.append(target)
    return written
