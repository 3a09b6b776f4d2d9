"""Short, rounded text for results, the same under every version of numpy."""

from typing import Any

import numpy as np


def preview(values: Any, limit: int = 12) -> str:
    """Write a list or a table to four significant digits, leaving out the middle if it is long.

    >>> preview([0.5, 2 / 3, 12345.6])
    '[0.5, 0.6667, 12346]'
    """
    if np.ndim(values) == 0:
        return f"{values:.0f}" if 1000 <= abs(values) < 1e15 else f"{values + 0:.4g}"
    if len(values) <= limit:
        return f"[{', '.join(preview(value, limit) for value in values)}]"
    return f"{preview(values[:3], limit)[:-1]}, ..., {preview(values[-3:], limit)[1:]}"
