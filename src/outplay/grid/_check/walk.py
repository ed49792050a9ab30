"""For the checker: every colouring of some cells in which no windows clash, by backtracking."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from outplay.core.arrays import Flags, Ints
from outplay.core.bits import popcount
from outplay.core.jit import inner_kernel, lean_kernel
from outplay.core.search import Deadline, UnfinishedError
from outplay.grid._model.rules import Rules, Shape

_BATCH = 4096
_WORK_PER_CALL = 20_000_000


class Plan(NamedTuple):
    """Step s chooses a colour for `cells[firsts[s]:firsts[s + 1]]`, which completes the windows
    `views[ready[s]:ready[s + 1]]`. The k-th of those cells gets `paints[k, colour]`."""

    cells: Ints
    firsts: Ints
    paints: Ints
    views: Ints  # By window, turn and place: a cell.
    ready: Ints
    allowed: Flags  # By step and colour.
    in_order: bool  # Whether colours must first appear in rising order.
    bits: int
    lowest_bits: int
    distance: int


def plan_of(
    size: Shape,
    rules: Rules,
    steps: Sequence[Sequence[int]],
    paints: Ints | None = None,
    in_order: bool = False,
) -> Plan:
    numbers, when = np.arange(size.area).reshape(size), np.full(size.area, len(steps))
    for step, cells in enumerate(steps):
        when[list(cells)] = step
    if rules.torus:
        numbers = np.pad(numbers, [(0, side - 1) for side in rules.window], "wrap")
    windows = sliding_window_view(numbers, rules.window).reshape(-1, *rules.window)
    turned = [np.rot90(windows, turn, (1, 2)) for turn in rules.quarter_turns]
    views = np.stack([view.reshape(len(windows), -1) for view in turned], axis=1)
    complete = when[views[:, 0]].max(axis=1)
    lowest = sum(1 << rules.bits * cell for cell in range(rules.window.area))
    return Plan(
        cells=np.array([cell for cells in steps for cell in cells], np.int64),
        firsts=np.cumsum([0, *map(len, steps)]),
        paints=np.arange(rules.colours)[None] if paints is None else paints,
        views=np.ascontiguousarray(views[np.argsort(complete, kind="stable")]),
        ready=np.searchsorted(np.sort(complete), np.arange(len(steps) + 1)),
        allowed=np.ones((len(steps), rules.colours), np.bool_),
        in_order=in_order,
        bits=rules.bits,
        lowest_bits=int(np.uint64(lowest).astype(np.int64)),
        distance=rules.distance,
    )


@inner_kernel
def _too_near(plan: Plan, key: int, other: int) -> bool:
    differing = 0
    for bit in range(plan.bits):
        differing |= (key ^ other) >> bit
    return popcount(differing & plan.lowest_bits) < plan.distance


@inner_kernel
def _is_new(plan: Plan, grid: Ints, keys: Ints, window: int) -> bool:
    """Whether a window differs from its own turns and from earlier windows. Stores its key."""
    upright, clash = 0, False
    for turn in range(plan.views.shape[1]):
        key = 0
        for place in range(plan.views.shape[2]):
            key = key << plan.bits | grid[plan.views[window, turn, place]]
        if turn == 0:
            upright = keys[window] = key
        elif _too_near(plan, key, upright):
            return False
        keys[window] = min(keys[window], key)
        for earlier in range(window if plan.distance > 1 else 0):
            if _too_near(plan, key, keys[earlier]):
                return False
    for earlier in range(window):
        clash |= keys[earlier] == keys[window]
    return not clash


@lean_kernel
def _advance(
    plan: Plan, step: int, chosen: Ints, grid: Ints, keys: Ints, found: Ints, by_keys: bool
) -> tuple[int, int]:
    """Fill rows of `found` for a while. Gives the step to go on from, or -1, and the rows filled.

    `chosen[0, s]` is the colour last tried at step s, and `chosen[1, s]` the highest before it.
    """
    count, work, steps = 0, 0, len(plan.allowed)
    while step >= 0 and count < len(found) and work < _WORK_PER_CALL:
        if step == steps:
            for column in range(found.shape[1]):
                found[count, column] = keys[column] if by_keys else chosen[0, column]
            count, step = count + 1, step - 1
            continue
        colour = chosen[0, step] = chosen[0, step] + 1
        if colour == plan.allowed.shape[1] or (plan.in_order and colour > chosen[1, step] + 1):
            chosen[0, step], step = -1, step - 1
            continue
        fits, work = plan.allowed[step, colour], work + 10 + plan.ready[step]
        for index in range(plan.firsts[step], plan.firsts[step + 1]):
            grid[plan.cells[index]] = plan.paints[index - plan.firsts[step], colour]
        for window in range(plan.ready[step], plan.ready[step + 1]):
            fits = fits and _is_new(plan, grid, keys, window)
        if fits:
            chosen[1, step + 1], step = max(chosen[1, step], colour), step + 1
    return step, count


def colourings(plan: Plan, deadline: Deadline, by_keys: bool = False) -> Iterator[Ints]:
    """In batches: each step's colour, or each window's key, which is the same for its turns."""
    step, chosen = 0, np.full((2, len(plan.allowed) + 1), -1)
    grid, keys = (np.zeros(n, np.int64) for n in (plan.cells.max(initial=0) + 1, plan.ready[-1]))
    while step >= 0:
        if deadline.over:
            raise UnfinishedError
        found = np.empty((_BATCH, len(keys if by_keys else plan.allowed)), np.int64)
        step, count = _advance(plan, step, chosen, grid, keys, found, by_keys)
        if count:
            yield found[:count]
