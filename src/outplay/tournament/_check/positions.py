"""Every position that play can reach, a game at a time, with nothing pruned.

A position is a row of codes in falling order, and then zeros. The code `(a * seats + b) * span +
lead` says that a leads b; in a list of pairings, that they meet so often. Seats are renumbered so
that like positions mostly get one row. Any numbering is sound: a poor one only repeats work.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Array, Ints
from outplay.core.jit import inner_kernel, kernel, lean_kernel
from outplay.core.search import Deadline, Search, UnfinishedError

Rows = NDArray[np.uint16]

_MOST_CHILDREN = 400_000_000
_CHILDREN_PER_PIECE = 100_000


class Coding(NamedTuple):
    seats: int
    span: int  # One more than the games.
    fixed: bool  # Whether the rows are lists of pairings.


@inner_kernel
def read_row(coding: Coding, row: Rows, leads: Ints) -> tuple[int, int]:
    """Fill `leads` with rows (a, b, lead). Gives their number, and that of the seats in use."""
    count = known = 0
    while count < len(row) and row[count]:
        pair, leads[count, 2] = divmod(np.int64(row[count]), coding.span)
        leads[count, 0], leads[count, 1] = divmod(pair, coding.seats)
        known, count = max(known, leads[count, 0] + 1, leads[count, 1] + 1), count + 1
    return count, known


@inner_kernel
def _mixed(word: int) -> int:
    word = (word ^ (word >> 29)) * 0x2545F4914F6CDD1D
    return word ^ (word >> 32)


@inner_kernel
def _write_row(coding: Coding, leads: Ints, known: int, work: Ints, row: Rows) -> None:
    """Number the seats by colour refinement, singling out a seat wherever two stay alike."""
    colours, sums, seats, active = work[0], work[1], work[2], 0
    for seat in range(known):
        colours[seat] = 0
    for index in range(len(leads)):
        active |= (1 << leads[index, 0]) + (1 << leads[index, 1]) if leads[index, 2] else 0
    for attempt in range(known):
        for _ in range(2):
            for seat in range(known):
                sums[seat] = 3 * colours[seat]
            for index in range(len(leads)):
                a, b, lead = leads[index, 0], leads[index, 1], leads[index, 2]
                if lead:
                    sums[a] += _mixed(_mixed(lead) + colours[b])
                    sums[b] += _mixed(_mixed(lead if coding.fixed else lead << 20) + colours[a])
            for seat in range(known):
                colours[seat] = sums[seat]
        tied = -1
        for seat in range(known):
            ahead = alike = 0
            for other in range(known):
                if active >> other & 1:
                    ahead += colours[other] < colours[seat]
                    alike += (other < seat) & (colours[other] == colours[seat])
            seats[seat] = ahead + alike
            if alike and (tied < 0 or colours[seat] < colours[tied]):
                tied = seat
        if tied < 0:
            break
        colours[tied] += attempt + 1
    count = 0
    for index in range(len(leads)):
        a, b, lead = seats[leads[index, 0]], seats[leads[index, 1]], leads[index, 2]
        if lead:
            a, b = (b, a) if coding.fixed and b < a else (a, b)
            code, place = (a * coding.seats + b) * coding.span + lead, count
            while place and row[place - 1] < code:
                row[place], place = row[place - 1], place - 1
            row[place], count = code, count + 1


@kernel
def _children(coding: Coding, rows: Rows, pairs: int, width: int) -> tuple[Array, Array]:
    """By row, pair and winner: the next row, and 1 if it extends a lead or 2 if it undoes one."""
    sides = 1 if coding.fixed else 2
    children = np.zeros((len(rows), pairs, sides, width), np.uint16)
    kinds = np.zeros((len(rows), pairs, sides), np.int8)
    leads, work = np.empty((width + 1, 3), np.int64), np.empty((3, coding.seats), np.int64)
    for index in range(len(rows)):
        count, known = read_row(coding, rows[index], leads)
        pair = 0
        for b in range(1, min(known + 2, coding.seats)):
            for a in range(known if b > known else 0, b):  # Newcomers are all alike.
                at, both = 0, (1 << a) + (1 << b)
                while at < count and (1 << leads[at, 0]) + (1 << leads[at, 1]) != both:
                    at += 1
                for side in range(sides):
                    winner, loser = (b, a) if side else (a, b)
                    if at == count:
                        leads[at, 0], leads[at, 1], leads[at, 2] = winner, loser, 0
                    step = 1 if coding.fixed or leads[at, 0] == winner else -1
                    leads[at, 2] += step
                    child = children[index, pair, side]
                    _write_row(coding, leads[: max(count, at + 1)], max(known, b + 1), work, child)
                    leads[at, 2] -= step
                    kinds[index, pair, side] = 1 if step > 0 else 2
                pair += 1
    return children, kinds


@lean_kernel
def _enter(found: Rows, rows: Rows, slots: Array, count: int, numbers: Array) -> int:
    """Number `found` from 1, by their places in `rows`, which takes in those that are new."""
    for index in range(len(found)):
        slot = 0
        for column in range(found.shape[1]):
            slot = _mixed(slot + found[index, column])
        slot %= len(slots)
        while slots[slot]:
            differs = False
            for column in range(found.shape[1]):
                differs |= rows[slots[slot] - 1, column] != found[index, column]
            if not differs:
                break
            slot = (slot + 1) % len(slots)
        if not slots[slot]:
            for column in range(found.shape[1]):
                rows[count, column] = found[index, column]
            count += 1
            slots[slot] = count
        numbers[index] = slots[slot]
    return count


def reach(coding: Coding, games: int, search: Search) -> tuple[Rows, list[Array]]:
    """The rows after `games`, and for each earlier game a table by row, pair and winner.

    It has the next row's number, negative if a lead is undone, or 0 if there is no such pair.
    """
    rows, tables, held = np.zeros((1, 0), np.uint16), [], 0
    for played in range(games):
        seats = min(2 * played + 2, coding.seats)
        pairs = seats * (seats - 1) // 2
        if (held := held + 2 * pairs * len(rows)) > _MOST_CHILDREN:
            raise UnfinishedError
        rows, table = _next_rows(coding, rows, pairs, min(played + 1, pairs), search)
        tables.append(table)
        search.report(note=f"{len(rows):,} positions after {played + 1} games")
    return rows, tables


def _next_rows(
    coding: Coding, before: Rows, pairs: int, width: int, search: Search
) -> tuple[Rows, Array]:
    table = np.zeros((len(before), pairs, 1 if coding.fixed else 2), np.int32)
    rows, slots = np.empty((0, width), np.uint16), np.empty(0, np.int32)
    step, count, done = 1 + _CHILDREN_PER_PIECE // (2 * pairs), 0, 0

    def work(start: int, _: Deadline) -> tuple[Rows, Array]:
        children, kinds = _children(coding, before[start : start + step], pairs, width)
        return children[kinds > 0], kinds

    for start, (found, kinds) in search.map(work, range(0, len(before), step), local=True):
        if count + len(found) > len(rows):
            kept, rows = rows[:count], np.empty((2 * (count + len(found)), width), np.uint16)
            slots = np.zeros(2 * len(rows) + 1, np.int32)
            _enter(kept, rows, slots, 0, np.empty(count, np.int32))
        numbers = np.empty(len(found), np.int32)
        count, done = _enter(found, rows, slots, count, numbers), done + len(kinds)
        table[start : start + step][kinds > 0] = np.where(kinds[kinds > 0] == 2, -numbers, numbers)
    if done < len(before):
        raise UnfinishedError
    return rows[:count], table
