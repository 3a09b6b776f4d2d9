import pytest

from course_lib.files import text as text_files


@pytest.fixture
def save(tmp_path):
    """Write text to a file exactly as given, and return its path."""

    def save(text, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.fixture
def chunks_of(monkeypatch):
    """Make the parser take this many bytes at a time, so that a small file has many chunks."""

    def chunks_of(size):
        monkeypatch.setattr(text_files, "_CHUNK_PER_COLUMN", 1)
        monkeypatch.setattr(text_files, "_FEWEST_COLUMNS", size)

    return chunks_of
