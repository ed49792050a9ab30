"""What a line of play rests on: players who are indifferent, and sites that are limits."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from outplay.core.result import Record
from outplay.voronoi._audit.deviations import Audit, totals_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, Site, as_pairs

INDIFFERENT = 6e-4
"""A player is indifferent between two distinct moves whose shares are this close."""
LEVEL = 2e-4
"""A player is nearly indifferent along a range of sites whose shares are this close."""

_MATTERS = 1e-3
_RANGE_REACH = 0.1
_BESIDE = 1.5e-4


@dataclass(frozen=True, kw_only=True)
class Indifference(Record):
    """At `move`, another `site` suits its player as well, and leads to other `totals`.

    `hurts` has the players who would get less. Moves and players count from 0.
    """

    move: int
    site: Site
    totals: tuple[float, ...]
    hurts: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class ShareRange(Record):
    """At `move`, sites up to `reach` away suit its player almost as well.

    Over them the players' totals run from `low` to `high`. `reach` is a part of the board's size.
    """

    move: int
    reach: float
    low: tuple[float, ...]
    high: tuple[float, ...]


def indifferences(
    board: Board, players: int, line: Points, move: int, others: Iterable[Points]
) -> list[Indifference]:
    """Those of the `others` lines that tie with `line` for the player of `move`, and matter."""
    played = totals_of(board, line, players)
    known, found = [played], []
    for sites in others:
        totals = totals_of(board, sites, players)
        tied = abs(totals - played)[move % players] <= INDIFFERENT
        if tied and np.abs(np.array(known) - totals).max(axis=1).min() > 5 * _MATTERS:
            known.append(totals)
            [site] = as_pairs(board.from_plane(sites[move]))
            hurts = tuple(np.flatnonzero(totals < played - _MATTERS).tolist())
            found.append(
                Indifference(move=move, site=site, totals=tuple(totals.tolist()), hurts=hurts)
            )
    return found


def share_range(audit: Audit) -> ShareRange | None:
    """The range of the totals over the nearby trials that were as good, if it matters."""
    totals, reach, size = [audit.played.totals], 0.0, audit.board.size
    for trial in audit.trials:
        moved = np.abs(trial.sites - audit.line) / size
        if abs(audit.gain(trial)) <= LEVEL and moved.max() <= _RANGE_REACH:
            totals.append(trial.totals)
            reach = max(reach, float(moved[audit.move]))
    low, high = np.min(totals, axis=0), np.max(totals, axis=0)
    if (high - low).max() <= _MATTERS:
        return None
    return ShareRange(
        move=audit.move, reach=reach, low=tuple(low.tolist()), high=tuple(high.tolist())
    )


def stands_beside(board: Board, line: Points, move: int) -> int | None:
    """The earlier site that `move` is right next to, if any."""
    distances = np.abs(line[:move] - line[move])
    return int(distances.argmin()) if move and distances.min() < _BESIDE * board.size else None
