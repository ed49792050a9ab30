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


class BaseMap:
    """All that is the same for every answer about a market whose customers have coordinates."""

    def __init__(self, inputs: market.Market) -> None:
        customers, candidates = inputs.customers, inputs.sites.get("candidates")
        step = (len(customers) - 1) // _DRAWN_CUSTOMERS + 1
        self._flat, self._sample = inputs.flatten(), slice(None, None, step)
        self._shapes = customers.shapes if step == 1 else None
        points = self._flat(customers.coordinates[self._sample])
        self._pen = pen = _Pen(self._flat, float(np.ptp(points, axis=0).max()) / _PIXELS)
        located = candidates is not None and candidates.points is not None
        self._drawn = {
            "points": points.tolist(),
            "weights": customers.weights[self._sample].tolist(),
            "zones": [] if self._shapes is None else pen.zones(self._shapes),
            "candidates": self._flat(candidates.points).tolist() if candidates and located else [],
            "within": [] if inputs.within is None else pen.outline([inputs.within]),
            "streets": [] if inputs.streets is None else pen.streets(inputs.streets),
        }

    def showing(self, found: Found, sites: Sequence[market.Site]) -> dict[str, Any]:
        """The `Map` of an answer."""
        columns, shapes, lonlat = found.customers(), self._shapes, found.market.lonlat
        numbers = {site.id: number for number, site in enumerate(sites)}
        holders = [numbers.get(holder, -1) for holder in columns["after"][self._sample]]
        places = [(site.lon, site.lat) if lonlat else (site.x, site.y) for site in sites]
        regions = [shapely.geometry.shape(site.region) for site in sites if site.region]
        bordered = shapes is not None and found.huff is None
        return self._drawn | {
            "holders": holders,
            "shares": columns["share"][self._sample] if found.huff else None,
            "trade_areas": self._pen.borders(shapes, holders) if bordered else [],
            "sites": [None if None in at else self._flat([at])[0].tolist() for at in places],
            "regions": self._pen.outline(regions) if regions else [],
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
