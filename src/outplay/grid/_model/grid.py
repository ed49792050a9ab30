"""The recipe of a pattern that was found by search: its cells."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from outplay.core.arrays import Ints
from outplay.grid._model.rules import Cells, Shape, shape_of


@dataclass(frozen=True, eq=False)
class Stored:
    method: ClassVar[str] = "search"

    cells: Cells

    @property
    def size(self) -> Shape:
        return shape_of(self.cells)

    def blocks(self, rows: Ints, columns: Ints, shape: Shape) -> Cells:
        """The blocks of `shape` whose top-left cells are these, wrapping round the edges."""
        down, across = block_cells(rows, columns, shape, self.size)
        return self.cells[down, across]


def block_cells(rows: Ints, columns: Ints, shape: Shape, size: Shape) -> tuple[Ints, Ints]:
    """The rows and the columns of blocks on a torus of `size`, shaped to broadcast."""
    down = (rows[:, None] + np.arange(shape.rows)) % size.rows
    across = (columns[:, None] + np.arange(shape.columns)) % size.columns
    return down[:, :, None], across[:, None, :]
