"""A beam search along a strip of rows, for a cheap colouring whose windows are all free.

It colours the strip column by column. Colourings that end alike are merged, as in Viterbi's
algorithm, and the cheapest are kept. It does not see clashes among the strip's own windows.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.bits import popcount
from outplay.core.jit import inlined_kernel, kernel, lean_kernel
from outplay.grid._model.rules import Cells, Keys
from outplay.grid._model.windows import hash_word
from outplay.grid._search.used_windows import UsedWindows, is_free, tells_its_turn

NOISE = 8
"""Each window costs its penalty, and a random amount below this."""

_COSTS = 256


class Sheet(NamedTuple):
    """The grid being laid. A torus is unrolled: cells past `rows` and `columns` are copies."""

    cells: Cells
    rows: int
    columns: int
    height: int  # Of a window.
    width: int
    colours: int
    penalties: Ints  # By a window's darkness: the number of bits set in its key.


class Strip(NamedTuple):
    top: int
    depth: int
    kept: int  # How many of its rows will be claimed.


class Beam(NamedTuple):
    """Colourings of a strip up to some cell."""

    keys: Keys  # By colouring and row: the latest window.
    endings: Keys  # The latest colours, which decide all that can follow.
    costs: Ints


@inlined_kernel
def key_ending_at(sheet: Sheet, bits: int, row: int, column: int) -> int:
    """The window whose last cell this is. Cells off the sheet count as 0."""
    key = 0
    for across in range(max(column - sheet.width + 1, 0), column + 1):
        for down in range(row - sheet.height + 1, row + 1):
            key = key << bits | (sheet.cells[down, across] if down >= 0 else 0)
    return key


@kernel
def _new_beam(room: int, depth: int) -> Beam:
    return Beam(
        np.zeros((room, depth), np.int64), np.zeros(room, np.int64), np.zeros(room, np.int64)
    )


@kernel
def plan(
    sheet: Sheet, used: UsedWindows, strip: Strip, width: int, start: int, stop: int, seed: int
) -> bool:
    """Colour the strip's columns from `start` to `stop` with free windows, if the beam can."""
    steps, room = (stop - start) * strip.depth, width * sheet.colours
    beam, spare = _new_beam(width, strip.depth), _new_beam(width, strip.depth)
    candidates = _new_beam(room, 2)  # Its keys are the new window, and the colouring extended.
    slots = 4
    while slots < 4 * room:
        slots *= 2
    table, histogram = np.zeros(slots, np.int64), np.zeros(_COSTS, np.int64)
    choices = np.empty((steps, width), np.int32)
    for line in range(strip.depth):
        beam.keys[0, line] = key_ending_at(sheet, used.bits, strip.top + line, start - 1)
    alive = 1
    for step in range(steps):
        line, column = step % strip.depth, start + step // strip.depth
        count = _extend(sheet, used, strip, beam, alive, line, column, seed, candidates, table)
        if not count:
            return False
        alive = _prune(beam, candidates, count, line, used.bits, histogram, spare, choices[step])
        beam, spare = spare, beam
    best = 0
    for colouring in range(alive):
        if beam.costs[colouring] < beam.costs[best]:
            best = colouring
    for step in range(steps - 1, -1, -1):
        choice = choices[step, best]
        sheet.cells[strip.top + step % strip.depth, start + step // strip.depth] = choice & 255
        best = choice >> 8
    return True


@inlined_kernel
def _low_bits(count: int) -> int:
    return (1 << count) - 1 if count < 64 else -1


@lean_kernel
def _extend(
    sheet: Sheet,
    used: UsedWindows,
    strip: Strip,
    beam: Beam,
    alive: int,
    line: int,
    column: int,
    seed: int,
    candidates: Beam,
    table: Ints,
) -> int:
    """List each way to colour one more cell, keeping the cheapest of those that end alike."""
    bits, row = used.bits, strip.top + line
    column_bits = bits * sheet.height
    column_mask, key_mask = _low_bits(column_bits), _low_bits(column_bits * sheet.width)
    ending_mask = _low_bits(bits * strip.depth * (sheet.width - 1))
    whole = row >= sheet.height - 1 and column >= sheet.width - 1
    above = 0
    for down in range(max(strip.top - sheet.height + 1, 0), strip.top):
        above = above << bits | sheet.cells[down, column]
    first, last = 0, sheet.colours - 1
    if row >= sheet.rows or column >= sheet.columns:
        first = last = sheet.cells[row % sheet.rows, column % sheet.columns]
    seed = hash_word(seed) + (column << 40) + (line << 32)
    count = 0
    for colouring in range(alive):
        upper = beam.keys[colouring, line - 1] if line else above
        stem = (beam.keys[colouring, line] << column_bits | upper << bits & column_mask) & key_mask
        for colour in range(first, last + 1):
            key = stem | colour
            if whole and not (
                is_free(used, key) and (line >= strip.kept or tells_its_turn(used, key))
            ):
                continue
            cost = beam.costs[colouring] + (hash_word(key ^ seed) & (NOISE - 1))
            cost += sheet.penalties[popcount(key)]
            ending = (beam.endings[colouring] << bits | colour) & ending_mask
            slot = hash_word(ending) & (len(table) - 1)
            candidate = table[slot]
            if candidate >= count or candidates.endings[candidate] != ending:
                candidate = table[slot] = count
                count += 1
            elif candidates.costs[candidate] <= cost:
                continue
            candidates.keys[candidate, 0], candidates.keys[candidate, 1] = key, colouring
            candidates.endings[candidate], candidates.costs[candidate] = ending, cost
    return count


@lean_kernel
def _prune(
    beam: Beam,
    candidates: Beam,
    count: int,
    line: int,
    bits: int,
    histogram: Ints,
    kept: Beam,
    choices: Ints,
) -> int:
    """Put the cheapest candidates in `kept`, and note in `choices` where each came from."""
    room, cheapest = len(kept.costs), candidates.costs[0]
    for candidate in range(count):
        cheapest = min(cheapest, candidates.costs[candidate])
    cutoff, ties = _COSTS, 0
    if count > room:
        for cost in range(_COSTS):
            histogram[cost] = 0
        for candidate in range(count):
            histogram[min(candidates.costs[candidate] - cheapest, _COSTS - 1)] += 1
        cutoff, ties = 0, room
        while histogram[cutoff] < ties:
            ties -= histogram[cutoff]
            cutoff += 1
    alive = 0
    for candidate in range(count):
        cost = min(candidates.costs[candidate] - cheapest, _COSTS - 1)
        ties -= cost == cutoff
        if cost > cutoff or (cost == cutoff and ties < 0):
            continue
        key, parent = candidates.keys[candidate, 0], candidates.keys[candidate, 1]
        for other in range(beam.keys.shape[1]):
            kept.keys[alive, other] = beam.keys[parent, other]
        kept.keys[alive, line] = key
        kept.endings[alive], kept.costs[alive] = candidates.endings[candidate], cost
        choices[alive] = parent << 8 | key & _low_bits(bits)
        alive += 1
    return alive
