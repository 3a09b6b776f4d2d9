"""A lesson's exercises, and the register in which `check` finds them."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

from course_lib.exercises import lessons as course_modules
from course_lib.exercises.exercise import Application, Exercise, Prediction
from course_lib.exercises.functions import FunctionExercise
from course_lib.exercises.verdict import Mistake

Solution = TypeVar("Solution", bound=Callable[..., Any])

_register: dict[str, "Lesson"] = {}


class Lesson:
    """The exercises of one notebook, in order. Making one is enough for `check` to know it.

    ``name`` is the notebook's file name without its ending. Every exercise takes an id, ``hints``
    and an ``explanation``; the exercise classes list the other details. A decorated function is
    the solution: its name is the answer's name, and its docstring stays in the student's cell.
    """

    def __init__(self, name: str, title: str) -> None:
        self.name = name
        self.title = title
        self.exercises: dict[str, Exercise] = {}
        _register[name] = self

    def __repr__(self) -> str:
        return f"<Lesson {self.name}: {len(self.exercises)} exercises>"

    def predict(self, id: str, **details: Any) -> None:
        """Add a choice among letters, with its ``name``, ``right`` letter and ``wrong`` replies."""
        self._add(Prediction(id=id, **details))

    def write(self, id: str, **details: Any) -> Callable[[Solution], Solution]:
        """Add a function that the student writes from a stub."""
        return self.of_kind(FunctionExercise, id=id, **details)

    def repair(self, id: str, *, broken: Mistake, **details: Any) -> Callable[[Solution], Solution]:
        """Add a function that the student receives ``broken``."""
        return self.of_kind(FunctionExercise, id=id, broken=broken, **details)

    def apply(self, id: str, **details: Any) -> Callable[[Solution], Solution]:
        """Add a question about data, whose answer is what the solution returns."""
        return self.of_kind(Application, id=id, **details)

    def of_kind(
        self, kind: Callable[..., Exercise], **details: Any
    ) -> Callable[[Solution], Solution]:
        """Add an exercise of any class that takes a solution, such as a subclass of your own."""

        def add(solution: Solution) -> Solution:
            self._add(kind(name=solution.__name__, solution=solution, **details))
            return solution

        return add

    def _add(self, exercise: Exercise) -> None:
        if taken := find_exercise(exercise.id):
            raise ValueError(f"The id {exercise.id!r} already belongs to `{taken.name}`.")
        if any(other.name == exercise.name for other in self.exercises.values()):
            raise ValueError(f"Two exercises in {self.name} name their answer `{exercise.name}`.")
        self.exercises[exercise.id] = exercise


def _topics() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(course_modules.__path__)]


def all_lessons() -> dict[str, Lesson]:
    """The course's lessons and any private ones made so far, by name."""
    for topic in _topics():
        import_module(f"{course_modules.__name__}.{topic}")
    return dict(sorted(_register.items()))


def find_lesson(name: str) -> Lesson | None:
    """Look up a lesson by the name of its notebook."""
    return _register.get(name) or all_lessons().get(name)


def find_exercise(id: str) -> Exercise | None:
    """Look up an exercise, loading only the lesson that its first word names."""
    topic = id.partition("-")[0]
    if topic in _topics():
        import_module(f"{course_modules.__name__}.{topic}")
    found = (lesson.exercises[id] for lesson in _register.values() if id in lesson.exercises)
    return next(found, None)
