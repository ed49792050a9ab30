"""The map of an answer, drawn from the data alone, and the chart of a fit."""

import numpy as np
from matplotlib.axes import Axes

from outplay.files import figures
from outplay.market._fit import Fit
from outplay.market._map.sheet import Sheet
from outplay.market._results import Allocation

__all__ = ["plot_fit", "plot_map"]


def plot_map(result: Allocation, ax: Axes | None = None) -> Axes:
    """Draw the sites and their trade areas, over any streets, with a legend and a scale bar.

    Each customer has the colour of the site that it ends with; under Huff's rule, it is shaded
    by our firm's share of it.

    Parameters
    ----------
    result : Score, Reply or Solution
        An answer whose customers have coordinates.
    ax : matplotlib.axes.Axes
        Where to draw. By default, in a new figure.
    """
    market, sites = result.market, result.all_sites()
    market.require_map()
    value = result.by_firm["own"]
    share = f" ({value / result.total:.1%})" if result.total else ""
    held = (f"{x:,.0f}" if result.total >= 1000 else f"{x:.4g}" for x in (value, result.total))
    title = "Our sites hold {} of {}".format(*held) + share
    axes = figures.style(figures.axes_for(ax, 8, 7), title)
    sheet, columns = Sheet(axes, market), result.customers()
    sheet.customers(columns["after"], columns.get("share"), sites)
    sheet.streets()
    sheet.sites(sites)
    if market.within is not None:
        sheet.outline(market.within, color=figures.INK, linestyle="--", label="allowed area")
    sheet.legend()
    return axes


def plot_fit(result: Fit, ax: Axes | None = None) -> Axes:
    """Draw each fitted flow against the observed one.

    Parameters
    ----------
    result : Fit
        What `fit` returned.
    ax : matplotlib.axes.Axes
        Where to draw. By default, in a new figure.
    """
    columns = result.to_columns()
    observed, fitted = np.array(columns["observed"]), np.array(columns["fitted"])
    title = f"Decay {result.decay:.3g}, power of size {result.size_power:.3g}"
    title += "" if result.r_squared is None else f"; R² {result.r_squared:.2f}"
    axes = figures.style(figures.axes_for(ax, 6, 6), title, "observed flow", "fitted flow")
    most, many = 1.05 * max(observed.max(), fitted.max()), len(fitted) > 5000
    axes.plot([0, most], [0, most], color=figures.GREY, linewidth=1, label="a perfect fit")
    axes.scatter(
        observed, fitted, 4 if many else 22, figures.BLUE, alpha=0.6, linewidths=0,
        rasterized=many, label="a zone and a site",
    )  # fmt: skip
    axes.set_aspect("equal")
    axes.legend(frameon=False, fontsize=9, loc="upper left")
    return axes
