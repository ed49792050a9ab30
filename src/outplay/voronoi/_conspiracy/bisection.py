"""Depth-first covering of placements by boxes in which the last player takes a given share.

Only one image of each placement under the board's symmetry is covered:

- disc: site 0 is farthest from the centre and on the positive x axis; the others are in
  falling order of y, and the first and last of those heights add up to 0 or more;
- square: the sites are in rising order of x, and their mean has x >= y >= 1/2;
- any other board: the sites are in rising order of x.

The boxes visited are written down in order, one mark each: the side that is halved (the lower
half comes first), `NOT_NEEDED`, or `NOT_NEEDED + m` for a box settled by the next m replies.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.voronoi._conspiracy import multistart
from outplay.voronoi._conspiracy.lower_bound import Domain
from outplay.voronoi._conspiracy.simplex import Program, mixed_share, solve_program
from outplay.voronoi._geometry.clipping import scaled
from outplay.voronoi._model.points import Points

NOT_NEEDED = 100
DEEPEST = 1024

_MARGIN = 2e-11  # Leaves room for the checker's outward rounding.
_TIE_WIDTH = 1 / 64
_NARROWEST = 2.0**-26
_STALE, _STALE_IF_POOR = 8, 3  # Halvings after which a pool is restarted.


class Goal(NamedTuple):
    """Every box must give `share`. Boxes that do not give `beaten` may hold a tie, and are noted.

    The search gives up at a box under `stall_width` wide whose very centre seems to give less.
    """

    share: float
    beaten: float
    stall_width: float
    square: bool


class Stack(NamedTuple):
    """The boxes still to cover, the next one last, each with the replies that it inherits."""

    boxes: Points
    pools: Floats
    counts: Ints
    ages: Ints  # Halvings since the pool was last restarted.


class Transcript(NamedTuple):
    marks: NDArray[np.uint8]
    replies: NDArray[np.float32]  # Rows of anchor, code x, code y, weight.
    ties: Points


@inlined_kernel
def _squared_least(centre: complex, half: complex) -> float:
    return max(abs(centre.real) - half.real, 0.0) ** 2 + max(abs(centre.imag) - half.imag, 0.0) ** 2


@inlined_kernel
def _needed(domain: Domain, box: Points, square: bool) -> bool:
    """Whether the box may hold a placement on the board in the standard position."""
    sites = box.shape[1]
    if domain.disc:
        radius, ceiling = (box[0, 0] + box[1, 0]).real, 1.0
        for site in range(1, sites):
            ceiling = min(ceiling, (box[0, site] + box[1, site]).imag)
            if (box[0, site] - box[1, site]).imag > ceiling:
                return False
            if _squared_least(box[0, site], box[1, site]) > radius * radius + _MARGIN:
                return False
        return sites == 1 or bool((box[0, 1] + box[1, 1]).imag + ceiling >= 0)
    floor, total, spread = -np.inf, 0j, 0j
    for site in range(sites):
        floor = max(floor, (box[0, site] - box[1, site]).real)
        if (box[0, site] + box[1, site]).real < floor:
            return False
        if not square and multistart.is_surely(domain, box[0, site], box[1, site], False):
            return False
        total, spread = total + box[0, site], spread + box[1, site]
    high = total + spread
    return not square or (
        min(high.real, high.imag) >= sites / 2 and high.real >= (total - spread).imag
    )


@lean_kernel
def _settle(
    domain: Domain, box: Points, pool: Floats, count: int, enough: float, program: Program
) -> tuple[float, int]:
    """What the best mixture found takes in the box, and how many replies it was drawn from."""
    first, best = 0, -np.inf
    if not count:
        return best, 0
    for slot in range(count):
        least = multistart.evaluate(domain, box, pool[slot], program, slot)
        program.weights[slot] = 0.0
        if least >= enough:
            program.weights[slot] = 1.0
            return least, slot + 1
        if least > best:
            first, best = slot, least
    step = multistart.rounding_step(domain, box) / 4
    solve_program(program, count, first, enough + step * step)
    for slot in range(count):
        program.weights[slot] = np.rint(program.weights[slot] / step) * step
    return mixed_share(program, count), count


@inlined_kernel
def _side_to_halve(box: Points, pool: Floats, count: int, program: Program, scale: float) -> int:
    """The widest side, counting more those of the sites on which the mixture depends.

    The factors were found by trial. They change only the size of a proof.
    """
    best, most, widest = 0, -1.0, multistart.widest(box)
    for side in range(2 * box.shape[1]):
        half = box[1, side // 2]
        width, other = (half.imag, half.real) if side % 2 else (half.real, half.imag)
        if width <= widest / 64:
            continue
        net, influence = 0.0, 1 + 0.3 * (side % 2)
        for slot in range(count):
            slope = program.slopes[slot, side] * scale / width
            crosswise = program.slopes[slot, side ^ 1] * scale / (other + 1e-300)
            anchored = pool[slot, multistart.ANCHOR] == side // 2
            net += program.weights[slot] * slope
            influence += program.weights[slot] * (5 * abs(slope) + 4 * abs(crosswise))
            influence += program.weights[slot] * 3 * anchored
        merit = width * (influence + 3 * abs(net))
        if merit > most:
            best, most = side, merit
    return best


@inlined_kernel
def _best_value(program: Program, count: int) -> float:
    best = 0.0
    for slot in range(count):
        best = max(best, program.values[slot])
    return best


@inlined_kernel
def _pass_on_pool(stack: Stack, top: int, width: float, program: Program) -> None:
    """Leave both halves of the top box the replies that may yet be of use, the best first."""
    pool, child, count, kept = stack.pools[top], stack.pools[top + 1], stack.counts[top], 0
    useful = _best_value(program, count) - 8 * width * width
    for _ in range(count):
        chosen = 0
        for slot in range(count):
            chosen = slot if program.values[slot] > program.values[chosen] else chosen
        reach = program.values[chosen]
        for side in range(len(program.worst)):
            reach += 2 * abs(program.slopes[chosen, side])
        if reach >= useful or program.weights[chosen] > 0:
            multistart.copy_reply(pool[chosen], child[kept])
            kept += 1
        program.values[chosen] = -np.inf
    for slot in range(kept):
        multistart.copy_reply(child[slot], pool[slot])
    stack.counts[top] = stack.counts[top + 1] = kept
    stack.ages[top] = stack.ages[top + 1] = stack.ages[top] + 1


@inlined_kernel
def _halve(box: Points, side: int, lower: Points) -> None:
    """Make `box` its upper half, and put the other in `lower`."""
    site, half = side // 2, box[1, side // 2]
    step = complex(0, half.imag / 2) if side % 2 else complex(half.real / 2, 0)
    box[1, site] -= step
    _shrink(box, 1.0, lower)
    box[0, site] += step
    lower[0, site] -= step


@inlined_kernel
def _shrink(box: Points, factor: float, out: Points) -> None:
    for site in range(box.shape[1]):
        out[0, site], out[1, site] = box[0, site], scaled(box[1, site], factor)


@inlined_kernel
def _write_mixture(
    pool: Floats, count: int, program: Program, transcript: Transcript, row: int
) -> int:
    """Write the replies that have weight, from `row` on; give how many there are."""
    written = 0
    for slot in range(count):
        if program.weights[slot] > 0:
            for column in range(3):
                transcript.replies[row + written, column] = pool[slot, column]
            transcript.replies[row + written, 3] = program.weights[slot]
            written += 1
    return written


@inlined_kernel
def _note_tie(box: Points, apart: float, ties: Points, count: int) -> int:
    """Add the box's centre to `ties` unless one is near it already; give the new count."""
    for index in range(count):
        gap = 0.0
        for site in range(box.shape[1]):
            gap = max(gap, abs(ties[index, site] - box[0, site]))
        if gap < apart:
            return count
    for site in range(box.shape[1] if count < len(ties) else 0):
        ties[count, site] = box[0, site]
    return min(count + 1, len(ties))


@lean_kernel
def cover(
    domain: Domain,
    goal: Goal,
    stack: Stack,
    top: int,
    seeds: Floats,
    program: Program,
    transcript: Transcript,
) -> tuple[int, int, int, int, bool]:
    """Cover boxes from `top` down, until `transcript.marks` is full.

    Gives the new top, the marks, replies and ties written, and whether it gave up at the top box.
    """
    marks = replies = ties = 0
    while top >= 0 and marks < len(transcript.marks):
        box, pool, count = stack.boxes[top], stack.pools[top], stack.counts[top]
        if not _needed(domain, box, goal.square):
            transcript.marks[marks], marks, top = NOT_NEEDED, marks + 1, top - 1
            continue
        width, enough = multistart.widest(box) / domain.scale, goal.beaten + _MARGIN
        accepted = goal.share + _MARGIN if width <= _TIE_WIDTH else enough
        share, used = _settle(domain, box, pool, count, enough, program)
        patience = _STALE_IF_POOR if _best_value(program, used) < goal.share else _STALE
        if share < accepted and (not count or stack.ages[top] >= patience):
            smaller, turn = stack.boxes[top + 1], 0.618034 * (marks % 64)
            steps = 2 if width > _TIE_WIDTH else 12
            _shrink(box, 0.7, smaller)
            count = multistart.restart(domain, smaller, pool, count, turn, steps, seeds, program)
            stack.counts[top], stack.ages[top] = count, 0
            share, used = _settle(domain, box, pool, count, enough, program)
            short = _best_value(program, used) < goal.share - 40 * width * width
            exhausted = width < _NARROWEST or top > DEEPEST - 16
            stalled = exhausted or (short and width < goal.stall_width)
            if share < accepted and stalled:
                return top, marks, replies, ties, True
        if share >= accepted:
            written = _write_mixture(pool, used, program, transcript, replies)
            if share < enough:
                ties = _note_tie(box, 4 * _TIE_WIDTH * domain.scale, transcript.ties, ties)
            transcript.marks[marks], replies = NOT_NEEDED + written, replies + written
            marks, top = marks + 1, top - 1
            continue
        for slot in range(count):
            if program.weights[slot] > 0:
                multistart.ascend(domain, box, pool[slot], 2, program)
        side = _side_to_halve(box, pool, count, program, domain.scale)
        _pass_on_pool(stack, top, width, program)
        _halve(box, side, stack.boxes[top + 1])
        transcript.marks[marks], marks, top = side, marks + 1, top + 1
    return top, marks, replies, ties, False
