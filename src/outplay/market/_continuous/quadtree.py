"""Squares of the plane, each with a bound on the weight of the discs that share a point in it."""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.jit import kernel
from outplay.market._continuous.sweep import Discs
from outplay.market._discrete.lagrangian import Members


class Squares(NamedTuple):
    """Squares of one size, `half` a side from centre to edge.

    The discs that cover all of square `s` weigh `sure[s]`, and those whose rims cross it are
    `rims[first[s]:end[s]]`. Together they weigh `bound[s]`; those at its centre, `sample[s]`.
    """

    centres: Floats
    sure: Floats
    bound: Floats
    sample: Floats
    first: Ints
    end: Ints
    rims: Members
    half: float

    def take(self, which: Flags | Ints) -> "Squares":
        centres, sure, bound, sample, first, end, rims, half = self
        return Squares(
            centres[which],
            sure[which],
            bound[which],
            sample[which],
            first[which],
            end[which],
            rims,
            half,
        )


def whole_square(discs: Discs, low: Floats, high: Floats) -> Squares:
    """One square that holds the box from `low` to `high`."""
    count, total = len(discs.weights), np.array([discs.weights.sum()])
    half = 0.5003 * float((high - low).max()) or float(discs.radius.max())
    rims = np.arange(count, dtype=np.uint32)
    centre = (low + high)[None] / 2
    return Squares(
        centre, np.zeros(1), total, np.zeros(1), np.array([0]), np.array([count]), rims, half
    )


@kernel
def quarter(discs: Discs, squares: Squares, target: float) -> Squares:
    """The quarters of the squares whose bound is above `target`."""
    most, entries = 4 * len(squares.sure), 0
    for square in range(len(squares.sure)):
        entries += 4 * (squares.end[square] - squares.first[square])
    centres, rims = np.empty((most, 2)), np.empty(entries + 1, np.uint32)
    sures, bounds, samples = np.empty(most), np.empty(most), np.empty(most)
    first, end = np.empty(most, np.int64), np.empty(most, np.int64)
    half, count, filled = squares.half / 2, 0, 0
    for part in range(most):
        square = part // 4
        x = squares.centres[square, 0] + (half if part & 1 else -half)
        y = squares.centres[square, 1] + (half if part & 2 else -half)
        sure = bound = sample = squares.sure[square]
        listed = filled
        for disc in squares.rims[squares.first[square] : squares.end[square]]:
            across, up = abs(discs.x[disc] - x), abs(discs.y[disc] - y)
            reach, weight = discs.radius[disc] ** 2, discs.weights[disc]
            touches = max(across - half, 0.0) ** 2 + max(up - half, 0.0) ** 2 < reach
            covers = (across + half) ** 2 + (up + half) ** 2 < reach
            sure += weight * covers
            bound += weight * touches
            sample += weight * (across**2 + up**2 < reach)
            rims[listed] = disc
            listed += touches != covers
        if bound > target:
            centres[count, 0], centres[count, 1] = x, y
            sures[count], bounds[count], samples[count] = sure, bound, sample
            first[count], end[count] = filled, listed
            count, filled = count + 1, listed
    return Squares(
        centres[:count],
        sures[:count],
        bounds[:count],
        samples[:count],
        first[:count],
        end[:count],
        rims,
        half,
    )
