"""Claims about sites as they stand: that they are on the board, and what they take."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from outplay.files.verdict import Claims
from outplay.voronoi._check.saved import Score, Spot
from outplay.voronoi._check.shares import Measure
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.edges import edge_blur
from outplay.voronoi._model.limits import SITES
from outplay.voronoi._model.points import Points, Site

_ROUND = np.exp(2j * np.pi * np.arange(16) / 16)


def on_board(sites: list[Site], board: Board, claims: Claims, what: str) -> Points | None:
    """`sites` in the plane, or None if one may not stand there."""
    SITES.enforce(len(sites))
    rows = np.reshape(sites, (-1, 2))
    admitted = claims.test(board.admits_placed(rows).all(), f"the {what} may stand where they do")
    return board.to_plane(rows) if admitted else None


def test_shares(
    saved: Sequence[float], true: ArrayLike, what: str, measure: Measure, claims: Claims
) -> None:
    true, claim = np.asarray(true), measure.stated(f"{what} are as stated")
    if len(saved) != len(true):
        claims.test(False, claim, f"there are {len(true)}, not {len(saved)}")
        return
    worst = int(np.abs(saved - true).argmax())
    found = f"number {worst} is {true[worst]:.12g}, not {saved[worst]:.12g}"
    claims.test(abs(saved[worst] - true[worst]) <= measure.agree, claim, found)


def owners_fit(owners: list[str] | None, sites: Points, claims: Claims) -> bool:
    return owners is None or claims.test(len(owners) == len(sites), "each site has an owner")


def check_score(saved: Score, measure: Measure, claims: Claims) -> None:
    sites = on_board(saved.sites, measure.board, claims, "sites")
    if sites is None or not claims.test(len(sites), "there are sites"):
        return
    shares = measure.shares(sites)
    test_shares(saved.shares, shares, "the shares", measure, claims)
    if saved.owners and owners_fit(saved.owners, sites, claims):
        totals: Counter[str] = Counter()
        for owner, share in zip(saved.owners, shares, strict=True):
            totals[owner] += share
        stated = [saved.totals[o] for o in totals if saved.totals and o in saved.totals]
        test_shares(stated, list(totals.values()), "the owners' totals", measure, claims)


def spot_shares(
    spot: Spot, sites: Points, own: Sequence[bool], measure: Measure
) -> tuple[float, float] | None:
    """What a reply's real point takes, and what it stands for. None if it is not allowed."""
    board, row, mine = measure.board, np.array(spot.site), np.array(own, bool)
    if not board.admits(row[None])[0]:
        return None
    real = measure.with_newcomer(sites, own, board.to_plane(row)[0])
    if spot.attained:
        return real, real
    facing = complex(*spot.direction or (0, 0))
    if spot.beside is None or not (0 <= spot.beside < len(sites) and 0.5 < abs(facing) < 2):
        return None
    rival = sites[spot.beside]
    if board.projection is not None:
        middle, step = board.from_plane(rival)[0], 1e-5 * np.array([facing.real, facing.imag])
        facing = complex(np.diff(board.to_plane([middle - step, middle + step]))[0])
        for turn in 1e-8j * 0.5 ** np.arange(20):  # Degrees give the direction no better than this.
            tried = [facing, facing * (1 + turn), facing * (1 - turn)]
            facing = max(tried, key=lambda way: measure.cell(rival, sites, way))
    if not _may_approach(board, rival, facing):
        return real, real
    held = measure.shares(sites)[mine].sum() if mine.any() else 0.0
    limit = held + measure.cell(rival, sites, facing) * (1 - mine[sites == rival].mean())
    return real, limit


def _may_approach(board: Board, rival: complex, facing: complex) -> bool:
    """Off a convex board, a place takes no more than the nearest one on it, so all may count."""
    if board.convex:
        return True
    blur, heading = edge_blur(board), facing / abs(facing)
    near, far = (np.array([rival + heading * step]) for step in (blur, 1e-7 * board.size))
    clear_of_the_edge = board.holds(np.asarray(rival + 0.8 * blur * _ROUND, complex)).all()
    return bool(
        clear_of_the_edge or all(abs(board.nearest(p) - p) <= 2 * blur for p in (near, far))
    )
