"""`draw`: a part of a pattern, to show or to print."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from outplay.core.numbers import as_whole
from outplay.files.result import Result, timed
from outplay.grid._model.rules import Cells, Shape, Size, Whole, lines_of, shape_of
from outplay.grid.io._patterns import GridLike, as_grid
from outplay.grid.io._prints import Style


@dataclass(frozen=True, kw_only=True, eq=False)
class Drawn(Result):
    """A part of a pattern. It saves as .txt, or as a print in .png, .svg or .pdf."""

    command: ClassVar[str] = "grid draw"

    size: Shape
    _cells: Cells = field(repr=False)
    _style: Style = field(repr=False)

    @property
    def grid(self) -> tuple[str, ...]:
        """A line of text for each row."""
        return lines_of(self._cells)

    @property
    def cell(self) -> float:
        """A cell's width in its print, in millimetres."""
        return self._style.cell

    @property
    def sheets(self) -> int:
        """The pages of its PDF."""
        paper = self._style.paper
        return 1 if paper is None else paper.sheets(self.size, self.cell)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"grid": list(self.grid)}

    def to_bytes(self, ending: str) -> bytes:
        return self._style.render(self._cells, ending)


@timed
def draw(
    pattern: GridLike,
    row: Whole = 0,
    column: Whole = 0,
    size: Size | None = None,
    *,
    colours: Whole | None = None,
    cell: float | str | None = None,
    style: str | None = None,
    pixels: Whole | None = None,
    paper: str | None = None,
) -> Drawn:
    """Any part of a pattern, ready to print, without building the whole.

    Parameters
    ----------
    pattern, colours
        A grid or a file, and its number of colours, as for `check`.
    row, column, size
        The part's top-left cell, and its rows and columns: by default, the rest.
    cell, style, pixels, paper
        The look of a print, as for `export`.

    Returns
    -------
    Drawn

    Examples
    --------
    >>> from pathlib import Path
    >>> draw(Path("examples/grid/board.json"), 20, 30, "40x50", cell="4mm").save("part.pdf")
    """
    grid = as_grid(pattern, "pattern", colours)
    look = Style.of(grid.cell if cell is None else cell, style, pixels, grid.rules.colours, paper)
    cells = grid.draw(row, column, size)
    look = replace(look, whole=grid, corner=(as_whole(row, "row"), as_whole(column, "column")))
    return Drawn(size=shape_of(cells), read=grid.read, _cells=cells, _style=look)
