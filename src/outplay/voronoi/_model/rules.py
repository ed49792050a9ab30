"""The game's vocabulary: a board, the sites on it, and who owns them.

Every point of the board goes to the nearest site, and sites that coincide split their cell.
Users' coordinates are rows of (x, y). Inside the package they are complex numbers in the
board's plane, which for longitude and latitude is an equal-area map in metres.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from outplay.core.arrays import Flags, Floats
from outplay.core.errors import InputError, blaming, quoted
from outplay.voronoi._model.limits import SITE_CORNERS, SITES

if TYPE_CHECKING:
    from outplay.files.projection import Projection

Points: TypeAlias = NDArray[np.complex128]

EDGE_ALLOWANCE = 1e-9
"""How far off the board, as a part of its size, a site may be and still count as on the edge."""

_DRAWN_CIRCLE = np.exp(2j * np.pi * np.arange(360) / 360)


def as_complex(rows: ArrayLike) -> Points:
    return np.array(rows, np.float64, order="C").reshape(-1, 2).view(np.complex128).ravel()


def as_rows(points: ArrayLike) -> Floats:
    return np.array(points, np.complex128).reshape(-1, 1).view(np.float64)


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
        """Which of a user's points may be sites: those on the board, or all but on its edge."""
        points = self.to_plane(rows)
        admitted = np.abs(points) < 1e30
        allowance = EDGE_ALLOWANCE * self.size + 4 * np.spacing(np.abs(self.path).max())
        admitted[admitted] = np.abs(self.nearest(points[admitted]) - points[admitted]) <= allowance
        if self.projection is not None:
            from outplay.files.areas import covers

            admitted |= covers(self.given, rows)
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


def as_board(board: Any = "disc", *, planar: bool = False) -> Board:
    """The board that `board` describes.

    That is "disc" (radius 1 about the origin), "square" (0 to 1), GeoJSON (a mapping, or any
    object with `__geo_interface__`; longitude and latitude unless `planar`), or a list of
    flat rings, the outline first and then its holes.
    """
    if isinstance(board, Board):
        return board
    if isinstance(board, str):
        if board.lower() not in ("disc", "disk", "square"):
            raise InputError(f"board must be disc, square or GeoJSON, not {quoted(board)}", "board")
        return SQUARE if board.lower() == "square" else DISC
    from outplay.voronoi._model.polygons import polygon_board

    with blaming("board"):
        return polygon_board(board, planar)


def as_sites(
    sites: ArrayLike, board: Board, name: str = "sites", place: Callable[[int], str] | None = None
) -> Floats:
    """The parameter `name` as rows of (x, y), all on `board`. `place` says where one is from."""
    try:
        rows = np.asarray(sites)
        rows = rows.astype(np.float64) if rows.dtype.kind != "c" else as_rows(rows)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be pairs of numbers (x, y)", name) from None
    if rows.size and (rows.ndim > 2 or rows.shape[-1:] != (2,)):
        raise InputError(f"{name} must be pairs of numbers (x, y), not of shape {rows.shape}", name)
    rows = rows.reshape(-1, 2)
    SITES.enforce(len(rows), name)
    SITE_CORNERS.enforce(len(rows) * len(board.path), name)
    for index in np.flatnonzero(~board.admits(rows))[:1]:
        where = place(index) if place else f"{name}[{index}]"
        raise InputError(f"{where}: {why_off(rows[index], board)}", name)
    return rows


def why_off(row: Floats, board: Board) -> str:
    """What is wrong with a site that the board does not admit."""
    site = f"the site ({row[0]:.12g}, {row[1]:.12g})"
    if not np.isfinite(row).all():
        return f"{site} is not a pair of finite numbers"
    if board.shape is None:
        extent = "disc of radius 1 about (0, 0)" if board.disc else "square from 0 to 1"
        return f"{site} is off the board, the {extent}"
    from outplay.voronoi._model.polygons import in_hole

    if in_hole(board, row):
        return f"{site} is in a hole of the board"
    if board.projection is not None and board.admits(row[None, ::-1])[0]:
        return f"{site} is off the board: latitude and longitude look swapped (longitude is first)"
    return f"{site} is off the board"


def as_owners(owners: Iterable[object] | None, count: int) -> tuple[str, ...] | None:
    """One label for each of `count` sites, or None if every site plays for itself."""
    if owners is None:
        return None
    labels = tuple(map(str, owners)) if isinstance(owners, Iterable) else ()
    if len(labels) != count:
        raise InputError(f"there are {count} sites but {len(labels)} owners", "owners")
    return labels


def totals_by_owner(owners: Sequence[str], shares: Iterable[float]) -> dict[str, float]:
    totals = dict.fromkeys(owners, 0.0)
    for owner, share in zip(owners, shares, strict=True):
        totals[owner] += share
    return totals
