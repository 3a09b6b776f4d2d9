"""What a `Dataset` says about itself: what it read, and what it left out."""

from collections import defaultdict
from typing import Any

from course_lib.files.views import first_notes, html_table, period, some

_SHOWN = 12


def one_line(dataset: Any) -> str:
    """Return the sizes of a data set in one line."""
    count = len(_measured(dataset))
    parts = [f"{count:,} {_things(dataset, count)} with data"]
    parts += [f"{len(dataset.V):,} variable{'s' * (len(dataset.V) != 1)}"]
    parts += [period(dataset.years)] if dataset.years else []
    parts += [f"{len(dataset.left_out):,} left out"] if dataset.left_out else []
    return f"<Dataset: {', '.join(parts)}>"


def as_html(dataset: Any) -> str:
    """Return a table of the sizes, everything left out by its reason, and the notes."""
    measured, values = len(_measured(dataset)), sum(dataset.P.values())
    missing = 1 - values / max(measured * len(dataset.V), 1)
    rows = [
        (_things(dataset, 2).capitalize(), f"{measured:,} with data, of {len(dataset.C):,} in C"),
        ("Variables", f"{len(dataset.V):,} with data, of {len(dataset.D):,} in D"),
        ("Values", f"{values:,}, with {missing:.1%} missing"),
    ]
    if dataset.years:
        latest = ", the latest value of each" if len(dataset.years) > 1 else ""
        rows.append(("Years", period(dataset.years) + latest))
    by_reason = defaultdict(list)
    for key, reason in dataset.left_out.items():
        name, _, kind = reason.rpartition(": ")
        by_reason[kind].append(f"{name} ({key})" if name else key)
    rows += [
        ("Left out", f"{kind.capitalize()} ({len(items):,}): {some(items, _SHOWN)}")
        for kind, items in by_reason.items()
    ] or [("Left out", "Nothing")]
    rows += [("Note", note) for note in first_notes(dataset.notes)]
    return html_table([], rows, "Dataset")


def _measured(dataset: Any) -> set[str]:
    return set().union(*dataset.V.values())


def _things(dataset: Any, count: int) -> str:
    one, many = ("row", "rows") if dataset.years is None else ("country", "countries")
    return one if count == 1 else many
