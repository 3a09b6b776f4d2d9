import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def clone(tmp_path):
    """The last commit, as a newcomer would get it, in a folder with a space in its name."""
    folder = tmp_path / "my clone"
    subprocess.run(["git", "clone", "-q", Path(__file__).parents[2], folder], check=True)
    return folder
