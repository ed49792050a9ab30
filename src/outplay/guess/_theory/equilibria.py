"""All pure equilibria of the game on whole numbers, in constant time.

Whatever the others say, some guess takes part of the prize: an end of the range, or a whole
number within 1/2 of the target that it causes. So in an equilibrium everyone wins, and there
are at most two different guesses, with the target midway. A player who crosses from one to
the other draws the target along and gains, unless everyone else is already there. Hence,
with three players or more, all say the same. With two, the target is midway only when the
factor is 1 or the guesses are opposites.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations
from math import ceil, floor

from outplay.guess._model.rules import Rules


def unanimous(rules: Rules, players: int) -> list[range]:
    """The runs of k for which "all say k" is an equilibrium."""
    low, high = int(rules.low), int(rules.high)
    if players == 1:
        return [range(low, high + 1)]
    ends = [range(k, k + 1) for k in (low, high) if _holds(rules, players, k)]
    return merged([*ends, _inner_run(rules, players)])


def split_count(rules: Rules, players: int) -> int:
    """How many pure equilibria, apart from their order, hold two different guesses."""
    if players == 2 and rules.factor == 1:
        return int(rules.span * (rules.span + 1) / 2)
    return int(players == 2 and rules.factor > 1 and -rules.low == rules.high > 0)


def split_profiles(rules: Rules, players: int) -> list[tuple[int, ...]]:
    """The equilibria that `split_count` counts."""
    low, high = int(rules.low), int(rules.high)
    if not split_count(rules, players):
        return []
    return list(combinations(range(low, high + 1), 2)) if rules.factor == 1 else [(low, high)]


def merged(runs: Iterable[range]) -> list[range]:
    """`runs` in order, with neighbours joined and empty ones dropped."""
    joined: list[range] = []
    for run in sorted(filter(None, runs), key=lambda run: run.start):
        if joined and run.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(run.stop, joined[-1].stop))
        else:
            joined.append(run)
    return joined


def _lead(rules: Rules, players: int, k: Fraction, guess: Fraction) -> Fraction:
    """Twice the way from the midpoint of k and `guess` up to the target, if the rest say k.

    The deviation wins when the target lies on its side of the midpoint; a tie gains nothing.
    """
    return 2 * rules.factor * (guess + (players - 1) * k) / players - (k + guess)


def _margins(rules: Rules, players: int, k: Fraction) -> tuple[list[Fraction], list[Fraction]]:
    """By how much the deviations down, and those up, fail to gain.

    The lead is linear in the guess, so the nearest and the farthest one speak for all.
    """
    down = [_lead(rules, players, k, guess) for guess in (k - 1, rules.low)]
    up = [-_lead(rules, players, k, guess) for guess in (k + 1, rules.high)]
    return down, up


def _holds(rules: Rules, players: int, k: int) -> bool:
    down, up = _margins(rules, players, Fraction(k))
    return (k == rules.low or min(down) >= 0) and (k == rules.high or min(up) >= 0)


def _inner_run(rules: Rules, players: int) -> range:
    """The equilibria strictly inside the range: each margin is linear in k and cuts a side."""
    first, last = int(rules.low) + 1, int(rules.high) - 1
    at_zero, at_one = (
        [margin for side in _margins(rules, players, Fraction(k)) for margin in side]
        for k in (0, 1)
    )
    for start, following in zip(at_zero, at_one, strict=True):
        slope = following - start
        if slope > 0:
            first = max(first, ceil(-start / slope))
        elif slope < 0:
            last = min(last, floor(-start / slope))
        elif start < 0:
            return range(0)
    return range(first, last + 1)
