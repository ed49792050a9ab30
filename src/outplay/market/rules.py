"""The vocabulary of a market.

Each customer brings its weight to the nearest site. A tie stays with whoever was there first,
and the order of arrival is: the rivals' sites, one's own, one's new sites, the rival's answer.
"""

import math

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints

TIE = 2.0**-46
"""Distances tie when they differ by less than this share of the largest coordinate.

That is a few dozen roundings, so 0.2 is as far from 0.1 as from 0.3.
"""

TOLERANCE = 1e-9
"""With weights that are not whole, a proof holds to within this share of their total."""

_EXACT_TOTAL = 1e11


def nearer(distance: Floats, incumbent: Floats, tie: float) -> Flags:
    """Whether a newcomer at `distance` takes the customer from a site at `incumbent`."""
    return distance < incumbent - tie


def are_whole(weights: Floats) -> bool:
    """Whether every sum of these weights is a whole number, free of rounding."""
    return bool(weights.sum() < _EXACT_TOTAL and (weights == np.floor(weights)).all())


def margin_of(weights: Floats) -> float:
    """A bound that is no more than this above a value proves that nothing beats the value."""
    total = float(weights.sum())
    return 1 - 1e-6 - 1e-12 * total if are_whole(weights) else TOLERANCE * total


def tighten(bound: float, value: float, weights: Floats) -> float:
    """An upper `bound`, lowered as far as whole weights and the tolerance allow."""
    margin = margin_of(weights)
    if bound <= value + margin:
        return value
    return float(math.floor(bound + 1 - margin)) if are_whole(weights) else bound


def leading(values: Floats, count: int) -> Ints:
    """Where the `count` largest values are, largest first, and the earliest among equals."""
    return np.argsort(-values, kind="stable")[:count]
