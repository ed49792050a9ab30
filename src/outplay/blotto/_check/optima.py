"""Best replies and equilibria: their values, and their bounds where every reply can be tried."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.blotto._check import saved
from outplay.blotto._check.contests import Replay
from outplay.blotto._check.rules import MOST_REPLAYED, Referee, are_legal
from outplay.core.arrays import Array
from outplay.core.numbers import as_fraction
from outplay.files.document import Document
from outplay.files.verdict import Claims

_CLOSE = 1e-10
_MOST_FRACTIONS = 2_000
_NO_BETTER = "no deployment beats the upper bound"


def check_reply(document: Document, reply: saved.Reply, claims: Claims) -> None:
    contest = Replay(document, reply.problem, claims)
    referee, field, soldiers = contest.referee, contest.field, reply.problem.soldiers
    weights, unit = _weights(document, reply, referee)
    if not claims.test(weights.min() >= 0 and weights.any(), "the weights are not negative"):
        return
    by_wins, tie = reply.objective == "wins", int(reply.problem.ties == "split")
    total, exact = sum(weights.tolist()), weights.dtype.kind != "f"
    half = unit / 2 if by_wins else referee.unit / 2 / Fraction(total)
    close = _CLOSE * float(total * unit if by_wins else sum(referee.worths))
    slack = Fraction(0 if exact else close)

    def halves(deployments: Array) -> Any:
        if by_wins:
            return referee.net_wins(deployments, field, weights) + total
        return referee.points(deployments, field, weights, tie)

    def values(scores: Array) -> list[Fraction]:
        return [half * Fraction(score) for score in scores.tolist()]

    (best,) = values(halves(contest.check_record(reply)))
    sound = abs(reply.value - best) <= close
    sound &= reply.exact is None or abs(reply.exact - best) <= slack
    claims.test(sound, "its value", f"it is {best if exact else float(best)}")
    listed = contest.deployments(reply.top)
    found = values(halves(listed))
    sound = contest.legal(listed) and len(np.unique(listed, axis=0)) == len(listed)
    sound &= all(
        abs(each.value - true) <= close for each, true in zip(reply.top, found, strict=True)
    )
    sound &= max(found) <= best + slack
    claims.test(sound, "the listed replies are legal, differ, and have their values")
    _check_bounds(reply, float(best), 1e4 * close, close, claims)
    bound = best if exact and reply.status == "optimal" else reply.upper + close

    everything = referee.every_deployment(soldiers, weights)
    if everything is not None:
        ranking = values(np.sort(halves(everything))[::-1][: len(listed)])
        _check_upper(ranking[0], bound, _NO_BETTER, claims)
        if reply.top_proved and len(listed) > 1:
            claims.test(min(found) >= ranking[-1] - slack, "no better reply is left off the list")
        return
    most = None if by_wins else referee.most_points(soldiers, field, weights, tie)
    _check_upper(None if most is None else values(np.array([most]))[0], bound, _NO_BETTER, claims)
    if len(listed) > 1:
        claims.skip("no better reply is left off the list")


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
    armies, mixes = (game.problem.soldiers, game.problem.against), []
    sides = {"strategy": game.strategy, "rival_strategy": game.rival_strategy}
    for (key, plays), army in zip(sides.items(), armies, strict=True):
        deployments = referee.deployments([play.deployment for play in plays])
        chances = np.array([play.probability for play in plays])
        sound = are_legal(deployments, army) and chances.min() >= 0
        if not claims.test(sound and abs(chances.sum() - 1) < 1e-9, f"{key} is a legal mix"):
            return
        mixes.append((deployments, chances))
    worth, unit = float(sum(referee.worths)), float(referee.unit)
    close = _CLOSE * (1 if by_wins else worth)

    def payoffs(ours: Array, theirs: Array, chances: Array) -> Any:
        if by_wins:
            return referee.net_wins(ours, theirs, chances)
        return unit * referee.points(ours, theirs, chances, 1) - worth

    def best_reply(army: int, theirs: Array, chances: Array) -> float | None:
        if not by_wins:
            most = referee.most_points(army, theirs, chances, 1)
            return None if most is None else unit * most - worth
        everything = referee.every_deployment(army, chances)
        return None if everything is None else float(payoffs(everything, theirs, chances).max())

    if all(map(np.array_equal, *mixes)):
        claims.test(abs(game.value) <= close, "its value", "a strategy draws with itself")
    elif by_wins and mixes[0][0].size * len(mixes[1][0]) > MOST_REPLAYED:
        claims.skip("its value (there are too many matches to play)")
    else:
        found = float(mixes[0][1] @ payoffs(mixes[0][0], *mixes[1]))
        claims.test(abs(game.value - found) <= close, "its value", f"it is {found:.12g}")
    _check_bounds(game, game.value, game.tolerance, close, claims)
    if close > game.tolerance:
        claims.skip(f"the bounds hold more closely than {close:.2g}, which rounding can hide")
    gain = max(game.upper - game.value, game.value - game.lower)
    claims.test(game.reply_gain + close >= gain, "reply_gain covers both bounds")
    for army, mix, bound, claim in (
        (armies[1], mixes[0], -game.lower, "the strategy gets the lower bound against every reply"),
        (armies[0], mixes[1], game.upper, "no reply to the rival's strategy beats the upper bound"),
    ):
        _check_upper(best_reply(army, *mix), bound + close, claim, claims)
    if game.sample is not None:
        known = set(map(tuple, mixes[0][0].tolist()))
        claims.test(set(map(tuple, game.sample)) <= known, "the sample is from the strategy")


def _check_bounds(
    stated: saved.Reply | saved.Solve, value: float, tolerance: float, close: float, claims: Claims
) -> None:
    fitting = stated.upper - stated.lower <= tolerance or stated.status != "optimal"
    holding = stated.lower - close <= value <= stated.upper + close
    claims.test(holding and fitting, "the bounds hold the value, and fit the status")


def _check_upper(
    best: Fraction | float | None, bound: Fraction | float, claim: str, claims: Claims
) -> None:
    if best is None:
        claims.skip(f"{claim} (there are too many to try)")
    else:
        claims.test(best <= bound, claim, f"a reply gets {float(best):.12g}")
