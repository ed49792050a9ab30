"""Counting by meeting in the middle.

A *separator* of rows, one fewer than the window has, parts the grid so that no window touches
both halves (a torus needs two). For one colouring of the separator, list each half's colourings;
the patterns are the pairs that share no window. With a bit set, for each window, of the lower
halves that use it, an upper half meets 64 lower ones at a time.

Separators that a reflection or a renaming of the colours makes alike have equal counts, so only
the least of each orbit is counted.
"""

from collections.abc import Iterator
from math import perm
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.bits import popcount
from outplay.core.jit import inlined_kernel, kernel
from outplay.core.search import Deadline
from outplay.grid._counting.burnside import isometries
from outplay.grid._model.rules import Cells, Keys, Rules, Shape
from outplay.grid._model.windows import hash_word
from outplay.grid._search.backtracking import SKIP, Backtracker, window_cells

_BATCH = 4096
_KEPT_KEYS = 1 << 23
_SEPARATORS_IN_A_PIECE = 8


class Cut(NamedTuple):
    """The cells of the separator, and of each half in order away from it."""

    size: Shape
    rules: Rules
    separator: Ints
    upper: Ints
    lower: Ints


class Separators(NamedTuple):
    """A piece of the count: colourings of the separator, and the size of the orbit of each."""

    cut: Cut
    colourings: Cells
    weights: list[int]


class Tally(NamedTuple):
    """The patterns found, and how many colourings of the grid were looked at to find them."""

    patterns: int
    colourings: int


def cut_in_two(size: Shape, rules: Rules) -> Cut:
    """The cut, across the rows or across the columns, that leaves least to list."""
    numbers = np.arange(size.area, dtype=np.int64).reshape(size)
    cuts = []
    for lines, thickness in (
        (numbers, rules.window.rows - 1),
        (numbers.T, rules.window.columns - 1),
    ):
        seam = thickness if rules.torus else 0
        # Halves are compared only for equal windows, so a distance leaves one of them empty.
        spare = 0 if rules.distance > 1 else max(len(lines) - thickness - seam, 0) // 2
        start, stop = seam + spare, seam + spare + thickness
        separator = np.concatenate([lines[:seam], lines[start:stop]])
        halves = lines[stop:].ravel(), lines[seam:start][::-1].ravel()
        cuts.append(Cut(size, rules, separator.ravel(), *halves))
    return min(cuts, key=lambda cut: (-len(cut.lower), len(cut.separator)))


class SeparatorSupply:
    """The pieces of a count, drawn as they are needed."""

    def __init__(self, cut: Cut, deadline: Deadline) -> None:
        self.cut, self.deadline = cut, deadline
        self.drawn, self.finished = 0, False

    def __iter__(self) -> Iterator[Separators]:
        cut = self.cut
        walk = Backtracker(cut.size, cut.rules, cut.separator, window_cells(cut.size, cut.rules))
        for step in range(min(len(cut.separator), cut.rules.colours)):
            walk.steps.options[step, step + 1 :] = SKIP
        symmetries = _separator_symmetries(cut)
        piece = _SEPARATORS_IN_A_PIECE << max(12 - len(cut.upper), 0)
        for colourings, _ in walk.batches(self.deadline):
            separators, weights = _canonical_separators(
                colourings[:, cut.separator], symmetries, cut.rules.colours
            )
            for start in range(0, len(separators), piece):
                self.drawn += 1
                yield Separators(
                    cut, separators[start : start + piece], weights[start : start + piece]
                )
        self.finished = walk.finished


def _separator_symmetries(cut: Cut) -> Ints:
    """The isometries that keep the separator, as permutations of its cells."""
    position = np.full(cut.size.area, -1)
    position[cut.separator] = np.arange(len(cut.separator))
    images = position[isometries(cut.size, cut.rules)[:, cut.separator]]
    kept: Ints = images[(images >= 0).all(axis=1)]
    return kept


def _canonical_separators(
    separators: Cells, symmetries: Ints, colours: int
) -> tuple[Cells, list[int]]:
    """The separators that are the least of their orbits, and the size of each orbit."""
    if separators.shape[1] == 0:
        return separators, [1]
    unchanged = np.zeros(len(separators), np.int64)
    _count_ties(np.ascontiguousarray(separators), np.ascontiguousarray(symmetries), unchanged)
    least = separators[unchanged > 0]
    kinds = zip(least.max(axis=1).tolist(), unchanged[unchanged > 0].tolist(), strict=True)
    return least, [perm(colours, top + 1) * len(symmetries) // ties for top, ties in kinds]


@kernel
def _count_ties(separators: Cells, symmetries: Ints, ties: Ints) -> None:
    """For each separator, how many of its images equal it once their colours are renamed in order
    of appearance; 0 if any is less. (A separator that is not so named has a lesser image.)"""
    names = np.empty(64, np.int64)
    for separator in range(len(separators)):
        for symmetry in range(len(symmetries)):
            for colour in range(len(names)):
                names[colour] = -1
            named = order = 0
            for cell in range(separators.shape[1]):
                colour = separators[separator, symmetries[symmetry, cell]]
                if names[colour] < 0:
                    names[colour] = named
                    named += 1
                order = names[colour] - separators[separator, cell]
                if order:
                    break
            if order < 0:
                ties[separator] = 0
                break
            ties[separator] += order == 0


def count_separators(piece: Separators, deadline: Deadline) -> tuple[Tally, bool]:
    """The patterns that have one of these separators, and whether all were counted in time."""
    cut = piece.cut
    windows = window_cells(cut.size, cut.rules)
    in_lower = np.isin(windows, cut.lower).any(axis=1)
    upper = Backtracker(
        cut.size, cut.rules, np.concatenate([cut.separator, cut.upper]), windows[~in_lower]
    )
    lower = Backtracker(
        cut.size, cut.rules, np.concatenate([cut.separator, cut.lower]), windows[in_lower]
    )
    patterns = separators = 0
    finished = True
    for colouring, weight in zip(piece.colourings, piece.weights, strict=True):
        for walk in (upper, lower):
            walk.steps.options[: len(cut.separator)] = SKIP
            walk.steps.options[: len(cut.separator), 0] = colouring
        pairs, finished = _count_pairs(upper, lower, deadline)
        patterns += weight * pairs
        if not finished:
            break
        separators += weight
    return Tally(
        patterns, separators * cut.rules.colours ** (cut.size.area - len(cut.separator))
    ), finished


def _count_pairs(upper: Backtracker, lower: Backtracker, deadline: Deadline) -> tuple[int, bool]:
    """Pairs of halves that share no window. Lower halves are listed again if they are many."""
    kept: list[Keys] | None = None
    pairs, batch = 0, min(_BATCH, _BATCH * 32 // max(len(lower.steps.windows), 1))
    for _, uppers in upper.batches(deadline, 4 * _BATCH):
        fresh: list[Keys] = []
        size = 0
        for lowers in kept or (keys for _, keys in lower.batches(deadline, batch)):
            if deadline.over:
                return pairs, False
            pairs += _disjoint_pairs(uppers, lowers)
            size += batch * lowers.shape[1]
            if size <= _KEPT_KEYS:
                fresh.append(lowers)
        if not lower.finished or not (size or fresh):
            return pairs, lower.finished
        kept = fresh if size <= _KEPT_KEYS else None
    return pairs, upper.finished


@inlined_kernel
def _find(keys: Keys, rows: Ints, key: int) -> int:
    """The slot of an open hash table that holds `key`, or the empty one where it belongs."""
    slot = hash_word(key) & (len(keys) - 1)
    while rows[slot] and keys[slot] != key:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@kernel
def _disjoint_pairs(uppers: Keys, lowers: Keys) -> int:
    """How many pairs of a row of `uppers` and a row of `lowers` have no key in common."""
    slots, words = 4, (len(lowers) + 63) // 64
    while slots < 2 * lowers.size:
        slots *= 2
    keys, rows, used = np.empty(slots, np.int64), np.zeros(slots, np.int64), 0
    row_of = np.empty(lowers.shape, np.int64)
    for half in range(len(lowers)):
        for window in range(lowers.shape[1]):
            slot = _find(keys, rows, lowers[half, window])
            if not rows[slot]:
                used += 1
                keys[slot], rows[slot] = lowers[half, window], used
            row_of[half, window] = rows[slot]
    users = np.zeros((used + 1, words), np.int64)  # Row 0 is for windows that no half uses.
    for half in range(len(lowers)):
        for window in range(lowers.shape[1]):
            users[row_of[half, window], half // 64] |= 1 << half % 64

    # Successive halves share their first windows: clashing[k] is kept for the first k.
    clashing = np.zeros((uppers.shape[1] + 1, words), np.int64)
    pairs = len(uppers) * len(lowers)
    for half in range(len(uppers)):
        shared = half > 0
        for window in range(uppers.shape[1]):
            shared = shared and uppers[half, window] == uppers[half - 1, window]
            if not shared:
                row = rows[_find(keys, rows, uppers[half, window])]
                _unite(clashing[window], users[row], clashing[window + 1])
        for word in range(words):
            pairs -= popcount(clashing[uppers.shape[1], word])
    return pairs


@inlined_kernel
def _unite(one: Ints, other: Ints, union: Ints) -> None:
    for word in range(len(union)):
        union[word] = one[word] | other[word]
