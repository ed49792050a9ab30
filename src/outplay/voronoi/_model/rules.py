"""The rules, and the checks of what a caller gives: a board, the sites on it, and their owners.

Every point of the board goes to the nearest site, and sites that coincide split their cell.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, blaming, quoted
from outplay.voronoi._model.board import DISC, SQUARE, Board
from outplay.voronoi._model.limits import SITE_CORNERS, SITES
from outplay.voronoi._model.points import as_rows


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
