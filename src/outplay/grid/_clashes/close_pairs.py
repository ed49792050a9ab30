"""Pairs of windows that differ in too few cells, without comparing all pairs.

Deal a window's cells into m groups. Two windows that differ in fewer than D cells agree on
at least m − D + 1 whole groups. So for each such choice of groups, sort the windows by those
cells and compare only the ones that tie.
"""

from itertools import combinations
from math import comb

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.jit import kernel
from outplay.grid._model import limits
from outplay.grid._model.rules import Cells, Keys, Rules
from outplay.grid._model.windows import all_keys, hamming_distance

_SORT_COST = 100
_SLICE = 100_000_000


def comparisons(rules: Rules, windows: int) -> tuple[float, int]:
    """The expected work to check `windows` windows, and the number of groups that gives it."""
    keys, cells, spoilt = windows * len(rules.quarter_turns), rules.window.area, rules.distance - 1

    def work(groups: int) -> float:
        ties = keys / rules.colours ** (cells * (groups - spoilt) / groups) / 2
        return float(comb(groups, spoilt) * keys * (_SORT_COST + ties))

    return min([(keys * keys / 2, 0), *((work(m), m) for m in range(spoilt + 1, cells + 1))])


def close_pairs(flat: Cells, rules: Rules, most: int) -> list[tuple[int, int, int]]:
    """Up to `most` of (place, place, the second's turn) that differ, but in too few cells."""
    height, width = rules.window
    windows = (flat.shape[0] - height + 1) * (flat.shape[1] - width + 1)
    work, groups = comparisons(rules, windows)
    limits.COMPARISONS.enforce(work, "distance")
    keys = np.concatenate([all_keys(flat, rules, turn) for turn in rules.quarter_turns])
    found: set[tuple[int, int, int]] = set()
    pairs, cursor = np.empty((1024, 2), np.int64), np.zeros(2, np.int64)
    for mask in _masks(rules, groups):
        order = np.argsort(keys & mask)
        in_order = keys[order]
        cursor[:] = 0, 1
        while cursor[0] < len(keys):
            count = _compare_ties(
                in_order, mask, rules.bits, rules.lowest_bits, rules.distance, cursor, pairs
            )
            found.update(
                _as_places(rules, windows, *pair) for pair in order[pairs[:count]].tolist()
            )
            if len(found) >= most:
                return sorted(found)[:most]
    return sorted(found)


def _masks(rules: Rules, groups: int) -> list[int]:
    """For each choice of groups that two close windows may agree on, its bits in a key."""
    if not groups:
        return [0]
    cells = np.int64((1 << rules.bits) - 1) << rules.bits * np.arange(rules.window.area)
    dealt = np.array([cells[group::groups].sum() for group in range(groups)])
    choices = combinations(range(groups), groups - rules.distance + 1)
    return [int(dealt[list(choice)].sum()) for choice in choices]


def _as_places(rules: Rules, windows: int, one: int, other: int) -> tuple[int, int, int]:
    """The same pair, turned together until its earlier place is upright."""
    (first, first_turn), (second, second_turn) = sorted(
        (key % windows, rules.quarter_turns[key // windows]) for key in (one, other)
    )
    turn = (second_turn - first_turn) % 4
    return first, second, min(turn, 4 - turn) if first == second else turn


@kernel
def _compare_ties(
    keys: Keys, mask: int, bits: int, lowest: int, distance: int, cursor: Ints, pairs: Ints
) -> int:
    """Go on from the pair at `cursor` for one slice of time; put close pairs in `pairs`."""
    one, other, found = cursor[0], cursor[1], 0
    for _ in range(_SLICE):
        if one >= len(keys) or found == len(pairs):
            break
        if other == len(keys) or (keys[one] ^ keys[other]) & mask:
            one += 1
            other = one
        elif 0 < hamming_distance(keys[one], keys[other], bits, lowest) < distance:
            pairs[found, 0], pairs[found, 1] = one, other
            found += 1
        other += 1
    cursor[0], cursor[1] = one, other
    return found
