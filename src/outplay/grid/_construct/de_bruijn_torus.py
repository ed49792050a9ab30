"""Tori lifted from smaller tori, de Bruijn tori among them (after Fan, Fan, Ma and Siu, 1985).

Tile the plane with a torus whose windows are one row shorter, choose a top row, and make each
later row the sum of the row above and the tiling's. A window's row-to-row differences then
tell its place within a tile. Its first row tells which tile, because the top row is chosen
so that its stretches above the same column of different tiles all differ.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random
from typing import ClassVar, TypeAlias

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.search import Deadline
from outplay.grid._model.grid import Stored, block_cells
from outplay.grid._model.rules import Cells, Rules, Shape
from outplay.grid._search.backtracking import Backtracker

_SEARCHED_CELLS = 150
_TRIES = 1500
_TOP_ROW_STEPS = 2_000_000


@dataclass(frozen=True, eq=False)
class Lifted:
    """A recipe. If `transposed`, all that is said of rows holds for columns."""

    method: ClassVar[str] = "lifted torus"

    parent: "Lifted | Stored"
    colours: int
    transposed: bool
    height: int
    top: Cells

    @property
    def size(self) -> Shape:
        size = Shape(self.height, len(self.top))
        return size.transposed if self.transposed else size

    @cached_property
    def sums(self) -> Cells:
        """By row and column of the first tiles across: how far the cell is from the top row."""
        tile = _tile(self.parent, self.transposed)
        sums = np.zeros((self.height, tile.shape[1]), np.uint8)
        steps = np.tile(tile, (self.height // len(tile), 1))[:-1]
        sums[1:] = steps.cumsum(axis=0, dtype=np.int32) % self.colours
        return sums

    def blocks(self, rows: Ints, columns: Ints, shape: Shape) -> Cells:
        down, across = block_cells(rows, columns, shape, self.size)
        if self.transposed:
            down, across = across, down
        cells = self.sums[down, across % self.sums.shape[1]] + self.top[across]
        reduced: Cells = np.minimum(cells, cells - np.uint8(self.colours))  # Below 0 is large.
        return reduced


Torus: TypeAlias = Lifted | Stored
_Parent: TypeAlias = tuple[bool, Shape, Shape]
"""Whether the lift is transposed, and the parent's size and window."""


def _tile(parent: Torus, transposed: bool) -> Cells:
    corner = np.zeros(1, np.int64)
    tile: Cells = parent.blocks(corner, corner, parent.size)[0]
    return tile.T if transposed else tile


def lift(size: Shape, rules: Rules, seed: int, deadline: Deadline) -> Lifted | None:
    """A lifted torus of `size`. Whether a chain of lifts closes depends on sums, so try many."""
    random, steps = Random(seed), 0
    parents = _parents(size, rules.window, rules.colours)
    for _ in range(min(_TRIES, 8 * size.area) if parents else 0):
        if deadline.over or steps > _TOP_ROW_STEPS:
            break
        found = _lift_from(
            _pick(parents, random), size, rules.window, rules.colours, random, deadline
        )
        if found is not None:
            return found
        steps += max(size) // 8
    return None


def _pick(choices: tuple[_Parent, ...], random: Random) -> _Parent:
    return choices[int(random.random() * len(choices))]


@lru_cache(maxsize=10_000)
def _parents(size: Shape, window: Shape, colours: int) -> tuple[_Parent, ...]:
    """The tori that counting allows this one to be lifted from, and that may themselves exist."""
    return tuple(_each_parent(size, window, colours))


def _each_parent(size: Shape, window: Shape, colours: int) -> Iterator[_Parent]:
    for transposed in (False, True):
        (rows, columns), (height, width) = (
            s.transposed if transposed else s for s in (size, window)
        )
        most_tiles = colours**width
        for down in (d for d in _divisors(colours) if rows % d == 0):
            for across in (a for a in _divisors(columns) if a * down <= most_tiles):
                tile, shorter = Shape(rows // down, columns // across), Shape(height - 1, width)
                if transposed:
                    tile, shorter = tile.transposed, shorter.transposed
                if columns >= width and _may_exist(tile, shorter, colours):
                    yield transposed, tile, shorter


@lru_cache(maxsize=1000)
def _divisors(number: int) -> list[int]:
    trials = np.arange(1, number + 1)
    return list(trials[number % trials == 0].tolist())


@lru_cache(maxsize=100_000)
def _may_exist(size: Shape, window: Shape, colours: int) -> bool:
    if size.area > colours**window.area:
        return False
    if window.area == 0:
        return True
    wraps_onto_itself = any(
        extent > 1 and side <= extent and size.area == colours**window.area
        for side, extent in zip(size, window, strict=True)
    )
    if not size.holds(window) or wraps_onto_itself:
        return False
    return size.area <= _SEARCHED_CELLS or any(_each_parent(size, window, colours))


def _random_torus(
    size: Shape, window: Shape, colours: int, random: Random, deadline: Deadline
) -> Torus | None:
    if window.area == 0:
        return Stored(np.zeros((1, 1), np.uint8))
    parents = _parents(size, window, colours)
    if size.area > _SEARCHED_CELLS or (parents and random.random() < 0.5):
        return _lift_from(_pick(parents, random), size, window, colours, random, deadline)
    walk = Backtracker.whole(size, Rules(window, colours, torus=True))
    for _ in range(8):
        walk.shuffle(int(random.random() * 2**32))
        if len(found := walk.advance(1, 100 * size.area)[0]):
            return Stored(found.reshape(size))
    return None


def _lift_from(
    plan: _Parent, size: Shape, window: Shape, colours: int, random: Random, deadline: Deadline
) -> Lifted | None:
    transposed, tile_size, shorter = plan
    parent = _random_torus(tile_size, shorter, colours, random, deadline)
    if parent is None:
        return None
    height, length = size.transposed if transposed else size
    width = window.rows if transposed else window.columns
    tile = _tile(parent, transposed)
    down, gain = height // len(tile), tile.sum(axis=0, dtype=np.int64) % colours
    if (gain * down % colours).any():
        return None  # The columns would not close.
    stretches = gain[(np.arange(len(gain))[:, None] + np.arange(width)) % len(gain)]
    offsets = stretches[:, None, :] * np.arange(1, down)[:, None] % colours
    if not offsets.any(axis=2).all():
        return None  # A window would come back one tile further down.
    top = _top_row(length, width, colours, offsets.tolist(), random, deadline)
    return None if top is None else Lifted(parent, colours, transposed, height, top)


def _top_row(
    length: int,
    width: int,
    colours: int,
    offsets: list[list[list[int]]],
    random: Random,
    deadline: Deadline,
) -> Cells | None:
    """A cyclic row whose stretches differ wherever they start on the same column of a tile.

    They must differ also after adding any of that column's `offsets`. Trying colour 0 last
    keeps a way home open, so that without offsets a full row is an Euler circuit at once.
    """
    row = [0] * (width - 1)
    used: set[tuple[int, ...]] = set()
    claims: list[list[tuple[int, ...]]] = []
    untried: list[list[int]] = []
    for _ in range(colours * (3 * length + 300)):
        start = len(claims)
        if start == length or deadline.over:
            return np.array(row[:length], np.uint8) if start == length else None
        if len(untried) == start:
            others = range(1, colours if start + width <= length else 0)
            untried.append([0, *sorted(others, key=lambda _: random.random())])
        if not untried[-1]:
            if not claims:
                return None
            untried.pop()
            row.pop()
            used.difference_update(claims.pop())
            continue
        column, stretch = start % len(offsets), [*row[start:], untried[-1].pop()]
        if (column, *stretch) not in used:
            lower_down = (
                (column, *((a + b) % colours for a, b in zip(stretch, offset, strict=True)))
                for offset in offsets[column]
            )
            claims.append([(column, *stretch), *lower_down])
            used.update(claims[-1])
            row.append(stretch[-1])
    return None
