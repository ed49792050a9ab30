"""Self-locating grids: patterns in which every window tells where it is."""

from outplay.grid._check_windows import Checked, check
from outplay.grid._construct.recipes import load
from outplay.grid._count import Counted, count
from outplay.grid._locate import Locator, locate
from outplay.grid._locate_picture import Sighting, locate_picture
from outplay.grid._make import Made, make
from outplay.grid._pattern import Pattern
from outplay.grid._results import Located, LocatedBatch
from outplay.grid.io._prints import export

__all__ = [
    "Checked",
    "Counted",
    "Located",
    "LocatedBatch",
    "Locator",
    "Made",
    "Pattern",
    "Sighting",
    "check",
    "count",
    "export",
    "load",
    "locate",
    "locate_picture",
    "make",
]
