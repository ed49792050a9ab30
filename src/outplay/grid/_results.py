"""The answers of `locate`."""

from dataclasses import dataclass
from typing import Literal

from outplay.core.arrays import Flags, Ints
from outplay.core.result import Result
from outplay.grid._check_windows import Place


@dataclass(frozen=True, kw_only=True)
class Located(Result):
    """The piece is the block whose top-left cell is at `row` and `column`, turned anticlockwise
    by `turn` quarter turns, with `mended` wrong cells. Those are None unless it was found.

    For an ambiguous piece, `places` holds some that it fits.
    """

    status: Literal["found", "absent", "ambiguous"]
    row: int | None = None
    column: int | None = None
    turn: int | None = None
    mended: int | None = None
    unread: int = 0
    places: tuple[Place, ...] = ()
    reason: str = ""

    @property
    def found(self) -> bool:
        return self.status == "found"


@dataclass(frozen=True, kw_only=True, eq=False)
class LocatedBatch(Result):
    """As `Located`, with one entry for each piece, and −1 where it was not found."""

    found: Flags
    ambiguous: Flags
    row: Ints
    column: Ints
    turn: Ints
    mended: Ints
