"""The look that all pictures share, and their bytes as PNG, SVG or PDF."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442")
"""Okabe and Ito's colours, which colour-blind people can tell apart."""

BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW = PALETTE
INK, GREY, LIGHT = "#1F2933", "#7B8794", "#E4E7EB"


class _Page(Figure):
    """A figure that is drawn only to be saved, and takes the size that its plot asks for."""


def axes_for(ax: Axes | None, width: float = 7.0, height: float = 4.5) -> Axes:
    """Where a plot goes: the caller's axes, or else a new pyplot figure of this size in inches."""
    if ax is None:
        from matplotlib import pyplot

        return pyplot.figure(figsize=(width, height), layout="constrained").add_subplot()
    if isinstance(ax.figure, _Page):
        ax.figure.set_size_inches(width, height)
    return ax


def side_by_side(axes: Axes, widths: Sequence[float]) -> list[Axes]:
    """Share the room of `axes` among panels of these relative widths. It becomes the first."""
    left, bottom, right, top = axes.get_position().extents
    room = (
        axes.get_subplotspec()
        or axes.figure.add_gridspec(left=left, bottom=bottom, right=right, top=top)[0]
    )
    cells = room.subgridspec(1, len(widths), width_ratios=widths)
    axes.set_subplotspec(cells[0])
    return [axes, *(axes.figure.add_subplot(cells[place]) for place in range(1, len(widths)))]


def style(axes: Axes, title: str = "", x: str = "", y: str = "") -> Axes:
    """Give chart axes the house style and their labels."""
    axes.set_prop_cycle(color=PALETTE)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(GREY)
    axes.tick_params(color=GREY, labelcolor=INK, labelsize=9)
    axes.set_axisbelow(True)
    axes.set_title(title, loc="left", color=INK, fontsize=11)
    axes.set_xlabel(x, color=INK)
    axes.set_ylabel(y, color=INK)
    return axes


def label(text: object, most: int = 40) -> str:
    """Users' text for a picture: short, on one line, and never read as mathematics."""
    shown = "".join(letter if letter.isprintable() else " " for letter in str(text))
    return (shown if len(shown) <= most else shown[: most - 1] + "…").replace("$", r"\$")


def picture_bytes(draw: Callable[[Axes], object], ending: str) -> bytes:
    """What `draw(axes)` draws, as a file with this ending: the same bytes every time."""
    figure, kind = _Page(layout="constrained", facecolor="white"), ending.lower().lstrip(".")
    draw(figure.add_subplot())
    undated: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    buffer = io.BytesIO()
    with rc_context({"svg.hashsalt": "outplay"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(buffer, format=kind, dpi=130, metadata=undated.get(kind))
    return buffer.getvalue()
