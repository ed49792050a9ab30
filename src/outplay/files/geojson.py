"""Areas read from GeoJSON, and features written to it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import shapely

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, Limit, quoted
from outplay.core.result import plain
from outplay.files.areas import Area, moved_near
from outplay.files.document import NESTING, read_json
from outplay.files.node import Node
from outplay.files.projection import Projection
from outplay.files.source import Source

CORNERS = Limit("corners in a GeoJSON area", 200_000)
GEOJSON_BYTES = Limit("bytes in a GeoJSON file", 20_000_000)

_LARGEST_COORDINATE = 1e15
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
    if not planar:
        _refuse_declared_flat(given, root)
    parts = [part.items() for part in _polygons(root)]
    count = sum(len(ring.value) for part in parts for ring in part if isinstance(ring.value, list))
    CORNERS.enforce(count, place=root.file)
    polygons = [_polygon(rings, planar) for rings in parts if rings]
    if not polygons:
        root.fail("there is no Polygon or MultiPolygon, so no area")
    if not planar:
        middle = Projection.around(shapely.get_coordinates(polygons)).longitude
        polygons = [moved_near(polygon, middle) for polygon in polygons]
    return polygons[0] if len(polygons) == 1 else shapely.union_all(polygons)


def _refuse_declared_flat(given: Any, root: Node) -> None:
    """Refuse to take as degrees what its GeoDataFrame, or its `crs` member, says is not."""
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    declared = getattr(given, "crs", None)
    match root.value:
        case {"crs": {"properties": {"name": str(name)}}}:
            declared = name
    try:
        if declared is None or CRS.from_user_input(declared).is_geographic:
            return
    except CRSError:
        root.fail(f"{quoted(declared)} is not a known coordinate system")
    raise InputError(
        f"{root.file} is in {quoted(declared)}, not in longitude and latitude; "
        "to measure on that flat map give `planar=True`",
        "planar",
    )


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
        holes = [moved_near(hole, outer.centroid.x) for hole in holes]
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
        corners[:, 0] = _unbroken(corners[:, 0], node)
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
        raise InputError(
            f"{node.place}: a latitude of {north:.6g} is past the pole: latitude and longitude "
            "look swapped (GeoJSON puts longitude first); if these are not degrees, "
            "give `planar=True`",
            "planar",
        )
    if east > 360 or north > 90:
        raise InputError(
            f"{node.place}: the coordinates are not longitude and latitude; "
            "for a flat map give `planar=True`",
            "planar",
        )


def _unbroken(longitudes: Floats, node: Node) -> Floats:
    """Longitudes without the jump at the date line. A ring round a pole is left as it is."""
    steps = np.diff(longitudes, append=longitudes[0])
    if ((np.abs(steps) > 180) & (np.abs(steps) <= 270)).any():
        node.fail("an edge of over 180° could go either way round the globe: add a corner on it")
    turns = np.cumsum(np.where(np.abs(np.abs(steps) - 270) < 90, np.sign(steps), 0))
    return longitudes if turns[-1] else longitudes - 360 * np.roll(turns, 1)


def geometry_of(shape: Any) -> dict[str, Any]:
    """A Shapely geometry, or an (x, y) point, as GeoJSON with outer rings anticlockwise."""
    if not hasattr(shape, "geom_type"):
        return {"type": "Point", "coordinates": [float(number) for number in shape]}
    if shape.geom_type in ("Polygon", "MultiPolygon") and not shape.is_empty:
        from shapely.geometry.polygon import orient

        parts = [orient(part) for part in shapely.get_parts(shape)]
        shape = parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
    return dict(plain(shape.__geo_interface__))


def features_bytes(features: Iterable[tuple[Any, Mapping[str, Any]]], command: str) -> bytes:
    """A FeatureCollection of (Shapely geometry or (x, y) point, properties), one to a line.

    It starts with the `command` that made it, by which a later run knows its own output.
    """
    lines = (
        json.dumps({"type": "Feature", "properties": plain(facts), "geometry": geometry_of(shape)})
        for shape, facts in features
    )
    start = f'{{"type": "FeatureCollection", "command": {json.dumps(command)}, "features": [\n'
    return (start + ",\n".join(lines) + "\n]}\n").encode()
