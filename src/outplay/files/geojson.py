"""Areas read from GeoJSON, features written to it, and a flat map on which areas are true."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import shapely
from numpy.typing import ArrayLike

from outplay.core.arrays import Flags, Floats
from outplay.core.errors import InputError, Limit, quoted
from outplay.core.result import plain
from outplay.files.document import NESTING, Node, read_json
from outplay.files.source import Source

Area: TypeAlias = Any
"""A valid Shapely Polygon or MultiPolygon."""

CORNERS = Limit("corners in a GeoJSON area", 200_000)
GEOJSON_BYTES = Limit("bytes in a GeoJSON file", 20_000_000)

_LARGEST_COORDINATE = 1e15
_LONGEST_EDGE_DEGREES = 1.0
_NO_AREA = ("Point", "MultiPoint", "LineString", "MultiLineString")
_MEMBERS = {"FeatureCollection": "features", "GeometryCollection": "geometries"}


def read_area(given: Any, *, planar: bool = False, name: str = "the area") -> Area:
    """The union of the polygons in a `Source`, a GeoJSON mapping or a `__geo_interface__`.

    Unless `planar`, coordinates are longitude and latitude. An area that spans the date line
    comes back in one piece, with longitudes that run on past 180. `name` is what messages
    call anything but a `Source`.
    """
    if isinstance(given, Source):
        GEOJSON_BYTES.enforce(len(given.data), place=given.name)
        root = read_json(given)
    else:
        root = Node(_as_lists(getattr(given, "__geo_interface__", given)), name)
    parts = [part.items() for part in _polygons(root)]
    count = sum(len(ring.value) for part in parts for ring in part if isinstance(ring.value, list))
    CORNERS.enforce(count, place=root.file)
    polygons = [_polygon(rings, planar) for rings in parts if rings]
    if not polygons:
        root.fail("there is no Polygon or MultiPolygon, so no area")
    if not planar:
        middle = Projection.around(shapely.get_coordinates(polygons)).longitude
        polygons = [_moved_near(polygon, middle) for polygon in polygons]
    return polygons[0] if len(polygons) == 1 else shapely.union_all(polygons)


def _as_lists(value: Any, depth: int = 0) -> Any:
    NESTING.enforce(depth)
    if isinstance(value, Mapping):
        kept = (key for key in value if key != "properties")
        return {key: _as_lists(value[key], depth + 1) for key in kept}
    if isinstance(value, list | tuple):
        return [_as_lists(item, depth + 1) for item in value]
    return plain(value)


def _polygons(node: Node) -> Iterator[Node]:
    """The coordinates of every polygon under `node`. Points and lines beside them are passed."""
    if isinstance(node.value, list):
        for item in node.items():
            yield from _polygons(item)
        return
    kind = node["type"].text()
    if kind == "Polygon":
        yield node["coordinates"]
    elif kind == "MultiPolygon":
        yield from node["coordinates"].items()
    elif kind in _MEMBERS:
        yield from _polygons(node[_MEMBERS[kind]])
    elif kind == "Feature":
        if "geometry" in node:
            yield from _polygons(node["geometry"])
    elif kind not in _NO_AREA:
        node.fail(f"{quoted(kind)} is not a GeoJSON type")


def _polygon(rings: list[Node], planar: bool) -> Area:
    outer, *holes = (_ring(ring, planar) for ring in rings)
    if not planar:
        holes = [_moved_near(hole, outer.centroid.x) for hole in holes]
    polygon = shapely.Polygon(outer, holes)
    if not polygon.is_valid:
        cause, place = _flaw(polygon)
        rings[0].fail(f"the holes must lie apart, inside this ring ({cause.lower()}{place})")
    return polygon


def _ring(node: Node, planar: bool) -> Any:
    if isinstance(node.value, list):  # A third number is a height.
        flat = [corner[:2] if isinstance(corner, list) else corner for corner in node.value]
        node = Node(flat, node.file, node.path)
    try:
        corners = node.array((None, 2))
    except InputError:
        node.fail("a ring must be a list of corners, each a pair of finite numbers")
    if len(corners) < 3:
        node.fail("a ring needs three corners or more, so this has no area")
    if np.abs(corners).max() > _LARGEST_COORDINATE:
        node.fail(f"a coordinate is larger than {_LARGEST_COORDINATE:g}")
    if not planar:
        _check_degrees(corners, node)
        corners[:, 0] = _unbroken(corners[:, 0])
    ring = shapely.LinearRing(corners)
    if ring.convex_hull.area <= 1e-14 * np.ptp(corners, axis=0).max() ** 2 + 1e-60:
        node.fail("the ring has no area")
    if not shapely.Polygon(ring).is_valid:
        node.fail(f"the ring crosses itself{_flaw(shapely.Polygon(ring))[1]}")
    return ring


def _flaw(polygon: Area) -> tuple[str, str]:
    """What Shapely finds wrong, and " at (x, y)"."""
    cause, _, place = shapely.is_valid_reason(polygon).partition("[")
    numbers = ", ".join(f"{float(part):.10g}" for part in re.findall(r"[^\s\]]+", place))
    return cause, f" at ({numbers})" if numbers else ""


def _check_degrees(corners: Floats, node: Node) -> None:
    east, north = np.abs(corners).max(axis=0) - 1e-9
    if east <= 90 < north <= 180:
        node.fail(
            f"a latitude of {north:.6g} is past the pole: latitude and longitude look swapped "
            "(GeoJSON puts longitude first); if these are not degrees, use --planar"
        )
    if east > 360 or north > 90:
        node.fail("the coordinates are not longitude and latitude; for a flat map use --planar")


def _unbroken(longitudes: Floats) -> Floats:
    """Longitudes without the jump at the date line. A ring round a pole is left as it is."""
    steps = np.diff(longitudes, append=longitudes[0])
    turns = np.cumsum(np.where(np.abs(np.abs(steps) - 270) < 90, np.sign(steps), 0))
    return longitudes if turns[-1] else longitudes - 360 * np.roll(turns, 1)


def _moved_near(geometry: Any, longitude: float) -> Any:
    turns = round((longitude - geometry.centroid.x) / 360)
    return shapely.transform(geometry, lambda corners: corners + np.array([360 * turns, 0]))


def covers(area: Area, points: ArrayLike, *, planar: bool = False) -> Flags:
    """Which of the (x, y) or (longitude, latitude) `points` are in `area` or on its edge."""
    x, y = np.asarray(points, float).reshape(-1, 2).T
    shifts = (0,) if planar else (0, 360, -360)
    found = [shapely.intersects_xy(area, x + shift, y) for shift in shifts]
    return np.asarray(np.any(found, axis=0))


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
        return shapely.union_all([_moved_near(side, 0) for side in sides if not side.is_empty])


def polygons_of(geometry: Any) -> Area:
    """The parts of `geometry` that have area, made valid."""
    if geometry.geom_type in ("Polygon", "MultiPolygon") and geometry.is_valid:
        return geometry
    parts = shapely.get_parts(shapely.get_parts(shapely.make_valid(geometry)))
    return shapely.MultiPolygon([part for part in parts if part.geom_type == "Polygon"])


def geometry_of(shape: Any) -> dict[str, Any]:
    """A Shapely geometry, or an (x, y) point, as GeoJSON with outer rings anticlockwise."""
    if not hasattr(shape, "geom_type"):
        return {"type": "Point", "coordinates": [float(number) for number in shape]}
    if shape.geom_type in ("Polygon", "MultiPolygon") and not shape.is_empty:
        from shapely.geometry.polygon import orient

        parts = [orient(part) for part in shapely.get_parts(shape)]
        shape = parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
    return dict(plain(shape.__geo_interface__))


def features_bytes(features: Iterable[tuple[Any, Mapping[str, Any]]]) -> bytes:
    """A FeatureCollection of (Shapely geometry or (x, y) point, properties), one to a line."""
    lines = (
        json.dumps({"type": "Feature", "properties": plain(facts), "geometry": geometry_of(shape)})
        for shape, facts in features
    )
    return ('{"type": "FeatureCollection", "features": [\n' + ",\n".join(lines) + "\n]}\n").encode()
