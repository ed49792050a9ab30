"""What one reply takes, at least, from every placement in a box.

A reply stands at a fixed point, or beside one conspirator in a fixed direction. In the frame of
its bisector with a conspirator at the box's centre, the true bisector of any placement in the
box is above the line `n . (e + f) / 2 - s t`, less a constant. Here e and f are how far the
conspirator and the reply have moved, t runs along the bisector, and s is its new slope. So it
stays within a band `shift + tilt |t|` to either side.

The reply always wins the core: what is below all the bands. It also wins, over any stretch of
a band that is on the board and below the other bands, the part below the true bisector. That
part is linear in the placement, but for a remainder in s. What is left out, at the corners,
shrinks as the square of the box.
"""

import math
from typing import NamedTuple

from outplay.core.arrays import Floats
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.voronoi._best_response.boxes import Boundary
from outplay.voronoi._geometry.clipping import area_on_board, clip, cross, dot, scaled
from outplay.voronoi._model.points import Points

FIXED = -1
"""The anchor of a reply that stands beside nobody."""

NORMAL_X, NORMAL_Y, OFFSET, SHIFT, TILT, DISTANCE = range(6)  # The columns of `Domain.bands`.
_FROM, _TO, _CROSSES = range(3)  # The columns of `Domain.blocked`.


class Domain(NamedTuple):
    """The board, and scratch space. A fixed reply with code z stands at `middle + scale * z`."""

    path: Points
    boundary: Boundary  # Every edge; the disc has none.
    disc: bool
    convex: bool
    area: float
    middle: complex
    scale: float
    work: Points
    bands: Floats
    blocked: Floats


@inlined_kernel
def _extent(half: complex, direction: complex) -> float:
    """How far a box reaches from its centre in a unit direction."""
    return half.real * abs(direction.real) + half.imag * abs(direction.imag)


@inlined_kernel
def _draw_bands(box: Points, anchor: int, code: complex, origin: complex, bands: Floats) -> bool:
    """Fill in `bands`. False if a conspirator can come too near for its bisector to be held."""
    own = 0j if anchor == FIXED else box[1, anchor]
    for rival in range(box.shape[1]):
        apart = -code if rival == anchor else box[0, rival] - origin
        distance = math.sqrt(dot(apart, apart))
        normal = scaled(apart, 1 / distance)
        across = complex(-normal.imag, normal.real)
        along = _extent(own, normal) + _extent(box[1, rival], normal)
        offset = tilt = 0.0
        if rival != anchor:
            if not distance > 1.001 * along:
                return False
            inverse, aside = 1 / (distance - along), _extent(own, across)
            tilt = (aside + _extent(box[1, rival], across)) * inverse
            offset = (distance - aside * aside * inverse) / 2
        band = bands[rival]
        band[NORMAL_X], band[NORMAL_Y], band[OFFSET] = normal.real, normal.imag, offset
        band[SHIFT], band[TILT], band[DISTANCE] = along / 2, tilt, distance
    return True


@inlined_kernel
def _core_area(domain: Domain, origin: complex, rivals: int) -> float:
    cell, spare, count = domain.work[0], domain.work[1], len(domain.path)
    for corner in range(count):
        cell[corner] = domain.path[corner] - origin
    for rival in range(rivals):
        band = domain.bands[rival]
        for side in range(2 if band[TILT] > 0 else 1):
            edge = complex(band[NORMAL_X], band[NORMAL_Y]) * complex(1, band[TILT] * (2 * side - 1))
            count = clip(cell, count, edge, band[OFFSET] - band[SHIFT], spare)
            cell, spare = spare, cell
    return area_on_board(cell, count, origin, domain.disc)


@inlined_kernel
def _below_others(
    bands: Floats, rivals: int, rival: int, low: float, high: float
) -> tuple[float, float]:
    """The part of the stretch `low` to `high` over which a band is below all the others."""
    band = bands[rival]
    back = complex(band[NORMAL_X], -band[NORMAL_Y])
    for other in range(rivals):
        if other == rival or low >= high:
            continue
        limit = bands[other]
        normal = complex(limit[NORMAL_X], limit[NORMAL_Y]) * back
        for side in (-1.0, 1.0):
            edge = normal * complex(1, side * limit[TILT])
            steep = abs(edge.real)
            room = limit[OFFSET] - limit[SHIFT] - edge.real * band[OFFSET] - steep * band[SHIFT]
            for slope in (edge.imag + steep * band[TILT], edge.imag - steep * band[TILT]):
                end = room / (slope if slope != 0 else 1e-300)
                high = min(high, end if slope >= 0 else high)
                low = max(low, low if slope >= 0 else end)
    return low, high


@inlined_kernel
def _integrals(low: float, high: float) -> tuple[float, float, float]:
    """The integrals of 1, t and |t| over a stretch."""
    if not low < high:
        return 0.0, 0.0, 0.0
    return high - low, (high - low) * (high + low) / 2, (high * abs(high) - low * abs(low)) / 2


@inlined_kernel
def _block_edges(domain: Domain, band: Floats, origin: complex, farthest: float) -> int:
    """List the stretches over which an edge of the board may touch the band."""
    back, count = complex(band[NORMAL_X], -band[NORMAL_Y]), 0
    for edge in range(len(domain.boundary.starts)):
        start = (domain.boundary.starts[edge] - origin) * back - band[OFFSET]
        end = (domain.boundary.ends[edge] - origin) * back - band[OFFSET]
        low, high, rise = min(start.imag, end.imag), max(start.imag, end.imag), (end - start).real
        width = band[SHIFT] + band[TILT] * min(max(-low, high), farthest)
        if min(start.real, end.real) > width or max(start.real, end.real) < -width:
            continue
        for _ in range(2 if abs(rise) > 1e-3 * (high - low) else 0):
            slope = (end - start).imag / rise
            middle, half = start.imag - slope * start.real, abs(slope) * width
            low, high = max(low, middle - half), min(high, middle + half)
            width = band[SHIFT] + band[TILT] * min(max(-low, high), farthest)
        domain.blocked[count, _FROM], domain.blocked[count, _TO] = low, max(high, low)
        domain.blocked[count, _CROSSES] = (start.real > 0) != (end.real > 0)
        count += 1
    return count


@inlined_kernel
def _on_board(
    domain: Domain, band: Floats, origin: complex, low: float, high: float
) -> tuple[float, float, float]:
    """The `_integrals` over the parts of a stretch in which the whole band is on the board."""
    if domain.disc:
        normal = complex(band[NORMAL_X], band[NORMAL_Y])
        level, middle = abs(dot(normal, origin) + band[OFFSET]), -cross(normal, origin)
        half = math.sqrt(max(1 - level * level, 0.0))
        farthest = max(-max(low, middle - half), min(high, middle + half), 0.0)
        half = math.sqrt(max(1 - (level + band[SHIFT] + band[TILT] * farthest) ** 2, 0.0))
        return _integrals(max(low, middle - half), min(high, middle + half))
    count = _block_edges(domain, band, origin, max(-low, high))
    length = moment = spread = 0.0
    while low < high:
        stop, resume, crossings = high, high, 0.0
        for index in range(count):
            if domain.blocked[index, _TO] <= low:
                crossings += domain.blocked[index, _CROSSES]
            elif domain.blocked[index, _FROM] < stop:
                stop, resume = domain.blocked[index, _FROM], domain.blocked[index, _TO]
        if crossings % 2:
            more = _integrals(low, stop)
            length, moment, spread = length + more[0], moment + more[1], spread + more[2]
        low = resume
    return length, moment, spread


@lean_kernel
def share_lower_bound(
    domain: Domain, box: Points, anchor: int, code: complex, slopes: Points
) -> tuple[float, complex]:
    """A share v such that the reply takes at least `v + slopes . e` if the sites move by e.

    `box` has a row of centres and a row of half-widths. Fills in `slopes`, and also gives the
    rate at which the share at the centre grows with `code`.
    """
    rivals = box.shape[1]
    origin = domain.middle + scaled(code, domain.scale) if anchor == FIXED else box[0, anchor]
    for rival in range(rivals):
        slopes[rival] = 0
    if not _draw_bands(box, anchor, code, origin, domain.bands):
        return 0.0, 0j
    area, unit = _core_area(domain, origin, rivals), 1 / domain.area
    gradient, angular_slope = 0j, 0.0
    for rival in range(rivals):
        band = domain.bands[rival]
        low, high = _below_others(domain.bands, rivals, rival, -4 * domain.scale, 4 * domain.scale)
        if low >= high:
            continue
        length, moment, spread = _on_board(domain, band, origin, low, high)
        normal, lever = complex(band[NORMAL_X], band[NORMAL_Y]), moment / band[DISTANCE]
        area += band[SHIFT] * length + band[TILT] * (spread - 2 * band[SHIFT] * abs(lever))
        if rival == anchor:
            lever, angular_slope = 0.0, -moment
        slopes[rival] = normal * complex(unit * length / 2, -unit * lever)
        gradient += normal * complex(unit * length / 2, unit * lever)
    if anchor == FIXED:
        return area * unit, scaled(gradient, domain.scale)
    slopes[anchor] += gradient
    return area * unit, code * complex(0, angular_slope * unit)
