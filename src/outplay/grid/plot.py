"""Pictures of grids: a grid with its windows, its clashes, or a located piece."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from outplay.core.errors import InputError
from outplay.files.figures import GREY, INK, ORANGE, PALETTE, RED, axes_for, side_by_side
from outplay.grid._count import Counted
from outplay.grid._model import limits
from outplay.grid._model.grid import Grid
from outplay.grid._model.inks import INKS
from outplay.grid._model.rules import Cells, Place, Rules, Shape, shape_of
from outplay.grid._model.windows import unrolled
from outplay.grid._results import Checked, Located

__all__ = ["plot_check", "plot_count", "plot_located", "plot_pattern"]

_MOST_PATTERNS = 64
_MOST_WINDOWS = 64
_RULED_SIDE = 80
_PLOTTED_SIDE = 400
_SHOWN_CLASHES = 40
_COLOURS = np.vstack(
    [[255, 255, 255], *(list(bytes.fromhex(colour[1:])) for colour in PALETTE), INKS[8:]]
).astype(np.uint8)


def plot_check(result: Checked, ax: Axes | None = None) -> Axes:
    """Draw on `ax` the grid of a `result` with its clashes and, if they are few, its windows."""
    cells, clashing = result._grid.cells, [at for clash in result.clashes for at in clash.places]
    title = f"{result.distinct:,} different {result.window} windows in {result.windows:,} places"
    if result.windows <= _MOST_WINDOWS:
        axes, beside = side_by_side(axes_for(ax, 8, 4.3), (1, 1))
        _draw_windows(beside, cells, result._grid.rules, clashing, title)
        title = f"A {result.size} grid"
    else:
        axes = axes_for(ax, 6, 6.3)
    _draw(axes, cells, title)
    _outline(axes, clashing[:_SHOWN_CLASHES], result.window, RED)
    return axes


def plot_pattern(pattern: Grid, ax: Axes | None = None) -> Axes:
    """Draw on `ax` a `pattern`, or the top-left corner of a very large one."""
    shown = Shape(*(min(side, _PLOTTED_SIDE) for side in pattern.size))
    part = "A" if shown == pattern.size else "A corner of a"
    title = f"{part} {pattern.size} pattern with a {pattern.rules.window} window"
    return _draw(axes_for(ax, 6, 6.3), pattern.draw(size=shown), title)


def plot_located(result: Located, ax: Axes | None = None) -> Axes:
    """Draw on `ax` the surroundings of a `result`'s piece, and outline the places that it fits."""
    pattern, places = result._grid, list(result.places)
    if result.row is not None and result.column is not None:
        places = [Place(result.row, result.column, result.turn or 0)]
    if not places:
        return plot_pattern(pattern, ax)
    shape = Shape(len(result.piece), len(result.piece[0]))
    margin = max(*shape, _RULED_SIDE // 2)
    top, left = (max(start - margin, 0) for start in places[0][:2])
    rest = pattern.size.rows - top, pattern.size.columns - left
    cells = pattern.draw(top, left, [min(side, 2 * margin + max(shape)) for side in rest])
    title = f"Row {result.row}, column {result.column}" if result.found else "Ambiguous"
    axes = _draw(axes_for(ax, 6, 6.3), cells, title, top, left)
    axes.set_autoscale_on(False)
    for place in places:
        _outline(axes, [place], shape.transposed if place.turn % 2 else shape, ORANGE)
    return axes


def plot_count(result: Counted, ax: Axes | None = None) -> Axes:
    """Draw on `ax` the first of the patterns that a `result` lists, side by side."""
    if not result.patterns:
        raise InputError("no patterns were listed, so there is no picture", "list_up_to")
    shown, (rows, columns) = result.patterns[:_MOST_PATTERNS], result.size
    axes, across = axes_for(ax, 7, 7), int(np.ceil(np.sqrt(len(shown))))
    for index, lines in enumerate(shown):
        cells = np.array([[int(cell, 36) for cell in line] for line in lines])
        _paint(axes, cells, index // across * (rows + 1), index % across * (columns + 1))
    return _frame_all(axes, f"{len(shown)} of the {result.value:,} patterns")


def _draw(axes: Axes, cells: Cells, title: str, top: int = 0, left: int = 0) -> Axes:
    limits.PLOTTED_CELLS.enforce(cells.size)
    _paint(axes, cells, top, left)
    axes.set_title(title, color=INK, fontsize=11)
    axes.spines[:].set_visible(False)
    axes.locator_params(integer=True, min_n_ticks=1)
    axes.tick_params(length=0, labelcolor=GREY, labelsize=9)
    return axes


def _paint(axes: Axes, cells: Cells, row: float, column: float) -> None:
    (rows, columns), top, left = shape_of(cells), row - 0.5, column - 0.5
    extent = (left, left + columns, top + rows, top)
    axes.imshow(_COLOURS[cells], extent=extent, interpolation="auto")
    if max(rows, columns) <= _RULED_SIDE:
        style = {"color": GREY, "linewidth": 0.6, "clip_on": False}
        axes.hlines(top + np.arange(rows + 1), left, left + columns, **style)  # type: ignore[arg-type]
        axes.vlines(left + np.arange(columns + 1), top, top + rows, **style)  # type: ignore[arg-type]


def _outline(axes: Axes, places: Iterable[Place], shape: Shape, colour: str) -> None:
    for row, column, _ in places:
        corner, sides = (column - 0.42, row - 0.42), (shape.columns - 0.16, shape.rows - 0.16)
        axes.add_patch(Rectangle(corner, *sides, fill=False, edgecolor=colour, linewidth=2.2))


def _draw_windows(
    axes: Axes, cells: Cells, rules: Rules, clashing: list[Place], title: str
) -> None:
    flat, (height, width) = unrolled(cells, rules), rules.window
    for row, column in np.ndindex(rules.places(shape_of(cells))):
        top, left = row * (height + 1), column * (width + 1)
        _paint(axes, flat[row : row + height, column : column + width], top, left)
        if any(place[:2] == (row, column) for place in clashing):
            _outline(axes, [Place(top, left)], rules.window, RED)
    _frame_all(axes, title)


def _frame_all(axes: Axes, title: str) -> Axes:
    box = axes.dataLim
    axes.set(xlim=(box.xmin, box.xmax), ylim=(box.ymax, box.ymin))
    axes.set_axis_off()
    axes.set_title(title, color=INK, fontsize=11)
    return axes
