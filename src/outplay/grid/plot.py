"""Pictures of grids: a grid with its windows, its clashes, or a located piece; a calibration."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from outplay.core.errors import InputError
from outplay.files.figures import GREY, INK, ORANGE, PALETTE, RED, axes_for, side_by_side, style
from outplay.grid._calibration import Calibration
from outplay.grid._count import Counted
from outplay.grid._model import limits
from outplay.grid._model.grid import Grid
from outplay.grid._model.inks import INKS
from outplay.grid._model.rules import Cells, Place, Rules, Shape, shape_of
from outplay.grid._model.windows import unrolled
from outplay.grid._results import Checked, Located

__all__ = ["plot_calibration", "plot_check", "plot_count", "plot_located", "plot_pattern"]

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


def plot_calibration(result: Calibration, ax: Axes | None = None) -> Axes:
    """Draw on `ax` where in the picture a `result`'s dots were seen and, beside it, their mean
    residuals. Arrows that line up show what the model of the lens, or a flat board, misses."""
    if result.image_size is None or not result.views:
        raise InputError("the board is in none of the pictures, so there is nothing to draw")
    (width, height), views = result.image_size, result.views
    x, y = np.concatenate([view._images for view in views]).T
    errors = np.concatenate([view._residuals for view in views])
    boxes = {"bins": (max(round(24 * height / width), 1), 24), "range": ((0, height), (0, width))}
    counts, *edges = np.histogram2d(y, x, **boxes)  # type: ignore[call-overload]
    axes, beside = side_by_side(axes_for(ax, 11, 1.2 + min(4.6 * height / width, 7)), (1.1, 1))
    shades = np.ma.masked_equal(counts, 0)
    image = axes.imshow(shades, "Blues", vmin=-0.2 * counts.max(), extent=(0, width, height, 0))
    axes.figure.colorbar(
        image, ax=axes, label="dots", shrink=0.8, boundaries=np.linspace(0, counts.max(), 9)
    )
    style(axes, f"Coverage: {len(x):,} dots in {len(views)} views", "x (px)", "y (px)")
    title = "Undetermined: there are no residuals"
    if result.rms is not None:
        sums = (np.histogram2d(y, x, weights=part, **boxes)[0] for part in errors.T)  # type: ignore[call-overload]
        across, down = (total / shades for total in sums)
        rows, columns = ((edge[1:] + edge[:-1]) / 2 for edge in edges)
        scale = result.rms * 24 / width
        beside.quiver(
            columns, rows, across, down, angles="xy", scale_units="xy", scale=scale, color=RED
        )
        title = f"Mean residuals: a box's width is the rms, {result.rms:.3f} px"
    style(beside, title, "x (px)").set(xlim=(0, width), ylim=(height, 0), aspect="equal")
    return axes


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
