"""Numbers as people write them: 1,234.5 or 1.234,5 or 12% or a sign for "missing"."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from course_lib.files.cells import Cells
from course_lib.files.rows import Source

MISSING = frozenset(
    {"", ".", "..", "...", "…", "-", "--", "---", "–", "—", "?", ":", "na", "n/a", "n.a.", "n.a"}
    | {"#n/a", "#na", "<na>", "nan", "null", "none", "missing", "n/d", "n.d.", "s/d", "k.a."}
    | {"no data", "not available", "unknown"}
)
UNREADABLE = math.inf  # No cell is ever read as infinity, so it is free to mark a typo.
UNIT_SIGNS = "%$€£¥₹₩₽₺"

_VOTES_NEEDED = 25
_MOST_VOTERS = 20_000
# What East Asian keyboards type. Unicode's own NFKC would also turn 10² into 102.
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，＋－％", "0123456789.,+-%")
_OTHER_MARK = {".": ",", ",": "."}
_NUMBER = {
    mark: re.compile(
        # Digits alone, or in groups of three, or in India's groups of two and then three.
        rf"[+-]?(?:(?:\d+|(?!0)\d{{1,3}}(?:[{other}\s'’]\d{{3}})+|(?!0)\d\d?(?:,\d\d)+,\d{{3}}"
        rf"(?<={re.escape(other)}...))(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    )
    for mark, other in _OTHER_MARK.items()
}
_CURRENCY = re.compile(r"[A-Z]{0,2}\$|[€£¥₹₩₽₺]")
_SIGN = rf"(?:{_CURRENCY.pattern}|%)"
_DRESSED = re.compile(rf"([+-]?){_SIGN}?\s*([+-]?[\d.,].*?)\s?{_SIGN}?")
# Accountants write a negative amount as (5), $ (5) or 5-, and zero dollars as $ -.
_NEGATIVE = re.compile(rf"{_SIGN}?\s*\((.+)\)|(.*\d)-")
_ZERO = re.compile(rf"(?:{_CURRENCY.pattern})\s*-|-\s*(?:{_CURRENCY.pattern})")
_ALMOST = re.compile(r"(?:[A-Z]{3} |\W{0,3})\d[\d.,]*\D{0,8}")
_WORD = re.compile(r"(?![A-Z]{1,2}\$)[^\W\d]")
_GROUPING = {mark: re.compile(rf"[{other}\s'’]") for mark, other in _OTHER_MARK.items()}
_PLAIN = r"-?\d{1,30}(?:[.]\d*)?(?:[eE][+-]?\d\d?)?"


def read_number(cell: str, decimal: str) -> float:
    """Return the cell's value, NaN if it is missing, or UNREADABLE.

    >>> [read_number(cell, ",") for cell in ["1.234,5", "−12 %", "(3)", "..", "12,x"]]
    [1234.5, -12.0, -3.0, nan, inf]
    """
    cell = cell if cell.isascii() else cell.translate(_FULL_WIDTH)
    if cell.lower() in MISSING:
        return math.nan
    if _WORD.match(cell):
        return UNREADABLE
    if _ZERO.fullmatch(cell):
        return 0.0
    if negative := _NEGATIVE.fullmatch(cell):
        cell = "-" + (negative[1] or negative[2])
    dressed = _DRESSED.fullmatch(cell.replace("−", "-").replace("–", "-"))
    if not dressed or not _NUMBER[decimal].fullmatch(bare := dressed[1] + dressed[2]):
        return UNREADABLE
    value = float(_GROUPING[decimal].sub("", bare).replace(",", "."))
    return value if math.isfinite(value) else UNREADABLE


def read_numbers(cells: Cells, decimal: str) -> NDArray[np.float64]:
    """Return `read_number` of every cell. Arrow converts those that are written plainly."""
    if not (filled := cells.are_filled()).all():
        values = np.full(len(cells), np.nan)
        values[filled] = read_numbers(cells.where(filled), decimal)
        return values
    with suppress(ValueError):
        if decimal == ".":
            values = cells.floats()
            return np.where(np.isinf(values), UNREADABLE, values) if -np.inf in values else values
    values, plain = np.empty(len(cells)), cells.match(_PLAIN.replace("[.]", f"[{decimal}]"))
    values[plain] = cells.where(plain).floats(decimal)
    if not plain.all():
        numbers, firsts = (others := cells.where(~plain)).numbered()
        values[~plain] = np.take(
            [read_number(x, decimal) for x in others.where(firsts).texts], numbers
        )
    return values


def is_number(cell: str) -> bool:
    """Say whether the cell is a number with either decimal mark."""
    if cell.replace(".", "", 1).isdecimal():
        return True
    return not _WORD.match(cell) and any(math.isfinite(read_number(cell, m)) for m in _OTHER_MARK)


def is_almost_number(cell: str) -> bool:
    """Say whether the cell is a number, or one with a little more around it.

    >>> [is_almost_number(cell) for cell in ["<5", "12.x", "1.5M", "2020-01-31", "Apollo 11"]]
    [True, True, True, False, False]
    """
    return bool(_ALMOST.fullmatch(cell)) or is_number(cell)


def check_decimal(decimal: str | None) -> None:
    if decimal not in (None, *_OTHER_MARK):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')


def find_decimal(source: Source, columns: Iterable[tuple[Cells, NDArray[np.intp]]]) -> str | None:
    """Return the decimal mark that most cells show, or None if it makes no difference to any.

    `columns` gives cells, and the line of each.
    """
    marked = (
        (cell, lines[i])
        for cells, lines in columns
        if cells.has(".,")
        for i, cell in enumerate(cells.texts)
        if cell != ".." and ("." in cell or "," in cell)
    )
    votes, doubtful = Counter[str](), []
    for cell, line in islice(marked, _MOST_VOTERS):
        fits = [mark for mark in _OTHER_MARK if math.isfinite(read_number(cell, mark))]
        if len(fits) == 2:
            doubtful.append((cell, line))
        elif fits:
            votes[fits[0]] += 1
            if votes[fits[0]] == _VOTES_NEEDED:
                break
    if votes or not doubtful:
        return max(votes, key=votes.__getitem__, default=None)
    cell, line = doubtful[0]
    if usual := source.usual_decimal("." if "." in cell else ","):
        return usual
    raise source.error(
        f"{cell!r} could be {read_number(cell, '.'):g} or {read_number(cell, ','):g}. "
        'Say which mark is the decimal one: pass decimal="." or decimal=",".',
        line,
    )


def mixed_units(cells: Cells, values: NDArray[np.float64]) -> tuple[int, str] | None:
    """Find $5 beside €5, or 50% beside 0.6, which may be 0.6% or 60%. Say where, and what to do."""
    if not cells.has(UNIT_SIGNS):
        return None
    signs = {i: found[0] for i, cell in enumerate(cells.texts) if (found := re.search(_SIGN, cell))}
    first = next(iter(signs.values()), "")
    for i, sign in signs.items():
        if sign != first:
            return i, f"has both {first} and {sign}. Convert to one currency or unit."
    for i in np.flatnonzero((values != 0) & (abs(values) <= 1)).tolist() if first == "%" else []:
        if i not in signs:
            return i, f"has {values[i]:g} among percentages. Write it with % too."
    return None


def not_a_number(cell: str, heading: str, decimal: str) -> str:
    """Say what is wrong with an unreadable cell."""
    cause = f"{cell[:60]!r} in the column {heading!r} is not a number"
    if is_number(cell):
        return f"{cause}, because the decimal mark of this file is {decimal!r}. Correct the cell."
    return f"{cause}. Correct the cell, or empty it if the value is missing."
