"""A workbook's sheets as CSV, so that one reader serves both."""

import csv
import io
import re
from collections.abc import Callable
from typing import IO, Any
from zipfile import ZipFile

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MAX_CELLS = 100_000_000

Error = Callable[[str], Exception]


def is_workbook(archive: ZipFile) -> bool:
    return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())


def check_extent(archive: ZipFile, error: Error) -> None:
    """Refuse a sheet with a stray cell far away: every cell before it would take memory."""
    for name in archive.namelist():
        with archive.open(name) as part:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096))
        if corner:
            letters, rows = corner[1].decode(), int(corner[2])
            columns = sum((ord(letter) - 64) * 26**i for i, letter in enumerate(letters[::-1]))
            if rows * columns > MAX_CELLS:
                raise error(
                    f"a sheet reaches to cell {letters}{rows}, and the limit is {MAX_CELLS:,} "
                    "cells. Copy the table into a new workbook."
                )


def sheets_as_csv(stream: IO[bytes], error: Error) -> dict[str, bytes]:
    """Return {name: UTF-8 text} for the visible sheets that hold anything, a line for each row."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(stream)
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.start is not None:
                text = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True)
                rows = sheet.iter_rows(preserve_errors=True)
                csv.writer(text).writerows(map(_as_text, row) for row in rows)
                sheets[about.name] = text.buffer.getvalue()
    except CalamineError as cause:
        raise error(f"this cannot be read as a workbook ({cause}). Save it as CSV.") from None
    return sheets


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal keeps 1.234 from ever being taken for a thousand.
        return text + "0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    return " ".join(str(getattr(cell, "value", cell)).splitlines())  # An error has a value.
