"""Array types, and the arithmetic on counts by step that every method uses."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def divide(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """A quotient that is quietly NaN or infinite where the divisor is zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.asarray(top) / np.asarray(bottom))


def total_by(index: Ints, values: Ints | Floats, size: int = 0) -> Floats:
    """The sum of the values that share each index, for at least `size` indices."""
    return np.bincount(index, values, size).astype(float)


def tenth(step: Ints, steps: int) -> Ints:
    """The tenth of the scale that each step is in, from 0 to 9."""
    return np.minimum(step * 10 // max(steps - 1, 1), 9)


def at_or_above(by_step: Floats) -> Floats:
    """From counts at each step, the count that each threshold flags. Steps run down axis 0."""
    return running_total(by_step[::-1])[::-1]


def running_total(by_step: Floats) -> Floats:
    """The same as `cumsum` down axis 0, which takes seven times as long over many draws."""
    if by_step.ndim == 1:
        return by_step.cumsum()
    totals = by_step.copy()
    for before, row in pairwise(totals):
        row += before
    return totals
