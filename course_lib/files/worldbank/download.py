"""Sort the files of a download by what they hold."""

from course_lib.display import some
from course_lib.files.rows import Source
from course_lib.files.sources import File, sources_in
from course_lib.files.worldbank.headers import Header, Kind, headers_in

_EXAMPLES: dict[Kind, str] = {
    "country codes": "Country Code, Country Name and Region",
    "definitions": "Series Code, Indicator Name and Long definition",
    "data": "Country Code, Series Code and a year such as 2015",
}


def open_download(path: File, encoding: str | None, notes: list[str]) -> dict[Kind, list[Header]]:
    """Return the headers of each kind. Only data must be there."""
    sources = sources_in(path, encoding)
    headers = [header for source in sources for header in headers_in(source)]
    if not any(header.values for header in headers):
        raise _nothing_found(path, sources, "data")
    used = {header.source.place() for header in headers}
    if unused := [source.place() for source in sources if source.place() not in used]:
        notes.append(f"No codes, definitions or data are in: {some(unused, 8)}.")
    return {kind: [header for header in headers if header.kind == kind] for kind in _EXAMPLES}


def find_headers(file: File, kind: Kind, encoding: str | None) -> list[Header]:
    """Return the headers of this kind in a file, or say what the file holds instead."""
    sources = sources_in(file, encoding)
    headers = [header for source in sources for header in headers_in(source, kind != "data")]
    if found := [header for header in headers if header.kind == kind]:
        return found
    if len(sources) == 1 and headers:
        raise sources[0].error(
            f"this file holds {headers[0].kind}, but {kind} were expected. "
            "The order is Dataset(codefile, defnfile, datafile).",
            headers[0].row.line,
        )
    raise _nothing_found(file, sources, kind)


def _nothing_found(file: File, sources: list[Source], kind: Kind) -> ValueError:
    cause = f"found no World Bank {kind}, which have headings such as {_EXAMPLES[kind]}."
    advice = "For any other table, use Dataset.from_table(read_table(...))."
    if len(sources) != 1:
        return ValueError(f"{file}: {cause} {advice}")
    if not any(row.filled for row in sources[0].top):
        return sources[0].error("the file is empty.")
    widest = max(sources[0].top[:10], key=lambda row: row.filled)
    start = ", ".join(widest.cells)[:100]
    return sources[0].error(f"{cause} This line begins {start!r}. {advice}", widest.line)
