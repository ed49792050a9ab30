"""Search for large patterns: lay rows from the top, planning each a few rows ahead.

A plan colours a *strip* of rows with windows that are still free. Only its first row is kept:
the others show that it can be built on. The kept windows are claimed from left to right, and
the plan is made again from the first that clashes with another of its own.

With windows used up at random, two colours run dry at half of all windows: each cell then has
one usable colour on average. So a crowded pattern *sweeps*: a window pays for being darker than
a level that rises down the grid. The light windows are used up first, and the dark ones that
are left for the end still fit together in many ways.
"""

from collections.abc import Callable, Iterator
from itertools import count
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from outplay.core.bits import as_word
from outplay.core.jit import lean_kernel
from outplay.core.search import Deadline
from outplay.grid._model.rules import Cells, Rules, Shape
from outplay.grid._search.beam_search import NOISE, Sheet, Strip, key_ending_at, plan
from outplay.grid._search.used_windows import (
    UsedWindows,
    is_free,
    no_used_windows,
    record,
    tells_its_turn,
)

_RETREATS = 6
_PLAN_WORK = 2_000_000


class Effort(NamedTuple):
    depth: int  # Rows in a strip.
    beam: int  # Colourings that a plan keeps.
    patience: int  # Strips that may fail at one row before the attempt does.
    sweep: bool = False


def scarcity(size: Shape, rules: Rules) -> float:
    """1 over the usable colours that the last cell would have, with windows used at random."""
    free = 1 - rules.places(size).area / rules.capacity
    return 1 / (rules.colours * free or 1e-9)


def efforts(size: Shape, rules: Rules) -> Iterator[Effort]:
    """Attempts without end, from the cheapest that may do."""
    scarce = scarcity(size, rules)
    if rules.torus:
        yield from (Effort(2, 32, 4), Effort(3, 128, 8), Effort(4, 512, 8))
    elif scarce < 0.8:
        yield from (Effort(1, 8, 8), Effort(2, 32, 16))
    for attempt in count():
        sweep = not rules.torus and (scarce > 0.8 or attempt % 2 == 1)
        if rules.torus:
            yield Effort(4 + attempt % 3, 2048, 16)
        elif attempt % 8 == 7:
            yield Effort(4, 1024, 32, sweep)
        else:
            yield Effort(3, 256, 16, sweep) if attempt else Effort(2, 64, 16, sweep)


def lay(
    size: Shape,
    rules: Rules,
    effort: Effort,
    seed: int,
    deadline: Deadline,
    report: Callable[..., None],
) -> Cells | None:
    """One attempt at a pattern: None if it fails or time runs out."""
    if rules.window.columns < rules.window.rows:
        found = lay(size.transposed, rules.transposed, effort, seed, deadline, report)
        return None if found is None else np.ascontiguousarray(found.T)
    layer = _Layer(size, rules, effort, seed, deadline)
    cells, laid = layer.sheet.cells, list[Strip]()
    top = furthest = stalls = 0
    while top < len(cells):
        if layer.lay_strip(strip := layer.strip_at(top), stalls):
            laid.append(strip)
            top += strip.kept
            furthest, stalls = (top, 0) if top > furthest else (furthest, stalls)
            report(done=furthest / len(cells), note=f"{rules.window} window")
            continue
        stalls += 1
        if stalls > effort.patience or deadline.over:
            return None
        for _ in range(min(len(laid), stalls & -stalls)):  # Take up 1, 2, 1, 4, 1, 2, 1, 8 rows.
            top = laid[-1].top
            _release(layer.sheet, layer.used, laid.pop(), 0, cells.shape[1])
    return cells[: size.rows, : size.columns].copy()


class _Layer:
    def __init__(
        self, size: Shape, rules: Rules, effort: Effort, seed: int, deadline: Deadline
    ) -> None:
        places = rules.places(size)
        cells = np.zeros(np.add(places, rules.window) - 1, np.uint8)
        self.sheet = Sheet(cells, *size, *rules.window, rules.colours, np.zeros(65, np.int64))
        self.used = no_used_windows(rules, places.area, exact=False)
        self._effort, self._deadline = effort, deadline
        self._seed = seed * 1_000_000_007 % 2**62
        shades, area = np.array([c.bit_count() for c in range(rules.colours)]), rules.window.area
        self._darkness = NormalDist(area * shades.mean(), area**0.5 * shades.std())
        # A plan must be short enough for the deadline to be kept.
        probes = effort.depth * rules.colours * (1 + len(self.used.claims) // 20)
        shortest, longest = 2 * rules.window.columns, 128 if effort.depth == 1 else 32
        self._beam = max(min(effort.beam, _PLAN_WORK // (probes * shortest)), 4)
        self._horizon = max(min(longest, _PLAN_WORK // (probes * self._beam)), shortest)

    def strip_at(self, top: int) -> Strip:
        """The first strip holds a whole window. A torus is closed by one strip, kept whole."""
        sheet, depth = self.sheet, self._effort.depth
        kept, left = 1 if top else sheet.height, len(sheet.cells) - top
        if top and len(sheet.cells) > sheet.rows and top + depth >= sheet.rows:
            return Strip(top, left, left)
        return Strip(top, min(kept + depth - 1, left), kept)

    def _set_penalties(self, top: int, relief: float) -> None:
        """The level trails the darkness that an even use of all windows would have reached."""
        if self._effort.sweep:
            spread = self._darkness.stdev
            level = self._darkness.inv_cdf(0.005 + 0.97 * top / len(self.sheet.cells))
            excess = (np.arange(65) - level) / spread + 0.3 - relief
            self.sheet.penalties[:] = np.rint(NOISE * excess.clip(0))

    def lay_strip(self, strip: Strip, earlier_stalls: int) -> bool:
        """Colour and claim a strip, or leave the used windows as they were."""
        sheet, used, end = self.sheet, self.used, self.sheet.cells.shape[1]
        column = furthest = stalls = 0
        while column < end:
            # The columns that a torus repeats are settled before a plan reaches their copies.
            reach = end if column >= sheet.width - 1 else sheet.columns
            start, stop = column, min(column + self._horizon, reach)
            self._seed += 1
            self._set_penalties(strip.top, 0.1 * min(earlier_stalls, 8) + 0.15 * stalls)
            if plan(sheet, used, strip, self._beam, start, stop, self._seed):
                trusted = (
                    end if stop == end else max(stop - min(self._horizon // 4, 8), sheet.width)
                )
                column = _claim(sheet, used, strip, start, min(trusted, stop))
                furthest, stalls = (column, 0) if column > furthest else (furthest, stalls)
            if column == start or self._deadline.over:
                stalls += 1
                failed = stalls > _RETREATS or self._deadline.over
                back = 0 if failed else max(column - (1 << stalls), 0)
                _release(sheet, used, strip, back, column)
                if failed:
                    return False
                column = back
        return True


@lean_kernel
def _claim(sheet: Sheet, used: UsedWindows, strip: Strip, start: int, stop: int) -> int:
    """Claim whole columns of the strip's windows; return the column where that ended."""
    first = max(strip.top, sheet.height - 1)
    for column in range(max(start, sheet.width - 1), stop):
        for row in range(first, strip.top + strip.kept):
            key = key_ending_at(sheet, used.bits, row, column)
            if not (is_free(used, key) and tells_its_turn(used, key)):
                for undone in range(first, row):
                    record(used, key_ending_at(sheet, used.bits, undone, column), as_word(-1))
                return column
            record(used, key, as_word(1))
    return stop


@lean_kernel
def _release(sheet: Sheet, used: UsedWindows, strip: Strip, start: int, stop: int) -> None:
    """Give up the latest claims: those of the strip's columns from `start` to `stop`."""
    for column in range(max(start, sheet.width - 1), stop):
        for row in range(max(strip.top, sheet.height - 1), strip.top + strip.kept):
            record(used, key_ending_at(sheet, used.bits, row, column), as_word(-1))
