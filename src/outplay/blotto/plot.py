"""Pictures of deployments, of a field and of an equilibrium."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.ticker import MaxNLocator, PercentFormatter

from outplay.blotto._model.field import Field
from outplay.core.arrays import Array
from outplay.core.numbers import Number
from outplay.files.figures import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PALETTE,
    RED,
    axes_for,
    label,
    side_by_side,
    style,
)

if TYPE_CHECKING:
    from outplay.blotto._solve import Equilibrium

__all__ = ["plot_deployments", "plot_equilibrium", "plot_field", "plot_rounds"]

_SHADES = LinearSegmentedColormap.from_list("shares", ["white", BLUE])
_MARKS = ((ORANGE, "o"), (RED, "D"), (GREEN, "s"), (INK, "^"))
_MOST_BINS = 120
_MOST_TICKS = 20


def plot_deployments(
    deployments: Mapping[str, Sequence[float]],
    ax: Axes | None = None,
    *,
    castles: Sequence[Number] | None = None,
    title: str = "",
) -> Axes:
    """Draw `deployments` by name as bars side by side, on `ax` or in a new figure.

    `castles` gives the worths that label them, and `title` a heading.
    """
    axes = style(axes_for(ax), label(title, 80), y="soldiers")
    width, bars = 0.8 / len(deployments), []
    for place, counts in enumerate(deployments.values()):
        bars.append(axes.bar(np.arange(len(counts)) - 0.4 + width * (place + 0.5), counts, width))
        if len(counts) * len(deployments) <= 30:
            axes.bar_label(bars[-1], [f"{round(count, 1):g}" for count in counts], fontsize=8)
    _name_castles(axes, castles or range(1, len(bars[0]) + 1))
    axes.legend(bars, [label(name) for name in deployments], frameon=False)
    return axes


def plot_field(
    field: Field,
    ax: Axes | None = None,
    *,
    marked: Mapping[str, Sequence[int]] = {},
    title: str = "",
) -> Axes:
    """Draw how much of `field` sent each count to each castle, on `ax` or in a new figure.

    The average is shown, and up to four `marked` deployments by name, under the `title`.
    """
    title = title or f"Where {len(field):,} entries sent their soldiers"
    axes = style(axes_for(ax, 7.5, 4.8), label(title, 80), y="soldiers")
    weights = np.ones(len(field)) if field.weights is None else field.weights.astype(float)
    usual = int(np.quantile(field.deployments.max(axis=1), 0.95))
    highest = max([usual, *(max(counts) for counts in marked.values())])
    _shade(axes, field.deployments, weights, highest + 1 + highest // 20, "share of entries")
    average = np.average(field.deployments, axis=0, weights=weights)
    lines = axes.plot(average, "_", color=INK, markersize=16, markeredgewidth=1.5)
    for place, ((colour, marker), counts) in enumerate(zip(_MARKS, marked.values(), strict=False)):
        beside = np.arange(len(counts)) + 0.24 * (place - (len(marked) - 1) / 2)
        look: dict[str, Any] = {
            "color": colour,
            "markeredgecolor": "white",
            "markersize": 8,
            "clip_on": False,
        }
        lines += axes.plot(beside, counts, marker, **look)
    names = ["average", *map(label, marked)]
    axes.legend(
        lines, names, frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=5
    )
    _name_castles(axes, field.rules.castles)
    return axes


def plot_rounds(rounds: Mapping[str, Field], ax: Axes | None = None) -> Axes:
    """Draw the average entry of each of `rounds` by name, on `ax` or in a new figure.

    Of many rounds, a few are shown, evenly spaced from the first to the last.
    """
    labels = list(rounds)
    places = np.linspace(0, len(labels) - 1, min(len(labels), len(PALETTE))).round().astype(int)
    means = {labels[at]: rounds[labels[at]].deployments.mean(axis=0).tolist() for at in places}
    castles = rounds[labels[0]].rules.castles
    return plot_deployments(means, ax, castles=castles, title="The average entry in each round")


def plot_equilibrium(equilibrium: "Equilibrium", ax: Axes | None = None) -> Axes:
    """Draw an `equilibrium`'s chance of each count at each castle, on `ax` or in a new figure."""
    sides = {f"Equilibrium with {equilibrium.soldiers} soldiers": equilibrium.strategy}
    if equilibrium.against != equilibrium.soldiers:
        sides[f"The rival, with {equilibrium.against}"] = equilibrium.rival_strategy
    highest = max(max(play.deployment) for plays in sides.values() for play in plays)
    panels = side_by_side(axes_for(ax, 3 + 4 * len(sides)), [1] * len(sides))
    for axes, (title, plays) in zip(panels, sides.items(), strict=True):
        deployments = np.array([play.deployment for play in plays])
        chances = np.array([play.probability for play in plays])
        _shade(style(axes, title, y="soldiers"), deployments, chances, highest, "chance")
        _name_castles(axes, equilibrium.castles)
    return panels[0]


def _shade(axes: Axes, deployments: Array, weights: Array, highest: int, meaning: str) -> None:
    step = highest // _MOST_BINS + 1
    edges = np.arange(highest // step + 2) * step - 0.5
    shares = [np.histogram(counts, edges, weights=weights)[0] for counts in deployments.T]
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    shades = axes.imshow(
        np.transpose(shares) / weights.sum(),
        cmap=_SHADES,
        norm=PowerNorm(0.6, vmin=0),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        extent=(-0.5, len(shares) - 0.5, edges[0], edges[-1]),
    )
    axes.figure.colorbar(shades, ax=axes, label=meaning, format=PercentFormatter(1, 0))


def _name_castles(axes: Axes, castles: Sequence[Number]) -> None:
    shown = range(0, len(castles), (len(castles) - 1) // _MOST_TICKS + 1)
    axes.set_xticks(shown, [f"{float(castles[castle]):.4g}" for castle in shown])
    axes.set_xlabel("castles, by their worth", color=INK)
