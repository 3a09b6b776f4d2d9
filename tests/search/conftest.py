import numpy as np
import pytest

from course_lib.search import brute, engine, finders, screen, sieve, tiles
from course_lib.search.kdtree import KdTree


@pytest.fixture(params=["tree", "float32", "float32 in one tile", "float64", "brute force"])
def path(request, monkeypatch):
    """Send small inputs down one path, in pieces small enough to need several of each."""
    width = 5_000 if "one tile" in request.param else 64
    for module, name, value in [
        (engine, "MANY_POINTS", 0),
        (finders, "SMALL_JOB", 0),
        (finders, "FEW_QUERIES", 0),
        (screen, "TILE_WIDTH", width),
        (screen, "NARROW", width),
        (screen, "TILE_CELLS", 4_000),
        (screen, "MAX_TIES", 8),
        (brute, "BATCH_PAIRS", 8_000),
        (sieve, "PIECE_VALUES", 2_000),
        (tiles, "PIECE_BYTES", 20_000),
    ]:
        monkeypatch.setattr(module, name, value)

    def tree(self, rows, columns, k):
        if request.param == "tree" and self.gauge and len(columns):
            return KdTree(self.gauge, columns)

    usual_screen = finders.Finders._screen

    def one_screen(self, dtype, *job):
        if request.param.startswith(np.dtype(dtype).name):
            return usual_screen(self, dtype, *job)

    monkeypatch.setattr(finders.Finders, "_tree", tree)
    monkeypatch.setattr(finders.Finders, "_screen", one_screen)
    return request.param
