"""Numbers as people write them: 1,234.5 or 1.234,5 or 12% or a sign for "missing"."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np
from numpy.typing import NDArray

MISSING = frozenset(
    {"", ".", "..", "...", "…", "-", "--", "---", "–", "—", "?", ":", "na", "n/a", "n.a.", "n.a"}
    | {"#n/a", "#na", "<na>", "nan", "null", "none", "missing", "n/d", "n.d.", "s/d", "k.a."}
    | {"no data", "not available", "unknown"}
)
UNREADABLE = math.inf  # No cell is ever read as infinity, so it is free to mark a typo.

_USUALLY_MISSING = MISSING | {sign.upper() for sign in MISSING} | {"NaN"}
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
CURRENCY = re.compile(r"[A-Z]{0,2}\$|[€£¥₹₩₽₺]")
_SIGN = rf"(?:{CURRENCY.pattern}|%)"
_DRESSED = re.compile(rf"([+-]?){_SIGN}?\s*([+-]?[\d.,].*?)\s?{_SIGN}?")
# Accountants write a negative amount as (5), $ (5) or 5-, and zero dollars as $ -.
_NEGATIVE = re.compile(rf"{_SIGN}?\s*\((.+)\)|(.*\d)-")
_ZERO = re.compile(rf"(?:{CURRENCY.pattern})\s*-|-\s*(?:{CURRENCY.pattern})")
_ALMOST = re.compile(r"(?:[A-Z]{3} |\W{0,3})\d[\d.,]*\D{0,8}")
_WORD = re.compile(r"(?![A-Z]{1,2}\$)[^\W\d]")
_GROUPING = {mark: re.compile(rf"[{other}\s'’]") for mark, other in _OTHER_MARK.items()}
_PLAIN = b"0123456789eE+-na"
# What 1.234 and 1,234 mean when nothing else in the file tells: {(delimiter, its mark): decimal}.
_CUSTOM = {(",", "."): ".", (",", ","): ".", (";", ","): ","}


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


def read_numbers(cells: Sequence[str], decimal: str) -> NDArray[np.float64]:
    """Return `read_number` of every cell, quickly where all are plain."""
    with suppress(ValueError):
        return _plain_numbers(cells, decimal)
    with suppress(ValueError):
        return _plain_numbers(["nan" if c in _USUALLY_MISSING else c for c in cells], decimal)
    known = {cell: read_number(cell, decimal) for cell in set(cells)}
    return np.array([known[cell] for cell in cells], dtype=float)


def _plain_numbers(cells: Sequence[str], decimal: str) -> NDArray[np.float64]:
    # Python's float reads more than it should: 1_0, infinity, and a point in any file.
    if "".join(cells).encode().translate(None, _PLAIN + decimal.encode()):
        raise ValueError
    cells = cells if decimal == "." else [cell.replace(",", ".") for cell in cells]
    values = np.fromiter(map(float, cells), float, len(cells))
    return np.where(np.isinf(values), UNREADABLE, values)


def is_number(cell: str) -> bool:
    """Say whether the cell is a number with either decimal mark."""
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


class AmbiguousNumber(ValueError):
    """Its argument is a cell such as 1.234, in a file that does not show what that means."""

    @property
    def cause(self) -> str:
        cell = self.args[0]
        return (
            f"{cell!r} could be {read_number(cell, '.'):g} or {read_number(cell, ','):g}. "
            'Say which mark is the decimal one: pass decimal="." or decimal=",".'
        )


def find_decimal(cells: Iterable[str], delimiter: str) -> str | None:
    """Return the decimal mark that most cells show, or None if it makes no difference to any.

    >>> find_decimal(["1.234", "7,5"], ";")
    ','
    """
    votes, doubtful = Counter[str](), ""
    for cell in islice((cell for cell in cells if "." in cell or "," in cell), 20_000):
        fits = [mark for mark in _OTHER_MARK if math.isfinite(read_number(cell, mark))]
        if len(fits) == 2:
            doubtful = doubtful or cell
        elif fits:
            votes[fits[0]] += 1
            if votes[fits[0]] == 25:
                break
    if votes:
        return votes.most_common(1)[0][0]
    if not doubtful:
        return None
    if custom := _CUSTOM.get((delimiter, "." if "." in doubtful else ",")):
        return custom
    raise AmbiguousNumber(doubtful)


def not_a_number(cell: str, heading: str, decimal: str) -> str:
    """Say what is wrong with an unreadable cell."""
    cause = f"{cell[:60]!r} in the column {heading!r} is not a number"
    if is_number(cell):
        return f"{cause}, because the decimal mark of this file is {decimal!r}. Correct the cell."
    return f"{cause}. Correct the cell, or empty it if the value is missing."
