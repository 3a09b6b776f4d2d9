"""The values in data files, each with its country, variable, year and line."""

import math
from collections import defaultdict
from datetime import date
from functools import partial

import numpy as np
from numpy.typing import NDArray

from course_lib.display import period
from course_lib.files import numerals
from course_lib.files.cells import Cells, in_parallel, release_memory
from course_lib.files.grid import Grid
from course_lib.files.worldbank.headers import DIMENSIONS, Header, Label, read_year, rows_below
from course_lib.files.worldbank.matching import Matcher

_NO_BREAKDOWN = ("", "_T", "_Z")  # _T is the total, and _Z is "not applicable".
_IF_TOTAL = "Correct the row, or delete it if it is a total."
_ROWS_PER_FILE = 1 << 32  # So that one number tells both the file and the line.


class Observations:
    """Value i is `values[i]`, of `variables[variable[i]]` for `countries[country[i]]` in `year[i]`.

    Aggregates, unknown codes and projections are left out, and `matcher` lists them.
    """

    def __init__(self, headers: list[Header], decimal: str | None, matcher: Matcher) -> None:
        self._headers, self._decimal, self._matcher = headers, decimal, matcher
        self._numbers, self.first = {"country": {"": 0}, "variable": {"": 0}}, date.max.year
        self._cells: list[Cells] = []
        parts = zip(*map(self._read, range(len(headers))), strict=True)
        arrays = values, _, country, variable, year = list(map(np.concatenate, parts))
        self.has_values = not (missing := np.isnan(values)).all()
        kept = (country > 0) & (variable > 0) & (year > 0) & ~missing
        self.values, self.row, self.country, self.variable, self.year = (x[kept] for x in arrays)
        self.countries, self.variables = map(list, self._numbers.values())
        self.last = int(self.year.max(initial=0))
        if any(cells.has(numerals.UNIT_SIGNS) for cells in self._cells):
            self._check_units(Cells.chain(self._cells).where(kept))

    def place(self, position: int | np.intp) -> str:
        file, line = divmod(int(self.row[position]), _ROWS_PER_FILE)
        return self._headers[file].source.place(line)

    def _check_units(self, cells: Cells) -> None:
        for number, code in enumerate(self.variables):
            its = self.variable == number
            if mixed := numerals.mixed_units(cells.where(its), self.values[its]):
                raise ValueError(f"{self.place(np.flatnonzero(its)[mixed[0]])}: {code} {mixed[1]}")

    def _read(self, file: int) -> tuple:
        """Return the value, row, country, variable and year of each of a file's filled cells."""
        header = self._headers[file]
        source, headings, grid = header.source, header.row.cells, _read_grid(header)
        places = [i for i in header.values if i not in header.unread]
        positions, parts = zip(*in_parallel(_filled, map(grid.columns.pop, places)), strict=True)
        release_memory()
        in_rows = ([grid.columns[i] for i in its] for its in header.in_rows.values())
        labelled = dict(zip(header.in_rows, in_parallel(_labels, in_rows), strict=True))
        grid.columns.clear()
        release_memory()
        self._cells += parts

        voters = zip(parts, map(grid.lines.take, positions), strict=True)
        mark = self._decimal or numerals.find_decimal(source, voters) or "."
        values = np.concatenate([*in_parallel(partial(numerals.read_numbers, decimal=mark), parts)])
        rows, columns = np.concatenate(positions), np.repeat(places, list(map(len, parts)))
        lines = grid.lines[rows]
        if len(typos := np.flatnonzero(values == numerals.UNREADABLE)):
            i = min(typos, key=lines.item)
            cause = numerals.not_a_number(Cells.chain(parts)[i], headings[columns[i]], mark)
            raise source.error(cause, lines[i])

        numbers = []
        for dimension in DIMENSIONS:
            if dimension in labelled:
                labels, ids = labelled[dimension][0], labelled[dimension][1][rows]
            else:
                labels = [heading[dimension] for heading in header.values.values()]
                ids = np.searchsorted(list(header.values), range(len(headings)))[columns]
            for number, (code, name) in enumerate(labels):
                is_valid = read_year(code) if dimension == "year" else code or name
                if not is_valid and len(faulty := lines[(ids == number) & ~np.isnan(values)]):
                    cause = f"{code!r} is not a year" if code else f"it has no {dimension}"
                    raise source.error(f"the row has values, but {cause}. {_IF_TOTAL}", faulty[0])
            numbers.append(np.array(self._number(dimension, labels), np.intc)[ids])
        self._matcher.left_out |= dict.fromkeys(header.unused(), "a column that was not understood")
        return values, file * _ROWS_PER_FILE + lines.astype(np.int64), *numbers

    def _number(self, dimension: str, labels: list[Label]) -> list[int]:
        """Return each label's year, or its place among the keys. 0 means that it is left out."""
        if dimension != "year":
            match = self._matcher.countries if dimension == "country" else self._matcher.variables
            numbers = self._numbers[dimension]
            return [numbers.setdefault(key, len(numbers)) for key in match(labels)]
        years = [read_year(label.code) or 0 for label in labels]
        self.first = min(filter(None, [self.first, *years]))
        if projections := projected(years):
            self._matcher.left_out[period(projections)] = "projections, not observations"
        return [0 if year in projections else year for year in years]


def projected(years: list[int]) -> list[int]:
    """Return the years that are projections: none, unless the file runs into the future.

    >>> projected([2016, 2017, 2020, 2025, 2100])
    [2020, 2025, 2100]
    """
    known, today = set(years) - {0}, date.today().year
    if max(known, default=0) <= today:
        return []
    consecutive = [year for year in known if year - 1 in known and year < today]
    last_observed = max(consecutive, default=min(*known, today - 1))
    return sorted(year for year in known if year > last_observed)


def _read_grid(header: Header) -> Grid:
    read = [i for i in range(len(header.row.cells)) if i not in header.unread]
    grid = Grid(header.source, header.row, dict.fromkeys(read, "string"))
    data, below = rows_below(header, grid.doubtful)
    grid.keep_data(data, below.row.line if below else math.inf)
    if not header.row.cells[-1] and len(lines := grid.lines[grid.columns[read[-1]].are_filled()]):
        raise header.source.error("the row's last cell has no heading.", lines[0])
    return grid


def _filled(cells: Cells) -> tuple[NDArray[np.intp], Cells]:
    return np.flatnonzero(filled := cells.are_filled()), cells.where(filled)


def _labels(columns: list[Cells]) -> tuple[list[Label], NDArray[np.int32]]:
    """Return the different labels, and each row's among them. A breakdown gives X (F) and X (M)."""
    codes, names, *others = columns
    ids, firsts = codes.numbered()
    if keys := others + ([] if codes.are_filled().all() else [names]):
        rows = zip(*(cells.texts for cells in [codes, *keys]), strict=True)
        ids, firsts = Cells.of(list(map("\0".join, rows))).numbered()
    different = list(zip(*(cells.where(firsts).texts for cells in columns), strict=True))
    seen, labels = defaultdict(set), []
    for code, _, *breakdown in different:
        for position, cell in enumerate(breakdown):
            seen[code, position].add(cell)
    for code, name, *breakdown in different:
        varied = [cell for i, cell in enumerate(breakdown) if len(seen[code, i]) > 1]
        if parts := ", ".join(cell for cell in varied if cell not in _NO_BREAKDOWN):
            code, name = (text and f"{text} ({parts})" for text in (code, name))
        labels.append(Label(code, name))
    return labels, ids
