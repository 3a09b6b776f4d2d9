"""What the checker can conclude about an answer."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Status(StrEnum):
    PASSED = "passed"
    NOT_YET = "not yet"
    NOT_ATTEMPTED = "not attempted"


@dataclass(frozen=True)
class Mistake:
    """A usual mistake, recognized by what it computes.

    ``compute`` takes the same arguments as the solution, and gets it wrong as students do.
    """

    message: str
    compute: Callable[..., Any]


@dataclass(frozen=True)
class Verdict:
    """The result of one check.

    ``example`` shows a failing input. ``recognized`` says that ``message`` names a known
    misconception, so that a class report can count it.
    """

    status: Status
    message: str = ""
    example: str = ""
    recognized: bool = False
