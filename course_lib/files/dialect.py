"""What the parser must be told or spared: the separator, wrong quoting, rows of unequal width."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np

from course_lib.files.cells import Cells
from course_lib.files.rows import NEVER_CLOSED, Row, Source

SPACES = " "  # Stands for any run of spaces and tabs.
MAX_COLUMNS, MAX_LINE = 100_000, 10_000_000

_DELIMITERS = "\t;,|"  # A tie goes to the earlier, because commas also stand in text and numbers.
_INSIDE = '(?:[^"]++|"")*+'  # Of a quoted cell.
_QUOTED = re.compile(rf'(?<![^\s{_DELIMITERS}])"{_INSIDE}(?:"|\Z)')
_LINE_END = re.compile(r"\r\r\n|\r\n?")
_SPACED_CELL = re.compile(r'(?:"[^"]*")+|\S+')
_ONE_VALUE = re.compile(r"(?m)^\d{1,3}(?: \d{3})+\b|^[\d.]+ [^\W\d]\S{0,7}\s*$")  # 1 234 or 5 kg.
_PLAIN_NUMBER = re.compile(r"(?:^|\s)[-+]?[\d.]+(?:[eE][-+]?\d+)?(?:\s|$)")
_LINED_UP = re.compile(r"(?:^|\s)[-+\d.]+ {2,}[-+\d.?]")


def find_delimiter(text: str) -> str:
    """Return the delimiter that gives the longest run of rows of one width.

    >>> find_delimiter("Weights, in kg\\nname;x\\nA;1,5\\nB;4,5"), find_delimiter(" 1  2\\n10 20")
    (';', ' ')
    """
    text = _ONE_VALUE.sub("0", _QUOTED.sub("x", text) if '"' in text else text)
    lines = [line for line in text.splitlines() if line.strip(SPACES + _DELIMITERS)]

    def longest_run(lines: list[str], delimiter: str | None) -> int:
        widths = (len(line.split(delimiter)) for line in lines)
        return max((len(list(run)) for width, run in groupby(widths) if width > 1), default=0)

    runs = {delimiter: longest_run(lines, delimiter) for delimiter in _DELIMITERS}
    best = max(runs, key=runs.__getitem__) if any(runs.values()) else ","
    unmarked = (line for line in lines if not any(mark in line for mark in ";,|"))
    numeric = list(filter(_PLAIN_NUMBER.search, unmarked))
    tabbed = [line for line in lines if "\t" in line]
    if best == "\t" and 2 * len(tabbed) > len(lines):
        is_even = longest_run(tabbed, None) == len(tabbed)
        spaced = is_even and (runs[best] < len(tabbed) or all(map(_LINED_UP.search, numeric)))
    else:
        spaced = longest_run(numeric, None) > max(runs[best], 1)
    return SPACES if spaced and numeric else best


def parse_regular(chunk: bytes, skip: int, delimiter: str, width: int, types: dict) -> list[Cells]:
    """Return the columns if each line after `skip` is a well-quoted row that fits, or else none."""
    if delimiter == SPACES:
        chunk, delimiter = _with_tabs(chunk.decode()).encode(), "\t"
    if 0 in chunk or len(chunk) - chunk.rfind(b"\n", 0, -1) > MAX_LINE:
        return []
    try:
        columns = Cells.parse(chunk, delimiter, width, types, skip)
    except ValueError:
        return []
    lines = np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n"))
    if not columns or lines != skip + len(columns[0]):
        return []
    # The parser forgives wrong quoting, but that leaves a quote or a line end in some cell.
    if any(cells.has('"\n') for cells in columns):
        cell = rf'(?:"(?:[^"\n]|"")*"| *(?:[^ "\n{delimiter}][^\n{delimiter}]*)?)'
        if not Cells.of([chunk.decode()]).match(rf"(?:{cell}(?:[{delimiter}]{cell})*\r?\n)*")[0]:
            return []
    return [cells.stripped() for cells in columns]


def parse_any(
    chunk: bytes, later: Iterator[bytes], line: int, delimiter: str, source: Source
) -> tuple[list[Row], int]:
    """Return the rows of a chunk that starts at `line`, whatever their widths, and the next line.

    Where a quoted cell runs past the chunk's end, some `later` chunks are taken too.
    """

    def as_text(chunk: bytes) -> str:
        if delimiter == SPACES:
            return _with_tabs(chunk.decode())
        return chunk.decode() if source.verbatim else _LINE_END.sub("\n", chunk.decode())

    gap, text = delimiter.replace(SPACES, "\t"), as_text(chunk)
    records, position, count = dict[int, str](), 0, 1
    while position < len(text):
        if found := _record_at(text, position, gap):
            records[line], position, is_stray = found
            source.stray_quotes += [line] if is_stray else []
            line += records[line].count("\n") + 1
        elif more := b"".join(islice(later, count := 2 * count)):
            text += as_text(more)
        else:
            raise source.error(NEVER_CLOSED, line)
    return _parse_records(records, gap, source), line


def _with_tabs(text: str) -> str:
    return "".join("\t".join(_SPACED_CELL.findall(line)) + "\n" for line in text.splitlines())


def _record_at(text: str, position: int, gap: str) -> tuple[str, int, bool] | None:
    """Return a row's text, rightly quoted, where it ends, and whether it mended several lines.

    The World Bank leaves quotes inside a cell undoubled: "the "Atlas" way, revised". There a
    quote closes the cell only if no more of a sentence follows it.
    """
    bare, end = rf'(?! *")[^{gap}\r\n]*+', r"(?:\r\n?|\n)"
    right = rf'((?:"{_INSIDE}"|{bare})(?:[{gap}](?:"{_INSIDE}"|{bare}))*+){end}'
    if match := re.compile(right).match(text, position):
        return match[1], match.end(), False
    undoubled = rf' *"(?!{_INSIDE}\Z)(?P<undoubled>.*?)" *(?![{gap}] +[^ "])'
    any_cell = rf'(?s)(?: *"({_INSIDE})" *|({bare})|{undoubled})(?:(?P<gap>[{gap}])|{end})'
    cells, is_stray = [], False
    while match := re.compile(any_cell).match(text, position):
        cells.append(re.sub('""?', '""', match[1] or match[2] or match[3] or ""))
        position, is_stray = match.end(), is_stray or "\n" in (match["undoubled"] or "")
        if not match["gap"]:
            return gap.join(f'"{cell}"' for cell in cells), position, is_stray
    return None


def _parse_records(records: dict[int, str], gap: str, source: Source) -> list[Row]:
    """Parse {line: text}, one width at a time."""
    quoted = re.compile(rf'(?<![^{gap}])"{_INSIDE}"')
    rows, by_width = list[Row](), defaultdict[int, list[int]](list)
    for line, record in records.items():
        width = (quoted.sub("", record) if '"' in record else record).count(gap) + 1
        if "\0" in record:
            raise source.error('this is not text. For UTF-16, pass encoding="utf-16-le".', line)
        if len(record) > MAX_LINE or width > MAX_COLUMNS:
            limit = f"{MAX_COLUMNS:,} cells or {MAX_LINE:,} characters"
            raise source.error(f"the row has more than {limit}.", line)
        by_width[width].append(line)
    for width, lines in by_width.items():
        text = "".join(records[line] + "\n" for line in lines).encode()
        columns = Cells.parse(text, gap, width, dict.fromkeys(range(width), "string"))
        texts = ((cells if source.verbatim else cells.stripped()).texts for cells in columns)
        rows += map(Row, lines, map(list, zip(*texts, strict=True)))
    return sorted(rows)
