"""Run a lesson and store outputs that are fit to publish."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from course_lib.exercises.cells import exercise_cells
from course_lib.exercises.under_test import fingerprint

_WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> None:
    """Run the notebook from a fresh kernel, and save it only if every cell ran."""
    notebook = nbformat.read(path, as_version=4)
    for exercise, answer, _ in exercise_cells(notebook):
        if not answer.source.strip():
            answer.source = exercise.starter_code
    NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": path.parent}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    ).execute()
    for cell in notebook.cells:
        _tidy(cell)
    notebook.metadata = nbformat.from_dict(
        {
            "course_lib": {"lesson": path.stem, "fingerprint": fingerprint(notebook)},
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        }
    )
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def _tidy(cell: NotebookNode) -> None:
    cell.metadata = nbformat.from_dict({"tags": t} if (t := cell.metadata.get("tags")) else {})
    for output in cell.get("outputs", []):
        # Without a kernel a slider is dead; the picture stored beside it takes its place.
        output.get("data", {}).pop(_WIDGET, None)
