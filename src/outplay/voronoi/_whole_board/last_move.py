"""The peaks of the last mover's share, by quasi-Newton ascent. Quick, and not proved.

Steps are in distance and angle about a near site, in which the share is smooth right up to it.
"""

import cmath
import math
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.jit import inlined_kernel, inner_kernel, lean_kernel
from outplay.voronoi._geometry.clipping import cross, dot, scaled
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.payoffs import Game, holding, length, nearest, onto_board
from outplay.voronoi._whole_board.steps import FIRST_INVERSE, bfgs, times

TOUCH = 1e-6
"""How near the last mover stands to a site that it is right next to."""
WINDOW = 0.035
"""An answer that falls short of the best by more than this share is forgotten."""

NONE: Any = np.int64(0)  # A plain 0 would have each kernel that takes it compiled twice.
FEW_DIRECTIONS: Any = np.int64(6)

_STRIDE = 0.25
_DISTINCT = 0.02


@inlined_kernel
def _polar_slope(offset: complex, slope: complex) -> complex:
    return complex(dot(slope, offset) / length(offset), cross(offset, slope))


@inlined_kernel
def turned(offset: complex, distance: float, tangent: float) -> complex:
    """`offset` turned by the angle of this `tangent`, and made `distance` long."""
    heading = offset * complex(1, tangent)
    return scaled(heading, distance / length(heading))


@inner_kernel
def climb(game: Game, sites: Points, start: complex, flat: float, work: Points) -> float:
    """Move the last of `sites` from `start` uphill until the slope is `flat`; give its share."""
    last = len(sites) - 1
    site = sites[last] = onto_board(game, start)
    anchor = sites[nearest(sites, last, site)]
    if length(site - anchor) < TOUCH / 2:
        return -1.0
    share, slope = holding(game, sites, last + 1, work)
    inverse, damping = FIRST_INVERSE, 1.0
    for _ in range(40):
        offset = site - anchor
        distance, uphill = length(offset), _polar_slope(offset, slope)
        pinned = distance < 2 * TOUCH and uphill.real <= 0
        if pinned or damping < 0.2:
            inverse = inverse[0], 0.0, inverse[2]
        uphill = complex(0, uphill.imag) if pinned else uphill
        if dot(uphill, uphill) < flat * flat or damping < 1e-3:
            break
        step = times(inverse, uphill)
        step = scaled(step, damping / max(1.0, 6 * abs(step.real), 4 * abs(step.imag)))
        moved = turned(offset, max(distance + step.real, TOUCH), step.imag)
        trial = sites[last] = onto_board(game, anchor + moved)
        near = sites[nearest(sites, last, trial)]
        new_share, new_slope = holding(game, sites, last + 1, work)
        if not new_share > share or length(trial - near) < TOUCH / 2:
            damping /= 3
            continue
        moved = trial - anchor
        step = complex(length(moved) - distance, cross(offset, moved) / dot(offset, moved))
        fall = uphill - _polar_slope(moved, new_slope)
        inverse = bfgs(inverse, step, complex(0, fall.imag) if pinned else fall)
        site, share, slope, damping = trial, new_share, new_slope, min(3 * damping, 1.0)
        if 2 * length(trial - near) < length(moved):
            anchor, inverse = near, FIRST_INVERSE
    sites[last] = site
    return share


@lean_kernel
def separation(sites: Points, count: int, one: complex, other: complex) -> float:
    """How far apart two moves are. Those on different sides of one site are far apart."""
    anchor = sites[nearest(sites, count, one)]
    one, other = one - anchor, other - anchor
    if count == 0 or one == 0 or other == 0 or length(one) > 0.3:
        return length(one - other)
    turning = length(scaled(one, 0.3 / length(one)) - scaled(other, 0.3 / length(other)))
    return max(length(one - other), turning)


@inner_kernel
def keep_peak(sites: Points, share: float, peaks: Points, shares: Floats, found: int) -> int:
    """Add the last of `sites` to the `found` peaks, unless it is one of them; give their count."""
    last, worst = len(sites) - 1, 0
    for index in range(found):
        near = length(sites[last] - peaks[index]) < _DISTINCT
        if near and separation(sites, last, sites[last], peaks[index]) < _DISTINCT:
            if share > shares[index]:
                peaks[index], shares[index] = sites[last], share
            return found
        worst = index if shares[index] < shares[worst] else worst
    if share < 0 or (found == len(peaks) and share <= shares[worst]):
        return found
    place = worst if found == len(peaks) else found
    peaks[place], shares[place] = sites[last], share
    return max(found, place + 1)


@inlined_kernel
def _crest(left: float, left_slope: float, right: float, right_slope: float, steps: int) -> float:
    """How far back from the right the cubic through two samples has a crest, or -1 for none."""
    start, end = left_slope * 2 * math.pi / steps, right_slope * 2 * math.pi / steps
    cubic, square = 3 * (start + end) - 6 * (right - left), 3 * (right - left) - 2 * start - end
    squared = square * square - cubic * start
    place = start / (math.sqrt(max(squared, 0.0)) - square)
    return 1 - place if squared >= 0 and 0 <= place <= 1 else -1.0


@lean_kernel
def find_peaks(
    game: Game,
    sites: Points,
    directions: int,
    flat: float,
    work: Points,
    peaks: Points,
    shares: Floats,
    found: int,
) -> int:
    """Add the peaks for the last of `sites` to those `found`; give their count.

    The climbs start beside each rival, at every crest among so many `directions`, and a stride
    out from there; then from those of a few sample points that promise a peak not yet found.
    """
    last, best = len(sites) - 1, 0.0
    turn = cmath.rect(1.0, 2 * math.pi / directions)
    for rival in range(last - 1, -1, -1):
        if game.owners[rival] == game.owners[last]:
            continue
        offset, before, height = complex(0.96 * TOUCH, 0.28 * TOUCH), 0j, 0.0
        for step in range(directions + 1):
            sites[last] = sites[rival] + offset
            share, slope = holding(game, sites, last + 1, work)
            uphill = _polar_slope(sites[last] - sites[rival], slope)
            back = _crest(height, before.imag, share, uphill.imag, directions) if step else -1.0
            rising = max(uphill.real, before.real) > 0
            if back >= 0 and (rising or max(share, height) > best - WINDOW - 0.01):
                crest = turned(offset, TOUCH, -back * 2 * math.pi / directions)
                top = climb(game, sites, sites[rival] + crest, flat, work)
                found, best = keep_peak(sites, top, peaks, shares, found), max(best, top)
                if directions > FEW_DIRECTIONS and length(sites[last] - sites[rival]) < _STRIDE / 2:
                    sites[last] = sites[rival] + scaled(crest, _STRIDE / TOUCH)
                    height, slope = holding(game, sites, last + 1, work)
                    if dot(slope, crest) > 0 or height + 0.6 * _STRIDE * length(slope) > top:
                        top = climb(game, sites, sites[last], flat, work)
                        found, best = keep_peak(sites, top, peaks, shares, found), max(best, top)
            offset, before, height = offset * turn, uphill, share
    for sample in range(min(directions + 4, len(game.samples))):
        sites[last] = point = game.samples[sample]
        share, slope = holding(game, sites, last + 1, work)
        wanted = share + 0.3 * min(length(slope), 0.15) > best - WINDOW / 2
        for index in range(found):
            gap = peaks[index] - point
            ahead = dot(gap, slope) > 0.7 * length(gap) * length(slope)
            wanted &= not (ahead and length(gap) < 5 / directions and shares[index] >= share)
        if wanted:
            top = climb(game, sites, point, flat, work)
            found, best = keep_peak(sites, top, peaks, shares, found), max(best, top)
    return found


@lean_kernel
def play_greedily(
    game: Game, sites: Points, first: int, work: Points, peaks: Points, shares: Floats
) -> None:
    """Fill `sites` from move `first` on, with each player taking the most for the moment."""
    for move in range(first, len(sites)):
        best = 0
        peaks[0] = game.samples[move % len(game.samples)]
        if move > 0:
            so_far = sites[: move + 1]
            found = find_peaks(game, so_far, FEW_DIRECTIONS, 3e-3, work, peaks, shares, NONE)
            for index in range(found):
                best = index if shares[index] > shares[best] else best
        sites[move] = peaks[best]
