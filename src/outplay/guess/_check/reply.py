"""Checks on a saved reply: by counting if it is small, and else by a fresh simulation."""

import math
import random
import statistics
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Annotated

from msgspec import Meta, Struct

from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.guess._check.rules import Count, Game, Share, agrees, all_agree, share

_COUNTED_CASES = 4_000_000
_SAMPLED_DRAWS = 2_000_000
_MOST_TRIALS, _LEAST_TRIALS = 100_000, 200


class _Match(Game):
    players: Annotated[int, Meta(ge=2, le=10**9)]
    step: Fraction
    values: list[str]
    counts: list[Count]


class _Chance(Struct, kw_only=True):
    guess: float
    value: Share
    exact: Fraction | None = None


class _Reply(_Chance):
    problem: _Match
    lower: float
    upper: float
    status: str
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
    crowd = dict(zip((int(value * unit) for value in values), counts, strict=True))
    scaled, best = [int(guess * unit) for guess in tried], top[0]
    cases = math.comb(len(crowd) + rivals - 1, rivals) * rivals if rivals < 64 else math.inf
    whole_curve = cases * len(tried) <= _COUNTED_CASES
    if cases <= _COUNTED_CASES:
        places = range(len(tried)) if whole_curve else [best]
        exact = _count(game.factor, [scaled[i] for i in places], crowd, rivals)
        found = dict(zip(places, exact, strict=True))
        right = all(_matches(curve[i], found[i], saved) for i in places)
        claim = "the share of every guess tried" if whole_curve else "the best guess's share"
        claims.proves(right and _matches(saved, found[best], saved), f"{claim}, by counting")
    elif rivals * _LEAST_TRIALS <= _SAMPLED_DRAWS:
        _sample(game.factor, scaled[best], crowd, rivals, saved, claims)
    else:
        claims.skip("the best guess's share: too many players to simulate again")
    if saved.status != "optimal":
        claims.skip("no guess between those tried does better")
    if not whole_curve:
        claims.skip("no other guess of those tried does better")


def _bounds_hold(saved: _Reply) -> bool:
    if saved.status == "optimal":
        return saved.lower == saved.value == saved.upper and saved.stderr is None
    return saved.lower <= saved.value and saved.upper == 1


def _count(
    factor: Fraction, guesses: list[int], crowd: dict[int, int], rivals: int
) -> list[Fraction]:
    ways: list[Counter[int]] = [Counter() for _ in guesses]
    for profile in combinations_with_replacement(crowd, rivals):
        orders = math.factorial(rivals) // math.prod(map(math.factorial, Counter(profile).values()))
        draws = orders * math.prod(crowd[value] for value in profile)
        for guess, tally in zip(guesses, ways, strict=True):
            if part := share(factor, guess, profile):
                tally[part.denominator] += draws
    total = sum(crowd.values()) ** rivals
    return [Fraction(sum(Fraction(n, k) for k, n in tally.items()), total) for tally in ways]


def _matches(chance: _Chance, exact: Fraction, saved: _Reply) -> bool:
    trials = math.inf if saved.stderr is None else saved.trials or 1
    within = 1e-10 + 6 * math.sqrt(exact / trials) + 6 / trials
    return chance.exact in (None, exact) and agrees(chance.value, exact, within)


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
