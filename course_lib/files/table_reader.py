"""Read a student's own CSV file or workbook as a `Table`."""

from collections.abc import Iterable
from itertools import islice
from unicodedata import normalize

import numpy as np

from course_lib.files import numerals, table_layout
from course_lib.files.sources import File, Source, sources_in
from course_lib.files.table import Table
from course_lib.files.table_columns import TOP_ROWS, Columns
from course_lib.files.views import some, unknown_name

MAX_TABLE_BYTES = 500_000_000

_MISSING_TEXT = {"", "..", "NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null"}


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
    columns = Columns(source, header, notes)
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
    values = np.empty((len(columns.lines), len(numbers)))
    for index, heading in enumerate(numbers):
        values[:, index] = numbers[heading]
    is_nameless = names and not any(cells[-1] for cells in words.values())
    if is_nameless and table_layout.is_sum_of_the_rest(values):
        notes.append(f"Line {columns.lines[-1]} is not a row of data: it is the sum of the others.")
        values, words = values[:-1], {heading: cells[:-1] for heading, cells in words.items()}
    row_names = [
        normalize("NFC", name) or f"row {row}"
        for row, name in enumerate(words[names] if names else [""] * len(values), 1)
    ]
    if names == first and len(set(row_names)) == len(row_names):
        del words[first]  # Any other column, or one with repeats, may also be wanted as labels.
    labels = {heading: _labels(cells) for heading, cells in words.items()}
    return Table(row_names, list(numbers), values, labels, names, notes)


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
        top = islice(source.rows(), TOP_ROWS)
        return sum(any(map(numerals.is_number, row.cells)) for row in top) > 1

    chosen = next(filter(has_numbers, sources), sources[0])
    notes.append(f"This is the sheet {chosen.sheet!r}. Choose with sheet=: {some(list(sheets))}.")
    return chosen


def _naming_column(words: dict[str, list[str]], first: str) -> str | None:
    """Prefer the heading "name", then words to dates and numbers, a full column, and the first."""

    def merit(heading: str) -> tuple[bool, ...]:
        cells = words[heading]
        in_words = 2 * sum(cell[:1].isalpha() for cell in cells) >= len(cells)
        is_unique = len(set(cells)) == len(cells)
        return heading.lower() == "name", in_words, all(cells), heading == first, is_unique

    varied = [key for key, cells in words.items() if 2 * len(set(cells) - {""}) >= len(cells)]
    return max(varied, key=merit, default=first if first in words else None)


def _labels(cells: list[str]) -> list[str | None]:
    present = set(cells) - _MISSING_TEXT
    # Among two-letter codes, NA is Namibia or North America.
    codes = all(len(cell) == 2 and cell.isupper() for cell in present)
    missing = _MISSING_TEXT - {"NA"} if codes else _MISSING_TEXT
    return [None if cell in missing else normalize("NFC", cell) for cell in cells]
