"""The rivals' cells for the checker: cut in whole numbers, and only then rounded.

A point is (x w, y w, w) with w > 0, and a region is its edges, in any order, with the region on
their left. A cell that is cut by too few neighbours is too large, which only raises a bound.
"""

from collections.abc import Iterable
from itertools import pairwise
from math import gcd, isqrt
from typing import NamedTuple, TypeAlias

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.search import Deadline, UnfinishedError
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points

Triple: TypeAlias = tuple[int, int, int]
Edge: TypeAlias = tuple[Triple, Triple]

_BITS = 400  # Points of the circle are irrational, and are placed to this many bits.
_FEW_EDGES = 16
_COMPASS = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if gcd(x, y) == 1]


class Cells(NamedTuple):
    """Cell i has the edges `firsts[i]` up to `firsts[i + 1]`, measured from its own site."""

    sites: Points
    firsts: Ints
    starts: Points  # Each is the float nearest to the true corner.
    ends: Points
    arcs: Flags  # Which edges stand for an arc of the unit circle, of less than 27 degrees.
    radii: Floats  # No point of a cell is farther from its site.


def cut_cells(
    board: Board, sites: Points, neighbours: Iterable[Iterable[int]], deadline: Deadline
) -> Cells:
    """The cells of distinct `sites`, each cut by the bisectors with its `neighbours`."""
    exact = [_exact(site) for site in sites.tolist()]
    starts, ends = (board.path, np.roll(board.path, -1)) if board.disc else board.edges
    rows, firsts, radii = [], [0], []
    for index, near in enumerate(neighbours):
        if deadline.over:
            raise UnfinishedError
        site = exact[index]
        planes = [_bisector(site, exact[other]) for other in near if other != index]
        edges = _cut_board(starts, ends, planes)
        straight = [(_rounded(a, site), _rounded(b, site), False) for a, b in edges]
        radii.append(max((abs(start) for start, _, _ in straight), default=0.0) * (1 + 1e-12))
        if board.disc and any(x * x + y * y > w * w for (x, y, w), _ in edges):
            chords, arcs = _within_disc(edges, planes)
            straight = [(_rounded(a, site), _rounded(b, site), False) for a, b in chords]
            rows += [(_rounded(a, site), _rounded(b, site), True) for a, b in arcs]
        rows += straight
        firsts.append(len(rows))
    first, last, curved = np.array(rows, complex).reshape(-1, 3).T.copy()
    return Cells(sites, np.array(firsts), first, last, curved != 0, np.array(radii))


def _exact(point: complex) -> Triple:
    (x, x_unit), (y, y_unit) = point.real.as_integer_ratio(), point.imag.as_integer_ratio()
    unit = max(x_unit, y_unit)
    return x * (unit // x_unit), y * (unit // y_unit), unit


def _rounded(point: Triple, origin: Triple) -> complex:
    (x, y, w), (u, v, unit) = point, origin
    return complex((x * unit - u * w) / (w * unit), (y * unit - v * w) / (w * unit))


def _bisector(site: Triple, other: Triple) -> Triple:
    """(a, b, c) such that a x + b y + c is positive nearer to `other`."""
    unit = max(site[2], other[2])
    x, y, u, v = (point[axis] * (unit // point[2]) for point in (site, other) for axis in (0, 1))
    return 2 * unit * (u - x), 2 * unit * (v - y), x * x + y * y - u * u - v * v


def _cut_board(starts: Points, ends: Points, planes: list[Triple]) -> list[Edge]:
    """Edges that are plainly on one side of each line are sorted out in floats, for speed."""
    edges: list[Edge] = []
    for plane in planes:
        if len(starts) > _FEW_EDGES:
            a, b, c = (part / max(map(abs, plane)) for part in plane)
            both = np.stack([starts, ends])
            x, y = a * both.real, b * both.imag
            sides, doubt = x + y + c, 1e-14 * (abs(x) + abs(y) + abs(c)) + 1e-200
            kept = np.maximum(*(sides + doubt)) < 0
            doubtful = ~kept & (np.minimum(*(sides - doubt)) <= 0)
            edges += _exact_edges(starts[doubtful], ends[doubtful])
            starts, ends = starts[kept], ends[kept]
        elif len(starts):
            edges += _exact_edges(starts, ends)
            starts = ends = starts[:0]
        edges = _cut(edges, plane)
    return edges + _exact_edges(starts, ends)


def _exact_edges(starts: Points, ends: Points) -> list[Edge]:
    return list(zip(map(_exact, starts.tolist()), map(_exact, ends.tolist()), strict=True))


def _cut(edges: list[Edge], plane: Triple) -> list[Edge]:
    """Any way of joining exits to entries bounds the same region. In order, none overlap."""
    a, b, c = plane
    kept: list[Edge] = []
    exits: list[Triple] = []
    entries: list[Triple] = []
    for start, end in edges:
        before = a * start[0] + b * start[1] + c * start[2]
        after = a * end[0] + b * end[1] + c * end[2]
        if (before > 0) == (after > 0):
            kept += [] if before > 0 else [(start, end)]
            continue
        x, y, w = (p * abs(after) + q * abs(before) for p, q in zip(start, end, strict=True))
        common = gcd(x, y, w)
        crossing = x // common, y // common, w // common
        kept.append((start, crossing) if after > 0 else (crossing, end))
        (exits if after > 0 else entries).append(crossing)
    for points in (exits, entries) if len(exits) > 1 else ():
        points.sort(key=lambda point: (a * point[1] - b * point[0] << _BITS) // point[2])
    return [edge for edge in (*kept, *zip(exits, entries, strict=True)) if edge[0] != edge[1]]


def _within_disc(edges: list[Edge], planes: list[Triple]) -> tuple[list[Edge], list[Edge]]:
    """The parts of a convex cell's edges in the unit disc, and the arcs that are in the cell."""
    chords, stops = [], [_on_circle(x, y) for x, y in _COMPASS]
    for (x, y, w), (u, v, unit) in edges:
        x, y, u, v, w = x * unit, y * unit, u * w - x * unit, v * w - y * unit, w * unit
        length, ahead = u * u + v * v, -(x * u + y * v)
        discriminant = ahead * ahead - length * (x * x + y * y - w * w)
        if discriminant <= 0:
            continue
        whole, half = length << _BITS, isqrt(discriminant << 2 * _BITS)
        low, high = max((ahead << _BITS) - half, 0), min((ahead << _BITS) + half, whole)
        if low < high:
            start, end = ((x * whole + u * k, y * whole + v * k, w * whole) for k in (low, high))
            chords.append((start, end))
            stops += [_on_circle(p, q) for p, q, _ in (start, end) if p or q]
    stops = sorted(set(stops), key=lambda p: (0, -p[0]) if p[1] >= 0 else (1, p[0]))
    arcs = []
    for start, end in pairwise([*stops, stops[0]]):
        x, y, w = _on_circle(start[0] + end[0], start[1] + end[1])
        if all(a * x + b * y + c * (w + 4) <= 0 for a, b, c in planes):
            arcs.append((start, end))
    return chords, arcs


def _on_circle(x: int, y: int) -> Triple:
    norm = isqrt(x * x + y * y << 4 * _BITS)
    return (x << 3 * _BITS) // norm, (y << 3 * _BITS) // norm, 1 << _BITS
