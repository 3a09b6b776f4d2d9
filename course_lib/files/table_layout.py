"""Where the table is in a file: below its titles, and above its footnotes."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from course_lib.files.numerals import MISSING, is_number
from course_lib.files.rows import Row, misfit
from course_lib.files.sources import Source

_YEAR = re.compile(r"(1[6-9]|2[01])\d\d")
_REMARK = re.compile(r"#\s|\*|(sources?|notes?|data from database|last updated)\s?:", re.I)
_SUMMARY = re.compile(r"(grand )?totals?:?|sum|average|mean|summe|gesamt|moyenne|promedio", re.I)


def numeric_columns(top: list[Row]) -> list[int]:
    """Return the columns that hold mostly numbers, judging by the lower of these rows."""
    rows = [row.cells for row in top if row.filled > 1] or [row.cells for row in top if row.filled]
    columns = zip_longest(*rows[len(rows) // 2 :][-12:], fillvalue="")
    present = ([cell for cell in column if cell.lower() not in MISSING] for column in columns)
    return [
        i for i, cells in enumerate(present) if 2 * sum(map(is_number, cells)) >= len(cells) > 0
    ]


def find_header(source: Source, top: list[Row], numeric: list[int]) -> Row:
    """Return the first row that has a heading over every column of numbers."""
    rows = [row for row in top if row.filled and not _is_comment(row)]
    if not rows:
        raise source.error("there is no table in this file.")
    fullest = max(rows, key=lambda row: row.filled)
    corner = min(_first_filled(row) for row in rows[len(rows) // 2 :])
    needed = [i for i in numeric if i != corner]  # The corner of a table is often blank.

    def over_numbers(row: Row) -> list[str]:
        return [row.cells[i] if i < len(row.cells) else "" for i in needed or numeric]

    def is_words(row: Row) -> bool:
        return not any(is_number(cell) or cell.lower() in MISSING for cell in over_numbers(row))

    if not numeric:
        return fullest
    wide = [row for row in rows if all(over_numbers(row)) and (needed or row.filled > 1)]
    header = (wide or rows)[0]
    for above, below in pairwise(wide or rows):
        # Lines such as "Source, Eurostat" are as wide as a narrow table, but stand apart from it.
        if is_words(below) and any(not r.filled and above.line < r.line < below.line for r in top):
            header = below
        if any(map(is_number, over_numbers(below))) and not is_words(above):
            break
    cells = [cell for cell in over_numbers(header) if cell.lower() not in MISSING]
    if not all(map(is_number, cells)) or all(map(_YEAR.fullmatch, cells)):
        return header
    if higher := [row for row in rows if row.line < header.line and row.filled > 1]:
        return max(higher, key=lambda row: row.filled)
    if not header.cells[corner]:
        return header
    raise source.error(
        f"there are numbers where the headings should be. Pass header={header.line} if these are "
        "the headings, or header=0 if the table has none.",
        header.line,
    )


def body(source: Source, rows: Iterable[Row], header: Row, notes: list[str]) -> Iterator[Row]:
    """Yield the rows of data, all as wide as the header, and note every other row."""
    width, corner = len(header.cells), _first_filled(header)
    held: list[Row] = []  # Rows that belong to the table only if more of it follows.
    after_break = False
    for row in rows:
        filled = row.filled
        lone = filled == 1 and width > 1 and not is_number("".join(row.cells))
        if not filled:
            after_break = True
        elif (
            row.line < header.line
            or (lone and _REMARK.match("".join(row.cells)))
            or (row.line > header.line and (row.cells == header.cells or _is_comment(row)))
        ):
            notes.append(_left_out(row))
        elif row.line == header.line:
            after_break = False
        elif (lone and after_break) or (filled > 1 and _is_summary(row, corner)):
            held.append(row)
        else:
            for line, cells in (*held, row):
                if len(cells) != width:
                    if cause := misfit(cells, header.cells):
                        raise source.error(cause, line)
                    cells = (cells + [""] * width)[:width]
                yield Row(line, cells)
            held, after_break = [], False
    notes += map(_left_out, held)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and ":" in row.cells[0]


def _is_summary(row: Row, corner: int) -> bool:
    return any(map(_SUMMARY.fullmatch, row.cells[: corner + 1]))


def _first_filled(row: Row) -> int:
    return next((i for i, cell in enumerate(row.cells) if cell), 0)


def _left_out(row: Row) -> str:
    return f"Line {row.line} is not a row of data: {row.cells[_first_filled(row)][:60]!r}."
