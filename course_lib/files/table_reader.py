"""Read a student's own CSV file or workbook as a `Table`."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from course_lib.files import numerals, table_layout
from course_lib.files.rows import Row
from course_lib.files.sources import File, Source, sources_in
from course_lib.files.table import Table
from course_lib.files.views import some, unknown_name

MAX_TABLE_BYTES = 500_000_000

_TOP_ROWS = 100
_MISSING_TEXT = {"", "..", "NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null"}
_ID = re.compile(r"(?i:(.*[ _.])?id|zip( ?code)?|post(al )?code)|.*[a-z](ID|Id)")
_FIRST_ID = re.compile(r"|#|no\.?|nr\.?|index|row|name|code|sample|unnamed: 0", re.I)
_WITH_UNIT = re.compile(r"(.*\d)(?: ([^\W\d]\S{0,7})| ?(°[CF]?|[kcm]?[gm]))")


def read_table(
    path: File,
    encoding: str | None = None,
    *,
    names: str | None = None,
    text: Iterable[str] = (),
    sheet: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a CSV file, a TSV file or a workbook that has a row for each thing.

    The options are for what a file leaves in doubt, and the error says when one is needed.
    Whatever is left out, such as a title or a row of totals, is listed in the table's `notes`.

    Parameters
    ----------
    path
        The file: at most 500 MB, unpacked.
    encoding
        Needed only if the file is not UTF-8, UTF-16 or Windows-1252.
    names
        The heading of the column that names the rows. By default, the first that looks like names.
    text
        The headings of columns to keep as text, although they hold numbers.
    sheet
        The name of a workbook's sheet. By default, the first with rows of numbers.
    header
        The number of the line with the headings, counting from 1, or 0 if there is none.
    decimal
        The decimal mark, "." or ",".

    Examples
    --------
    >>> from course_lib.files.locations import DATA
    >>> table = read_table(DATA / "penguins.csv")
    >>> table.names[0], table.values[0].tolist(), table["species"][0]
    ('penguin 1', [39.1, 18.7, 181.0, 3750.0], 'Adelie')
    """
    numerals.check_decimal(decimal)
    notes: list[str] = []
    source = _choose(path, sources_in(path, encoding, MAX_TABLE_BYTES), sheet, notes)
    columns = _Columns(source, header, notes)
    as_text = [text] if isinstance(text, str) else list(text)
    as_text += [] if names is None else [names]
    for heading in as_text:
        if heading not in columns.headings:
            raise source.error(unknown_name("column", heading, columns.headings))
    decimal = decimal or columns.find_decimal(skip=as_text)

    numbers, words = {}, {}
    for index, heading in enumerate(columns.headings):
        cells = columns.cells(index)
        is_text = heading in as_text or columns.is_identifier(index, cells)
        if is_text or (values := columns.numbers(index, cells, decimal)) is None:
            words[heading] = cells
        elif not np.isnan(values).all():
            numbers[heading] = values
        elif columns.written[index]:
            notes.append(f"The column {heading!r} is left out, because it has no values.")
    if not numbers and len(words) < 2:
        raise source.error("there are no numbers. Columns need commas, semicolons or tabs between.")

    first = next(heading for heading in columns.headings if heading in words or heading in numbers)
    names = names or _naming_column(words, first)
    row_names = [
        normalize("NFC", name) or f"row {row}"
        for row, name in enumerate(words[names] if names else [""] * len(columns.lines), 1)
    ]
    if names == first and len(set(row_names)) == len(row_names):
        del words[first]  # Any other column, or one with repeats, may also be wanted as labels.
    values = np.empty((len(row_names), len(numbers)))
    for index, heading in enumerate(numbers):
        values[:, index] = numbers[heading]
    labels = {heading: _labels(cells) for heading, cells in words.items()}
    return Table(row_names, list(numbers), values, labels, names, notes)


class _Columns:
    """The cells of a table, column by column."""

    def __init__(self, source: Source, header_line: int | None, notes: list[str]) -> None:
        self.source, self.notes = source, notes
        rows = source.rows(progress=True)
        top = list(islice(rows, _TOP_ROWS))
        self.numeric = table_layout.numeric_columns(top)
        if header_line is None:
            header = table_layout.find_header(source, top, self.numeric)
        elif header_line == 0:
            width = max(len(row.cells) for row in top)
            header = Row(0, [f"column {number + 1}" for number in range(width)])
        elif not (header := next((r for r in top if r.line == header_line), Row(0, []))).filled:
            raise source.error(f"there are no headings on line {header_line!r}.")
        self.written = [normalize("NFC", " ".join(cell.split())) for cell in header.cells]
        self.headings = _distinct(self.written)
        self._store(table_layout.body(source, chain(top, rows), header, notes))
        if not self.lines:
            raise source.error("there are headings, but no rows below them.", header.line)

    def _store(self, rows: Iterator[Row]) -> None:
        # A string for each cell would take ten times the memory of these joined runs.
        self.lines = array("q")
        self._runs: list[list[str]] = [[] for _ in self.headings]
        while batch := list(islice(rows, 500)):
            lines, cells = zip(*batch, strict=True)
            self.lines.extend(lines)
            for runs, run in zip(self._runs, zip(*cells, strict=True), strict=True):
                runs.append("\0".join(run))

    def cells(self, index: int) -> list[str]:
        return "\0".join(self._runs[index]).split("\0")

    def find_decimal(self, skip: list[str]) -> str:
        kept = [i for i, heading in enumerate(self.headings) if heading not in skip]
        # Columns that begin with numbers speak first, so that a stray "3,5" among words cannot.
        for voters in (sorted(set(kept) & set(self.numeric)), kept):
            try:
                cells = chain.from_iterable(_without_unit(self.cells(i))[0] for i in voters)
                if decimal := numerals.find_decimal(cells, self.source.delimiter):
                    return decimal
            except numerals.AmbiguousNumber as doubt:
                columns = (_without_unit(self.cells(i))[0] for i in voters)
                row = next(
                    cells.index(doubt.args[0]) for cells in columns if doubt.args[0] in cells
                )
                raise self.source.error(doubt.cause, self.lines[row]) from None
        return "."

    def is_identifier(self, index: int, cells: list[str]) -> bool:
        """Say whether a column's digits name things, so that their differences mean nothing."""
        heading = self.written[index]
        is_first = not any(self.written[:index])
        named_so = _ID.fullmatch(heading) and len(heading) > 2
        counted = heading.lower() == "id" or (is_first and _FIRST_ID.fullmatch(heading))
        if not (any(cells) and all(cell.isdigit() or not cell for cell in cells)):
            return False
        padded = len(set(map(len, cells))) == 1 and len(cells[0]) > 2 and min(cells)[0] == "0"
        found = bool(named_so or padded or (counted and len(set(cells)) == len(cells)))
        if found and not is_first:
            self.notes.append(f"The column {heading!r} holds identifiers, and is kept as text.")
        return found

    def numbers(self, index: int, cells: list[str], decimal: str) -> NDArray[np.float64] | None:
        """Return a column's values, or None if it is mostly text."""
        heading = self.headings[index]
        bare, unit = _without_unit(cells)
        values = numerals.read_numbers(bare, decimal)
        unread = np.flatnonzero(values == numerals.UNREADABLE).tolist()
        if not unread:
            self.notes += [f"The column {heading!r} is in {unit}."] if unit else []
            return values
        words = sum(not numerals.is_number(bare[row]) for row in unread)
        if 2 * words > np.count_nonzero(~np.isnan(values)):
            return None
        cause = numerals.not_a_number(cells[unread[0]], heading, decimal)
        advice = f"If the column holds labels, pass text=[{heading!r}]."
        raise self.source.error(f"{cause} {advice}", self.lines[unread[0]])


def _choose(path: File, sources: list[Source], sheet: str | None, notes: list[str]) -> Source:
    files = list(dict.fromkeys(source.name for source in sources))
    if len(files) != 1:
        found = f"several tables ({some(files)}). Name one of them" if files else "no table"
        raise ValueError(f"{path}: it holds {found}.")
    sheets = {source.sheet: source for source in sources if source.sheet}
    if sheet is not None:
        if sheet not in sheets:
            raise ValueError(f"{files[0]}: {unknown_name('sheet', sheet, list(sheets))}")
        return sheets[sheet]
    if len(sources) == 1:
        return sources[0]

    def has_numbers(source: Source) -> bool:
        top = islice(source.rows(), _TOP_ROWS)
        return sum(any(map(numerals.is_number, row.cells)) for row in top) > 1

    chosen = next(filter(has_numbers, sources), sources[0])
    notes.append(f"This is the sheet {chosen.sheet!r}. Choose with sheet=: {some(list(sheets))}.")
    return chosen


def _distinct(headings: list[str]) -> list[str]:
    """Give a blank or repeated heading the number of its column."""
    found: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        heading = heading or f"column {number}"
        while heading in found:
            heading += f" (column {number})"
        found[heading] = None
    return list(found)


def _without_unit(cells: list[str]) -> tuple[list[str], str]:
    """Take off a unit, as in "12 kg", if every value has the same one."""
    present = (cell for cell in cells if cell.lower() not in numerals.MISSING)
    if match := _WITH_UNIT.fullmatch(next(present, "")):
        unit = match[2] or match[3]
        if numerals.is_number(match[1]) and all(cell.endswith(unit) for cell in present):
            return [cell.removesuffix(unit).strip() for cell in cells], unit
    return cells, ""


def _naming_column(words: dict[str, list[str]], first: str) -> str | None:
    """Prefer a column of mostly different words, then one of identifiers, then the first."""
    varied = [key for key, cells in words.items() if 2 * len(set(cells) - {""}) >= len(cells)]
    unique = [key for key in varied if len(set(words[key])) == len(words[key])]
    in_words = [key for key in varied if not "".join(words[key]).isdigit()]
    choices = [key for key in in_words if key == first or key in unique] + unique + in_words
    return next(iter(choices), first if first in words else None)


def _labels(cells: list[str]) -> list[str | None]:
    present = set(cells) - _MISSING_TEXT
    # Among two-letter codes, NA is Namibia or North America.
    codes = all(len(cell) == 2 and cell.isupper() for cell in present)
    missing = _MISSING_TEXT - {"NA"} if codes else _MISSING_TEXT
    return [None if cell in missing else normalize("NFC", cell) for cell in cells]
