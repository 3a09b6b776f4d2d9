"""The points that no circle has caught yet, and which of them the next ring catches.

There are two ways to tell. Searching around a whole ring suits crowded circles, because caught
points drop out and most pairs are never looked at. But each search has a fixed cost, too high for
100,000 tiny rings. So once the pairs that remain within the radius are few, they are all listed
in one pass, and each later ring is only a look-up.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from math import isqrt
from typing import Self

import numpy as np

from course_lib.arrays import Floats, Indices
from course_lib.display import Progress
from course_lib.search.grid import Grid
from course_lib.search.questions import Search
from course_lib.search.spaces import SLACK, Normed, without_range_warnings

CHEAP_PAIRS = 2  # For each point: a list this short always pays.
PAIRS_PER_SEARCH = 3_000  # About how many pairs can be listed in the time of one search.
MOST_PAIRS, MOST_PAIRS_EACH = 1_500_000, 15  # The larger of these two caps the list's memory.
FIRST_SEARCHES, PATIENCE = 4, 1.4  # Listing is considered again after ever more searches.
CROWD = 1 / 8  # If the grid leaves this share of the points, it pays to measure from the start.
MIN_SAMPLE, SAMPLE_PER_ROOT = 100, 4


class Circles:
    """Hands out each point once. Use it in a ``with`` block. Rings are lists of indices."""

    def __init__(self, search: Search, radius: float) -> None:
        self._search, self._radius = search, radius
        # Equal points share a circle, so the first of them stands for all.
        self._original, earlier = search.duplicates
        self._equals: dict[int, list[int]] = defaultdict(list)
        repeats = np.flatnonzero(earlier)
        for point, original in zip(repeats.tolist(), self._original[repeats].tolist(), strict=True):
            self._equals[original].append(point)
        self._equals_of_start: list[int] = []
        self._flags = bytearray(earlier == 0)  # Python reads bytes faster than it reads arrays.
        self._free = np.frombuffer(self._flags, dtype=bool)
        self._progress = Progress("Growing", search.size - len(repeats))
        self._start = 0
        self._from_start: Floats | None = None
        self._searches, self._next_review = 0, 0.0
        self._listed: tuple[memoryview, memoryview] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._progress.__exit__(*error)

    def start_at(self, point: int) -> list[int]:
        """Catch one point, and return it as a ring."""
        original = point
        if self._equals:
            original = int(self._original[point])
            equals = [original, *self._equals.get(original, ())]
            self._equals_of_start = [each for each in equals if each != point]
        self._flags[original] = 0
        self._start, self._from_start = point, None
        return [point]

    def catch_around(self, ring: list[int]) -> list[int]:
        """Catch and return the free points that lie within the radius of any point of the ring."""
        if not self._equals:
            return self._catch(ring)
        caught = self._catch(list(set(self._original[ring].tolist())))
        caught += [equal for point in caught for equal in self._equals.get(point, ())]
        caught, self._equals_of_start = caught + self._equals_of_start, []
        return caught

    def _catch(self, ring: list[int]) -> list[int]:
        if self._listed is None and self._searches >= self._next_review:
            self._next_review = max(FIRST_SEARCHES, PATIENCE * self._searches)
            self._consider_listing(ring)
        if self._listed is None:
            return self._search_around(np.array(ring))
        (bounds, members), flags, caught = self._listed, self._flags, []
        for center in ring:
            for point in members[bounds[center] : bounds[center + 1]]:
                if flags[point]:
                    flags[point] = 0
                    caught.append(point)
        return caught

    def _search_around(self, ring: Indices) -> list[int]:
        nearby = self._grid.near(ring) if self._grid else np.arange(self._search.size)
        nearby = nearby[self._free[nearby]]
        if isinstance(space := self._search.space, Normed) and len(nearby) > CROWD * len(
            self._free
        ):
            nearby = self._in_reach(space, ring, nearby)
        caught = self._search.within(self._radius, ring, nearby)
        self._free[caught] = False
        self._progress.advance(len(ring))
        self._searches += 1
        return caught.tolist()

    @without_range_warnings
    def _in_reach(self, space: Normed, ring: Indices, nearby: Indices) -> Indices:
        """By the triangle inequality, a ring reaches only one radius farther from the start."""
        if self._from_start is None:
            self._from_start = space.length(self._measure_to_all(np.array([self._start]))[0])
        reach = SLACK * (self._from_start[ring].max() + space.length(self._radius))
        lengths = self._from_start[nearby]
        return nearby[(lengths <= reach) | (lengths == np.inf)]  # An overflow proves nothing.

    @cached_property
    def _measure_to_all(self) -> Callable[..., Floats]:
        return self._search.space.measurer(np.arange(self._search.size))

    @cached_property
    def _grid(self) -> Grid | None:
        space = self._search.space
        return Grid(space, self._radius) if isinstance(space, Normed) else None

    def _consider_listing(self, ring: list[int]) -> None:
        """List the circles of the ring and of the free points, if searching has cost as much."""
        among = np.sort(np.append(ring, np.flatnonzero(self._free)))
        worthwhile = CHEAP_PAIRS * len(among) + PAIRS_PER_SEARCH * (1 + self._searches)
        affordable = max(MOST_PAIRS, MOST_PAIRS_EACH * len(among))
        if self._likely_pairs(among) > min(worthwhile, affordable):
            return
        a, b = self._search.pairs(self._radius, among)
        size = self._search.size
        counts = np.bincount(a, minlength=size) + np.bincount(b, minlength=size)
        members = np.sort(np.concatenate([a * size + b, b * size + a])) % size
        self._listed = np.append(0, counts.cumsum()).data, members.data

    def _likely_pairs(self, among: Indices) -> float:
        """Scale up the count in a sample. Chance decides only the speed, never the result."""
        size = SAMPLE_PER_ROOT * isqrt(len(among)) + MIN_SAMPLE
        if len(among) <= size:
            return len(among) ** 2 / 2
        sample = np.sort(np.random.default_rng(self._searches).choice(among, size, replace=False))
        return len(self._search.pairs(self._radius, sample)[0]) * (len(among) / size) ** 2
