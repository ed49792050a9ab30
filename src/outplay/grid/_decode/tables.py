"""From windows to places, in a grid of any origin and in a lifted torus.

A decoder's `look_up` gives each window the number of its place (row by row), `ABSENT` or
`SEVERAL`. Its `near` gives the corners at which a piece may fit with some wrong cells. Both only
propose: the locator compares the piece with the pattern there.
"""

from functools import cached_property
from typing import Protocol, TypeAlias

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.jit import lean_kernel
from outplay.grid._construct.de_bruijn_torus import Lifted, Torus
from outplay.grid._model import limits
from outplay.grid._model.grid import Grid
from outplay.grid._model.rules import UNREAD, Cells, Keys, Rules, Shape, shape_of
from outplay.grid._model.windows import all_keys, pack, unrolled

Corners: TypeAlias = tuple[Ints, Ints]
"""Rows and columns."""

ABSENT, SEVERAL = -1, -2
MOST_PLACES = 100

_SLICE = 200_000_000
_SCAN_WORK = 1_000_000_000


class Decoder(Protocol):
    def look_up(self, windows: Cells) -> Ints: ...

    def near(self, piece: Cells, wrong: int) -> Corners | None:
        """None if too few cells are read to narrow the places down."""


class KeyTable:
    """Where each key stands in an array of keys."""

    def __init__(self, keys: Keys, key_bits: int) -> None:
        number_bits = len(keys).bit_length()
        if key_bits + number_bits < 64:  # Sorting is much quicker than sorting an order.
            keys <<= number_bits
            keys |= np.arange(len(keys), dtype=np.int32)
            keys.sort()
            self._numbers = keys.astype(np.int32) & np.int32((1 << number_bits) - 1)
            keys >>= number_bits
        else:
            self._numbers = np.argsort(keys).astype(np.int32)
            keys.sort()
        self._keys = keys

    def find(self, wanted: Keys) -> Ints:
        last = len(self._keys) - 1
        first = np.minimum(np.searchsorted(self._keys, wanted), last)
        numbers = np.where(self._keys[first] == wanted, self._numbers[first], ABSENT)
        twice = (first < last) & (self._keys[np.minimum(first + 1, last)] == wanted)
        return np.where(twice, SEVERAL, numbers).astype(np.int64)


class Scanner:
    """Compares a piece with every place."""

    def __init__(self, pattern: Grid) -> None:
        self._pattern = pattern

    @cached_property
    def cells(self) -> Cells:
        return self._pattern.cells

    def near(self, piece: Cells, wrong: int) -> Corners | None:
        size, rules = self._pattern.size, self._pattern.rules
        flat = np.ascontiguousarray(unrolled(self.cells, rules, shape_of(piece)))
        places = rules.places(size, shape_of(piece))
        rows, columns = np.nonzero(piece != UNREAD)
        found = np.empty(MOST_PLACES, np.int64)
        # A place is given up after about two cells for each wrong one that is allowed.
        state = np.array([0, min(wrong, _SCAN_WORK // (2 * places.area)), 0])
        offsets, colours, slices = rows * flat.shape[1] + columns, piece[rows, columns], 0
        while state[0] < places.area:
            limits.COMPARISONS.enforce(slices * _SLICE)
            _scan(flat.ravel(), flat.shape[1], places, offsets, colours, state, found)
            slices += 1
        return np.divmod(found[: state[2]], places.columns)


@lean_kernel
def _scan(
    cells: Cells,
    width: int,
    places: Shape,
    offsets: Ints,
    colours: Cells,
    state: Ints,
    found: Ints,
) -> None:
    """Go on for a slice. `state`: the place, the fewest wrong cells, the places found so."""
    place, fewest, count, work = state[0], state[1], state[2], 0
    row, column = divmod(place, places.columns)
    while row < places.rows and work < _SLICE:
        wrong, corner = 0, row * width + column
        allowed = fewest - (count == len(found))
        for cell in range(len(offsets)):
            work += 1
            wrong += cells[corner + offsets[cell]] != colours[cell]
            if wrong > allowed:
                break
        if wrong <= allowed:
            if wrong < fewest:
                fewest, count = wrong, 0
            found[count] = place
            count += 1
        place, column = place + 1, column + 1
        if column == places.columns:
            row, column = row + 1, 0
    state[0], state[1], state[2] = place, fewest, count


class TableDecoder(Scanner):
    """A sorted table of all windows."""

    def look_up(self, windows: Cells) -> Ints:
        return self._table.find(pack(windows, self._pattern.rules))

    @cached_property
    def _table(self) -> KeyTable:
        rules = self._pattern.rules
        return KeyTable(all_keys(unrolled(self.cells, rules), rules), rules.key_bits)


class LiftedDecoder(Scanner):
    """Undoes each lift in turn. It needs a table of the top rows only."""

    def __init__(self, pattern: Grid, recipe: Lifted) -> None:
        super().__init__(pattern)
        self._recipe = recipe
        window = pattern.rules.window
        height, width = window.transposed if recipe.transposed else window
        shorter = Shape(height - 1, width)
        self._parent = _torus_decoder(
            recipe.parent, shorter.transposed if recipe.transposed else shorter, recipe.colours
        )
        self._tile = recipe.parent.size.transposed if recipe.transposed else recipe.parent.size
        self._stretch = Rules(Shape(1, width), recipe.colours, torus=True)
        rows = np.arange(0, recipe.height, self._tile.rows)
        length = len(recipe.top)
        tops = (
            np.tile(recipe.sums[rows], length // self._tile.columns) + recipe.top
        ) % recipe.colours
        keys = all_keys(unrolled(tops, self._stretch), self._stretch)
        columns = np.arange(len(keys)) % self._tile.columns
        self._tops = KeyTable(keys * self._tile.columns + columns, 64)

    def look_up(self, windows: Cells) -> Ints:
        recipe, colours = self._recipe, self._recipe.colours
        axis = 2 if recipe.transposed else 1
        steps = np.mod(np.diff(windows.astype(np.int16), axis=axis), colours).astype(np.uint8)
        in_tile = self._parent.look_up(steps) if self._parent else np.zeros(len(windows), np.int64)
        row, column = np.divmod(np.maximum(in_tile, 0), recipe.parent.size.columns)
        if recipe.transposed:
            row, column = column, row
        across = (column[:, None] + np.arange(self._stretch.window.columns)) % self._tile.columns
        first_row = windows.take(0, axis) + np.uint8(colours) - recipe.sums[row[:, None], across]
        keys = pack(first_row[:, None, :] % colours, self._stretch)
        tile = self._tops.find(keys * self._tile.columns + column)
        down, column = np.divmod(tile, len(recipe.top))
        row += down * self._tile.rows
        if recipe.transposed:
            row, column = column, row
        places = row * recipe.size.columns + column
        return np.where(in_tile < 0, in_tile, np.where(tile < 0, tile, places))


def _torus_decoder(recipe: Torus, window: Shape, colours: int) -> Decoder | None:
    if min(window) < 1:
        return None
    pattern = Grid(recipe.size, Rules(window, colours, torus=True), recipe)
    return LiftedDecoder(pattern, recipe) if isinstance(recipe, Lifted) else TableDecoder(pattern)
