"""The rows below a header: plain ones in bulk, and the few doubtful ones one at a time."""

import math

import numpy as np
from numpy.typing import NDArray

from course_lib.files.cells import Cells
from course_lib.files.rows import Row, Source, misfit

_MOST_UNIT_ROWS = 3


class Grid:
    """Some columns of a table. A reader says which of the `doubtful` rows are data.

    Doubtful are the first few rows, those of another width, and those whose label is blank, alone,
    the heading again or a match for `suspect`. So is the row after each, to show what follows.
    """

    def __init__(self, source: Source, header: Row, types: dict, suspect: str = "") -> None:
        self.source, self.header = source, header
        lines, parts, misfits = zip(*source.blocks(header, types), strict=True)
        self.lines = np.concatenate(lines)
        self.columns = dict(zip(types, map(Cells.chain, zip(*parts, strict=True)), strict=True))
        self.corner = next((i for i, x in self.columns.items() if x.are_filled().any()), 0)
        whole = {row.line: row for rows in misfits for row in rows}
        odd = self._odd_labels(suspect) | (self.lines <= header.line + _MOST_UNIT_ROWS)
        odd[self.lines.searchsorted(list(whole))] = True
        self._doubted = odd | np.roll(odd, 1)
        texts = [cells.where(self._doubted).texts for cells in self.columns.values()]
        self.doubtful: list[Row] = []
        for line, *cells in zip(self.lines[self._doubted].tolist(), *texts, strict=True):
            read = dict(zip(types, cells, strict=True))
            row = whole.get(line) or Row(line, [read.get(i, "") for i in range(len(header.cells))])
            self.doubtful += [row] if line > header.line else []

    def keep_data(self, data: list[Row], end: float = math.inf) -> None:
        """Keep the plain rows above the line `end`, and these doubtful ones."""
        self.source.check_quotes(end)
        for row in data:
            if cause := misfit(row.cells, self.header.cells):
                raise self.source.error(cause, row.line)
        self._doubted[self.lines.searchsorted([row.line for row in data])] = False
        self.keep(~self._doubted & (self.lines < end))

    def keep(self, mask: NDArray[np.bool_]) -> None:
        self.lines = self.lines[mask]
        self.columns = {i: cells.where(mask) for i, cells in self.columns.items()}

    def _odd_labels(self, suspect: str) -> NDArray[np.bool_]:
        labels, heading = self.columns[self.corner], self.header.cells[self.corner]
        alone = np.full(len(labels), len(self.columns) > 1)
        for i, cells in self.columns.items():
            if i > self.corner and alone.any():
                alone &= ~cells.are_filled()
        odd = alone | ~labels.are_filled()
        if labels.is_text:
            odd |= labels.equal(heading) | (bool(suspect) and labels.match(suspect))
        return odd
