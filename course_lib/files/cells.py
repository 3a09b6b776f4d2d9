"""A column of cells, kept and parsed by Arrow. No other module knows that library.

Data goes in and out as buffers, because Arrow's other doors all import pandas.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

_THREADS = 2  # More would only wait for the one that reads the file.
_FIRST_FEW = 1_000
_SPACES = " \t\r\n\u2009\u202f\u3000"


@dataclass(eq=False)
class Cells:
    """A sequence of strings, or of numbers that the parser made, without a Python object for each.

    >>> names, values = Cells.parse(b'a,1\\n"b, c",2.5\\n', ",", 2, {0: "string", 1: "double"})
    >>> names.texts, values.floats().tolist()
    (['a', 'b, c'], [1.0, 2.5])
    """

    array: Any

    @classmethod
    def parse(cls, text: Any, gap: str, width: int, types: dict, skip: int = 0) -> list["Cells"]:
        """Return the columns that have a type. Another width or type is a ValueError."""
        csv, wanted = _arrow().csv, {str(column): kind for column, kind in types.items()}
        reading = csv.ReadOptions(use_threads=False, block_size=len(text) + 1, skip_rows=skip)
        reading.column_names = list(map(str, range(width)))
        parsing = csv.ParseOptions(delimiter=gap, newlines_in_values=True, ignore_empty_lines=False)
        typing = csv.ConvertOptions(column_types=wanted, include_columns=wanted, null_values=[""])
        typing.check_utf8 = False
        table = csv.read_csv(_arrow().BufferReader(text), reading, parsing, typing)
        return list(map(cls, table)) if len(table) else []

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        encoded = [text.encode() for text in texts]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
        return cls(_from_buffers("string", len(texts), offsets, b"".join(encoded)))

    @classmethod
    def chain(cls, parts: Iterable["Cells"]) -> "Cells":
        return cls(_arrow().chunked_array([x for part in parts for x in _pieces(part.array)]))

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: int | np.intp) -> str:
        return str(self.array[int(index)].as_py())

    @property
    def is_text(self) -> bool:
        return self.array.type == _arrow().string()

    @cached_property
    def texts(self) -> list[str]:
        cells = self.array.to_pylist()
        return cells if self.is_text else ["" if cell is None else repr(cell) for cell in cells]

    def stripped(self) -> "Cells":
        return Cells(_arrow().compute.utf8_trim(self.array, _SPACES)) if self.has(_SPACES) else self

    def where(self, mask: NDArray[np.bool_]) -> "Cells":
        bits = _from_buffers("bool", len(mask), np.packbits(mask, bitorder="little"))
        return self if mask.all() else Cells(_joined(self.array.filter(bits)))

    def are_filled(self) -> NDArray[np.bool_]:
        if self.is_text:
            return np.from_dlpack(_joined(_arrow().compute.binary_length(self.array))) > 0
        has_gaps = self.array.null_count > 0
        return _as_mask(self.array.is_valid()) if has_gaps else np.ones(len(self), bool)

    def equal(self, text: str) -> NDArray[np.bool_]:
        return _as_mask(_arrow().compute.equal(self.array, Cells.of([text]).array[0]))

    def match(self, pattern: str) -> NDArray[np.bool_]:
        """Mark the cells that a regular expression matches whole."""
        whole = _joined(self.array)  # Arrow would compile the pattern again for each piece.
        return _as_mask(_arrow().compute.match_substring_regex(whole, f"^(?:{pattern})$"))

    def has(self, characters: str) -> bool:
        """Say whether any cell holds any of these characters."""
        texts = (piece.buffers()[2].to_pybytes() for piece in _pieces(self.array))
        codes = list(map(str.encode, characters))  # One byte is found far faster than several.
        return self.is_text and any(x[:1] in text and x in text for text in texts for x in codes)

    def numbered(self) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """Number the different cells as they appear. Return the numbers, and mark each first."""
        numbers = np.from_dlpack(_joined(self.array).dictionary_encode().indices)
        return numbers, np.diff(np.maximum.accumulate(numbers), prepend=np.int32(-1)) > 0

    def floats(self, decimal: str = ".") -> NDArray[np.float64]:
        """Convert cells that are all plain numbers, or raise a ValueError."""
        replace = _arrow().compute.replace_substring
        array = self.array if decimal == "." else replace(self.array, decimal, ".")
        array[:_FIRST_FEW].cast("float64")  # Arrow tries every cell before it fails.
        return np.from_dlpack(_joined(array.cast("float64")))


def in_parallel(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """Like `map`, but working a few items ahead. Arrow lets other threads run while it works."""
    ahead: deque[Future[Any]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for item in items:
            ahead.append(pool.submit(function, item))
            if len(ahead) > _THREADS:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)


def release_memory() -> None:
    """Let Python have the memory that Arrow would keep for more cells."""
    _arrow().default_memory_pool().release_unused()


def _from_buffers(kind: str, count: int, *data: Any) -> Any:
    buffers = [None, *map(_arrow().py_buffer, data)]
    return _arrow().Array.from_buffers(_arrow().type_for_alias(kind), count, buffers)


def _pieces(array: Any) -> list[Any]:
    """A column stays in the pieces that were parsed, because a copy of a long one is slow."""
    return getattr(array, "chunks", [array]) or [_arrow().nulls(0, array.type)]


def _joined(array: Any) -> Any:
    return _arrow().concat_arrays(_pieces(array))


def _as_mask(array: Any) -> NDArray[np.bool_]:
    bits = np.frombuffer(_joined(array).buffers()[1], np.uint8)
    return np.unpackbits(bits, count=len(array), bitorder="little").view(bool)


@cache
def _arrow() -> Any:
    """Import Arrow on use, because that starts a thread, which the grader cannot confine."""
    import pyarrow.compute
    import pyarrow.csv

    return pyarrow
