"""An upper bound on a newcomer's share over a box of places.

The board is already divided into the rivals' cells. From each, a newcomer takes the part on its
own side of their bisector, so its share is a sum of terms "a fixed region cut by a moving line".

Places are measured in polar coordinates about the nearest site, the anchor. The bisector with
the anchor then moves smoothly all the way to distance 0, which is the limit beside it. A box
is a range of angles and distances; it lies inside a trapezoid, over which the bound is taken.

Move the newcomer by e, with parts e_n away from a rival at distance d and e_t across. At the
point t along the old bisector, the new one has advanced into the rival's cell by exactly

    -e_n / 2 + s t - s e_t / 2,   where the slope s is e_t / (d + e_n).

The last term is never positive. The others, summed over the chord of the cell, are linear in e
but for a remainder in s. The true gain differs from that sum only where an edge of the cell
runs through the strip that the line sweeps. Both errors shrink as the square of the box.
"""

import math
from typing import NamedTuple

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.voronoi._geometry.cells import Cells
from outplay.voronoi._geometry.clipping import area_on_board, clip, cross, dot, scaled
from outplay.voronoi._model.points import Points


class Diagram(NamedTuple):
    """What there is to take. Arrays follow the order of `cells`."""

    cells: Cells
    weights: Floats  # The share gained for each unit of area taken: 0 from one's own cell.
    radii: Floats  # No point of a cell is farther from its site.
    proper: Floats  # For each corner, 0 if the edge that ends there is cancelled by its reverse.
    disc: bool


class Trapezoid(NamedTuple):
    """The points `heading * (z + i y)` from the anchor: `near <= z <= far`, `|y| <= spread z`."""

    anchor: int
    heading: complex
    near: float
    far: float
    spread: float


class TaylorModel(NamedTuple):
    """In a trapezoid, the share is at most `share + gradient . e + angular_slope * y / z + error`.

    `e` is measured from the trapezoid's middle, along and across its heading.
    """

    share: float
    gradient: complex
    angular_slope: float
    error: float
    radial_error: float  # The part of `error` that a shorter range of distances would cure.


@inlined_kernel
def _circle_run(level: float, sweep: float) -> float:
    """How far the unit circle runs sideways between the heights `level ± sweep`."""
    lowest, highest = max(abs(level) - sweep, 0.0), abs(level) + sweep
    return 2 * (math.sqrt(max(1 - lowest**2, 0.0)) - math.sqrt(max(1 - highest**2, 0.0)))


@inlined_kernel
def _chord(
    diagram: Diagram, rival: int, normal: complex, offset: float, shift: float, tilt: float
) -> tuple[float, float, float, float]:
    """The length and moment of a cell's chord on the line `normal . x = offset`.

    Also the most that the cell's edges add to a gain, if the line moves by `shift + tilt |t|`
    at most, and the most by which any corner may then be past the line.
    """
    first, stop = diagram.cells.starts[rival], diagram.cells.starts[rival + 1]
    site, radius = diagram.cells.sites[rival], diagram.radii[rival]
    level, middle, half = dot(normal, site) + offset, -cross(normal, site), math.inf
    length = moment = error = 0.0
    if diagram.disc and math.sqrt(dot(site, site)) + radius > 1:
        half, sweep = math.sqrt(max(1 - level * level, 0.0)), shift + tilt * radius
        error = sweep * _circle_run(level, sweep)
    reach, start = -math.inf, diagram.cells.corners[max(stop - 1, 0)] * normal.conjugate()
    for corner in range(first, stop):
        end = diagram.cells.corners[corner] * normal.conjugate()
        above, after, run = start.real - offset, end.real - offset, end.imag - start.imag
        if (above > 0) != (after > 0):
            t = min(max(start.imag + run * above / (above - after), middle - half), middle + half)
            sign = 1.0 if above > 0 else -1.0
            length, moment = length + sign * t, moment + sign * t * t / 2
        sweep = shift + tilt * min(max(abs(start.imag), abs(end.imag)), radius)
        reach = max(reach, max(above, after) + sweep)
        if run > 0 and min(above, after) < sweep and max(above, after) > -sweep:
            error += diagram.proper[corner] * run * sweep * sweep / max(abs(above - after), sweep)
        start = end
    return length, moment, error, reach


@lean_kernel
def taylor_model(
    diagram: Diagram, box: Trapezoid, near: Ints, count: int, work: Points
) -> TaylorModel:
    """The bound over `box`, given that only the cells `near[:count]` can be reached from it."""
    cells, heading = diagram.cells, box.heading
    depth, long = (box.near + box.far) / 2, (box.far - box.near) / 2
    wide = box.spread * box.far
    share = angular_slope = error = radial_error = 0.0
    gradient = 0j
    for index in range(count):
        rival = near[index]
        weight, normal, distance = diagram.weights[rival], heading, depth
        along, across, tilt = long, wide, box.spread
        if rival != box.anchor:
            apart = (cells.sites[box.anchor] - cells.sites[rival]) + scaled(heading, depth)
            distance = math.sqrt(dot(apart, apart))
            if distance - long - wide >= 2 * diagram.radii[rival]:
                continue
            normal = scaled(apart, 1 / distance) if distance > 0 else heading
            cosine, sine = abs(dot(normal, heading)), abs(cross(normal, heading))
            along, across = long * cosine + wide * sine, long * sine + wide * cosine
            tilt = across / (distance - along) if distance > along else math.inf
        area = slack = cells.areas[rival]
        if tilt < math.inf:
            shift = (along + tilt * across) / 2
            length, moment, slack, reach = _chord(diagram, rival, normal, distance / 2, shift, tilt)
            if reach <= 0:
                continue
            cell = cells.corners[cells.starts[rival] : cells.starts[rival + 1]]
            corners = clip(cell, len(cell), -normal, -distance / 2, work)
            area = area_on_board(work, corners, cells.sites[rival], diagram.disc)
            if rival != box.anchor:
                slack += abs(moment) * tilt * along / distance
            if slack >= cells.areas[rival] - area and long + box.spread > 0:
                slack = max(cells.areas[rival] - area, 0.0)
            elif rival == box.anchor:
                gradient, angular_slope = gradient - weight * length / 2, weight * moment
            else:
                turned = normal * heading.conjugate()
                gradient += turned * complex(-weight * length / 2, weight * moment / distance)
        else:
            area = 0.0
        angular = box.spread * diagram.radii[rival] if rival == box.anchor else wide
        share, error = share + weight * area, error + weight * slack
        radial_error += weight * slack * long / (long + angular + 1e-300)
    return TaylorModel(share, gradient, angular_slope, error, radial_error)


@lean_kernel
def list_reachable(diagram: Diagram, origin: complex, radius: float, near: Ints) -> int:
    """List the cells worth taking from that a newcomer within `radius` of `origin` may cut."""
    count = 0
    for rival in range(len(diagram.radii)):
        apart, limit = diagram.cells.sites[rival] - origin, radius + 2 * diagram.radii[rival]
        if dot(apart, apart) <= limit * limit and diagram.weights[rival] > 0:
            near[count] = rival
            count += 1
    return count


@lean_kernel
def gains_at(diagram: Diagram, points: Points, near: Ints, work: Points, gains: Floats) -> None:
    """Fill `gains` with what a new site at each of `points` takes from the rivals."""
    cells = diagram.cells
    for index in range(len(points)):
        gains[index] = 0.0
        for found in range(list_reachable(diagram, points[index], 0.0, near)):
            rival = near[found]
            apart = points[index] - cells.sites[rival]
            cell = cells.corners[cells.starts[rival] : cells.starts[rival + 1]]
            corners = clip(cell, len(cell), -apart, -dot(apart, apart) / 2, work)
            area = area_on_board(work, corners, cells.sites[rival], diagram.disc)
            gains[index] += diagram.weights[rival] * area
