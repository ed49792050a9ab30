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
from outplay.voronoi._conspiracy import multistart as pools
from outplay.voronoi._conspiracy.lower_bound import Arena
from outplay.voronoi._conspiracy.simplex import Mixer, mix, mixed_share
from outplay.voronoi._geometry.clipping import scaled
from outplay.voronoi._model.points import Points

NOT_NEEDED = 100
DEEPEST = 1024

_MARGIN = 2e-11  # Leaves room for the checker's outward rounding.
_TIE_WIDTH = 1 / 64
_NARROWEST = 2.0**-26
_STALE, _STALE_IF_POOR = 8, 3  # Halvings after which a pool is reseeded.


class Goal(NamedTuple):
    """Every box must give `share`. Boxes that do not give `beaten` may hold a tie, and are noted.

    The search gives up at a box under `doubt` wide whose very centre seems to give less.
    """

    share: float
    beaten: float
    doubt: float
    square: bool


class Stack(NamedTuple):
    """The boxes still to cover, the next one last, each with the replies that it inherits."""

    boxes: Points
    pools: Floats
    counts: Ints
    ages: Ints  # Halvings since the pool was reseeded.


class Record(NamedTuple):
    marks: NDArray[np.uint8]
    replies: NDArray[np.float32]  # Rows of anchor, code x, code y, weight.
    ties: Points


@inlined_kernel
def _squared_least(centre: complex, half: complex) -> float:
    return max(abs(centre.real) - half.real, 0.0) ** 2 + max(abs(centre.imag) - half.imag, 0.0) ** 2


@inlined_kernel
def _needed(arena: Arena, box: Points, square: bool) -> bool:
    """Whether the box may hold a placement on the board in the standard position."""
    sites = box.shape[1]
    if arena.disc:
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
        if not square and pools.is_surely(arena, box[0, site], box[1, site], False):
            return False
        total, spread = total + box[0, site], spread + box[1, site]
    high = total + spread
    return not square or (
        min(high.real, high.imag) >= sites / 2 and high.real >= (total - spread).imag
    )


@lean_kernel
def _settle(
    arena: Arena, box: Points, pool: Floats, count: int, enough: float, mixer: Mixer
) -> tuple[float, int]:
    """What the best mixture found takes in the box, and how many replies it was drawn from."""
    first, best = 0, -np.inf
    if not count:
        return best, 0
    for slot in range(count):
        least = pools.appraise(arena, box, pool[slot], mixer, slot)
        mixer.weights[slot] = 0.0
        if least >= enough:
            mixer.weights[slot] = 1.0
            return least, slot + 1
        if least > best:
            first, best = slot, least
    step = pools.grain(arena, box) / 4
    mix(mixer, count, first, enough + step * step)
    for slot in range(count):
        mixer.weights[slot] = np.rint(mixer.weights[slot] / step) * step
    return mixed_share(mixer, count), count


@inlined_kernel
def _side_to_halve(box: Points, pool: Floats, count: int, mixer: Mixer, scale: float) -> int:
    """The widest side, counting more those of the sites on which the mixture depends.

    The factors were found by trial. They change only the size of a proof.
    """
    best, most, widest = 0, -1.0, pools.widest(box)
    for side in range(2 * box.shape[1]):
        half = box[1, side // 2]
        width, other = (half.imag, half.real) if side % 2 else (half.real, half.imag)
        if width <= widest / 64:
            continue
        net, influence = 0.0, 1 + 0.3 * (side % 2)
        for slot in range(count):
            slope = mixer.slopes[slot, side] * scale / width
            crosswise = mixer.slopes[slot, side ^ 1] * scale / (other + 1e-300)
            anchored = pool[slot, pools.ANCHOR] == side // 2
            net += mixer.weights[slot] * slope
            influence += mixer.weights[slot] * (5 * abs(slope) + 4 * abs(crosswise))
            influence += mixer.weights[slot] * 3 * anchored
        merit = width * (influence + 3 * abs(net))
        if merit > most:
            best, most = side, merit
    return best


@inlined_kernel
def _best_value(mixer: Mixer, count: int) -> float:
    best = 0.0
    for slot in range(count):
        best = max(best, mixer.values[slot])
    return best


@inlined_kernel
def _bequeath(stack: Stack, top: int, width: float, mixer: Mixer) -> None:
    """Leave both halves of the top box the replies that may yet be of use, the best first."""
    pool, heir, count, kept = stack.pools[top], stack.pools[top + 1], stack.counts[top], 0
    useful = _best_value(mixer, count) - 8 * width * width
    for _ in range(count):
        chosen = 0
        for slot in range(count):
            chosen = slot if mixer.values[slot] > mixer.values[chosen] else chosen
        hope = mixer.values[chosen]
        for side in range(len(mixer.worst)):
            hope += 2 * abs(mixer.slopes[chosen, side])
        if hope >= useful or mixer.weights[chosen] > 0:
            pools.copy_reply(pool[chosen], heir[kept])
            kept += 1
        mixer.values[chosen] = -np.inf
    for slot in range(kept):
        pools.copy_reply(heir[slot], pool[slot])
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
def _write_mixture(pool: Floats, count: int, mixer: Mixer, record: Record, row: int) -> int:
    """Write the replies that have weight, from `row` on; give how many there are."""
    written = 0
    for slot in range(count):
        if mixer.weights[slot] > 0:
            for column in range(3):
                record.replies[row + written, column] = pool[slot, column]
            record.replies[row + written, 3] = mixer.weights[slot]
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
    arena: Arena, goal: Goal, stack: Stack, top: int, seeds: Floats, mixer: Mixer, record: Record
) -> tuple[int, int, int, int, bool]:
    """Cover boxes from `top` down, until `record.marks` is full.

    Gives the new top, the marks, replies and ties written, and whether it gave up at the top box.
    """
    marks = replies = ties = 0
    while top >= 0 and marks < len(record.marks):
        box, pool, count = stack.boxes[top], stack.pools[top], stack.counts[top]
        if not _needed(arena, box, goal.square):
            record.marks[marks], marks, top = NOT_NEEDED, marks + 1, top - 1
            continue
        width, enough = pools.widest(box) / arena.scale, goal.beaten + _MARGIN
        accepted = goal.share + _MARGIN if width <= _TIE_WIDTH else enough
        share, used = _settle(arena, box, pool, count, enough, mixer)
        patience = _STALE_IF_POOR if _best_value(mixer, used) < goal.share else _STALE
        if share < accepted and (not count or stack.ages[top] >= patience):
            smaller, turn = stack.boxes[top + 1], 0.618034 * (marks % 64)
            steps = 2 if width > _TIE_WIDTH else 12
            _shrink(box, 0.7, smaller)
            count = pools.reseed(arena, smaller, pool, count, turn, steps, seeds, mixer)
            stack.counts[top], stack.ages[top] = count, 0
            share, used = _settle(arena, box, pool, count, enough, mixer)
            short = _best_value(mixer, used) < goal.share - 40 * width * width
            doubted = (short and width < goal.doubt) or width < _NARROWEST or top > DEEPEST - 16
            if share < accepted and doubted:
                return top, marks, replies, ties, True
        if share >= accepted:
            written = _write_mixture(pool, used, mixer, record, replies)
            if share < enough:
                ties = _note_tie(box, 4 * _TIE_WIDTH * arena.scale, record.ties, ties)
            record.marks[marks], replies = NOT_NEEDED + written, replies + written
            marks, top = marks + 1, top - 1
            continue
        for slot in range(count):
            if mixer.weights[slot] > 0:
                pools.climb(arena, box, pool[slot], 2, mixer)
        side = _side_to_halve(box, pool, count, mixer, arena.scale)
        _bequeath(stack, top, width, mixer)
        _halve(box, side, stack.boxes[top + 1])
        record.marks[marks], marks, top = side, marks + 1, top + 1
    return top, marks, replies, ties, False
