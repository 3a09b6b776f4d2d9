"""Countries, variables and their Z scores."""

import csv
import re
from os import PathLike
from pathlib import Path

from course_lib.files import locations, summary
from course_lib.files.table import Table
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
        self.notes: list[str] = []
        self.readCodes(codefile)
        self.readDefinitions(defnfile)
        self.readData(datafile, years)

    @classmethod
    def education(cls, years: int | range | None = None) -> "Dataset":
        """Load the bundled education indicators."""
        folder = locations.DATA / "education"
        return cls(folder / "codes.csv", folder / "defn.csv", folder / "data.csv", years)

    @classmethod
    def from_download(cls, path: File, years: int | range | None = None) -> "Dataset":
        """Load a lone data file, with the bundled codes and the file's own names."""
        self = cls.__new__(cls)
        self.left_out, self.notes = {}, []
        self.readCodes(locations.DATA / "education" / "codes.csv")
        self.D = {row[3]: (row[2], "", "") for row in _rows(path)[1:] if row[3]}
        self.readData(path, years)
        return self

    @classmethod
    def from_table(cls, table: Table, region: str | None = None) -> "Dataset":
        """Make a data set of any named rows. `region` names a text column to show beside them."""
        self = cls.__new__(cls)
        groups = table[region] if region else [""] * len(table)
        self.C = {
            name: (name, group or "") for name, group in zip(table.names, groups, strict=True)
        }
        self.D = {column: (column, "", "") for column in table.columns}
        self.raw = {
            column: {
                n: x for n, x in zip(table.names, table[column].tolist(), strict=True) if x == x
            }
            for column in table.columns
        }
        self.income, self.year, self.years, self.left_out, self.notes = {}, {}, None, {}, []
        self._score()
        return self

    def readCodes(self, codefile: File) -> None:
        rows = [row for row in _rows(codefile)[1:] if row[2] not in ("Aggregates", "")]
        self.C = {row[0]: (row[1], row[2]) for row in rows}
        self.income = {row[0]: row[3] for row in rows if row[3:] and row[3]}

    def readDefinitions(self, defnfile: File) -> None:
        field = r'(".*?"|[^",][^,]*|)'
        self.D = {}
        for line in Path(defnfile).read_text(encoding="utf-8-sig").splitlines()[1:]:
            if match := re.fullmatch(",".join([field] * 4), line):
                cells = [c[1:-1].replace('""', '"') if c[:1] == '"' else c for c in match.groups()]
                self.D[cells[0]] = (cells[1], cells[2], cells[3])

    def readData(self, datafile: File, years: int | range | None = None) -> None:
        header, *rows = _rows(datafile)
        columns = {i: int(cell[:4]) for i, cell in enumerate(header) if cell[:4].isdigit()}
        if years is None:
            years = range(
                max(max(columns.values()) - 9, min(columns.values())), max(columns.values()) + 1
            )
        self.years: range | None = range(years, years + 1) if isinstance(years, int) else years
        self.raw: dict[str, dict[str, float]] = {}
        self.year: dict[str, dict[str, int]] = {}
        for row in rows:
            if row[1] and row[1] not in self.C:
                self.left_out[row[1]] = f"{row[0]}: an aggregate, not a country"
            for i, year in columns.items():
                if year in self.years and row[i] not in ("", "..") and row[1] in self.C:
                    self.raw.setdefault(row[3], {})[row[1]] = float(row[i])
                    self.year.setdefault(row[3], {})[row[1]] = year
        self._score()

    def _score(self) -> None:
        self.V = {
            variable: dict(zip(values, map(float, z_scores(list(values.values()))), strict=True))
            for variable, values in self.raw.items()
        }
        self.P = {variable: len(scores) for variable, scores in self.V.items()}

    def search(self, word: str) -> dict[str, str]:
        """Return {code: name} for the variables that mention the word."""
        return {code: self.D[code][0] for code in self.P if word.lower() in self.D[code][0].lower()}

    def __repr__(self) -> str:
        return summary.one_line(self)

    def _repr_html_(self) -> str:
        return summary.as_html(self)
