"""Cutting polygons by half-planes, and the exact area of what is left on the board.

Points are complex numbers. A polygon is the first `count` entries of an array: one closed
path, which may run back along itself, so that holes and islands need no special case.
Cells are always cut in coordinates centred on their own site. Differences between nearby
floats are exact, so sites 1e-12 apart and boards far from the origin lose no accuracy.
"""

import math

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.voronoi._model.points import Points


def scratch(corners: int, sites: int) -> Points:
    """Two rows to cut a path of `corners` back and forth in."""
    return np.empty((2, 8 * corners + 2 * sites + 64), np.complex128)


@inlined_kernel
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@inlined_kernel
def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@inlined_kernel
def scaled(a: complex, factor: float) -> complex:
    return complex(a.real * factor, a.imag * factor)


@inlined_kernel
def clip(polygon: Points, count: int, normal: complex, offset: float, out: Points) -> int:
    """Put the part of `polygon` where `normal . x <= offset` in `out`; give its corner count.

    This is Sutherland and Hodgman's method. Every point is written and only the wanted ones
    are kept, which leaves the processor no branch to mispredict.
    """
    if count + count // 2 + 2 > len(out):
        raise OverflowError("a cell has too many corners")
    kept = np.uint64(0)
    start = polygon[max(count - 1, 0)]
    start_room = offset - dot(normal, start)
    for corner in range(count):
        end = polygon[corner]
        end_room = offset - dot(normal, end)
        span = start_room - end_room
        out[kept] = scaled(end, start_room / span) - scaled(start, end_room / span)
        kept += np.uint64((start_room >= 0) != (end_room >= 0))
        out[kept] = end
        kept += np.uint64(end_room >= 0)
        start, start_room = end, end_room
    return np.int64(kept)  # type: ignore[return-value]


@inlined_kernel
def polygon_area(polygon: Points, count: int) -> float:
    twice = 0.0
    for corner in range(2, count):
        twice += cross(polygon[corner - 1] - polygon[0], polygon[corner] - polygon[0])
    return twice / 2


@inlined_kernel
def disc_area(polygon: Points, count: int, origin: complex) -> float:
    """The area of the unit disc inside `polygon`, whose corners are measured from `origin`.

    Seen from the centre, the part of an edge inside the circle adds a triangle, and the parts
    outside add sectors. Their angles are summed as a product of complex numbers, whose whole
    turns are counted, so that one arctangent serves for them all.
    """
    triangles, turn, laps = 0.0, 1 + 0j, 0.0
    start = polygon[max(count - 1, 0)] + origin
    for corner in range(count):
        end = polygon[corner] + origin
        edge = end - start
        length, sweep, nearest = dot(edge, edge), cross(start, edge), -dot(start, edge)
        root, inverse = math.sqrt(max(length - sweep * sweep, 0.0)), 1 / (length + 1e-300)
        enters = min(max((nearest - root) * inverse, 0.0), 1.0)
        leaves = min(max((nearest + root) * inverse, 0.0), 1.0)
        triangles += (leaves - enters) * sweep
        before = complex(dot(start, start) - enters * nearest, enters * sweep)
        after = complex(dot(end, end) - (1 - leaves) * dot(end, edge), (1 - leaves) * sweep)
        # A corner well inside adds no angle, and one at the centre would erase the product.
        before = before if dot(start, start) > 0.5 else 1 + 0j
        turned = turn * (before * (after if dot(end, end) > 0.5 else 1 + 0j))
        if (turn.imag >= 0) != (turned.imag >= 0):
            direction = 1.0 if turn.imag >= 0 else -1.0
            laps += direction if direction * cross(turn, turned) > 0 else 0.0
        turn = turned if dot(turned, turned) < 1e100 else scaled(turned, 1e-50)
        start = end
    return (triangles + math.atan2(turn.imag + 0.0, turn.real)) / 2 + math.pi * laps


@inlined_kernel
def area_on_board(polygon: Points, count: int, origin: complex, disc: bool) -> float:
    """The area of a piece cut from the board's path, with corners measured from `origin`."""
    return max(disc_area(polygon, count, origin) if disc else polygon_area(polygon, count), 0.0)


@lean_kernel
def site_area(
    path: Points, disc: bool, site: complex, sites: Points, others: int, work: Points
) -> float:
    """The area nearer to `site` than to any of `sites[:others]` that stands elsewhere."""
    cell, spare, count = work[0], work[1], len(path)
    for corner in range(count):
        cell[corner] = path[corner] - site
    for other in range(others):
        apart = sites[other] - site
        count = clip(cell, count, apart, dot(apart, apart) / 2, spare)
        cell, spare = spare, cell
    return area_on_board(cell, count, site, disc)


@lean_kernel
def newcomer_areas(
    path: Points, disc: bool, points: Points, sites: Points, work: Points, areas: Floats
) -> None:
    """Fill `areas` with what a newcomer at each of `points` takes from `sites`."""
    for index in range(len(points)):
        areas[index] = site_area(path, disc, points[index], sites, len(sites), work)
