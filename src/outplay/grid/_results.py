"""The answers of `check` and `locate`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.errors import InputError
from outplay.files.result import Result, TableColumns, columns_of
from outplay.grid._clashes.repeats import Clash
from outplay.grid._construct.recipes import describe
from outplay.grid._model.grid import Grid
from outplay.grid._model.matches import Match, Registration
from outplay.grid._model.rules import Shape

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CLASHES = ("clash", "window", "distance", "row", "column", "turn")
_POINTS = ("image_x", "image_y", "object_x", "object_y", "object_z")


def no_cell() -> InputError:
    advice = 'give it, as with `cell="5mm"`'
    return InputError(f"the pattern does not say how wide a printed cell is; {advice}", "cell")


@dataclass(frozen=True, kw_only=True)
class Checked(Result):
    """Of the grid's `windows`, `distinct` are different. `complete`: all clashes are listed."""

    command: ClassVar[str] = "grid check"
    marks: ClassVar[dict[str, str]] = {".csv": ",".join(_CLASHES)}

    valid: bool
    size: Shape
    window: Shape
    distance: int
    windows: int
    distinct: int
    clashes: tuple[Clash, ...]
    complete: bool
    _grid: Grid = field(compare=False, repr=False)

    def to_columns(self) -> TableColumns:
        rows = [
            (number, " ".join(clash.window), clash.distance, *place)
            for number, clash in enumerate(self.clashes, 1)
            for place in clash.places
        ]
        return columns_of(_CLASHES, rows)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.grid.plot import plot_check

        return plot_check(self, ax)

    def _saved(self) -> dict[str, Any]:
        return {"problem": {"pattern": describe(self._grid)}}


@dataclass(frozen=True, kw_only=True)
class Located(Match, Result):
    """The `piece` is the block whose top-left cell is at `row` and `column`, turned anticlockwise
    by `turn` quarter turns, with `mended` wrong cells. Those are None unless it was found.

    For an ambiguous piece, `places` holds some that it fits.
    """

    command: ClassVar[str] = "grid locate"
    marks: ClassVar[dict[str, str]] = {".csv": ",".join(_POINTS)}

    _grid: Grid = field(compare=False, repr=False)
    _window: Shape = field(compare=False, repr=False)
    _turns: bool = field(compare=False, repr=False)

    @property
    def found(self) -> bool:
        return self.status == "found"

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.grid.plot import plot_located

        return plot_located(self, ax)

    def _saved(self) -> dict[str, Any]:
        asked = {"piece": self.piece, "picture": isinstance(self, Sighting), "turns": self._turns}
        return {"problem": asked | {"window": self._window, "pattern": describe(self._grid)}}


@dataclass(frozen=True, kw_only=True, eq=False)
class Sighting(Registration, Located):
    """A print that was found in a picture. `piece` holds the cells read, as they lie there.

    `image_points` (x, y in pixels) and `object_points` (x, y, 0 on the print) match row for
    row, as OpenCV's `solvePnP` and `calibrateCamera` take them; `homography` maps the second to
    the first. Object points are in millimetres, `cell` to a cell; if that is None, in cells.
    `centre` is the row and column at the middle of the picture, and `angle` is how far the print
    is turned there, in degrees anticlockwise.

    Given a camera, `rotation` and `translation` (in millimetres) are the print's pose, as
    `solvePnP` gives it, and `rms` is the distance in pixels from the dots to their projections.
    """

    cell: float | None = None
    rotation: Floats | None = None
    translation: Floats | None = None
    rms: float | None = None

    def to_columns(self) -> TableColumns:
        """The matching points. They are in millimetres, so the size of a cell must be known."""
        if self.cell is None:
            raise no_cell()
        return columns_of(_POINTS, np.hstack([self.image_points, self.object_points]).tolist())


@dataclass(frozen=True, kw_only=True, eq=False)
class LocatedBatch(Result):
    """As `Located`, with one entry for each piece, and −1 where it was not found."""

    command: ClassVar[str] = "grid locate batch"
    marks: ClassVar[dict[str, str]] = {".csv": "found,ambiguous,row,column,turn,mended"}

    found: Flags
    ambiguous: Flags
    row: Ints
    column: Ints
    turn: Ints
    mended: Ints

    def to_columns(self) -> TableColumns:
        return {name: getattr(self, name).tolist() for name in self.marks[".csv"].split(",")}
