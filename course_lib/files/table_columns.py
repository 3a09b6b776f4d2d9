"""A table's columns, and whether each holds numbers, identifiers or words."""

import re
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from course_lib.files import numerals, table_layout
from course_lib.files.rows import Row
from course_lib.files.sources import Source

TOP_ROWS = 100

_EXACT_DIGITS = 15  # A float cannot tell longer whole numbers apart.
_ID = re.compile(r"(?i:(.*[ _.])?id|zip( ?code)?|post(al )?code)|.*[a-z](ID|Id)")
_FIRST_ID = re.compile(r"|#|no\.?|nr\.?|index|row|name|code|sample|unnamed: 0", re.I)
_WITH_UNIT = re.compile(r"(.*\d)(?: ([^\W\d]\S{0,7})| ?(°[CF]?|[kcm]?[gm]))")


class Columns:
    """The cells of a table, column by column."""

    def __init__(self, source: Source, header_line: int | None, notes: list[str]) -> None:
        self.source, self.notes = source, notes
        rows = source.rows(progress=True)
        top = list(islice(rows, TOP_ROWS))
        self.numeric = table_layout.numeric_columns(top)
        if header_line is None:
            header = table_layout.find_header(source, top, self.numeric)
        elif header_line == 0:
            width = max(len(row.cells) for row in top)
            header = Row(0, [f"column {number + 1}" for number in range(width)])
        elif not (header := next((r for r in top if r.line == header_line), Row(0, []))).filled:
            raise source.error(f"there are no headings on line {header_line!r}.")
        self.written = [normalize("NFC", " ".join(cell.split())) for cell in header.cells]
        self.headings = _distinct(self.written)
        self._store(table_layout.body(source, chain(top, rows), header, self.numeric, notes))
        if not self.lines:
            raise source.error("there are headings, but no rows below them.", header.line)

    def _store(self, rows: Iterator[Row]) -> None:
        # A string for each cell would take ten times the memory of these joined runs.
        self.lines = array("q")
        self._runs: list[list[str]] = [[] for _ in self.headings]
        while batch := list(islice(rows, 500)):
            lines, cells = zip(*batch, strict=True)
            self.lines.extend(lines)
            for runs, run in zip(self._runs, zip(*cells, strict=True), strict=True):
                runs.append("\0".join(run))

    def cells(self, index: int) -> list[str]:
        return "\0".join(self._runs[index]).split("\0")

    def find_decimal(self, skip: list[str]) -> str:
        kept = [i for i, heading in enumerate(self.headings) if heading not in skip]
        # Columns that begin with numbers speak first, so that a stray "3,5" among words cannot.
        for voters in (sorted(set(kept) & set(self.numeric)), kept):
            try:
                cells = chain.from_iterable(_without_unit(self.cells(i))[0] for i in voters)
                if decimal := numerals.find_decimal(cells, self.source.delimiter):
                    return decimal
            except numerals.AmbiguousNumber as doubt:
                columns = (_without_unit(self.cells(i))[0] for i in voters)
                row = next(
                    cells.index(doubt.args[0]) for cells in columns if doubt.args[0] in cells
                )
                raise self.source.error(doubt.cause, self.lines[row]) from None
        return "."

    def is_identifier(self, index: int, cells: list[str]) -> bool:
        """Say whether a column's digits name things, so that their differences mean nothing."""
        heading = self.written[index]
        is_first = not any(self.written[:index])
        named_so = _ID.fullmatch(heading) and len(heading) > 2
        counted = heading.lower() == "id" or (is_first and _FIRST_ID.fullmatch(heading))
        if not (any(cells) and all(cell.isdigit() or not cell for cell in cells)):
            return False
        digits = len(cells[0]) if len(set(map(len, cells))) == 1 else 0
        serial = digits > _EXACT_DIGITS or (digits > 2 and min(cells)[0] == "0")
        found = bool(named_so or serial or (counted and len(set(cells)) == len(cells)))
        if found and not is_first:
            self.notes.append(f"The column {heading!r} holds identifiers, and is kept as text.")
        return found

    def numbers(self, index: int, cells: list[str], decimal: str) -> NDArray[np.float64] | None:
        """Return a column's values, or None if it is text."""
        heading = self.headings[index]
        bare, unit = _without_unit(cells)
        values = numerals.read_numbers(bare, decimal)
        unread = np.flatnonzero(values == numerals.UNREADABLE).tolist()
        if not unread:
            self._check_one_scale(index, cells, values)
            self.notes += [f"The column {heading!r} is in {unit}."] if unit else []
            return values
        cell, line = cells[unread[0]], self.lines[unread[0]]
        present = [cell for cell in bare if cell.lower() not in numerals.MISSING]
        words = {cell for cell in set(present) if not numerals.is_almost_number(cell)}
        # "No reply" may fill most of a column of numbers, but it is only one word.
        seems_numeric = 2 * len(words) <= len(set(present)) or (
            2 * sum(cell in words for cell in present) <= len(present)
        )
        if seems_numeric and any(map(numerals.is_number, present)):
            advice = f"If the column holds labels, pass text=[{heading!r}]."
            first_row = (runs[0].partition("\0")[0] for runs in self._runs)
            if unread[0] == 0 and not any(map(numerals.is_almost_number, first_row)):
                advice += f" If this line holds the headings, pass header={line}."
            cause = numerals.not_a_number(cell, heading, decimal)
            raise self.source.error(f"{cause} {advice}", line)
        if seems_numeric or (index and np.isfinite(values).any()):
            self.notes.append(f"The column {heading!r} is text, as line {line} has {cell[:60]!r}.")
        return None

    def _check_one_scale(self, index: int, cells: list[str], values: NDArray[np.float64]) -> None:
        """Refuse $5 beside €5, and 50% beside 0.6, which may be 0.6% or 60%."""
        joined, heading = " ".join(cells), self.headings[index]
        if "%" in joined:
            for row in np.flatnonzero((values != 0) & (abs(values) <= 1)).tolist():
                if "%" not in cells[row]:
                    cause = f"{cells[row]!r} in the column {heading!r} stands among percentages."
                    raise self.source.error(f"{cause} Write it with % too.", self.lines[row])
        if "$" in joined or not joined.isascii():
            signs = [(row, s) for row, c in enumerate(cells) for s in numerals.CURRENCY.findall(c)]
            for row, sign in signs:
                if sign != signs[0][1]:
                    cause = f"the column {heading!r} has both {signs[0][1]} and {sign}."
                    raise self.source.error(f"{cause} Convert to one currency.", self.lines[row])


def _distinct(headings: list[str]) -> list[str]:
    """Give a blank or repeated heading the number of its column."""
    found: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        heading = heading or f"column {number}"
        while heading in found:
            heading += f" (column {number})"
        found[heading] = None
    return list(found)


def _without_unit(cells: list[str]) -> tuple[list[str], str]:
    """Take off a unit, as in "12 kg", if every value has the same one."""
    present = (cell for cell in cells if cell.lower() not in numerals.MISSING)
    if match := _WITH_UNIT.fullmatch(next(present, "")):
        unit = match[2] or match[3]
        if numerals.is_number(match[1]) and all(cell.endswith(unit) for cell in present):
            return [cell.removesuffix(unit).strip() for cell in cells], unit
    return cells, ""
