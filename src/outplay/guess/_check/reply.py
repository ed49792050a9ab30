"""Checks on a saved reply: exact shares are found again, and simulated ones sampled afresh."""

import math
import random
import statistics
from collections import Counter
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct

from outplay.core.search import UnfinishedError
from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.guess._check.rules import Count, Game, Share, agrees, all_agree, share
from outplay.guess._check.shares import Contest, by_counting, by_generating_functions, can_count

_SAMPLED_DRAWS = 2_000_000
_MOST_TRIALS, _LEAST_TRIALS = 100_000, 200


class _Match(Game):
    players: Annotated[int, Meta(ge=2, le=10**9)]
    step: Fraction
    values: list[str]
    counts: list[Count]
    any_number: bool = False


class _Chance(Struct, kw_only=True):
    guess: float
    value: Share
    exact: Fraction | None = None


class _Reply(_Chance):
    problem: _Match
    lower: float
    upper: float
    status: Literal["optimal", "heuristic"]
    stderr: Share | None
    trials: Count | None
    curve: list[_Chance]


def check_reply(document: Document, claims: Claims) -> None:
    saved = document.decode(_Reply)
    game, curve = saved.problem, saved.curve
    values, counts, rivals = game.numbers(game.values, document), game.counts, game.players - 1
    if len(counts) != len(values) or game.step <= 0 or game.high - game.low > 20_000 * game.step:
        document.fail("each value needs a count, and the step must not be too fine")
    multiples = range(math.ceil(game.low / game.step), math.floor(game.high / game.step) + 1)
    tried = sorted({game.low, game.high} | {k * game.step for k in multiples})
    shares, listed = [point.value for point in curve], all_agree([p.guess for p in curve], tried)
    if not claims.test(listed, "the curve covers every guess in the stated steps"):
        return
    top = [i for i, value in enumerate(shares) if value == max(shares)]
    top = [i for i in top if agrees(saved.guess, tried[i])]
    stated = top and agrees(saved.value, max(shares)) and _bounds_hold(saved)
    if not claims.test(stated, "the guess, its value and its bounds match the top of the curve"):
        return
    unit = math.lcm(*{number.denominator for number in (*values, *tried)})
    crowd: Counter[int] = Counter()
    for value, count in sorted(zip(values, counts, strict=True)):
        crowd[int(value * unit)] += count
    scaled = [int(guess * unit) for guess in tried]
    contest = Contest(game.factor, scaled, list(crowd), list(crowd.values()), rivals)
    claim = "the share of every guess tried"
    try:
        if saved.stderr is not None and rivals * _LEAST_TRIALS <= _SAMPLED_DRAWS:
            _sample(game.factor, scaled[top[0]], crowd, rivals, saved, claims)
        if saved.stderr is not None:
            claims.skip(claim, "they were simulated")
        elif saved.exact is not None and can_count(contest):
            _check_counted(saved, by_counting(contest, claims.search), top[0], claims)
        else:
            _check_rounded(saved, contest, claims)
    except UnfinishedError:
        claims.skip(claim, "time ran out" if claims.search.over else "the game is too large")
    if saved.status == "optimal" and game.any_number:
        claims.test(saved.exact == 1, "no number between those tried does better than certainty")


def _check_counted(saved: _Reply, exact: list[Fraction], best: int, claims: Claims) -> None:
    told = zip([*saved.curve, saved], [*exact, exact[best]], strict=True)
    right = all(chance.exact == true and agrees(chance.value, true) for chance, true in told)
    claim = "the share of every guess tried, by counting"
    claims.proves(right and exact[best] == max(exact), claim)


def _check_rounded(saved: _Reply, contest: Contest, claims: Claims) -> None:
    shares = by_generating_functions(contest, claims.search).tolist()
    players = saved.problem.players if len(contest.values) > 1 else 1
    claims.tolerance = 10.0 ** math.ceil(math.log10(4e-12 + 4e-15 * players))
    within = claims.tolerance / 2
    right = all(agrees(c.value, x, within) for c, x in zip(saved.curve, shares, strict=True))
    claim = "the share of every guess tried, by generating functions"
    claims.proves(right and saved.exact is None, claim)


def _bounds_hold(saved: _Reply) -> bool:
    if saved.status == "optimal":
        return saved.lower == saved.value == saved.upper and saved.stderr is None
    return saved.lower <= saved.value and saved.upper == 1


def _sample(
    factor: Fraction, guess: int, crowd: dict[int, int], rivals: int, saved: _Reply, claims: Claims
) -> None:
    trials, stream = min(_SAMPLED_DRAWS // rivals, _MOST_TRIALS), random.Random(0)
    drawn = stream.choices(list(crowd), list(crowd.values()), k=trials * rivals)
    parts = [float(share(factor, guess, drawn[start::trials])) for start in range(trials)]
    estimate, stderr = statistics.fmean(parts), statistics.stdev(parts) / math.sqrt(trials)
    margin = 5 * math.hypot(stderr, saved.stderr or 0) + 7 / trials
    claim = f"the best guess's share, to within {margin:.1g}, by a fresh simulation"
    claims.test(agrees(saved.value, estimate, margin), claim, f"it gave {estimate:.3g}")
