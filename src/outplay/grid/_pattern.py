"""A pattern: its size, its rules, and the recipe that draws any part of it."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from outplay.core.errors import InputError
from outplay.core.numbers import as_whole
from outplay.core.reading import Reading
from outplay.grid._check_windows import Checked, check_cells
from outplay.grid._clashes.close_pairs import comparisons
from outplay.grid._construct.de_bruijn_torus import Lifted
from outplay.grid._construct.pseudo_random_array import Folded
from outplay.grid._model import limits
from outplay.grid._model.grid import Stored
from outplay.grid._model.rules import Cells, Rules, Shape, Size, as_shape

Recipe: TypeAlias = Folded | Lifted | Stored

_QUICK_COMPARISONS = 1e9


@dataclass(frozen=True, eq=False, repr=False)
class Pattern:
    """What `make` builds and a recipe file holds. `numpy.asarray` draws all of it.

    `cell` is a cell's width on its print, in millimetres, if that is known.
    """

    size: Shape
    rules: Rules
    recipe: Recipe
    cell: float | None = None
    read: Reading = field(default_factory=Reading)

    def draw(self, row: int = 0, column: int = 0, size: Size | None = None) -> Cells:
        """The block of `size` whose top-left cell is at `row` and `column`; by default, the rest.

        On a torus the block may run over the edges.
        """
        row = as_whole(row, "row", 0, self.size.rows - 1)
        column = as_whole(column, "column", 0, self.size.columns - 1)
        rest = Shape(self.size.rows - row, self.size.columns - column)
        shape = rest if size is None else as_shape(size, "size")
        if not (self.rules.torus or rest.holds(shape)):
            raise InputError(
                f"a {shape} part at row {row}, column {column} runs off the {self.size} pattern",
                "size",
            )
        limits.CELLS.enforce(shape.area, "size")
        block: Cells = self.recipe.blocks(np.array([row]), np.array([column]), shape)[0]
        return block

    def check(self) -> Checked:
        """Check the pattern under its own rules: window by window, unless algebra has to do."""
        if (
            self.needs_algebra
            and isinstance(self.recipe, Folded)
            and self.recipe.proves(self.rules)
        ):
            windows = self.rules.places(self.size).area
            return Checked(
                valid=True,
                size=self.size,
                window=self.rules.window,
                windows=windows,
                distinct=windows,
                clashes=(),
                complete=True,
                read=self.read,
            )
        return replace(check_cells(self.draw(), self.rules), read=self.read)

    @property
    def needs_algebra(self) -> bool:
        """Whether this is a folded pattern too large to check window by window."""
        windows = self.rules.places(self.size).area
        slow = self.rules.distance > 1 and comparisons(self.rules, windows)[0] > _QUICK_COMPARISONS
        return isinstance(self.recipe, Folded) and (slow or self.size.area > limits.CELLS.most)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Cells:
        return np.asarray(self.draw(), dtype)

    def __repr__(self) -> str:
        return f"<Pattern {self.size}, window {self.rules.window}, by {self.recipe.method}>"
