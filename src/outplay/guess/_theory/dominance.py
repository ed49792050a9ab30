"""Iterated deletion of weakly dominated guesses, for whole numbers.

Each round deletes, for all players at once, every guess that another surviving guess matches
against all surviving profiles and beats against one.

With n players and a factor p below n/2, a guess beats a rival's exactly when it is nearer to
q times the mean of the other n - 2 guesses, where q = p(n - 2)/(n - 2p). That point lies
between q times the lowest survivor and q times the highest. So a guess is dominated by its
inner neighbour once their midpoint is outside this span, or on its edge, and the highest
survivor b becomes ceil(qb - 1/2). The lowest moves likewise.

From p = n/2 upwards the guess farther from zero wins every duel, so long as all have one
sign. With both signs the survivors have gaps, and are found from the table of payoffs.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations_with_replacement, islice, repeat
from math import comb
from typing import NamedTuple

import numpy as np

from outplay.guess._model import limits
from outplay.guess._model.rules import Rules
from outplay.guess._theory.equilibria import merged

LISTED_ROUNDS = 100_000


class Deletion(NamedTuple):
    rounds: int
    bounds: list[tuple[int, int]]  # After each of the first LISTED_ROUNDS rounds.
    survivors: list[range]


def delete_dominated(rules: Rules, players: int) -> Deletion:
    low, high, factor = int(rules.low), int(rules.high), rules.factor
    if players == 1 or low == high or factor == 1:
        return Deletion(0, [], [range(low, high + 1)])
    if players > 2 * factor:
        return _shrink(low, high, factor * (players - 2) / (players - 2 * factor))
    if players > 2 and low < 0 < high:
        return _delete_by_table(rules, players)
    farthest = sorted({end for end in (low, high) if abs(end) == max(-low, high)})
    return Deletion(1, [(farthest[0], farthest[-1])], [range(end, end + 1) for end in farthest])


def _shrink(low: int, high: int, pull: Fraction) -> Deletion:
    """Move both ends. They move together only on either side of zero, where neither can
    reach the other, so each is followed alone: the lower as the mirror image of an upper."""
    tops, bottoms = _descent(high, low, pull), _descent(-low, -high, pull)
    rounds = max(sum(_length(stretch) for stretch in end) for end in (tops, bottoms))
    last_top = tops[-1][-1] if tops else high
    last_bottom = bottoms[-1][-1] if bottoms else -low
    pairs = zip(chain(*bottoms, repeat(last_bottom)), chain(*tops, repeat(last_top)), strict=True)
    bounds = [(-bottom, top) for bottom, top in islice(pairs, min(rounds, LISTED_ROUNDS))]
    return Deletion(rounds, bounds, [range(-last_bottom, last_top + 1)])


def _length(stretch: range) -> int:
    return (stretch.stop - stretch.start) // stretch.step


def _descent(top: int, floor: int, pull: Fraction) -> list[range]:
    """The highest survivor after each round, in stretches of equal steps.

    The step from b is floor((1 - pull) b + 1/2). Near a factor of 1 it stays the same for
    millions of rounds, which one division passes over.
    """
    loss, scale = (1 - pull).as_integer_ratio()
    stretches: list[range] = []
    while top > floor and (step := (2 * loss * top + scale) // (2 * scale)) > 0:
        if len(stretches) == limits.STRETCHES.most:
            raise limits.STRETCHES.passed("factor")
        if loss > 0:
            last_start = -((1 - 2 * step) * scale // (2 * loss))
        else:
            last_start = (2 * step + 1) * scale // (2 * loss) + 1
        step = min(step, top - floor)
        count = (top - max(last_start, floor + step)) // step + 1
        stretches.append(range(top - step, top - (count + 1) * step, -step))
        top -= count * step
    return stretches


def _delete_by_table(rules: Rules, players: int) -> Deletion:
    size = int(rules.span) + 1
    limits.PAYOFFS.enforce(size * size * min(players, 10**9) ** min(size - 1, 2), "low")
    profiles = comb(size + players - 2, size - 1)
    limits.PAYOFFS.enforce(profiles * size * max(size, players), "low")
    alive, bounds = list(range(int(rules.low), int(rules.high) + 1)), []
    while len(kept := list(_undominated(alive, players, rules.factor))) < len(alive):
        alive = kept
        bounds.append((alive[0], alive[-1]))
    return Deletion(len(bounds), bounds, merged(range(k, k + 1) for k in alive))


def _undominated(alive: list[int], players: int, factor: Fraction) -> Iterator[int]:
    fits = max(factor.as_integer_ratio()) * players * len(alive) < 2**50
    profiles = list(combinations_with_replacement(alive, players - 1))
    rivals = np.array(profiles, np.int64 if fits else object)
    totals, scale = rivals.sum(axis=1), players * factor.denominator
    shares = np.empty((len(alive), len(rivals)))
    for share, guess in zip(shares, alive, strict=True):
        targets = factor.numerator * (totals + guess)
        nearer = abs(guess * scale - targets)[:, None] - abs(rivals * scale - targets[:, None])
        share[:] = (nearer <= 0).all(axis=1) / (1 + (nearer == 0).sum(axis=1))
    for share, guess in zip(shares, alive, strict=True):
        if not ((shares >= share).all(axis=1) & (shares > share).any(axis=1)).any():
            yield guess
