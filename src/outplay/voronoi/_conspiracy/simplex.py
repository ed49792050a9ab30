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


class Program(NamedTuple):
    """The program's data (`values`, `slopes`), its answer (`weights`, `worst`), and scratch."""

    values: Floats
    slopes: Floats
    weights: Floats
    worst: Floats  # The z at which the best reply takes least.
    tableau: Floats
    basis: Ints
    site_slopes: Points


def new_program(replies: int, sites: int) -> Program:
    sides = 2 * sites
    return Program(
        values=np.zeros(replies),
        slopes=np.zeros((replies, sides)),
        weights=np.zeros(replies),
        worst=np.zeros(sides),
        tableau=np.zeros((sides + 2, replies + 2 * sides + 1)),
        basis=np.zeros(sides + 1, np.int64),
        site_slopes=np.zeros(sites, np.complex128),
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
def _lay_out(program: Program, count: int, first: int, scale: float) -> None:
    """The tableau in which reply `first` has all the weight.

    Columns: the weights, then for each side the excess and the shortfall of the mean slope, then
    the right-hand side. Rows: one for each side, the sum of the weights, and the objective.
    """
    tableau, sides = program.tableau, len(program.worst)
    last = count + 2 * sides
    for row in range(sides + 2):
        for column in range(last + 1):
            tableau[row, column] = 0.0
    for reply in range(count):
        tableau[sides, reply] = 1.0
        tableau[sides + 1, reply] = (program.values[reply] - program.values[first]) / scale
    tableau[sides, last], program.basis[sides] = 1.0, first
    for side in range(sides):
        own = program.slopes[first, side] / scale
        sign, basic = (1.0, count + 2 * side) if own >= 0 else (-1.0, count + 2 * side + 1)
        other = 2 * (count + 2 * side) + 1 - basic
        for reply in range(count):
            tableau[side, reply] = sign * (own - program.slopes[reply, side] / scale)
            tableau[sides + 1, reply] += tableau[side, reply]
        tableau[side, basic], tableau[side, other], tableau[side, last] = 1.0, -1.0, abs(own)
        tableau[sides + 1, other] = -2.0
        tableau[sides + 1, last] += abs(own)
        program.basis[side] = basic


@lean_kernel
def solve_program(program: Program, count: int, first: int, enough: float) -> None:
    """Weigh the first `count` replies by the simplex method, stopping once `enough` is taken."""
    tableau, sides, scale = program.tableau, len(program.worst), 1e-100
    last, gains = count + 2 * sides, program.tableau[len(program.worst) + 1]
    for reply in range(count):
        program.weights[reply] = 0.0
        for side in range(sides):
            scale = max(scale, abs(program.slopes[reply, side]))
    _lay_out(program, count, first, scale)
    for _ in range(4 * last):
        column, row, step = 0, -1, np.inf
        for index in range(last):
            column = index if gains[index] > gains[column] else column
        if gains[column] < _TINY or program.values[first] - scale * gains[last] > enough:
            break
        for index in range(sides + 1):
            entry = tableau[index, column]
            if entry > _TINY and tableau[index, last] < step * entry:
                row, step = index, tableau[index, last] / entry
        if row < 0:
            break
        _pivot(tableau, row, column, last + 1)
        program.basis[row] = column
    for row in range(sides + 1):
        if program.basis[row] < count:
            program.weights[program.basis[row]] = max(tableau[row, last], 0.0)
    for side in range(sides):
        program.worst[side] = -1 - gains[count + 2 * side]


@lean_kernel
def mixed_share(program: Program, count: int) -> float:
    """The least that the weighted mean takes anywhere in the box."""
    total = share = 0.0
    for reply in range(count):
        total += program.weights[reply]
        share += program.weights[reply] * program.values[reply]
    for side in range(len(program.worst)):
        slope = 0.0
        for reply in range(count):
            slope += program.weights[reply] * program.slopes[reply, side]
        share -= abs(slope)
    return share / total
