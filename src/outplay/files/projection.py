"""A flat map of longitude and latitude on which areas are true."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import ArrayLike

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.files.areas import Area, moved_near, polygons_of

_LONGEST_EDGE_DEGREES = 1.0


@dataclass(frozen=True)
class Projection:
    """Lambert's azimuthal equal-area map of the WGS 84 ellipsoid about a centre, in metres."""

    longitude: float
    latitude: float

    @classmethod
    def around(cls, points: ArrayLike) -> Self:
        """Centred on (longitude, latitude) `points`, whichever side of the date line they are."""
        longitudes, latitudes = np.asarray(points, float).reshape(-1, 2).T
        around = np.unique(longitudes % 360)
        gaps = np.diff(around, append=around[0] + 360)
        middle = around[gaps.argmax()] - (360 - gaps.max()) / 2
        south, north = latitudes.min(), latitudes.max()
        level = (south + north) / 2
        if gaps.max() < 90 and south * north > 0:  # The points surround a pole.
            level = np.copysign(90, level)
        return cls(round(float((middle + 180) % 360 - 180), 9), round(float(level), 9))

    @cached_property
    def _map(self) -> Any:
        from pyproj import Proj

        return Proj(proj="laea", lon_0=self.longitude, lat_0=self.latitude, ellps="WGS84")

    def to_metres(self, points: ArrayLike) -> Floats:
        """Rows of (longitude, latitude) as rows of (east, north)."""
        east, north = np.asarray(points, float).reshape(-1, 2).T
        return np.column_stack(self._map(east, north))

    def to_degrees(self, points: ArrayLike) -> Floats:
        """Rows of (east, north) as rows of (longitude, latitude), from -180 to 180."""
        wanted = np.asarray(points, float).reshape(-1, 2)
        first = np.column_stack(self._map(*wanted.T, inverse=True))
        # PROJ may invert by a series that is a millimetre out; one correction removes that.
        corrected = 2 * wanted - self.to_metres(first)
        return np.column_stack(self._map(*corrected.T, inverse=True))

    def area_to_metres(self, area: Area) -> Area:
        """`area` on the map. Long edges, straight in degrees, are bent to follow their course."""
        flat = shapely.transform(shapely.segmentize(area, _LONGEST_EDGE_DEGREES), self.to_metres)
        if not np.isfinite(shapely.get_coordinates(flat)).all():
            raise InputError("the area covers too much of the globe for one flat map")
        return polygons_of(flat)

    def area_to_degrees(self, area: Area) -> Area:
        """`area` in degrees, cut in two at the date line as GeoJSON asks."""

        def unbroken(corners: Floats) -> Floats:
            degrees = self.to_degrees(corners)
            degrees[:, 0] += 360 * np.round((self.longitude - degrees[:, 0]) / 360)
            return degrees

        whole = polygons_of(shapely.transform(area, unbroken))
        if whole.is_empty or (whole.bounds[0] >= -180 and whole.bounds[2] <= 180):
            return whole
        worlds = (shapely.box(west, -90, west + 360, 90) for west in (-540, -180, 180))
        sides = [polygons_of(whole & world) for world in worlds]
        return shapely.union_all([moved_near(side, 0) for side in sides if not side.is_empty])
