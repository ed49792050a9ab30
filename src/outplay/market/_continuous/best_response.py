"""A reply with no candidates: from customers to discs, and from best points back to the map."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import shapely

from outplay.core.arrays import Floats, Ints, distinct_rows
from outplay.core.errors import InputError
from outplay.core.search import Deadline
from outplay.files.areas import Area, polygons_of
from outplay.files.geojson import geometry_of
from outplay.files.packing import pack
from outplay.files.projection import Projection
from outplay.market._continuous.column_generation import best_points
from outplay.market._continuous.maximum_overlap import Plane
from outplay.market._continuous.region import Allowed, best_region
from outplay.market._continuous.sweep import Discs
from outplay.market._geometry.plane import Flat
from outplay.market._geometry.space import Space
from outplay.market._model.market import sites_as

_EDGE_DEGREES = 0.01
_EDGES = 50_000
_GRACE_SECONDS = 0.3  # For outlining the regions once time is up.
_FARTHEST = 5e7  # In metres of the stereographic map: about 150 degrees round the globe.


class Found(NamedTuple):
    """Coordinates and GeoJSON regions for the new sites, and a bound on what any could win."""

    coordinates: Floats
    regions: list[dict[str, Any] | None]
    upper: float
    proof: dict[str, Any]


def best_anywhere(
    space: Space,
    contested: tuple[Ints, Floats],
    count: int,
    deadline: Deadline,
    report: Callable[[float, float], None],
) -> Found:
    """`contested` holds the customers who may be won, and how far each is from its rival."""
    flat, rivals, area = space.flat(), sites_as(space.market, "rivals"), space.market.within
    allowed = None if area is None else Allowed(_flattened(area, flat, space.lonlat))
    shops = flat.project(rivals.coordinates) if rivals else np.empty((0, 2))
    plane = Plane(_discs(space, flat, *contested), shops, allowed, space.tie)
    best = best_points(plane, count, deadline, report)
    grace = Deadline(deadline.remaining + _GRACE_SECONDS)
    points, outlines = list(best.points), list[dict[str, Any] | None]([None] * count)
    for site in range(count):
        if not (site and grace.over):
            points[site], region = best_region(plane.discs, points[site], allowed, grace)
            outlines[site] = _outline(region, flat, space.lonlat)
    proof = {}
    if best.multipliers is not None:
        proof = {"multipliers": pack(best.multipliers), "top": best.top}
    return Found(flat.restore(np.array(points)), outlines, best.upper, proof)


def _discs(space: Space, flat: Flat, customers: Ints, distances: Floats) -> Discs:
    """One disc for each different point. It stops short of the rival by the width of a tie."""
    coordinates = space.customers.coordinates[customers]
    first, group = distinct_rows(coordinates)
    weights = np.bincount(group, space.weights[customers], len(first)).astype(float)
    centres, radii = flat.discs(
        coordinates[first], np.minimum(distances[first] - space.tie, space.limit)
    )
    return Discs(centres[:, 0].copy(), centres[:, 1].copy(), radii, weights)


def _flattened(area: Area, flat: Flat, lonlat: bool) -> Area:
    if lonlat:  # An edge that is straight in degrees is curved on the map.
        area = shapely.segmentize(area, max(_EDGE_DEGREES, area.length / _EDGES))
    area = shapely.transform(area, flat.project)
    if lonlat and np.abs(area.bounds).max() > _FARTHEST:
        raise InputError(
            "the allowed area reaches the far side of the globe; make it smaller", "within"
        )
    return polygons_of(area)


def _outline(region: Area, flat: Flat, lonlat: bool) -> dict[str, Any] | None:
    region = shapely.transform(region, flat.restore) if not region.is_empty else region
    if lonlat and region.bounds[2] - region.bounds[0] > 180:  # GeoJSON cuts at the date line.
        projection = Projection.around(shapely.get_coordinates(region))
        region = projection.area_to_degrees(shapely.transform(region, projection.to_metres))
    region = polygons_of(region)
    return None if region.is_empty else geometry_of(region)
