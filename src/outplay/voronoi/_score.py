"""`score`: the shares of the sites on a board. Also their cells, and a newcomer's shares."""

from collections.abc import Iterable

import numpy as np

from outplay.core.errors import InputError
from outplay.core.numbers import as_whole
from outplay.core.reading import Reading
from outplay.files.result import timed
from outplay.voronoi._best_response.rivals import rivals_of, taken_at
from outplay.voronoi._geometry.shares import cell_shapes, convex_cells, newcomer_shares, shares_of
from outplay.voronoi._model.limits import HEAT_SIDE, RIVALS, SITES
from outplay.voronoi._model.points import as_pairs, as_rows
from outplay.voronoi._model.rules import BoardLike, SitesLike, as_board
from outplay.voronoi._results import HeatMap, Outlines, Score
from outplay.voronoi.io import load_sites

_POINTS_PER_CALL = 4096
_FEW_SITES = 12


@timed
def score(
    sites: SitesLike, board: BoardLike = "disc", *, owners: Iterable[object] | None = None
) -> Score:
    """Each site's share of a board: the exact area of its Voronoi cell, as a part of the whole.

    Parameters
    ----------
    sites : array_like of shape (n, 2), Path, Source or Sites
        Points on the board, or a table of them.
    board : Board, or what `as_board` takes
        The region to be shared.
    owners : iterable, optional
        The player of each site. The default is the table's owners, if it has them.

    Returns
    -------
    Score

    Examples
    --------
    >>> score([(0.125, 0.5), (0.375, 0.5), (0.875, 0.5)], "square", owners="aba").totals
    {'a': 0.625, 'b': 0.375}
    """
    board = as_board(board)
    placed = load_sites(sites, board, SITES).owned_by(owners)
    if not len(placed.points):
        raise InputError("there are no sites to score", "sites")
    shares = shares_of(board, board.to_plane(placed.points)).clip(max=1).tolist()
    totals = dict.fromkeys(placed.owners or (), 0.0)
    for owner, share in zip(placed.owners or (), shares, strict=False):
        totals[owner] = min(totals[owner] + share, 1.0)
    return Score(
        sites=as_pairs(placed.points),
        shares=tuple(shares),
        owners=placed.owners,
        totals=totals or None,
        names=placed.names,
        read=placed.read | Reading.of(board=board.read),
        _board=board,
        _placed=placed,
    )


def outlines(sites: SitesLike, board: BoardLike = "disc") -> Outlines:
    """The Voronoi diagram of `sites` on `board` (as in `score`), as plain lists for drawing.

    Examples
    --------
    >>> outlines([], "square").board
    [[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]]
    """
    board = as_board(board)
    points = board.to_plane(load_sites(sites, board, SITES).points)
    if board.convex:
        cells = [[cell] for cell in convex_cells(board, points)]
    else:
        from outplay.voronoi._model.polygons import rings_of

        cells = [rings_of(shape) for shape in cell_shapes(board, points)]
    return Outlines(
        sites=as_rows(points).tolist(),
        shares=shares_of(board, points).tolist(),
        cells=[[as_rows(ring).tolist() for ring in cell] for cell in cells],
        board=[as_rows(ring).tolist() for ring in board.rings],
        bounds=board.bounds,
    )


def heat_map(
    sites: SitesLike,
    board: BoardLike = "disc",
    *,
    owners: Iterable[object] | None = None,
    owner: object = None,
    side: int = 128,
) -> HeatMap:
    """What a new site would get at each point of a grid.

    Parameters
    ----------
    sites, board, owners, owner
        As in `reply`. With an `owner`, the shares are that owner's whole.
    side : int
        The points along the board's longer side.

    Returns
    -------
    HeatMap

    Examples
    --------
    >>> heat_map([(0.5, 0.5)], "square", side=2).shares.tolist()
    [[0.28125, 0.28125], [0.28125, 0.28125]]
    """
    board = as_board(board)
    placed = load_sites(sites, board, RIVALS).owned_by(owners)
    HEAT_SIDE.enforce(side := as_whole(side, "side", 2), "side")
    left, bottom, right, top = board.bounds
    step = board.size / side
    x, y = (np.arange(np.ceil(span / step - 1e-9)) + 0.5 for span in (right - left, top - bottom))
    points = complex(left, bottom) + step * (x + 1j * y[:, None])
    inside = board.holds(points.ravel()).reshape(points.shape)
    shares = np.full(points.shape, np.nan)
    if owner is None and len(placed.points) <= _FEW_SITES:
        shares[inside] = newcomer_shares(board, board.to_plane(placed.points), points[inside])
    else:
        rivals = rivals_of(board, placed, owner)
        parts = np.array_split(points[inside], 1 + inside.sum() // _POINTS_PER_CALL)
        shares[inside] = np.concatenate([taken_at(rivals, part) for part in parts])
    bounds = left, bottom, left + step * len(x), bottom + step * len(y)
    return HeatMap(shares=shares, bounds=bounds)
