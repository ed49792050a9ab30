"""Patterns and pieces, from whichever kind of file or value holds them."""

from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from numpy.typing import ArrayLike

from outplay.core.errors import InputError
from outplay.core.reading import Reading
from outplay.files.document import Document
from outplay.files.source import File, Source
from outplay.grid._construct.recipes import rebuild
from outplay.grid._model.grid import Grid
from outplay.grid._model.rules import Whole, as_cells, as_colours, at
from outplay.grid._model.saved import SavedPattern
from outplay.grid._pattern import Pattern
from outplay.grid.io._pictures import Picture, is_picture, read_picture
from outplay.grid.io._text import read_grid

GridLike: TypeAlias = Grid | Path | Source | ArrayLike


def read_pattern(file: File, colours: Whole | None = None) -> Grid:
    """The `Pattern` in a recipe `file`, or the `Grid` in a text or a workbook.

    A recipe knows its rules. Other files have `colours` colours, by default 2.
    """
    source = Source.of(file)
    if source.is_json:
        return _read_recipe(source)
    if is_picture(source):
        raise InputError(f"{source.name} is a picture; a grid is text, a workbook or a recipe")
    return read_grid(source, as_colours(colours))


def read_piece(file: File, colours: Whole = 2) -> Grid | Picture:
    """The picture in a `file`, or its grid of `colours` colours with `?` for an unread cell."""
    source = Source.of(file)
    if is_picture(source):
        return read_picture(source)
    return read_grid(source, as_colours(colours), unread=True)


def load(recipe: bytes | str | Path | Source) -> Pattern:
    """The pattern that a recipe draws. One that was altered is refused.

    Parameters
    ----------
    recipe : bytes, str, Path or Source
        The contents of a recipe file, or the file.

    Examples
    --------
    >>> from pathlib import Path
    >>> load(Path("examples/grid/board.json"))
    <Pattern 80x80, window 4x4, by search>
    """
    data = recipe.encode("utf-8", "replace") if isinstance(recipe, str) else recipe
    return _read_recipe(Source("the recipe", data) if isinstance(data, bytes) else Source.of(data))


def _read_recipe(source: Source) -> Pattern:
    saved = Document.open(source, "grid make").decode(SavedPattern)
    with at(f"{source.name}, at recipe"):
        grid = rebuild(saved)
    facts = {"recipe": str(grid.size), "window": str(grid.rules.window)}
    read = Reading(facts, file=source.name, path=source.path)
    return Pattern(**vars(replace(grid, read=read, place=source.name)))


def as_grid(value: GridLike, name: str, colours: Whole | None) -> Grid:
    """The parameter `name`, read if it is a file."""
    if isinstance(value, Grid):
        return value
    if isinstance(value, Path | Source):
        return read_pattern(value, colours)
    count = as_colours(colours)
    return Grid.of(as_cells(value, name, count).copy(), count)  # The caller may change its array.
