"""Ways to decide that an answer equals the expected one, however it was written.

Each takes ``(got, expected)``.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np

Comparison = Callable[[Any, Any], bool]


def agrees(same: Comparison, got: Any, expected: Any) -> bool:
    """Apply a comparison. An answer so odd that comparing it fails is simply not equal."""
    try:
        return bool(same(got, expected))
    except Exception:
        return False


def same_value(got: Any, expected: Any, tolerance: float = 1e-9) -> bool:
    """Compare up to rounding, taking a list, a tuple and an array alike.

    >>> same_value(np.array([0.1 + 0.2, 1]), (0.3, 1.0))
    True
    """
    got, expected = _plain(got), _plain(expected)
    if isinstance(expected, Real):
        return isinstance(got, Real) and _close(float(got), float(expected), tolerance)
    if isinstance(expected, Mapping):
        return (
            isinstance(got, Mapping)
            and got.keys() == expected.keys()
            and all(same_value(got[key], expected[key], tolerance) for key in expected)
        )
    if isinstance(expected, Set):
        return any_order(got, expected)
    if _is_collection(expected):
        if not _is_collection(got) or isinstance(got, set | frozenset):
            return False
        got, expected = list(got), list(expected)
        return len(got) == len(expected) and all(
            same_value(one, other, tolerance) for one, other in zip(got, expected, strict=True)
        )
    if isinstance(expected, str) or expected is None:  # An object can claim to equal anything.
        return isinstance(got, type(expected)) and expected.__eq__(got) is True
    return not _is_collection(got) and bool(got == expected)


def within(tolerance: float) -> Comparison:
    """Make a comparison for numbers that the student may have rounded.

    >>> within(0.005)(3.61, 3.6056)
    True
    """
    return lambda got, expected: same_value(got, expected, tolerance)


def any_order(got: Any, expected: Any) -> bool:
    """Compare two collections whose order is left open.

    >>> any_order([3, 1, 1], (1, 3, 1)), any_order([3, 1], (1, 3, 1))
    (True, False)
    """
    if not (_is_collection(_plain(got)) and _is_collection(expected)):
        return False
    unmatched = list(got)
    for item in expected:
        match = next((i for i, one in enumerate(unmatched) if same_value(one, item)), None)
        if match is None:
            return False
        del unmatched[match]
    return not unmatched


def same_partition(got: Any, expected: Any) -> bool:
    """Compare cluster labels, however the clusters are numbered.

    >>> same_partition([7, 7, 2], [0, 0, 1])
    True
    """

    def first_seen(labels: Any) -> list[int]:
        names = [repr(_plain(label)) for label in labels]
        return [names.index(name) for name in names]

    if not (_is_collection(_plain(got)) and _is_collection(expected)):
        return False
    return not isinstance(got, Set) and first_seen(got) == first_seen(expected)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)


def _close(got: float, expected: float, tolerance: float) -> bool:
    both_missing = math.isnan(got) and math.isnan(expected)
    return both_missing or math.isclose(got, expected, rel_tol=1e-7, abs_tol=tolerance)
