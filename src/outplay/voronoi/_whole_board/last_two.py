"""The best lines for the last two moves: sample sites, then local climbs from the best."""

import math
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.jit import inner_kernel, lean_kernel
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.last_move import NONE, WINDOW, separation
from outplay.voronoi._whole_board.lines import (
    Lines,
    aim_at,
    appeal,
    carried,
    carry,
    drift,
    has_hopped,
    is_outclassed,
    stepped,
)
from outplay.voronoi._whole_board.payoffs import Game, holding, length
from outplay.voronoi._whole_board.trust_region import Workspace, answer, copy_line, polish

SCAN_PENALTY = 3.0
_LENIENT, _STRICT = 5.0, 40.0  # The penalties for reaching an aim, and for keeping it.
_PROBE = 0.011  # A shorter step from the aim only measures a slope, and seeks nothing new.
_ALIKE = 0.04  # Two aims near one site are one, if the mover's shares are this close.


class Starts(NamedTuple):
    """Sample `sites`, each with an `answer` to aim for, the `share` that leaves, and its merit."""

    sites: Points
    answers: Points
    shares: Floats
    merits: Floats


def empty_starts(count: int) -> Starts:
    sites, answers = np.zeros((2, count), np.complex128)
    return Starts(sites, answers, np.zeros(count), np.zeros(count))


@inner_kernel
def _prune(game: Game, out: Lines, count: int, most: int) -> int:
    """Sort the lines by merit, and keep the `most` best that differ and one that holds."""
    move, kept, held, spare = len(game.owners) - 2, 0, -math.inf, len(out.shortfall) - 1
    for row in range(count):
        best, top = row, -math.inf
        for other in range(row, count):
            merit = appeal(game, out.totals, other, move) - 10 * out.shortfall[other]
            best, top = (other, merit) if merit > top else (best, top)
        for source, target in ((best, spare), (row, best), (spare, kept)):
            copy_line(out, source, out, target)
            out.shortfall[target] = out.shortfall[source]
        holds = out.shortfall[kept] == 0
        wanted = (kept < most and top > held - WINDOW) or (holds and held == -math.inf)
        for other in range(kept):
            apart = separation(out.sites[kept], move, out.sites[kept, move], out.sites[other, move])
            apart += length(out.sites[kept, move + 1] - out.sites[other, move + 1])
            wanted &= apart > 0.02 or (holds and out.shortfall[other] > 0)
        if wanted:
            kept, held = kept + 1, max(held, top) if holds else held
    return kept


@inner_kernel
def _scan(
    game: Game, space: Workspace, points: Points, directions: int, held: float, starts: Starts
) -> int:
    """List the `starts` at `points` that come near the share `held`; give their number."""
    sites, move, listed = space.sites, len(space.sites) - 2, 0
    for point in points:
        site = sites[move] = stepped(game, sites, move, point, 0j)
        if holding(game, sites, move + 1, space.work)[0] < held - WINDOW:  # It can only shrink.
            continue
        found = answer(game, space, site, NONE, directions, 1e-3)
        for row in range(found):
            aim, shortfall = aim_at(game, space.there, found, move, row, space.strict)
            share = space.there.totals[row, game.owners[move]]
            merit = share - SCAN_PENALTY * shortfall
            if aim == row and merit > held - 3 * WINDOW and listed < len(starts.sites):
                starts.sites[listed], starts.answers[listed] = (
                    site,
                    space.there.sites[row, move + 1],
                )
                starts.shares[listed], starts.merits[listed] = share, merit
                listed += 1
    return listed


@inner_kernel
def _bring_forward(starts: Starts, place: int, listed: int) -> None:
    """Swap the best of the starts from `place` on into that place."""
    best = place
    for index in range(place, listed):
        best = index if starts.merits[index] > starts.merits[best] else best
    for points in (starts.sites, starts.answers):
        points[place], points[best] = points[best], points[place]
    for numbers in (starts.shares, starts.merits):
        numbers[place], numbers[best] = numbers[best], numbers[place]


@inner_kernel
def _is_summit(starts: Starts, place: int, earlier: Points, spacing: float) -> bool:
    """Whether no better start, listed before `place`, is a neighbour with the same aim."""
    site, reach = starts.sites[place], 1.4 * spacing
    holds = starts.merits[place] == starts.shares[place]
    for index in range(place - 1, -1, -1):
        alike = length(starts.sites[index] - site) < reach
        alike &= not holds or starts.merits[index] == starts.shares[index]
        alike &= abs(starts.shares[index] - starts.shares[place]) < _ALIKE
        alike &= length(starts.answers[index] - starts.answers[place]) < 0.1 + reach
        if alike and separation(earlier, len(earlier), site, starts.sites[index]) < reach:
            return False
    return True


@inner_kernel
def _held(game: Game, out: Lines, count: int) -> float:
    held, mover = 0.0, game.owners[len(game.owners) - 2]
    for row in range(count):
        held = max(held, out.totals[row, mover] if out.shortfall[row] == 0 else 0.0)
    return held


@inner_kernel
def _follow(
    game: Game,
    space: Workspace,
    hint: Points,
    tolerance: float,
    directions: int,
    out: Lines,
    place: int,
) -> int:
    """Polish the line of a nearby position in this one; give the next free row of `out`."""
    sites, guide, move = space.sites, space.guide, len(hint) - 2
    radius = min(2e-3 + 2 * drift(hint, sites[:move]), 0.1)
    guide[move] = carry(game, hint, sites, move)
    guide[move + 1] = carried(hint[move + 1], hint, guide, move + 1)
    return polish(game, space, _STRICT, radius, tolerance, directions, out, place)


@inner_kernel
def _is_listed(game: Game, answers: Lines, row: int, out: Lines, count: int) -> bool:
    move, line = len(game.owners) - 2, answers.sites[row]
    mover = game.owners[move]
    for other in range(count):
        alike = length(out.sites[other, move] - line[move]) < 0.25
        alike &= abs(out.totals[other, mover] - answers.totals[row, mover]) < _ALIKE
        if alike and separation(line, move + 1, line[move + 1], out.sites[other, move + 1]) < 0.2:
            return True
    return False


@inner_kernel
def _aim_higher(
    game: Game, space: Workspace, site: complex, directions: int, out: Lines, count: int
) -> bool:
    """Make the guide an answer to `site` that the last mover nearly makes, and that pays more."""
    move, there, held = len(space.sites) - 2, space.there, _held(game, out, count)
    found, most = answer(game, space, site, NONE, directions, 1e-3), held
    for row in range(found):
        aim, shortfall = aim_at(game, there, found, move, row, space.strict)
        merit = there.totals[row, game.owners[move]] - _LENIENT * shortfall - _ALIKE / 4
        if aim == row and merit > most and not _is_listed(game, there, row, out, count):
            space.guide[move], space.guide[move + 1], most = site, there.sites[row, move + 1], merit
    return most > held


def rows_needed(hints: int, climbs: int) -> int:
    """The room for `best_lines`: a climb gives up to two lines, and a hint up to two climbs."""
    return 4 * hints + 5 * climbs + 8


@lean_kernel
def best_lines(
    game: Game,
    space: Workspace,
    strict: Workspace,
    earlier: Points,
    hints: Lines,
    aim: int,
    reach: float,
    points: Points,
    starts: Starts,
    climbs: int,
    tolerance: float,
    directions: int,
    out: Lines,
) -> int:
    """Fill `out` with the best lines after the `earlier` sites; give their number.

    They come from the lines `hints` of nearby positions, and from the best of `points`: so many
    `climbs` from those whose aim holds, and as many from those whose aim does not yet. If a row of
    `hints` is named as the `aim`, those that cannot matter within `reach` are passed on as they
    are. A hint that turns into another line is climbed again in the `strict` space, as itself.
    """
    sites, guide, move, count = space.sites, space.guide, len(earlier), NONE
    for index in range(move):
        sites[index] = guide[index] = earlier[index]
    for row in range(len(hints.sites)):
        if 0 <= aim != row and is_outclassed(
            game, hints, row, earlier, _held(game, out, count), reach
        ):
            copy_line(hints, row, out, count)
            out.shortfall[count], count = hints.shortfall[row], count + 1
            continue
        place, fine = count, tolerance / 20 if row == aim else tolerance
        count = _follow(game, space, hints.sites[row], fine, directions, out, place)
        if count > place and hints.shortfall[row] > 0 == out.shortfall[place]:  # Too good, perhaps.
            count = _follow(game, space, hints.sites[row], fine, 3 * directions, out, place)
        moved = drift(hints.sites[row], earlier)
        if count > place and has_hopped(hints.totals[row], out.totals[place], move, moved):
            count = _follow(game, strict, hints.sites[row], fine, directions, out, count)
    listed = _scan(game, space, points, directions, _held(game, out, count), starts)
    spacing, safe, hopeful = math.sqrt(game.area / (len(points) + 1)), climbs, climbs
    for visited in range(listed):
        _bring_forward(starts, visited, listed)
        if starts.merits[visited] < _held(game, out, count) - WINDOW / 2 - spacing / 5:
            break
        holds = starts.merits[visited] == starts.shares[visited]
        if (safe if holds else hopeful) > 0 and _is_summit(starts, visited, earlier, spacing):
            guide[move], guide[move + 1] = starts.sites[visited], starts.answers[visited]
            penalty, radius = _STRICT if holds else _LENIENT, min(spacing / 2, 0.2)
            count = polish(game, space, penalty, radius, tolerance, directions, out, count)
            safe, hopeful = safe - holds, hopeful - (not holds)
        if safe == hopeful == 0:
            break
    most = max(min(len(hints.sites) + 2, 7), climbs + 3)
    count = _prune(game, out, count, most)
    explore = aim < 0 or drift(hints.sites[aim], earlier) > _PROBE
    for row in range(min(count, 2 + climbs // 2) if explore else 0):
        real = out.shortfall[row] == 0 and drift(out.sites[row], earlier) == 0
        if real and _aim_higher(game, space, out.sites[row, move], directions, out, count):
            count = polish(game, space, _LENIENT, 0.05, tolerance, directions, out, count)
    return _prune(game, out, count, most)
