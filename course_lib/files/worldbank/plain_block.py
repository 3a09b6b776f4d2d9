"""The fast way through a bulk file.

The full EdStats file has 62 million cells, and nine in ten are empty. Making a Python string of
each, as `csv` does, takes longer than pandas needs for the whole job. Here numpy finds the commas
and checks the filled cells, and only a row's latest value is converted. Anything unusual raises
`NotPlain`, and is then read, or explained, by the ordinary reader.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from course_lib.files.rows import split_rows
from course_lib.files.worldbank.decimals import are_decimals, read_decimals
from course_lib.files.worldbank.headers import Header

# Masks over the value columns. Of each row, only the last value under each mask is needed.
Skim = list[NDArray[np.bool_]]

_COMMA, _QUOTE, _NEWLINE, _RETURN, _POINT = b',"\n\r.'
_WIDEST = 256


class NotPlain(Exception):
    """The block is not simply lines of one width with plain numbers in them."""


class PlainBlock:
    """A `Batch` of comma-separated lines, which it numbers from 0."""

    def __init__(self, text: str, header: Header, skim: Skim) -> None:
        self._bytes = b"".join([b"\n", text.encode(), bytes(_WIDEST)])
        self._data = np.frombuffer(self._bytes, np.uint8)
        self._header = header
        self._edges, self._spans = _find_cells(self._data, len(header.row.cells))
        self.lines = np.arange(len(self._edges))

        quoted = self._data[1:].take(self._edges) == _QUOTE
        filled = (self._spans > 3) | ((self._spans > 1) & ~quoted)
        codes = [code for code, _ in header.in_rows.values()]
        if not filled[:, codes].all() or (not header.row.cells[-1] and filled[:, -1].any()):
            raise NotPlain  # A footer, an empty row, or a cell without a heading.
        self._keys = {
            column: self._texts(self._edges[:, column] + 1, self._spans[:, column] - 1)
            for column in codes + header.breakdowns
        }
        heading, keys = header.row.cells[codes[0]].encode(), self._keys[codes[0]]
        if (keys == heading).any() or (keys == b'"%b"' % heading).any():
            raise NotPlain  # A second header, whose years would pass for values.
        self._read_values(filled, quoted, skim)

    def _read_values(
        self, filled: NDArray[np.bool_], quoted: NDArray[np.bool_], skim: Skim
    ) -> None:
        position = np.full(width := filled.shape[1], -1)
        position[list(self._header.values)] = range(len(self._header.values))
        filled[:, position < 0] = False
        cells = np.flatnonzero(filled)
        quotes = quoted.take(cells)
        starts, lengths = self._edges.take(cells) + 1 + quotes, self._spans.take(cells) - 1
        lengths -= 2 * quotes
        dots = (lengths == 2) & (self._data.take(starts) == _POINT)
        if dots.any():
            present = np.flatnonzero(~dots | (self._data.take(starts + 1) != _POINT))
            cells, starts, lengths = cells[present], starts[present], lengths[present]
        texts, rows = self._texts(starts, lengths), cells // width
        columns = position.take(cells - rows * width)
        simple = are_decimals(texts, lengths)
        if skim:
            _numbers(texts[~simple])  # A typo in any year is an error.
            needed = np.zeros(len(texts), bool)
            for mask in skim:
                under = np.flatnonzero(mask.take(columns))
                of_row = rows.take(under)
                needed[under[:-1][of_row[1:] != of_row[:-1]]] = needed[under[-1:]] = True
            kept = np.flatnonzero(needed)
            texts, simple, rows, columns = texts[kept], simple[kept], rows[kept], columns[kept]
        values, exact = read_decimals(texts)
        others = ~(simple & exact)
        values[others] = _numbers(texts[others])
        self.rows, self.columns, self.values = rows, columns, values

    def keys(self, column: int, otherwise: int) -> NDArray[np.bytes_]:
        return self._keys[column]

    def cell(self, row: int, column: int) -> str:
        edge = self._edges[row, column]
        text = self._bytes[edge + 1 : edge + self._spans[row, column]].decode()
        if '"' not in (inside := text[1:-1] if text[:1] == text[-1:] == '"' else text):
            return inside.strip()
        error, line = self._header.source.error, self.lines[row]
        return next(split_rows([text + ","], ",", error, line)).cells[0]

    def _texts(self, starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.bytes_]:
        """Cut out the texts, padded with zeros to a whole number of eight-byte words."""
        size = (int(lengths.max(initial=1)) + 7) // 8 * 8
        if size > _WIDEST or lengths.min(initial=0) < 0:
            raise NotPlain
        texts = np.ndarray(len(self._data) - size, f"S{size}", self._data, strides=1)[starts]
        letters = texts.view(np.uint8).reshape(-1, size)
        letters *= _first_letters(size).take(lengths, axis=0)
        return texts


@cache
def _first_letters(size: int) -> NDArray[np.uint8]:
    return np.tri(size + 1, size, -1, dtype=np.uint8)


def _find_cells(data: NDArray[np.uint8], width: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return, by row and column, where the separator before a cell is, and how far the next is."""
    newlines = data == _NEWLINE
    edges = np.flatnonzero((newlines | (data == _COMMA)) & _unquoted(data))
    count = np.count_nonzero(newlines) - 1
    if len(edges) != count * width + 1 or not newlines[edges[::width]].all():
        raise NotPlain
    spans = np.diff(edges).reshape(count, width)
    returns = data[edges[width::width] - 1] == _RETURN
    if np.count_nonzero(returns) != np.count_nonzero(data == _RETURN):
        raise NotPlain
    spans[:, -1] -= returns
    return edges[:-1].reshape(count, width), spans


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
