"""The symmetries of a counting problem, and counts up to symmetry by Burnside's lemma."""

from collections import Counter
from collections.abc import Iterator
from math import factorial, prod

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.search import Deadline
from outplay.grid._model.rules import Cells, Rules, Shape
from outplay.grid._search.backtracking import SKIP, Backtracker, reading_order, window_cells


def isometries(size: Shape, rules: Rules) -> Ints:
    """The reflections, turns and (on a torus) shifts that map patterns to patterns.

    Each is a permutation of the cells' numbers. The first is the identity.
    """
    numbers = np.arange(size.area, dtype=np.int64).reshape(size)
    images = [numbers, numbers[::-1], numbers[:, ::-1], numbers[::-1, ::-1]]
    if size.rows == size.columns and rules.window.rows == rules.window.columns:
        images += [image.T for image in images]
    if rules.torus:
        images = [np.roll(image, shift, (0, 1)) for image in images for shift in np.ndindex(size)]
    return np.unique(np.reshape(images, (len(images), -1)), axis=0)


def recolourings(colours: int) -> Iterator[tuple[Cells, int]]:
    """One permutation of the colours for each cycle type, and how many have that type."""
    for lengths in _partitions(colours, colours):
        starts = np.cumsum((0, *lengths[:-1]))
        cycles = [
            start + np.roll(np.arange(n), -1) for start, n in zip(starts, lengths, strict=True)
        ]
        alike = prod(n**times * factorial(times) for n, times in Counter(lengths).items())
        yield np.concatenate(cycles).astype(np.uint8), factorial(colours) // alike


def _partitions(total: int, largest: int) -> Iterator[tuple[int, ...]]:
    if total == 0:
        yield ()
    for first in range(min(total, largest), 0, -1):
        for rest in _partitions(total - first, first):
            yield first, *rest


def count_fixed(
    size: Shape, rules: Rules, isometry: Ints, recolouring: Cells, deadline: Deadline
) -> int | None:
    """How many patterns an isometry changes just as a recolouring does. None if time runs out."""
    orbits = _orbits(isometry, reading_order(size))
    walk = Backtracker(size, rules, np.concatenate(orbits), window_cells(size, rules))
    step, colours = 0, np.arange(rules.colours, dtype=np.uint8)
    for orbit in orbits:
        after_one_round = colours
        for _ in orbit:
            after_one_round = recolouring[after_one_round]
        walk.steps.options[step, after_one_round != colours] = SKIP
        walk.steps.options[step + 1 : step + len(orbit)] = recolouring
        walk.steps.sources[step + 1 : step + len(orbit)] = orbit[:-1]
        step += len(orbit)
    found = sum(len(colourings) for colourings, _ in walk.batches(deadline))
    return found if walk.finished else None


def _orbits(isometry: Ints, order: Ints) -> list[list[int]]:
    orbits, seen = [], set()
    for cell in order.tolist():
        orbit = []
        while cell not in seen:
            seen.add(cell)
            orbit.append(cell)
            cell = int(isometry[cell])
        if orbit:
            orbits.append(orbit)
    return orbits
