"""Lines of play, and what a move is worth given the next player's answers to it.

A mover's share jumps where the next player changes its answer. So each answer is valued as if it
were chosen, less a penalty on how far it is from being chosen. That exact penalty is continuous,
and leads a search to the jump, and into regions too narrow for any sample to hit.
"""

import math
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inlined_kernel, inner_kernel, lean_kernel
from outplay.voronoi._geometry.clipping import scaled
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.last_move import separation, turned
from outplay.voronoi._whole_board.payoffs import Game, length, nearest, onto_board

GAP = 1e-4
"""How near any mover but the last stands to a site that it is right next to."""
HOLDS = 2e-6
"""A line holds if its shortfall is no more than this."""
SAME = 1e-4
"""An answer hurts a player if it leaves that player more than this much less."""

_SPITE = (1.5e-4, 6e-4, 1.5e-3, 3e-3)  # By the number of moves that follow.
_NEARLY_HOLDS = 4e-5
_UPSET = 5e-3  # Lines differ for an earlier player if its totals are this far apart.
_CARRIED = 0.15
_LEAST_ARM = 0.3


class Lines(NamedTuple):
    """Whole games, one to a row: the `sites` in order and each player's total.

    `shortfall` is how much later players would gain by leaving the line.
    """

    sites: Points
    totals: Floats
    shortfall: Floats


def empty_lines(game: Game, count: int) -> Lines:
    sites = np.zeros((count, len(game.owners)), np.complex128)
    return Lines(sites, np.zeros((count, game.players)), np.zeros(count))


@lean_kernel
def appeal(game: Game, totals: Floats, row: int, move: int) -> float:
    """What a line is worth to the player of `move`: its share, less a trace of earlier movers'.

    So a tie goes against the player who moved before, who must then keep a margin from each jump.
    """
    worth = totals[row, game.owners[move]]
    spite = _SPITE[min(len(game.owners) - 1 - move, len(_SPITE) - 1)]
    for earlier in range(move - 1, max(move - game.players, -1), -1):
        worth -= spite * totals[row, game.owners[earlier]]
        spite /= 2
    return worth  # type: ignore[no-any-return]


@inner_kernel
def _upset(one: Floats, other: Floats, move: int) -> float:
    """The most that the totals of two lines differ for anyone who moved before `move`."""
    most = 0.0
    for player in range(min(move, len(one))):
        most = max(most, abs(one[player] - other[player]))
    return most


@inner_kernel
def will_do(game: Game, totals: Floats, move: int, aim: int, other: int, strict: bool) -> bool:
    """Whether the `other` answer is as good as the `aim`; if `strict`, the same to those before."""
    mover = game.owners[move]
    harmless = totals[other, mover] >= totals[aim, mover] - SAME
    return harmless and not (strict and _upset(totals[aim], totals[other], move) > _UPSET)


@lean_kernel
def aim_at(
    game: Game, answers: Lines, count: int, move: int, row: int, strict: bool
) -> tuple[int, float]:
    """The answer `row` to `move`, or a likelier one that will do; and its shortfall."""
    totals, wanted = answers.totals, row
    own = appeal(game, totals, row, move + 1)
    for other in range(count):
        if answers.shortfall[other] <= HOLDS and will_do(game, totals, move, wanted, other, strict):
            worth = appeal(game, totals, other, move + 1)
            row, own = (other, worth) if worth > own else (row, own)
    shortfall = answers.shortfall[row]
    for other in range(count):
        lead = appeal(game, totals, other, move + 1) - own
        if answers.shortfall[other] > HOLDS:
            lead = min(lead, _NEARLY_HOLDS - answers.shortfall[other])
        shortfall += max(lead, 0.0)
    return row, shortfall


@lean_kernel
def real_answer(game: Game, answers: Lines, count: int, move: int) -> int:
    """The row of the answer to `move` that the next player really makes."""
    chosen, most = 0, -math.inf
    for row in range(count):
        worth = appeal(game, answers.totals, row, move + 1)
        if worth > most and answers.shortfall[row] <= HOLDS:
            chosen, most = row, worth
    return chosen


@lean_kernel
def stepped(game: Game, sites: Points, move: int, site: complex, step: complex) -> complex:
    """A legal site for `move`, a `step` from `site`: away from the nearest site, and around it."""
    if move == 0:
        return onto_board(game, site + step)
    anchor = sites[nearest(sites, move, site)]
    offset = site - anchor if site != anchor else complex(GAP, 0)
    distance = length(offset)
    moved = turned(offset, max(distance + step.real, GAP), step.imag / max(distance, _LEAST_ARM))
    point = onto_board(game, anchor + moved)
    for sample in game.samples:  # At the edge, it may have been pushed onto a site.
        if length(point - sites[nearest(sites, move, point)]) >= GAP / 2:
            break
        point = onto_board(game, point + scaled(sample - point, 2 * GAP / length(sample - point)))
    return point


@inlined_kernel
def carried(site: complex, before: Points, after: Points, count: int) -> complex:
    """A guess at `site` once the first `count` sites have moved: it keeps beside a near one."""
    anchor = nearest(before, count, site)
    if count == 0 or length(site - before[anchor]) > _CARRIED:
        return site
    return after[anchor] + (site - before[anchor])  # type: ignore[no-any-return]


@lean_kernel
def carry(game: Game, before: Points, after: Points, move: int) -> complex:
    """A legal guess at `move` of the line `before`, when the earlier sites are those `after`."""
    return stepped(game, after, move, carried(before[move], before, after, move), 0j)


@inner_kernel
def _unlike(guide: Points, line: Points, move: int) -> float:
    """How far the sites after `move` are from where the line `guide` would put them."""
    apart = 0.0
    for later in range(move + 1, len(guide)):
        apart += separation(line, later, carried(guide[later], guide, line, later), line[later])
    return apart


@lean_kernel
def pursue(
    game: Game, answers: Lines, count: int, move: int, guide: Points, strict: bool
) -> tuple[int, float]:
    """As `aim_at`, for the answer that is most like the one in the line `guide`."""
    chosen, least = 0, math.inf
    for row in range(count):
        apart = 10 * answers.shortfall[row] + _unlike(guide, answers.sites[row], move)
        if apart < least:
            chosen, least = row, apart
    return aim_at(game, answers, count, move, chosen, strict)


@lean_kernel
def correspond(
    game: Game,
    before: Points,
    after: Lines,
    move: int,
    aim: int,
    strict: bool,
    rows: Ints,
    levels: Floats,
) -> None:
    """Give each answer `before` its row in those `after`, or -1; and each of those its level.

    A level above 0 keeps the next player from the answer `aim`. It is -1 where nothing is known.
    """
    for old in range(len(rows)):
        rows[old] = -1
    own = appeal(game, after.totals, aim, move + 1)
    for row in range(len(levels)):
        line, shortfall = after.sites[row], after.shortfall[row]
        lead = appeal(game, after.totals, row, move + 1) - own
        levels[row] = min(lead, _NEARLY_HOLDS - shortfall) if shortfall > HOLDS else lead
        followed = line[move] == after.sites[aim, move]
        if row == aim:
            levels[row] = shortfall if shortfall > HOLDS else -1.0
        elif not followed or will_do(game, after.totals, move, aim, row, strict):
            levels[row] = -1.0
        chosen, least = 0, math.inf
        for old in range(len(rows)):
            apart = _unlike(before[old], line, move)
            if apart < least:
                chosen, least = old, apart
        rival = rows[chosen]
        if rival < 0 or least < _unlike(before[chosen], after.sites[rival], move):
            rows[chosen] = row


@lean_kernel
def drift(line: Points, earlier: Points) -> float:
    """How far the `earlier` sites are from those of a `line`."""
    most = 0.0
    for move in range(len(earlier)):
        most = max(most, separation(earlier, move, earlier[move], line[move]))
    return most


@lean_kernel
def has_hopped(hint: Floats, found: Floats, move: int, moved: float) -> bool:
    """Whether a line that was followed has turned into another, to judge by their totals."""
    return _upset(hint, found, move) > 2 * _UPSET + 0.6 * moved


@lean_kernel
def is_outclassed(
    game: Game, lines: Lines, row: int, earlier: Points, held: float, reach: float
) -> bool:
    """Whether a nearby line is too poor, or too far from holding, to matter within `reach`."""
    moved = drift(lines.sites[row], earlier) + reach
    poor = lines.totals[row, game.owners[len(earlier)]] < held - 2e-3 - 0.7 * moved
    return bool(poor or (held > 0 and lines.shortfall[row] > 5e-4 + 0.4 * moved))
