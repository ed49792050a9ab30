"""The map of an answer, drawn from the data alone."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter

from outplay.core.arrays import Floats
from outplay.files import figures
from outplay.market._geometry.globe import wrap
from outplay.market._results import Allocation, Site

__all__ = ["plot_map"]

_LOOKS = {
    "rival": (figures.GREY, "s", "rivals"),
    "own": (figures.GREEN, "D", "own sites"),
    "new": (figures.BLUE, "*", "new sites"),
    "answer": (figures.RED, "^", "the rival's answer"),
}
_MOST_LINES = 3_000
_MOST_LABELS = 30
_MOST_DOTS = 200_000


def plot_map(result: Allocation, ax: Axes | None = None) -> Axes:
    """Draw the sites, and each customer in the colour of the site that it ends with.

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
    title = f"Our sites hold {value:,.7g} of {result.total:,.7g}{share}"
    names = ("longitude", "latitude") if market.lonlat else ("x", "y")
    axes = figures.style(figures.axes_for(ax, 8, 7), title, *names)
    sheet = _Sheet(axes, market.customers.coordinates, market.lonlat)
    sheet.customers(market.customers.weights, result.customers()["after"], sites)
    sheet.sites(sites)
    if market.within is not None:
        area = market.within.__geo_interface__
        sheet.outline(area, color=figures.INK, linestyle="--", label="allowed area")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=6, frameon=False, fontsize=9)
    return axes


class _Sheet:
    """Axes with true proportions, on which longitudes run on across the date line."""

    def __init__(self, axes: Axes, points: Floats, lonlat: bool) -> None:
        self.axes, self.middle = axes, float(points[0, 0]) if lonlat else None
        self.points = self._placed(points)
        squeeze = max(math.cos(math.radians(points[:, 1].mean())), 0.05) if lonlat else 1.0
        axes.set_aspect(1 / squeeze, adjustable="datalim")
        axes.ticklabel_format(useOffset=False, style="plain")
        if lonlat:
            axes.xaxis.set_major_formatter(
                FuncFormatter(lambda lon, _: f"{wrap(np.array(lon)):.7g}")
            )

    def _placed(self, points: Any) -> Floats:
        placed = np.array(points, float).reshape(-1, 2)
        if self.middle is not None:
            placed[:, 0] = self.middle + wrap(placed[:, 0] - self.middle)
        return placed

    def _at(self, site: Site) -> Floats:
        point = (site.x, site.y) if self.middle is None else (site.lon, site.lat)
        return self._placed(point).ravel()

    def customers(self, weights: Floats, holders: Sequence[str], sites: Sequence[Site]) -> None:
        step = len(weights) // _MOST_DOTS + 1
        points, weights, holders = self.points[::step], weights[::step], holders[::step]
        colour_of = {site.id: _LOOKS[site.role][0] for site in sites}
        colours = np.array([colour_of[holder] for holder in holders])
        if len(points) <= _MOST_LINES:
            place_of = {site.id: self._at(site) for site in sites}
            lines = np.stack([points, [place_of[holder] for holder in holders]], axis=1)
            self.axes.add_collection(
                LineCollection(list(lines), colors=list(colours), alpha=0.25, linewidths=0.5)
            )
        typical = float(np.clip(7_000 / len(points), 2, 40))
        sizes = typical * np.clip(weights / (weights.mean() or 1), 0.08, 8)
        for colour in dict.fromkeys(colour_of.values()):
            which, many = colours == colour, len(points) > _MOST_LINES
            self.axes.scatter(
                points[which, 0],
                points[which, 1],
                s=sizes[which],
                color=colour,
                alpha=0.6,
                linewidths=0,
                rasterized=many,
            )

    def sites(self, sites: Sequence[Site]) -> None:
        located = [site for site in sites if np.isfinite(self._at(site)).all()]
        scale = 1.0 if len(located) <= 2 * _MOST_LABELS else 0.3
        for role, (colour, marker, name) in _LOOKS.items():
            if points := [self._at(site) for site in located if site.role == role]:
                size = 260 if role == "new" else 75 * scale
                x, y = np.transpose(points)
                self.axes.scatter(
                    x, y, size, colour, marker=marker, edgecolors=figures.INK, label=name, zorder=4
                )
        fresh = [site for site in located if site.role in ("new", "answer")]
        for site in (located if len(located) <= _MOST_LABELS else fresh)[:_MOST_LABELS]:
            self._label(site)
        for number, region in enumerate(site.region for site in sites if site.region):
            self.outline(region, color=figures.ORANGE, label=None if number else "best region")

    def _label(self, site: Site) -> None:
        below = site.role in ("rival", "answer")
        self.axes.annotate(
            figures.label(site.id, 24),
            tuple(self._at(site)),
            xytext=(0, -15 if below else 9),
            textcoords="offset points",
            horizontalalignment="center",
            fontsize=8,
            color=figures.INK,
            path_effects=[withStroke(linewidth=2.5, foreground="white")],
            zorder=5,
        )

    def outline(self, area: dict[str, Any], **look: Any) -> None:
        """Draw a GeoJSON area's rings, without widening the view."""
        polygons = [area["coordinates"]] if area["type"] == "Polygon" else area["coordinates"]
        rings = [self._placed(ring) for polygon in polygons for ring in polygon]
        self.axes.add_collection(
            LineCollection(rings, linewidths=1.3, zorder=5, **look), autolim=False
        )
