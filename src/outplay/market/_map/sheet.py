"""A map's zones, streets and sites, in the market's own coordinates."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import ListedColormap, Normalize, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.ticker import PercentFormatter
from shapely.geometry import shape

from outplay.core.arrays import Flags, Floats
from outplay.files import figures
from outplay.market._geometry.globe import wrap
from outplay.market._map.furniture import Furniture
from outplay.market._model.market import Market

_LOOKS = {
    "new": (figures.BLUE, "*", "new sites"),
    "answer": (figures.RED, "^", "the rival's answer"),
    "own": (figures.GREEN, "D", "own sites"),
    "rival": (figures.GREY, "s", "rivals"),
}
_UNSERVED = figures.YELLOW
_SHARES = ListedColormap(colormaps["Blues"](np.linspace(0.04, 0.75, 256)))
_METRES_IN_A_DEGREE = 111_320
_MOST_LINES = 3_000
_MOST_LABELS = 40
_MOST_DOTS = 200_000


class Sheet:
    """Axes with true proportions, on which longitudes run on across the date line."""

    def __init__(self, axes: Axes, market: Market) -> None:
        points = market.customers.coordinates
        self.axes, self.market, self._keys = axes, market, list[Any]()
        self._middle = float(points[0, 0]) if market.lonlat else None
        self._points, self._unit = self._placed(points), None
        squeeze = 1.0
        if market.lonlat:
            squeeze = max(math.cos(math.radians(points[:, 1].mean())), 0.05)
            self._unit = _METRES_IN_A_DEGREE * squeeze
        elif market.system is not None:
            from outplay.files.systems import scales

            self._unit = 2 / sum(scales(market.system, points, market.customers.name))
        axes.set_aspect(1 / squeeze, adjustable="datalim")
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set_visible(False)
        axes.margins(0.06)

    def _placed(self, points: Any) -> Floats:
        placed = np.array(points, float).reshape(-1, 2)
        if self._middle is not None:
            placed[:, 0] = self._middle + wrap(placed[:, 0] - self._middle)
        return placed

    def _at(self, site: Any) -> Floats:
        point = (site.x, site.y) if self._middle is None else (site.lon, site.lat)
        return self._placed(point).ravel()

    def _lines(self, lines: Any) -> list[Floats]:
        corners, line = shapely.get_coordinates(lines, return_index=True)
        return np.split(self._placed(corners), np.flatnonzero(np.diff(line)) + 1)

    def customers(
        self, holders: Sequence[str | None], shares: Sequence[float] | None, sites: Sequence[Any]
    ) -> None:
        """Shade the zones that have shapes, and dot the others."""
        numbers: dict[str | None, int] = {site.id: number for number, site in enumerate(sites)}
        holder = np.array([numbers.get(name, -1) for name in holders])
        if shares is None:
            colours = to_rgba_array([*(_LOOKS[site.role][0] for site in sites), _UNSERVED])[holder]
        else:
            colours = _SHARES(np.array(shares, float))
            colours[holder < 0] = to_rgba_array(_UNSERVED)
            self._colour_bar()
        if (holder < 0).any():
            self._keys.append(Patch(facecolor=_UNSERVED, alpha=0.6, label="unserved"))
        shapes = self.market.customers.shapes
        dotted = np.ones(len(holder), bool) if shapes is None else shapely.is_missing(shapes)
        if shapes is not None:
            self._zones(shapes[~dotted], colours[~dotted], 0.4 if shares is None else 1)
            if shares is None:
                self._trade_areas(shapes[~dotted], holder[~dotted])
        if dotted.any():
            self._dots(dotted, colours, outlined=shares is not None)
        joined = dotted & (holder >= 0)
        if shares is None and self.market.streets is None and 0 < joined.sum() <= _MOST_LINES:
            ends = np.array([self._at(site) for site in sites])[holder[joined]]
            lines = list(np.stack([self._points[joined], ends], axis=1))
            self.axes.add_collection(
                LineCollection(lines, colors=colours[joined], alpha=0.25, linewidths=0.5)
            )

    def _colour_bar(self) -> None:
        bar = self.axes.figure.colorbar(
            ScalarMappable(Normalize(0, 1), _SHARES), ax=self.axes, shrink=0.4, aspect=18, pad=0.01,
            format=PercentFormatter(1), label="our share",
        )  # fmt: skip
        bar.ax.tick_params(labelsize=8)

    def _zones(self, shapes: Any, colours: Floats, alpha: float) -> None:
        parts, zone = shapely.get_parts(shapes, return_index=True)
        filled = shapely.get_type_id(parts) == 3
        rings, part = shapely.get_rings(shapely.orient_polygons(parts[filled]), return_index=True)
        outlines: list[list[Path]] = [[] for _ in range(filled.sum())]
        for number, ring in zip(part, self._lines(rings), strict=False):
            outlines[number].append(Path(ring, closed=True))
        paths, many = (
            [Path.make_compound_path(*each) for each in outlines],
            len(parts) > _MOST_LINES,
        )
        zones = PathCollection(
            paths, facecolors=colours[zone[filled]], alpha=alpha, edgecolors="white",
            linewidths=0 if many else 0.4, rasterized=many, zorder=1,
        )  # fmt: skip
        self.axes.add_collection(zones, autolim=False)
        self.axes.update_datalim(self._placed(shapely.get_coordinates(shapes)))

    def _trade_areas(self, shapes: Any, holder: Any) -> None:
        """A line around each site's zones."""
        if len(shapes) <= 10 * _MOST_LINES:
            areas = [
                shapely.union_all(shapes[holder == site]) for site in np.unique(holder[holder >= 0])
            ]
            self.outline(areas, color=figures.INK, linewidths=0.9, zorder=3, label="trade areas")

    def _dots(self, which: Flags, colours: Floats, *, outlined: bool) -> None:
        shown = np.flatnonzero(which)[:: which.sum() // _MOST_DOTS + 1]
        weights, many = self.market.customers.weights[shown], len(shown) > _MOST_LINES
        sizes = np.clip(7_000 / len(shown), 2, 40 if len(shown) > 30 else 160) * np.clip(
            weights / (weights.mean() or 1), 0.08, 8
        )
        x, y = self._points[shown].T
        look: dict[str, Any] = {"marker": "o", "linestyle": "", "color": figures.GREY, "alpha": 0.6}
        self._keys.append(Line2D([], [], label="customers, by weight", **look))
        self.axes.scatter(
            x, y, sizes, colours[shown], alpha=1 if outlined else 0.6, edgecolors=figures.GREY,
            linewidths=0.3 if outlined and not many else 0, rasterized=many, zorder=2.5,
        )  # fmt: skip

    def streets(self) -> None:
        if (lines := self.market.streets) is not None:
            many = len(lines) > _MOST_LINES
            drawn = LineCollection(
                self._lines(lines), color=figures.INK, alpha=0.3, linewidths=0.3 if many else 0.6,
                rasterized=many, zorder=2, label="streets",
            )  # fmt: skip
            self.axes.add_collection(drawn, autolim=False)

    def sites(self, sites: Sequence[Any]) -> None:
        """Their marks, and the names of the most important."""
        order = list(_LOOKS)
        located = [site for site in sites if np.isfinite(self._at(site)).all()]
        located.sort(key=lambda site: (order.index(site.role), -site.weight))
        crowded = len(located) > 2 * _MOST_LABELS
        for role, (colour, marker, name) in _LOOKS.items():
            if points := [self._at(site) for site in located if site.role == role]:
                x, y = np.transpose(points)
                self.axes.scatter(
                    x, y, 260 if role == "new" else 22 if crowded else 70, colour, marker=marker,
                    edgecolors=figures.INK, label=name, zorder=5 - order.index(role) / 10,
                )  # fmt: skip
        named = [site for site in located if site.role != "rival" or not crowded][:_MOST_LABELS]
        markers = np.reshape([self._at(site) for site in (named if crowded else located)], (-1, 2))
        furniture = Furniture(self.axes, markers, self._unit)
        for site in named:
            furniture.name(site.id, self._at(site).tolist(), bold=site.role == "new")
        if regions := [shape(site.region) for site in sites if site.region]:
            self.outline(regions, color=figures.ORANGE, label="best region")

    def outline(self, areas: Any, **look: Any) -> None:
        """Draw the rings of Shapely areas, without widening the view."""
        rings = self._lines(shapely.get_rings(shapely.get_parts(areas)))
        look = {"linewidths": 1.3, "zorder": 5} | look
        self.axes.add_collection(LineCollection(rings, **look), autolim=False)

    def legend(self) -> None:
        self.axes.autoscale_view()
        keys = [*self.axes.get_legend_handles_labels()[0], *self._keys]
        self.axes.legend(
            handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=5,
            frameon=False, fontsize=9, markerscale=0.8,
        )  # fmt: skip
