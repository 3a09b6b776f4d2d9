"""Floating-point care for column statistics."""

import numpy as np

from course_lib.search.inputs import Floats


def well_scaled(table: Floats, reference: Floats) -> tuple[Floats, Floats]:
    """Shift and scale the columns of both tables alike, so that the reference lies within ±2.

    Z scores do not change, but squares can no longer overflow or vanish, a large offset costs no
    digits, and a constant column becomes exactly zero.
    """
    low, high = np.fmin.reduce(reference), np.fmax.reduce(reference)
    _, exponent = np.frexp(np.nan_to_num(np.fmax(np.abs(low), np.abs(high))))
    origin = np.ldexp(low, -exponent)
    with np.errstate(over="ignore", under="ignore"):
        return np.ldexp(table, -exponent) - origin, np.ldexp(reference, -exponent) - origin
