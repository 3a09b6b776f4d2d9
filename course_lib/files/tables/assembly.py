"""Make a `Table` of columns, from a file or a DataFrame, and give its rows names and codes."""

from collections import Counter
from dataclasses import replace
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from course_lib.files.numerals import is_number
from course_lib.files.tables import columns as kinds
from course_lib.files.tables.table import Table

_MISSING_TEXT = {"", "..", "NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null"}

Columns = dict[str, NDArray[np.float64] | list[str]]


def assemble(columns: Columns, count: int, names: str | None, notes: list[str]) -> Table:
    """Make a table of `count` rows. Arrays are its numeric columns, and lists are its text."""
    words = {key: column for key, column in columns.items() if isinstance(column, list)}
    numbers = {key: column for key, column in columns.items() if key not in words}
    for key, cells in words.items():
        if not "".join(cells).isascii():
            words[key] = [normalize("NFC", cell) for cell in cells]
    first = next(iter(columns), "")
    if not names and (fitting := kinds.naming_columns(words, first)):
        names = fitting[0]
        notes += [f"The column {names!r} names the rows, though {x!r} could." for x in fitting[1:2]]
    row_names = words[names] if names else [""] * count
    if not all(row_names):
        row_names = [name or f"row {row}" for row, name in enumerate(row_names, 1)]
    if names == first and len(set(row_names)) == count:
        del words[first]  # Any other column, or one with repeats, may also be wanted as labels.
    # Stored row by row, like a list of rows, so that sums round in the same way.
    values = np.column_stack([np.empty((count, 0)), *numbers.values()])
    labels = {heading: _labels(cells) for heading, cells in words.items()}
    return Table(row_names, list(numbers), values, labels, names, notes)


def from_frame(frame: Any) -> Table:
    """Make a table of a DataFrame. Its index names the rows, unless a column does it better."""
    if frame.empty:
        raise ValueError("The DataFrame is empty.")
    has_names = frame.index.dtype.kind not in "iu" or frame.index.name is not None
    titles = [_written(title) for title in frame.columns]
    *headings, index = kinds.distinct_headings([*titles, str(frame.index.name or "index")])
    columns: Columns = {index: list(map(_written, frame.index))} if has_names else {}
    notes, is_leading = [], True
    for heading, (_, column) in zip(headings, frame.infer_objects().items(), strict=True):
        is_numeric = column.dtype.kind in "biuf"
        values = column.to_numpy(float, na_value=np.nan) if is_numeric else np.empty(0)
        if np.isinf(values).any():
            raise ValueError(f"The column {heading!r} holds infinity. Replace it, say with NaN.")
        is_id = is_numeric and kinds.identifies(heading, values, is_leading and not has_names)
        is_leading &= is_id
        notes += [kinds.IDENTIFIERS.format(heading)] if is_id else []
        if is_numeric and not is_id:
            columns[heading] = values
            continue
        pairs = zip(column, column.isna(), strict=True)
        columns[heading] = cells = ["" if is_blank else _written(x) for x, is_blank in pairs]
        if not is_id and 2 * sum(map(is_number, cells)) > len(cells):
            notes.append(f"The column {heading!r} is text. pandas.to_numeric makes it numbers.")
    table = assemble(columns, len(frame), index if has_names else None, notes)
    return table if table.names_heading else replace(table, names=list(map(_written, frame.index)))


def codes_and_names(table: Table, region: str | None) -> dict[str, str]:
    """Return {code: name} for each row, all different. A column of codes such as FIN is used."""
    others = [cells for heading, cells in table.text.items() if heading != region]
    full = [list(map(str, cells)) for cells in others if all(cells)]
    codes, names = next(filter(kinds.are_codes, [table.names, *full]), None), table.names
    if codes is names:
        varied = (cells for cells in full if 2 * len(set(cells)) > len(cells))
        names = next((cells for cells in varied if _are_words(cells)), names)
    repeats, seen, rows = Counter(names), Counter[str](), dict[str, str]()
    for row, name in enumerate(names):
        if codes:
            rows[codes[row]] = name if repeats[name] == 1 else f"{name} ({codes[row]})"
            continue
        code = name
        while code in rows or repeats[code] > (code == name):
            seen[name] += 1
            code = f"{name} #{seen[name]}"
        rows[code] = code
    return rows


def _are_words(cells: list[str]) -> bool:
    return all(cell[0].isalpha() for cell in cells) and not kinds.are_codes(list(set(cells)))


def _written(label: object) -> str:
    if isinstance(label, tuple):
        return " ".join(map(_written, label))
    return str(label).removesuffix(".0") if isinstance(label, float) else str(label)


def _labels(cells: list[str]) -> list[str | None]:
    present = set(cells) - _MISSING_TEXT
    # Among two-letter codes, NA is Namibia or North America.
    codes = all(len(cell) == 2 and cell.isupper() for cell in present)
    missing = _MISSING_TEXT - {"NA"} if codes else _MISSING_TEXT
    return [None if cell in missing else cell for cell in cells]
