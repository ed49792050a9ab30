"""The claims of a reply, a conspiracy and selfish play on candidates."""

from collections.abc import Sequence

import numpy as np

from outplay.core.search import UnfinishedError
from outplay.files.verdict import Claims
from outplay.voronoi._check.positions import on_board, owners_fit, spot_shares, test_shares
from outplay.voronoi._check.proof import find_fault
from outplay.voronoi._check.reply import ReplyProof, bound_replies
from outplay.voronoi._check.saved import Bounds, Conspiracy, Play, Reply, Spot
from outplay.voronoi._check.selfish import Game, equilibria
from outplay.voronoi._check.shares import Measure
from outplay.voronoi._model.limits import CANDIDATES, CONSPIRATORS, MOVES
from outplay.voronoi._model.points import Points

_LIMIT_AGREES = 1e-8  # A direction in degrees is not exactly the one on the map.
_TIED = 2e-7
_NEAR = 1e-5
_ROUNDING = 1e-11  # How far above a search's own bound the checker's may be.


def _test_bounds(saved: Bounds, proof: ReplyProof | None, usual: float, claims: Claims) -> bool:
    """Whether the bounds agree with the status and the proof. `usual` is the default tolerance."""
    tolerance, gap = saved.problem.tolerance, saved.upper - saved.lower
    holds = claims.test(saved.lower <= saved.value <= saved.upper, "the value is within its bounds")
    if saved.status == "optimal":
        claims.tolerance = tolerance
        holds &= claims.test(gap <= tolerance * (1 + 1e-9), f"the bounds are within {tolerance:g}")
    if proof is not None:
        same = (proof.tolerance, proof.lower, proof.upper) == (tolerance, saved.lower, saved.upper)
        holds &= claims.test(same, "the bounds and the tolerance are those of the proof")
    elif tolerance > usual:
        claims.skip(f"a record that a tolerance above {usual:g} was asked for")
    return holds


def _test_upper(
    saved: Bounds,
    proof: ReplyProof | None,
    reached: float,
    rivals: tuple[Measure, Points, Sequence[bool]],
    claims: Claims,
) -> None:
    """`reached` is a lower bound on the optimum that the checker has for itself."""
    if saved.status != "optimal" and proof is None:
        claims.skip("no new site takes more than the upper bound", "the file has no proof of it")
        return
    slack = _LIMIT_AGREES if saved.problem.conspire and rivals[0].board.projection else _ROUNDING
    goal = saved.upper + slack
    if saved.status == "optimal":
        goal = min(goal, reached + saved.problem.tolerance)
    bound_replies(*rivals, goal, claims, f"no new site takes more than {goal:.13g}", proof)


def check_reply(saved: Reply, spot: Spot, measure: Measure, claims: Claims) -> None:
    problem = saved.problem
    sites = on_board(problem.sites, measure.board, claims, "rivals")
    if sites is None or not owners_fit(problem.owners, sites, claims):
        return
    own = [name == problem.owner for name in problem.owners or ()] or [False] * len(sites)
    shares = spot_shares(spot, sites, own, measure)
    if not claims.test(shares, "the reply is on the board") or shares is None:
        return
    real, limit = shares
    claim = measure.stated("the site takes the share stated")
    holds = claims.test(abs(real - spot.share) <= measure.agree, claim, f"it takes {real:.12g}")
    if real < limit - max(problem.tolerance, _NEAR):  # Floats may be too coarse for any to.
        apart = abs(measure.board.to_plane(spot.site)[0] - sites[spot.beside or 0])
        holds &= claims.test(apart <= _NEAR * measure.board.size, "the site is near its limit")
    limit_agrees = max(measure.agree, _LIMIT_AGREES)
    agree = measure.agree if real == limit or not measure.board.projection else limit_agrees
    claim = "the reply has the value stated"
    holds &= claims.test(abs(limit - saved.value) <= agree, claim, f"it has {limit:.12g}")
    held = measure.shares(sites)[own].sum() if any(own) else 0.0
    holds &= claims.test(
        abs(held + saved.gain - saved.value) <= measure.agree, "the gain is as stated"
    )
    if _test_bounds(saved, saved.proof, 1e-9, claims) and holds:
        _test_upper(saved, saved.proof, max(shares), (measure, sites, own), claims)


def check_conspiracy(saved: Conspiracy, measure: Measure, claims: Claims) -> None:
    count, value, lower = saved.problem.players - 1, saved.value, saved.lower
    CONSPIRATORS.enforce(count)
    sites = on_board(saved.sites, measure.board, claims, "conspirators")
    if sites is None or not claims.test(len(sites) == count > 0, f"there are {count} conspirators"):
        return
    claims.test(measure.board.admits(np.array(saved.sites)).all(), "they are on the board")
    taken = [spot_shares(spot, sites, [False] * count, measure) for spot in saved.replies]
    limits = [shares[1] for shares in taken if shares is not None]
    tie = max(measure.agree, _TIED)
    tied = all(shares and abs(np.subtract(shares, value)).max() <= tie for shares in taken)
    tied &= all(abs(spot.share - value) <= tie for spot in saved.replies)
    reached = limits and abs(max(limits) - value) <= max(measure.agree, _LIMIT_AGREES)
    holds = claims.test(
        tied and reached, measure.stated("each reply listed takes the value stated")
    )
    holds &= _test_bounds(saved, saved.reply_proof, 1e-6, claims)
    if saved.others:
        claims.note("the other placements do as well")
    proved = 0.0 if saved.proof is None else saved.proof.bound
    if lower > proved and saved.proof_too_large:
        claims.skip(f"the lower bound of {lower:.10g}", "its proof was too large to save")
    else:
        holds &= claims.test(lower <= proved, "the lower bound is the one proved")
    if saved.proof is not None:
        claim = f"every placement leaves the last player at least {proved:.10g}"
        try:
            fault, boxes = find_fault(saved.proof, measure.board, count, claims.search)
        except UnfinishedError:
            claims.skip(claim, "time ran out")
        else:
            holds &= claims.test(not fault, claim if fault else f"{claim} ({boxes:,} boxes)", fault)
    if holds:
        _test_upper(saved, saved.reply_proof, lower, (measure, sites, [False] * count), claims)


def check_play(saved: Play, measure: Measure, claims: Claims) -> None:
    board, players, placed = measure.board, saved.problem.players, saved.problem.sites
    candidates, moves = saved.problem.candidates, saved.sites[len(placed) :]
    CANDIDATES.enforce(len(candidates))
    sites, choices = on_board(saved.sites, board, claims, "sites"), np.reshape(candidates, (-1, 2))
    if sites is None:
        return
    legal = saved.sites[: len(placed)] == placed and len(set(moves)) == len(moves) > 0
    legal &= set(moves) <= set(candidates) and bool(board.admits(choices).all())
    legal &= len(set(candidates) - set(placed)) == len(candidates) == saved.candidates
    legal &= players > 0 and len(sites) % players == 0 and len(sites) <= MOVES.most
    if not claims.test(legal, "the players take turns, each on a free candidate"):
        return
    shares = measure.shares(sites)
    test_shares(saved.shares, shares, "the shares", measure, claims)
    test_shares(
        saved.totals, shares.reshape(-1, players).sum(axis=0), "the totals", measure, claims
    )
    if saved.status != "optimal":
        return
    game = Game(board, board.to_plane(choices), sites[: len(placed)], players, len(moves))
    rules: list[str] = sorted({saved.ties, *saved.by_ties})
    claim = f"the play is subgame perfect on the {len(candidates):,} candidates"
    try:
        lines = dict(zip(rules, equilibria(game, rules, claims.search), strict=True))
    except UnfinishedError:
        claims.skip(claim, "time ran out" if claims.search.over else "the game is too large")
        return
    played = [candidates[move] for move in lines[saved.ties]]
    claims.proves(played == moves, f"{claim}, by solving again", f"that play is {played}")
    for rule, totals in saved.by_ties.items():
        shares = measure.shares(np.append(game.placed, game.candidates[list(lines[rule])]))
        what = f"the totals under the tie rule {rule}"
        test_shares(totals, shares.reshape(-1, players).sum(axis=0), what, measure, claims)
