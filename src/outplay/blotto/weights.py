"""Weights as whole numbers, so that the searches can add and compare scores exactly."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from outplay.core.arrays import Array
from outplay.core.numbers import as_fraction

_FINEST = 2**44
_MOST_FRACTIONS = 2_000


@dataclass(frozen=True)
class WholeWeights:
    """Weights are `counts` times `unit`, but for differences that add up to at most `error`."""

    counts: Array
    unit: Fraction
    error: float = 0.0

    @property
    def total(self) -> int:
        return int(self.counts.sum())


def exact_weights(weights: Array) -> WholeWeights:
    """Without any error, if the weights are simple enough fractions."""
    if (weights == np.floor(weights)).all() and weights.sum() <= _FINEST:
        return WholeWeights(weights.astype(np.int64), Fraction(1))
    values, which, times = np.unique(weights, return_inverse=True, return_counts=True)
    if len(values) <= _MOST_FRACTIONS:
        fractions = [as_fraction(value, "weights") for value in values.tolist()]
        scale = math.lcm(*(fraction.denominator for fraction in fractions))
        counts = [int(fraction * scale) for fraction in fractions]
        if sum(map(int.__mul__, counts, times.tolist())) <= _FINEST:
            return WholeWeights(np.array(counts)[which], Fraction(1, scale))
    return rounded_weights(weights)


def rounded_weights(weights: Array) -> WholeWeights:
    """Rounded to parts so small that each is off by less than 1e-13 of the total."""
    total = float(weights.sum())
    counts = np.rint(weights / total * _FINEST).astype(np.int64)
    return WholeWeights(counts, Fraction(total) / _FINEST, len(weights) * total / _FINEST)
