"""The fast way through a bulk file.

The full EdStats file has 62 million cells, and nine in ten are empty. Making a Python string of
each, as `csv` does, takes longer than pandas needs for the whole job. Here numpy finds the commas,
and only the filled cells are looked at. Anything unusual raises `NotPlain`, and is then read, or
explained, by the ordinary reader.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from course_lib.files.rows import split_rows
from course_lib.files.worldbank.headers import Header

_COMMA, _QUOTE, _NEWLINE = b',"\n'
_WIDEST = 256


class NotPlain(Exception):
    """The block is not simply lines of one width with plain numbers in them."""


class PlainBlock:
    """A `Batch` of comma-separated lines."""

    def __init__(self, text: str, first_line: int, header: Header) -> None:
        self._bytes = b"".join([b"\n", text.encode(), bytes(_WIDEST)])
        self._data = data = np.frombuffer(self._bytes, np.uint8)
        self._width = width = len(header.row.cells)
        self._header = header
        self._keys: dict[int, list[bytes]] = {}
        codes = [code for code, _ in header.in_rows.values()]
        newlines = data == _NEWLINE
        # Cell i lies between edges i and i + 1.
        self._edges = edges = np.flatnonzero((newlines | (data == _COMMA)) & _unquoted(data))
        count = np.count_nonzero(newlines) - 1
        if len(edges) != count * width + 1 or not newlines[edges[::width]].all():
            raise NotPlain
        self.lines = np.arange(first_line, first_line + count)

        quoted = data[1:].take(edges[:-1]) == _QUOTE
        spans = np.diff(edges)
        filled = ((spans > 3) | ((spans > 1) & ~quoted)).reshape(count, width)
        if not all(filled[:, code].all() for code in codes):
            raise NotPlain  # A footer, or an empty row.
        if filled[:, -1].any() and not header.row.cells[-1]:
            raise NotPlain
        position = np.full(width, -1)
        position[list(header.values)] = range(len(header.values))
        cells = np.flatnonzero(filled & (position >= 0))
        texts = self._texts(edges[cells] + 1 + quoted[cells], edges[cells + 1] - quoted[cells])
        present = texts != b".."
        self.rows, columns = np.divmod(cells[present], width)
        self.columns = position[columns]
        self.values = _numbers(texts[present])
        if any(spans[column::width].max() > _WIDEST for column in codes + header.breakdowns):
            raise NotPlain
        heading = header.row.cells[codes[0]].encode()
        if any(heading in key for key in set(self.keys(codes[0]))):
            raise NotPlain  # A second header, whose years would pass for values.

    def keys(self, column: int) -> list[bytes]:
        if column not in self._keys:
            starts = self._edges[column : -1 : self._width] + 1
            ends = self._edges[column + 1 :: self._width]
            self._keys[column] = self._texts(starts, ends).tolist()
        return self._keys[column]

    def cell(self, row: int, column: int) -> str:
        start, end = self._edges[row * self._width + column :][:2]
        text, error = self._bytes[start + 1 : end].decode() + ",", self._header.source.error
        return next(split_rows([text], ",", error, self.lines[row])).cells[0]

    def _texts(self, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.bytes_]:
        lengths = ends - starts
        longest = int(lengths.max(initial=1))
        if longest > _WIDEST:
            raise NotPlain
        letters = sliding_window_view(self._data, longest)[starts]
        letters *= np.tri(longest + 1, longest, -1, dtype=np.uint8).take(lengths, axis=0)
        return letters.view(f"S{longest}").ravel()


def _unquoted(data: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Mark the bytes that follow an even number of quotes, working on 64 of them at a time."""
    bits = np.packbits(data == _QUOTE, bitorder="little")
    odd = np.concatenate([bits, np.zeros(-len(bits) % 8, np.uint8)]).view("<u8")
    for shift in (1, 2, 4, 8, 16, 32):  # Each bit becomes the parity of the bits up to it.
        odd ^= odd << np.uint64(shift)
    odd[1:] ^= -np.bitwise_xor.accumulate(odd[:-1] >> np.uint64(63))
    return np.unpackbits(~odd.view(np.uint8), count=len(data), bitorder="little").view(bool)


def _numbers(texts: NDArray[np.bytes_]) -> NDArray[np.float64]:
    try:
        values = np.fromiter(map(float, texts.tolist()), float, len(texts))
    except ValueError:
        raise NotPlain from None
    if not np.isfinite(values).all() or b"_" in texts.tobytes():  # Python reads 1_0 as 10.
        raise NotPlain
    return values
