"""Pictures of grids: a grid with its windows, its clashes, or a located piece."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from outplay.files.figures import GREY, INK, ORANGE, PALETTE, RED, new_figure
from outplay.grid._check_windows import Checked, Place, check
from outplay.grid._model import limits
from outplay.grid._model.inks import INKS
from outplay.grid._model.rules import Cells, Rules, Shape, Size, as_cells, shape_of
from outplay.grid._model.windows import unrolled
from outplay.grid._pattern import Pattern
from outplay.grid._results import Located

_MOST_WINDOWS = 64
_RULED_SIDE = 80
_PLOTTED_SIDE = 400
_SHOWN_CLASHES = 40
_COLOURS = np.vstack(
    [[255, 255, 255], *(list(bytes.fromhex(colour[1:])) for colour in PALETTE), INKS[8:]]
).astype(np.uint8)


def plot_windows(
    grid: ArrayLike, window: Size = (2, 2), *, colours: int = 2, torus: bool = False
) -> Figure:
    """A small grid beside all its windows. A larger one is drawn alone."""
    cells = as_cells(grid, "grid", colours)
    return plot_check(cells, check(cells, window, colours=colours, torus=torus), torus=torus)


def plot_check(cells: Cells, checked: Checked, *, torus: bool = False) -> Figure:
    """The grid with its clashing windows outlined and, if they are few, every window."""
    beside = checked.windows <= _MOST_WINDOWS
    figure = new_figure(8 if beside else 6, 4.3 if beside else 6.3)
    axes = figure.subplots(1, 1 + beside, squeeze=False)[0]
    summary = (
        f"{checked.distinct:,} different {checked.window} windows in {checked.windows:,} places"
    )
    _draw(axes[0], cells, f"A {checked.size} grid" if beside else summary)
    clashing = [place for clash in checked.clashes for place in clash.places]
    _outline(axes[0], clashing[:_SHOWN_CLASHES], checked.window, RED)
    if beside:
        _draw_windows(axes[1], cells, Rules(checked.window, torus=torus), clashing)
        axes[1].set_title(summary, color=INK, fontsize=11)
    return figure


def plot_pattern(pattern: Pattern) -> Figure:
    """A pattern, or the top-left corner of a very large one."""
    shown = Shape(*(min(side, _PLOTTED_SIDE) for side in pattern.size))
    title = f"{pattern.size} pattern with a {pattern.rules.window} window"
    figure = new_figure(6, 6.3)
    _draw(
        figure.subplots(),
        pattern.draw(size=shown),
        f"{'A' if shown == pattern.size else 'A corner of a'} {title}",
    )
    return figure


def plot_located(pattern: Pattern, located: Located, piece: tuple[int, int]) -> Figure:
    """The surroundings of a piece of this size, with the places that it fits outlined."""
    places, shape = list(located.places), Shape(*piece)
    if located.row is not None and located.column is not None:
        places = [Place(located.row, located.column, located.turn or 0)]
    if not places:
        return plot_pattern(pattern)
    margin = max(*shape, _RULED_SIDE // 2)
    top, left = (max(start - margin, 0) for start in places[0][:2])
    rest = pattern.size.rows - top, pattern.size.columns - left
    cells = pattern.draw(top, left, [min(side, 2 * margin + max(shape)) for side in rest])
    figure = new_figure(6, 6.3)
    title = f"Row {located.row}, column {located.column}" if located.found else "Ambiguous"
    _draw(axes := figure.subplots(), cells, title, Place(top, left))
    axes.set_autoscale_on(False)
    for place in places:
        _outline(axes, [place], shape.transposed if place.turn % 2 else shape, ORANGE)
    return figure


def plot_listing(listed: Sequence[Sequence[str]], title: str) -> Figure:
    """Patterns of one size, as `count` lists them, side by side."""
    patterns = [np.array([[int(cell, 36) for cell in line] for line in lines]) for lines in listed]
    figure = new_figure(7, 7)
    axes, across = figure.subplots(), int(np.ceil(np.sqrt(len(patterns))))
    for index, cells in enumerate(patterns):
        row, column = divmod(index, across)
        _paint(axes, cells, row * (cells.shape[0] + 1), column * (cells.shape[1] + 1))
    _frame_all(axes)
    axes.set_title(title, color=INK, fontsize=11)
    return figure


def _draw(axes: Axes, cells: Cells, title: str, corner: Place | None = None) -> None:
    limits.PLOTTED_CELLS.enforce(cells.size)
    _paint(axes, cells, *(corner or Place(0, 0))[:2])
    axes.set_title(title, color=INK, fontsize=11)
    axes.spines[:].set_visible(False)
    axes.locator_params(integer=True, min_n_ticks=1)
    axes.tick_params(length=0, labelcolor=GREY, labelsize=9)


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


def _draw_windows(axes: Axes, cells: Cells, rules: Rules, clashing: list[Place]) -> None:
    flat, (height, width) = unrolled(cells, rules), rules.window
    for row, column in np.ndindex(rules.places(shape_of(cells))):
        top, left = row * (height + 1), column * (width + 1)
        _paint(axes, flat[row : row + height, column : column + width], top, left)
        if any(place[:2] == (row, column) for place in clashing):
            _outline(axes, [Place(top, left)], rules.window, RED)
    _frame_all(axes)


def _frame_all(axes: Axes) -> None:
    box = axes.dataLim
    axes.set(xlim=(box.xmin, box.xmax), ylim=(box.ymax, box.ymin))
    axes.set_axis_off()
