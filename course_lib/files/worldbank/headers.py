"""Find a file's header by its content, and tell what each column holds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal, NamedTuple

from course_lib.files.grid import Grid
from course_lib.files.numerals import MISSING, is_almost_number
from course_lib.files.rows import Row, Source, misfit, trimmed
from course_lib.files.worldbank.spellings import BREAKDOWNS, KNOWN, NOT_INDICATORS, ROLES, simplify

Kind = Literal["country codes", "definitions", "data"]
DIMENSIONS = ("country", "variable", "year")

_MAX_STACKED_BYTES = 50_000_000  # A larger data file is not searched for definitions below it.
_YEAR = re.compile(r"(?:YR|X)?((?:19|20|21)\d\d)(?:\.0+)?(?: ?\[(?:YR)?\1\])?", re.I)
_BRACKETED = re.compile(r"(.*?)\s*\[([^\[\]]+)\]")
_CODES = {"country": re.compile("[A-Z]{3}"), "variable": re.compile(r"[A-Za-z]\w*(\.\w+)+")}
_LABEL_ROLES = {  # The roles that may give each dimension's code, and the one that gives its name.
    "country": (["country code", "code"], "country name"),
    "variable": (["variable code"], "variable name"),
    "year": ([], "year"),
}


class Label(NamedTuple):
    """A country, a variable or a year, as a file writes it."""

    code: str
    name: str


@dataclass
class Header:
    """A row of headings, understood.

    Every value has a country, a variable and a year. Each of the three is either in a column of
    the value's row (`in_rows`) or in the heading of the value's column (`values`). All of the
    Bank's layouts differ only in which is where.
    """

    source: Source
    row: Row
    roles: dict[str, int]
    in_rows: dict[str, list[int]]  # {dimension: the columns of its code, name and breakdowns}
    values: dict[int, dict[str, Label]]
    unread: dict[int, int] = field(default_factory=dict)  # {column: its year, or 0}

    @property
    def kind(self) -> Kind | None:
        """Say what the rows below hold, if it is anything of the Bank's."""
        if self.values:
            return "data"
        roles = self.roles.keys()
        of_country = roles & {"country code", "country name", "region"}
        of_variable = roles & {"variable code", "variable name", "definition"}
        has_code = roles & {"country code", "variable code", "code"}
        if has_code and not of_variable and roles & {"country name", "name", "region"}:
            return "country codes"
        if has_code and not of_country and roles & {"variable name", "name"}:
            return "definitions"
        return None

    def cell(self, row: Row, *roles: str) -> str:
        """Return the row's first filled cell among these roles."""
        for role in roles:
            if (i := self.roles.get(role, len(row.cells))) < len(row.cells) and row.cells[i]:
                return row.cells[i]
        return ""

    def unused(self) -> list[str]:
        """Return the headings that mean nothing to the reader."""
        used = {*self.values, *self.roles.values(), *self.in_rows.get("variable", [])}
        others = (cell for i, cell in enumerate(self.row.cells) if i not in used)
        return [cell for cell in others if cell and simplify(cell) not in KNOWN]


def read_year(text: str) -> int | None:
    """Return the year in 2015, YR2015 or 2015 [YR2015]."""
    match = _YEAR.fullmatch(text)
    return int(match[1]) if match else None


def read_header(source: Source, row: Row, lower: Sequence[Row] = ()) -> Header:
    """Understand a row of headings, with the help of the rows below where its words are unknown."""
    words, roles = list(map(simplify, row.cells)), {}
    for role, spellings in ROLES.items():
        if found := [words.index(word) for word in spellings if word in words]:
            roles[role] = found[0]
    unknown = {i: cell for i, cell in enumerate(row.cells) if cell and words[i] not in KNOWN}
    if lower and any(map(read_year, row.cells)):
        _add_roles_by_content(roles, unknown, lower[0])

    in_rows = {}
    for dimension, (codes, name) in _LABEL_ROLES.items():
        code = next((role for role in codes if role in roles), name)
        if code in roles:
            in_rows[dimension] = [roles[code], roles.get(name, roles[code])]
    if "variable" in in_rows:
        in_rows["variable"] += [i for i, word in enumerate(words) if word in BREAKDOWNS]

    wanted = set(DIMENSIONS) - in_rows.keys()
    across = {i: its for i, cell in unknown.items() if (its := _labels_in(cell, wanted))}
    across |= {roles["value"]: {}} if "value" in roles else {}
    values = {i: labels for i, labels in across.items() if labels.keys() == wanted}
    is_one_across = wanted in ({"country"}, {"variable"}) and "definition" not in roles
    if is_one_across and not any(_BRACKETED.fullmatch(row.cells[i]) for i in values):
        # DataBank can leave out the codes, and R lets its users name the indicators.
        named = [i for i in unknown if words[i] not in NOT_INDICATORS and i not in roles.values()]
        named = [i for i in named if not _holds_words(lower, i)] or named
        values = {i: dict.fromkeys(wanted, Label(row.cells[i], row.cells[i])) for i in named}
    if not values and "country" in in_rows:
        # A file of one variable need not name it, so the file's own name stands in.
        title = f"{PurePath(source.name).stem} {source.sheet or ''}".strip()
        across = {i: {"variable": Label(title, title)} | labels for i, labels in across.items()}
        values = {i: labels for i, labels in across.items() if labels.keys() == wanted}
    return Header(source, trimmed(row, lower) if lower else row, roles, in_rows, values)


def _add_roles_by_content(roles: dict[str, int], unknown: dict[int, str], below: Row) -> None:
    """Find the codes under headings in an unknown language. Each name stands left of its code."""
    if any(shape.fullmatch(cell) for shape in _CODES.values() for cell in unknown.values()):
        return  # This is a row of data, with a value that looks like a year.
    for dimension, shape in _CODES.items():
        code, name = f"{dimension} code", f"{dimension} name"
        found = [i for i, cell in enumerate(below.cells) if i in unknown and shape.fullmatch(cell)]
        if found and code not in roles and name not in roles:
            roles[code] = found[0]
            if found[0] - 1 in unknown.keys() - roles.values():
                roles[name] = found[0] - 1


def _holds_words(rows: Sequence[Row], column: int) -> bool:
    present = {cell.lower() for row in rows for cell in row.cells[column : column + 1]} - MISSING
    return bool(present) and not any(map(is_almost_number, present))


def _labels_in(heading: str, wanted: set[str]) -> dict[str, Label]:
    """Read a heading such as "2015 [YR2015] - Population, total [SP.POP.TOTL]"."""
    labels = {}
    for part in re.split(r"(?<=\]) - ", heading):
        if read_year(part):
            labels["year"] = Label(part, part)
        elif match := _BRACKETED.fullmatch(part):
            is_country = "country" in wanted and _CODES["country"].fullmatch(match[2])
            labels["country" if is_country else "variable"] = Label(match[2], match[1])
        elif _CODES["variable"].fullmatch(part):
            labels["variable"] = Label(part, part)
    return labels


def headers_in(source: Source, stacked: bool = True) -> Iterator[Header]:
    """Yield the header at the top, then any that DataBank has stacked below its data."""
    top = [row for row in source.top if row.filled > 1]
    headers = (read_header(source, row, top[i + 1 :]) for i, row in enumerate(top))
    header = next((header for header in headers if header.kind), None)
    rows = []
    if header and header.values and stacked and source.size <= _MAX_STACKED_BYTES:
        every_column = dict.fromkeys(range(len(header.row.cells)), "string")
        rows = Grid(source, header.row, every_column).doubtful
    while header:
        yield header
        _, header = rows_below(header, rows)


def rows_below(header: Header, rows: Iterable[Row]) -> tuple[list[Row], Header | None]:
    """Return the rows that belong under a header, and the header of the table after them, if any.

    Footers are passed over, as are the title and the headings of a second download pasted below.
    """
    headings, found, after_break = header.row.cells, list[Row](), False
    for row in (row for row in rows if row.line > header.row.line):
        if row.cells != headings and (after_break or row.label == header.row.label):
            below = read_header(header.source, row)
            if len(below.roles) > 1 and below.values and header.values:
                cause = "a second table with other headings begins. Save it as a file of its own."
                raise header.source.error(cause, row.line)
            if len(below.roles) > 1:
                return found, below
        is_footer = row.filled == 1 and (after_break or ":" in row.label or "：" in row.label)
        is_title = after_break and not any(row.cells[2:]) and bool(misfit(row.cells, headings))
        is_passed = not row.filled or row.cells == headings or is_footer
        is_passed |= is_title and header.kind == "data"
        if not is_passed:
            found.append(row)
        after_break = is_passed or row.filled == 1
    return found, None
