"""A text file: read in chunks of UTF-8, and parsed in bulk wherever its rows are regular."""

import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice, repeat
from typing import Any

import numpy as np

from course_lib.display import Progress
from course_lib.files import dialect
from course_lib.files.cells import Cells, in_parallel
from course_lib.files.rows import TOP_ROWS, Block, Row, Source, as_block

_CHUNK_PER_COLUMN = 1 << 16  # Each column of a chunk has a fixed cost, so a wide file needs more.
_FEWEST_COLUMNS = 8
_ROOM = 1 << 12  # For the rest of a chunk's last line, so that adding it copies nothing else.
_USUAL = ["utf-16", "cp1252"]
# The code pages of other scripts only compete, so that a file in one of them is refused.
_RIVALS = ["cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "cp932", "gb18030"]
_FAR_LIKELIER = 2.5  # A table has so few words that any code page may win by a little.
_ACCENTED = re.compile(r"(?<![A-Za-z])[A-Za-z]*+[^\0-\x7f][^\0-@]{0,20}")  # A word for the note.
_ADVICE = 'Save it as "CSV UTF-8", or name its encoding, such as encoding="cp1251" or "cp1252".'
_ASSUMED = (
    "{} was read as Windows-1252, which gives {!r}. "
    'If that is wrong, name its encoding, such as encoding="cp1250".'
)


@dataclass
class TextFile(Source):
    open_bytes: Callable[[], AbstractContextManager[Any]]

    def decode(self, encoding: str | None, start: int = 0) -> io.BytesIO:
        """Convert the file to UTF-8 from the byte `start` on. Keep it, and return that part."""
        with self.open_bytes() as stream:
            before, raw = stream.read(start), stream.read()
        if not (codec := encoding or _usual_encoding(raw)):
            raise self.error(f"this does not seem to be UTF-8, UTF-16 or Windows-1252. {_ADVICE}")
        try:
            text = raw.decode(codec)
        except LookupError:
            raise self.error(f"there is no text encoding {codec!r}.") from None
        except UnicodeDecodeError as error:
            line = (before + raw[: error.start]).count(b"\n") + 1
            raise self.error(f"this is not {codec} text. {_ADVICE}", line) from None
        if codec == "cp1252" and not encoding:
            self.notes.append(_ASSUMED.format(self.name, next(_ACCENTED.finditer(text))[0]))
        self.open_bytes = partial(io.BytesIO, before + (rest := text.encode()))
        return io.BytesIO(rest)

    @cached_property
    def delimiter(self) -> str:
        start = next(self._chunks()).decode().lstrip()
        if start.lower().startswith(("<!doctype", "<html", "<head", "<body", "<?xml")):
            raise self.error("this is a web page or XML, not a table. Download the CSV again.", 1)
        if start.startswith(('{"', "[{", "{\n", "[\n", "{\r", "[\r")):
            raise self.error("this is JSON, not a table. Download the data as CSV.", 1)
        return dialect.find_delimiter(start)

    def usual_decimal(self, mark: str) -> str | None:
        return "." if self.delimiter == "," or (self.delimiter, mark) == (" ", ".") else None

    def rows(self) -> Iterator[Row]:
        line, chunks = 1, self._chunks()
        for chunk in chunks:
            rows, line = dialect.parse_any(chunk, chunks, line, self.delimiter, self)
            yield from rows

    def blocks(self, header: Row, types: dict[int, str]) -> list[Block]:
        def parse(job: tuple[bytes, int]) -> tuple[bytes, int, list[Cells]]:
            chunk, skip = job
            return chunk, skip, dialect.parse_regular(chunk, skip, self.delimiter, width, types)

        above = next((row.line - 1 for row in self.top if row.line > header.line), 0)
        line, width, blocks = 1, len(header.cells), []
        size = min(_CHUNK_PER_COLUMN * max(width, _FEWEST_COLUMNS), self.size)
        skips = chain([above], repeat(0))
        parsed = in_parallel(parse, zip(self._chunks(size), skips, strict=False))
        for chunk, skip, columns in parsed:
            if columns:
                lines = np.arange(line + skip, line := line + skip + len(columns[0]), dtype=np.intc)
                blocks.append(Block(lines, columns, []))
            elif "double" in types.values():
                return self.blocks(header, dict.fromkeys(types, "string"))
            else:
                later = (chunk for chunk, _, _ in parsed)
                rows, line = dialect.parse_any(chunk, later, line, self.delimiter, self)
                blocks.append(as_block(rows, width, types))
        return blocks

    def _chunks(self, size: int = 0) -> Iterator[Any]:
        """Yield whole lines in tidy UTF-8: `size` bytes at a time, or the top and then more."""
        with self.open_bytes() as stream, Progress(self.name, self.size, "B") as progress:
            while chunk := _read_lines(stream, size or progress.done):
                try:
                    text = chunk if chunk.isascii() else self.tidy(chunk.decode()).encode()
                except UnicodeDecodeError:
                    stream = self.decode(None, progress.done)
                    continue
                progress.advance(len(chunk))
                yield text if text.endswith(b"\n") else text + b"\n"


def _read_lines(stream: Any, size: int) -> bytearray:
    chunk = bytearray(size + _ROOM)
    count = stream.readinto(memoryview(chunk)[:size])
    chunk[count:] = b"".join(islice(stream, 1 if size else TOP_ROWS))
    return chunk


def _usual_encoding(raw: bytes) -> str | None:
    """Return the encoding of bytes that are not UTF-8, unless another script is far likelier."""
    # Colab has loaded its own, older chardet before a handout's first cell upgrades it.
    if getattr(sys.modules.get("chardet"), "__version__", "").startswith("5."):
        for name in [name for name in sys.modules if name.partition(".")[0] == "chardet"]:
            del sys.modules[name]
    from chardet import detect_all

    options: dict = {"include_encodings": _USUAL + _RIVALS, "compat_names": False}
    matches = detect_all(raw, ignore_threshold=True, max_bytes=len(raw), **options)
    scores = {match["encoding"]: match["confidence"] for match in matches}
    least = max(scores.values()) / _FAR_LIKELIER
    return next((name for name in _USUAL if scores.get(name, -1) >= least), None)
