"""For the checker: patterns counted again, also up to symmetry, and the proofs that none exist."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement
from math import comb, factorial, inf, perm, prod

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.bits import popcount
from outplay.core.jit import inner_kernel, kernel
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.grid._check.walk import Plan, colourings, plan_of
from outplay.grid._model.rules import Rules, Shape

_WALKED_CELLS = 2000


def too_few_windows(size: Shape, rules: Rules) -> bool:
    """Whether counting rules out a pattern: its windows, in all their turns, form a code."""
    words, distance = rules.places(size).area * len(rules.quarter_turns), rules.distance
    cells, colours = rules.window.area, rules.colours
    own_half_turns = colours ** ((cells + 1) // 2) if rules.turns else 0
    if words > colours**cells - own_half_turns or distance > cells:
        return words > 1
    singleton = words > colours ** (cells - distance + 1)
    plotkin = words * (colours * distance - (colours - 1) * cells) > colours * distance
    cells -= distance % 2 == 0  # Without one cell, the distance is at least one less.
    ball = sum(comb(cells, k) * (colours - 1) ** k for k in range((distance + 1) // 2))
    return bool(singleton or plotkin or words * ball > colours**cells)


def has_pattern(size: Shape, rules: Rules, search: Search) -> bool:
    """By trying every colouring, along the shorter side. May raise `UnfinishedError`."""
    if size.area > _WALKED_CELLS:
        raise UnfinishedError
    numbers = np.arange(size.area).reshape(size)
    order = (numbers if size.columns <= size.rows else numbers.T).reshape(-1, 1).tolist()
    return next(colourings(plan_of(size, rules, order, in_order=True), search), None) is not None


def _symmetries(size: Shape, rules: Rules) -> list[tuple[int, ...]]:
    """The permutations of the cells that reflections, turns and a torus's shifts make."""
    numbers = np.arange(size.area).reshape(size)
    square = size == size.transposed and rules.window == rules.window.transposed
    images = {
        tuple(np.roll(np.rot90(side, turn), shift, (0, 1)).ravel().tolist())
        for side in (numbers, numbers[::-1])
        for turn in range(0, 4, 1 if square else 2)
        for shift in (np.ndindex(size) if rules.torus else [(0, 0)])
    }
    return sorted(images)


@inner_kernel
def _slot(keys: Ints, rows: Ints, key: int) -> int:
    slot = (key * 0x2545F4914F6CDD1D >> 20) % len(keys)
    while rows[slot] and keys[slot] != key:
        slot = (slot + 1) % len(keys)
    return slot


@kernel
def _disjoint_pairs(ones: Ints, others: Ints) -> int:
    """How many pairs of a row of `ones` and a row of `others` have no key in common."""
    keys, rows = np.zeros(2 * others.size + 1, np.int64), np.zeros(2 * others.size + 1, np.int64)
    used, places = 0, np.empty(others.shape, np.int64)
    for other, window in np.ndindex(others.shape):
        slot = _slot(keys, rows, int(others[other, window]))
        if not rows[slot]:
            used += 1
            keys[slot], rows[slot] = others[other, window], used
        places[other, window] = rows[slot]
    users = np.zeros((used + 1, len(others) // 64 + 1), np.int64)  # A bit for each of `others`.
    for other, window in np.ndindex(others.shape):
        users[places[other, window], other // 64] |= 1 << other % 64
    pairs, clashing = len(ones) * len(others), np.empty(users.shape[1], np.int64)
    for one in ones:
        clashing.fill(0)
        for key in one:
            using = users[rows[_slot(keys, rows, key)]]
            for word in range(len(clashing)):
                clashing[word] |= using[word]
        for word in range(len(clashing)):
            pairs -= popcount(clashing[word])
    return pairs


def _parts(size: Shape, rules: Rules) -> tuple[list[int], list[int], list[int]]:
    """A band of cells, and two halves that no window joins. The second is the smaller."""
    numbers, choices = np.arange(size.area).reshape(size), []
    for lines, window in ((numbers, rules.window.rows), (numbers.T, rules.window.columns)):
        seam, thick = (window - 1) * rules.torus, window - 1
        spare = max(len(lines) - seam - thick, 0) // 2 if rules.distance == 1 else 0
        middle = seam + spare + thick
        band = np.concatenate([lines[:seam], lines[seam + spare : middle]])
        parts = band, lines[middle:], lines[seam : seam + spare][::-1]
        choices.append([part.ravel().tolist() for part in parts])
    band_cells, larger, smaller = min(choices, key=lambda parts: (-len(parts[2]), len(parts[0])))
    if not smaller:  # The band then only shares out the work.
        both = band_cells + larger
        cut = min(len(band_cells), 12 // rules.bits)
        return both[:cut], both[cut:], []
    return band_cells, larger, smaller


def count_patterns(size: Shape, rules: Rules, search: Search, most: float = inf) -> int:
    """The patterns, or any number above `most` once there are more. May raise `UnfinishedError`.

    For each colouring of the band, up to symmetry, they are the pairs of halves with no window
    in common.
    """
    if too_few_windows(size, rules):
        return 0
    band, *halves = _parts(size, rules)
    first = plan_of(size, rules, [[cell] for cell in band], in_order=True)
    plans = [plan_of(size, rules, [[cell] for cell in band + half]) for half in halves]
    places, shared = {cell: place for place, cell in enumerate(band)}, first.ready[-1]
    images = ([places.get(image[cell], -1) for cell in band] for image in _symmetries(size, rules))
    symmetries = [image for image in images if -1 not in image]

    def bands() -> Iterator[tuple[list[int], int]]:
        for colours in (row for batch in colourings(first, search) for row in batch.tolist()):
            orbit = {_renamed([colours[place] for place in image]) for image in symmetries}
            if min(orbit) == tuple(colours):
                yield colours, len(orbit) * perm(rules.colours, len(set(colours)))

    def complete(piece: tuple[list[int], int], deadline: Deadline) -> int:
        larger, smaller = (_starting(plan, piece[0]) for plan in plans)
        pairs = 0
        for others in colourings(smaller, deadline, by_keys=True):
            others = others[:, shared:].copy()
            for ones in colourings(larger, deadline, by_keys=True):
                pairs += _disjoint_pairs(ones[:, shared:].copy(), others)
                if pairs > most:
                    return pairs
        return pairs

    total = 0
    for (_, alike), pairs in search.map(complete, bands(), local=True):
        if (total := total + alike * pairs) > most:
            return total
        search.report(note=f"{total:,} patterns so far")
    if search.over:
        raise UnfinishedError
    return total


def _renamed(colours: list[int]) -> tuple[int, ...]:
    names: dict[int, int] = {}
    return tuple(names.setdefault(colour, len(names)) for colour in colours)


def _starting(plan: Plan, colours: list[int]) -> Plan:
    allowed = plan.allowed.copy()
    allowed[: len(colours)] = np.eye(allowed.shape[1], dtype=np.bool_)[colours]
    return plan._replace(allowed=allowed)


def count_kinds(size: Shape, rules: Rules, patterns: int, search: Search) -> tuple[int, int]:
    """Up to symmetry, and up to colours too: by Burnside's lemma, the mean number left alone."""
    if not patterns:
        return 0, 0
    symmetries, colours, plain, renamed = _symmetries(size, rules), rules.colours, 0, 0
    for cycles in range(1, colours + 1):
        for lengths in combinations_with_replacement(range(1, colours + 2 - cycles), cycles):
            if sum(lengths) != colours:
                continue
            rings = np.split(np.arange(colours), np.cumsum(lengths)[:-1])
            renaming = np.concatenate([np.roll(ring, 1) for ring in rings])
            if (kept := lengths.count(1)) == colours:
                total = patterns
            elif kept > 1:
                total = count_patterns(size, replace(rules, colours=kept), search)
            else:
                total = _unchanged(size, rules, symmetries[0], renaming, search)
            total += sum(_unchanged(size, rules, s, renaming, search) for s in symmetries[1:])
            commuting = prod(n**times * factorial(times) for n, times in Counter(lengths).items())
            renamed += total * factorial(colours) // commuting
            plain += total if kept == colours else 0
    return plain // len(symmetries), renamed // len(symmetries) // factorial(colours)


def _unchanged(
    size: Shape, rules: Rules, symmetry: tuple[int, ...], renaming: Ints, search: Search
) -> int:
    """The patterns on which a symmetry does what a renaming of the colours does."""
    numbers, cycles, seen = np.arange(size.area).reshape(size), [], set()
    for cell in (numbers if size.columns <= size.rows else numbers.T).ravel().tolist():
        cycle = []
        while cell not in seen:
            seen.add(cell)
            cycle.append(cell)
            cell = symmetry[cell]
        cycles += [cycle] if cycle else []
    paints = [np.arange(rules.colours)]
    while len(paints) <= max(map(len, cycles)):
        paints.append(renaming[paints[-1]])
    plan = plan_of(size, rules, cycles, np.array(paints))
    plan.allowed[:] = [paints[len(cycle)] == paints[0] for cycle in cycles]
    return sum(map(len, colourings(plan, search)))
