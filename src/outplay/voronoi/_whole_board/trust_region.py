"""A local best for the last mover but one, by sequential linear programming.

Its problem is smooth but for constraints: the last mover must like the answer aimed for at least as
well as each other peak. Every step solves a linear model of that within a trust region.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.jit import inner_kernel
from outplay.voronoi._geometry.clipping import dot, scaled, scratch
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.last_move import (
    NONE,
    WINDOW,
    climb,
    find_peaks,
    keep_peak,
    separation,
)
from outplay.voronoi._whole_board.lines import (
    GAP,
    HOLDS,
    Lines,
    appeal,
    carried,
    empty_lines,
    pursue,
    real_answer,
    stepped,
    will_do,
)
from outplay.voronoi._whole_board.payoffs import Game, add_up, holding, length, nearest
from outplay.voronoi._whole_board.steps import (
    FIRST_INVERSE,
    Constraints,
    best_step,
    bfgs,
    correction,
    excess,
    next_radius,
    times,
)

_PEAKS = 12
_FLAT = 1e-6
_CLOSE = 0.024  # During a climb, peaks further than this below the best are not followed.
_NUDGE = 1e-4
_WIDE_NUDGE = 5e-4
_LONG_STEP = 0.04  # After a longer one, the peaks are sought afresh.


class Workspace(NamedTuple):
    """Room for one thread. `here` holds the answers to the site so far, `there` to a trial."""

    work: Points
    sites: Points
    peaks: Points
    shares: Floats
    here: Lines
    there: Lines
    guide: Points  # The line aimed for.
    constraints: Constraints
    strict: bool  # Whether the aim must stay the same to those who moved before.


def workspace(game: Game) -> Workspace:
    moves = len(game.owners)
    return Workspace(
        work=scratch(len(game.path), moves),
        sites=np.zeros(moves, np.complex128),
        peaks=np.zeros(_PEAKS, np.complex128),
        shares=np.zeros(_PEAKS),
        here=empty_lines(game, 2 * _PEAKS),
        there=empty_lines(game, 2 * _PEAKS),
        guide=np.zeros(moves, np.complex128),
        constraints=Constraints(np.zeros(_PEAKS + 1), np.zeros(_PEAKS + 1, np.complex128)),
        strict=False,
    )


@inner_kernel
def copy_line(source: Lines, row: int, target: Lines, place: int) -> None:
    for move in range(source.sites.shape[1]):
        target.sites[place, move] = source.sites[row, move]
    for player in range(source.totals.shape[1]):
        target.totals[place, player] = source.totals[row, player]


@inner_kernel
def answer(
    game: Game, space: Workspace, site: complex, known: int, directions: int, flat: float
) -> int:
    """Put the answers to `site` in `there`: those `known` here, and any new in `directions`."""
    sites, last, found = space.sites, len(space.sites) - 1, NONE
    sites[last - 1] = site
    for row in range(known):
        start = carried(space.here.sites[row, last], space.here.sites[row], sites, last)
        share = climb(game, sites, start, flat, space.work)
        found = keep_peak(sites, share, space.peaks, space.shares, found)
    if directions:
        peaks, shares = space.peaks, space.shares
        found = find_peaks(game, sites, directions, flat, space.work, peaks, shares, found)
    best, kept = 0.0, 0
    for index in range(found):
        best = max(best, space.shares[index])
    for index in range(found):
        if space.shares[index] >= best - (_CLOSE if flat == _FLAT else WINDOW):
            sites[last] = space.peaks[index]
            for move in range(last + 1):
                space.there.sites[kept, move] = sites[move]
            add_up(game, sites, space.work, space.there.totals[kept])
            kept += 1
    return kept


@inner_kernel
def _linearise(game: Game, space: Workspace, count: int, aim: int) -> tuple[int, complex]:
    """Fill in the constraints about the site here; give their number and the mover's slope.

    A peak's height changes, to first order, as if the peak stayed put. Only the aim is re-climbed.
    """
    sites, here, last = space.sites, space.here, len(space.sites) - 1
    site, mover, slope = here.sites[aim, last - 1], game.owners[last - 1], 0j
    levels, normals = space.constraints
    for row in range(count):
        normals[row] = 0j
    for axis in (1 + 0j, 1j):
        sites[last - 1] = stepped(game, sites, last - 1, site, scaled(axis, _NUDGE))
        for row in range(count):
            sites[last] = carried(here.sites[row, last], here.sites[row], sites, last)
            rise = holding(game, sites, last + 1, space.work)[0]
            normals[row] += scaled(axis, (rise - here.totals[row, game.owners[last]]) / _NUDGE)
        sites[last - 1] = stepped(game, sites, last - 1, site, scaled(axis, _WIDE_NUDGE))
        start = carried(here.sites[aim, last], here.sites[aim], sites, last)
        climb(game, sites, start, _FLAT / 10, space.work)
        add_up(game, sites, space.work, space.there.totals[0])
        rate = (space.there.totals[0, mover] - here.totals[aim, mover]) / _WIDE_NUDGE
        slope += scaled(axis, rate) if abs(rate) < 5 else 0j  # Or the peak has vanished.
    own, own_normal, listed = appeal(game, here.totals, aim, last), normals[aim], 0
    for row in range(count):
        if not will_do(game, here.totals, last - 1, aim, row, space.strict):
            levels[listed] = appeal(game, here.totals, row, last) - own
            normals[listed] = normals[row] - own_normal
            listed += 1
    if last > 1:
        levels[listed] = GAP - length(site - sites[nearest(sites, last - 1, site)])
        normals[listed] = -1 + 0j
        listed += 1
    return listed, slope


@inner_kernel
def _accept(game: Game, space: Workspace, count: int) -> tuple[int, float]:
    """Make the answers there those here; give the row aimed for, and its shortfall."""
    for row in range(count):
        copy_line(space.there, row, space.here, row)
    aim, shortfall = pursue(
        game, space.here, count, len(space.sites) - 2, space.guide, space.strict
    )
    for move in range(len(space.guide)):
        space.guide[move] = space.here.sites[aim, move]
    return aim, shortfall


@inner_kernel
def _try(
    game: Game, space: Workspace, count: int, step: complex, directions: int
) -> tuple[int, float, float]:
    """Answer a `step` from here: the number of answers, and the aim's share and shortfall."""
    move = len(space.sites) - 2
    site = stepped(game, space.sites, move, space.guide[move], step)
    afresh = length(step) > _LONG_STEP
    found = answer(game, space, site, count, directions if afresh else NONE, _FLAT)
    if found < count and not afresh:
        found = answer(game, space, site, count, directions, _FLAT)
    aim, shortfall = pursue(game, space.there, found, move, space.guide, space.strict)
    return found, space.there.totals[aim, game.owners[move]] if found else -1.0, shortfall


@inner_kernel
def _ascend(
    game: Game,
    space: Workspace,
    count: int,
    penalty: float,
    radius: float,
    tolerance: float,
    directions: int,
) -> tuple[int, float]:
    """Climb from the site whose `count` answers are there; give their number and its merit."""
    move, constraints = len(space.sites) - 2, space.constraints
    mover, inverse, taken = game.owners[move], FIRST_INVERSE, 0j
    aim, shortfall = _accept(game, space, count)
    merit, fresh, listed, slope = (
        space.here.totals[aim, mover] - penalty * shortfall,
        True,
        NONE,
        0j,
    )
    for _ in range(50):
        if fresh:
            before = slope
            listed, slope = _linearise(game, space, count, aim)
            inverse = bfgs(inverse, taken, before - slope) if taken != 0 else inverse
        step, broken = times(inverse, slope), excess(constraints, listed, 0j)
        step = scaled(step, min(1.0, radius / length(step)))
        free = broken == 0 and excess(constraints, listed, step) == 0
        if not free:
            step = best_step(constraints, listed, slope, penalty, radius)
        hope = dot(slope, step) + penalty * (broken - excess(constraints, listed, step))
        if not hope > (1e-7 if broken > HOLDS / 2 else 4e-3 * tolerance) or radius < (
            tolerance / 20 if broken else max(tolerance / 20, 2e-5)
        ):
            break
        found, share, shortfall = _try(game, space, count, step, directions)
        if shortfall > 0 and share - penalty * shortfall < merit + hope / 2:
            back = correction(constraints, listed, step, shortfall)
            if length(back) < length(step) / 2:
                found, share, shortfall = _try(game, space, count, step + back, directions)
        gain = share - penalty * shortfall - merit
        fresh, taken = gain > 0, step if free and gain > 0 else 0j
        radius = next_radius(radius, length(step), hope, gain)
        if not fresh and shortfall > length(step):  # The trial has met a peak unknown here.
            for row in range(found):
                copy_line(space.there, row, space.here, count + row)
            found, fresh = answer(game, space, space.guide[move], count + found, NONE, _FLAT), True
        if fresh and found:
            count, (aim, shortfall) = found, _accept(game, space, found)
            merit = space.here.totals[aim, mover] - penalty * shortfall
    return count, merit


@inner_kernel
def polish(
    game: Game,
    space: Workspace,
    penalty: float,
    radius: float,
    tolerance: float,
    directions: int,
    out: Lines,
    place: int,
) -> int:
    """Put in `out` the line at the local best near the guide; give the next free row.

    Where the aim proves out of reach, that line is kept with its shortfall, and one that holds
    is added after it.
    """
    move = len(space.sites) - 2
    for index in range(move + 2):
        space.here.sites[0, index] = space.guide[index]
    count = answer(game, space, space.guide[move], NONE + 1, directions, _FLAT)
    aim, shortfall = NONE, 0.0
    for _ in range(5):
        if count == 0:
            return place
        start = space.guide[move]
        count, merit = _ascend(game, space, count, penalty, radius, tolerance, directions)
        afresh = separation(space.sites, move, start, space.guide[move]) > _LONG_STEP / 4
        count = answer(game, space, space.guide[move], count, directions if afresh else NONE, _FLAT)
        aim, shortfall = pursue(game, space.there, count, move, space.guide, space.strict)
        if abs(space.there.totals[aim, game.owners[move]] - penalty * shortfall - merit) < 1e-5:
            if shortfall <= HOLDS or penalty > 100 or (shortfall > 3e-3 and penalty > 10):
                break
            penalty *= 8
        radius = min(max(20 * shortfall, 3 * tolerance), 0.05)
    if count == 0:
        return place
    if shortfall > HOLDS:
        copy_line(space.there, aim, out, place)
        out.shortfall[place], place = shortfall, place + 1
        aim = real_answer(game, space.there, count, move)
    copy_line(space.there, aim, out, place)
    out.shortfall[place] = 0.0
    return place + 1
