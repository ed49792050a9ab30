"""The best mixture of replies over a box: a small linear program.

Reply r takes at least `values[r] + slopes[r] . z` for z from -1 to 1 in each coordinate. The
best of the replies takes at least any weighted mean of those, and in a well-chosen mean the
slopes cancel. Nothing here needs to be exact: whatever weights come out are checked.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.voronoi._model.points import Points

_TINY = 1e-10


class Mixer(NamedTuple):
    """The program's data (`values`, `slopes`), its answer (`weights`, `worst`), and scratch."""

    values: Floats
    slopes: Floats
    weights: Floats
    worst: Floats  # The z at which the best reply takes least.
    tableau: Floats
    basis: Ints
    gradient: Points


def new_mixer(replies: int, sites: int) -> Mixer:
    sides = 2 * sites
    return Mixer(
        values=np.zeros(replies),
        slopes=np.zeros((replies, sides)),
        weights=np.zeros(replies),
        worst=np.zeros(sides),
        tableau=np.zeros((sides + 2, replies + 2 * sides + 1)),
        basis=np.zeros(sides + 1, np.int64),
        gradient=np.zeros(sites, np.complex128),
    )


@lean_kernel
def _pivot(tableau: Floats, row: int, column: int, width: int) -> None:
    pivot, factor = tableau[row], 1 / tableau[row, column]
    for index in range(width):
        pivot[index] *= factor
    for other in range(len(tableau)):
        line, factor = tableau[other], tableau[other, column]
        if other != row and factor != 0:
            for index in range(width):
                line[index] -= factor * pivot[index]


@inlined_kernel
def _lay_out(mixer: Mixer, count: int, first: int, scale: float) -> None:
    """The tableau in which reply `first` has all the weight.

    Columns: the weights, then for each side the excess and the shortfall of the mean slope, then
    the right-hand side. Rows: one for each side, the sum of the weights, and the objective.
    """
    tableau, sides = mixer.tableau, len(mixer.worst)
    last = count + 2 * sides
    for row in range(sides + 2):
        for column in range(last + 1):
            tableau[row, column] = 0.0
    for reply in range(count):
        tableau[sides, reply] = 1.0
        tableau[sides + 1, reply] = (mixer.values[reply] - mixer.values[first]) / scale
    tableau[sides, last], mixer.basis[sides] = 1.0, first
    for side in range(sides):
        own = mixer.slopes[first, side] / scale
        sign, basic = (1.0, count + 2 * side) if own >= 0 else (-1.0, count + 2 * side + 1)
        other = 2 * (count + 2 * side) + 1 - basic
        for reply in range(count):
            tableau[side, reply] = sign * (own - mixer.slopes[reply, side] / scale)
            tableau[sides + 1, reply] += tableau[side, reply]
        tableau[side, basic], tableau[side, other], tableau[side, last] = 1.0, -1.0, abs(own)
        tableau[sides + 1, other] = -2.0
        tableau[sides + 1, last] += abs(own)
        mixer.basis[side] = basic


@lean_kernel
def mix(mixer: Mixer, count: int, first: int, enough: float) -> None:
    """Weigh the first `count` replies by the simplex method, stopping once `enough` is taken."""
    tableau, sides, scale = mixer.tableau, len(mixer.worst), 1e-100
    last, gains = count + 2 * sides, mixer.tableau[len(mixer.worst) + 1]
    for reply in range(count):
        mixer.weights[reply] = 0.0
        for side in range(sides):
            scale = max(scale, abs(mixer.slopes[reply, side]))
    _lay_out(mixer, count, first, scale)
    for _ in range(4 * last):
        column, row, step = 0, -1, np.inf
        for index in range(last):
            column = index if gains[index] > gains[column] else column
        if gains[column] < _TINY or mixer.values[first] - scale * gains[last] > enough:
            break
        for index in range(sides + 1):
            entry = tableau[index, column]
            if entry > _TINY and tableau[index, last] < step * entry:
                row, step = index, tableau[index, last] / entry
        if row < 0:
            break
        _pivot(tableau, row, column, last + 1)
        mixer.basis[row] = column
    for row in range(sides + 1):
        if mixer.basis[row] < count:
            mixer.weights[mixer.basis[row]] = max(tableau[row, last], 0.0)
    for side in range(sides):
        mixer.worst[side] = -1 - gains[count + 2 * side]


@lean_kernel
def mixed_share(mixer: Mixer, count: int) -> float:
    """The least that the weighted mean takes anywhere in the box."""
    total = share = 0.0
    for reply in range(count):
        total += mixer.weights[reply]
        share += mixer.weights[reply] * mixer.values[reply]
    for side in range(len(mixer.worst)):
        slope = 0.0
        for reply in range(count):
            slope += mixer.weights[reply] * mixer.slopes[reply, side]
        share -= abs(slope)
    return share / total
