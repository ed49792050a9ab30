"""Backtracking: colour cells one by one, and step back as soon as a window clashes.

It serves to count, to list, to find small patterns and to prove that none exists.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.bits import as_word
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.core.search import Deadline
from outplay.grid._model.rules import Cells, Keys, Rules, Shape
from outplay.grid._search.used_windows import (
    UsedWindows,
    is_free,
    no_used_windows,
    record,
    tells_its_turn,
    turned,
)

SKIP = 255
"""In `Steps.options`: no colour."""

FREE = -1
"""In `Steps.sources`: the cell's colour is chosen, not copied."""

_SLICE = 200_000


class Steps(NamedTuple):
    """The order of a search. Cells are numbered row by row."""

    cells: Ints  # By step: the cell that it colours.
    sources: Ints  # By step: FREE, or the earlier cell whose colour decides this one's.
    options: Cells  # By step: the colours to try in order, or the colour for each of its source.
    windows: Ints  # The cells of each window, in the order that windows are completed.
    completed: Ints  # By step: how many windows are complete before it.


class State(NamedTuple):
    """Where a search stands, so that it can go on."""

    colours: Cells  # By cell.
    tried: Ints  # By step: how many of its options.
    keys: Keys  # The windows claimed so far.
    cursor: Ints  # The step (−1 at the end), and the number of windows claimed.


def window_cells(size: Shape, rules: Rules) -> Ints:
    """For each place, the numbers of its window's cells, in the order of a key."""
    rows, columns = np.indices(rules.places(size)).reshape(2, -1, 1)
    across, down = np.indices(rules.window.transposed).reshape(2, 1, -1)
    cells: Ints = (rows + down) % size.rows * size.columns + (columns + across) % size.columns
    return cells


def reading_order(size: Shape) -> Ints:
    """The cells by rows or by columns, whichever are shorter: clashes then show sooner."""
    numbers = np.arange(size.area, dtype=np.int64).reshape(size)
    return (numbers if size.columns <= size.rows else numbers.T).ravel()


class Backtracker:
    """The colourings of `cells`, in that order, in which the windows among them all differ."""

    def __init__(self, size: Shape, rules: Rules, cells: Ints, windows: Ints) -> None:
        step_of = np.full(size.area, len(cells))
        step_of[cells] = np.arange(len(cells))
        last_steps = step_of[windows].max(axis=1)
        order = np.argsort(last_steps, kind="stable")[: np.count_nonzero(last_steps < len(cells))]
        self.steps = Steps(
            cells=np.ascontiguousarray(cells),
            sources=np.full(len(cells), FREE, np.int64),
            options=np.tile(np.arange(rules.colours, dtype=np.uint8), (len(cells), 1)),
            windows=np.ascontiguousarray(windows[order]),
            completed=np.searchsorted(last_steps[order], np.arange(len(cells) + 1)),
        )
        self._used = no_used_windows(rules, len(order), exact=True)
        self._state = State(
            colours=np.zeros(size.area, np.uint8),
            tried=np.zeros(len(cells), np.int64),
            keys=np.zeros(len(order), np.int64),
            cursor=np.zeros(2, np.int64),
        )
        listed = len(self._used.claims)
        self._slice = max(_SLICE // (1 + (len(self._used.nearby) + listed) // 50), 10)

    @classmethod
    def whole(cls, size: Shape, rules: Rules) -> "Backtracker":
        return cls(size, rules, reading_order(size), window_cells(size, rules))

    @property
    def finished(self) -> bool:
        """Whether every colouring has been met."""
        return bool(self._state.cursor[0] < 0)

    def restart(self) -> None:
        """Go back to the start, as after a change to `steps.options`."""
        if self._state.cursor[1]:
            self._used.counts[:] = 0
        self._used.listed[:] = self._state.cursor[:] = self._state.tried[:] = 0

    def advance(self, most: int, budget: int | None = None) -> tuple[Cells, Keys]:
        """Go on for a moment: up to `most` colourings, and their windows' least keys."""
        colourings = np.empty((most, len(self._state.colours)), np.uint8)
        keys = np.empty((most, len(self._state.keys)), np.int64)
        budget = min(budget or self._slice, self._slice)
        found = _backtrack(self.steps, self._used, self._state, budget, colourings, keys)
        return colourings[:found], keys[:found]

    def batches(self, deadline: Deadline, most: int = 4096) -> Iterator[tuple[Cells, Keys]]:
        """From the start, until the search is finished or time is up."""
        self.restart()
        while not (self.finished or deadline.over):
            colourings, keys = self.advance(most)
            if len(colourings):
                yield colourings, keys

    def shuffle(self, seed: int) -> None:
        """Start again with each cell's colours in a new order. The first cell stays 0."""
        options = self.steps.options
        steps = np.arange(options.size, dtype=np.uint64).reshape(options.shape)
        noise = (steps + np.uint64(seed * 1_000_003 % 2**63)) * np.uint64(0x9E3779B97F4A7C15)
        for _ in range(2):
            noise = (noise ^ noise >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
        options[:] = np.argsort(noise, axis=1)
        options[0] = SKIP
        options[0, 0] = 0
        self.restart()


@lean_kernel
def _backtrack(
    steps: Steps, used: UsedWindows, state: State, budget: int, colourings: Cells, keys: Keys
) -> int:
    step, claimed, found = state.cursor[0], state.cursor[1], 0
    while budget > 0 and step >= 0 and found < len(colourings):
        budget -= 1
        if step == len(steps.cells):
            _report(used, state, colourings[found], keys[found])
            found += 1
            step -= 1
            continue
        while claimed > steps.completed[step]:
            claimed -= 1
            record(used, state.keys[claimed], as_word(-1))
        source, tried = steps.sources[step], state.tried[step]
        if tried == (steps.options.shape[1] if source == FREE else 1):
            state.tried[step] = 0
            step -= 1
            continue
        state.tried[step] += 1
        colour = steps.options[step, tried if source == FREE else state.colours[source]]
        if colour != SKIP:
            state.colours[steps.cells[step]] = colour
            claimed = _claim_windows(steps, used, state, claimed, steps.completed[step + 1])
            if claimed == steps.completed[step + 1]:
                step += 1
    state.cursor[0], state.cursor[1] = step, claimed
    return found


@inlined_kernel
def _claim_windows(steps: Steps, used: UsedWindows, state: State, start: int, stop: int) -> int:
    """Claim windows from `start` to `stop`, or to the first that clashes; say how far it got."""
    for window in range(start, stop):
        key = 0
        for cell in range(steps.windows.shape[1]):
            key = key << used.bits | state.colours[steps.windows[window, cell]]
        if not (is_free(used, key) and tells_its_turn(used, key)):
            return window
        record(used, key, as_word(1))
        state.keys[window] = key
    return stop


@inlined_kernel
def _report(used: UsedWindows, state: State, colouring: Cells, keys: Keys) -> None:
    for cell in range(len(colouring)):
        colouring[cell] = state.colours[cell]
    for window in range(len(keys)):
        keys[window] = state.keys[window]
        for turn in range(1, len(used.turned_bytes)):
            keys[window] = min(keys[window], turned(used, state.keys[window], turn))
