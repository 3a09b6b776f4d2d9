"""Read the lists of countries and of variables."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from course_lib.files import bundled
from course_lib.files.rows import misfit
from course_lib.files.worldbank.download import find_headers
from course_lib.files.worldbank.headers import Header, rows_below
from course_lib.files.worldbank.spellings import AGGREGATE_MARKS, simplify

# Beyond the bundled code file: territories of ISO 3166, then former countries and former codes.
_OTHER_COUNTRIES = (
    "AIA ALA ATA ATF BES BLM BVT CCK COK CXR ESH FLK GGY GLP GUF HMD IOT JEY MSR MTQ MYT NFK NIU "
    "PCN REU SGS SHN SJM SPM TKL UMI VAT WLF ANT SCG ADO IMY KOS KSV ROM TMP WBG XKK ZAR"
)


class Economy(NamedTuple):
    """A row of a code file: a country, or an aggregate of countries."""

    name: str
    region: str
    income: str
    is_aggregate: bool


@cache
def bundled_economies() -> dict[str, Economy]:
    return dict(_economies(find_headers(bundled.education_files()[0], "country codes", None)[0]))


def is_known_country(code: str) -> bool:
    """Say whether ISO 3166 or the Bank has ever counted this code as a country."""
    if known := bundled_economies().get(code):
        return not known.is_aggregate
    return code in _OTHER_COUNTRIES.split()


def read_economies(headers: list[Header]) -> dict[str, Economy]:
    """Return {code: Economy}. With no headers, the bundled ones stand in.

    A code with no region is an aggregate, unless it is a known country's.
    """
    economies = {} if headers else dict(bundled_economies())
    for header in headers:
        for code, economy in _economies(header):
            if not economy.region and not is_known_country(code.upper()):
                economy = economy._replace(is_aggregate=True)
            economies[code] = economy
    return economies


def _economies(header: Header) -> Iterator[tuple[str, Economy]]:
    seen: dict[str, tuple[int, Economy]] = {}
    for row in rows_below(header, header.source.rows())[0]:
        code = header.cell(row, "country code", "code")
        if row.filled == 1 and (not code or " " in code):
            continue  # A footnote.
        if cause := misfit(row.cells, header.row.cells):
            raise header.source.error(cause, row.line)
        if not code:
            raise header.source.error("this row has no country code.", row.line)
        region, income = header.cell(row, "region"), header.cell(row, "income")
        marked = not AGGREGATE_MARKS.isdisjoint([simplify(region), simplify(income)])
        name = normalize("NFC", header.cell(row, "country name", "name") or code)
        economy = Economy(name, region, income, marked)
        line, earlier = seen.setdefault(code.upper(), (row.line, economy))
        if earlier != economy:
            raise header.source.error(f"{code} is described differently on line {line}.", row.line)
        yield code, economy


def read_definitions(headers: list[Header], notes: list[str]) -> dict[str, tuple[str, str, str]]:
    """Return {code: (name, definition, source)}.

    A fault in this prose changes no number, so it gets a note and does not stop the reading.
    """
    definitions: dict[str, tuple[str, str, str]] = {}
    for header in headers:
        source, headings = header.source, header.row.cells
        rows = [row for row in rows_below(header, source.rows())[0] if row.filled > 1]
        for row in rows:
            code = header.cell(row, "variable code", "code")
            if cause := misfit(row.cells, headings):
                if row is rows[-1] and len(row.cells) < len(headings):
                    raise source.error(cause, row.line)
                notes.append(f"{source.place(row.line)}: a definition may be incomplete.")
            if code and not (cause and " " in code):
                name = header.cell(row, "variable name", "name") or code
                definition = header.cell(row, "definition", "short definition")
                entry = (name, definition, header.cell(row, "source"))
                if definitions.setdefault(code, entry)[0] != name:
                    notes.append(f"{source.place(row.line)}: {code} has a second name.")
    return definitions
