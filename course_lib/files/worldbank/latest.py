"""Choose each country's latest value of each variable."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from course_lib.files.views import period, some
from course_lib.files.worldbank.headers import Header
from course_lib.files.worldbank.matching import Matcher
from course_lib.files.worldbank.observations import (
    Observations,
    plan_skim,
    projected,
    read_observations,
)

DEFAULT_SPAN = 10

# One integer holds a value's country, variable and year, so that one sort puts all in order.
_YEAR_BITS, _VARIABLE_BITS = 12, 26
_YEAR_MASK, _VARIABLE_MASK = 2**_YEAR_BITS - 1, 2**_VARIABLE_BITS - 1
_LEFT_OUT = -(2**61)  # Negative, whatever is added to it.


class Latest(NamedTuple):
    raw: dict[str, dict[str, float]]
    year: dict[str, dict[str, int]]
    years: range


def as_years(years: object) -> range | None:
    if isinstance(years, Integral) and not isinstance(years, bool):
        return range(int(years), int(years) + 1)
    if isinstance(years, range) and not years:
        raise ValueError(f"years={years} is empty. For 2010 to 2014, write range(2010, 2015).")
    if years is None or isinstance(years, range):
        return years
    raise TypeError(f"years must be like 2014 or range(2010, 2015), not {years!r}.")


def latest_values(
    headers: list[Header],
    decimal: str | None,
    matcher: Matcher,
    years: range | None,
    skim: bool = True,
) -> Latest:
    """Return the latest values within `years`, or within the last ten years that have any."""
    plans = [plan_skim(header, years) if skim else [] for header in headers]
    files = [read_observations(h, decimal, plan) for h, plan in zip(headers, plans, strict=True)]
    countries: dict[str, int] = {}
    variables: dict[str, int] = {}
    keys = _joined([_keys(file, matcher, countries, variables) for file in files])
    values = _joined([file.values for file in files])
    order = np.argsort(keys, kind="stable")
    keys.sort(kind="stable")
    start = np.searchsorted(keys, 0)
    keys, order = keys[start:], order[start:]
    source = files[0].header.source
    if not len(values):
        raise source.error(
            "there are headings, but no values below them.", files[0].header.row.line
        )
    if not len(keys):
        reasons = some([f"{key} ({why})" for key, why in matcher.left_out.items()], 3)
        raise source.error(f"no country has any value. Left out: {reasons}.")

    if any(plans):
        rows = _joined(
            [file.lines.astype(np.int64) * len(files) + i for i, file in enumerate(files)]
        )[order]
        if np.any((np.diff(keys >> _YEAR_BITS) == 0) & (np.diff(rows) != 0)):
            # Two rows are about the same thing, and they may disagree in any year.
            return latest_values(headers, decimal, matcher, years, skim=False)
    repeats = np.flatnonzero(keys[1:] == keys[:-1])
    for i in repeats[values[order[repeats]] != values[order[repeats + 1]]][:1]:
        country, variable, year = _unpack(keys[i])
        raise ValueError(
            f"{_place(files, order[i])} and {_place(files, order[i + 1])} give different values "
            f"of {list(variables)[variable]} for {list(countries)[country]} in {year}: "
            f"{values[order[i]]} and {values[order[i + 1]]}. Remove one of the two."
        )

    in_year = keys.astype(np.uint16) & _YEAR_MASK
    first, last = min(year for file in files for year in file.years() if year), int(in_year.max())
    if years is None:
        years = range(max(last - DEFAULT_SPAN + 1, first), last + 1)
    wanted = np.array([year in years for year in range(last + 1)])[in_year]
    asked = period({years[0], years[-1]})
    if not wanted.any():
        raise source.error(
            f"there are no values for {asked}. The file covers {period({first, last})}."
        )
    keys, order = keys[wanted], order[wanted]
    is_latest = np.append(np.diff(keys >> _YEAR_BITS) != 0, True)
    keys, order = keys[is_latest], order[is_latest]
    latest = _as_dictionaries(keys, order, values, list(countries), list(variables), years)
    empty = [code for code in variables if code not in latest.raw]
    matcher.leave_out_variables(empty, f"no values in {asked}")
    return latest


def _keys(
    file: Observations, matcher: Matcher, countries: dict[str, int], variables: dict[str, int]
) -> NDArray[np.int64]:
    """Return a key for each value, negative if it is left out. New codes get the next number."""

    def numbered(code: str | None, known: dict[str, int], shift: int) -> int:
        return _LEFT_OUT if code is None else known.setdefault(code, len(known)) << shift

    shift, projections = _YEAR_BITS + _VARIABLE_BITS, projected(file.years())
    parts = {
        "country": [numbered(matcher.country(c), countries, shift) for c in file.labels["country"]],
        "variable": [
            numbered(matcher.variable(v), variables, _YEAR_BITS) for v in file.labels["variable"]
        ],
        "year": [_LEFT_OUT if year in projections else year for year in file.years()],
    }
    if projections:
        matcher.left_out[period(projections)] = "projections, not observations"
    matcher.left_out |= dict.fromkeys(file.header.unused(), "a column that was not understood")
    keys = np.zeros(len(file.values), np.int64)
    for dimension, part in parts.items():
        keys += np.array(part, np.int64)[file.ids.pop(dimension)]  # Popped to free the memory.
    return keys


def _as_dictionaries(
    keys: NDArray[np.int64],
    positions: NDArray[np.intp],
    values: NDArray[np.float64],
    countries: list[str],
    variables: list[str],
    years: range,
) -> Latest:
    """Group the values by variable, keeping the order of the file."""
    country, variable, year = _unpack(keys)
    order = np.lexsort((positions, variable))
    groups = np.split(order, np.flatnonzero(np.diff(variable[order])) + 1)
    # Object arrays let all the dictionaries share one copy of each code and year.
    codes, calendar = np.array(countries, object), np.arange(year.max() + 1).astype(object)
    latest = Latest({}, {}, years)
    for group in sorted(groups, key=lambda group: positions[group[0]]):
        code, holders = variables[variable[group[0]]], codes[country[group]].tolist()
        latest.raw[code] = dict(zip(holders, values[positions[group]].tolist(), strict=True))
        latest.year[code] = dict(zip(holders, calendar[year[group]].tolist(), strict=True))
    return latest


def _unpack(keys: NDArray[np.int64]) -> tuple[NDArray[np.int64], ...]:
    pairs = keys >> _YEAR_BITS
    return pairs >> _VARIABLE_BITS, pairs & _VARIABLE_MASK, keys & _YEAR_MASK


def _joined(arrays: list[NDArray]) -> NDArray:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _place(files: list[Observations], position: int) -> str:
    for file in files:
        if position < len(file.lines):
            break
        position -= len(file.lines)
    return file.header.source.place(file.lines[position])
