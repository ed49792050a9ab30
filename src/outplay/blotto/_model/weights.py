"""Weights as whole numbers, so that the searches can add and compare scores exactly."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from outplay.core.arrays import Array
from outplay.core.numbers import as_fraction

ROUNDED_TOTAL = 2**44
WIDEST_TOTAL = 2**61
"""Twice this fits in 64 bits."""

_MOST_FRACTIONS = 2_000


@dataclass(frozen=True)
class WholeWeights:
    """Weights are `counts` times `unit`, but for differences that add up to at most `error`.

    `counts` holds Python's integers if their total is past `WIDEST_TOTAL`.
    """

    counts: Array
    unit: Fraction
    error: float = 0.0

    @property
    def total(self) -> int:
        return int(self.counts.sum())


def whole_weights(weights: Array) -> WholeWeights:
    """Without any error, if the weights are whole numbers of any size, or simple fractions."""
    if (weights % 1 == 0).all():
        if weights.sum() < 2**53:
            return WholeWeights(weights.astype(np.int64), Fraction(1))
        counts = np.array([int(weight) for weight in weights.tolist()], object)
        fits = counts.sum() <= WIDEST_TOTAL
        return WholeWeights(counts.astype(np.int64) if fits else counts, Fraction(1))
    values, which = np.unique(weights, return_inverse=True)
    if len(values) <= _MOST_FRACTIONS:
        fractions = [as_fraction(value, "weights") for value in values.tolist()]
        scale = math.lcm(*(fraction.denominator for fraction in fractions))
        counts = np.array([int(fraction * scale) for fraction in fractions], object)[which]
        if counts.sum() <= ROUNDED_TOTAL:
            return WholeWeights(counts.astype(np.int64), Fraction(1, scale))
    return rounded_weights(weights)


def rounded_weights(weights: Array) -> WholeWeights:
    """Rounded to parts so small that each is off by less than 1e-13 of the total."""
    floats = weights.astype(float)
    total = float(floats.sum())
    counts = np.rint(floats / total * ROUNDED_TOTAL).astype(np.int64)
    return WholeWeights(
        counts, Fraction(total) / ROUNDED_TOTAL, len(floats) * total / ROUNDED_TOTAL
    )
