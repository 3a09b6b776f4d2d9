import shutil

import pytest

from tests.grading.classes import ONE_WRONG, SOLVED, grade, hand_in


@pytest.fixture(scope="session")
def _already_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("already run")
    grade(hand_in(folder / "in", {"a.ipynb": SOLVED, "b.ipynb": ONE_WRONG}), folder / "out")
    return folder / "out"


@pytest.fixture
def out(_already_run, tmp_path):
    """A folder with no grades that remembers SOLVED and ONE_WRONG, which saves their kernels."""
    folder = tmp_path / "out"
    shutil.copytree(_already_run / "records" / "notebooks", folder / "records" / "notebooks")
    shutil.copy(_already_run / "run.json", folder)
    return folder
