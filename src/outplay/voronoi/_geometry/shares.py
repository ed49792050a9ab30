"""Shares of the board, and the shapes of the cells that they measure."""

from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.voronoi._geometry.cells import cut_cells
from outplay.voronoi._geometry.clipping import newcomer_areas, scratch
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import DRAWN_SITES
from outplay.voronoi._model.points import Points

_POINTS_PER_CALL = 4096
_FEW_SITES = 8  # For so few, a k-d tree costs more than it saves.


def shares_of(board: Board, sites: Points) -> Floats:
    if len(sites) <= _FEW_SITES:
        sharing = (sites[:, None] == sites).sum(axis=1)
        return np.asarray(newcomer_shares(board, sites, sites) / sharing)
    places, place, sharing = np.unique(sites, return_inverse=True, return_counts=True)
    return np.asarray((cut_cells(board, places).areas / sharing / board.area)[place])


def cell_shapes(board: Board, sites: Points) -> list[Any]:
    """Each site's cell as a Shapely area in the plane. The disc's arcs are drawn as chords."""
    from outplay.voronoi._model.polygons import cut_from

    return [cut_from(board, cell) for cell in convex_cells(board, sites)]


def convex_cells(board: Board, sites: Points) -> list[Points]:
    """Each site's cell within the board's outline if that is convex, or else within a box."""
    DRAWN_SITES.enforce(len(sites), "sites")
    if not len(sites):
        return []
    left, bottom, right, top = board.bounds
    box = np.array([left, right, right, left]) + 1j * np.array([bottom, bottom, top, top])
    places, place = np.unique(sites, return_inverse=True)
    cells = cut_cells(board, places, board.rings[0] if board.convex else box)
    paths = np.split(cells.corners, cells.starts[1:-1])
    return [paths[index] + places[index] for index in place]


def newcomer_shares(board: Board, sites: Points, points: Points) -> Floats:
    """The share of a lone newcomer at each of `points`. A site at the same point is ignored."""
    areas, work = np.empty(len(points)), scratch(len(board.path), len(sites))
    for start in range(0, len(points), _POINTS_PER_CALL):
        part = slice(start, start + _POINTS_PER_CALL)
        newcomer_areas(board.path, board.disc, points[part], sites, work, areas[part])
    return areas / board.area
