"""The kinds of NumPy array, and what several games do with them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
"""Of a type that is chosen as the program runs."""
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]


def distinct_rows(rows: Array) -> tuple[Ints, Ints]:
    """A place of each different row, in rising order of the rows; and each row's number there.

    This is `numpy.unique` along an axis, many times sooner: one column is sorted, and the
    others only where it ties. Whole numbers must not be negative.
    """
    keys = _packed(rows) if rows.dtype.kind in "iu" else rows.T
    if not len(rows):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    order = np.argsort(keys[0])
    leading = keys[0][order]
    level = leading[1:] == leading[:-1]
    tied = np.flatnonzero(np.append(level, False) | np.append(False, level))
    order[tied] = order[tied][np.lexsort([key[order[tied]] for key in keys[::-1]])]
    for key in keys[1:]:
        level[level] = key[order[1:][level]] == key[order[:-1][level]]
    fresh = np.append(True, ~level)
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = np.cumsum(fresh) - 1
    return order[fresh], numbers


def _packed(rows: Array) -> list[Ints]:
    """Columns of whole numbers from 0, joined into as few as hold them and sort alike."""
    base = int(rows.max(initial=0)) + 1
    width = max(63 // base.bit_length(), 1)
    parts = (rows[:, first : first + width] for first in range(0, rows.shape[1], width))
    return [part @ base ** np.arange(part.shape[1])[::-1] for part in parts]
