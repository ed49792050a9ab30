"""The keys of a grid's windows, found a band of rows at a time so that memory stays small."""

from collections.abc import Iterator

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.bits import popcount
from outplay.core.jit import kernel
from outplay.grid._model.rules import Cells, Keys, Rules, Shape, shape_of

_BAND_CELLS = 1 << 17
_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)


def unrolled(cells: Cells, rules: Rules, block: Shape | None = None) -> Cells:
    """A flat grid with the same blocks, by default windows: a torus gains its wrapped edges."""
    if not rules.torus:
        return cells
    rows, columns = block or rules.window
    return np.pad(cells, ((0, rows - 1), (0, columns - 1)), "wrap")


def cell_shifts(rules: Rules) -> Ints:
    """Where each of a window's cells lies in its key."""
    order = np.arange(rules.window.area, dtype=np.int64)[::-1]
    return rules.bits * order.reshape(rules.window.transposed).T


def key_type(rules: Rules) -> type[np.signedinteger]:
    """The narrowest type that holds a key: narrow arrays are quicker to shift and to sort."""
    return np.int32 if rules.key_bits < 32 else np.int64


def pack(windows: Cells, rules: Rules) -> Keys:
    """The keys of an array of windows."""
    keys: Keys = (windows.astype(np.int64) << cell_shifts(rules)).sum(axis=(-2, -1))
    return keys


def window_keys(flat: Cells, rules: Rules, turn: int = 0) -> Keys:
    """For each place of a flat grid, the key of its window after `turn` quarter turns."""
    turned: Keys = np.rot90(flat, turn).astype(key_type(rules))
    height, width = rules.window
    rows, columns = turned.shape[0] - height + 1, turned.shape[1] - width + 1
    strips = turned[:rows].copy("K")
    for row in range(1, height):
        strips <<= rules.bits
        strips |= turned[row : row + rows]
    keys = strips[:, :columns].copy("K")
    for column in range(1, width):
        keys <<= rules.bits * height
        keys |= strips[:, column : column + columns]
    return np.rot90(keys, -turn).astype(np.int64, order="C")


def bands(flat: Cells, rules: Rules) -> Iterator[tuple[int, Cells]]:
    """Bands that hold each window once, with the number of the first place in each."""
    size, (height, width) = shape_of(flat), rules.window
    step = max(_BAND_CELLS // size.columns, 4)
    for row in range(0, size.rows - height + 1, step):
        yield row * (size.columns - width + 1), flat[row : row + step + height - 1]


def all_keys(flat: Cells, rules: Rules, turn: int = 0) -> Keys:
    """As `window_keys`, in one row, for a grid of any size."""
    height, width = rules.window
    keys = np.empty((flat.shape[0] - height + 1) * (flat.shape[1] - width + 1), np.int64)
    for first, band in bands(flat, rules):
        found = window_keys(band, rules, turn).ravel()
        keys[first : first + len(found)] = found
    return keys


@kernel
def hash_word(word: int) -> int:
    """32 bits that look random and depend on all of `word`."""
    word *= _GOLDEN
    word ^= (word >> 32) & 0xFFFFFFFF
    return ((word * _GOLDEN) >> 32) & 0xFFFFFFFF


@kernel
def hamming_distance(one: int, other: int, bits: int, lowest_bits: int) -> int:
    difference = spread = one ^ other
    for bit in range(1, bits):
        spread |= difference >> bit
    return popcount(spread & lowest_bits)
