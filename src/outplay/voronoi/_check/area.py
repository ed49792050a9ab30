"""The checker's own measure of area: a lower bound, rounded outward, by vertical slabs.

The height of a convex region is a concave function of x, so the trapezoid rule never gives too
much, wherever the slabs are cut. Cutting at the corners makes it tight. On the disc, the
circular segments above and below each trapezoid are added. Other boards come in convex pieces.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.jit import inner_kernel, kernel
from outplay.voronoi._check import intervals as iv
from outplay.voronoi._check.intervals import Vector, down, up
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_complex

_NUDGE = 2.0**-48
_PARALLEL = 1e-13
_DISC_CUTS = (-1.0, -0.7, 0.0, 0.7, 1.0)


class Region(NamedTuple):
    """A board as the checker sees it, and room for half-planes `a x + b y <= c` and for cuts."""

    disc: bool
    convex: bool
    pieces: Points  # Rows of corners, anticlockwise.
    starts: Points  # The edges.
    ends: Points
    area: float  # Not less than the true area.
    span: float  # |x| + |y| is less than this, measured from any point of interest.
    planes: Floats
    cuts: Floats


def region_of(board: Board, planes: int) -> Region:
    starts, ends = board.edges
    twice = sum(
        Fraction(a.real) * Fraction(b.imag) - Fraction(a.imag) * Fraction(b.real)
        for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
    )
    pieces = starts[None] if board.convex and len(starts) <= 8 else _triangles(board)
    return Region(
        disc=board.disc,
        convex=board.convex,
        pieces=pieces,
        starts=starts,
        ends=ends,
        area=math.nextafter(math.pi if board.disc else float(twice / 2), math.inf),
        span=8 * board.size,
        planes=np.zeros((planes + 8, 3)),
        cuts=np.zeros(2 * planes + 32),
    )


def _triangles(board: Board) -> Points:
    import shapely

    parts = shapely.get_parts(shapely.constrained_delaunay_triangles(board.shape))
    corners = as_complex(shapely.get_coordinates(shapely.orient_polygons(parts)))
    return np.ascontiguousarray(corners.reshape(-1, 4)[:, :3])


@inner_kernel
def put_plane(region: Region, row: int, normal: Vector, offset: float) -> None:
    """Store, in plain floats, a half-plane that lies inside `normal . x <= offset`."""
    doubt = up(max(iv.width(normal[0]), iv.width(normal[1])) * region.span)
    region.planes[row, 0], region.planes[row, 1] = normal[0][0], normal[1][0]
    region.planes[row, 2] = down(offset - doubt)


@inner_kernel
def _list_cuts(region: Region, count: int) -> int:
    """The x of the region's corners, in order. Any errors here only lower the bound."""
    planes, cuts, listed = region.planes, region.cuts, 0
    for line in range(count):
        a, b, c = planes[line, 0], planes[line, 1], planes[line, 2]
        norm = math.sqrt(a * a + b * b)
        a, b, c = a / norm, b / norm, c / norm
        high = math.sqrt(max(1 - c * c, 0.0)) if region.disc else region.span
        low = -high
        for other in range(count):
            slope = a * planes[other, 1] - b * planes[other, 0]
            room = planes[other, 2] - c * (a * planes[other, 0] + b * planes[other, 1])
            length = abs(planes[other, 0]) + abs(planes[other, 1])
            if slope > _PARALLEL * length:
                high = min(high, room / slope)
            elif slope < -_PARALLEL * length:
                low = max(low, room / slope)
            if low >= high:
                break
        if low < high:
            cuts[listed], cuts[listed + 1] = a * c - b * low, a * c - b * high
            listed += 2
    for index in range(len(_DISC_CUTS) if region.disc else 0):
        cuts[listed], listed = _DISC_CUTS[index], listed + 1
    for index in range(listed):
        while index and cuts[index - 1] > cuts[index]:
            cuts[index - 1], cuts[index], index = cuts[index], cuts[index - 1], index - 1
    return listed


@inner_kernel
def _arc_height(x: float) -> iv.Interval:
    return iv.root(iv.mul((down(1 - x), up(1 - x)), (down(1 + x), up(1 + x))))


@inner_kernel
def _height(region: Region, count: int, x: float) -> float:
    top = _arc_height(x)[0] if region.disc else region.span
    depth = top
    for line in range(count):
        a, b, c = region.planes[line, 0], region.planes[line, 1], region.planes[line, 2]
        room = down(c - up(a * x))
        if b > 0:
            top = min(top, down(room / b))
        elif b < 0:
            depth = min(depth, down(room / -b))
        elif room < 0:
            return -math.inf
    return down(top + depth)


@inner_kernel
def _bulges(region: Region, count: int, left: float, right: float) -> float:
    """The region's part of the two circular segments over a slab of the disc."""
    start, end = _arc_height(left), _arc_height(right)
    rise, run = max(down(start[0] - end[1]), down(end[0] - start[1]), 0.0), down(right - left)
    squared = down(down(rise * rise) + down(run * run)) / 4  # Of half the chord.
    segment, term = 0.0, 2 * squared * math.sqrt(max(squared, 0.0))
    for n in range(18):  # A series of positive terms; the factor below covers its rounding.
        segment += term / (2 * n + 3)
        term *= squared * (2 * n + 1) / (2 * n + 2)
    total = 0.0
    for side in (1.0, -1.0):
        kept = segment * (1 - 2.0**-46)
        for line in range(count):
            a, b, c = region.planes[line, 0], side * region.planes[line, 1], region.planes[line, 2]
            norm = iv.root(iv.add(iv.times((a, a), a), iv.times((b, b), b)))
            far = up(max(up(a * left) + iv.times(start, b)[1], up(a * right) + iv.times(end, b)[1]))
            if b > 0 and iv.times(norm, left)[0] <= a <= iv.times(norm, right)[1]:
                far = norm[1]
            if far > c:  # A strip of the disc is at most 2 long.
                kept = down(kept - 2 * up(up(far - c) / norm[0]))
            if kept <= 0:
                break
        total = down(total + max(kept, 0.0))
    return total


@inner_kernel
def _convex_area(region: Region, count: int) -> float:
    area, cuts = 0.0, region.cuts
    for index in range(1, _list_cuts(region, count)):
        nudge = _NUDGE * max(abs(cuts[index - 1]), abs(cuts[index]), region.span / 16)
        left, right = cuts[index - 1] + nudge, cuts[index] - nudge
        if left < right and not (region.disc and max(-left, right) > 1):
            heights = down(_height(region, count, left) + _height(region, count, right))
            if heights > 0:
                area = down(area + down(heights * down(right - left)) / 2)
            if region.disc:
                area = down(area + _bulges(region, count, left, right))
    return area


@inner_kernel
def _is_cut_off(region: Region, count: int, piece: Points, origin: complex) -> bool:
    """Whether a piece seems to be outside one half-plane. To pass one over is always safe."""
    for line in range(count):
        outside = True
        for corner in piece:
            x, y = corner.real - origin.real, corner.imag - origin.imag
            outside &= (
                region.planes[line, 0] * x + region.planes[line, 1] * y > region.planes[line, 2]
            )
        if outside:
            return True
    return False


@inner_kernel
def least_area(region: Region, count: int, origin: complex) -> float:
    """At most the board's area inside the first `count` half-planes, measured from `origin`."""
    planes, area = region.planes, 0.0
    if region.disc:
        for line in range(count):
            moved = down(down(planes[line, 0] * origin.real) + down(planes[line, 1] * origin.imag))
            planes[line, 2] = down(planes[line, 2] + moved)
        return _convex_area(region, count)
    for piece in region.pieces:
        if not _is_cut_off(region, count, piece, origin):
            for corner in range(len(piece)):
                outward = iv.left_of(iv.between(piece[corner], piece[corner - 1]))
                offset = iv.inner(outward, iv.between(origin, piece[corner]))[0]
                put_plane(region, count + corner, outward, offset)
            area = down(area + _convex_area(region, count + len(piece)))
    return area


@kernel
def cell_share(region: Region, site: complex, others: Points, facing: complex) -> float:
    """The share nearer to `site` than to `others`; only ahead of it, unless `facing` is 0."""
    count = 0
    for other in others:
        if other != site:
            apart = iv.between(site, other)
            put_plane(region, count, apart, iv.inner(apart, apart)[0] / 2)
            count += 1
    if facing != 0:
        put_plane(region, count, iv.between(facing, 0j), 0.0)
        count += 1
    return least_area(region, count, site) / region.area
