"""The vocabulary of self-locating grids.

A grid is an array of colours, numbered from 0. A *window* is the block of cells whose
top-left cell is at some *place*. A grid is a *pattern* when no two windows look alike.

A window is handled as a *key*: its cells packed into one 64-bit word, column after column,
with the last cell in the lowest bits.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import comb
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from outplay.core.arrays import Ints
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import as_whole
from outplay.grid._model import limits

Cells: TypeAlias = NDArray[np.uint8]
Keys: TypeAlias = Ints
Size: TypeAlias = str | int | Sequence[int]
"""`"4x5"`, `(4, 5)`, or one number for a square."""
Whole: TypeAlias = int | float | str
"""A whole number, perhaps as it was typed: `1e3` is one."""

UNREAD = 255
"""The value of a piece's cell whose colour is not known."""

SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyz"


class Shape(NamedTuple):
    rows: int
    columns: int

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}"

    def to_dict(self) -> str:
        """In results and files, a size is written as it is typed."""
        return str(self)

    @property
    def area(self) -> int:
        return self.rows * self.columns

    @property
    def transposed(self) -> "Shape":
        return Shape(self.columns, self.rows)

    def holds(self, other: "Shape") -> bool:
        return self.rows >= other.rows and self.columns >= other.columns


class Place(NamedTuple):
    """The block whose top-left cell is here, after `turn` quarter turns anticlockwise."""

    row: int
    column: int
    turn: int = 0


@dataclass(frozen=True)
class Rules:
    """What a pattern must satisfy: any two windows differ in `distance` cells or more.

    On a `torus`, windows wrap round the edges. With `turns`, a window must also differ from
    every turned window of its own shape, itself included.
    """

    window: Shape
    colours: int = 2
    torus: bool = False
    turns: bool = False
    distance: int = 1

    @classmethod
    def of(
        cls, window: object, colours: object, torus: bool, turns: bool, distance: object
    ) -> "Rules":
        """The rules that a public function's parameters state."""
        rules = cls(
            as_shape(window, "window"),
            as_colours(colours),
            bool(torus),
            bool(turns),
            as_whole(distance, "distance", 1, limits.WINDOW_BITS.most),
        )
        limits.WINDOW_BITS.enforce(rules.key_bits, "window")
        return rules

    def restated(
        self, window: object, colours: object, torus: bool, turns: bool, distance: object
    ) -> "Rules":
        """These rules, but for what a caller gave. None and False were not given."""
        return self.of(
            self.window if window is None else window,
            self.colours if colours is None else colours,
            torus or self.torus,
            turns or self.turns,
            self.distance if distance is None else distance,
        )

    @property
    def bits(self) -> int:
        """The bits of one cell in a key."""
        return (self.colours - 1).bit_length()

    @property
    def key_bits(self) -> int:
        return self.bits * self.window.area

    @property
    def lowest_bits(self) -> int:
        """A key with the lowest bit of every cell set."""
        return sum(1 << (self.bits * cell) for cell in range(self.window.area)) - (
            1 << 64 if self.window.area == 64 else 0
        )

    @property
    def quarter_turns(self) -> tuple[int, ...]:
        """The turns after which a window can be mistaken for an unturned one."""
        if not self.turns:
            return (0,)
        return (0, 1, 2, 3) if self.window.rows == self.window.columns else (0, 2)

    @property
    def transposed(self) -> "Rules":
        return replace(self, window=self.window.transposed)

    def places(self, size: Shape, block: Shape | None = None) -> Shape:
        """The places of a `block`, by default the window, in a grid of `size`."""
        rows, columns = block or self.window
        if self.torus:
            return size
        return Shape(max(size.rows - rows + 1, 0), max(size.columns - columns + 1, 0))

    @property
    def capacity(self) -> int:
        """An upper bound, by counting, on the number of windows in a pattern."""
        cells, turns = self.window.area, len(self.quarter_turns)
        unlike_its_turns = self.colours**cells - self.turns * self.colours ** ((cells + 1) // 2)
        return int(min(unlike_its_turns, _code_bound(cells, self.colours, self.distance))) // turns

    def require_fit(self, size: Shape) -> None:
        if not size.holds(self.window):
            raise InputError(
                f"the {self.window} window is larger than the grid, which is {size}", "window"
            )


def _code_bound(length: int, colours: int, distance: int) -> int:
    """The least of Singleton's, Hamming's and Plotkin's bounds on the words of a code."""
    if distance > length:
        return 1
    bounds = [colours ** (length - distance + 1)]
    if (excess := colours * distance - (colours - 1) * length) > 0:
        bounds.append(colours * distance // excess)
    if distance % 2 == 0:  # Dropping a cell leaves a code whose distance is one less.
        length -= 1
    ball = sum(comb(length, k) * (colours - 1) ** k for k in range((distance - 1) // 2 + 1))
    return int(min(*bounds, colours**length // ball))


def as_shape(value: object, name: str = "size") -> Shape:
    """A `value` such as "4x5" as rows and columns. An error calls it `name`."""
    sides: Any = re.split(r"[xX×*]", value) if isinstance(value, str) else value
    sides = list(sides) if isinstance(sides, list | tuple) or np.ndim(sides) == 1 else [sides]
    try:
        rows, columns = (
            as_whole(side, name, 1) for side in (sides * 2 if len(sides) == 1 else sides)
        )
    except ValueError:
        raise InputError(
            f"{name} must be ROWSxCOLUMNS, such as 4x5, with both at least 1, not {quoted(value)}",
            name,
        ) from None
    limits.SIDE.enforce(max(rows, columns), name)
    return Shape(rows, columns)


def as_colours(value: object) -> int:
    colours = 2 if value is None else as_whole(value, "colours", 2)
    limits.COLOURS.enforce(colours, "colours")
    return colours


def as_cells(
    value: ArrayLike, name: str, colours: int, *, unread: bool = False, batch: bool = False
) -> Cells:
    """The parameter `name` as colours. With `unread`, -1 and `UNREAD` mark unread cells."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"{name} is ragged: its rows differ in length", name) from None
    if array.ndim != 2 + batch or array.dtype.kind not in "biuf" or 0 in array.shape[-2:]:
        form = "an array of pieces of one size, each" if batch else "rows of"
        raise InputError(f"{name} must be {form} whole numbers", name)
    if not batch:
        limits.CELLS.enforce(array.size, name)
    if array.dtype.kind != "f" and array.min(initial=0) >= 0 and array.max(initial=0) < colours:
        return np.ascontiguousarray(array, np.uint8)
    missing = ((array == -1) | (array == UNREAD)) & unread
    known = (array >= 0) & (array < colours) & (array == np.floor(array))
    if not (known | missing).all():
        place = np.unravel_index(np.argmin(known | missing), array.shape)
        raise InputError(
            f"{name}{list(map(int, place))} is {array[place]}, "
            f"and the colours are 0 to {colours - 1}",
            name,
        )
    return np.ascontiguousarray(np.where(missing, np.uint8(UNREAD), array), np.uint8)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Start a refusal with the `place` in a file that it is about, if there is one."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",) if place else error.args
        raise


def shape_of(cells: Cells) -> Shape:
    return Shape(*cells.shape[-2:])


def lines_of(cells: Cells) -> tuple[str, ...]:
    """An array of `cells` as text, a line for each row."""
    symbols = SYMBOLS.ljust(256, "?").encode()
    text, width = cells.tobytes().translate(symbols).decode(), cells.shape[1]
    return tuple(text[row * width : (row + 1) * width] for row in range(len(cells)))


def small_windows(size: Shape, colours: int, square: bool) -> list[Shape]:
    """The windows, square or nearly so, that fit a grid of `size`, smallest first."""
    sides = range(1, limits.WINDOW_BITS.most + 1)
    shapes = (
        Shape(min(side, size.rows), min(side + wider, size.columns))
        for side in sides
        for wider in ((0,) if square else (0, 1))
    )
    return [
        shape
        for shape in dict.fromkeys(shapes)
        if Rules(shape, colours).key_bits <= limits.WINDOW_BITS.most
    ]
