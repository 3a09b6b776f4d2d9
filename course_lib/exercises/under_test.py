"""Decide which verdicts fail a cell when nbval, and not a student, is running the notebook."""

import hashlib
import json
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from course_lib.exercises.verdict import Status
from course_lib.files.locations import NOTEBOOKS


def must_fail(status: Status) -> bool:
    """Under nbval every check must pass, except the untouched ones of a lesson as it ships."""
    # The kernel inherits this from pytest, as "folder/name.ipynb::Cell 0 (setup)".
    path, is_cell, _ = os.environ.get("PYTEST_CURRENT_TEST", "").partition("::Cell ")
    if not is_cell or status is Status.PASSED:
        return False
    return status is Status.NOT_YET or not _is_shipped(Path.cwd() / Path(path).name)


def fingerprint(notebook: Mapping[str, Any]) -> str:
    """A digest of a notebook's code, which tells a shipped lesson from one worked in place."""
    code = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    return hashlib.sha256(json.dumps(code).encode()).hexdigest()[:16]


@cache
def _is_shipped(path: Path) -> bool:
    if not (path.is_file() and path.parent.samefile(NOTEBOOKS)):
        return False
    notebook = json.loads(path.read_bytes())
    stamp = notebook["metadata"].get("course_lib")
    return stamp == {"lesson": path.stem, "fingerprint": fingerprint(notebook)}
