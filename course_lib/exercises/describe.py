"""Put values and errors into words that a beginner can read."""

import traceback
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from course_lib.exercises.trial import ArgumentChanged, Outcome

_MOST_CHARACTERS = 400
_MOST_ITEMS = 60
_MOST_LEVELS = 6


def show_value(value: Any) -> str:
    """Write a value as a student would type it, rounded, and cut short if it is long.

    >>> show_value({"a": (np.float64(1 / 3), None)})
    "{'a': (0.33333333, None)}"
    """
    return _shortened(_written(value, _MOST_LEVELS))


def show_outcome(outcome: Outcome) -> str:
    if outcome.error is None:
        return show_value(outcome.value)
    if isinstance(outcome.error, ArgumentChanged):
        return "an argument was changed"
    return _shortened(f"{type(outcome.error).__name__}: {outcome.error}")


def failing_line(error: BaseException) -> str:
    """The last line of the student's own code that ran before the error, if it is known."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if frame.f_globals.get("__name__") == "__main__"]
    return (traceback.StackSummary.extract(iter(own))[-1].line or "") if own else ""


def kind_of(value: Any) -> str:
    """Name the sort of thing that a value is, without telling the value."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    kinds: dict[Any, str] = {
        bool: "True or False",
        Real: "a number",
        str: "a piece of text",
        Mapping: "a dictionary",
        list | tuple | set: "a list or other collection",
    }
    found = (name for kind, name in kinds.items() if isinstance(value, kind))
    return next(found, "None" if value is None else f"a {type(value).__name__}")


def _written(value: Any, levels: int) -> str:
    if not levels:
        return "…"
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return repr(float(f"{value:.8g}"))
    if isinstance(value, np.ndarray):
        dtype = f", dtype=np.{value.dtype}" if value.dtype.kind == "u" else ""
        return f"np.array({_written(value.tolist(), levels)}{dtype})"
    if isinstance(value, dict):
        pairs = list(value.items())[:_MOST_ITEMS]
        items = (f"{_written(k, levels - 1)}: {_written(v, levels - 1)}" for k, v in pairs)
        return "{" + ", ".join(items) + "}"
    if isinstance(value, list | tuple):
        inside = ", ".join(_written(item, levels - 1) for item in value[:_MOST_ITEMS])
        inside += ", …" * (len(value) > _MOST_ITEMS)
        return f"[{inside}]" if isinstance(value, list) else f"({inside}{',' * (len(value) == 1)})"
    return value.__name__ if hasattr(value, "__code__") else repr(value)


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS] + " …"
