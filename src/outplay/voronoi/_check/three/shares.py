"""The shares of three sites on the disc, enclosed over a box of positions.

A cell is the disc cut by two lines. When one advances, the cell gains the length of its edge there;
when it turns, the cell loses the edge's moment. Those slopes, enclosed over the box, carry the
share at the box's centre to the rest of it.
"""

import math
from typing import NamedTuple

from outplay.core.jit import inlined_kernel, inner_kernel
from outplay.voronoi._check.three import affine as af
from outplay.voronoi._check.three.affine import Form, Vector, add, constant, mul, sub, times

_ANGLE_ERROR = 1e-13  # For the library's arc tangent, and the few sums that it goes into.


class Position(NamedTuple):
    """Two sites, and the third at a `distance` and `angle` from `near`. All forms are exact.

    At distance 0 the third stands right next to `near`, on that side.
    """

    near: Vector
    far: Vector
    distance: Form
    angle: Form


class Line(NamedTuple):
    """A bisector. It is `offset` from the centre, and `half` is half of its chord.

    Its sites' midpoint is `aside` from the chord's, to the left of the unit `normal`.
    """

    normal: Vector
    offset: Form
    half: Form
    aside: Form


class Edge(NamedTuple):
    """A part of a bisector: its length, and its moment about the sites' midpoint."""

    length: Form
    moment: Form


@inlined_kernel
def _centre(a: Form) -> Form:
    return constant(a[0], 0.0)


@inner_kernel
def centre_of(at: Position) -> Position:
    near, far = (_centre(at.near[0]), _centre(at.near[1])), (_centre(at.far[0]), _centre(at.far[1]))
    return Position(near, far, _centre(at.distance), _centre(at.angle))


@inner_kernel
def _line(start: Vector, normal: Vector, distance: Form) -> Line:
    offset = add(af.dot(normal, start), times(distance, 0.5))
    half = af.root(sub(constant(1.0, 0.0), af.square(offset)))
    return Line(normal, offset, half, af.cross(normal, start))


@inner_kernel
def _bisector(start: Vector, end: Vector) -> tuple[bool, Line, Form]:
    """Whether the sites are well apart; if so, their bisector and one over their distance."""
    apart = af.minus(end, start)
    distance = af.root(af.norm_squared(apart))
    known = af.low(distance) > distance[0] / 8 + 1e-9
    inverse = af.inverse(distance) if known else distance
    return known, _line(start, af.scaled(apart, inverse), distance), inverse


@inner_kernel
def _edge(line: Line, other: Line, side: float) -> Edge:
    """The part of the chord that is beyond the `other` line, or with `side` -1 short of it."""
    rate = times(af.cross(line.normal, other.normal), side)
    room = times(sub(mul(line.offset, af.dot(line.normal, other.normal)), other.offset), side)
    swing, half = mul(rate, line.half), line.half
    one, two = add(room, swing), sub(room, swing)
    if af.high(one) < 0 and af.high(two) < 0:
        return Edge(constant(0.0, 0.0), constant(0.0, 0.0))
    if af.low(one) > 0 and af.low(two) > 0:
        return Edge(times(half, 2.0), times(mul(half, line.aside), -2.0))
    if abs(rate[0]) > 1.5 * af.radius(rate) + 1e-9:
        sign = math.copysign(1.0, rate[0])
        cut = mul(room, af.inverse(times(rate, sign)))
        length = sub(af.positive_part(add(cut, half)), af.positive_part(sub(cut, half)))
        if af.radius(length) < af.high(half):
            middle = times(sub(half, times(length, 0.5)), sign)
            return Edge(length, mul(length, sub(middle, line.aside)))
    most = min(af.high(half), 1.0)
    length = constant(most, most)  # It may be any part that reaches an end of the chord.
    return Edge(length, sub(constant(0.0, most / 2), mul(length, line.aside)))


@inner_kernel
def _angle(x: Form, y: Form) -> tuple[float, float]:
    """The angle of (x, |y|), which is at least 1 long, and a bound on its error."""
    return math.atan2(abs(y[0]), x[0]), 4 * (af.radius(x) + af.radius(y)) + _ANGLE_ERROR


@inner_kernel
def _area(one: Line, two: Line, first: Form, second: Form, side: float) -> Form:
    """The disc beyond both lines, or with `side` -1 short of both, given its edges' lengths.

    It is two triangles on the centre, and the sectors on what the two caps leave of the rim.
    """
    cap, cap_error = _angle(times(one.offset, -side), one.half)
    other, other_error = _angle(times(two.offset, -side), two.half)
    turn, turn_error = _angle(af.dot(one.normal, two.normal), af.cross(one.normal, two.normal))
    rim = 2 * (math.pi - cap - other)
    for apart in (turn, 2 * math.pi - turn):
        rim += min(max(cap + other - apart, 0.0), 2 * min(cap, other))
    triangles = times(add(mul(one.offset, first), mul(two.offset, second)), -side)
    return times(add(triangles, constant(rim, 6 * (cap_error + other_error + turn_error))), 0.5)


@inner_kernel
def _pulls(line: Line, edge: Edge, inverse: Form) -> tuple[Vector, Vector]:
    """The slopes of the area short of an edge, in the site behind it and in the one beyond."""
    advance = af.scaled(line.normal, times(edge.length, 0.5))
    turn = af.scaled((af.negated(line.normal[1]), line.normal[0]), mul(edge.moment, inverse))
    return af.plus(advance, turn), af.minus(advance, turn)


@inner_kernel
def _change(slope: Form, step: Form) -> Form:
    """What a coordinate adds on the way from the centre, where its slope has half its drift."""
    mean = slope[0], slope[1] / 2, slope[2] / 2, slope[3] / 2, slope[4] / 2, slope[5]
    return mul(mean, (0.0, step[1], step[2], step[3], step[4], 0.0))


@inner_kernel
def _carried(area: Form, slopes: Position, at: Position) -> Form:
    """A share over the box, from its `area` at the centre."""
    for axis in range(2):
        area = add(area, _change(slopes.near[axis], at.near[axis]))
        area = add(area, _change(slopes.far[axis], at.far[axis]))
    area = add(area, add(_change(slopes.distance, at.distance), _change(slopes.angle, at.angle)))
    return times(area, 1 / math.pi)


class Third(NamedTuple):
    """The third's cell, if it is `known`: its lines and edges towards `near` and `far`."""

    known: bool
    arm: Vector
    near: Line
    far: Line
    near_edge: Edge
    far_edge: Edge
    inverse: Form


@inner_kernel
def third_cell(at: Position) -> Third:
    heading = af.direction(at.angle)
    arm, near = af.scaled(heading, at.distance), _line(at.near, heading, at.distance)
    known, far, inverse = _bisector(at.far, af.plus(at.near, arm))
    return Third(known, arm, near, far, _edge(near, far, 1.0), _edge(far, near, 1.0), inverse)


@inner_kernel
def third_slopes(cell: Third) -> Position:
    """The slopes of the third's area in each coordinate."""
    on_far, on_third = _pulls(cell.far, cell.far_edge, cell.inverse)
    length, moment = cell.near_edge
    on_near = af.plus(af.scaled(cell.near.normal, length), on_third)
    return Position(
        (af.negated(on_near[0]), af.negated(on_near[1])),
        (af.negated(on_far[0]), af.negated(on_far[1])),
        sub(times(length, -0.5), af.dot(on_third, cell.near.normal)),
        sub(moment, af.cross(cell.arm, on_third)),
    )


@inner_kernel
def third_share(at: Position, slopes: Position, there: Third) -> Form:
    """`there` is the third's cell at the centre of the box."""
    if not there.known:
        return constant(0.5, 0.5)
    area = _area(there.near, there.far, there.near_edge.length, there.far_edge.length, 1.0)
    return _carried(area, slopes, at)


@inner_kernel
def near_share(at: Position, cell: Third, there: Third) -> Form:
    known, between, inverse = _bisector(at.near, at.far)
    centre = centre_of(at)
    known_there, line, _ = _bisector(centre.near, centre.far)
    if not (known and known_there and there.known):
        return constant(0.5, 0.5)
    edge = _edge(line, there.near, -1.0)
    area = _area(there.near, line, there.near_edge.length, edge.length, -1.0)
    on_near, on_far = _pulls(between, _edge(between, cell.near, -1.0), inverse)
    length, moment = cell.near_edge
    on_near = af.plus(on_near, af.scaled(cell.near.normal, length))
    return _carried(area, Position(on_near, on_far, times(length, 0.5), af.negated(moment)), at)
