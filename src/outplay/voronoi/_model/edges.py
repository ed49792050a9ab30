"""When a site counts as standing on the board's edge, so that nobody can pass outside it."""

import numpy as np

from outplay.voronoi._model.board import Board


def edge_blur(board: Board) -> float:
    """The distance that rounding may put between an edge and a site that is meant to be on it."""
    return float(8 * np.spacing(np.abs(board.path).max()))
