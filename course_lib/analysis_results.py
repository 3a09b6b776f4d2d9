"""What an `Analysis` returns: ordinary lists that show themselves as tables."""

from collections.abc import Iterable
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from course_lib.files.views import html_table, period, rounded

if TYPE_CHECKING:
    from course_lib.analysis import Analysis

Row = TypeVar("Row")


class _Result(list[Row]):
    """A list with a caption, shown as text or as HTML."""

    def __init__(self, rows: Iterable[Row], caption: str, header: list[str]) -> None:
        super().__init__(rows)
        self._caption, self._header = caption, header

    def _cells(self, row: Row) -> list[str]:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return html_table(self._header, map(self._cells, self), self._caption)

    def __repr__(self) -> str:
        table = [self._header, *map(self._cells, self)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]
        return "\n".join([self._caption, *lines])


class NeighborList(_Result[tuple[float, str, str, str]]):
    """A list of (distance, code, name, region), shown with how much of each was measured."""

    def __init__(
        self, rows: Iterable[tuple[float, str, str, str]], analysis: "Analysis", target: str
    ) -> None:
        caption = f"Nearest to {_describe(analysis, target)}{_period(analysis)}"
        rows = list(rows)
        # In a student's own table the names are the codes, and there may be no regions.
        useful = {
            "name": True,
            "code": any(code != name for _, code, name, _ in rows),
            "distance": True,
            "measured": True,
            "region": any(region for *_, region in rows),
        }
        self._useful = list(useful.values())
        super().__init__(rows, caption, list(compress(useful, self._useful)))
        self._measured, self._j = analysis.measured, len(analysis.variables)

    def _cells(self, row: tuple[float, str, str, str]) -> list[str]:
        distance, code, name, region = row
        cells = [name, code, f"{distance:.4f}", f"{self._measured[code]}/{self._j}", region]
        return list(compress(cells, self._useful))


class Contribution(NamedTuple):
    """One variable's part in the distance between countries a and b."""

    variable: str
    name: str
    share: float
    a: float | None  # The raw value, or None if it was not measured.
    b: float | None
    filled: tuple[str, ...]  # The countries whose Z score was filled in with 0.

    def __repr__(self) -> str:
        shown = self._replace(share=round(self.share, 4))._asdict()
        return f"Contribution({', '.join(f'{key}={value!r}' for key, value in shown.items())})"


class Explanation(_Result[Contribution]):
    """A list of contributions, with the `distance` that they share."""

    def __init__(self, rows: Iterable[Contribution], analysis: "Analysis", a: str, b: str) -> None:
        self.distance = next((far for far, other in analysis.E[a] if other == b), 0.0)
        pair = f"{_describe(analysis, a)} to {_describe(analysis, b)}"
        caption = f"Distance {self.distance:.4f} from {pair}{_period(analysis)}"
        super().__init__(rows, caption, ["variable", "share", a, b])

    def _cells(self, row: Contribution) -> list[str]:
        values = ["filled in" if value is None else rounded(value) for value in (row.a, row.b)]
        return [row.name, f"{row.share:.1%}", *values]


def _describe(analysis: "Analysis", code: str) -> str:
    name = analysis.dataset.C[code][0]
    return f"{name} ({analysis.measured[code]}/{len(analysis.variables)} measured)"


def _period(analysis: "Analysis") -> str:
    years = analysis.dataset.years
    return f", data from {period(years)}" if years else ""
