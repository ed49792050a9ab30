"""What the market page draws, in flat coordinates that keep true proportions."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import shapely
from pydantic import BaseModel, Field

from outplay import market

Found: TypeAlias = market.Score | market.Reply | market.Solution
Line: TypeAlias = list[tuple[float, float]]

_DRAWN_CUSTOMERS = 20_000
_DRAWN_CORNERS = 300_000
_JOINED_CORNERS = 50_000
_PIXELS = 2_000


class Map(BaseModel):
    """Of very many customers, an even sample is drawn, and of very many streets, the longest."""

    points: list[tuple[float, float]]
    weights: list[float]
    holders: list[int] = Field(description="Each customer's place in `all_sites`, or -1.")
    shares: list[float] | None = Field(description="Our part of each, under Huff's rule.")
    zones: list[list[Line]] = Field(description="Each customer's rings, if they are drawn.")
    trade_areas: list[Line] = Field(description="Rings round the zones of each nearest site.")
    sites: list[tuple[float, float] | None] = Field(description="Where `all_sites` are.")
    candidates: list[tuple[float, float]]
    regions: list[Line] = Field(description="Rings of the best regions.")
    within: list[Line] = Field(description="Rings of the allowed area.")
    streets: list[Line]


def map_of(found: Found, sites: Sequence[market.Site]) -> dict[str, Any] | None:
    """A `Map`, or None if the customers have no coordinates."""
    inputs = found.market
    customers, candidates = inputs.customers, inputs.sites.get("candidates")
    if customers.points is None:
        return None
    flat, columns = inputs.flatten(), found.customers()
    whole = len(customers) <= _DRAWN_CUSTOMERS
    sample = slice(None, None, 1 if whole else len(customers) // _DRAWN_CUSTOMERS + 1)
    points = flat(customers.points[sample])
    pen = _Pen(flat, float(np.ptp(points, axis=0).max()) / _PIXELS)
    numbers = {site.id: number for number, site in enumerate(sites)}
    places = [(site.lon, site.lat) if inputs.lonlat else (site.x, site.y) for site in sites]
    regions = [shapely.geometry.shape(site.region) for site in sites if site.region]
    located = candidates is not None and candidates.points is not None
    holders = [numbers.get(holder, -1) for holder in columns["after"][sample]]
    shapes = customers.shapes if whole else None
    return {
        "points": points.tolist(),
        "weights": customers.weights[sample].tolist(),
        "holders": holders,
        "shares": columns["share"][sample] if found.huff else None,
        "zones": [] if shapes is None else pen.zones(shapes),
        "trade_areas": [] if shapes is None or found.huff else pen.borders(shapes, holders),
        "sites": [None if None in place else np.ravel(flat([place])).tolist() for place in places],
        "candidates": flat(candidates.points).tolist() if candidates and located else [],
        "regions": pen.outline(regions) if regions else [],
        "within": [] if inputs.within is None else pen.outline([inputs.within]),
        "streets": [] if inputs.streets is None else pen.streets(inputs.streets),
    }


class _Pen:
    """Shapely geometries as lists of corners, with no detail that is finer than a `pixel`."""

    def __init__(self, flat: Callable[[Any], Any], pixel: float) -> None:
        self._flat, self._pixel = flat, pixel

    def outline(self, areas: Any) -> list[Line]:
        return self._listed(self._drawn(shapely.get_rings(shapely.get_parts(areas))))

    def borders(self, shapes: Any, holders: list[int]) -> list[Line]:
        """The rings round each holder's shapes; or nothing, if joining them would be slow."""
        if shapely.get_num_coordinates(shapes).sum() > _JOINED_CORNERS:
            return []
        held = np.array(holders)
        return self.outline([shapely.union_all(shapes[held == one]) for one in np.unique(held)])

    def zones(self, shapes: Any) -> list[list[Line]]:
        """The rings of each shape; or nothing, if they are too intricate to draw."""
        parts, zone = shapely.get_parts(shapes, return_index=True)
        parts, whole = shapely.get_parts(parts, return_index=True)  # A repair can nest them.
        rings, part = shapely.get_rings(parts, return_index=True)
        rings = self._drawn(rings)
        if shapely.get_num_coordinates(rings).sum() > _DRAWN_CORNERS:
            return []
        zones: list[list[Line]] = [[] for _ in shapes]
        for number, ring in zip(zone[whole[part]].tolist(), self._listed(rings), strict=True):
            zones[number].append(ring)
        return zones

    def streets(self, lines: Any) -> list[Line]:
        lines = self._drawn(lines)
        lines = lines[np.argsort(-shapely.length(lines))]
        return self._listed(lines[np.cumsum(shapely.get_num_coordinates(lines)) <= _DRAWN_CORNERS])

    def _drawn(self, lines: Any) -> Any:
        return shapely.simplify(shapely.transform(lines, self._flat), self._pixel)

    def _listed(self, lines: Any) -> list[Line]:
        digits = 1 - int(np.floor(np.log10(self._pixel))) if self._pixel > 1e-12 else 12
        corners = shapely.get_coordinates(lines).round(digits).tolist()
        ends = np.cumsum(shapely.get_num_coordinates(lines)).tolist()
        return [corners[start:end] for start, end in zip([0, *ends], ends, strict=False)]
