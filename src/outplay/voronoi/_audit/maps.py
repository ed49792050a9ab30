"""What every other site would have brought a mover, on a grid for drawing."""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.voronoi._audit.deviations import Audit
from outplay.voronoi._best_response.rivals import facing, taken_at
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_rows

_SIDE = 160


class ShareMap(NamedTuple):
    """`shares` over `bounds`, bottom row first. If not exact, they rest on `tried` sites."""

    shares: Floats
    bounds: tuple[float, float, float, float]
    tried: int


def share_map(
    board: Board, players: int, line: Points, move: int, audit: Audit | None
) -> ShareMap | None:
    """Exact for the last move. For another, each point shows the `audit`'s nearest trial."""
    from scipy.spatial import KDTree

    left, bottom, right, top = board.bounds
    steps = (np.arange(_SIDE) + 0.5) / _SIDE
    points = (
        left + steps * (right - left) + 1j * (bottom + steps[:, None] * (top - bottom))
    ).ravel()
    inside, shares, tried = board.holds(points), np.full(len(points), np.nan), 0
    if 0 < move == len(line) - 1:
        rivals = facing(board, line[:move], np.arange(move) % players == move % players)
        shares[inside] = taken_at(rivals, points[inside])
    elif audit is not None and audit.trials:
        trials, tried = [audit.played, *audit.trials], len(audit.trials)
        sites = np.array([trial.sites[move] for trial in trials])
        if move == 0:
            sites, points = _folded(board, sites), _folded(board, points)
        nearest = KDTree(as_rows(sites)).query(as_rows(points[inside]))[1]
        shares[inside] = np.array([trial.totals[audit.player] for trial in trials])[nearest]
    else:
        return None
    return ShareMap(shares.reshape(_SIDE, _SIDE), board.bounds, tried)


def _folded(board: Board, points: Points) -> Points:
    """One image of each first move under the board's symmetries."""
    if board.name == "square":
        x, y = np.abs(points.real - 0.5), np.abs(points.imag - 0.5)
        return np.asarray(np.maximum(x, y) + 1j * np.minimum(x, y))
    return np.abs(points) + 0j if board.disc else points
