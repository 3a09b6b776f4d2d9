"""Which row of a file holds the headings."""

import re
from itertools import pairwise
from statistics import mode

import numpy as np

from course_lib.files.numerals import MISSING, is_number, read_number
from course_lib.files.rows import Row, Source, trimmed

YEAR = r"(?:1[6-9]|2[01])\d\d"

_JUDGED_ROWS = 12
_LONGEST_STEP = 10  # Between years that head columns, as in a census.
_NEAR_A_YEAR = (1_000, 3_000)
_PLAIN = re.compile(r"[-+.\deE;]+")
_FRACTION = re.compile(r"\.(?!\d{3}\b)0*[1-9]|\b0\.0*[1-9]")  # Not 1.234, and not 1.0.
_CREDIT = re.compile(r"((data )?sources?|notes?|title|units?|last updated?( date)?):?", re.I)
_OVER_NAMES = re.compile(
    r"(.*[ _])?(name|id|code|country|state|region|area|city|item|category|label)s?", re.I
)


def numeric_columns(top: list[Row]) -> set[int]:
    """Return the columns that hold mostly numbers, judging by the lower of these rows."""
    columns = zip(*_typical(top), strict=True)
    present = ([cell for cell in column if cell.lower() not in MISSING] for column in columns)
    return {i for i, cells in enumerate(present) if _mostly_numbers(cells)}


def measured_columns(top: list[Row]) -> list[int]:
    """Return the columns that begin with plain numbers, and show the decimal point."""
    columns = map(";".join, zip(*_typical(top), strict=True))
    return [
        i for i, text in enumerate(columns) if _PLAIN.fullmatch(text) and _FRACTION.search(text)
    ]


def choose_header(source: Source, numeric: set[int], line: int | None) -> Row:
    """Return the headings on this line, or find them. Line 0 means that there are none."""
    top = source.top
    if all(is_comment(row) or not row.filled for row in top):
        raise source.error("the file is empty, or holds only remarks.")
    typical = _typical(top)
    if line == 0:
        return Row(0, [f"column {number + 1}" for number in range(len(typical[0]))])
    if line is None:
        header = _find_header(source, numeric)
    elif not (header := next((row for row in top if row.line == line), Row(0, []))).filled:
        raise source.error(f"there are no headings on line {line!r}.")
    if line is None and len(header.cells) < len(typical[0]) - 1 and is_number(header.cells[0]):
        raise _no_headings(source, "this line is too short to hold the headings", header)
    # R's write.table puts no heading over the names of the rows.
    is_one_short = header.filled == len(header.cells) == len(typical[0]) - 1
    has_names = len({cells[0] for cells in typical}) == len(typical)
    if is_one_short and has_names and any(cells[-1] for cells in typical):
        below = (row for row in top if row.line > header.line and row.filled > 1)
        is_even = all(len(row.cells) == len(typical[0]) for row in below)
        if is_even and not _OVER_NAMES.fullmatch(header.cells[0]):
            return Row(header.line, ["", *header.cells])
    return trimmed(header, (row for row in top if row.line > header.line))


def is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and ":" in row.cells[0]


def first_filled(row: Row) -> int:
    return next((i for i, cell in enumerate(row.cells) if cell), 0)


def _typical(top: list[Row]) -> list[list[str]]:
    """Return some rows from well below the titles. A broken row must not bring its own width."""
    rows = [row.cells for row in top if row.filled > 1] or [row.cells for row in top if row.filled]
    lower = rows[len(rows) // 2 :][-_JUDGED_ROWS:]
    width = mode(map(len, lower)) if lower else 0
    return [cells for cells in lower if len(cells) == width]


def _mostly_numbers(cells: list[str]) -> bool:
    numbers = 0
    return any(2 * (numbers := numbers + is_number(cell)) >= len(cells) for cell in cells)


def _find_header(source: Source, numeric: set[int]) -> Row:
    """Return the first row that has a heading over every column of numbers."""
    rows = [row for row in source.top if row.filled and not is_comment(row)]
    corner = min(first_filled(row) for row in rows[len(rows) // 2 :])
    needed = sorted(numeric - {corner})  # The corner of a table is often blank.

    def over_numbers(row: Row) -> list[str]:
        return [row.cells[i] if i < len(row.cells) else "" for i in needed or numeric]

    def present(row: Row) -> list[str]:
        return [cell for cell in over_numbers(row) if cell.lower() not in MISSING]

    def is_words(row: Row) -> bool:
        return not any(is_number(cell) or cell.lower() in MISSING for cell in over_numbers(row))

    def is_years(row: Row) -> bool:
        lower = (cell for r in rows if r.line > row.line for cell in present(r))
        return _are_years(present(row)) and _head_columns(row, corner, present(row), list(lower))

    def is_data(row: Row) -> bool:
        return bool(present(row)) and all(map(is_number, present(row))) and not is_years(row)

    def beside_corner(row: Row) -> int:
        return row.filled + (row.cells[corner : corner + 1] == [""])

    fullest = max(rows, key=beside_corner)
    if not numeric:
        lower = (row.cells for row in rows if row.line > fullest.line)
        pairs = (pair for cells in lower for pair in zip(fullest.cells, cells, strict=False))
        again = {a for a, b in pairs if a and a == b}  # A heading does not come again below itself.
        if again and not any(row.cells == fullest.cells for row in rows if row is not fullest):
            raise _no_headings(source, f"{min(again)!r} looks like a value, not a heading", fullest)
        return fullest
    wide = [row for row in rows if all(over_numbers(row)) and (needed or row.filled > 1)]
    header = (wide or rows)[0]
    for above, below in pairwise(wide or rows):
        # Lines such as "Source, Eurostat" are as wide as a narrow table, but stand apart from it.
        apart = any(not r.filled and above.line < r.line < below.line for r in source.top)
        credit = above.filled == 2 and _CREDIT.fullmatch(above.cells[0]) and is_years(below)
        if apart and (credit or is_words(below)):
            header = below
        elif credit:
            raise source.error(
                "the headings could be on this line or the next. "
                f"Pass header={above.line} or header={below.line}.",
                above.line,
            )
        if any(map(is_number, over_numbers(below))) and not is_words(above):
            break
    if is_words(header) and len(set(over_numbers(header))) < len(over_numbers(header)):
        # "Sales, Sales" only groups the real headings, if years stand below it.
        return next(filter(is_years, [row for row in rows if row.line > header.line][:1]), header)
    if is_data(header):  # Then the headings, if there are any, have a blank among them.
        higher = [row for row in rows if row.line < header.line and beside_corner(row) > 1]
        header = max(reversed(higher), key=beside_corner, default=header)
    if is_data(header) and any(header.cells[corner : corner + 1]):
        raise _no_headings(source, "there are numbers where the headings should be", header)
    return header


def _are_years(cells: list[str]) -> bool:
    return bool(cells) and all(re.fullmatch(YEAR, cell) for cell in cells)


def _head_columns(row: Row, corner: int, years: list[str], lower: list[str]) -> bool:
    """Say whether these years are headings, and not just values like the ones below them."""
    steps = np.diff(list(map(int, years)))
    in_order = len(steps) > 0 and (all(steps > 0) or all(steps < 0))
    if (in_order and max(abs(steps)) <= _LONGEST_STEP) or _OVER_NAMES.fullmatch(row.cells[corner]):
        return not _are_years(lower)
    low, high = _NEAR_A_YEAR
    return not any(low <= read_number(cell, ".") <= high for cell in lower)


def _no_headings(source: Source, cause: str, row: Row) -> ValueError:
    advice = f"Pass header={row.line} if these are the headings, or header=0 if the table has none."
    return source.error(f"{cause}. {advice}", row.line)
