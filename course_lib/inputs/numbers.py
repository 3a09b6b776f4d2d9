"""Numbers, vectors and tables, and the place of a faulty cell."""

import sys
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.arrays import Floats

_USUAL: tuple[type, ...] = (list, tuple, np.ndarray)  # Asking for these first is quick.
FILL_GAPS = (
    "Pass the table through z_scores first, which fills each gap with 0, or leave that row out."
)


def as_numbers(values: Any, name: str, *, gaps: bool = False, advice: str = FILL_GAPS) -> Floats:
    """Return a number, a sequence or a table as floats. With `gaps`, missing values are NaN.

    The result may share memory with `values`, so callers must not write to it.
    """
    cells = as_cells(values, name)
    if cells.dtype.kind not in "biuf":
        cells = _without_objects(cells, values, name)
    numbers = cells.astype(np.float64, copy=False)
    faulty = np.isinf(numbers) if gaps else ~np.isfinite(numbers)
    if faulty.any():
        position = tuple(np.argwhere(faulty)[0].tolist())
        where = locate(values, name, position)
        if np.isinf(numbers[position]):
            raise ValueError(f"{where} is infinite. Correct it, or mark it as missing with None.")
        raise ValueError(f"{where} is missing (None or NaN). {advice}")
    return numbers


def as_cells(values: Any, name: str) -> NDArray[Any]:
    """Return a non-empty array of at most two dimensions, whatever its cells hold."""
    values = listed(values)
    if hasattr(values, "toarray"):
        raise TypeError(
            f"{name} is a sparse matrix. Make it an ordinary one with {name}.toarray()."
        )
    if not isinstance(values, _USUAL) and isinstance(values, Mapping | Set):
        advice = f"list({name}.values())" if isinstance(values, Mapping) else f"sorted({name})"
        raise TypeError(f"{name} must be a list or an array, in a fixed order. Try {advice}.")
    if isinstance(values, np.ma.MaskedArray):  # A masked cell is missing.
        kind: Any = float if values.dtype.kind in "biuf" else object
        values = np.ma.filled(values.astype(kind), np.nan)
    try:
        cells = np.asarray(values)
    except ValueError:
        require_equal_lengths(values, name)
        raise ValueError(f"{name} has a list where a single number should be.") from None
    if cells.dtype.kind in "US":  # One word makes numpy turn every number into text too.
        cells = np.asarray(values, dtype=object)
    if cells.size == 0:
        raise ValueError(f"{name} is empty. It needs at least one value.")
    if cells.ndim > 2:
        raise ValueError(
            f"{name} has {cells.ndim} dimensions, but a table has two: one row for each point. "
            "Look for an extra pair of brackets. If each point is a picture, flatten it first, "
            f"as in {name}.reshape(len({name}), -1)."
        )
    return cells


def as_vector(values: Any, name: str) -> Floats:
    """Return one point as a flat array of floats."""
    return require_flat(as_numbers(values, name), name)


def require_flat(cells: NDArray[Any], name: str) -> NDArray[Any]:
    """Return the cells of one point; a lone value is a point with one feature."""
    if cells.ndim > 1:
        raise ValueError(
            f"{name} must be one vector, such as [3, 4], but it is a table of shape "
            f"{cells.shape}. Pick one row, or use pairwise_distances to compare many."
        )
    return cells.reshape(-1)


def require_equal_lengths(rows: Any, name: str) -> None:
    """Name the first row whose length differs from that of row 0."""
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for row, length in enumerate(lengths):
        if length != lengths[0]:
            raise ValueError(
                f"{name} row {row} has length {length}, but row 0 has length {lengths[0]}. "
                "Every row needs one value for each feature."
            )


def listed(values: Any) -> Any:
    """Unroll generators and the likes of `dict.values()`, which numpy takes for one object."""
    if not isinstance(values, _USUAL) and not isinstance(values, Mapping | Set):
        lazy = isinstance(values, Iterator) or not hasattr(values, "__getitem__")
        if lazy and np.iterable(values) and not hasattr(values, "__array__"):
            values = list(values)
    if isinstance(values, (list, tuple)) and values and _are_named_rows(values):
        return sys.modules["pandas"].DataFrame(list(values))  # It lines the rows up by name.
    return values


def _are_named_rows(rows: Any) -> bool:
    """Slices of one column have different row numbers, and those name no features."""
    if not all(map(is_series, rows)):
        return False
    names = rows[0].index
    return names.inferred_type == "string" or all(set(row.index) == set(names) for row in rows)


def is_series(values: Any) -> bool:
    """Is this a pandas Series? Asking does not import pandas."""
    return hasattr(values, "iloc") and values.ndim == 1


def _without_objects(cells: NDArray[Any], source: Any, name: str) -> Floats:
    """Convert cell by cell, so that text is refused even when it looks like a number."""
    if cells.ndim == 1 and cells.dtype == object and np.ndim(cells[0]):  # A column of vectors.
        return _without_objects(as_cells(cells.tolist(), name), source, name)
    if cells.dtype == object and set(map(type, cells.flat)) <= {int, float, type(None)}:
        with suppress(OverflowError):  # The loop below finds the culprit.
            return cells.astype(np.float64)
    numbers = np.full(cells.shape, np.nan)
    for position, cell in np.ndenumerate(cells):
        if isinstance(cell, str | bytes):
            raise TypeError(
                f"{locate(source, name, position)} is the text {show(cell)}, not a number. "
                "Convert it or leave it out. To compare strings, use hamming_distance."
            )
        if is_missing(cell):
            continue
        if cells.dtype.kind in "cmM" or np.ndim(cell) or not hasattr(cell, "__float__"):
            raise TypeError(
                f"{locate(source, name, position)} is {show(cell)}, not a real number. "
                "Convert it or leave it out."
            )
        try:
            numbers[position] = float(cell)
        except OverflowError:
            where = locate(source, name, position)
            raise ValueError(f"{where} is too large for a float. Use larger units.") from None
    return numbers


def is_missing(cell: Any) -> bool:
    if cell is None or type(cell).__name__ == "NAType":  # pandas.NA, without importing pandas.
        return True
    differs = cell != cell  # Only NaN does, of any type, and a missing date.
    return differs is True or differs is np.True_


def locate(source: Any, name: str, position: tuple[int, ...]) -> str:
    """Describe a cell, with the table's own row and column names if it has them."""
    if len(position) < 2:
        return f"{name}[{position[0]}]" if position else name
    row_names = getattr(source, "names", getattr(source, "index", None))
    places = []
    for index, titles in zip(position, (row_names, getattr(source, "columns", None)), strict=True):
        title = list(titles)[index] if titles is not None and np.iterable(titles) else None
        places.append(f"{index} ({show(title)})" if isinstance(title, str) else f"{index}")
    return f"{name} row {places[0]}, column {places[1]}"


def show(value: Any) -> str:
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 60 else text[:57] + "..."
