"""Read a student's own CSV file or workbook as a `Table`."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from course_lib.display import some, unknown_name
from course_lib.files import numerals
from course_lib.files.cells import Cells
from course_lib.files.rows import Source
from course_lib.files.sources import File, sources_in
from course_lib.files.tables import columns
from course_lib.files.tables.assembly import Columns, assemble
from course_lib.files.tables.body import Body
from course_lib.files.tables.header import choose_header, measured_columns, numeric_columns
from course_lib.files.tables.table import Table

MAX_TABLE_BYTES = 500_000_000


def read_table(
    path: File,
    encoding: str | None = None,
    *,
    names: str | None = None,
    text: Iterable[str] = (),
    numbers: Iterable[str] = (),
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
    numbers
        The headings of columns to keep as numbers, although they look like identifiers or dates.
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
    numeric = numeric_columns(source.top)
    source.check_quotes()
    written = choose_header(source, numeric, header)
    headings = columns.distinct_headings(written.cells)
    as_text = _known(source, text, headings) + _known(source, names or (), headings)
    as_numbers = _known(source, numbers, headings)

    voters = [i for i, heading in enumerate(headings) if heading not in as_text]
    types = dict.fromkeys(range(len(headings)), "string")
    for i in {*voters} & {*measured_columns(source.top)} if decimal != "," else ():
        if not columns.may_be_label(headings[i]):
            types[i], decimal = "double", "."  # The parser is fastest if it makes no text.

    body = Body(source, written, types, numeric)
    bare, units = zip(*map(columns.without_unit, body.columns.values()), strict=True)
    # Columns that begin with numbers speak first, so that a stray "3,5" among words cannot.
    for group in ({*voters} & numeric, {*voters} - numeric):
        cells_and_lines = ((bare[i], body.lines) for i in sorted(group))
        decimal = decimal or numerals.find_decimal(source, cells_and_lines)
    mark = decimal or "."
    read = body.without_totals(columns.read_columns(bare, numeric, mark))
    notes += source.notes + [note for _, note in sorted(body.notes.items())]

    found: Columns = {}
    is_leading = True
    for heading, title, cells, values, unit in zip(
        headings, written.cells, body.columns.values(), read, units, strict=True
    ):
        if heading not in as_text and np.isnan(values).all():
            if title:
                notes.append(f"The column {heading!r} is left out, as it has no values.")
            continue
        is_chosen = heading in (*as_text, *as_numbers)
        why = "" if is_chosen else columns.why_no_feature(title, cells, values, is_leading)
        is_leading &= why == columns.IDENTIFIERS
        if why:
            notes.append(why.format(heading))
        if why or heading in as_text:
            found[heading] = cells.texts
        elif (values == numerals.UNREADABLE).any():
            found[heading] = cells.texts
            notes += _check_words(body, heading, cells, values, mark)
        elif mixed := numerals.mixed_units(cells, values):
            raise source.error(f"the column {heading!r} {mixed[1]}", body.lines[mixed[0]])
        else:
            found[heading] = values
            notes += [f"The column {heading!r} is in {unit}."] if unit else []
    if len(found) < 2 and all(isinstance(column, list) for column in found.values()):
        hint = f" Each line is one cell, like {body.columns[0][0][:60]!r}." * (len(headings) == 1)
        advice = "Put separators between the columns, and no quotation marks around a whole line."
        raise source.error(f"there are no numbers.{hint} {advice}")
    return assemble(found, len(body.lines), names, notes)


def _known(source: Source, wanted: Iterable[str], headings: list[str]) -> list[str]:
    wanted = [wanted] if isinstance(wanted, str) else list(wanted)
    for heading in wanted:
        if heading not in headings:
            raise source.error(unknown_name("column", heading, headings))
    return wanted


def _check_words(
    body: Body, heading: str, cells: Cells, values: NDArray[np.float64], mark: str
) -> list[str]:
    """Refuse a column of numbers that has a typo. Return a note if text has numbers among it."""
    row = int(np.argmax(values == numerals.UNREADABLE))
    cell, line, kind = cells[row], body.lines[row], columns.kind_of_mixture(cells.texts, values)
    if kind == "numbers":
        advice = f"If the column holds labels, pass text=[{heading!r}]."
        if row == 0 and not any(numerals.is_almost_number(c[0]) for c in body.columns.values()):
            advice += f" If this line holds the headings, pass header={line}."
        raise body.source.error(f"{numerals.not_a_number(cell, heading, mark)} {advice}", line)
    if kind == "codes" or (cells is not body.columns[0] and np.isfinite(values).any()):
        return [f"The column {heading!r} is text, as line {line} has {cell[:60]!r}."]
    return []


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
        return sum(any(map(numerals.is_number, row.cells)) for row in source.top) > 1

    chosen = next(filter(has_numbers, sources), sources[0])
    notes.append(f"This is the sheet {chosen.sheet!r}. Choose with sheet=: {some(list(sheets))}.")
    return chosen
