"""The rules, and the checks of what a caller gives: a board, the sites on it, and their owners.

Every point of the board goes to the nearest site, and sites that coincide split their cell.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, blaming, quoted
from outplay.core.reading import Reading
from outplay.files.source import Source
from outplay.voronoi._model.board import DISC, SQUARE, Board
from outplay.voronoi._model.limits import SITE_CORNERS, SITES
from outplay.voronoi._model.points import as_rows

Labels: TypeAlias = tuple[str, ...] | None


class _Geometry(Protocol):
    @property
    def __geo_interface__(self) -> Mapping[str, Any]: ...


@dataclass(frozen=True)
class Sites:
    """Rows of (x, y), any `owners` and `names`, and how they were `read`. `+` joins two."""

    points: Floats = field(default_factory=lambda: np.empty((0, 2)))
    owners: tuple[str, ...] | None = None
    read: Reading = field(default_factory=Reading)
    names: tuple[str, ...] | None = None

    def __add__(self, more: "Sites") -> "Sites":
        def joined(ours: Labels, theirs: Labels) -> Labels:
            if ours is None and theirs is None:
                return None
            return (*(ours or [""] * len(self.points)), *(theirs or [""] * len(more.points)))

        points, read = np.concatenate([self.points, more.points]), self.read or more.read
        return Sites(points, joined(self.owners, more.owners), read, joined(self.names, more.names))

    def owned_by(self, owners: Iterable[object] | None = None) -> "Sites":
        """With these `owners`, or else its own, where a site that has none plays for itself."""
        if owners is None:
            named = [name or f"(site {index})" for index, name in enumerate(self.owners or ())]
            return replace(self, owners=tuple(named) or None)
        labels = tuple(map(str, owners)) if isinstance(owners, Iterable) else ()
        if len(labels) != (count := len(self.points)):
            raise InputError(f"there are {count} sites but {len(labels)} owners", "owners")
        return replace(self, owners=labels)


BoardLike: TypeAlias = Board | PathLike[str] | Source | Mapping[str, Any] | _Geometry | ArrayLike
SitesLike: TypeAlias = Sites | PathLike[str] | Source | ArrayLike


def as_board(board: BoardLike = "disc", *, planar: bool = False, crs: str | None = None) -> Board:
    """Prepare a region to play on, once for any number of questions.

    Parameters
    ----------
    board : str, Path, Source, mapping, geometry or array_like
        "disc" (radius 1 about the origin); "square" (0 to 1); a layer of polygons, as a file, a
        mapping or any object with `__geo_interface__`; or flat rings, the outline and then holes.
    planar : bool
        Whether to measure on the coordinates as they are. Otherwise areas are true on the ground.
    crs : str, optional
        The coordinate system of a layer that declares none, such as "EPSG:25832".

    Returns
    -------
    Board

    Examples
    --------
    >>> as_board([(0, 0), (4, 0), (0, 3)]).area
    6.0
    """
    if isinstance(board, Board):
        return board
    if isinstance(board, str):
        if board.lower() not in ("disc", "disk", "square"):
            raise InputError(f"board must be disc, square or GeoJSON, not {quoted(board)}", "board")
        return SQUARE if board.lower() == "square" else DISC
    from outplay.voronoi._model.polygons import polygon_board

    with blaming("board"):
        return polygon_board(board, planar, crs)


def as_sites(
    sites: ArrayLike, board: Board, name: str = "sites", place: Callable[[int], str] | None = None
) -> Floats:
    """The parameter `name` as rows of (x, y) that `board` admits. `place` says whence each is."""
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
    admitted = board.admits(rows) if name == "candidates" else board.admits_placed(rows)
    for index in np.flatnonzero(~admitted)[:1]:
        where = place(index) if place else f"{name}[{index}]"
        raise InputError(f"{where}: {_why_off(rows[index], board)}", name)
    return rows


def _why_off(row: Floats, board: Board) -> str:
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
    if board.admits_placed(row[None])[0]:
        return f"{site} is off the board"
    return f"{site} is off the board by more than the board's own size"
