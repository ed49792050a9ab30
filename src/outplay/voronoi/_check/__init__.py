"""`outplay check` for the Voronoi game. It shares only the board with the searches."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.errors import InputError, quoted
from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.voronoi._check.proof import find_fault
from outplay.voronoi._check.saved import Bounds, Conspiracy, Play, Saved, Score, Spot
from outplay.voronoi._check.shares import Measure
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import CANDIDATES, CONSPIRATORS, MOVES, SITES
from outplay.voronoi._model.points import Points, Site
from outplay.voronoi._model.rules import as_board

_AGREE = 1e-10
_LIMIT_AGREES = 1e-8  # A direction in degrees is not exactly the one on the map.
_TIED = 2e-7


def verify(document: Document, claims: Claims) -> None:
    """Recompute a file saved by `voronoi score`, `reply` or `solve`."""
    problem = document.decode(Saved).problem
    try:
        measure = Measure(as_board(problem.board, planar=problem.planar))
    except InputError as error:
        document.fail(str(error))
    match document.command:
        case "voronoi score":
            _score(document.decode(Score), measure, claims)
        case "voronoi reply":
            _reply(document.decode(Bounds), document.decode(Spot), measure, claims)
        case "voronoi solve" if problem.conspire:
            _conspiracy(document.decode(Conspiracy), measure, claims)
        case "voronoi solve":
            _play(document.decode(Play), measure, claims)
        case other:
            document.fail(f"there is nothing to check in a file of the kind {quoted(other)}")


def _on_board(sites: list[Site], board: Board, claims: Claims, what: str) -> Points | None:
    """`sites` in the plane, or None if one is off the board."""
    SITES.enforce(len(sites))
    rows = np.reshape(sites, (-1, 2))
    admitted = claims.test(board.admits(rows).all(), f"the {what} are on the board")
    return board.to_plane(rows) if admitted else None


def _test_shares(saved: Sequence[float], true: ArrayLike, what: str, claims: Claims) -> None:
    true, claim = np.asarray(true), f"{what} are as stated"
    if len(saved) != len(true):
        claims.test(False, claim, f"there are {len(true)}, not {len(saved)}")
        return
    worst = int(np.abs(saved - true).argmax())
    found = f"number {worst} is {true[worst]:.12g}, not {saved[worst]:.12g}"
    claims.test(abs(saved[worst] - true[worst]) <= _AGREE, claim, found)


def _fit(owners: list[str] | None, sites: Points, claims: Claims) -> bool:
    return owners is None or claims.test(len(owners) == len(sites), "each site has an owner")


def _score(saved: Score, measure: Measure, claims: Claims) -> None:
    sites = _on_board(saved.sites, measure.board, claims, "sites")
    if sites is None or not claims.test(len(sites), "there are sites"):
        return
    shares = measure.shares(sites)
    _test_shares(saved.shares, shares, "the shares", claims)
    if saved.owners and _fit(saved.owners, sites, claims):
        totals: Counter[str] = Counter()
        for owner, share in zip(saved.owners, shares, strict=True):
            totals[owner] += share
        stated = [saved.totals[o] for o in totals if saved.totals and o in saved.totals]
        _test_shares(stated, list(totals.values()), "the owners' totals", claims)


def _spot_shares(
    spot: Spot, sites: Points, own: Sequence[bool], measure: Measure
) -> tuple[float, float] | None:
    """What a reply's real point takes, and what it stands for. None if it is not allowed."""
    board, row, mine = measure.board, np.array(spot.site), np.array(own, bool)
    if not board.admits(row[None])[0]:
        return None
    everyone = np.append(sites, board.to_plane(row))
    real = sum(
        measure.cell(site, everyone) / (everyone == site).sum()
        for site in everyone[np.append(mine, True)]
    )
    if spot.attained:
        return real, real
    facing = complex(*spot.direction or (0, 0))
    if spot.beside is None or not (0 <= spot.beside < len(sites) and 0.5 < abs(facing) < 2):
        return None
    rival = sites[spot.beside]
    if board.projection is not None:
        middle, step = board.from_plane(rival)[0], 1e-5 * np.array([facing.real, facing.imag])
        facing = complex(np.diff(board.to_plane([middle - step, middle + step]))[0])
    held = sum(measure.cell(site, sites) / (sites == site).sum() for site in sites[mine])
    limit = held + measure.cell(rival, sites, facing) * (1 - mine[sites == rival].mean())
    return real, limit


def _test_bounds(saved: Bounds, claims: Claims) -> None:
    claims.test(saved.lower <= saved.value <= saved.upper, "the value lies between the bounds")
    if saved.status == "optimal":
        tolerance, gap = saved.problem.tolerance, saved.upper - saved.lower
        claims.tolerance = tolerance
        claims.test(gap <= tolerance * (1 + 1e-9), f"the bounds are within {tolerance:g}")


def _reply(saved: Bounds, spot: Spot, measure: Measure, claims: Claims) -> None:
    problem = saved.problem
    sites = _on_board(problem.sites, measure.board, claims, "rivals")
    if sites is None or not _fit(problem.owners, sites, claims):
        return
    own = [name == problem.owner for name in problem.owners or ()] or [False] * len(sites)
    shares = _spot_shares(spot, sites, own, measure)
    if not claims.test(shares, "the reply is on the board") or shares is None:
        return
    real, limit = shares
    holds = abs(real - spot.share) <= _AGREE
    claims.test(holds, "the site takes the share stated", f"it takes {real:.12g}")
    holds = abs(limit - saved.value) <= (_AGREE if real == limit else _LIMIT_AGREES)
    claims.test(holds, "the reply has the value stated", f"it has {limit:.12g}")
    _test_bounds(saved, claims)
    claims.skip("no other site takes more than the upper bound")


def _conspiracy(saved: Conspiracy, measure: Measure, claims: Claims) -> None:
    count, value, lower = saved.problem.players - 1, saved.value, saved.lower
    CONSPIRATORS.enforce(count)
    sites = _on_board(saved.sites, measure.board, claims, "conspirators")
    if sites is None or not claims.test(len(sites) == count > 0, f"there are {count} conspirators"):
        return
    taken = [_spot_shares(spot, sites, [False] * count, measure) for spot in saved.replies]
    limits = [shares[1] for shares in taken if shares is not None]
    tied = all(shares and abs(np.subtract(shares, value)).max() <= _TIED for shares in taken)
    reached = limits and abs(max(limits) - value) <= _LIMIT_AGREES
    claims.test(tied and reached, "each reply listed takes the value stated")
    _test_bounds(saved, claims)
    claims.skip("no reply to these conspirators takes more than the upper bound")
    if saved.others:
        claims.note("the other placements do as well")
    proved = 0.0
    if saved.proof is not None:
        proved = saved.proof.bound
        fault, boxes = find_fault(saved.proof, measure.board, count)
        claim = f"every placement leaves the last player at least {proved:.10g}"
        claims.test(not fault, claim if fault else f"{claim} ({boxes:,} boxes)", fault)
    if lower > proved and saved.proof_too_large:
        claims.skip(f"the lower bound of {lower:.10g}, whose proof was too large to save")
    else:
        claims.test(lower <= proved, "the lower bound is the one proved")


def _play(saved: Play, measure: Measure, claims: Claims) -> None:
    board, players, placed = measure.board, saved.problem.players, saved.problem.sites
    choices, moves = np.reshape(saved.problem.candidates, (-1, 2)), saved.sites[len(placed) :]
    CANDIDATES.enforce(len(choices))
    sites = _on_board(saved.sites, board, claims, "sites")
    if sites is None:
        return
    legal = saved.sites[: len(placed)] == placed and len(set(moves)) == len(moves) > 0
    legal &= set(moves) <= set(saved.problem.candidates) and bool(board.admits(choices).all())
    legal &= players > 0 and len(sites) % players == 0 and len(sites) <= MOVES.most
    if not claims.test(legal, "the players take turns, each on a free candidate"):
        return
    shares = measure.shares(sites)
    totals = shares.reshape(-1, players).sum(axis=0)
    _test_shares(saved.shares, shares, "the shares", claims)
    _test_shares(saved.totals, totals, "the players' totals", claims)
    if saved.status == "optimal":
        free = (point for point in board.to_plane(choices) if point not in sites[:-1])
        best = max(
            measure.shares(np.append(sites[:-1], point))[players - 1 :: players].sum()
            for point in free
        )
        found = f"another gets {best:.12g}"
        holds = totals[-1] >= best - 3 * _AGREE
        claims.proves(holds, "the last move is the best candidate", found)
        if len(moves) > 1:
            claims.skip("the earlier moves are subgame perfect")
