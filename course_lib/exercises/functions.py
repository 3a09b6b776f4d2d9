"""Exercises whose answer is a function, written from a stub or repaired from a bug."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any

import numpy as np

from course_lib.exercises import source
from course_lib.exercises.compare import Comparison, agrees, same_value
from course_lib.exercises.describe import failing_line, kind_of, show_outcome, show_value
from course_lib.exercises.exercise import Exercise
from course_lib.exercises.trial import ArgumentChanged, Outcome, Watch, attempt
from course_lib.exercises.verdict import Mistake, Status, Verdict


@dataclass(frozen=True)
class _Case:
    arguments: tuple
    expected: Outcome
    got: Outcome


@dataclass(kw_only=True)
class FunctionExercise(Exercise):
    """A function that must agree with ``solution``, which may also mean raising the same error.

    Attributes
    ----------
    examples : argument tuples, smallest first, with the edge cases among them.
    generate : makes one more argument tuple from a random generator; called ``rounds`` times.
    forbid : library functions, methods or classes that would do the exercise for the student.
    broken : the bug that a repair exercise starts from.
    run : ``run(function, *arguments)`` gives the value to compare. Replace it to test a method
        that changes ``self``, or to put an argument into a file; or pass `keeping_arguments`.
    describe : ``describe(*arguments)`` words the input, where showing the call would not help.
    """

    solution: Callable[..., Any]
    examples: Sequence[tuple]
    generate: Callable[[np.random.Generator], tuple]
    mistakes: Sequence[Mistake] = ()
    forbid: Sequence[Any] = ()
    broken: Mistake | None = None
    rounds: int = 12
    same: Comparison = same_value
    run: Callable[..., Any] = call
    describe: Callable[..., str] | None = None

    @property
    def starter_code(self) -> str:
        if self.broken:
            return source.as_function(self.broken.compute, dressed_as=self.solution)
        return source.as_stub(self.solution)

    @property
    def solution_code(self) -> str:
        return source.as_function(self.solution, dressed_as=self.solution)

    def judge(self, answer: Any, seed: int = 0) -> Verdict:
        if not callable(answer):
            advice = f"`{self.name}` should be a function, and it holds {kind_of(answer)}."
            return Verdict(Status.NOT_YET, f"{advice} Define it with `def`, and run that cell.")
        if self.broken and source.is_unchanged(answer, self.starter_code):
            advice = f"Find the bug in `{self.name}`, fix it, run that cell, then run this one."
            return Verdict(Status.NOT_ATTEMPTED, advice)

        rng = np.random.default_rng(seed)
        watch = Watch([self.solution, *self.forbid])
        cases = []
        for arguments in [*self.examples, *(self.generate(rng) for _ in range(self.rounds))]:
            got = attempt(partial(self.run, answer), arguments, watch)
            if watch.objection:
                return Verdict(Status.NOT_YET, watch.objection, self._input(arguments))
            # Not isinstance: input() raises a subclass when nobody is there to type.
            if type(got.error) is NotImplementedError:
                advice = "Put your code in place of `raise NotImplementedError`"
                return Verdict(Status.NOT_ATTEMPTED, f"{advice}, run that cell, then run this one.")
            cases.append(_Case(arguments, self._outcome(self.solution, arguments), got))

        failed = [case for case in cases if not self._agree(case.got, case.expected)]
        if not failed:
            return Verdict(Status.PASSED)
        return self._diagnosis(cases) or Verdict(
            Status.NOT_YET, self._general_advice(answer, failed[0]), self._example(failed[0])
        )

    def _diagnosis(self, cases: list[_Case]) -> Verdict | None:
        """Name the mistake that explains the most failures.

        It must match on every generated input. On the edge cases it need not, because two
        students with one misconception may well treat an empty list differently.
        """
        best: list[_Case] = []
        message = ""
        for mistake in filter(None, [self.broken, *self.mistakes]):
            matches = partial(self._explains, mistake)
            if all(map(matches, cases[len(self.examples) :])):
                explained = [c for c in cases if not self._agree(c.got, c.expected) and matches(c)]
                if len(explained) > len(best):
                    best, message = explained, mistake.message
        if not best:
            return None
        return Verdict(Status.NOT_YET, message, self._example(best[0]), recognized=True)

    def _explains(self, mistake: Mistake, case: _Case) -> bool:
        mistaken = self._outcome(mistake.compute, case.arguments)
        if mistaken.error is not None and case.expected.error is None:
            # Any slip can raise a TypeError; only the same words point to the same slip.
            return show_outcome(case.got) == show_outcome(mistaken)
        return self._agree(case.got, mistaken)

    def _outcome(self, function: Callable[..., Any], arguments: tuple) -> Outcome:
        return attempt(partial(self.run, function), arguments)

    def _agree(self, got: Outcome, expected: Outcome) -> bool:
        if expected.error is not None:
            return isinstance(got.error, type(expected.error))
        return got.error is None and agrees(self.same, got.value, expected.value)

    def _general_advice(self, answer: Callable[..., Any], case: _Case) -> str:
        if isinstance(case.got.value, BaseException):
            return "`return` hands an error back like any value. To stop with it, use `raise`."
        if isinstance(case.got.error, ArgumentChanged):
            return "This changes what was passed in. Leave that as it is, and build a new one."
        if case.expected.error is not None:
            return f"For this input the function should raise {type(case.expected.error).__name__}."
        if isinstance(case.got.error, TypeError) and not self._takes_the_arguments(answer):
            return f"Keep the first line as it was: `{self.starter_code.splitlines()[0]}`"
        if case.got.error is not None:
            line = failing_line(case.got.error)
            return "Your function raised an error" + (f" at `{line}`." if line else ".")
        if case.got.value is None:
            return "Nothing came back. `print` only shows a value; `return` hands it back."
        wanted, given = kind_of(case.expected.value), kind_of(case.got.value)
        if wanted != given:
            return f"The result should be {wanted}, and yours is {given}."
        return "Work this input by hand, and find the step where your function does otherwise."

    def _takes_the_arguments(self, answer: Callable[..., Any]) -> bool:
        wanted = inspect.signature(self.solution).parameters
        return attempt(lambda: inspect.signature(answer).bind(*wanted), ()).error is None

    def _input(self, arguments: tuple) -> str:
        if self.describe:
            return f"Tried:    {self.describe(*arguments)}"
        return f"Tried:    {self.name}({', '.join(map(show_value, arguments))})"

    def _example(self, case: _Case) -> str:
        error = case.expected.error
        expected = type(error).__name__ if error else show_outcome(case.expected)
        got = show_outcome(case.got)
        return f"{self._input(case.arguments)}\nGot:      {got}\nExpected: {expected}"
