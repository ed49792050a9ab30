"""The vocabulary of a market.

Each customer brings its weight to the nearest site. A tie stays with whoever was there first,
and the order of arrival is: the rivals' sites, one's own, one's new sites, the rival's answer.
A site at an infinite distance is out of reach, and a customer who reaches none is unserved.
"""

import math

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.numbers import Number, as_whole
from outplay.market._model.limits import OPENED

RULES = ("nearest", "huff")

TIE = 2.0**-46
"""Distances tie when they differ by less than this share of the largest coordinate.

That is a few dozen roundings, so 0.2 is as far from 0.1 as from 0.3.
"""

TOLERANCE = 1e-9
"""With weights that are not whole, a proof holds to within this share of their total."""

_EXACT_TOTAL = 2.0**51
"""Below this, a double holds every sum of whole weights, with room for the sums of gains."""


def count_of(value: Number, name: str) -> int:
    count = as_whole(value, name, 1)
    OPENED.enforce(count, name)
    return count


def nearer(distance: Floats, incumbent: Floats, tie: float) -> Flags:
    """Whether a newcomer at `distance` takes the customer from a site at `incumbent`."""
    return distance < incumbent - tie


def are_whole(weights: Floats) -> bool:
    return bool((weights == np.floor(weights)).all())


def are_exact(weights: Floats) -> bool:
    """Whether every sum of these weights is a whole number, free of rounding."""
    return bool(weights.sum() < _EXACT_TOTAL) and are_whole(weights)


def quantum_of(weights: Floats) -> float:
    """Multiples of this add up without rounding, as far as the total of the weights."""
    return math.ulp(max(float(weights.sum()), 1e-200))


def quantised(multipliers: Floats, quantum: float) -> Floats:
    return np.floor(multipliers / quantum) * quantum


def margin_of(weights: Floats) -> float:
    """A bound that is no more than this above a value proves that nothing beats the value.

    With exact weights the bound must be a multiple of their quantum.
    """
    return 1 - quantum_of(weights) if are_exact(weights) else TOLERANCE * float(weights.sum())


def doubt_of(weights: Floats) -> int:
    """How far to widen a search's bounds, for whole weights too large to be searched exactly."""
    inexact = are_whole(weights) and not are_exact(weights)
    return math.ceil(3 * TOLERANCE * weights.sum()) if inexact else 0


def tighten(bound: float, value: float, weights: Floats) -> float:
    """An upper `bound`, lowered as far as whole weights and the tolerance allow."""
    if bound <= value + margin_of(weights):
        return value
    return float(math.floor(bound)) if are_exact(weights) else bound


def leading(values: Floats, count: int) -> Ints:
    """Where the `count` largest values are, largest first, and the earliest among equals."""
    return np.argsort(-values, kind="stable")[:count]
