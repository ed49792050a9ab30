"""Pictures of a position: the cells with their shares, and what a newcomer would get."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from outplay.files.figures import INK, PALETTE, RED, label, new_figure
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import DRAWN_SITES
from outplay.voronoi._model.rules import as_board
from outplay.voronoi._results import Outlines, Spot
from outplay.voronoi._score import heat_map, outlines

_LABELLED_SITES = 40
_TINT = 0.45


def draw_cells(
    axes: Axes,
    sites: ArrayLike,
    board: Any = "disc",
    *,
    replies: Sequence[Spot] = (),
    owners: Sequence[str] | None = None,
    numbered: bool = False,
    title: str = "",
) -> None:
    """Draw each site's cell and share. The first of `replies` gets a cell; all get a star.

    `owners` colour the cells, the reply's last. `numbered` shows the order of play.
    """
    board = as_board(board)
    rows = np.reshape(sites, (-1, 2))
    drawn = outlines(np.vstack([rows, *(spot.site for spot in replies[:1])]), board)
    names = list(dict.fromkeys(owners or ()))
    hues = [names.index(name) for name in owners or ()] or range(len(drawn.cells))
    colours = [_tinted(PALETTE[hue % len(PALETTE)]) for hue in hues]
    if replies and not owners:
        colours = [_tinted(PALETTE[0], 0.25)] * len(rows) + [_tinted(PALETTE[1], 0.6)]
    _add_cells(axes, drawn, facecolors=colours, edgecolors="white")
    _add_board(axes, drawn, len(rows), title)
    _add_replies(axes, board, replies)
    if len(drawn.cells) <= _LABELLED_SITES:
        _add_shares(axes, drawn, numbered)
    if 0 < len(names) <= len(PALETTE):
        keys = [Patch(color=_tinted(colour)) for colour in PALETTE[: len(names)]]
        place: dict[str, Any] = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "ncols": min(len(names), 4),
        }
        axes.legend(keys, [label(name, 16) for name in names], frameon=False, **place)


def draw_heat(
    axes: Axes,
    sites: ArrayLike,
    board: Any = "disc",
    *,
    replies: Sequence[Spot] = (),
    owners: Sequence[str] | None = None,
    owner: str | None = None,
) -> None:
    """Draw what a new site would get at each point, with a scale beside it."""
    board = as_board(board)
    drawn, heat = (
        outlines(sites, board),
        heat_map(sites, board, owners=owners, owner=owner, side=200),
    )
    left, bottom, right, top = heat.bounds
    image = axes.imshow(
        _spread(heat.shares), origin="lower", extent=(left, right, bottom, top), cmap="viridis"
    )
    title = "A newcomer's share" if owner is None else f"Share of {label(owner, 20)}"
    _add_cells(axes, drawn, facecolors="none", edgecolors=(1, 1, 1, 0.35))
    image.set_clip_path(_add_board(axes, drawn, len(drawn.sites), f"{title}, by where it stands"))
    _add_replies(axes, board, replies)
    axes.figure.colorbar(image, ax=axes, shrink=0.7, format=PercentFormatter(1))


def plot_position(
    sites: ArrayLike,
    board: Any = "disc",
    *,
    replies: Sequence[Spot] = (),
    owners: Sequence[str] | None = None,
    owner: str | None = None,
    numbered: bool = False,
    heat: bool = True,
    title: str = "Shares of the board",
) -> Figure:
    """The cells, and beside them the heat map unless `heat` is false. `owner` makes the reply."""
    DRAWN_SITES.enforce(np.size(sites) // 2)
    figure = new_figure(10.5 if heat else 5.5, 5.2)
    panels = figure.subplots(1, 1 + heat, squeeze=False)[0]
    coloured = owners and [*owners, *[owner or "newcomer"] * len(replies[:1])]
    draw_cells(
        panels[0], sites, board, replies=replies, owners=coloured, numbered=numbered, title=title
    )
    if heat:
        draw_heat(panels[1], sites, board, replies=replies, owners=owners, owner=owner)
    return figure


def _tinted(colour: str, strength: float = _TINT) -> Any:
    return tuple(1 - strength * (1 - part) for part in to_rgb(colour))


def _path(rings: Iterable[Any]) -> Path:
    return Path.make_compound_path(*(Path([*ring, ring[0]], closed=True) for ring in rings if ring))


def _spread(shares: Any) -> Any:
    """`shares` continued a little past the board's edge, so that the image reaches it."""
    for _ in range(2):
        padded = np.pad(shares, 1, constant_values=np.nan)
        around = [padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2]]
        shares = np.where(np.isnan(shares), np.fmax.reduce(around), shares)
    return shares


def _add_cells(axes: Axes, drawn: Outlines, **colours: Any) -> None:
    width = min(1.2, 12 / len(drawn.cells) ** 0.5) if drawn.cells else 0
    cells = PathCollection([_path(cell) for cell in drawn.cells], linewidths=width, **colours)
    cells.set_transform(axes.transData)
    axes.add_collection(cells, autolim=False)


def _add_board(axes: Axes, drawn: Outlines, dots: int, title: str) -> PathPatch:
    """The outline and the first `dots` sites, on bare axes that fit them."""
    outline = PathPatch(_path(drawn.board), fill=False, color=INK, linewidth=1, zorder=2)
    axes.add_patch(outline)
    x, y = np.reshape(drawn.sites[:dots], (-1, 2)).T
    size = min(30, 1500 / (dots + 1))
    axes.scatter(x, y, s=size, color=INK, edgecolors="white", linewidths=size / 50, zorder=5)
    left, bottom, right, top = drawn.bounds
    margin = 0.04 * max(right - left, top - bottom)
    axes.set(xlim=(left - margin, right + margin), ylim=(bottom - margin, top + margin), aspect=1)
    axes.set_axis_off()
    axes.set_title(title, color=INK, fontsize=11)
    return outline


def _add_replies(axes: Axes, board: Board, replies: Sequence[Spot]) -> None:
    """A star for each reply. One beside a rival is drawn a step away, in its direction."""
    for index, spot in enumerate(replies):
        point = board.to_plane([spot.site])[0]
        if spot.direction is not None:
            away = board.to_plane([np.add(spot.site, np.multiply(spot.direction, 1e-3))])[0] - point
            point += away / abs(away) * 0.028 * board.size
        star: dict[str, Any] = {"s": 130, "marker": "*", "edgecolors": INK, "linewidths": 0.6}
        axes.scatter(point.real, point.imag, color="white" if index else RED, zorder=6, **star)


def _add_shares(axes: Axes, drawn: Outlines, numbered: bool) -> None:
    """Write each share in its cell, as far from the cell's edges and its site as may be."""
    import shapely

    left, bottom, right, top = drawn.bounds
    size, written = max(right - left, top - bottom), set()
    for index, (site, rings) in enumerate(zip(drawn.sites, drawn.cells, strict=True)):
        parts = [shapely.Polygon(ring).buffer(0) for ring in rings if len(ring) > 2]
        if not parts or tuple(site) in written:
            continue
        written.add(tuple(site))
        room = shapely.Polygon()
        for part in parts:
            room ^= part
        room = (room - shapely.Point(site).buffer(0.035 * size)) or room
        if not room.is_empty:
            x, y = shapely.maximum_inscribed_circle(room, 0.002 * size).coords[0]
            sharing = drawn.sites.count(site)
            text = f"{index + 1}: " * numbered + f"{sharing} × " * (sharing > 1)
            points = 10 if len(drawn.sites) <= 8 else 7
            text += f"{drawn.shares[index]:.1%}"
            axes.text(x, y, text, ha="center", va="center", color=INK, fontsize=points, zorder=7)
