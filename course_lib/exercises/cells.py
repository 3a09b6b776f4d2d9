"""Find the exercises in a lesson's notebook."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from course_lib.exercises.exercise import Exercise
from course_lib.exercises.lesson import find_exercise


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def exercise_cells(notebook: NotebookNode) -> Iterator[tuple[Exercise, NotebookNode, NotebookNode]]:
    """Yield each exercise with its answer cell and the check cell that follows it."""
    for answer, check in zip(notebook.cells, notebook.cells[1:], strict=False):
        if not has_tag(check, "check"):
            continue
        call = re.match(r"""check\(\s*["']([^"']+)""", check.source)
        exercise = find_exercise(call[1]) if call else None
        if exercise is None or not has_tag(answer, "answer"):
            raise ValueError(
                f"The check cell {check.source!r} must name a known exercise, "
                "and follow a cell tagged 'answer'."
            )
        yield exercise, answer, check
