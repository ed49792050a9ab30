"""The crowd that rivals are drawn from, and the guesses to try against it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, lcm, log10

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.guess._best_response.profiles import Scaled
from outplay.guess._model import limits
from outplay.guess._model.guesses import Guesses, floats_of
from outplay.guess._model.rules import Exact, Rules

_MODEL_WEIGHT = 1 << 22
_MOST_DEFAULT_STEPS = 1000
_MOST_SCALED_VALUES = 50_000


@dataclass(frozen=True)
class Crowd:
    """Different values, ascending, and how many entries hold each."""

    values: Sequence[Exact]
    floats: Floats
    counts: Ints

    @classmethod
    def of(cls, guesses: Guesses) -> "Crowd":
        counts = Counter(guesses.exact)
        different = list(counts)
        floats = floats_of(different)
        order = np.argsort(floats)  # Rounding keeps order, so the exact sort is quick.
        values = sorted(map(different.__getitem__, order.tolist()))
        return cls(values, floats[order], np.array([counts[value] for value in values], np.int64))

    @classmethod
    def modelled(cls, chances: Sequence[float], rules: Rules) -> "Crowd":
        """A crowd at the centres of a model's bins, which span the range evenly."""
        counts = np.rint(np.array(chances) * _MODEL_WEIGHT).astype(np.int64)
        step = rules.span / (len(counts) - 1)
        values = [rules.low + int(place) * step for place in np.flatnonzero(counts)]
        return cls(values, floats_of(values), counts[counts > 0])

    @property
    def size(self) -> int:
        return int(self.counts.sum())


@dataclass(frozen=True)
class Match:
    """One player, who tries each of `guesses`, against `players - 1` draws from the crowd."""

    crowd: Crowd
    guesses: Sequence[Fraction]
    players: int
    factor: Fraction

    @cached_property
    def unit(self) -> int:
        """The common denominator of all values and guesses."""
        numbers = (*self.crowd.values, *self.guesses)
        return lcm(*{number.as_integer_ratio()[1] for number in numbers})

    @cached_property
    def whole_values(self) -> list[int]:
        """The values, times `unit`."""
        ratios = (value.as_integer_ratio() for value in self.crowd.values)
        return [above * (self.unit // below) for above, below in ratios]

    @cached_property
    def whole_guesses(self) -> list[int]:
        return [int(guess * self.unit) for guess in self.guesses]

    @cached_property
    def scaled(self) -> Scaled:
        values, guesses = self.crowd.floats, floats_of(self.guesses)
        below, above = (
            np.array([bisect(self.crowd.values, guess) for guess in self.guesses], np.int64)
            for bisect in (bisect_left, bisect_right)
        )
        largest = max(np.abs(values).max(), np.abs(guesses).max())
        pull, weight = 2 * self.factor.numerator, self.players * self.factor.denominator
        room = 2.0**52 / (largest * max(pull * self.players, 2 * weight))
        if len(values) <= _MOST_SCALED_VALUES and self.unit < float(room):
            whole = floats_of(self.whole_values), floats_of(self.whole_guesses)
            return Scaled(*whole, below, above, float(pull), float(weight), 0.0)
        roundings = min(self.players, len(values)) + 8
        slack = float(roundings * 2.0**-51 * largest * max(self.factor, 1))
        return Scaled(values, guesses, below, above, pull / weight, 1.0, slack)


def default_step(guesses: Guesses, rules: Rules) -> Fraction:
    """1, or the power of ten that gives a range too wide or too narrow for that some hundreds."""
    whole = (guesses.floats % 1 == 0).all()
    if (1 if whole else 20) <= rules.span <= _MOST_DEFAULT_STEPS:
        return Fraction(1)
    return Fraction(10) ** (floor(log10(rules.span * Fraction(1001, 1000))) - 2)


def candidates(rules: Rules, step: Fraction) -> list[Fraction]:
    """The multiples of `step` in the range, and its ends."""
    first, last = ceil(rules.low / step), floor(rules.high / step)
    limits.CANDIDATES.enforce(last - first + 1, "step")
    return sorted({rules.low, rules.high, *(k * step for k in range(first, last + 1))})
