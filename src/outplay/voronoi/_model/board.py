"""A region to play on. Its plane, for longitude and latitude, is an equal-area map in metres."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.arrays import Flags, Floats
from outplay.core.reading import Reading
from outplay.voronoi._model.points import Points, as_complex, as_rows

if TYPE_CHECKING:
    from pyproj import CRS

    from outplay.files.projection import Projection

EDGE_ALLOWANCE = 1e-9
"""How far off the board, as a part of its size, a site may be and still count as on the edge."""

_DRAWN_CIRCLE = np.exp(2j * np.pi * np.arange(360) / 360)


@dataclass(frozen=True, eq=False, kw_only=True)
class Board:
    """A region to play on. Make one with `as_board`; `name` is disc, square or polygon."""

    name: str
    area: float
    convex: bool = field(repr=False)
    rings: tuple[Points, ...] = field(repr=False)
    """Outlines, with the board on their left. The disc's is for drawing only."""
    path: Points = field(repr=False)
    """One closed path round all rings, to cut cells from. The disc's is a square around it."""
    shape: Any = field(default=None, repr=False)
    """A polygon board as a Shapely area in the plane."""
    given: Any = field(default=None, repr=False)
    """The same in the user's coordinates."""
    projection: "Projection | None" = field(default=None, repr=False)
    declared: "CRS | None" = field(default=None, repr=False)
    """The system that it came in. With a `projection`, it has been converted to degrees."""
    read: Reading = field(default_factory=Reading, repr=False)

    @property
    def disc(self) -> bool:
        return self.name == "disc"

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top in the plane."""
        x, y = self.path.real, self.path.imag
        if self.disc:
            return -1.0, -1.0, 1.0, 1.0
        return float(x.min()), float(y.min()), float(x.max()), float(y.max())

    @property
    def size(self) -> float:
        """The longer side of the bounding box."""
        left, bottom, right, top = self.bounds
        return max(right - left, top - bottom)

    @cached_property
    def edges(self) -> tuple[Points, Points]:
        """Where each straight edge starts and ends."""
        rings = [self.path[:0]] if self.disc else self.rings
        return np.concatenate(rings), np.concatenate([np.roll(ring, -1) for ring in rings])

    def to_plane(self, rows: ArrayLike) -> Points:
        return as_complex(rows if self.projection is None else self.projection.to_metres(rows))

    def from_plane(self, points: ArrayLike) -> Floats:
        rows = as_rows(points)
        return rows if self.projection is None else self.projection.to_degrees(rows)

    def holds(self, points: Points) -> Flags:
        """Which points of the plane are on the board or its edge."""
        if self.shape is None:
            return np.asarray(self.nearest(points) == points)
        from outplay.files.areas import covers

        return covers(self.shape, as_rows(points), planar=True)

    def nearest(self, points: Points) -> Points:
        """The nearest point of the board to each point of the plane."""
        if self.disc:
            return np.asarray(points / np.maximum(np.abs(points), 1))
        if self.shape is None:
            return as_complex(as_rows(points).clip(0, 1))
        import shapely

        moved, off = points.copy(), ~self.holds(points)
        lines = shapely.shortest_line(self.shape, shapely.points(as_rows(points[off])))
        moved[off] = as_complex(shapely.get_coordinates(lines)[::2])
        return moved

    def admits(self, rows: Floats) -> Flags:
        """Which of a user's points may be new sites: those on the board, or all but on its edge."""
        points = self.to_plane(rows)
        admitted = np.abs(points) < 1e30
        allowance = EDGE_ALLOWANCE * self.size + 4 * np.spacing(np.abs(self.path).max())
        admitted[admitted] = np.abs(self.nearest(points[admitted]) - points[admitted]) <= allowance
        if self.projection is not None:
            from outplay.files.areas import covers

            admitted |= covers(self.given, rows)
        return admitted

    def admits_placed(self, rows: Floats) -> Flags:
        """Which of a user's points may be sites that stand already.

        A shop over a border still draws custom, so these may be off a polygon board, by as much
        as its size. The disc and the square are the puzzle's, and have no beyond.
        """
        admitted = self.admits(rows)
        if self.shape is not None:
            points = self.to_plane(rows)
            off = ~admitted & (np.abs(points) < 1e30)
            admitted[off] = np.abs(self.nearest(points[off]) - points[off]) <= self.size
        return admitted

    def to_dict(self) -> dict[str, Any]:
        """The arguments of `as_board` that make this board again, as plain data."""
        if self.shape is None:
            return {"board": self.name}
        from outplay.files.geojson import geometry_of

        return {"board": geometry_of(self.given), "planar": self.projection is None}


_CORNERS = np.array([0, 1, 1 + 1j, 1j])
DISC = Board(
    name="disc",
    area=math.pi,
    convex=True,
    rings=(_DRAWN_CIRCLE,),
    path=(2 * _CORNERS - (1 + 1j)) * 1.0625,
)
SQUARE = Board(name="square", area=1.0, convex=True, rings=(_CORNERS,), path=_CORNERS)
