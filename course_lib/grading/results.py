"""What grading concludes about an exercise, and about a submission."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from course_lib.exercises.verdict import Status, Verdict


class Standing(StrEnum):
    GRADED = "graded"
    REVIEW = "review"
    NOT_GRADED = "not graded"


class CannotGrade(ValueError):
    """Says why a file can have no score."""


@dataclass
class Marks:
    """The result of running one notebook. ``doubts`` are for a person to settle."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    reflections: dict[str, str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def score(self) -> int | None:
        if not self.verdicts:
            return None
        return sum(verdict.status is Status.PASSED for verdict in self.verdicts.values())

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Marks":
        verdicts = {id: read_verdict(verdict) for id, verdict in stored["verdicts"].items()}
        return cls(verdicts, stored["reflections"], stored["doubts"], stored["remarks"])


@dataclass(frozen=True)
class Student:
    """``lms`` is "canvas" or "moodle" where that system's ``id`` for the student is known."""

    name: str
    lms: str = ""
    id: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


@dataclass
class Grade:
    """One student's result for one lesson. ``private`` says that it has secret solutions."""

    student: Student
    lesson: str
    possible: int | None
    marks: Marks
    private: bool = False

    @property
    def key(self) -> tuple[str, str]:
        return str(self.student), self.lesson

    @property
    def standing(self) -> Standing:
        if self.marks.score is None:
            return Standing.NOT_GRADED
        return Standing.REVIEW if self.marks.doubts else Standing.GRADED

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Grade":
        student, marks = Student(**stored["student"]), Marks.from_json(stored["marks"])
        return cls(student, stored["lesson"], stored["possible"], marks, stored["private"])


def read_verdict(stored: dict[str, Any]) -> Verdict:
    message, example = as_text(stored["message"]), as_text(stored["example"])
    return Verdict(Status(stored["status"]), message, example, bool(stored["recognized"]))


def as_text(value: object, most: int = 2000) -> str:
    """Cut a student's text to size, and replace the half characters that no file can hold."""
    text = str(value)
    cut = text if len(text) <= most else text[:most] + " …"
    return cut.replace("\0", "").encode(errors="replace").decode()
