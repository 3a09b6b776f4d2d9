"""Spreadsheets, as CSV files in which text can never act as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from charset_normalizer import from_bytes

_FORMULA = re.compile(r"(?!-$|-\d+([.,]\d+)?$)(\s*[=+\-@]|[\t\r])")


def sheet_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """
    >>> sheet_bytes([["=1+1", -2, None]])
    b"'=1+1,-2,\\r\\n"
    """
    file = io.StringIO()
    for row in rows:
        cells = ("" if cell is None else str(cell) for cell in row)
        csv.writer(file).writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
    text = file.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark.


def read_sheet(path: Path) -> list[list[str]]:
    """The rows that hold anything, all of one length, with `sheet_bytes`' apostrophes removed."""
    match = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise ValueError(f'{path} cannot be read as text. Save it as "CSV UTF-8".')
    text = str(match).removeprefix("\ufeff")
    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    table = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [row for row in table if any(cell.strip() for cell in row)]
    except csv.Error as error:
        raise ValueError(f"{path} cannot be read at line {table.line_num}: {error}.") from None
    width = max(map(len, rows), default=0)
    return [[_as_written(cell) for cell in row] + [""] * (width - len(row)) for row in rows]


def read_number(text: str) -> float | None:
    """
    >>> read_number("7,5"), read_number("seven")
    (7.5, None)
    """
    plain = text.strip().replace(",", ".")
    return float(plain) if re.fullmatch(r"-?\d+(\.\d+)?", plain) else None


def _as_written(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
