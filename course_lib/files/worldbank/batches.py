"""The rows of a data file, a few thousand at a time, with their numbers read."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from course_lib.files import numerals
from course_lib.files.rows import Row, misfit, split_rows
from course_lib.files.sources import lines_of
from course_lib.files.worldbank.headers import Header, read_header
from course_lib.files.worldbank.plain_block import NotPlain, PlainBlock, Skim

_BATCH_CELLS = 200_000
_THREADS = 2  # More would only wait for the one that reads the file.


class Batch(Protocol):
    """Rows and the values in them: value i is in row `rows[i]` and value column `columns[i]`."""

    lines: NDArray[np.intp]
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    values: NDArray[np.float64]

    def keys(self, column: int, otherwise: int) -> NDArray[Any]:
        """Return a key for each row's cell, or for another cell where that one is empty."""

    def cell(self, row: int, column: int) -> str: ...


def batches(header: Header, decimal: str | None, skim: Skim) -> Iterator[Batch]:
    """Yield plain blocks for as long as the file is plain, and then go on row by row."""
    source, line = header.source, header.row.line + 1
    blocks: Iterator[str] = source.blocks(progress=True)
    top = "".join(lines_of([next(blocks)])).split("\n", header.row.line)
    one_line = len(top) == line and top[-2].count('"') % 2 == 0
    if not one_line or source.delimiter != "," or decimal == ",":
        rows = split_rows(lines_of(chain(["\n".join(top)], blocks)), source.delimiter, source.error)
        yield from _row_batches(header, (row for row in rows if row.line >= line), decimal)
        return
    blocks = filter(None, chain(top[-1:], blocks))
    ahead: deque[tuple[str, Future[PlainBlock]]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool, suppress(NotPlain):
        while True:
            for block in islice(blocks, 2 * _THREADS - len(ahead)):
                ahead.append((block, pool.submit(PlainBlock, block, header, skim)))
            if not ahead:
                return
            batch = ahead[0][1].result()
            ahead.popleft()
            if decimal is None and np.any(batch.values % 1):
                decimal = "."
            batch.lines += line
            line += len(batch.lines)
            yield batch
    rest = lines_of(chain((block for block, _ in ahead), blocks))
    yield from _row_batches(header, split_rows(rest, ",", source.error, line), decimal)


def _row_batches(header: Header, rows: Iterator[Row], decimal: str | None) -> Iterator[Batch]:
    rows = _data_rows(header, rows)
    while some_rows := list(islice(rows, _BATCH_CELLS // len(header.row.cells) + 1)):
        batch = _RowBatch(some_rows, header, decimal)
        decimal = batch.decimal
        yield batch


def _data_rows(header: Header, rows: Iterator[Row]) -> Iterator[Row]:
    """Pass over empty rows and footers, and stop at any other table that is stacked below."""
    headings, after_break = header.row.cells, False
    code = next(iter(header.in_rows.values()))[0]
    for row in rows:
        filled = row.filled
        text = "".join(row.cells) if filled == 1 else ""
        is_remark = filled == 1 and (after_break or ":" in text or "：" in text)
        if not filled or is_remark or row.cells == headings:
            after_break = True
            continue
        may_be_header = after_break or row.cells[code : code + 1] == [headings[code]]
        if may_be_header and len((below := read_header(header.source, row)).roles) > 1:
            if below.values:
                cause = "a second table with other headings begins. Save it as a file of its own."
                raise header.source.error(cause, row.line)
            return
        if len(row.cells) != len(headings) and (fault := misfit(row.cells, headings)):
            if after_break and filled == 2 and not any(row.cells[2:]):
                continue  # The title of a second download, such as "Data Source, ...".
            raise header.source.error(fault, row.line)
        if len(row.cells) > 1 and not headings[-1] and any(row.cells[len(headings) - 1 :]):
            raise header.source.error("the row's last cell has no heading.", row.line)
        after_break = False
        yield row


class _RowBatch:
    def __init__(self, rows: list[Row], header: Header, decimal: str | None) -> None:
        self._cells = [row.cells for row in rows]
        self.lines = np.array([row.line for row in rows])
        source, wanted = header.source, list(header.values)
        cells = [row[column] for row in self._cells for column in wanted]
        try:
            self.decimal = decimal or numerals.find_decimal(cells, source.delimiter)
        except numerals.AmbiguousNumber as doubt:
            row = rows[cells.index(doubt.args[0]) // len(wanted)]
            raise source.error(doubt.cause, row.line) from None
        values = numerals.read_numbers(cells, self.decimal or ".").reshape(len(rows), len(wanted))
        for i, j in np.argwhere(values == numerals.UNREADABLE)[:1]:
            cell, heading = self._cells[i][wanted[j]], header.row.cells[wanted[j]]
            cause = numerals.not_a_number(cell, heading, self.decimal or ".")
            raise source.error(cause, rows[i].line)
        self.rows, self.columns = np.nonzero(~np.isnan(values))
        self.values = values[self.rows, self.columns]

    def keys(self, column: int, otherwise: int) -> NDArray[np.object_]:
        return np.array([row[column] or f" {row[otherwise]}" for row in self._cells], object)

    def cell(self, row: int, column: int) -> str:
        return self._cells[row][column]
