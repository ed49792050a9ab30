"""Best replies and equilibria: their values and their bounds."""

import math
from fractions import Fraction

import numpy as np

from outplay.blotto._check import saved
from outplay.blotto._check.contests import Replay
from outplay.blotto._check.replies import Replies, check_digest
from outplay.blotto._check.rules import MOST_REPLAYED, Referee, are_legal
from outplay.blotto._model.proofs import default_tolerance
from outplay.core.arrays import Array
from outplay.core.numbers import as_fraction
from outplay.files.document import Document
from outplay.files.verdict import Claims

_CLOSE = 1e-10
_MOST_FRACTIONS = 2_000


def check_reply(document: Document, reply: saved.Reply, claims: Claims) -> None:
    contest = Replay(document, reply.problem, claims)
    referee, field, problem = contest.referee, contest.field, reply.problem
    weights, unit = _weights(document, reply, referee)
    sound = weights.min() >= 0 and weights.any()
    if not claims.test(sound, "the weights are not negative") or not contest.legal(field):
        return
    by_wins, tie = reply.objective == "wins", int(problem.ties == "split")
    total, exact = sum(weights.tolist()), weights.dtype.kind != "f"
    half = unit / 2 if by_wins else referee.unit / 2 / Fraction(total)
    close = _CLOSE * float(total * unit if by_wins else sum(referee.worths))
    slack = Fraction(0 if exact else close)
    tree = reply.proof.trees[0] if reply.proof and reply.proof.trees else None
    replies = Replies(
        document, referee, problem.soldiers, field, weights, by_wins, half, tie=tie, tree=tree
    )
    (best,) = replies.values(contest.check_record(reply))
    sound = abs(reply.value - best) <= close
    sound &= reply.exact is None or abs(reply.exact - best) <= slack
    claims.test(sound, "its value", f"it is {best if exact else float(best)}")
    listed = contest.deployments(reply.top)
    found = replies.values(listed)
    sound = contest.legal(listed) and len(np.unique(listed, axis=0)) == len(listed)
    sound &= all(
        abs(each.value - true) <= close for each, true in zip(reply.top, found, strict=True)
    )
    sound &= best - slack <= max(found) <= best + slack
    claims.test(sound, "the listed replies are legal, differ, and have their values")
    _check_bounds(reply, float(best), 1e4 * close if reply.exact is None else 0, close, claims)
    if reply.proof is not None:
        terms = [reply.objective, problem.soldiers, problem.ties, *problem.castles]
        claimed = [reply.lower, reply.upper, *(each.value for each in reply.top)]
        numbers = [field, problem.weights or [], claimed]
        if not check_digest(reply.proof, [*terms, reply.top_proved], numbers, claims):
            return
    if reply.status == "optimal" and not exact:
        claims.tolerance = reply.upper - reply.lower + close
    if reply.top_proved and len(listed) > 1:
        claim = "no better reply is left off the list, so none beats the upper bound"
        replies.check_none_beats(min(found) + slack, claim, claims, set(map(tuple, listed)))
    else:
        bound = best if exact and reply.status == "optimal" else Fraction(reply.upper + close)
        replies.check_none_beats(bound, "no deployment beats the upper bound", claims)


def _weights(document: Document, reply: saved.Reply, referee: Referee) -> tuple[Array, Fraction]:
    """The weights, in a unit that makes them integers if they are whole or the value is exact."""
    given = reply.problem.weights or [1] * len(reply.problem.field)
    floats, distinct = document.array(given, (len(reply.problem.field),), "weights"), set(given)
    if abs(floats).max() > 1e101:
        document.fail("a weight is too large")
    if (floats % 1).any() and (reply.exact is None or len(distinct) > _MOST_FRACTIONS):
        return floats, Fraction(1)
    exact = {w: as_fraction(w, "weights") if w % 1 else Fraction(w) for w in distinct}
    scale = math.lcm(*(weight.denominator for weight in exact.values()))
    scaled = {weight: int(value * scale) for weight, value in exact.items()}
    counts = [scaled[weight] for weight in given]
    fits = sum(map(abs, counts)) * max(sum(referee.units), 1) < 2**62
    return np.array(counts, np.int64 if fits else object), Fraction(1, scale)


def check_solve(document: Document, game: saved.Solve, claims: Claims) -> None:
    referee, by_wins = Referee(document, game.problem.castles), game.objective == "wins"
    claims.tolerance = game.tolerance if game.status == "optimal" else None
    armies, mixes = (game.problem.soldiers, game.problem.against), []
    sides = {"strategy": game.strategy, "rival_strategy": game.rival_strategy}
    for (key, plays), army in zip(sides.items(), armies, strict=True):
        deployments = referee.deployments([play.deployment for play in plays])
        chances = np.array([play.probability for play in plays])
        sound = are_legal(deployments, army) and chances.min() >= 0
        if not claims.test(sound and abs(chances.sum() - 1) < 1e-9, f"{key} is a legal mix"):
            return
        mixes.append((deployments, chances))
    worth = Fraction(1) if by_wins else sum(referee.worths, Fraction(0))
    unit, close = Fraction(1) if by_wins else referee.unit, _CLOSE * float(worth)
    trees = game.proof.trees if game.proof and game.proof.trees else [None]

    def replies(army: int, theirs: Array, chances: Array, tree: str | None) -> Replies:
        half = unit / Fraction(chances.sum())
        return Replies(document, referee, army, theirs, chances, by_wins, half, worth, tree=tree)

    to_ours = replies(armies[1], *mixes[0], trees[0])
    to_theirs = replies(armies[0], *mixes[1], trees[-1])
    symmetric = all(map(np.array_equal, *mixes))
    if symmetric:
        claims.test(abs(game.value) <= close, "its value", "a strategy draws with itself")
    elif by_wins and mixes[0][0].size * len(mixes[1][0]) > MOST_REPLAYED:
        claims.skip("its value (there are too many matches to play)")
    else:
        found = float(mixes[0][1] @ np.array(to_theirs.values(mixes[0][0]), float))
        claims.test(abs(game.value - found) <= close, "its value", f"it is {found:.12g}")
    _check_bounds(game, game.value, game.tolerance, close, claims)
    if close > game.tolerance:
        claims.skip(f"the bounds hold more closely than {close:.2g}, which rounding can hide")
    gain = max(game.upper - game.value, game.value - game.lower)
    claims.test(game.reply_gain + close >= gain, "reply_gain covers both bounds")
    if game.sample is not None:
        known = set(map(tuple, mixes[0][0].tolist()))
        claims.test(set(map(tuple, game.sample)) <= known, "the sample is from the strategy")
    if not _check_tolerance(game, mixes, claims):
        return
    if symmetric:
        claim = "no reply to the strategy, which both sides play, passes either bound"
        to_ours.check_none_beats(Fraction(min(game.upper, -game.lower) + close), claim, claims)
        return
    claim = "the strategy gets the lower bound against every reply"
    to_ours.check_none_beats(Fraction(close - game.lower), claim, claims)
    claim = "no reply to the rival's strategy beats the upper bound"
    to_theirs.check_none_beats(Fraction(game.upper + close), claim, claims)


def _check_tolerance(game: saved.Solve, mixes: list[tuple[Array, Array]], claims: Claims) -> bool:
    """Only its proof can show that a result was asked for at a coarser tolerance than usual."""
    problem = game.problem
    if game.proof is not None:
        terms = [game.objective, problem.soldiers, problem.against, *problem.castles]
        numbers = [[game.lower, game.upper, game.tolerance], *mixes[0], *mixes[1]]
        return check_digest(game.proof, terms, numbers, claims)
    usual = default_tolerance(game.objective, problem.castles)
    if game.status == "optimal" and game.tolerance > usual:
        claims.skip(f"it is optimal to within {usual:g}", "no proof records another tolerance")
    return True


def _check_bounds(
    stated: saved.Reply | saved.Solve, value: float, tolerance: float, close: float, claims: Claims
) -> None:
    fitting = stated.upper - stated.lower <= tolerance or stated.status != "optimal"
    holding = stated.lower - close <= value <= stated.upper + close
    claims.test(holding and fitting, "the bounds hold the value, and fit the status")
