"""Choose each country's latest value of each variable."""

from dataclasses import replace
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.display import period, some
from course_lib.files.worldbank.headers import Header, read_year
from course_lib.files.worldbank.matching import Matcher
from course_lib.files.worldbank.observations import Observations, projected

DEFAULT_SPAN = 10
BULK_BYTES = 50_000_000  # Nobody edits a larger file by hand, so its unused years are not checked.

_SPARE_YEARS = 1  # The Bank adds a year's column before it has any values for it.

ByVariable = dict[str, dict[str, Any]]


def as_years(years: object) -> range | None:
    if isinstance(years, Integral) and not isinstance(years, bool):
        return range(int(years), int(years) + 1)
    if isinstance(years, range) and not years:
        raise ValueError(f"years={years} is empty. For 2010 to 2014, write range(2010, 2015).")
    if years is None or isinstance(years, range):
        return years
    raise TypeError(f"years must be like 2014 or range(2010, 2015), not {years!r}.")


def latest_values(
    headers: list[Header], decimal: str | None, matcher: Matcher, years: range | None
) -> tuple[ByVariable, ByVariable, range]:
    """Return the latest values, the year of each, and `years` or the last ten that have any."""
    sparing = [_spare(header, years, matcher.stand_in) for header in headers]
    found, source = Observations(sparing, decimal, matcher), headers[0].source
    newest = max((year for header in sparing for year in header.unread.values()), default=0)
    if newest and (not found.last or (not years and newest > found.last - DEFAULT_SPAN)):
        found = Observations(headers, decimal, matcher)
    if not found.has_values:
        raise source.error("there are headings, but no values below them.", headers[0].row.line)
    if not found.last:
        reasons = some([f"{key} ({why})" for key, why in matcher.left_out.items()], 3)
        raise source.error(f"no country has any value. Left out: {reasons}.")

    years = years or range(max(found.last - DEFAULT_SPAN + 1, found.first), found.last + 1)
    asked = period({years[0], years[-1]})
    if not len(chosen := _latest(found, years)):
        covered = period({found.first, found.last})
        raise source.error(f"there are no values for {asked}. The file covers {covered}.")
    # Object arrays let all the dictionaries share one copy of each code and year.
    codes, numbers = np.array(found.countries, object), np.arange(found.last + 1).astype(object)
    holders, when = codes[found.country[chosen]].tolist(), numbers[found.year[chosen]].tolist()
    values, raw, dates = found.values[chosen].tolist(), {}, {}
    bounds = np.flatnonzero(np.diff(found.variable[chosen], prepend=0, append=0)).tolist()
    first_rows = np.minimum.reduceat(found.row[chosen], bounds[:-1]).tolist()
    for _, (start, stop) in sorted(zip(first_rows, pairwise(bounds), strict=True)):
        code = found.variables[found.variable[chosen[start]]]
        raw[code] = dict(zip(holders[start:stop], values[start:stop], strict=True))
        dates[code] = dict(zip(holders[start:stop], when[start:stop], strict=True))
    for code in (code for code in found.variables[1:] if code not in raw):
        matcher.leave_out(code, matcher.D[code][0], f"no values in {asked}")
    return raw, dates, years


def _latest(found: Observations, years: range) -> NDArray[np.intp]:
    """Return where each country's latest value is, one variable after another. Refuse a clash."""
    latest, seen = np.full((2, len(found.countries) * len(found.variables)), -1, np.intc)
    for year in np.flatnonzero(np.bincount(found.year)).tolist():
        its = np.flatnonzero(found.year == year)
        pairs = found.country[its] * np.intp(len(found.variables)) + found.variable[its]
        seen[pairs] = its  # Of two values for one pair, only one stays.
        if (differ := found.values[seen[pairs]] != found.values[its]).any():
            a, b = sorted([its[differ][0], seen[pairs][differ][0]])
            raise ValueError(
                f"{found.place(a)} and {found.place(b)} give different values of "
                f"{found.variables[found.variable[a]]} for {found.countries[found.country[a]]} in "
                f"{year}: {found.values[a]} and {found.values[b]}. Remove one of the two."
            )
        if year in years:
            latest[pairs] = its
    by_variable = latest.reshape(len(found.countries), -1).T
    return by_variable[by_variable >= 0].astype(np.intp)


def _spare(header: Header, years: range | None, needs_names: bool) -> Header:
    """Leave a bulk file's other years unread, and the names that the definitions give anyway."""
    if header.source.size < BULK_BYTES or "year" in header.in_rows:
        return header
    across = {i: read_year(labels["year"].code) or 0 for i, labels in header.values.items()}
    projections = projected(list(across.values()))
    observed = {i: 0 if year in projections else year for i, year in across.items()}
    last = max(observed.values())
    years = years or range(last - DEFAULT_SPAN - _SPARE_YEARS + 1, last + 1)
    unread = {i: year for i, year in observed.items() if year not in years}
    if len(unread) == len(observed):
        return header
    in_rows = dict(header.in_rows)
    code, name, *breakdowns = in_rows.get("variable", [0, 0])
    if code != name and not needs_names:
        in_rows["variable"], unread[name] = [code, code, *breakdowns], 0
    return replace(header, in_rows=in_rows, unread=unread)
