"""The values in a data file, with its country, variable, year and line."""

from array import array
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.files.worldbank.batches import Batch, batches
from course_lib.files.worldbank.headers import DIMENSIONS, Header, Label, read_year
from course_lib.files.worldbank.plain_block import Skim


@dataclass
class Observations:
    """Value i is on `lines[i]`, and its country is `labels["country"][ids["country"][i]]`."""

    header: Header
    labels: dict[str, list[Label]]
    ids: dict[str, NDArray[np.intc]]
    lines: NDArray[np.intc]
    values: NDArray[np.float64]

    def years(self) -> list[int]:
        """Return the year of each of `labels["year"]`, or 0 if it is not one."""
        return [read_year(label.code) or 0 for label in self.labels["year"]]


class _Labels:
    """Numbers the countries, the variables or the years in order of first appearance."""

    def __init__(self, breakdowns: list[int]) -> None:
        self._breakdowns = breakdowns
        self._found: list[tuple[Label, tuple[str, ...]]] = []
        self._ids: dict[Hashable, int] = {}
        self._known: NDArray[Any] = np.array([])

    def add(self, label: Label, breakdown: tuple[str, ...] = ()) -> int:
        self._found.append((label, breakdown))
        return len(self._found) - 1

    def of_rows(self, batch: Batch, code: int, name: int) -> NDArray[np.intc]:
        columns = [batch.keys(code, name), *(batch.keys(i, i) for i in self._breakdowns)]
        # A label often repeats for thousands of rows, and is looked up only where it changes.
        changes = np.arange(len(batch.lines)) == 0
        for column in columns:
            changes[1:] |= column[1:] != column[:-1]
        rows = np.flatnonzero(changes)
        if not self._breakdowns and (ids := self._in_the_same_order(columns[0][rows])) is not None:
            return ids.take(changes.cumsum() - 1)
        cells = [column[rows].tolist() for column in columns]
        keys = list(zip(*cells, strict=True)) if self._breakdowns else cells[0]
        ids = np.fromiter(map(self._ids.get, keys, repeat(-1)), np.intc, len(keys))
        for i in np.flatnonzero(ids < 0).tolist():
            if keys[i] not in self._ids:
                label = Label(batch.cell(rows[i], code), batch.cell(rows[i], name))
                breakdown = tuple(batch.cell(rows[i], column) for column in self._breakdowns)
                self._ids[keys[i]] = self.add(label, breakdown)
            ids[i] = self._ids[keys[i]]
        return ids.take(changes.cumsum() - 1)

    def _in_the_same_order(self, keys: NDArray[Any]) -> NDArray[np.intc] | None:
        """Number the keys all at once, if they repeat the known ones as a bulk file does."""
        if keys.dtype.kind != "S" or len(self._ids) > 10 * len(keys) or keys[0] not in self._ids:
            return None
        if len(self._known) != len(self._ids):
            self._known = np.array(list(self._ids))
        ids = (self._ids[keys[0]] + np.arange(len(keys), dtype=np.intc)) % len(self._ids)
        return ids if np.array_equal(self._known[ids], keys) else None

    def found(self) -> list[Label]:
        """Return the labels. One that is broken down, say by sex, becomes X (F) and X (M)."""
        seen = defaultdict(set)
        for label, breakdown in self._found:
            for position, cell in enumerate(breakdown):
                seen[label.code, position].add(cell)
        labels = []
        for label, breakdown in self._found:
            varied = [cell for i, cell in enumerate(breakdown) if len(seen[label.code, i]) > 1]
            # _T is the total, and _Z is "not applicable".
            parts = ", ".join(cell for cell in varied if cell not in ("", "_T", "_Z"))
            labels.append(
                Label(*(f"{text} ({parts})" if text and parts else text for text in label))
            )
        return labels


def read_observations(header: Header, decimal: str | None, skim: Skim) -> Observations:
    labels = {d: _Labels(header.breakdowns if d == "variable" else []) for d in DIMENSIONS}
    of_columns = {
        dimension: np.array([known.add(v[dimension]) for v in header.values.values()], np.intc)
        for dimension, known in labels.items()
        if dimension not in header.in_rows
    }
    # These grow in place, where joining a list of pieces would hold everything twice.
    ids, lines, values = {dimension: array("i") for dimension in labels}, array("i"), array("d")
    for batch in batches(header, decimal, skim):
        for dimension, known in labels.items():
            if dimension in of_columns:
                found = of_columns[dimension][batch.columns]
            else:
                found = known.of_rows(batch, *header.in_rows[dimension])[batch.rows]
            ids[dimension].frombytes(found.tobytes())
        lines.frombytes(batch.lines[batch.rows].astype(np.intc).tobytes())
        values.frombytes(batch.values.tobytes())
    observations = Observations(
        header,
        {dimension: known.found() for dimension, known in labels.items()},
        {dimension: np.asarray(found) for dimension, found in ids.items()},
        np.asarray(lines),
        np.asarray(values),
    )
    _check_labels(observations)
    return observations


def plan_skim(header: Header, years: range | None) -> Skim:
    """Say which values can matter, if each row is one country's history of one variable."""
    if header.in_rows.keys() != {"country", "variable"}:
        return []
    across = [read_year(labels["year"].code) or 0 for labels in header.values.values()]
    if across != sorted(set(across)):
        return []
    observed = ~np.isin(across, projected(across))
    return [observed] if years is None else [observed, observed & [y in years for y in across]]


def _check_labels(observations: Observations) -> None:
    """Refuse a value whose country, variable or year cannot be told."""
    for dimension, labels in observations.labels.items():
        for index, label in enumerate(labels):
            if read_year(label.code) if dimension == "year" else any(label):
                continue
            for line in observations.lines[observations.ids[dimension] == index][:1]:
                cause = f"{label.code!r} is not a year" if label.code else f"it has no {dimension}"
                advice = "Correct the row, or delete it if it is a total."
                source = observations.header.source
                raise source.error(f"the row has values, but {cause}. {advice}", line)


def projected(years: list[int]) -> list[int]:
    """Return the years that are projections: none, unless the file runs into the future.

    >>> projected([2016, 2017, 2020, 2025, 2100])
    [2020, 2025, 2100]
    """
    known, today = set(years) - {0}, date.today().year
    if max(known, default=0) <= today:
        return []
    consecutive = [year for year in known if year - 1 in known and year < today]
    last_observed = max(consecutive, default=min(*known, today - 1))
    return sorted(year for year in known if year > last_observed)
