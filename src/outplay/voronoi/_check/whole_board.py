"""Selfish play on the whole board. It is proved by a reply, a conspiracy, or floors for three."""

import json
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from outplay.core.arrays import Floats
from outplay.core.result import plain
from outplay.core.search import UnfinishedError
from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.voronoi._check.positions import on_board, test_shares
from outplay.voronoi._check.saved import Share
from outplay.voronoi._check.shares import Measure
from outplay.voronoi._check.three.proof import Proof, find_fault
from outplay.voronoi._model.limits import MOVES
from outplay.voronoi._model.points import Site


class _Problem(Struct):
    board: Any
    planar: bool = False
    whole_board: bool = False
    players: int = 0
    rounds: int = 1
    sites: list[Site] = []
    tolerance: Share = 0


class _Kind(Struct):
    problem: _Problem


class _Play(_Kind):
    sites: list[Site]
    shares: list[float]
    totals: list[float]
    status: Literal["optimal", "bounded", "heuristic"]
    bounds: list[tuple[float, float]] | None = None
    proof: dict[str, Any] | None = None


class _Enclosed(Struct):
    proof: Proof


class _Basis(Struct):
    status: Literal["optimal"]
    lower: float
    upper: float
    sites: list[Site] = []


def is_on_whole_board(document: Document) -> bool:
    return document.decode(_Kind).problem.whole_board


def check_whole_board(
    document: Document, measure: Measure, claims: Claims, verify: Callable[[Document, Claims], None]
) -> None:
    """`verify` checks the reply or the conspiracy that the file holds as its proof."""
    saved = document.decode(_Play)
    players, placed = saved.problem.players, saved.problem.sites
    MOVES.enforce(len(saved.sites))
    moves = np.reshape(saved.sites[len(placed) :], (-1, 2))
    legal = players > 0 and len(saved.sites) == players * saved.problem.rounds > 0
    legal &= saved.sites[: len(placed)] == placed and bool(measure.board.admits(moves).all())
    if not claims.test(legal, "the players take turns, each on the board"):
        return
    if (sites := on_board(saved.sites, measure.board, claims, "sites")) is None:
        return
    shares = measure.shares(sites)
    totals = shares.reshape(-1, players).sum(axis=0)
    test_shares(saved.shares, shares, "the shares", measure, claims)
    test_shares(saved.totals, totals, "the players' totals", measure, claims)
    if saved.bounds is not None and saved.proof is not None:
        three = measure.board.disc and players == len(moves) == len(sites) == 3
        if claims.test(three, "the game is the one that the proof is about: three on the disc"):
            _check_bounds(saved, document.decode(_Enclosed).proof, totals, claims)
    elif saved.bounds is not None:
        claims.skip("each share is within its bounds", "the file holds no proof of it")
    elif saved.status != "optimal":
        claims.note("no player gains more than its regret by moving otherwise")
    elif players == 1 or not len(moves):
        claims.proves(True, "no player has a move that changes its share")
    elif saved.proof is None or not (len(moves) == 1 or len(moves) == len(sites) == 2):
        claims.skip("the moves are subgame perfect", "the file holds no proof of it")
    else:
        basis = _posed(document.name, saved, saved.proof)
        verify(basis, claims)
        _check_link(saved, basis.decode(_Basis), float(totals[-1]), measure.agree, claims)


def _check_bounds(saved: _Play, proof: Proof, totals: Floats, claims: Claims) -> None:
    tolerance, (low, high) = saved.problem.tolerance, np.transpose(proof.bounds)
    same = (saved.bounds, tolerance) == (list(proof.bounds), proof.tolerance)
    holds = claims.test(same, "the bounds and the tolerance are those of the proof")
    holds &= claims.test(((low <= totals) & (totals <= high)).all(), "the shares are within them")
    if saved.status == "optimal":
        claims.tolerance = tolerance
        holds &= claims.test((high - low).max() <= tolerance, f"they are within {tolerance:g}")
    if not holds:
        return
    claim = "in best play each share is within its bounds, however ties are settled"
    try:
        fault = find_fault(proof, saved.sites[0], saved.sites[1], claims.search, claims.search)
    except UnfinishedError:
        claims.skip(claim, "time ran out")
    else:
        claims.proves(fault is None, claim, fault or "")


def _posed(name: str, saved: _Play, proof: dict[str, Any]) -> Document:
    """The `proof` as the answer to the problem that this game poses, whatever it says itself."""
    game = saved.problem
    problem = {"board": game.board, "planar": game.planar, "tolerance": game.tolerance}
    if len(saved.sites) - len(game.sites) == 1:
        owners = [str(move % game.players) for move in range(len(game.sites))]
        owner = str(game.players - 1) if game.rounds > 1 else None
        command = "voronoi reply"
        problem |= {"sites": game.sites, "owners": owners, "owner": owner}
    else:
        command = "voronoi solve"
        problem |= {"players": 2, "conspire": True, "tolerance": game.tolerance / 2}
    return Document(name, command, json.dumps(plain(proof | {"problem": problem})))


def _check_link(saved: _Play, basis: _Basis, last: float, agree: float, claims: Claims) -> None:
    """The bounds are on the last player's share, and of two players the first has the rest."""
    claims.tolerance = tolerance = saved.problem.tolerance
    holds = basis.upper - last <= tolerance + agree
    if len(saved.sites) - len(saved.problem.sites) == 2:
        holds &= basis.sites == saved.sites[:1] and last - basis.lower <= tolerance + agree
    claims.test(holds, f"each move is within {tolerance:g} of the best that was proved")
