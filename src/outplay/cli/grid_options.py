"""The options that the grid commands share, and the reading of a pattern under them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.core.errors import InputError

if TYPE_CHECKING:
    from outplay.grid import Pattern
    from outplay.grid._model.rules import Rules


PRINTS = (".txt", ".png", ".svg", ".pdf")

Size = Annotated[str, option("--size RxC", "The grid's rows and columns.")]
Window = Annotated[str | None, option("--window RxC", "The window's size.  [default: 2x2]")]
PatternFile = Annotated[str, typer.Argument(metavar="PATTERN", help="A recipe, or a grid as text.")]
AnyWindow = Annotated[
    str | None,
    option("--window RxC", "The window.  [default: the smallest that works]"),
]
Colours = Annotated[str | None, option("--colours --colors N", "Colours.  [default: 2]")]
Distance = Annotated[
    str | None,
    option("--distance D", "Any two windows differ in D cells.  [default: 1]"),
]
Torus = Annotated[bool, option("--torus", "Windows wrap round the edges.")]
Turns = Annotated[bool, option("--turns", "A piece may arrive turned by quarter turns.")]
Cell = Annotated[
    str | None, option("--cell LENGTH", "A cell's true width.  [default: the recipe's, or 5mm]")
]
Style = Annotated[str, option("--style STYLE", "dots, for cameras, or squares.")]
Pixels = Annotated[str | None, option("--pixels N", "A cell's width in a PNG.")]


@dataclass(frozen=True)
class Stated:
    """The rules as typed. None and False were not given."""

    window: str | None
    colours: str | None
    torus: bool
    turns: bool
    distance: str | None

    def rules(self, saved: "Rules | None" = None) -> "Rules":
        """What was typed, and for the rest a recipe's `saved` rules or the defaults."""
        from outplay.grid._model.rules import Rules, Shape

        typed = {name: value for name, value in vars(self).items() if value not in (None, False)}
        return Rules.of(**vars(saved or Rules(Shape(2, 2))) | typed)

    def read(self, run: Run, file: str) -> "Pattern":
        """A recipe or a grid under these rules."""
        from outplay.grid._model.grid import Stored
        from outplay.grid._model.rules import as_cells, shape_of
        from outplay.grid._pattern import Pattern
        from outplay.grid.io._grids import read_grid, read_recipe

        source = run.source(file)
        if source.is_json:
            pattern = read_recipe(source)
            if (rules := self.rules(pattern.rules)) == pattern.rules:
                return pattern
            cells, place = as_cells(pattern.draw(), source.name, rules.colours), source.name
            cell, read = pattern.cell, pattern.read
        else:
            rules = self.rules()
            grid = read_grid(source, rules.colours)
            cells, place, cell, read = grid.cells, grid.place, None, grid.read
        if not shape_of(cells).holds(rules.window):
            raise InputError(
                f"{place}: the {rules.window} window is larger than the {shape_of(cells)} grid",
                "window",
            )
        return Pattern(shape_of(cells), rules, Stored(cells), cell, read)
