"""Whether a column holds measurements, identifiers or words."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from course_lib.files import numerals
from course_lib.files.cells import Cells
from course_lib.files.tables.header import YEAR

IDENTIFIERS = "The column {!r} names or counts the rows, so it is kept as text."

_DATES = "The column {0!r} seems to hold dates, so it is text. numbers=[{0!r}] makes it a feature."
_EXACT_DIGITS = 15  # A float cannot tell longer whole numbers apart.
_JUDGED_CELLS = 400
_SHORTEST_COUNT = 4  # 1, 2, 3 at the start of a table may be values.
_SURE_COUNT = 20  # No measurement counts this far by chance, wherever it stands.
_RECURRING = 3
_VARIED = 0.7  # With a smaller share of different cells, a column more likely holds classes.
_SHARE_OF_CODES, _MANY_CODES = 0.1, 4  # More than typos would be.

_ID = re.compile(
    r"(?i:(.*[ _.-])?(id|uid)|id[ _.-].*|zip[ _.]?(code)?|post(al)?[ _.]?code|row[ _.]?names?"
    r"|unnamed: \d+(\.\d+)?|(serial|roll|row|s|sr|sl)[ _.]*(no|number|#)\.?)|.*[a-z](ID|Id)"
)
# These also head measurements, so they count only at the start of a table.
_FIRST_ID = re.compile(r"|no\.?|nr\.?|n°|index|row|name|code|sample|.*[ _.](no\.?|#|code)", re.I)
_MEASURED = re.compile(
    r"(.*[ _.])?([txyz]\d?|n(?-i:[A-Z_.]).*|(age|year|yr|month|week|day|hour|minute|second|time"
    r"|period|dose|size|count|length|height|weight|depth|distance|temp|temperature|score|value"
    r"|level)s?)([ _.(].*)?",
    re.I,
)
_DATE = re.compile(
    r"(?i:(.*[ _.-])?(?<!to.)(date|datum|fecha|dob)([ _.(-].*)?|day|born|birthday|timestamp)"
    r"|.*[a-z]Date"
)
_SERIAL_DAYS = (10_000, 60_000)  # Spreadsheets count days from 1900, so these are 1927 and 2064.
_SPELLED_OUT = re.compile(r"(.*[ _.])?(name|country|economy|state|city|company|title)", re.I)
_COUNTRY = re.compile(r"(country|state)([ _.]?name)?", re.I)
_IN_A_COUNTRY = re.compile(r"(city|town|company)([ _.]?name)?", re.I)
_SHORT_CODE = re.compile(r"[A-Z][A-Z\d]{1,4}")
_CODE = re.compile(r"[A-Za-z].*\d.*|\d+[A-Za-z/ -]+\d.*|\d+[A-Z]")
_YEAR = re.compile(rf"\(?{YEAR}\)?")
_BRACKETS = "brackets, which are not read as a minus"
_WITH_UNIT = re.compile(r"(.*\d)(?: ([^\W\d]\S{0,7})| ?(°[CF]?|[kcm]?[gm]))")


def distinct_headings(headings: Iterable[str]) -> list[str]:
    """Give a blank or repeated heading the number of its column."""
    found: dict[str, None] = {}
    for number, written in enumerate(headings, 1):
        heading = normalize("NFC", " ".join(written.split())) or f"column {number}"
        while heading in found:
            heading += f" (column {number})"
        found[heading] = None
    return list(found)


def why_no_feature(title: str, cells: Cells, values: NDArray[np.float64], is_leading: bool) -> str:
    """Return a note if these numbers are identifiers, or a spreadsheet's way to save dates."""
    if not np.isfinite(values).any():
        return ""
    if identifies(title, values, is_leading) or _are_serial_numbers(cells):
        return IDENTIFIERS
    first, last = _SERIAL_DAYS
    are_dates = _DATE.fullmatch(title) and not np.any((values < first) | (values > last))
    return _DATES if are_dates else ""


def identifies(heading: str, values: NDArray[np.float64], is_leading: bool) -> bool:
    """Say whether a column's numbers name or count its rows, so that differences mean nothing.

    A column is leading if only identifiers and empty columns stand before it.
    """
    if _ID.fullmatch(heading) or (is_leading and heading == "#"):
        # R names the rows of a time series 1.5 and the like. An inner diameter is no id, though.
        return heading.lower().startswith("row") or _are_whole(values)
    if is_leading and _FIRST_ID.fullmatch(heading) and _are_whole(values):
        return len(set(values.tolist())) == len(values)
    if len(values) < (_SHORTEST_COUNT if is_leading else _SURE_COUNT) or values[0] not in (0, 1):
        return False
    return not _MEASURED.fullmatch(heading) and bool(np.all(values[1:] == values[:-1] + 1))


def may_be_label(heading: str) -> bool:
    return bool(_ID.fullmatch(heading) or _DATE.fullmatch(heading))


def are_codes(cells: list[str]) -> bool:
    """Say whether the cells are all like FIN, and all differ."""
    return all(map(_SHORT_CODE.fullmatch, cells)) and len(set(cells)) == len(cells)


def _are_serial_numbers(cells: Cells) -> bool:
    """Say whether the cells are digits of one length, and too long or padded with zeros."""
    first = cells[0]
    if len(first) < 3 or not first.isdigit() or len(cells[len(cells) - 1]) != len(first):
        return False
    if not cells.match(rf"\d{{{min(len(first), _JUDGED_CELLS)}}}").all():
        return False
    return len(first) > _EXACT_DIGITS or bool(cells.match("0.*").any())


def read_columns(
    columns: Sequence[Cells], numeric: set[int], mark: str
) -> list[NDArray[np.float64]]:
    """Return `read_number` of every cell, but for columns whose sample is hundreds of words."""

    def read(cells: Cells) -> NDArray[np.float64]:
        sample = set(cells.texts[:: len(cells) // _JUDGED_CELLS + 1] if cells.is_text else [])
        if 2 * len(sample) > _JUDGED_CELLS and not any(map(numerals.is_almost_number, sample)):
            return np.where(cells.are_filled(), numerals.UNREADABLE, np.nan)
        return numerals.read_numbers(cells, mark)

    # Each call to Arrow has a fixed cost, which a wide table would pay for every column.
    alike = {i: cells for i, cells in enumerate(columns) if cells.is_text and i in numeric}
    values = numerals.read_numbers(Cells.chain([Cells.of([]), *alike.values()]), mark)
    together = dict(zip(alike, values.reshape(len(alike), len(columns[0])), strict=True))
    return [together[i] if i in together else read(cells) for i, cells in enumerate(columns)]


def kind_of_mixture(cells: list[str], values: NDArray[np.float64]) -> str:
    """Say what a column with unreadable cells is: "words", "codes", or "numbers" with typos."""
    step = len(values) // _JUDGED_CELLS + 1
    present = [cells[i] for i in np.flatnonzero(~np.isnan(values))[::step].tolist()]
    words = {cell for cell in set(present) if not numerals.is_almost_number(cell)}
    # "No reply" may fill most of a column of numbers, but it is only one word.
    seems_numeric = 2 * len(words) <= len(set(present)) or (
        2 * sum(cell in words for cell in present) <= len(present)
    )
    if not seems_numeric:
        return "words"
    unread = np.flatnonzero(values == numerals.UNREADABLE)
    odd = list(dict.fromkeys(cells[i] for i in unread))
    codes = sum(bool(_CODE.fullmatch(cell)) for cell in odd[:_JUDGED_CELLS])
    are_many = codes >= _MANY_CODES or (codes > 1 and len(unread) >= _SHARE_OF_CODES * len(values))
    # A typo does not come again and again, as the class "7+" does.
    recur = len(unread) >= _RECURRING * len(odd) and all(cell[0].isdigit() for cell in odd)
    are_codes = (are_many or recur) and _are_whole(values[np.isfinite(values)])
    return "codes" if are_codes or not any(map(numerals.is_number, present)) else "numbers"


def without_unit(cells: Cells) -> tuple[Cells, str]:
    """Take off a unit, as in "12 kg", if every value has the same one, or a year's brackets."""
    if not cells.is_text or (numerals.is_number(cells[0]) and not cells.has("(")):
        return cells, ""
    present = (cell for cell in cells.texts if cell.lower() not in numerals.MISSING)
    if _YEAR.fullmatch(first := next(present, "")) and cells.has("("):
        if all(map(_YEAR.fullmatch, present)):
            return Cells.of([cell.strip("()") for cell in cells.texts]), _BRACKETS
    elif (match := _WITH_UNIT.fullmatch(first)) and numerals.is_number(match[1]):
        unit = match[2] or match[3]
        if all(cell.endswith(unit) for cell in present):
            return Cells.of([cell.removesuffix(unit).strip() for cell in cells.texts]), unit
    return cells, ""


def naming_columns(words: dict[str, list[str]], first: str) -> list[str]:
    """Return the text column that best names the rows, then any that would do as well."""

    def merit(heading: str) -> tuple[bool, ...]:
        """Prefer the heading "name", then words to classes, dates and numbers, then no gaps."""
        cells, is_class = words[heading], is_numbered and share[heading] < _VARIED
        return heading.lower() == "name", not is_class, _in_words(cells), all(cells)

    if list(words) == [first]:
        return [first]
    is_numbered = first in words and words[first][0].isdigit()
    share = {key: len(set(cells) - {""}) / len(cells) for key, cells in words.items()}
    varied = [key for key in words if 2 * share[key] >= 1]
    if not varied:
        return [first] if first in words else []
    best = max(varied, key=lambda key: (merit(key), key == first, share[key] == 1))
    unique = [key for key in varied if share[key] == 1]
    if best.lower() != "name" and are_codes(words[best]):  # Finland says more than FIN.
        best = next(filter(_SPELLED_OUT.fullmatch, unique), best)
    if _COUNTRY.fullmatch(best):  # A table of cities says which country each is in.
        best = next(filter(_IN_A_COUNTRY.fullmatch, unique), best)
    equals = [key for key in varied if key != best and merit(key) >= merit(best)]
    return [best, *(key for key in equals if _in_words(words[key]) and not are_codes(words[key]))]


def _in_words(cells: list[str]) -> bool:
    some = cells[:_JUDGED_CELLS]
    return 2 * sum(cell[:1].isalpha() for cell in some) >= len(some)


def _are_whole(values: NDArray[np.float64]) -> bool:
    return not np.any(values < 0) and bool(np.all((values == np.floor(values)) | np.isnan(values)))
