"""Match the countries and variables of a data file to those of the other two files."""

import re
from difflib import SequenceMatcher
from functools import cache

from course_lib.files.worldbank.headers import Label
from course_lib.files.worldbank.metadata import (
    SAME_COUNTRY,
    bundled_economies,
    is_known_country,
)
from course_lib.files.worldbank.spellings import OTHER_NAMES, simplify

_AGGREGATE = "an aggregate, not a country"
_FILLER = {"the", "of", "and", "rep", "republic", "st", "saint", "islands", ""}


class Matcher:
    """Gives each label its key in C or D, or None, and records why.

    With `stand_in`, a country or a variable that those lack is added to them.
    """

    def __init__(
        self,
        countries: dict[str, tuple[str, str]],
        aggregates: dict[str, str],
        definitions: dict[str, tuple[str, str, str]],
        stand_in: bool,
    ) -> None:
        self.countries, self.aggregates, self.definitions = countries, aggregates, definitions
        self.stand_in = stand_in
        self.left_out: dict[str, str] = {}
        self.notes: list[str] = []
        names = {**aggregates, **{code: name for code, (name, _) in countries.items()}}
        self._economies = {code.upper(): code for code in names}
        self._economies_by_name = OTHER_NAMES | {
            simplify(name): code
            for code, name in [
                *((c, e.name) for c, e in bundled_economies().items()),
                *names.items(),
            ]
        }
        self._variables = {entry[0].casefold(): code for code, entry in definitions.items()}
        self._variables |= {code.casefold(): code for code in definitions}

    def country(self, label: Label) -> str | None:
        written = label.code or label.name
        code = written.upper()
        if code not in self._economies:
            code = simplify(written).upper()  # A footnote's mark, as in AGO*, is no part of it.
        if label.code in ("", label.name) and code not in self._economies:
            code = self._economies_by_name.get(simplify(written), written).upper()
        others = next((sorted(codes) for codes in SAME_COUNTRY if code in codes), [])
        key = next((self._economies[c] for c in (code, *others) if c in self._economies), None)
        bundled = bundled_economies().get(code)
        if key is None and self.stand_in and is_known_country(code):
            key = self._economies[code] = code
            self.countries[key] = bundled[:2] if bundled else (label.name or code, "")
        if key in self.countries:
            if key.upper() != code:
                self.notes.append(f"{code} in the data is {key} in the code file.")
            self._compare_names(key, label)
            if self.stand_in and bundled and not self.countries[key][1]:
                self.countries[key] = (self.countries[key][0], bundled.region)
            return key
        if key or (bundled and bundled.is_aggregate):
            name = label.name if label.name != label.code else ""
            self._leave_out(written, name or self.aggregates.get(code, ""), _AGGREGATE)
        elif written:
            self._leave_out(written, label.name, "not in the code file")
        return None

    def variable(self, label: Label) -> str | None:
        written = label.code or label.name
        key = written if written in self.definitions else self._variables.get(written.casefold())
        if key is None and written and self.stand_in:
            key = self._variables[written.casefold()] = written
            self.definitions[key] = (label.name or written, "", "")
        elif key is None and written:
            self._leave_out(written, label.name, "not in the definitions file")
        return key

    def leave_out_variables(self, codes: list[str], reason: str) -> None:
        for code in codes:
            self._leave_out(code, self.definitions[code][0], reason)

    def _leave_out(self, code: str, name: str, reason: str) -> None:
        self.left_out[code] = f"{name}: {reason}" if name and name != code else reason

    def _compare_names(self, code: str, label: Label) -> None:
        """Note a name that has nothing in common with the other, or that is another country's."""
        ours, theirs = self.countries[code][0], label.name
        bundled = bundled_economies()
        if ours in (theirs, code) or theirs in ("", label.code):
            return
        if self.stand_in and code in bundled and ours == bundled[code].name:
            return  # The bundled name stands in for one that may be in any language.
        a, b = _words(ours), _words(theirs)
        owners = {other for other, economy in bundled.items() if _words(economy.name) in (a, b)}
        alike = set(a) & set(b) or SequenceMatcher(None, "".join(a), "".join(b)).ratio() > 0.5
        if a != b and (len(owners) > 1 or not alike):
            self.notes.append(f"{code} is {ours!r} in the code file, but {theirs!r} in the data.")


@cache
def _words(name: str) -> tuple[str, ...]:
    words = map(simplify, re.split(r"[\s,-]", name.partition("[")[0]))
    return tuple(word for word in words if word not in _FILLER)
