"""Countries, variables and their Z scores."""

import csv
from os import PathLike
from pathlib import Path

from course_lib.files import locations
from course_lib.files.views import html_table
from course_lib.scaling import z_scores

File = str | PathLike[str]


def _rows(file: File) -> list[list[str]]:
    with Path(file).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


class Dataset:
    """World Bank data as the dictionaries C, D, V and P."""

    def __init__(
        self,
        codefile: File,
        defnfile: File,
        datafile: File,
        years: int | range | None = None,
        encoding: str | None = None,
    ) -> None:
        self.left_out: dict[str, str] = {}
        self.readCodes(codefile)
        self.readDefinitions(defnfile)
        self.readData(datafile, years)

    @classmethod
    def education(cls, years: int | range | None = None) -> "Dataset":
        """Load the bundled education indicators."""
        folder = locations.DATA / "education"
        return cls(folder / "codes.csv", folder / "defn.csv", folder / "data.csv", years)

    def readCodes(self, codefile: File) -> None:
        rows = [row for row in _rows(codefile)[1:] if row[2] != "Aggregates"]
        self.C = {row[0]: (row[1], row[2]) for row in rows}
        self.income = {row[0]: row[3] for row in rows if row[3:] and row[3]}

    def readDefinitions(self, defnfile: File) -> None:
        self.D = {row[0]: (row[1], row[2], row[-1]) for row in _rows(defnfile)[1:]}

    def readData(self, datafile: File, years: int | range | None = None) -> None:
        header, *rows = _rows(datafile)
        columns = {i: int(cell[:4]) for i, cell in enumerate(header) if cell[:4].isdigit()}
        if years is None:
            years = range(max(columns.values()) - 9, max(columns.values()) + 1)
        self.years = range(years, years + 1) if isinstance(years, int) else years
        self.raw: dict[str, dict[str, float]] = {}
        self.year: dict[str, dict[str, int]] = {}
        for row in rows:
            for i, year in columns.items():
                if year in self.years and row[i] and row[1] in self.C:
                    self.raw.setdefault(row[3], {})[row[1]] = float(row[i])
                    self.year.setdefault(row[3], {})[row[1]] = year
        self.V = {
            variable: dict(zip(values, map(float, z_scores(list(values.values()))), strict=True))
            for variable, values in self.raw.items()
        }
        self.P = {variable: len(scores) for variable, scores in self.V.items()}

    def search(self, word: str) -> dict[str, str]:
        """Return {code: name} for the variables that mention the word."""
        return {code: self.D[code][0] for code in self.P if word.lower() in self.D[code][0].lower()}

    def __repr__(self) -> str:
        return f"<Dataset: {len(self.C)} countries, {len(self.V)} variables>"

    def _repr_html_(self) -> str:
        return html_table([], [], repr(self))
