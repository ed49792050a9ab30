"""Shares of the board: of the sites on it, and of a newcomer anywhere."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.core.numbers import as_whole
from outplay.voronoi._best_response.rivals import Rivals, rivals_of, taken_at
from outplay.voronoi._geometry.shares import cell_shapes, convex_cells, newcomer_shares, shares_of
from outplay.voronoi._model.limits import HEAT_SIDE, RIVALS
from outplay.voronoi._model.points import Points, as_pairs, as_rows
from outplay.voronoi._model.rules import as_board, as_owners, as_sites, totals_by_owner
from outplay.voronoi._results import HeatMap, Outlines, Score

_POINTS_PER_CALL = 4096
_FEW_SITES = 12


def score(
    sites: ArrayLike, board: Any = "disc", *, owners: Iterable[object] | None = None
) -> Score:
    """Each site's share of `board` (see `as_board`), from exact areas. `sites` are (x, y) rows."""
    board = as_board(board)
    rows = as_sites(sites, board)
    if not len(rows):
        raise InputError("there are no sites to score", "sites")
    labels = as_owners(owners, len(rows))
    shares = shares_of(board, board.to_plane(rows)).tolist()
    totals = None if labels is None else totals_by_owner(labels, shares)
    return Score(sites=as_pairs(rows), shares=tuple(shares), owners=labels, totals=totals)


def outlines(sites: ArrayLike, board: Any = "disc") -> Outlines:
    """The shares, the cells and the board as plain lists, for drawing. There may be no sites."""
    board = as_board(board)
    points = board.to_plane(as_sites(sites, board))
    if board.convex:
        cells = [[cell] for cell in convex_cells(board, points)]
    else:
        from outplay.voronoi._model.polygons import rings_of

        cells = [rings_of(shape) for shape in cell_shapes(board, points)]
    return Outlines(
        sites=as_rows(points).tolist(),
        shares=shares_of(board, points).tolist() if len(points) else [],
        cells=[[as_rows(ring).tolist() for ring in cell] for cell in cells],
        board=[as_rows(ring).tolist() for ring in board.rings],
        bounds=board.bounds,
    )


def heat_map(
    sites: ArrayLike,
    board: Any = "disc",
    *,
    owners: Iterable[object] | None = None,
    owner: object = None,
    side: int = 128,
) -> HeatMap:
    """What a new site would get at each point of a grid with `side` points on its longer side.

    With an `owner`, that is the owner's whole share, as in `reply`.
    """
    board = as_board(board)
    rows = as_sites(sites, board)
    RIVALS.enforce(len(rows), "sites")
    HEAT_SIDE.enforce(side := as_whole(side, "side", 2), "side")
    left, bottom, right, top = board.bounds
    step = board.size / side
    x, y = (np.arange(np.ceil(span / step - 1e-9)) + 0.5 for span in (right - left, top - bottom))
    points = complex(left, bottom) + step * (x + 1j * y[:, None])
    inside = board.holds(points.ravel()).reshape(points.shape)
    shares = np.full(points.shape, np.nan)
    if owner is None and len(rows) <= _FEW_SITES:
        shares[inside] = newcomer_shares(board, board.to_plane(rows), points[inside])
    else:
        shares[inside] = _owner_shares(rivals_of(board, rows, owners, owner), points[inside])
    return HeatMap(
        shares=shares, bounds=(left, bottom, left + step * len(x), bottom + step * len(y))
    )


def _owner_shares(rivals: Rivals, points: Points) -> Floats:
    parts = np.split(points, range(_POINTS_PER_CALL, len(points), _POINTS_PER_CALL))
    return np.concatenate([taken_at(rivals, part) for part in parts])
