"""Self-locating grids: de Bruijn tori and other patterns in which every window tells its place."""

from typing import TYPE_CHECKING

from outplay.core.lazy import on_first_use
from outplay.grid._calibrate import calibrate
from outplay.grid._calibration import Calibration, UnusedPicture, UsedView
from outplay.grid._check_windows import check
from outplay.grid._count import MOST_LISTED, Counted, count
from outplay.grid._draw import Drawn, draw
from outplay.grid._locate import Locator, locate, locate_picture
from outplay.grid._make import Made, make
from outplay.grid._model.cameras import Camera
from outplay.grid._model.grid import Grid
from outplay.grid._pattern import Pattern
from outplay.grid._results import Checked, Located, LocatedBatch, Sighting
from outplay.grid.io import export, load

if TYPE_CHECKING:
    from outplay.grid import io, plot

__all__ = [
    "MOST_LISTED",
    "Calibration",
    "Camera",
    "Checked",
    "Counted",
    "Drawn",
    "Grid",
    "Located",
    "LocatedBatch",
    "Locator",
    "Made",
    "Pattern",
    "Sighting",
    "UnusedPicture",
    "UsedView",
    "calibrate",
    "check",
    "count",
    "draw",
    "export",
    "io",
    "load",
    "locate",
    "locate_picture",
    "make",
    "plot",
]
__getattr__ = on_first_use(__name__, "io", "plot")
