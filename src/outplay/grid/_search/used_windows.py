"""The windows that a search has used, and so the ones that it may still use.

Claiming a window bars every window that would clash with it: its turns, and all that are
closer to one of them than the rules' distance. Bars are counted in a table, so the test of a
window is one look-up. Where the table would be too large it is hashed, which bars a few
innocent windows too; a search that must be exact keeps a list of the claims instead.
"""

from itertools import combinations, product
from math import comb
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.jit import inlined_kernel
from outplay.grid._model.rules import Cells, Keys, Rules
from outplay.grid._model.windows import cell_shifts, hamming_distance, hash_word

_EXACT_BITS = 26
_HASHED_BITS = 29
_LARGEST_BALL = 100_000


class UsedWindows(NamedTuple):
    counts: Cells  # By slot: how many claims bar it. Empty when claims are listed.
    hashed: bool
    nearby: Keys  # The differences between a key and those that are too close to it.
    turned_bytes: Keys  # By turn, byte of a key and its value: those bits after the turn.
    claims: Keys  # When listed: every claimed key, in all its turns.
    listed: Ints  # One number: how many keys `claims` holds.
    distance: int
    bits: int
    lowest_bits: int


def no_used_windows(rules: Rules, windows: int, *, exact: bool) -> UsedWindows:
    """No used windows yet, and room for `windows` claims."""
    turns, changes = len(rules.quarter_turns), (1 << rules.bits) - 1
    radius = min(rules.distance - 1, rules.window.area)
    ball = sum(comb(rules.window.area, k) * changes**k for k in range(radius + 1))
    wanted_bits = max((32 * windows * turns * ball).bit_length(), 16)
    hashed = rules.key_bits > (_EXACT_BITS if exact else min(wanted_bits, _HASHED_BITS))
    crowded = hashed and (exact or wanted_bits > _HASHED_BITS + 3)
    listed = crowded or ball > min(20 * windows, _LARGEST_BALL)
    slots = 1 << (min(wanted_bits, _HASHED_BITS) if hashed else rules.key_bits)
    return UsedWindows(
        counts=np.zeros(0 if listed else slots, np.uint8),
        hashed=hashed,
        nearby=_differences(rules, 0 if listed else radius),
        turned_bytes=_turned_bytes(rules),
        claims=np.zeros(windows * turns if listed else 0, np.int64),
        listed=np.zeros(1, np.int64),
        distance=min(rules.distance, rules.window.area + 1),
        bits=rules.bits,
        lowest_bits=rules.lowest_bits,
    )


def _differences(rules: Rules, radius: int) -> Keys:
    shifts = cell_shifts(rules).ravel().tolist()
    differences = [
        sum(change << shift for change, shift in zip(changes, cells, strict=True))
        for count in range(radius + 1)
        for cells in combinations(shifts, count)
        for changes in product(range(1, 1 << rules.bits), repeat=count)
    ]
    return np.array(differences, np.uint64).view(np.int64)


def _turned_bytes(rules: Rules) -> Keys:
    shifts, key_bytes = cell_shifts(rules), -(-rules.key_bits // 8)
    moved = np.zeros((len(rules.quarter_turns), 8 * key_bytes), np.int64)
    for index, turn in enumerate(rules.quarter_turns):
        for bit in range(rules.bits):
            moved[index, np.rot90(shifts, turn) + bit] = np.int64(1) << (shifts + bit)
    bits_of_byte = (np.arange(256) >> np.arange(8)[:, None]) & 1
    return moved.reshape(-1, key_bytes, 8) @ bits_of_byte


@inlined_kernel
def turned(used: UsedWindows, key: int, turn: int) -> int:
    """`key` after the rules' turn number `turn`."""
    found = 0
    for byte in range(used.turned_bytes.shape[1]):
        found |= used.turned_bytes[turn, byte, (key >> 8 * byte) & 255]
    return found


@inlined_kernel
def _slot(used: UsedWindows, key: int) -> int:
    return hash_word(key) & (len(used.counts) - 1) if used.hashed else key


@inlined_kernel
def is_free(used: UsedWindows, key: int) -> bool:
    """Whether no claim bars `key`."""
    if len(used.counts):
        return bool(used.counts[_slot(used, key)] == 0)
    for index in range(used.listed[0]):
        apart = hamming_distance(key, used.claims[index], used.bits, used.lowest_bits)
        if apart < used.distance:
            return False
    return True


@inlined_kernel
def tells_its_turn(used: UsedWindows, key: int) -> bool:
    """Whether `key` is far enough from its own turns."""
    for turn in range(1, len(used.turned_bytes)):
        view = turned(used, key, turn)
        if hamming_distance(key, view, used.bits, used.lowest_bits) < used.distance:
            return False
    return True


@inlined_kernel
def record(used: UsedWindows, key: int, change: int) -> None:
    """Claim `key` (`change` 1) or give up the latest claim, which was of `key` (−1)."""
    for turn in range(len(used.turned_bytes)):
        view = turned(used, key, turn) if turn else key
        if len(used.counts):
            for index in range(len(used.nearby)):
                used.counts[_slot(used, view ^ used.nearby[index])] += change
        else:
            if change > 0:
                used.claims[used.listed[0]] = view
            used.listed[0] += change
