"""grades.csv, in which any cell that the instructor changes stays changed."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from course_lib.grading.results import Grade
from course_lib.grading.sheets import read_number, read_sheet, sheet_bytes

COLUMNS = ["student", "lesson", "score", "possible", "status", "notes"]

Row = dict[str, str]
Key = tuple[str, str]


class Gradebook:
    """The file as it stands, and the rows that the grader last meant to put in it."""

    def __init__(self, path: Path, proposed: Sequence[Row]) -> None:
        self.proposed = {_key(row): row for row in proposed}
        self.columns = list(COLUMNS)
        self.rows: dict[Key, Row] = {}
        self._titles: list[list[str]] = []
        if path.exists():
            self._read(path)

    def update(self, grades: Sequence[Grade]) -> None:
        fresh = {grade.key: _row(grade) for grade in grades}
        for key in self.rows.keys() - fresh.keys():
            if key in self.proposed and not self.edited(key):
                del self.rows[key], self.proposed[key]
        for key, row in fresh.items():
            edits, before = self.edited(key), self.proposed.get(key, {})
            self.rows[key] = row | edits
            # An edit must still count as one after the grader comes round to the same value.
            self.proposed[key] = row | {c: before[c] for c in edits if c in before}

    def edited(self, key: Key) -> Row:
        proposed = self.proposed.get(key, {})
        cells = self.rows.get(key, {}).items()
        return {name: cell for name, cell in cells if not _same(cell, proposed.get(name, ""))}

    @property
    def strays(self) -> list[Key]:
        """Rows that belong to no submission, such as a total or a mistyped name."""
        return [key for key in self.rows if key not in self.proposed]

    def to_bytes(self) -> bytes:
        known = self.rows.keys() & self.proposed.keys()
        keys = sorted(known, key=lambda key: (key[1], key[0].casefold(), key[0])) + self.strays
        rows = ([self.rows[key].get(name, "") for name in self.columns] for key in keys)
        return sheet_bytes([*self._titles, self.columns, *rows])

    def _read(self, path: Path) -> None:
        table = read_sheet(path)
        if not table:
            return
        top = max(range(len(table)), key=lambda i: len({*map(_heading, table[i])} & {*COLUMNS}))
        self._titles, table = table[:top], table[top:]
        header = [_heading(name) for name in table[0]]
        used = [i for i, name in enumerate(header) if name or any(row[i] for row in table)]
        self.columns = [header[i] for i in used]
        if not set(COLUMNS) <= set(self.columns) or len(set(self.columns)) < len(self.columns):
            raise ValueError(
                f"The headings of {path} must name each column once, with {', '.join(COLUMNS)} "
                "among them. Put that right, or move the file away. It has not been changed."
            )
        for cells in table[1:]:
            row = {header[i]: cells[i] for i in used}
            row["student"], row["lesson"] = key = self._identify(row)
            if self.rows.setdefault(key, row) != row:
                raise ValueError(f"{path} has two different rows for {key[0]!r}. Remove one.")

    def _identify(self, row: Row) -> Key:
        """A spreadsheet drops leading zeros, curls apostrophes, and saves a rare letter as "?"."""
        student, lesson = key = _key(row)
        if key in self.proposed:
            return key
        alike = [k for k in self.proposed if k[1] == lesson and _outline(k[0]) == _outline(student)]
        return alike[0] if len(alike) == 1 else key


def _heading(cell: str) -> str:
    return cell.strip().lower() if cell.strip().lower() in COLUMNS else cell


def _outline(name: str) -> str:
    if lms_id := re.search(r"\(\d+\)$", name.strip()):
        return lms_id[0]  # The instructor may well respell the name before it.
    letters = " ".join(unicodedata.normalize("NFC", name).replace("’", "'").split()).lstrip("0")
    return "".join(letter if letter.isascii() else "?" for letter in letters)


def _key(row: Row) -> Key:
    return row["student"], row["lesson"]


def _same(one: str, other: str) -> bool:
    number = read_number(one)
    return one.strip() == other.strip() or (number is not None and number == read_number(other))


def _row(grade: Grade) -> Row:
    notes = " ".join([*grade.marks.doubts, *grade.marks.remarks])
    cells = [*grade.key, grade.marks.score, grade.possible, grade.standing, notes]
    return {name: "" if c is None else str(c) for name, c in zip(COLUMNS, cells, strict=True)}
