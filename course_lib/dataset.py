"""Countries, variables and their Z scores."""

from collections import Counter
from math import isnan

import numpy as np

from course_lib.files import bundled, summary
from course_lib.files.numerals import check_decimal
from course_lib.files.sources import File
from course_lib.files.table import Table
from course_lib.files.worldbank.download import open_download
from course_lib.files.worldbank.headers import Header, find_headers
from course_lib.files.worldbank.latest import as_years, latest_values
from course_lib.files.worldbank.matching import Matcher
from course_lib.files.worldbank.metadata import read_definitions, read_economies
from course_lib.files.worldbank.spellings import simplify
from course_lib.scaling import z_scores

Years = int | range | None


class Dataset:
    """World Bank data as four dictionaries, with aggregates such as World left out.

    Parameters
    ----------
    codefile, defnfile, datafile
        The files of country codes, of definitions and of values, in any of the Bank's layouts.
    years
        One year, or a range. Each country gives its latest value in it. By default, the ten years
        that end at the last year with data.
    encoding, decimal
        Needed only if an error asks for them.

    Attributes
    ----------
    C : ``{country: (name, region)}``, with or without data.
    D : ``{variable: (name, definition, source)}``
    V : ``{variable: {country: Z score}}``, only where there is a value.
    P : ``{variable: how many countries have a value}``
    raw, year : like V, with each value as it was written, and its year.
    years : the range of years that was searched.
    income : ``{country: income group}``, where the code file has one.
    left_out : ``{code or heading: why it was left out}``
    notes : anything else worth checking, such as a country with two different names.

    Examples
    --------
    >>> dataset = Dataset.education()
    >>> dataset
    <Dataset: 202 countries with data, 25 variables, 2005–2014>
    >>> dataset.C["FIN"]
    ('Finland', 'Europe & Central Asia')
    """

    def __init__(
        self,
        codefile: File,
        defnfile: File,
        datafile: File,
        years: Years = None,
        encoding: str | None = None,
        decimal: str | None = None,
    ) -> None:
        self._start(encoding, decimal)
        self.readCodes(codefile)
        self.readDefinitions(defnfile)
        self.readData(datafile, years)

    def _start(
        self, encoding: str | None = None, decimal: str | None = None, stand_in: bool = False
    ) -> None:
        check_decimal(decimal)
        self._encoding, self._decimal, self._stand_in = encoding, decimal, stand_in
        self._aggregates: dict[str, str] = {}
        self.C: dict[str, tuple[str, str]] = {}
        self.D: dict[str, tuple[str, str, str]] = {}
        self.raw: dict[str, dict[str, float]] = {}
        self.year: dict[str, dict[str, int]] = {}
        self.years: range | None = None
        self.income: dict[str, str] = {}
        self.left_out: dict[str, str] = {}
        self.notes: list[str] = []

    @classmethod
    def education(cls, years: Years = None) -> "Dataset":
        """Load the 25 bundled education indicators, which run from 1970 to 2014."""
        return cls(*bundled.education_files(), years, encoding="utf-8")

    @classmethod
    def from_download(
        cls,
        path: File,
        years: Years = None,
        encoding: str | None = None,
        decimal: str | None = None,
    ) -> "Dataset":
        """Load a zip, a workbook or a lone data file from the Bank, or a folder of downloads.

        The bundled country codes and the file's own names stand in for whatever is absent.
        """
        download = open_download(path, encoding)
        dataset = cls.__new__(cls)
        dataset._start(encoding, decimal, stand_in=True)
        dataset.notes += download.notes
        dataset.readCodes(download.codes)
        dataset.readDefinitions(download.definitions)
        dataset.readData(download.data, years)
        return dataset

    @classmethod
    def from_table(cls, table: Table, region: str | None = None) -> "Dataset":
        """Treat a table's rows as the countries, and its numeric columns as the variables.

        `region` is the heading of a text column to show beside each name. Rows that share a name
        get the codes "name #1", "name #2" and so on.

        Examples
        --------
        >>> Dataset.from_table(bundled.penguins(), region="species").C["penguin 1"]
        ('penguin 1', 'Adelie')
        """
        if not isinstance(table, Table):
            raise TypeError('from_table needs a Table, such as read_table("cities.csv").')
        dataset = cls.__new__(cls)
        dataset._start()
        dataset.notes += table.notes
        regions = [None] * len(table) if region is None else table[region]
        repeated, seen = Counter(table.names), Counter[str]()
        for name, group in zip(table.names, regions, strict=True):
            code = name
            while code in dataset.C or repeated[code] > (code == name):
                seen[name] += 1
                code = f"{name} #{seen[name]}"
            dataset.C[code] = (name, "" if group is None else str(group))
        for column, values in zip(table.columns, table.values.T.tolist(), strict=True):
            dataset.D[column] = (column, "", "")
            if raw := {c: x for c, x in zip(dataset.C, values, strict=True) if not isnan(x)}:
                dataset.raw[column] = raw
        dataset._score()
        return dataset

    def readCodes(self, codefile: File | list[Header]) -> None:
        """Fill C with the countries in the code file."""
        economies = read_economies(find_headers(codefile, "country codes", self._encoding))
        self._aggregates = {code: row.name for code, row in economies.items() if row.is_aggregate}
        countries = {code: row for code, row in economies.items() if not row.is_aggregate}
        self.C = {code: (row.name, row.region) for code, row in countries.items()}
        self.income = {code: row.income for code, row in countries.items() if row.income}

    def readDefinitions(self, defnfile: File | list[Header]) -> None:
        """Fill D with the variables in the definitions file."""
        self.D = read_definitions(find_headers(defnfile, "definitions", self._encoding), self.notes)

    def readData(self, datafile: File | list[Header], years: Years = None) -> None:
        """Fill V and P from the values of the countries in C and the variables in D."""
        years = as_years(years)
        headers = find_headers(datafile, "data", self._encoding)
        matcher = Matcher(self.C, self._aggregates, self.D, self._stand_in)
        self.raw, self.year, self.years = latest_values(headers, self._decimal, matcher, years)
        self.left_out = matcher.left_out
        self.notes = list(dict.fromkeys(self.notes + matcher.notes))
        self._score()

    def _score(self) -> None:
        self.P = {variable: len(values) for variable, values in self.raw.items()}
        # One table, with a column for each variable, is scored far faster than thousands of lists.
        table = np.full((max(self.P.values(), default=0), len(self.P)), np.nan, order="F")
        for column, values in zip(table.T, self.raw.values(), strict=True):
            column[: len(values)] = list(values.values())
        scores = z_scores(table) if self.P else table
        self.V: dict[str, dict[str, float]] = {
            variable: dict(zip(values, column[: len(values)].tolist(), strict=True))
            for (variable, values), column in zip(self.raw.items(), scores.T, strict=True)
        }

    def search(self, word: str) -> dict[str, str]:
        """Return {code: name} for the variables with data whose name or code has every word given.

        If there are none, the definitions are searched too.

        Examples
        --------
        >>> list(Dataset.education().search("adult literacy female"))
        ['SE.ADT.LITR.FE.ZS']
        """
        if not isinstance(word, str):
            raise TypeError('Give a word in quotes, such as search("literacy").')
        words = [simplify(part) for part in word.split()]
        for parts in (1, 2):  # The name alone, then the name and the definition.
            texts = {code: " ".join([code, *self.D[code][:parts]]) for code in self.P}
            texts = {code: " ".join(map(simplify, text.split())) for code, text in texts.items()}
            if found := [code for code, text in texts.items() if all(w in text for w in words)]:
                break
        return {code: self.D[code][0] for code in found}

    def __repr__(self) -> str:
        return summary.one_line(self)

    def _repr_html_(self) -> str:
        return summary.as_html(self)
