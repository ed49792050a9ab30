"""Pictures of a position: the cells with their shares, and what a newcomer would get."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.ticker import PercentFormatter

from outplay.files.figures import INK, PALETTE, RED, axes_for, label, side_by_side
from outplay.voronoi._audit.maps import share_map
from outplay.voronoi._best_response.witness import Spot
from outplay.voronoi._model.board import Board
from outplay.voronoi._results import Conspiracy, Outlines, Play, Position, Reply, WholeBoardPlay
from outplay.voronoi._score import heat_map, outlines

__all__ = ["plot_cells", "plot_heat", "plot_position"]

_LABELLED_SITES = 40
_HEATED_SITES = 2_000
_TINT = 0.45
_MAPPED_MOVES = 5
_STAR: dict[str, Any] = {"s": 130, "marker": "*", "edgecolors": INK, "linewidths": 0.6}
_TITLES = {Reply: "The best reply", Conspiracy: "The conspiracy", Play: "Selfish play"}


def plot_position(result: Position, ax: Axes | None = None) -> Axes:
    """Draw the cells of a `result` on `ax`, and beside them its heat map if a newcomer may come."""
    if isinstance(result, WholeBoardPlay) and len(result._problem["sites"]) < len(result.sites):
        return _plot_line(result, ax)
    if isinstance(result, Play) or len(result._placed.points) > _HEATED_SITES:
        return plot_cells(result, ax)
    cells, heat = side_by_side(axes_for(ax, 10.5, 5.2), [1, 1])
    _draw_heat(heat, result)
    return _draw_cells(cells, result)


def plot_cells(result: Position, ax: Axes | None = None) -> Axes:
    """Draw each site's cell and share in a `result` on `ax`, with a star for each best reply."""
    return _draw_cells(axes_for(ax, 5.5, 5.2), result)


def plot_heat(result: Position, ax: Axes | None = None) -> Axes:
    """Draw on `ax` what a new site would get at each point, before any reply in `result`."""
    return _draw_heat(axes_for(ax, 6, 5.2), result)


def _draw_cells(axes: Axes, result: Position) -> Axes:
    final, placed, replies = result._final(), result._placed, _replies(result)
    drawn, owners = outlines(final, result._board), placed.owners and final.owners
    hue_of = {name: hue for hue, name in enumerate(dict.fromkeys(owners or ()))}
    hues = [hue_of[name] for name in owners or ()] or range(len(drawn.cells))
    colours = [_tinted(PALETTE[hue % len(PALETTE)]) for hue in hues]
    if replies and not owners:
        colours = [_tinted(PALETTE[0], 0.25)] * len(placed.points) + [_tinted(PALETTE[1], 0.6)]
    title = next(
        (_TITLES[kind] for kind in _TITLES if isinstance(result, kind)), "Shares of the board"
    )
    _add_cells(axes, drawn, facecolors=colours, edgecolors="white")
    _add_board(axes, drawn, len(placed.points), title)
    _add_replies(axes, result._board, replies)
    if len(drawn.cells) <= _LABELLED_SITES:
        _add_shares(axes, drawn, numbered=isinstance(result, Play))
    if 0 < len(hue_of) <= len(PALETTE):
        keys = [Patch(color=_tinted(colour)) for colour in PALETTE[: len(hue_of)]]
        names, below = [label(name, 16) for name in hue_of], (0.5, 0)
        axes.legend(keys, names, frameon=False, loc="upper center", bbox_to_anchor=below, ncols=4)
    return axes


def _draw_heat(axes: Axes, result: Position) -> Axes:
    board, owner = result._board, result._problem.get("owner")
    drawn = outlines(result._placed, board)
    heat = heat_map(result._placed, board, owner=owner, side=200)
    left, bottom, right, top = heat.bounds
    image = axes.imshow(
        _spread(heat.shares), origin="lower", extent=(left, right, bottom, top), cmap="viridis"
    )
    title = "A newcomer's share" if owner is None else f"Share of {label(owner, 20)}"
    _add_cells(axes, drawn, facecolors="none", edgecolors=(1, 1, 1, 0.35))
    image.set_clip_path(_add_board(axes, drawn, len(drawn.sites), f"{title}, by where it stands"))
    _add_replies(axes, board, _replies(result))
    axes.figure.colorbar(image, ax=axes, shrink=0.7, format=PercentFormatter(1))
    return axes


def _plot_line(result: WholeBoardPlay, ax: Axes | None) -> Axes:
    """The cells, and for each of the first free moves what other sites would have brought."""
    board, audits = result._board, {each.move: each for each in result._audits}
    line, players = board.to_plane(result.sites), len(result.totals)
    moves = range(len(result._problem["sites"]), len(line))
    maps = ((move, share_map(board, players, line, move, audits.get(move))) for move in moves)
    shown = list(islice(((move, found) for move, found in maps if found), _MAPPED_MOVES))
    cells, *panels = side_by_side(axes_for(ax, 4.6 + 3 * len(shown), 4.6), [1.5] + [1] * len(shown))
    for axes, (move, (shares, bounds, tried)) in zip(panels, shown, strict=True):
        left, bottom, right, top = bounds
        image = axes.imshow(_spread(shares), origin="lower", extent=(left, right, bottom, top))
        title = f"Move {move + 1}: share of {label(result.owners[move], 14)}\n"
        title += f"at the nearest of {tried:,} sites tried" if tried else "by where it stands"
        image.set_clip_path(_add_board(axes, outlines(result.sites[:move], board), move, title))
        axes.title.set_fontsize(9)
        axes.scatter(line[move].real, line[move].imag, color=RED, zorder=6, **_STAR)
        percent = PercentFormatter(1, 0)
        axes.figure.colorbar(
            image, ax=axes, location="bottom", shrink=0.8, pad=0.03, format=percent
        )
    return _draw_cells(cells, result)


def _replies(result: Position) -> Sequence[Spot]:
    if isinstance(result, Conspiracy):
        return result.replies
    return [result] if isinstance(result, Reply) else []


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
        axes.scatter(point.real, point.imag, color="white" if index else RED, zorder=6, **_STAR)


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
            text = f"{index + 1}: " if numbered else ""
            text += f"{sharing} × " if sharing > 1 else ""
            points = 10 if len(drawn.sites) <= 8 else 7
            text += f"{drawn.shares[index]:.1%}"
            axes.text(x, y, text, ha="center", va="center", color=INK, fontsize=points, zorder=7)
