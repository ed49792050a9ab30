"""One pass of the search for a reply: bound each box, try a place in it, and choose a split.

On a convex board a place off the board never beats the nearest place on it, so boxes may
stray. On other boards a box that an edge crosses is bounded over its part on the board alone.
"""

import math
from typing import NamedTuple

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.voronoi._best_response.upper_bound import (
    Diagram,
    TaylorModel,
    Trapezoid,
    list_reachable,
    taylor_model,
)
from outplay.voronoi._geometry.clipping import cross, dot
from outplay.voronoi._model.points import Points

# The columns of a table of boxes. The pass reads the first six and fills in the others.
ANCHOR, ANGLE, HALF_ANGLE, NEAREST, FARTHEST, INTERIOR = range(6)
BOUND, SPLIT_DISTANCE, TRIED_GAIN, TRIED_ANGLE, TRIED_DISTANCE = range(6, 11)
NUMBER = 11  # In the tree of the proof.
COLUMNS = 12

_LINEAR_WEIGHT = 0.02


class Boundary(NamedTuple):
    """The edges of a board. An edge within `blur` of a site runs through it."""

    starts: Points
    ends: Points
    blur: float


@inlined_kernel
def _through_anchor(start: complex, end: complex, blur: float) -> bool:
    edge = end - start
    nearest = start + edge * min(max(-dot(start, edge) / dot(edge, edge), 0.0), 1.0)
    return dot(nearest, nearest) <= blur * blur


@lean_kernel
def is_on_board(boundary: Boundary, anchor: complex, heading: complex, distance: float) -> bool:
    """Whether a place is on the board, by the edges that a ray crosses from there outwards."""
    inside = False
    for edge in range(len(boundary.starts)):
        start, end = boundary.starts[edge] - anchor, boundary.ends[edge] - anchor
        left, right = cross(heading, start), cross(heading, end)
        if (left > 0) != (right > 0) and not _through_anchor(start, end, boundary.blur):
            inside ^= cross(start, end) / (right - left) > distance
    return inside


@inlined_kernel
def _narrowed(low: float, high: float, start_room: float, end_room: float) -> tuple[float, float]:
    """The part of the range `low` to `high` of an edge in which a linear room is not negative."""
    if start_room < 0 and end_room < 0:
        return 1.0, 0.0
    zero = start_room / (start_room - end_room)
    return (max(low, zero) if start_room < 0 else low), (min(high, zero) if end_room < 0 else high)


@inlined_kernel
def _rise(model: TaylorModel, box: Trapezoid, z: float, slope: float) -> float:
    """The model's linear part at the point `z + i slope z` of the box."""
    move = complex(z - (box.near + box.far) / 2, slope * z)
    return dot(model.gradient, move) + model.angular_slope * slope


@lean_kernel
def _boundary_rise(
    boundary: Boundary, anchor: complex, box: Trapezoid, model: TaylorModel
) -> tuple[bool, float, complex]:
    """Whether the boundary meets `box`, the model's greatest rise on the board, and a point met.

    With y / z replaced by y over the middle z, the model is linear, and so is greatest at a
    corner of the box on the board or at an end of an edge's stretch within the box.
    """
    depth, blur, turn = (box.near + box.far) / 2, boundary.blur, box.heading.conjugate()
    gradient = model.gradient + 1j * model.angular_slope / depth
    met, best, point = False, -math.inf, 0j
    for edge in range(len(boundary.starts)):
        a, b = (boundary.starts[edge] - anchor) * turn, (boundary.ends[edge] - anchor) * turn
        low, high = _narrowed(0.0, 1.0, box.far + blur - a.real, box.far + blur - b.real)
        low, high = _narrowed(low, high, a.real - box.near + blur, b.real - box.near + blur)
        for side in (-1.0, 1.0):
            room = box.spread * a.real + side * a.imag
            end_room = box.spread * b.real + side * b.imag
            low, high = _narrowed(low, high, room + blur, end_room + blur)
        if low > high:
            continue
        if _through_anchor(a, b, blur):
            for tip in (a, b):
                if tip.real > blur and abs(tip.imag) <= (box.spread + 1e-15) * tip.real:
                    met, best = True, math.inf
                    point = tip * min(box.near / tip.real, 1.0)
            continue
        enters, leaves = a + (b - a) * low, a + (b - a) * high
        rise = max(dot(gradient, enters), dot(gradient, leaves))
        if rise > best:
            met, best, point = True, rise, a + (b - a) * ((low + high) / 2)
    for corner in range(4 if met else 0):
        z, ray = box.far if corner & 1 else box.near, complex(1, box.spread * ((corner & 2) - 1))
        if z * dot(gradient, ray) > best and is_on_board(
            boundary, anchor, box.heading * ray, z * dot(ray, ray)
        ):
            best = z * dot(gradient, ray)
    remainder = abs(model.angular_slope) * box.spread * (box.far - depth) / depth
    return met, best - gradient.real * depth + remainder, point


@inlined_kernel
def _nearer_another(diagram: Diagram, box: Trapezoid, near: Ints, count: int) -> bool:
    """Whether the whole box is nearer to another site, among whose boxes it is covered."""
    for index in range(count):
        apart = diagram.cells.sites[near[index]] - diagram.cells.sites[box.anchor]
        least = dot(apart, box.heading) - box.spread * abs(cross(apart, box.heading))
        if least * box.near > dot(apart, apart) * 0.500000001:
            return True
    return False


@lean_kernel
def bound_boxes(
    diagram: Diagram, boundary: Boundary, boxes: Floats, near: Ints, work: Points
) -> None:
    """Fill in the last columns of `boxes`. Those of one anchor should be next to each other."""
    listed, count = -1, 0
    for row in boxes:
        anchor, angle, half_angle = int(row[ANCHOR]), row[ANGLE], row[HALF_ANGLE]
        site, heading = diagram.cells.sites[anchor], complex(math.cos(angle), math.sin(angle))
        if anchor != listed:
            listed, count = anchor, list_reachable(diagram, site, 1.5 * diagram.radii[anchor], near)
        spread = math.tan(half_angle) + 4e-16
        box = Trapezoid(anchor, heading, row[NEAREST] * math.cos(half_angle), row[FARTHEST], spread)
        row[BOUND] = row[TRIED_GAIN] = -math.inf
        if _nearer_another(diagram, box, near, count):
            continue
        model = taylor_model(diagram, box, near, count, work)
        rise = max(
            max(_rise(model, box, box.near, spread), _rise(model, box, box.near, -spread)),
            max(_rise(model, box, box.far, spread), _rise(model, box, box.far, -spread)),
        )
        depth = distance = (box.near + box.far) / 2
        if box.near == 0 and model.gradient.real <= 0:
            distance = 0.0
        if not row[INTERIOR]:
            met, boundary_rise, point = _boundary_rise(boundary, site, box, model)
            inside = is_on_board(boundary, site, heading, distance)
            if not (met or inside):
                continue
            if met:
                rise = min(rise, boundary_rise)
                if distance > 0 or not inside:
                    distance = abs(point)
                    angle += math.atan2(point.imag, point.real) if distance > 0 else math.nan
            row[INTERIOR] = not met
        row[BOUND], gain = model.share + rise + model.error, model.share
        if math.isnan(angle):
            gain = -math.inf
        elif distance != depth or angle != row[ANGLE]:
            heading = complex(math.cos(angle), math.sin(angle))
            spot = Trapezoid(anchor, heading, distance, distance, 0.0)
            gain = taylor_model(diagram, spot, near, count, work).share
        row[TRIED_GAIN], row[TRIED_ANGLE], row[TRIED_DISTANCE] = gain, angle, distance
        row[SPLIT_DISTANCE] = _split_distance(
            model, box, row[FARTHEST] - row[NEAREST], row[INTERIOR]
        )


@inlined_kernel
def _split_distance(model: TaylorModel, box: Trapezoid, length: float, interior: float) -> bool:
    """Whether to halve the distances rather than the angles: whichever causes more slack."""
    weight = _LINEAR_WEIGHT if interior else 0.5
    cured = model.radial_error * length / (box.far - box.near)
    radial = cured + weight * abs(model.gradient.real) * length / 2
    angular = (
        model.error
        - cured
        + weight * abs(model.gradient.imag * box.far + model.angular_slope) * box.spread
    )
    return radial > angular if radial + angular > 0 else length > box.spread * box.far
