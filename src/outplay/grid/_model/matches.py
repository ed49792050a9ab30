"""Where a piece or a picture was found: the fields of `Located` and of `Sighting`."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats
from outplay.grid._model.rules import Place


@dataclass(frozen=True, kw_only=True)
class Match:
    status: Literal["found", "absent", "ambiguous"]
    row: int | None = None
    column: int | None = None
    turn: int | None = None
    mended: int | None = None
    unread: int = 0
    places: tuple[Place, ...] = ()
    reason: str = ""
    piece: tuple[str, ...] = field(default=(), repr=False)


def _none(columns: int) -> NDArray[np.float32]:
    return np.zeros((0, columns), np.float32)


@dataclass(frozen=True, kw_only=True, eq=False)
class Registration(Match):
    centre: tuple[float, float] | None = None
    angle: float | None = None
    homography: Floats | None = field(default=None, repr=False)
    image_points: NDArray[np.float32] = field(default_factory=lambda: _none(2), repr=False)
    object_points: NDArray[np.float32] = field(default_factory=lambda: _none(3), repr=False)
