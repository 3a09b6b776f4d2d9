"""A table of named rows, and the reader for a student's own file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.files.views import html_table, some, unknown_name

_SHOWN_ROWS = 5
_SHOWN_COLUMNS = 8


@dataclass(repr=False, eq=False)
class Table:
    """Named rows of numbers. It can be passed wherever an array can.

    Attributes
    ----------
    names : the name of each row.
    columns : the heading of each numeric column.
    values : a row for each name and a column for each heading; NaN marks a gap.
    text : the other columns by heading, for use as labels; None marks a gap.

    Examples
    --------
    >>> values = np.array([[4.0, 30.0], [np.nan, 0.5]])
    >>> pets = Table(["Rex", "Bubbles"], ["legs", "kg"], values, {"kind": ["dog", "fish"]})
    >>> pets["kind"]
    ['dog', 'fish']
    >>> pets.complete().names
    ['Rex']
    """

    names: list[str]
    columns: list[str]
    values: NDArray[np.float64]
    text: dict[str, list[str | None]] = field(default_factory=dict)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return (np.array if copy else np.asarray)(self.values, dtype=dtype)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, column: str) -> Any:
        """Return a numeric column as an array, or a text column as a list."""
        if not isinstance(column, str):
            raise TypeError(
                f"A table is indexed by a column's heading, not by {column!r}. "
                "For rows, use table.values and table.names."
            )
        if column in self.text:
            return list(self.text[column])
        return self.values[:, self._position(column)].copy()

    def select(self, columns: Iterable[str]) -> "Table":
        """Keep only these numeric columns, in this order. Every text column stays."""
        wanted = [columns] if isinstance(columns, str) else list(columns)
        numeric = [column for column in wanted if column not in self.text]
        values = self.values[:, [self._position(column) for column in numeric]]
        return Table(list(self.names), numeric, values, {key: self[key] for key in self.text})

    def complete(self) -> "Table":
        """Keep only the rows that have a number in every numeric column."""
        rows = np.flatnonzero(~np.isnan(self.values).any(axis=1))
        text = {key: [cells[row] for row in rows] for key, cells in self.text.items()}
        return Table([self.names[row] for row in rows], list(self.columns), self.values[rows], text)

    def __repr__(self) -> str:
        gaps = int(np.isnan(self.values).sum())
        text = f", text: {some(list(self.text))}" if self.text else ""
        shape = f"{len(self):,} rows × {len(self.columns):,} columns"
        return f"<Table: {shape} ({some(self.columns)}), gaps: {gaps:,}{text}>"

    def _repr_html_(self) -> str:
        columns, text = self.columns[:_SHOWN_COLUMNS], list(self.text)[:_SHOWN_COLUMNS]
        rows = [
            [
                name,
                *("" if np.isnan(x) else f"{x:.6g}" for x in self.values[row, :_SHOWN_COLUMNS]),
                *(self.text[key][row] or "" for key in text),
            ]
            for row, name in enumerate(self.names[:_SHOWN_ROWS])
        ]
        gaps = int(np.isnan(self.values).sum())
        caption = (
            f"Showing {len(rows)} of {len(self):,} rows and {len(columns)} of "
            f"{len(self.columns):,} numeric columns. Gaps: {gaps:,}."
        )
        return html_table(["", *columns, *text], rows, caption)

    def _position(self, column: str) -> int:
        if column not in self.columns:
            raise KeyError(unknown_name("column", column, [*self.columns, *self.text]))
        return self.columns.index(column)


def read_table(path: str | PathLike[str], encoding: str | None = None) -> Table:
    """Read a CSV file whose first column names the rows."""
    import csv
    from pathlib import Path

    with Path(path).open(encoding=encoding or "utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    numbers: dict[str, list[float]] = {}
    text: dict[str, list[str | None]] = {}
    for index, heading in enumerate(header[1:], 1):
        cells = [None if row[index] in ("", "NA") else row[index] for row in rows]
        try:
            numbers[heading] = [float(cell or "nan") for cell in cells]
        except ValueError:
            text[heading] = cells
    values = np.array(list(numbers.values())).reshape(len(numbers), len(rows)).T.copy()
    return Table([row[0] for row in rows], list(numbers), values, text)
