"""Rows of cells, one at a time or in blocks, wherever they come from."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from course_lib.files.cells import Cells

TOP_ROWS = 100
NEVER_CLOSED = 'a quotation mark (") is never closed. Is it stray, or was the file cut off?'

_BLOCK_CELLS = 200_000
_UNSEEN = "\ufeff\u200b\u200e\u200f"  # Marks of byte order, word breaks and direction.


class Row(NamedTuple):
    """The cells of one row, without the spaces around them, and the line where it starts."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def label(self) -> str:
        return next(filter(None, self.cells), "")


class Block(NamedTuple):
    """Many rows as columns. The misfits among them were cut or padded, so they also come whole."""

    lines: NDArray[np.integer]
    columns: list[Cells]
    misfits: list[Row]


@dataclass
class Source(ABC):
    """A text file or a sheet. Every error about it begins with its name."""

    name: str
    size: int
    sheet: str | None
    verbatim: bool = field(default=False, init=False)  # Cells are not tidied.
    notes: list[str] = field(default_factory=list, init=False)  # What was assumed to read it.
    stray_quotes: list[int] = field(default_factory=list, init=False)  # Their lines.

    @abstractmethod
    def rows(self) -> Iterator[Row]: ...

    @cached_property
    def top(self) -> list[Row]:
        return list(islice(self.rows(), TOP_ROWS))

    def blocks(self, header: Row, types: dict[int, str]) -> list[Block]:
        """Return some columns below a header. One of type "double" may still come as "string"."""
        rows, width = self.rows(), len(header.cells)
        batches = iter(lambda: list(islice(rows, _BLOCK_CELLS // width + 1)), [])
        return [as_block(batch, width, types) for batch in batches]

    def tidy(self, text: str) -> str:
        """Take out what nobody can see, and what text pasted from a web page is full of."""
        if self.verbatim:
            return text.removeprefix("\ufeff")
        for unseen in _UNSEEN:
            text = text.replace(unseen, "")
        return text.replace("\xa0", " ")

    def usual_decimal(self, mark: str) -> str | None:
        """Return the decimal mark if nothing shows it but a cell such as 1.234 with this mark."""
        return "."

    def check_quotes(self, end: float = math.inf) -> None:
        """Refuse a wrongly quoted cell of several lines. Among data, it has swallowed rows."""
        if (line := min(self.stray_quotes, default=end)) < end:
            raise self.error(NEVER_CLOSED, int(line))

    def place(self, line: int | None = None) -> str:
        name = f"{self.name}, sheet {self.sheet!r}" if self.sheet else self.name
        return f"{name}, {'row' if self.sheet else 'line'} {line}" if line else name

    def error(self, cause: str, line: int | None = None) -> ValueError:
        return ValueError(f"{self.place(line)}: {cause}")


def as_block(rows: list[Row], width: int, wanted: Iterable[int]) -> Block:
    padded = [row.cells + [""] * (width - len(row.cells)) for row in rows]
    columns = [Cells.of([cells[i] for cells in padded]) for i in wanted]
    misfits = [row for row in rows if len(row.cells) != width]
    return Block(np.array([row.line for row in rows], np.intc), columns, misfits)


def trimmed(header: Row, below: Iterable[Row]) -> Row:
    """Drop the empty cells at the end of a header that no row below it reaches."""
    cells, reached = list(header.cells), max((len(row.cells) for row in below), default=0)
    while len(cells) > reached and not cells[-1]:
        cells.pop()
    return Row(header.line, cells)


def misfit(cells: list[str], headings: list[str]) -> str | None:
    """Say why a row does not fit under its headings, if it does not."""
    if len(cells) == len(headings):
        return None
    counts = f"the row has {len(cells)} cells, but there are {len(headings)} headings."
    if any(cells[len(headings) :]):
        return f"{counts} A cell that contains the separator needs quotation marks around it."
    if len(cells) == 1 < len(headings) <= cells[0].count(",") + 1:
        return f"{counts} The line is one cell as a whole. Remove the quotation marks around it."
    # Where every line ends with a separator, a row that lost a cell still reaches the last heading.
    if any(headings[len(cells) :]) or (len(cells) < len(headings) and not cells[-1]):
        return f"{counts} Is a cell missing, or was the file cut off?"
    return None
