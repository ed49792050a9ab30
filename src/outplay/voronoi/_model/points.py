"""Points of the plane. Users give rows of (x, y); the searches work with complex numbers."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from outplay.core.arrays import Floats

Points: TypeAlias = NDArray[np.complex128]
Site: TypeAlias = tuple[float, float]


def as_complex(rows: ArrayLike) -> Points:
    return np.array(rows, np.float64, order="C").reshape(-1, 2).view(np.complex128).ravel()


def as_rows(points: ArrayLike) -> Floats:
    return np.array(points, np.complex128).reshape(-1, 1).view(np.float64)


def as_pairs(rows: Floats) -> tuple[Site, ...]:
    return tuple((x, y) for x, y in rows.tolist())
