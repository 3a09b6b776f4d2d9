"""Check and convert many plain numbers at once, without making a Python object of each.

The texts are padded with zeros to a whole number of eight-byte words, 256 bytes at most.
"""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

_POINT, _MINUS, _ZERO = b".-0"
_POWERS_OF_TEN = np.array([float(10**n) for n in range(23)])  # Those that a float holds exactly.


def are_decimals(texts: NDArray[np.bytes_], lengths: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Mark the texts that are digits, with at most one point and a minus sign in front."""
    letters = texts.view(np.uint8).reshape(len(texts), texts.itemsize)
    digits, points = _count(letters - np.uint8(_ZERO) < 10), _count(letters == _POINT)
    return (digits > 0) & (points < 2) & (digits + points + (letters[:, 0] == _MINUS) == lengths)


def read_decimals(texts: NDArray[np.bytes_]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return the values, and which are sure to equal what `float` gives.

    Each is its digits divided by a power of ten, which rounds once if a float holds both exactly.
    """
    letters = texts.view(np.uint8).reshape(len(texts), texts.itemsize).T.copy()
    digits = letters - np.uint8(_ZERO)
    is_digit = digits < 10
    digits *= is_digit
    factors = is_digit * np.uint8(9) + np.uint8(1)
    for kind in (np.uint8, np.uint16, np.uint32):  # Join neighbors: 2, 4, then 8 letters.
        digits = np.multiply(digits[::2], factors[1::2], dtype=kind) + digits[1::2]
        factors = np.multiply(factors[::2], factors[1::2], dtype=kind)
    whole = np.zeros(len(texts))
    for group, factor in zip(digits, factors, strict=True):
        whole = whole * factor + group
    position = np.arange(len(letters), dtype=np.uint8)[:, None]
    point = (position | (letters != _POINT) * np.uint8(255)).min(axis=0)
    places = (is_digit & (position > point)).sum(axis=0, dtype=np.uint8)
    values = whole / _POWERS_OF_TEN.take(places, mode="clip")
    exact = (whole < 2**53) & (places < len(_POWERS_OF_TEN))
    return np.where(letters[0] == _MINUS, -values, values), exact


def _count(marks: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Count each row's marks, eight at a time: the product adds a word's bytes in its top one."""
    words = reduce(np.add, marks.view(np.uint64).T)
    return (words * np.uint64(0x0101_0101_0101_0101) >> np.uint64(56)).view(np.int64)
