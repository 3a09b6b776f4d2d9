"""Lines of text into rows of cells."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

_DELIMITERS = "\t;,|"  # A tie goes to the earlier, because commas also stand in text and numbers.
_MAX_BROKEN_LINES = 1_000


class Row(NamedTuple):
    """The cells of one row, without the spaces around them, and the line where it starts."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def find_delimiter(lines: list[str]) -> str:
    """Return the delimiter that gives the longest run of rows of one width.

    >>> find_delimiter(["Weights, in kg", "name;x", "A;1,5", "B;4,5"])
    ';'
    """

    def longest_run(delimiter: str) -> int:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            widths = [len(row) for row in rows if "".join(row).strip()]
        except csv.Error:
            return 0
        return max((len(list(run)) for width, run in groupby(widths) if width > 1), default=0)

    runs = {delimiter: longest_run(delimiter) for delimiter in _DELIMITERS}
    return max(runs, key=runs.__getitem__) if any(runs.values()) else ","


def split_rows(
    lines: Iterable[str],
    delimiter: str,
    error: Callable[[str, int], Exception],
    line: int = 1,
    prose: bool = False,
) -> Iterator[Row]:
    """Yield rows as `csv` reads them, and mend those with undoubled quotes inside a cell.

    The World Bank writes such rows. Only in `prose` may one run over several lines: among data,
    that would let a stray quote swallow the rows below it.

    >>> next(split_rows(['A,"the "Atlas" method, revised",3'], ",", ValueError))
    Row(line=1, cells=['A', 'the "Atlas" method, revised', '3'])
    """
    unread, taken, returned = iter(lines), list[str](), deque[str]()

    def feed() -> Iterator[str]:
        while text := returned.popleft() if returned else next(unread, ""):
            taken.append(text)
            yield text

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                yield Row(line, list(map(str.strip, cells)))
                line += len(taken)
                taken.clear()
            return
        except csv.Error:
            returned.extendleft(reversed(taken))
            taken.clear()
        mended = None
        for _ in zip(range(_MAX_BROKEN_LINES if prose else 1), feed(), strict=False):
            if mended := _split_loosely("".join(taken).removesuffix("\n"), delimiter):
                break
        if not mended:
            cause = 'a quotation mark (") is never closed. Is it stray, or was the file cut off?'
            raise error(cause, line)
        yield Row(line, mended)
        line += len(taken)
        taken.clear()


def _split_loosely(text: str, delimiter: str) -> list[str] | None:
    """Split a row in which a quote closes a cell only if no more of a sentence follows it."""
    mark = re.escape(delimiter)
    cell = re.compile(rf' *+(?:"(.*?)" *(?:{mark}(?! [^"])|\Z)|(?!")([^{mark}]*){mark}?)', re.S)
    cells, position = [], 0
    while position < len(text):
        if not (match := cell.match(text, position)):
            return None
        cells.append((match[2] if match[1] is None else match[1].replace('""', '"')).strip())
        position = match.end()
    return [*cells, ""] if text.endswith(delimiter) else cells


def misfit(cells: list[str], headings: list[str]) -> str | None:
    """Say why a row does not fit under its headings, if it does not."""
    counts = f"the row has {len(cells)} cells, but there are {len(headings)} headings."
    if any(cells[len(headings) :]):
        return f"{counts} A cell that contains the separator needs quotation marks around it."
    if any(headings[len(cells) :]):
        return f"{counts} Is a cell missing, or was the file cut off?"
    return None
