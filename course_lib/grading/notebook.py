"""Read a notebook for its text alone. Tags, ids and stored outputs count for nothing."""

import json
import re
from collections.abc import Set
from dataclasses import dataclass
from typing import Any

from course_lib.grading.results import CannotGrade, as_text
from course_lib.grading.statements import Statement, split

_MOST_CODE = 500_000
_MOST_STATEMENTS = 3000
_LONGEST_REFLECTION = 20_000
_PLACEHOLDER = re.compile(r"\*?Double-click here and write your reflection\.\*?")
_REFLECTION = re.compile(r"\s*#+ Reflection: *(.*)")


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str


class Notebook:
    """Cells are numbered from 1, counting those of every kind."""

    def __init__(self, content: bytes) -> None:
        self.cells = _read_cells(content)
        code = {number: c.source for number, c in enumerate(self.cells, 1) if c.is_code}
        if sum(map(len, code.values())) > _MOST_CODE:
            raise CannotGrade(f"It has more than {_MOST_CODE:,} characters of code.")
        self.statements: list[Statement] = [s for n, text in code.items() for s in split(text, n)]
        if len(self.statements) > _MOST_STATEMENTS:
            raise CannotGrade(f"It has more than {_MOST_STATEMENTS:,} statements.")
        self.checked = {id for statement in self.statements for id in statement.checks}
        self.defined = {name for statement in self.statements for name in statement.defines}

    def prose(self) -> set[str]:
        return {line for cell in self.cells if not cell.is_code for line in _lines(cell.source)}

    def reflections(self, handed_out: Set[str]) -> dict[str, str]:
        """What stands under each reflection's heading, less the lines that were ``handed_out``."""
        found = {}
        for index, cell in enumerate(self.cells):
            if cell.is_code or not (heading := _REFLECTION.match(cell.source)):
                continue
            parts = [cell.source[heading.end() :]] if handed_out else []
            for offset, after in enumerate(self.cells[index + 1 : index + 10]):
                if after.is_code or _ends_reflection(after.source, handed_out, first=offset == 0):
                    break
                parts.append(after.source)
            lines = _PLACEHOLDER.sub("", "\n\n".join(parts)).splitlines()
            text = "\n".join(line for line in lines if line.strip() not in handed_out).strip()
            found[as_text(heading[1].strip(), 200)] = as_text(text, _LONGEST_REFLECTION)
        return found


def _ends_reflection(source: str, handed_out: Set[str], first: bool) -> bool:
    opening = next(iter(_lines(_PLACEHOLDER.sub("", source))), "")
    is_heading = opening.startswith("#") and not first
    return is_heading or opening in handed_out or bool(_REFLECTION.match(opening))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _read_cells(content: bytes) -> list[Cell]:
    if not content.strip():
        raise CannotGrade("The file is empty.")
    if content.startswith(b"%PDF"):
        raise CannotGrade("It is a PDF, not a notebook.")
    try:
        return [
            Cell(cell["cell_type"] == "code", as_text("".join(cell["source"]), _MOST_CODE + 1))
            for cell in _current_format(json.loads(content))["cells"]
        ]
    except Exception:  # A damaged file can make a conversion fail in any way at all.
        raise CannotGrade("It is not a notebook, or it is damaged.") from None


def _current_format(stored: Any) -> Any:
    if "worksheets" not in stored:
        return stored
    import nbformat  # Takes over a second, and only formats older than 2015 need it.

    return nbformat.convert(nbformat.reader.reads(json.dumps(stored)), 4)
