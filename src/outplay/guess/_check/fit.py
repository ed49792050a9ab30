"""Checks on a saved fit: that its figures give the stated mean and likelihoods, at a peak."""

import math
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from itertools import pairwise
from statistics import NormalDist
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, field

from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.guess._check.rules import Game, Share, agrees, mean_of

_SLACK = 0.05  # Log-likelihood that a fit may leave unclimbed.

Levels = list[tuple[float, float]]  # Each level's share and guess, from level 0.


class _Sample(NamedTuple):
    edges: list[float]
    counts: Counter[int]


class _Crowd(Game):
    mean: Fraction | None = None
    guesses: list[str] = field(default_factory=list)


class _Level(Struct):
    share: Share
    guess: Annotated[float, Meta(ge=-1e101, le=1e101)]


class _Model(Struct):
    noise: Annotated[float, Meta(ge=1e-110, le=1e101)]
    log_likelihood: float
    shares: list[Share] | None = None


class _Intervals(Struct):
    levels: list[tuple[float | None, float | None]] = []


class _Fitted(Struct, kw_only=True):
    mean: float | None = None
    target: float | None = None
    depth: float | None = None
    tau_mean: Annotated[float, Meta(ge=0, le=100)] | None
    tau_ml: Annotated[float, Meta(ge=0, le=25)] | None
    levels: Annotated[list[_Level], Meta(max_length=20)]
    models: dict[str, _Model] = field(default_factory=dict)
    intervals: _Intervals = field(default_factory=_Intervals)


class _Fit(_Fitted):
    problem: _Crowd


class _Crowds(Struct):
    groups: list[_Crowd] = []


class _Fits(Struct):
    problem: _Crowds
    groups: list[_Fitted] = []


def check_fit(document: Document, claims: Claims) -> None:
    saved = document.decode(_Fits)
    crowds, fits = saved.problem.groups, saved.groups
    if not crowds:
        single = document.decode(_Fit)
        crowds, fits = [single.problem], [single]
    if len(crowds) != len(fits):
        document.fail("each group needs a fit")
    findings: dict[str, bool] = {}
    for crowd, fitted in zip(crowds, fits, strict=True):
        for claim, holds in _findings(crowd, fitted, document).items():
            findings[claim] = findings.get(claim, True) and holds
    for claim, holds in findings.items():
        claims.test(holds, claim)
    if crowds[0].mean is None:
        claims.skip("no far-off parameters are likelier")
        claims.note("the posterior, the intervals, the tests of fit and any convergence")


def _findings(game: _Crowd, fitted: _Fitted, document: Document) -> dict[str, bool]:
    if game.low + game.high == 0 or not float(game.high) - float(game.low) > 1e-100:
        document.fail("this range has no levels")
    if game.mean is not None:
        if not game.low <= game.mean <= game.high:
            document.fail("the mean is outside the range")
        target = agrees(fitted.target, game.factor * game.mean)
        return {"the target follows from the mean": target} | _by_mean(game, game.mean, fitted)
    if fitted.models.keys() != {"level_k", "poisson"}:
        document.fail("a fit needs the models level_k and poisson")
    guesses = game.numbers(game.guesses, document)
    sample = _binned(game, guesses)
    return _by_mean(game, mean_of(guesses), fitted) | {
        "the likeliest level-k shares have the stated likelihood, and none are likelier": (
            _level_k_holds(game, sample, fitted)
        ),
        "the levels' shares add up to 1, and each lies in its interval": _shares_hold(fitted),
        "the hierarchy has the stated likelihood, and no tau nearby is likelier": (
            _poisson_holds(game, sample, fitted)
        ),
    }


def _by_mean(game: Game, mean: Fraction, fitted: _Fitted) -> dict[str, bool]:
    middle, within = float(game.low + game.high) / 2, 1e-7 * float(game.high - game.low)
    ratio, depth = float(mean) / middle, None
    if ratio > 0 and math.log(game.factor):
        depth = math.log(ratio) / math.log(game.factor)
    tau = 100 if fitted.tau_mean is None else fitted.tau_mean
    reached, first = (sum(s * g for s, g in _hierarchy(game, t)) for t in (tau, 1.0))
    beyond = (float(mean) - reached) * math.copysign(1, first - middle)
    holds = abs(beyond) <= within or (tau == 0 and beyond < 0)
    if fitted.tau_mean is None:
        holds = beyond >= -within
    return {
        "the mean and the level that says it": (
            agrees(fitted.mean, mean) and agrees(fitted.depth, depth, 1e-9)
        ),
        "the hierarchy with tau_mean has that mean": holds,
    }


def _hierarchy(game: Game, tau: float) -> Levels:
    levels = [(math.exp(-tau), float(game.low + game.high) / 2)]
    for level in range(1, int(2 * tau) + 30):
        below = sum(s * g for s, g in levels) / sum(s for s, _ in levels)
        guess = float(game.clamp(game.factor * Fraction(below)))
        levels.append((levels[-1][0] * tau / level, guess))
    return levels


def _binned(game: Game, guesses: list[Fraction]) -> _Sample:
    low, high, floats = float(game.low), float(game.high), list(map(float, guesses))
    if high - low <= 200 and all(number.is_integer() for number in (low, high, *floats)):
        edges = [low - 0.5 + i for i in range(int(high - low) + 2)]
    else:
        centres = [low + i * ((high - low) / 100) for i in range(100)] + [high]
        edges = [low, *((a + b) / 2 for a, b in pairwise(centres)), high]
    return _Sample(edges, Counter(bisect_right(edges, x, 1, len(edges) - 1) - 1 for x in floats))


def _chances(edges: list[float], levels: Levels, noise: float) -> list[list[float]]:
    """Each level's chance of each bin."""
    cumulative = [[(edge - edges[0]) / (edges[-1] - edges[0]) for edge in edges]]
    cumulative += [[0, *map(NormalDist(g, noise).cdf, edges[1:-1]), 1] for _, g in levels[1:]]
    return [[b - a for a, b in pairwise(row)] for row in cumulative]


def _mixed(sample: _Sample, levels: Levels, noise: float) -> dict[int, float]:
    rows = list(zip(levels, _chances(sample.edges, levels, noise), strict=True))
    return {b: sum(share * row[b] for (share, _), row in rows) + 1e-300 for b in sample.counts}


def _likelihood(sample: _Sample, levels: Levels, noise: float) -> float:
    return sum(sample.counts[b] * math.log(p) for b, p in _mixed(sample, levels, noise).items())


def _shares_hold(fitted: _Fitted) -> bool:
    shares, intervals = [level.share for level in fitted.levels], fitted.intervals.levels
    if fitted.models["level_k"].shares is None:  # Format 1 has only the likeliest shares.
        return math.isclose(sum(shares), 1)
    inside = [(a or 0) <= x <= (b or 0) for x, (a, b) in zip(shares, intervals, strict=False)]
    return math.isclose(sum(shares), 1) and sum(inside) == len(shares)


def _level_k_holds(game: Game, sample: _Sample, fitted: _Fitted) -> bool:
    model = fitted.models["level_k"]
    likeliest = model.shares or [level.share for level in fitted.levels]
    if len(likeliest) != len(fitted.levels):
        return False
    levels = [(share, one.guess) for share, one in zip(likeliest, fitted.levels, strict=True)]
    if len(levels) < 2 or not math.isclose(sum(share for share, _ in levels), 1):
        return False
    says = (game.clamp((game.low + game.high) / 2 * game.factor**k) for k in range(len(levels) - 1))
    noise, entries = model.noise, sample.counts.total()
    mixed = _mixed(sample, levels, noise)
    # By concavity, the steepest slope towards one level bounds what any shares could gain.
    steepest = max(
        sum(count * row[b] / mixed[b] for b, count in sample.counts.items())
        for row in _chances(sample.edges, levels, noise)
    )
    return (
        all(map(agrees, (guess for _, guess in levels), says))
        and agrees(model.log_likelihood, _likelihood(sample, levels, noise), 1e-6 * entries)
        and steepest - entries <= _SLACK + 1e-5 * entries
    )


def _poisson_holds(game: Game, sample: _Sample, fitted: _Fitted) -> bool:
    model, tau = fitted.models["poisson"], fitted.tau_ml or 0
    here, *nearby = (
        _likelihood(sample, _hierarchy(game, min(max(tau + step, 0), 25)), model.noise)
        for step in (0, -0.01, 0.01)
    )
    stated = agrees(model.log_likelihood, here, 1e-6 * sample.counts.total())
    return stated and max(nearby) <= here + _SLACK
