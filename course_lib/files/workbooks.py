"""The sheets of a workbook."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any
from zipfile import ZipFile

from course_lib.files.rows import Row, Source

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MAX_CELLS = 100_000_000


@dataclass
class Sheet(Source):
    content: Any

    def rows(self) -> Iterator[Row]:
        for line, cells in enumerate(self.content.iter_rows(preserve_errors=True), 1):
            yield Row(line, [self._as_text(cell) for cell in cells])

    def _as_text(self, cell: Any) -> str:
        if isinstance(cell, float):
            text = repr(cell).removesuffix(".0")
            # A fourth decimal keeps 1.234 from ever being taken for a thousand.
            return text + "0" if text[-4:-3] == "." and text[-3:].isdigit() else text
        text = str(getattr(cell, "value", cell))  # An error, such as #DIV/0!, has a value.
        return text if self.verbatim else " ".join(self.tidy(text).splitlines()).strip()


def is_workbook(archive: ZipFile) -> bool:
    return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())


def check_extent(archive: ZipFile, file: Source) -> None:
    """Refuse a sheet with a stray cell far away: every cell before it would take memory."""
    for name in archive.namelist():
        with archive.open(name) as part:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096))
        if corner:
            letters, rows = corner[1].decode(), int(corner[2])
            columns = sum((ord(letter) - 64) * 26**i for i, letter in enumerate(letters[::-1]))
            if rows * columns > MAX_CELLS:
                raise file.error(
                    f"a sheet reaches to cell {letters}{rows}, and the limit is {MAX_CELLS:,} "
                    "cells. Copy the table into a new workbook."
                )


def open_sheets(stream: IO[bytes], file: Source) -> list[Source]:
    """Return the visible sheets that hold anything."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    stream.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = [
            book.get_sheet_by_name(about.name, load_merged_cells=False)
            for about in book.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as cause:
        raise file.error(f"this cannot be read as a workbook ({cause}). Save it as CSV.") from None
    return [Sheet(file.name, file.size // len(sheets), s.name, s) for s in sheets if s.start]
