"""Which rows of a file are data: not titles, units, totals or footnotes."""

import math
import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

import numpy as np
from numpy.typing import NDArray

from course_lib.files.grid import Grid
from course_lib.files.numerals import MISSING, UNREADABLE, is_almost_number, is_number
from course_lib.files.rows import Row, Source, misfit
from course_lib.files.tables.header import first_filled, is_comment

_REMARK = re.compile(r"#\s|\*|(sources?|notes?|data from database|last updated)\s?:", re.I)
_UNITS = re.compile(r"[-–—]*|units?:?", re.I)
_SUMMARY = re.compile(
    r"(?i:average|avg|mean|median|st(an)?d(ard|\.)? ?dev(iation|\.)?|mittelwert|moyenne|promedio):?"
)
# The others could be names, so they count only beside one of the above, or a total.
_ANY_SUMMARY = re.compile(rf"{_SUMMARY.pattern}|(?i:(min|max)(imum)?|count|n|st?d|mode|range):?")
_TOTAL = re.compile(
    r"(?i:(.*[ (-])?((sub)?total[aes]?l?|sum|summe|(ins)?gesamt|totaal|suma|soma)([ :(].*)?"
    r"|all( .*)?|overall|world|итого|всего|合计|总计|合計):?"
)
_ONLY_TOTAL = re.compile(r"(?i:(grand |sub-?)?totals?:?)")
_ROUNDING = 1e-3  # A total of rounded values may differ from their sum by this share.
_TOO_MANY_FOR_CHANCE = 12  # Among fewer values, a row of data may happen to be the sum of the rest.


class Body(Grid):
    """The rows of data, and `notes` on other rows, by their line."""

    def __init__(self, source: Source, header: Row, types: dict, numeric: set[int]) -> None:
        super().__init__(source, header, types, f"{_TOTAL.pattern}|{_ANY_SUMMARY.pattern}|# .*")
        self._numeric, self.notes = numeric, dict[int, str]()
        rows = [row for row in self.doubtful if not self._is_remark(row)]
        rows = list(dropwhile(self._is_above_data, rows))
        footer = {row.line for row in self._footer(rows)}
        self._data = {row.line: row for row in rows if row.filled and row.line not in footer}
        self.keep_data(list(self._data.values()))
        if not len(self.lines):
            raise source.error("there are headings, but no rows below them.", header.line)
        for row in [*(row for row in source.top if row.line < header.line), *self.doubtful]:
            if row.filled and row.line not in self._data:
                self._note(row, "is not a row of data: {!r}")
            elif _ONLY_TOTAL.fullmatch(row.label):
                self._note(row, "is called {!r} but holds no sums, and is kept")
            elif self._is_lone(row) and len(header.cells) > 2:
                self._note(row, "has only {!r}, and is kept")

    def without_totals(self, values: list[NDArray[np.float64]]) -> list[NDArray[np.float64]]:
        """Drop the rows that hold sums of others, here and from each column's values."""
        called = (row for row in self._data.values() if _TOTAL.fullmatch(row.label))
        named = {int(self.lines.searchsorted(row.line)): row.label for row in called}
        last = [column[-1] for column in values]
        is_nameless = UNREADABLE not in last and np.isnan(last[first_filled(self.header)])
        if not (totals := _named_totals(named, values) or _unnamed_total(values, is_nameless)):
            return values
        for line in self.lines[totals].tolist():
            self.notes[line] = f"Line {line} is not a row of data: it holds the sums of others."
        self.keep(kept := ~np.isin(self.lines, self.lines[totals]))
        return [column[kept] for column in values]

    def _is_lone(self, row: Row) -> bool:
        return row.filled == 1 and len(self.header.cells) > 1 and not is_number(row.label)

    def _is_remark(self, row: Row) -> bool:
        is_footnote = self._is_lone(row) and bool(_REMARK.match(row.label))
        return is_footnote or is_comment(row) or row.cells == self.header.cells

    def _is_above_data(self, row: Row) -> bool:
        """Say whether a row is empty, holds units, or is the title of a table without headings."""
        if not self.header.line and (self._is_lone(row) or misfit(row.cells, self.header.cells)):
            return True
        if not "".join(row.cells).strip("-–—"):
            return True
        cells = [cell for i, cell in enumerate(row.cells) if i in self._numeric]
        left = row.cells[: first_filled(self.header) + 1]
        name = "".join(cell for i, cell in enumerate(left) if i not in self._numeric)
        is_nameless = bool(_UNITS.fullmatch(name)) and (row.filled > 1 or not row.cells[0])
        has_words = any(cell.lower() not in MISSING for cell in cells)
        return is_nameless and has_words and not any(map(is_almost_number, row.cells))

    def _footer(self, rows: list[Row]) -> Iterator[Row]:
        """Yield the footnotes that stand apart at the end, and rows such as "Mean" there."""

        def may_end(row: Row) -> bool:
            is_summary = _ANY_SUMMARY.fullmatch(row.label) or _ONLY_TOTAL.fullmatch(row.label)
            return not row.filled or self._is_lone(row) or bool(is_summary)

        ending = list(takewhile(may_end, reversed(rows)))[::-1]
        yield from filter(self._is_lone, dropwhile(lambda row: row.filled, ending))
        # A label that comes twice, as "average" may among "good" and "poor", is a class.
        labels = [row.label for row in rows if row.filled > 1]
        once = [row for row in ending if row.filled > 1 and labels.count(row.label) == 1]
        if any(_SUMMARY.fullmatch(row.label) or _ONLY_TOTAL.fullmatch(row.label) for row in once):
            yield from (row for row in once if _ANY_SUMMARY.fullmatch(row.label))

    def _note(self, row: Row, what: str) -> None:
        self.notes[row.line] = f"Line {row.line} {what.format(row.label[:60])}."


def _named_totals(named: dict[int, str], columns: list[NDArray[np.float64]]) -> list[int]:
    """Return the rows among {row: its label} that hold sums, of all rows or of a group."""
    if not named:
        return []
    rows, values = list(named), np.nan_to_num(np.array(columns), posinf=0)
    of_data = values.sum(axis=1) - values[:, rows].sum(axis=1)
    totals = []
    for before, row, after in zip([-1, *rows], rows, [*rows[1:], None], strict=False):
        is_plain, given = _ONLY_TOTAL.fullmatch(named[row]), values[:, row] != 0
        groups = [values[:, before + 1 : row], values[:, row + 1 : after]]
        sums = [of_data, *(g.sum(axis=1) for g in groups if g.shape[1] > (0 if is_plain else 1))]
        held = max(np.isclose(values[:, row], these, _ROUNDING, 0)[given].sum() for these in sums)
        if is_plain:  # Rates do not add up, and the rows may be only the largest of many.
            covers = all(abs(values[given, row]) >= abs(of_data[given]))
            is_total = held or (covers and of_data[given].any())
        else:
            is_total = held and 2 * held >= given.sum()
        totals += [row] if is_total else []
    return totals


def _unnamed_total(columns: list[NDArray[np.float64]], is_nameless: bool) -> list[int]:
    """Return the last or first row if all of it is sums, and that cannot be chance."""
    count = len(columns[0])
    for row in (count - 1, 0):
        given = [column for column in columns if 0 < abs(column[row]) < UNREADABLE]
        if all(math.isclose(2 * column[row], np.nansum(column)) for column in given):
            added = sum(np.count_nonzero(np.nan_to_num(column)) - 1 for column in given)
            if added > len(given) and ((is_nameless and row) or added >= _TOO_MANY_FOR_CHANCE):
                return [row]
    return []
