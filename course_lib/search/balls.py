"""Split a search into small ones, by the triangle inequality.

Gather the queries into balls around a few centers. A query at r from its center, whose answer
lies within d of it, needs only the points within r + d of that center. If the points form groups,
that leaves out most of them. A small search can also be centered on its own queries, so its
estimates stay precise however tight the groups are.
"""

from collections import defaultdict
from math import isqrt
from typing import NamedTuple

import numpy as np

from course_lib.arrays import Floats, Indices
from course_lib.batches import in_batches
from course_lib.search.estimates import Copies, Estimates, sample
from course_lib.search.scan import Scan
from course_lib.search.spaces import SLACK, Normed

MAX_BALLS, MIN_BALL_SIZE = 512, 8
PROBES = 32  # The queries and points that show whether splitting is worth a try.
MIN_FITTING_SHARE = 0.4  # Taking fewer rows out of the common search only spoils its symmetry.
DEPTH_STRIDE = 53  # Each of k samples takes one point in this many, to show how dense they are.
# What a separate search costs, in the time of one estimate: in all, and for each of its points.
JOB_COST, COLUMN_COST = 300_000, 100
# The common search cannot tell apart the points of a ball this tight, and measures them all.
TIGHT, EXACT_COST = 0.003, 200
MAX_BLUR = 0.001  # A ball gets its own estimates if the error margin is this share of its reach.
MAX_COST_SHARE = 0.4  # A job that saves less is better off in the common search.


class Job(NamedTuple):
    """The places of some queries, and a bit for each column that may hold their answers."""

    rows: Indices
    bits: bytes
    pairs: int
    is_blurred: bool  # The common estimates are too rough for it, so it needs its own.

    @property
    def columns(self) -> Indices:
        return np.flatnonzero(np.unpackbits(np.frombuffer(self.bits, np.uint8)).view(bool))


def split(estimates: Estimates, k: int, radius: float | None) -> tuple[list[Job], Copies]:
    """Split a search for the k nearest, or within a radius. Return jobs, and the rows left over."""
    space, rows, columns = estimates.space, estimates.rows, estimates.columns
    side = isqrt(len(rows) * len(columns))  # That of a square search of the same size.
    count = min(isqrt(side), len(rows) // MIN_BALL_SIZE, MAX_BALLS)
    centers = rows[sample(np.arange(len(rows)), max(1, count))]
    # A ball that reaches half of the points saves nothing.
    probed = space.measurer(sample(columns.indices, PROBES))(centers.indices)
    too_far = space.length(np.sort(probed, axis=1)[:, PROBES // 2]) / SLACK
    too_far[too_far == np.inf] = 0  # Distances that overflowed are all tied, however long they are.

    def reach(offsets: Floats, depths: Floats) -> Floats:
        """A center has k points within its depth, so a query has k within that plus its offset."""
        return SLACK * (offsets + (offsets + depths if radius is None else space.length(radius)))

    queries = Normed(space.queries, space.queries, space.formula)
    probed = queries.measurer(centers.indices)(sample(rows.indices[::-1], PROBES))
    offsets = space.length(probed.min(axis=1))
    if np.mean(reach(offsets, offsets) < too_far[probed.argmin(axis=1)]) < MIN_FITTING_SHARE:
        return [], rows

    ball = _likeliest(Scan(estimates, rows, centers))
    depths = _depths(estimates, centers, k) if radius is None else np.zeros(len(centers))
    reaches = reach(space.length(queries.pairs(rows.indices, centers.indices[ball])), depths[ball])
    fits = reaches < too_far[ball]
    radii = np.zeros(len(centers))
    np.maximum.at(radii, ball[fits], reaches[fits])
    tight = radii < TIGHT * too_far
    blurred = estimates.margin(centers, 0) > MAX_BLUR * estimates.of_length(radii)

    jobs, sizes = [], np.bincount(ball[fits], minlength=len(centers))
    left_over = np.ones(len(rows), dtype=bool)
    for bits, numbers in _by_columns(Scan(estimates, centers, columns), radii).items():
        size, width = int(sizes[numbers].sum()), int.from_bytes(bits).bit_count()
        saved = MAX_COST_SHARE * len(columns) + EXACT_COST * width * tight[numbers].all()
        if JOB_COST + width * (size + COLUMN_COST) < size * saved:
            chosen = np.zeros(len(centers), dtype=bool)
            chosen[numbers] = True
            members = np.flatnonzero(chosen[ball] & fits)
            left_over[members] = False
            jobs.append(Job(members, bits, size * width, any(blurred[numbers])))
    if np.mean(~left_over) < MIN_FITTING_SHARE:
        return [], rows
    return jobs, rows[np.flatnonzero(left_over)]


def _likeliest(scan: Scan) -> Indices:
    """Estimates are enough: a poor choice costs time, and changes no answer."""
    found = in_batches(scan.likeliest, len(scan.rows), scan.batch_size)
    return np.concatenate([places for places, _ in found])


def _depths(estimates: Estimates, centers: Copies, k: int) -> Floats:
    """A length within which each center has k points: the likeliest of each of k samples."""
    distances = []
    for start in range(k):
        some = estimates.columns[start :: max(k, DEPTH_STRIDE)]
        near = some.indices[_likeliest(Scan(estimates, centers, some))]
        distances.append(estimates.space.pairs(centers.indices, near))
    return estimates.space.length(np.max(distances, axis=0))


def _by_columns(scan: Scan, radii: Floats) -> dict[bytes, list[int]]:
    """Return {a bit for each column in reach: balls}. Those of one group share their columns."""

    def cover(batch: slice) -> np.ndarray:
        close = np.hstack([mask for _, mask in scan.maybe_within(batch, radii[batch])])
        return np.packbits(close, axis=1)

    balls = defaultdict(list)
    for number, bits in enumerate(np.vstack(in_batches(cover, len(scan.rows), scan.batch_size))):
        balls[bits.tobytes()].append(number)
    return balls
