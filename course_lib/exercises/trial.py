"""Call a student's function once, and record what happened instead of letting it escape."""

import copy
import inspect
import io
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from course_lib.exercises.compare import same_value

CPU_SECONDS = 2
_LINES_BETWEEN_CLOCK_READS = 200


@dataclass(frozen=True)
class Outcome:
    """What a call returned, or else the error that it raised."""

    value: Any = None
    error: BaseException | None = None


class Stopped(BaseException):
    """The watch ended a call. Not an Exception, so that ``except Exception`` lets it through."""


class Watch:
    """Stops a call that never ends, or that hands its work to a finished function.

    Tracing works on every system and in every thread, which a timer signal does not.
    """

    def __init__(self, finished: Iterable[Any]) -> None:
        self.finished = {code for item in finished for code in _code_of(item)}
        self.objection = ""

    def __enter__(self) -> None:
        self._lines = 0
        self._deadline = time.thread_time() + CPU_SECONDS
        self._previous_trace = sys.gettrace()
        sys.settrace(self._on_call)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._previous_trace)

    def _on_call(self, frame: FrameType, _event: str, _arg: Any) -> Any:
        # The library may use its own functions on the student's behalf.
        if frame.f_code in self.finished and not _in_library(frame.f_back):
            self._stop(
                f"This hands the work to the finished `{frame.f_code.co_qualname}`. "
                "The exercise is to write those steps yourself."
            )
        return self._on_line if _module_of(frame) == "__main__" else None

    def _on_line(self, _frame: FrameType, _event: str, _arg: Any) -> Any:
        self._lines += 1
        if self._lines % _LINES_BETWEEN_CLOCK_READS == 0 and time.thread_time() > self._deadline:
            self._stop(
                f"This was still running after {CPU_SECONDS} seconds on a small input. "
                "Look for a loop whose condition never changes."
            )
        return self._on_line

    def _stop(self, objection: str) -> None:
        self.objection = objection
        raise Stopped


def attempt(
    function: Callable[..., Any], arguments: tuple, watch: AbstractContextManager | None = None
) -> Outcome:
    """Call ``function`` quietly, on its own copy of the arguments."""
    arguments = copy.deepcopy(arguments)
    with warnings.catch_warnings(action="ignore"), redirect_stdout(_Silence()):
        try:
            with watch or nullcontext():
                value = function(*arguments)
                return Outcome(list(value) if isinstance(value, Iterator) else value)
        except (Exception, SystemExit, Stopped) as error:
            return Outcome(error=error)


class ArgumentChanged(Exception):
    """Raised on behalf of a function that was asked to leave its arguments alone."""


def keeping_arguments(function: Callable[..., Any], *arguments: Any) -> Any:
    """A ``run`` for an exercise whose function must leave its arguments as they were."""

    def contents() -> list[Any]:
        return [getattr(argument, "__dict__", argument) for argument in arguments]

    before = copy.deepcopy(contents())
    result = function(*arguments)
    if not same_value(contents(), before):
        raise ArgumentChanged
    return result


class _Silence(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _code_of(item: Any) -> list[CodeType]:
    functions = vars(item).values() if inspect.isclass(item) else [item]
    return [inspect.unwrap(one).__code__ for one in functions if inspect.isroutine(one)]


def _module_of(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")) if frame else ""


def _in_library(frame: FrameType | None) -> bool:
    module = _module_of(frame)
    return module.startswith("course_lib.") and not module.startswith("course_lib.exercises")
