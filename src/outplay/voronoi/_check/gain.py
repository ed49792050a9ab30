"""The most that a newcomer takes from one cell, as its bisector moves. All is rounded outward.

Measure h beyond the bisector's middle position and t along it. When the bisector is h = g(t), the
area beyond it is the integral of max(h - g, 0) dt round the cell. Call each piece of an edge won
or lost, by the middle position, and count h - g on the won pieces: that is linear in g. It is too
little only on pieces where t rises, and there by no more than the line sweeps past them.
"""

import math
from typing import NamedTuple

from outplay.core.jit import inner_kernel
from outplay.voronoi._check import intervals as iv
from outplay.voronoi._check.cells import Cells
from outplay.voronoi._check.intervals import Interval, Vector, down, up

_CLEAR = 1e-11  # Far more than the width of an interval, and its cube far less.


class Line(NamedTuple):
    """The line `normal . x = level`, which may move by `shift + tilt |t|`."""

    normal: Vector
    level: Interval
    shift: float
    tilt: float


class Cut(NamedTuple):
    """Beyond h = a - s t lies no more than `area - a length + s moment + error`."""

    area: float
    length: Interval
    moment: Interval
    error: float


@inner_kernel
def _nothing() -> Cut:
    return Cut(0.0, (0.0, 0.0), (0.0, 0.0), 0.0)


@inner_kernel
def _both(a: Cut, b: Cut) -> Cut:
    length, moment = iv.add(a.length, b.length), iv.add(a.moment, b.moment)
    return Cut(up(a.area + b.area), length, moment, up(a.error + b.error))


@inner_kernel
def _seen(line: Line, point: Vector) -> Vector:
    """A point as (h, t)."""
    height, along = iv.turned(point, line.normal)
    return iv.sub(height, line.level), along


@inner_kernel
def _mean_excess(first: float, last: float) -> float:
    """The mean of max(x, 0) as x runs from `first` to `last`."""
    low, high = min(first, last), max(first, last)
    if high <= 0:
        return 0.0
    return up(low + high) / 2 if low >= 0 else up(high * up(high / down(high - low))) / 2


@inner_kernel
def _piece(start: Vector, end: Vector, won: bool, sweep: float) -> Cut:
    run = iv.sub(end[1], start[1])
    first, last = (-start[0][0], -end[0][0]) if won else (start[0][1], end[0][1])
    error = up(max(run[1], 0.0) * _mean_excess(up(first + sweep), up(last + sweep)))
    if not won:
        return Cut(0.0, (0.0, 0.0), (0.0, 0.0), error)
    moment = iv.mul(run, iv.add(start[1], end[1]))
    area = iv.mul(run, iv.add(start[0], end[0]))[1]
    return Cut(area / 2, run, (moment[0] / 2, moment[1] / 2), error)


@inner_kernel
def _add_edge(total: Cut, line: Line, start: Vector, end: Vector) -> Cut:
    sweep = up(line.shift + up(line.tilt * max(iv.most(start[1]), iv.most(end[1]))))
    if max(start[0][1], end[0][1]) <= -sweep:
        return total
    before, after = start[0][0], end[0][0]
    if (before > 0) != (after > 0):
        crossing = iv.part_way(start, end, before / (before - after))
        total, start = _both(total, _piece(start, crossing, before > 0, sweep)), crossing
    return _both(total, _piece(start, end, after > 0, sweep))


@inner_kernel
def _segment(start: Vector, end: Vector) -> float:
    """The area between a short arc of the unit circle and its chord."""
    chord = iv.sub(end[0], start[0]), iv.sub(end[1], start[1])
    squared = iv.inner(chord, chord)[1] / 4
    area, term = 0.0, 2 * squared * math.sqrt(squared)
    for n in range(14):  # The factor below covers the rounding and the rest of the series.
        area += term / (2 * n + 3)
        term *= squared * (2 * n + 1) / (2 * n + 2)
    return up(area * (1 + 2.0**-46))


@inner_kernel
def _next_stop(start: complex, end: complex, level: float, sweep: float, done: float) -> float:
    """How far along its chord an arc next reaches the height `level ± sweep`. Any guess will do."""
    stop = 1.0
    for choice in range(4):
        height = level + (sweep if choice & 1 else -sweep)
        aside = math.sqrt(max(1 - height * height, 0.0))
        back = complex(height, aside if choice & 2 else -aside).conjugate()
        before, after = start * back, end * back
        if aside > 0 and before.imag < 0 < after.imag:
            part = before.imag / (before.imag - after.imag)
            stop = part if done < part < stop else stop
    return stop


@inner_kernel
def _add_arc(total: Cut, line: Line, start: Vector, end: Vector, site: complex, far: float) -> Cut:
    """Chords stand for the arc. The segment over each counts in full, unless it is surely lost."""
    centre = _seen(line, iv.between(site, 0j))
    sweep = up(line.shift + up(line.tilt * far))
    first, last = iv.minus(start, centre), iv.minus(end, centre)
    guesses = complex(first[0][0], first[1][0]), complex(last[0][0], last[1][0])
    done, behind = 0.0, first
    while done < 1:
        done = _next_stop(guesses[0], guesses[1], -centre[0][0], 1.01 * sweep + _CLEAR, done)
        ahead = iv.unit(iv.part_way(first, last, done)) if done < 1 else last
        stop = iv.plus(ahead, centre) if done < 1 else end
        total = _add_edge(total, line, start, stop)
        over_the_top = behind[1][0] <= 0 <= ahead[1][1]
        highest = up(centre[0][1] + 1) if over_the_top else max(start[0][1], stop[0][1])
        if highest > -sweep:
            area = up(total.area + _segment(start, stop))
            total = Cut(area, total.length, total.moment, total.error)
        start, behind = stop, ahead
    return total


@inner_kernel
def cut_of(cells: Cells, cell: int, line: Line) -> Cut:
    """A bound on the part of a cell beyond a `line`, which is measured from the cell's site."""
    total = _nothing()
    for edge in range(cells.firsts[cell], cells.firsts[cell + 1]):
        start = _seen(line, iv.between(0j, cells.starts[edge]))
        end = _seen(line, iv.between(0j, cells.ends[edge]))
        if cells.arcs[edge]:
            total = _add_arc(total, line, start, end, cells.sites[cell], cells.radii[cell])
        else:
            total = _add_edge(total, line, start, end)
    return total
