"""Depth-first branch and bound over boxes of deployments.

A box is `[low, high]`: the lowest and the highest level of each castle. It is trimmed to what
the army can afford, dropped or narrowed by `knapsack_bound`, and otherwise cut in two.
Deployments use the whole army, since a soldier more never loses a match.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from outplay.blotto._best_response.knapsack_bound import (
    Scratch,
    fill_credits,
    fill_margins,
    prune_levels,
    scratch_for,
    tally,
)
from outplay.blotto._best_response.rivals import Rivals
from outplay.blotto._best_response.tree import Path, share_out
from outplay.core.arrays import Array
from outplay.core.jit import kernel
from outplay.core.search import Deadline

_WORK_AT_A_TIME = 4_000_000
"""Opponents times castles times boxes, between two looks at the clock."""

_SLICES = 24
_ROUNDING = 1e-9
"""Far more than floating point can lose in a bound, as a share of the highest score."""

_WORTH_BOUNDING_AGAIN = 3


@dataclass(frozen=True)
class Piece:
    """Boxes to search for the `len(scores)` best deployments that score above the least of them.

    `scores` only rises. It is carried from a piece to those that it leaves, and never across,
    so that what is found does not depend on the order in which pieces are run.
    """

    boxes: Array
    scores: Array
    paths: list[Path]


@dataclass(frozen=True)
class Findings:
    """The scores and levels of what a piece found, the boxes it searched, and what it left."""

    scores: Array
    levels: Array
    searched: int
    left: list[Piece]
    nodes: dict[Path, Array]


def explore(task: tuple[Rivals, Piece], deadline: Deadline) -> Findings:
    """Search a piece for a fixed amount of work, and share what is left between two pieces."""
    rivals, piece = task
    castles, height = rivals.steps.shape
    batch = 1 + _WORK_AT_A_TIME // (castles * (len(rivals.weights) + height + 300))
    stack, scores = piece.boxes, piece.scores.copy()
    levels = np.full((len(scores), castles), -1)
    scratch, searched = scratch_for(rivals), 0
    tolerance = _ROUNDING * 2 * float(rivals.weights.sum())
    nodes, logged = np.empty(_SLICES * batch, np.int64), 0
    for _ in range(_SLICES):
        depth = len(stack)
        if not depth or deadline.over:
            break
        stack = np.concatenate((stack, np.empty((batch, 2, castles), np.int64)))
        depth, boxes, closed = _search(
            rivals, stack, depth, batch, tolerance, scores, levels, scratch, nodes[logged:]
        )
        stack, searched, logged = stack[:depth], searched + boxes, logged + closed
    found = levels[:, 0] >= 0
    parts, paths = share_out(nodes[:logged], piece.paths, len(stack))
    left = [Piece(stack[at::2].copy(), scores, paths[at::2]) for at in range(min(len(stack), 2))]
    return Findings(scores[found], levels[found], searched, left, parts)


@kernel
def _search(
    rivals: Rivals,
    stack: Array,
    depth: int,
    batch: int,
    tolerance: float,
    scores: Array,
    levels: Array,
    scratch: Scratch,
    nodes: Array,
) -> tuple[int, int, int]:
    """Search up to `batch` boxes from the top of the stack, and log the `nodes` of their tree.

    Returns the stack's depth, and how many boxes were searched and logged.
    """
    weakest, logged = _weakest(scores), 0
    for searched in range(batch):
        if depth == 0:
            return 0, searched, logged
        nodes[logged], before = 0, depth
        low, high = stack[depth - 1, 0], stack[depth - 1, 1]
        spare, ceiling = _trim(rivals, low, high), -1
        if spare >= 0:
            fill_margins(rivals, high, scratch.best)
            ceiling = tally(scratch.best, rivals.weights)
        if spare < 0 or ceiling <= scores[weakest]:
            depth -= 1
        elif _is_point(low, high):
            scores[weakest] = ceiling
            for castle in range(len(low)):
                levels[weakest, castle] = low[castle]
            weakest, depth = _weakest(scores), depth - 1
        else:
            bar = scores[weakest] + 1 - fill_credits(rivals, low, high, spare, scratch) - tolerance
            dropped = prune_levels(rivals, low, high, spare, bar, scratch)
            if dropped < 0:
                depth -= 1
            elif dropped <= _WORTH_BOUNDING_AGAIN and not _is_point(low, high):
                nodes[logged] = _cut(rivals, stack[depth - 1], stack[depth], scratch.credit)
                depth += 1
        logged += depth != before
    return depth, batch, logged


@kernel(inline="always")
def _weakest(scores: Array) -> int:
    weakest = 0
    for place in range(len(scores)):
        if scores[place] < scores[weakest]:
            weakest = place
    return weakest


@kernel(inline="always")
def _is_point(low: Array, high: Array) -> bool:
    width = 0
    for castle in range(len(low)):
        width += high[castle] - low[castle]
    return width == 0


@kernel
def _trim(rivals: Rivals, low: Array, high: Array) -> int:
    """Keep the levels at which the counts can add up to the army.

    Returns the soldiers to spare at the lowest levels: negative if the box is empty.
    """
    steps = rivals.steps
    spare, excess = rivals.soldiers, -rivals.soldiers
    for castle in range(len(low)):
        excess += steps[castle, high[castle] + 1] - 1
    if excess < 0:
        return -1
    for castle in range(len(low)):
        while steps[castle, low[castle] + 1] < steps[castle, high[castle] + 1] - excess:
            low[castle] += 1
        spare -= steps[castle, low[castle]]
    if spare < 0:
        return -1
    for castle in range(len(low)):
        while steps[castle, high[castle]] > steps[castle, low[castle]] + spare:
            high[castle] -= 1
    return spare


@kernel
def _cut(rivals: Rivals, box: Array, upper: Array, credit: Array) -> int:
    """Cut `box` where its lower part loses most credit and its `upper` part most soldiers.

    Returns the node that says so.
    """
    merit, chosen, cut = -1.0, 0, 0
    for castle in range(box.shape[1]):
        low, high, steps = box[0, castle], box[1, castle], rivals.steps[castle]
        upper[0, castle], upper[1, castle] = low, high
        for level in range(low, high):
            loss = credit[castle, high] - credit[castle, level] + 1
            here = loss * (steps[level + 1] - steps[low]) * sqrt(steps[high] - steps[level])
            if here > merit:
                merit, chosen, cut = here, castle, level
    box[1, chosen], upper[0, chosen] = cut, cut + 1
    return int(chosen + box.shape[1] * rivals.steps[chosen, cut + 1])
