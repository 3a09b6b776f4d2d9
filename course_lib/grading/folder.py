"""The output folder, and what it remembers from one run to the next."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from course_lib.grading.gradebook import Gradebook
from course_lib.grading.results import Grade, Marks

FORMAT = 1


class Folder:
    """Every write is whole or not at all, so a run can be cut off at any moment."""

    def __init__(self, path: Path) -> None:
        self.path = path
        run = self._load("run.json")
        if run.get("format", FORMAT) != FORMAT:
            raise ValueError(f"{path} was written by a newer course-lib. Upgrade this one.")
        self.seed: int = run.get("seed", secrets.randbelow(10**9))
        self.lesson: str | None = run.get("lesson")
        record = self._load("records/class.json")
        self.grades = [Grade.from_json(grade) for grade in record.get("grades", [])]
        self._digests: dict[str, str] = record.get("files", {})
        self._proposed = record.get("rows", [])
        self.kept: list[str] = []
        self.gradebook = self._read_gradebook()

    def begin(self) -> None:
        self._save("run.json", {"format": FORMAT, "seed": self.seed, "lesson": self.lesson})

    def recall(self, digest: str) -> Marks | None:
        try:
            return Marks.from_json(self._load(f"records/notebooks/{digest}.json"))
        except (KeyError, TypeError, ValueError):
            return None

    def remember(self, digest: str, marks: Marks) -> None:
        self._save(f"records/notebooks/{digest}.json", asdict(marks))

    def enter(self, grades: Sequence[Grade]) -> None:
        """Put these in the gradebook. Students from earlier runs stay, so late work can follow."""
        replaced = {(grade.key[0], lesson) for grade in grades for lesson in (grade.lesson, "")}
        earlier = [grade for grade in self.grades if grade.key not in replaced]
        self.grades = sorted([*earlier, *grades], key=lambda g: (g.lesson, g.key[0].casefold()))
        self.gradebook = self._read_gradebook()  # It may have been edited during the run.
        self.gradebook.update(self.grades)
        self._replace("grades.csv", self.gradebook.to_bytes())
        self.finish()

    def write(self, name: str, content: bytes) -> Path:
        """Write a file, or else write beside it if someone has changed it."""
        path = self.path / name
        ours = (self._digests.get(name), digest(content))
        if path.exists() and digest(path.read_bytes()) not in ours:
            self.kept.append(name)
            return self.write(Path(name).with_suffix(f".new{path.suffix}").as_posix(), content)
        self._replace(name, content)
        self._digests[name] = digest(content)
        return path

    def finish(self) -> None:
        grades = [asdict(grade) for grade in self.grades]
        rows = list(self.gradebook.proposed.values())
        self._save("records/class.json", {"grades": grades, "rows": rows, "files": self._digests})

    def _read_gradebook(self) -> Gradebook:
        return Gradebook(self.path / "grades.csv", self._proposed)

    def _load(self, name: str) -> dict[str, Any]:
        path = self.path / name
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (TypeError, ValueError):
            raise ValueError(f"{path} is damaged. Delete it; grades.csv will be kept.") from None

    def _save(self, name: str, record: dict[str, Any]) -> None:
        self._replace(name, json.dumps(record, indent=1).encode() + b"\n")

    def _replace(self, name: str, content: bytes) -> None:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{secrets.token_hex(8)}")
        try:
            draft.write_bytes(content)
            draft.replace(path)
        except PermissionError:
            raise ValueError(f"{path} cannot be written. If it is open, close it.") from None
        finally:
            draft.unlink(missing_ok=True)


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(p).digest() for p in parts)).hexdigest()[:32]
