from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of outside reference material that may sit beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference files in ../shared, which a plain clone lacks")
    return folder
