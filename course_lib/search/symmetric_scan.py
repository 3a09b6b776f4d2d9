"""Among the points themselves, estimate each pair once, and let it serve both of its ends.

Deal the points into blocks at random. Each block first meets itself, which gives its points their
limits. Then each pair of blocks shares one tile, and the limits fall as the tiles go by.
"""

import numpy as np

from course_lib.arrays import Indices
from course_lib.batches import ceil_divide, even_size, in_batches
from course_lib.search.estimates import Copies, Estimates
from course_lib.search.ranking import true_cells
from course_lib.search.scan import Scan
from course_lib.search.shortlist import Shortlist

BLOCK, BATCHES_PER_ROUND = 1_200, 32
GROUP = 8  # The rows of a tile that share their minima.


class SymmetricScan(Scan):
    """All the candidates are found at once, and then handed out block by block."""

    def __init__(self, estimates: Estimates, points: Copies, k: int) -> None:
        points = points[np.random.default_rng(0).permutation(len(points))]
        super().__init__(estimates, points, points, k)
        self.batch_size = even_size(len(points), BLOCK)

        def meet_itself(block: slice) -> Shortlist:
            return Scan(estimates, points[block], points[block], k).shortlist(slice(None), k)

        self._lists = in_batches(meet_itself, len(points), self.batch_size)
        count = len(self._lists)

        def meet_others(pairs: slice) -> None:
            """As if on a circle, each meets its neighbor, then the next but one, and so on."""
            for pair in range(pairs.start, pairs.stop):
                skipped, first = divmod(pair, count)
                self._meet(self._lists[first], self._lists[(first + 1 + skipped) % count])

        in_batches(meet_others, count * (count - 1) // 2, ceil_divide(count, BATCHES_PER_ROUND))

    def shortlist(self, batch: slice, k: int) -> Shortlist:
        return self._lists[batch.start // self.batch_size]

    def _meet(self, down: Shortlist, across: Shortlist) -> None:
        """Look only into the groups whose minimum is below the limit of some end."""
        count, width = ceil_divide(len(down.queries), GROUP), len(across.queries)
        # Group i is rows i, i + count, and so on. It goes by its highest limit, so they are alike.
        order = down.limits.argsort()
        order = np.concatenate([order[depth::GROUP] for depth in range(GROUP)])
        limits = np.full((GROUP, count), -np.inf, down.limits.dtype)
        limits.flat[: len(order)] = down.limits[order]

        tile = self.estimates.room("tile", GROUP * count, width)
        self.estimates.fill(tile[: len(order)], down.queries[order], across.queries)
        tile[len(order) :] = np.inf
        members, minima = tile.reshape(GROUP, -1), self.estimates.room("minima", count, width)
        members.min(axis=0, out=minima.ravel())
        highest = np.maximum(across.limits, limits.max(axis=0)[:, None])
        groups, columns = true_cells(minima < highest)
        values = members.take(groups * width + columns, axis=1)

        def below(bounds: np.ndarray) -> tuple[Indices, Indices, np.ndarray]:
            depths, hits = true_cells(values < bounds)
            rows = order[depths * count + groups[hits]]
            return rows, columns[hits], values.take(depths * len(groups) + hits)

        rows, places, found = below(across.limits[columns])
        across.add(places, down.queries.indices[rows], found)
        rows, places, found = below(limits.take(groups, axis=1))
        down.add(rows, across.queries.indices[places], found)
