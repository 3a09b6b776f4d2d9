"""Spreadsheets, as CSV files in which text can never act as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from course_lib.files.rows import find_delimiter
from course_lib.files.sources import Source

_FORMULA = re.compile(r"(?!-$|-\d+([.,]\d+)?$)(\s*[=+\-@]|[\t\r])")
_PREAMBLE = re.compile(r"\A\ufeff?(sep=.(?=[\r\n]))?")  # Notes to Excel, which are not cells.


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
    content = path.read_bytes()
    try:
        text = content.decode(Source(path.name, len(content), lambda: io.BytesIO(content)).encoding)
    except ValueError:
        raise ValueError(f'{path} cannot be read as text. Save it as "CSV UTF-8".') from None
    lines = list(io.StringIO(_PREAMBLE.sub("", text), newline=""))
    table = csv.reader(lines, delimiter=find_delimiter(lines), skipinitialspace=True)
    try:
        rows = [row for row in table if any(cell.strip() for cell in row)]
    except csv.Error as error:
        raise ValueError(f"{path} cannot be read at line {table.line_num}: {error}.") from None
    width = max(map(len, rows), default=0)
    return [[_as_written(cell) for cell in row] + [""] * (width - len(row)) for row in rows]


def read_number(text: str) -> float | None:
    """
    >>> read_number("7,5"), read_number("1.0E+01"), read_number("seven")
    (7.5, 10.0, None)
    """
    plain = text.strip().replace(",", ".")
    return float(plain) if re.fullmatch(r"-?\d+(\.\d+)?([eE][+-]\d\d)?", plain) else None


def _as_written(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
