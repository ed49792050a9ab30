"""The edges of a cell's path that bound nothing, because the path runs back along them.

They link a board's rings, and join the parts of a cell along a bisector that leaves the board. The
bound on a reply is true with them, but cannot be tight where the share is level.
"""

from itertools import pairwise

import numpy as np

from outplay.core.arrays import Flags, Floats
from outplay.voronoi._geometry.cells import Cells
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points

_SAME = 2.0**-48  # Corners this near, against the board's size, are one.
_MOST_CELLS = 500  # Among more sites, none has room for a level stretch worth this work.


def mark_degenerate_edges(board: Board, cells: Cells) -> tuple[Cells, Floats]:
    """The same cells, and for each corner 0 if the edge that ends there is cancelled, else 1."""
    if board.convex or len(cells.sites) > _MOST_CELLS:
        return cells, np.ones(len(cells.corners))
    near, paths = _SAME * board.size, np.split(cells.corners, cells.starts[1:-1])
    paths = [
        _split_overlaps(path, ~np.isin(path, board.path - site), near)
        for site, path in zip(cells.sites, paths, strict=True)
    ]
    starts = np.append(0, np.cumsum([len(path) for path in paths]))
    proper = np.concatenate([_proper_edges(path, near) for path in paths])
    return cells._replace(starts=starts, corners=np.concatenate(paths)), proper


def _split_overlaps(path: Points, cut: Flags, near: float) -> Points:
    """`path`, with each edge between two `cut` corners broken at the others that lie on it."""
    stops, pieces, done = path[cut], [], 0
    for corner in np.flatnonzero(cut & np.roll(cut, 1) & (path != np.roll(path, 1))):
        start, edge = path[corner - 1], path[corner] - path[corner - 1]
        seen = (stops - start) * (abs(edge) / edge)
        on = (np.abs(seen.imag) <= near) & (near < seen.real) & (seen.real < abs(edge) - near)
        pieces += [path[done:corner], stops[on][np.argsort(seen.real[on])]]
        done = int(corner)
    return np.concatenate([*pieces, path[done:]])


def _proper_edges(path: Points, near: float) -> Floats:
    proper, marks = np.ones(len(path)), np.round(path / (4 * near)).tolist()
    unmatched: dict[tuple[complex, complex], int] = {}
    for corner, (start, end) in enumerate(pairwise(marks[-1:] + marks)):
        if (end, start) in unmatched:
            proper[[corner, unmatched.pop((end, start))]] = 0
        else:
            unmatched[start, end] = corner
    return proper
