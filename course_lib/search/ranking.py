"""Sort rows of distances, with ties in order of position, faster than a stable sort does.

Floats that are not negative have the same order as their bits read as integers, with NaN last.
"""

import numpy as np

from course_lib.arrays import Floats, Indices

_LAST = np.iinfo(np.int64).max
NARROW, FEW_CELLS = 16, 1000  # numpy's stable sort is quickest for such a block.
MANY_CELLS = 200_000
FEW_PICKS = 24  # Picking this many minima, and one for each NARROW columns, beats a sort.


def smallest(block: Floats, k: int) -> tuple[Floats, Indices]:
    """Return the k smallest values in each row, and their positions."""
    width = block.shape[1]
    if width <= NARROW or block.size <= FEW_CELLS:
        order = block.argsort(axis=1, kind="stable")[:, :k]
    else:
        bits = block.view(np.int64) & _LAST  # Without the sign, -0.0 equals 0.0.
        few = k <= min(FEW_PICKS, width // NARROW)
        order = _picked(bits, k) if few else _sorted(bits)[:, :k]
    return along_rows(block, order), order


def along_rows(table: np.ndarray, positions: Indices) -> np.ndarray:
    """Pick `positions[i]` from row i, as `take_along_axis` does at a third of this speed."""
    return table.take(positions + np.arange(len(table))[:, None] * table.shape[1])


def true_cells(mask: np.ndarray) -> tuple[Indices, Indices]:
    """The row and column of each true cell, as `nonzero` gives them at a tenth of this speed."""
    cells = mask.ravel()
    if len(cells) < MANY_CELLS:
        places = cells.nonzero()[0]
    else:  # Large masks are mostly false, so pass over eight cells at a time.
        words = cells[: (whole := len(cells) // 8 * 8)].view(np.uint64)
        used = np.flatnonzero(words != 0)
        hits = np.flatnonzero(words[used].view(bool))
        places = np.append(used[hits >> 3] * 8 + (hits & 7), whole + np.flatnonzero(cells[whole:]))
    rows = places // mask.shape[1]
    return rows, places - rows * mask.shape[1]


def _picked(bits: np.ndarray, k: int) -> Indices:
    """Take the smallest of each row k times over. That spoils the table."""
    rows, order = np.arange(len(bits)), np.empty((len(bits), k), dtype=np.intp)
    for place in range(k):
        order[:, place] = bits.argmin(axis=1)
        bits[rows, order[:, place]] = _LAST
    return order


def _sorted(bits: np.ndarray) -> Indices:
    """Write each position over its value's last bits, so that a plain sort carries it along."""
    last_bits = (1 << bits.shape[1].bit_length()) - 1
    order = np.bitwise_and(bits, ~last_bits, order="C")
    order |= np.arange(bits.shape[1])
    order.sort(axis=1)
    order &= last_bits
    # Values that differ only in those bits may have come out in the wrong order.
    ranked = along_rows(bits, order)
    wrong = np.flatnonzero((ranked[:, 1:] < ranked[:, :-1]).any(axis=1))
    order[wrong] = along_rows(order[wrong], ranked[wrong].argsort(axis=1, kind="stable"))
    return order
