"""The best completion of a deployment over five castles, from a table of differences.

Call the five castles a to e: the *tail*. Once the others have their counts, a match's result
changes only where we tie or just beat the opponent at one of the five. So its differences along b,
c, d and e have at most 81 terms, which depend on nothing but the margin so far. All opponents'
terms go into one table, whose prefix sums are the scores of all completions. As the count at a
rises, the opponents whom it ties or passes have their terms replaced.

Scores are halves of a win in 16 bits. Differences wrap around, and their sums come out right.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from outplay.blotto._sweep.lanes import LANES, masked_sum, plus, put, zeros
from outplay.core.arrays import Array
from outplay.core.jit import inlined_kernel, inner_kernel, lean_kernel
from outplay.core.search import Deadline

TAIL = 5
TOTAL = 2**15 - 1
"""The most that the opponents may weigh."""

_LOST, _TIED, _WON = range(3)


class Layout(NamedTuple):
    """Opponents in order of their count at a. The castles are in order, the tail last."""

    sizes: Array
    """How many counts matter at each castle: from 0 to one more than any opponent's."""
    worths: Array
    sent: Array
    """`sent[castle, opponent]`."""
    weights: Array
    starts: Array
    """Where each count at a begins among the opponents."""
    places: Array
    """`places[opponent]`: its nine offsets in the table along b and c, and nine along d and e."""
    terms: Array
    """`terms[outcome at a, margin, term]`: two of those offsets' indices, and the difference."""
    lengths: Array
    masks: Array


def lay_out(sent: Array, weights: Array, worths: Sequence[int]) -> Layout:
    """`sent[opponent, castle]` has the tail last, and fewer than `LANES` − 1 at the very last."""
    order = np.lexsort((sent[:, -4], sent[:, -TAIL]))
    sent, sizes = sent[order], sent.max(axis=0) + 2
    strides = np.cumprod([1, LANES, sizes[-2], sizes[-3]])[::-1]
    b, c, d, e = ((sent[:, -4:, None] + [0, 0, 1]) * [0, 1, 1] * strides[:, None]).swapaxes(0, 1)
    pairs = [(x[:, :, None] + y[:, None, :]).reshape(-1, 9) for x, y in ((b, c), (d, e))]
    terms, lengths = _terms(sum(worths[:-TAIL]), worths[-TAIL:])
    return Layout(
        sizes,
        np.array(worths, np.int16),
        np.ascontiguousarray(sent.T, np.int16),
        weights[order].astype(np.uint16),
        sent[:, -TAIL].searchsorted(np.arange(sizes[-TAIL] + 1)),
        np.hstack(pairs).astype(np.uint32),
        terms,
        lengths,
        (np.tri(LANES, dtype=np.uint16) * 0xFFFF).ravel(),
    )


def _terms(widest: int, worths: Sequence[int]) -> tuple[Array, Array]:
    """For margins from -`widest` up: the differences along the tail, those that are not 0 first."""
    swings = np.array(list(product((-1, 0, 1), repeat=TAIL))) @ worths
    results = 1 + np.sign(np.arange(-widest, widest + 1)[:, None] + swings)
    differences = results.reshape(-1, *[3] * TAIL)
    for axis in range(1, TAIL + 1):
        differences = np.diff(differences, axis=axis, prepend=0)
    differences = differences.reshape(-1, 3, 81).swapaxes(0, 1)
    order = np.argsort(differences == 0, axis=2, kind="stable")
    terms = np.stack([order // 9, 9 + order % 9, np.take_along_axis(differences, order, 2)], -1)
    return np.ascontiguousarray(terms, np.uint16), np.count_nonzero(differences, axis=2).copy()


def best_completions(task: tuple[Layout, Array, Array], deadline: Deadline) -> Array:
    """For counts at the other castles, and soldiers for the tail: the highest score of each.

    When time runs out, those so far.
    """
    layout, beginnings, armies = task
    b, c, d = layout.sizes[-4:-1].tolist()
    table, cube, plane = (_aligned(rows) for rows in (b * c * d, c * d, d))
    margins, scores = np.empty(len(layout.weights), np.int16), []
    for counts, soldiers in zip(beginnings, armies.tolist(), strict=True):
        if deadline.over:
            break
        table.fill(0)
        scores.append(_best(layout, counts, soldiers, margins, table, cube, plane))
    return np.array(scores, np.uint16)


def _aligned(rows: int) -> Array:
    """So that no vector straddles two cache lines."""
    room = np.empty(rows * LANES + 32, np.uint16)
    return room[-room.ctypes.data % 64 // 2 :][: rows * LANES]


@lean_kernel
def _best(
    layout: Layout,
    counts: Array,
    soldiers: int,
    margins: Array,
    table: Array,
    cube: Array,
    plane: Array,
) -> int:
    for rival in range(len(margins)):
        margins[rival] = 0
    for castle in range(len(counts)):
        ours, theirs, worth = counts[castle], layout.sent[castle], layout.worths[castle]
        for rival in range(len(margins)):  # Counted from the worst, to index the terms.
            margins[rival] += worth * ((ours >= theirs[rival]) + (ours > theirs[rival]))
    starts, best = layout.starts, 0
    _add_terms(layout, _LOST, 0, len(margins), margins, table)
    for count in range(min(len(starts) - 1, soldiers + 1)):
        _add_terms(layout, _WON, starts[max(count - 1, 0)], starts[count], margins, table)
        _add_terms(layout, _TIED, starts[count], starts[count + 1], margins, table)
        best = max(best, _highest_sum(layout, soldiers - count, table, cube, plane))
    return best


@inlined_kernel
def _add_terms(
    layout: Layout, outcome: int, first: int, last: int, margins: Array, table: Array
) -> None:
    for rival in range(first, last):
        margin, weight, places = margins[rival], layout.weights[rival], layout.places[rival]
        terms = layout.terms[outcome, margin]
        for term in range(layout.lengths[outcome, margin]):
            table[places[terms[term, 0]] + places[terms[term, 1]]] += weight * terms[term, 2]


@inner_kernel
def _highest_sum(layout: Layout, soldiers: int, table: Array, cube: Array, plane: Array) -> int:
    """The highest prefix sum among the counts at b, c, d and e that the soldiers afford."""
    size_b, size_c, size_d = layout.sizes[-4], layout.sizes[-3], layout.sizes[-2]
    masks, best = layout.masks, 0
    for place in range(size_c * size_d):
        put(cube, place, zeros())
    for b in range(min(size_b, soldiers + 1)):
        for place in range(size_d):
            put(plane, place, zeros())
        for c in range(min(size_c, soldiers - b + 1)):
            left, row, in_cube = soldiers - b - c, zeros(), c * size_d
            in_table = b * size_c * size_d + in_cube
            for d in range(min(size_d, left + 1)):
                total = plus(table, in_table + d, plus(cube, in_cube + d, zeros()))
                put(cube, in_cube + d, total)
                total = plus(plane, d, total)
                put(plane, d, total)
                row = plus(plane, d, row)
                if left - d < LANES or d == size_d - 1:  # Else a later count at d does as well.
                    best = max(best, masked_sum(masks, min(left - d, LANES - 1), row))
    return best
