"""What the third player can take, and which sites it could choose, for a box of the first two.

A box of the first two sites is three ranges: the first stands at (-r, 0), and the second at (x, y).
A box of answers is the site that the third is placed from, and ranges of its distance and angle.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.jit import inner_kernel, kernel
from outplay.voronoi._check.intervals import up
from outplay.voronoi._check.three import affine as af
from outplay.voronoi._check.three.affine import Form, Vector, add, constant, high, low, sub, times
from outplay.voronoi._check.three.guess import good_third
from outplay.voronoi._check.three.shares import (
    Position,
    centre_of,
    near_share,
    third_cell,
    third_share,
    third_slopes,
)

ALL_ANSWERS = np.array([(site, 0, most, 0, 6.3) for site in (0, 1) for most in (0, 2)], float)
"""Right next to each site, which is distance 0, and then at any distance above 0."""

MOST_ANSWERS = 20_000
_POINT = 1e-9  # A range is not worth narrowing any further.
_DISTANCE, _ANGLE = 2, 3  # The symbols of the third's coordinates.
_GONE, _SHRUNK, _LOOSE, _TIGHT = range(4)


class Outcomes(NamedTuple):
    """The ends of a game that are to be ruled out: those with all shares within these bounds."""

    first_at_most: float = 1.0
    second_at_least: float = 0.0
    second_at_most: float = 1.0


@inner_kernel
def _sites(box: Floats) -> tuple[Vector, Vector]:
    """With all three ranges open, r borrows a symbol of the third, who must then stand still."""
    symbol = _DISTANCE if box[1, 0] < box[1, 1] or box[2, 0] < box[2, 1] else 0
    first = af.negated(af.ranging(box[0, 0], box[0, 1], symbol)), constant(0.0, 0.0)
    return first, (af.ranging(box[1, 0], box[1, 1], 0), af.ranging(box[2, 0], box[2, 1], 1))


@inner_kernel
def _width(box: Floats) -> float:
    return float(max(box[0, 1] - box[0, 0], box[1, 1] - box[1, 0], box[2, 1] - box[2, 0]))


@inner_kernel
def _secured(box: Floats) -> tuple[Form, float]:
    """A share that the third can take throughout the box, and a guess at its best at the centre."""
    first, second = _sites(box)
    centres = complex(first[0][0], 0.0), complex(second[0][0], second[1][0])
    guess, anchor, distance, angle = good_third(centres[0], centres[1], _width(box))
    near, far = (second, first) if anchor else (first, second)
    at = Position(near, far, constant(distance, 0.0), constant(angle, 0.0))
    cell = third_cell(at)
    if not cell.known:
        return constant(0.0, 0.0), guess
    return third_share(at, third_slopes(cell), third_cell(centre_of(at))), guess


@kernel
def third_secures(boxes: Floats) -> Floats:
    """For each box, a lower bound on the third's best share, and a guess at it."""
    found = np.empty((len(boxes), 2))
    for index in range(len(boxes)):
        share, found[index, 1] = _secured(boxes[index])
        found[index, 0] = low(share)
    return found


@inner_kernel
def _is_ruled_out(first: Form, second: Form, outcomes: Outcomes) -> bool:
    return (
        low(first) > outcomes.first_at_most
        or high(second) < outcomes.second_at_least
        or low(second) > outcomes.second_at_most
    )


@inner_kernel
def _at_rest(a: Form, outwards: Form, round_: Form) -> Form:
    """`a` where the two residuals are 0. Subtracting them takes out the third's symbols."""
    return sub(a, add(times(outwards, a[1 + _DISTANCE]), times(round_, a[1 + _ANGLE])))


@inner_kernel
def _narrow(answer: Floats, column: int, coordinate: Form, symbol: int, residual: Form) -> float:
    """Cut a range down to where the `residual` may be 0, by Krawczyk's step; give the part left."""
    start, end = answer[column], answer[column + 1]
    rest = sub(coordinate, times(residual, coordinate[1 + symbol]))
    answer[column], answer[column + 1] = max(start, low(rest)), min(end, high(rest))
    return float((answer[column + 1] - answer[column] + _POINT) / (end - start + _POINT))


@inner_kernel
def _examine(box: Floats, answer: Floats, secured: Form, outcomes: Outcomes) -> int:
    """Whether a box of answers is gone: it has no best answer that leads to the `outcomes`.

    A best answer takes what is `secured`, and has no slope, but for one into the site beside it.
    """
    first, second = _sites(box)
    near, far = (second, first) if answer[0] else (first, second)
    distance = af.ranging(answer[1], answer[2], _DISTANCE)
    at = Position(near, far, distance, af.ranging(answer[3], answer[4], _ANGLE))
    cell, apart, beside = third_cell(at), af.minus(far, near), answer[2] == 0
    nearer_the_other = high(sub(af.norm_squared(apart), times(af.dot(apart, cell.arm), 2.0))) < 0
    if nearer_the_other or low(af.norm_squared(af.plus(near, cell.arm))) > 1:
        return _GONE
    if not cell.known:
        return _LOOSE
    slopes = third_slopes(cell)
    out, round_ = slopes.distance, slopes.angle
    if low(out) > 0 or (high(out) < 0 and not beside) or low(round_) > 0 or high(round_) < 0:
        return _GONE
    there = third_cell(centre_of(at))
    third = third_share(at, slopes, there)
    lead = sub(third, secured)
    if high(lead) < 0:
        return _GONE
    own = near_share(at, cell, there)
    rest = sub(sub(constant(1.0, 0.0), third), own)
    shares = (rest, own) if answer[0] else (own, rest)
    if _is_ruled_out(shares[0], shares[1], outcomes):
        return _GONE
    if beside:
        out = af.ranging(-1.0, 1.0, _DISTANCE)  # Nothing depends on that symbol, so it may be 0.
    (a, b), (c, d) = out[3:5], round_[3:5]
    determinant = a * d - b * c
    if not abs(determinant) > 1e-40:
        return _LOOSE
    outwards = sub(times(out, d / determinant), times(round_, b / determinant))
    round_ = sub(times(round_, a / determinant), times(out, c / determinant))
    shares = _at_rest(shares[0], outwards, round_), _at_rest(shares[1], outwards, round_)
    if _is_ruled_out(shares[0], shares[1], outcomes) or high(_at_rest(lead, outwards, round_)) < 0:
        return _GONE
    left = _narrow(answer, 3, at.angle, _ANGLE, round_)
    if not beside:
        left = min(left, _narrow(answer, 1, distance, _DISTANCE, outwards))
    if answer[1] > answer[2] or answer[3] > answer[4] or (answer[2] <= 0 and not beside):
        return _GONE
    if left < 0.6:
        return _SHRUNK
    return _TIGHT if max(outwards[5], round_[5]) < 0.3 else _LOOSE


@kernel
def possible_answers(box: Floats, answers: Floats, outcomes: Outcomes, finest: float) -> Floats:
    """Boxes that hold each best answer among the `answers` that may lead to the `outcomes`.

    They are split down to a width of `finest`, or until there is no room for more.
    """
    secured, _ = _secured(box)
    if up(1 - low(secured)) < outcomes.second_at_least:
        return answers[:0].copy()
    stack, kept = (
        np.empty((len(answers) + 200, 5)),
        np.empty((len(answers) + MOST_ANSWERS + 200, 5)),
    )
    top, count = len(answers), 0
    for row in range(top):
        _copy(answers[row], stack[row])
    while top:
        answer = stack[top - 1]
        state = _examine(box, answer, secured, outcomes)
        if state == _SHRUNK:
            continue
        column = 1 if answer[2] - answer[1] > (answer[4] - answer[3]) / 2 else 3
        wide = answer[column + 1] - answer[column] > finest * (1 if column == 1 else 2)
        if state == _LOOSE and wide and count < MOST_ANSWERS and top < len(stack):
            _copy(answer, stack[top])
            answer[column + 1] = stack[top, column] = (answer[column] + answer[column + 1]) / 2
            top += 1
            continue
        if state != _GONE:
            _copy(answer, kept[count])
            count += 1
        top -= 1
    return kept[:count].copy()


@inner_kernel
def _copy(source: Floats, target: Floats) -> None:
    for column in range(len(source)):
        target[column] = source[column]
