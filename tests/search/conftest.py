import numpy as np
import pytest

from course_lib import linkage
from course_lib.search import (
    balls,
    brute_force,
    kdtree,
    planner,
    questions,
    scan,
    shortlist,
    spaces,
    symmetric_scan,
)

PATHS = [
    "tree",
    "scan",
    "scan in one tile",
    "balls",
    "symmetric scan",
    "float64 scan",
    "brute force",
]


@pytest.fixture(params=PATHS)
def path(request, monkeypatch):
    """Send small inputs down one path, in pieces small enough to need several of each."""
    name = request.param
    for module, constant, value in [
        (linkage, "FEW_POINTS", 1),
        (questions, "PLAIN_PAIRS", 0),
        (questions, "MANY_POINTS", 0),
        (questions, "MANY_QUERIES", 0),
        (planner, "MIN_SCAN_WORK", 0),
        (planner, "MIN_SCAN_ROWS", 1),
        (planner, "MIN_SPLIT_PAIRS", 0 if name == "balls" else np.inf),
        (planner, "MIN_SPLIT_SIDE", 10),
        (planner, "SMALL_JOB_PAIRS", 1_000),
        (planner, "MIN_SYMMETRIC_POINTS", 70 if name == "symmetric scan" else np.inf),
        (balls, "MIN_FITTING_SHARE", 0),
        (balls, "JOB_COST", 0),
        (balls, "COLUMN_COST", 0),
        (balls, "MAX_COST_SHARE", 2),
        (planner, "SYMMETRIC_NEIGHBOR_NS", 1),
        (symmetric_scan, "BLOCK", 40),
        (scan, "MIN_WIDTH", 5_000 if name == "scan in one tile" else 40),
        (kdtree, "FEW_IN_REACH", 2),
        (scan, "OPENING_COST", 2),
        (scan, "OPENED_VALUES", 5_000),
        (scan, "TILE_CELLS", 5_000),
        (scan, "TIE_STRIDE", 2),
        (scan, "MAX_TIES", 8),
        (shortlist, "MAX_TIES", 8),
        (brute_force, "BATCH_PAIRS", 8_000),
        (spaces, "PIECE_BYTES", 20_000),
    ]:
        monkeypatch.setattr(module, constant, value)

    def tree(self, space, rows, columns):
        if name == "tree" and self.cluster is None and len(rows) and len(columns):
            return kdtree.KdTree(space, rows, columns, self.k)

    usual = planner.Plan._scan_pays
    precision = {"tree": None, "brute force": None, "float64 scan": np.float64}.get(
        name, np.float32
    )

    def scan_pays(self, rows, columns, dtype):
        return dtype is precision and usual(self, rows, columns, dtype)

    monkeypatch.setattr(planner.Plan, "_tree", tree)
    monkeypatch.setattr(planner.Plan, "_scan_pays", scan_pays)
    return name
