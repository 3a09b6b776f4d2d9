"""What a student calls: `check`, `hint` and `progress`."""

import re
from collections import Counter
from difflib import get_close_matches
from html import escape
from typing import Any

from course_lib.exercises.lesson import all_lessons, find_exercise, find_lesson
from course_lib.exercises.under_test import must_fail
from course_lib.exercises.verdict import Status, Verdict

_MARKS = {Status.PASSED: "✓", Status.NOT_YET: "✗", Status.NOT_ATTEMPTED: "○"}
_COLORS = {Status.PASSED: "#009e73", Status.NOT_YET: "#d55e00", Status.NOT_ATTEMPTED: "#8a8a8a"}
_NEUTRAL = "#0072b2"

_latest: dict[str, Status] = {}
_hints_given: Counter[str] = Counter()


class CheckFailed(AssertionError):
    """Fails a cell under nbval. A student in JupyterLab never sees it."""

    def _render_traceback_(self) -> list[str]:
        return [f"CheckFailed: {self}"]


def check(id: str, answer: Any) -> None:
    """Say whether an answer has passed, is not right yet and why, or was not attempted."""
    exercise = find_exercise(id)
    verdict = exercise.judge(answer) if exercise else Verdict(Status.NOT_YET, _unknown(id))
    _latest[id] = verdict.status
    title = f"{_MARKS[verdict.status]} {id}: {verdict.status}"
    if must_fail(verdict.status):
        raise CheckFailed(_plain_text(title, verdict.message, verdict.example))
    if exercise is None:
        _show(f"{id}: not checked", verdict.message)
    elif verdict.status is Status.PASSED:
        _show(title, exercise.explanation, color=_COLORS[verdict.status])
    else:
        message = f'{verdict.message} For a nudge, run `hint("{id}")`.'
        _show(title, message, verdict.example, _COLORS[verdict.status])


def hint(id: str) -> None:
    """Give a nudge, and a stronger one when called again."""
    exercise = find_exercise(id)
    if exercise is None:
        _show(f"{id}: no hint", _unknown(id))
        return
    _hints_given[id] += 1
    number, count = min(_hints_given[id], len(exercise.hints)), len(exercise.hints)
    more = " Run this again for a stronger hint." if number < count else ""
    _show(f"{id}: hint {number} of {count}", exercise.hints[number - 1] + more)


def progress(lesson: str) -> None:
    """Show the latest result of each of a lesson's checks since the kernel started."""
    found = find_lesson(lesson)
    if found is None:
        _show(f"{lesson}: no such lesson here", f"The lessons are {', '.join(all_lessons())}.")
        return
    statuses = {id: _latest.get(id, Status.NOT_ATTEMPTED) for id in found.exercises}
    passed = sum(status is Status.PASSED for status in statuses.values())
    width = max(map(len, statuses), default=0)
    rows = [f"{_MARKS[status]} {id:{width}}  {status}" for id, status in statuses.items()]
    _show(f"{lesson}: {passed} of {len(statuses)} passed", details="\n".join(rows))


def _unknown(id: str) -> str:
    known = [id for lesson in all_lessons().values() for id in lesson.exercises]
    if close := get_close_matches(id, known, n=1, cutoff=0.85):
        return f'No exercise has this id. Did you mean "{close[0]}"?'
    return (
        "No exercise here has this id. If it is one of your instructor's own, "
        "it will be checked when you hand the notebook in."
    )


def _plain_text(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def _show(title: str, message: str = "", details: str = "", color: str = _NEUTRAL) -> None:
    from IPython.display import display  # Slow to import, and a grader never needs it.

    # Only the border has a color of its own, so that the text suits light and dark themes.
    html = f'<div style="border-left: 4px solid {color}; padding: 0.3em 0.8em">'
    html += f"<strong>{escape(title)}</strong>"
    if message:
        html += "<br>" + re.sub("`([^`]+)`", r"<code>\1</code>", escape(message, quote=False))
    if details:
        html += f'<pre style="margin: 0.5em 0 0; white-space: pre-wrap">{escape(details)}</pre>'
    text = _plain_text(title, message, details)
    display(_Card(text, html + "</div>"))


class _Card:
    def __init__(self, text: str, html: str) -> None:
        self.text, self.html = text, html

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html
