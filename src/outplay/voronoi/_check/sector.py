"""The most that a newcomer gains in a box of directions and distances from its nearest rival.

The argument is in docs/voronoi-methods.md. A box lies in a trapezoid, `near <= z <= far` along
its heading and `|y| <= spread z` across it, in which the gain is below a linear function.
"""

import math
from typing import NamedTuple

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.jit import inner_kernel, lean_kernel
from outplay.voronoi._check import intervals as iv
from outplay.voronoi._check.cells import Cells
from outplay.voronoi._check.gain import Line, cut_of
from outplay.voronoi._check.intervals import Interval, Vector, down, up

# The columns of a table of boxes. The last three are filled in by `bound_boxes`.
ANCHOR, RIGHT_X, RIGHT_Y, LEFT_X, LEFT_Y, NEAR, FAR, BOUND, MIDDLE_GAIN, RADIAL = range(10)
COLUMNS = 10


class Stakes(NamedTuple):
    """What there is to take from each cell."""

    cells: Cells
    areas: Floats
    weights: Floats  # The share gained for each unit of area.
    convex: bool
    through: Flags  # The edges that are within `blur` of their site, and count as meeting it.
    blur: float


class Trapezoid(NamedTuple):
    anchor: int
    heading: Vector
    near: float
    far: float
    spread: float
    depth: float  # The z of its middle,
    long: float  # and the most that z differs from that.


class Model(NamedTuple):
    """The gain is at most `top + slope . (z - depth, y) + turning y / z`."""

    top: float
    slope: Vector
    turning: Interval
    middle: float  # These three only guide the next split.
    error: float
    radial_error: float


@inner_kernel
def _trapezoid(row: Floats) -> Trapezoid:
    right, left = complex(row[RIGHT_X], row[RIGHT_Y]), complex(row[LEFT_X], row[LEFT_Y])
    heading, spread = iv.unit(iv.between(0j, left + right)), 0.0
    for side in (left, right):
        z, y = iv.turned(iv.between(0j, side), heading)
        spread = max(spread, up(iv.most(y) / z[0]))
    near = max(down(row[NEAR] / up(math.sqrt(up(1 + up(spread * spread))))), 0.0)
    depth = (near + row[FAR]) / 2
    long = up(max(row[FAR] - depth, depth - near))
    return Trapezoid(int(row[ANCHOR]), heading, near, row[FAR], spread, depth, long)


@inner_kernel
def _model(stakes: Stakes, box: Trapezoid, rivals: Ints) -> Model:
    cells, zero, depth = stakes.cells, iv.exactly(0.0), iv.exactly(box.depth)
    top = middle = errors = radial = 0.0
    slope, turning, wide = (zero, zero), zero, up(box.spread * box.far)
    centre, half = iv.scaled(box.heading, depth), complex(box.long, wide)
    for rival in rivals:
        weight, whole = stakes.weights[rival], stakes.areas[rival]
        normal, distance, along, tilt = box.heading, depth, box.long, box.spread
        seen, nearness, lever = (iv.exactly(1.0), zero), zero, wide
        if rival == box.anchor:
            lever = box.spread * cells.radii[rival]
        else:
            apart = iv.plus(iv.between(cells.sites[rival], cells.sites[box.anchor]), centre)
            squared, out_of_reach = iv.inner(apart, apart), 2 * cells.radii[rival] + box.long + wide
            if squared[0] > 1.000001 * out_of_reach * out_of_reach:
                continue
            distance, tilt = iv.root(squared), math.inf
            if distance[0] > 0:
                nearness = iv.inverse(distance)
                normal = iv.scaled(apart, nearness)
                seen = iv.turned(normal, box.heading)
                along = iv.reach(seen, half)
                closest = down(distance[0] - along)
                if closest > 0:
                    tilt = up(iv.reach(iv.left_of(seen), half) / closest)
        most = error = whole
        if tilt < math.inf:
            line = Line(normal, (distance[0] / 2, distance[1] / 2), along / 2, tilt)
            cut = cut_of(cells, rival, line)
            swing = iv.mul(cut.moment, nearness)
            error = up(cut.error + up(up(tilt * along) * iv.most(swing)))
            middle += weight * cut.area
            if up(cut.area + error) < whole:
                most = up(cut.area + error)
                slope = iv.minus(slope, iv.scaled(seen, iv.times(cut.length, weight / 2)))
                slope = iv.plus(slope, iv.scaled(iv.left_of(seen), iv.times(swing, weight)))
                if rival == box.anchor:
                    turning = iv.times(cut.moment, weight)
            else:
                error = max(whole - cut.area, 0.0)
        top, errors = up(top + up(weight * most)), errors + weight * error
        radial += weight * error * box.long / (box.long + lever)
    return Model(top, slope, turning, middle, errors, radial)


@inner_kernel
def _rise(model: Model, box: Trapezoid, z: float) -> float:
    """The most that the linear part reaches at this z."""
    ahead = iv.mul(model.slope[0], iv.sub(iv.exactly(z), iv.exactly(box.depth)))[1]
    return up(ahead + up(iv.most(iv.add(iv.times(model.slope[1], z), model.turning)) * box.spread))


@inner_kernel
def _nearer_another(cells: Cells, box: Trapezoid, rivals: Ints) -> bool:
    for rival in rivals:
        apart = iv.between(cells.sites[box.anchor], cells.sites[rival])
        z, y = iv.turned(apart, box.heading)
        least = down(z[0] - up(box.spread * iv.most(y)))
        if down(2 * least * box.near) > iv.inner(apart, apart)[1]:
            return True
    return False


@inner_kernel
def _edge(cells: Cells, box: Trapezoid, edge: int) -> tuple[Vector, Vector]:
    start, end = iv.between(0j, cells.starts[edge]), iv.between(0j, cells.ends[edge])
    return iv.turned(start, box.heading), iv.turned(end, box.heading)


@inner_kernel
def _is_outside(stakes: Stakes, box: Trapezoid, z: float, tilt: float) -> bool:
    """Whether (z, tilt z) is surely outside the anchor's cell, by the edges beyond it."""
    outside = True
    for edge in range(stakes.cells.firsts[box.anchor], stakes.cells.firsts[box.anchor + 1]):
        a, b = _edge(stakes.cells, box, edge)
        first, last = iv.sub(a[1], iv.times(a[0], tilt)), iv.sub(b[1], iv.times(b[0], tilt))
        one_side = min(first[0], last[0]) > 0 or max(first[1], last[1]) < 0
        if one_side or stakes.through[edge] or max(a[0][1], b[0][1]) < z:
            continue
        a_z, b_z = iv.sub(a[0], iv.exactly(z)), iv.sub(b[0], iv.exactly(z))
        beyond = iv.sub(iv.mul(a_z, last), iv.mul(b_z, first))
        for low, high in (first, last, beyond):
            if low <= 0 <= high:
                return False
        outside ^= (beyond[0] > 0) == (last[0] > 0)
    return outside


@inner_kernel
def _room(box: Trapezoid, point: Vector, side: int) -> float:
    """At least how far a point is within one of the trapezoid's four sides."""
    z, y = point
    if side < 2:
        return up(box.far - z[0]) if side else up(z[1] - box.near)
    return up(up(box.spread * z[1]) + (y[1] if side == 2 else -y[0]))


@inner_kernel
def _rise_on_board(stakes: Stakes, box: Trapezoid, model: Model) -> float:
    """The most that the linear part reaches in the anchor's cell: at an edge, or at a corner."""
    per_depth = iv.mul(model.turning, iv.inverse(iv.exactly(box.depth)))
    slope, best = (model.slope[0], iv.add(model.slope[1], per_depth)), -math.inf
    for edge in range(stakes.cells.firsts[box.anchor], stakes.cells.firsts[box.anchor + 1]):
        a, b = _edge(stakes.cells, box, edge)
        if stakes.through[edge]:
            for tip in (a, b):
                room = min(_room(box, tip, 0), _room(box, tip, 2), _room(box, tip, 3))
                if tip[0][1] > stakes.blur and room >= 0:
                    return math.inf
            continue
        low, high = 0.0, 1.0
        for side in range(4):
            first, last = _room(box, a, side), _room(box, b, side)
            if first < 0 and last < 0:
                high = -1.0
            elif first < 0:
                low = max(low, down(down(first / (first - last))))
            elif last < 0:
                high = min(high, up(up(first / (first - last))))
        if low <= high:
            for part in (low, high):
                best = max(best, iv.inner(slope, iv.part_way(a, b, part))[1])
    if best == -math.inf:
        for tilt in (0.37 * box.spread, -0.71 * box.spread):
            if _is_outside(stakes, box, box.depth, tilt):
                return -math.inf
        return math.inf
    for z in (box.near, box.far):
        for tilt in (-box.spread, box.spread):
            corner = iv.times(iv.add(slope[0], iv.times(slope[1], tilt)), z)[1]
            if corner > best and not _is_outside(stakes, box, z, tilt):
                best = corner
    remainder = up(up(iv.most(per_depth) * box.spread) * box.long)
    return up(up(best - iv.times(slope[0], box.depth)[0]) + remainder)


@lean_kernel
def bound_boxes(stakes: Stakes, boxes: Floats, goal: float, rivals: Ints) -> None:
    """Fill in the last columns of `boxes`. A bound that meets `goal` is not improved."""
    cells, listed, count = stakes.cells, -1, 0
    for row in boxes:
        box = _trapezoid(row)
        if box.anchor != listed:
            listed, count = box.anchor, 0
            for rival in range(len(cells.sites)):
                apart = cells.sites[rival] - cells.sites[listed]
                reach = 1.000001 * (cells.radii[listed] + 2 * cells.radii[rival])
                if stakes.weights[rival] > 0 and apart.real**2 + apart.imag**2 <= reach * reach:
                    rivals[count], count = rival, count + 1
        model = _model(stakes, box, rivals[:count])
        rise, linear = max(_rise(model, box, box.near), _rise(model, box, box.far)), 0.02
        if not up(model.top + rise) <= goal:
            if _nearer_another(cells, box, rivals[:count]):
                rise = -math.inf
            elif not stakes.convex:
                on_board = _rise_on_board(stakes, box, model)
                rise, linear = min(rise, on_board), 0.5 if on_board < math.inf else linear
        row[BOUND] = up(model.top + rise) if rise != -math.inf else 0.0
        length = row[FAR] - row[NEAR]
        cured = model.radial_error * length / (2 * box.long)
        turning = abs(model.slope[1][0] * box.far + model.turning[0]) * box.spread
        radial = cured + linear * abs(model.slope[0][0]) * length / 2
        row[MIDDLE_GAIN], row[RADIAL] = (
            model.middle,
            radial > model.error - cured + linear * turning,
        )


@lean_kernel
def measure_cells(cells: Cells, areas: Floats) -> None:
    """Fill `areas` with at least the area of each cell."""
    for cell in range(len(areas)):
        behind = iv.exactly(-cells.radii[cell])
        cut = cut_of(cells, cell, Line((iv.exactly(1.0), iv.exactly(0.0)), behind, 0.0, 0.0))
        areas[cell] = up(cut.area + cut.error)
