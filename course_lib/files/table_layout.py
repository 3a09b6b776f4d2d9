"""Where the table is in a file: below its titles, and above its footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import mode

import numpy as np
from numpy.typing import NDArray

from course_lib.files.numerals import MISSING, is_almost_number, is_number
from course_lib.files.rows import Row, misfit
from course_lib.files.sources import Source

_YEAR = re.compile(r"(1[6-9]|2[01])\d\d")
_REMARK = re.compile(r"#\s|\*|(sources?|notes?|data from database|last updated)\s?:", re.I)
_CREDIT = re.compile(r"((data )?sources?|notes?|title|units?|last updated?( date)?):?", re.I)
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?", re.I)
_SUMMARY = re.compile(
    r"(sum|average|avg|mean|median|st(an)?d(ard|\.)? ?dev(iation|\.)?|summe|gesamt|mittelwert"
    r"|moyenne|promedio):?",
    re.I,
)
# These could be names, so they count only beside one of the above.
_BESIDE_SUMMARY = re.compile(r"(min|max|minimum|maximum|count|n|sd|std|mode|range):?", re.I)
_NOT_JUST_A_NAME = re.compile(
    "|".join(["#", _TOTAL.pattern, _SUMMARY.pattern, _BESIDE_SUMMARY.pattern]), re.I
)
_UNITS = re.compile(r"[-–—]*|units?:?", re.I)


def numeric_columns(top: list[Row]) -> list[int]:
    """Return the columns that hold mostly numbers, judging by the lower of these rows."""
    rows = [row.cells for row in top if row.filled > 1] or [row.cells for row in top if row.filled]
    lower = rows[len(rows) // 2 :][-12:]
    widths = [len(cells) for cells in lower]  # A broken row must not bring a column of its own.
    columns = zip(*(cells for cells in lower if len(cells) == mode(widths)), strict=True)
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

    def is_years(row: Row) -> bool:
        """Say whether the row has years, above numbers of some other kind."""
        cells = [cell for cell in over_numbers(row) if cell.lower() not in MISSING]
        lower = [c for r in rows if r.line > row.line for c in over_numbers(r) if is_number(c)]
        return bool(cells) and _are_years(cells) and not (lower and _are_years(lower))

    def is_data(row: Row) -> bool:
        cells = [cell for cell in over_numbers(row) if cell.lower() not in MISSING]
        return bool(cells) and all(map(is_number, cells)) and not is_years(row)

    if not numeric:
        return fullest
    wide = [row for row in rows if all(over_numbers(row)) and (needed or row.filled > 1)]
    header = (wide or rows)[0]
    for above, below in pairwise(wide or rows):
        # Lines such as "Source, Eurostat" are as wide as a narrow table, but stand apart from it.
        apart = any(not r.filled and above.line < r.line < below.line for r in top)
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
        higher = [row for row in rows if row.line < header.line and row.filled > 1]
        header = max(higher, key=lambda row: row.filled, default=header)
    if not is_data(header) or not any(header.cells[corner : corner + 1]):
        return header
    raise source.error(
        f"there are numbers where the headings should be. Pass header={header.line} if these are "
        "the headings, or header=0 if the table has none.",
        header.line,
    )


def body(
    source: Source, rows: Iterable[Row], header: Row, numeric: list[int], notes: list[str]
) -> Iterator[Row]:
    """Yield the rows of data, all as wide as the header, and note every other row."""
    width = len(header.cells)
    for row in _data_rows(rows, header, numeric, notes):
        if len(row.cells) != width:
            if cause := misfit(row.cells, header.cells):
                raise source.error(cause, row.line)
            row = Row(row.line, (row.cells + [""] * width)[:width])
        yield row


def _data_rows(
    rows: Iterable[Row], header: Row, numeric: list[int], notes: list[str]
) -> Iterator[Row]:
    width, corner = len(header.cells), _first_filled(header)
    held: list[Row] = []  # Rows that belong to the table only if more of it follows.
    labels = Counter[str]()
    after_break = begun = has_total = False
    for row in rows:
        if begun and not held and _is_ordinary(row.cells) and row.cells != header.cells:
            after_break = False
            yield row
            continue
        if row.line == header.line or not (filled := row.filled):
            after_break = row.line != header.line
            continue
        lone = filled == 1 and width > 1 and not is_number("".join(row.cells))
        label = next(filter(None, row.cells))
        has_total |= (is_total := bool(_TOTAL.fullmatch(label)))
        if (
            row.line < header.line
            or row.cells == header.cells
            or _is_comment(row)
            or is_total
            or (lone and _REMARK.match("".join(row.cells)))
            or (not begun and _is_units(row, corner, numeric))
        ):
            notes.append(_left_out(row))
        elif lone and after_break:
            held.append(row)
        elif not lone and (_SUMMARY.fullmatch(label) or _BESIDE_SUMMARY.fullmatch(label)):
            held.append(row)
            labels[label] += 1
        else:
            if lone and width > 2:
                notes.append(f"Line {row.line} has only {''.join(row.cells)[:60]!r}, and is kept.")
            yield from held
            yield row
            held, after_break, begun = [], False, True

    # A label that comes twice, as "average" may among "good" and "poor", is a class.
    last = {row.line: row.cells[_first_filled(row)] for row in held if row.filled > 1}
    once = {line: label for line, label in last.items() if labels[label] == 1}
    summaries = once if has_total or any(map(_SUMMARY.fullmatch, once.values())) else {}
    for row in held:
        if row.filled == 1 or row.line in summaries:
            notes.append(_left_out(row))
        else:
            yield row


def _is_ordinary(cells: list[str]) -> bool:
    """Recognize most rows of data at a glance, which spares a long table the other questions."""
    return len(cells) > 1 and bool(cells[0] and cells[-1]) and not _NOT_JUST_A_NAME.match(cells[0])


def _is_units(row: Row, corner: int, numeric: list[int]) -> bool:
    """Say whether a row has no name and no numbers, but words or dashes where numbers belong."""
    cells = [cell for i, cell in enumerate(row.cells) if i in numeric]
    only_dashes = not "".join(row.cells).strip("-–—")
    has_words = only_dashes or any(cell.lower() not in MISSING for cell in cells)
    name = "".join(cell for i, cell in enumerate(row.cells[: corner + 1]) if i not in numeric)
    is_nameless = bool(_UNITS.fullmatch(name)) and (row.filled > 1 or not row.cells[0])
    return has_words and is_nameless and not any(map(is_almost_number, row.cells))


def is_sum_of_the_rest(values: NDArray[np.float64]) -> bool:
    """Say whether the last row is what a spreadsheet's AutoSum leaves below the others."""
    present = ~np.isnan(values[-1])
    sums = np.nansum(values[:-1, present], axis=0)
    return len(values) > 2 and bool(sums.any()) and np.allclose(values[-1, present], sums, atol=0)


def _are_years(cells: Iterable[str]) -> bool:
    return all(map(_YEAR.fullmatch, cells))


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and ":" in row.cells[0]


def _first_filled(row: Row) -> int:
    return next((i for i, cell in enumerate(row.cells) if cell), 0)


def _left_out(row: Row) -> str:
    return f"Line {row.line} is not a row of data: {row.cells[_first_filled(row)][:60]!r}."
