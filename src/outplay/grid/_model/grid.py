"""A grid of any size, held as a recipe that draws any part of it."""

from dataclasses import dataclass, field
from typing import ClassVar, Protocol

import numpy as np
from numpy.typing import DTypeLike

from outplay.core.arrays import Ints
from outplay.core.errors import InputError
from outplay.core.numbers import as_whole
from outplay.core.reading import Reading
from outplay.grid._model import limits
from outplay.grid._model.rules import Cells, Rules, Shape, Size, Whole, as_shape, shape_of


class Recipe(Protocol):
    method: ClassVar[str]

    def blocks(self, rows: Ints, columns: Ints, shape: Shape) -> Cells:
        """The blocks of `shape` whose top-left cells are these, wrapping round a torus."""


@dataclass(frozen=True, eq=False, repr=False)
class Grid:
    """Cells and the `rules` that they are taken under. `numpy.asarray` draws all of them.

    `cell` is a cell's width on a print, in millimetres, if that is known. For a grid from a file,
    `read` says how it was read, and `place` names its lines.
    """

    size: Shape
    rules: Rules
    recipe: Recipe
    cell: float | None = None
    read: Reading = field(default_factory=Reading)
    place: str = ""

    @staticmethod
    def of(cells: Cells, colours: int) -> "Grid":
        """Bare cells, under the default rules."""
        return Grid(shape_of(cells), Rules(Shape(2, 2), colours), Stored(cells))

    def draw(self, row: Whole = 0, column: Whole = 0, size: Size | None = None) -> Cells:
        """The block of `size` whose top-left cell is at `row` and `column`; by default, the rest.

        On a torus the block may run over the edges.
        """
        row = as_whole(row, "row", 0, self.size.rows - 1)
        column = as_whole(column, "column", 0, self.size.columns - 1)
        rest = Shape(self.size.rows - row, self.size.columns - column)
        shape = rest if size is None else as_shape(size)
        if not (self.rules.torus or rest.holds(shape)):
            raise InputError(
                f"a {shape} part at row {row}, column {column} runs off the {self.size} pattern",
                "size",
            )
        limits.CELLS.enforce(shape.area, "size")
        block: Cells = self.recipe.blocks(np.array([row]), np.array([column]), shape)[0]
        return block

    @property
    def cells(self) -> Cells:
        """All the cells, with no copy made if they are stored."""
        return self.recipe.cells if isinstance(self.recipe, Stored) else self.draw()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Cells:
        return np.asarray(self.draw(), dtype)


@dataclass(frozen=True, eq=False)
class Stored:
    """The recipe that lists every cell."""

    method: ClassVar[str] = "search"

    cells: Cells

    @property
    def size(self) -> Shape:
        return shape_of(self.cells)

    def blocks(self, rows: Ints, columns: Ints, shape: Shape) -> Cells:
        down, across = block_cells(rows, columns, shape, self.size)
        return self.cells[down, across]


def block_cells(rows: Ints, columns: Ints, shape: Shape, size: Shape) -> tuple[Ints, Ints]:
    """The rows and the columns of blocks on a torus of `size`, shaped to broadcast."""
    down = (rows[:, None] + np.arange(shape.rows)) % size.rows
    across = (columns[:, None] + np.arange(shape.columns)) % size.columns
    return down[:, :, None], across[:, None, :]
