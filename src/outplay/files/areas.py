"""Areas as Shapely holds them."""

from typing import Any, TypeAlias

import numpy as np
import shapely
from numpy.typing import ArrayLike

from outplay.core.arrays import Flags

Area: TypeAlias = Any
"""A valid Shapely Polygon or MultiPolygon."""


def moved_near(geometry: Any, longitude: float) -> Any:
    """`geometry`, moved by whole turns of the globe to lie near `longitude`."""
    turns = round((longitude - geometry.centroid.x) / 360)
    return shapely.transform(geometry, lambda corners: corners + np.array([360 * turns, 0]))


def covers(area: Area, points: ArrayLike, *, planar: bool = False) -> Flags:
    """Which of the (x, y) or (longitude, latitude) `points` are in `area` or on its edge."""
    x, y = np.asarray(points, float).reshape(-1, 2).T
    shifts = (0,) if planar else (0, 360, -360)
    found = [shapely.intersects_xy(area, x + shift, y) for shift in shifts]
    return np.asarray(np.any(found, axis=0))


def polygons_of(geometry: Any) -> Area:
    """The parts of `geometry` that have area, made valid."""
    if geometry.geom_type in ("Polygon", "MultiPolygon") and geometry.is_valid:
        return geometry
    parts = shapely.get_parts(shapely.get_parts(shapely.make_valid(geometry)))
    return shapely.MultiPolygon([part for part in parts if part.geom_type == "Polygon"])
