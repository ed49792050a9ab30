"""Areas read from GeoJSON, and features written to it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from os import PathLike
from typing import Any

import numpy as np
import shapely

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, Limit, quoted
from outplay.core.result import plain
from outplay.files.areas import Area, moved_near
from outplay.files.projection import Projection
from outplay.files.source import Source

CORNERS = Limit("corners in a GeoJSON area", 200_000)
GEOJSON_BYTES = Limit("bytes in a GeoJSON file", 20_000_000)

_LARGEST_COORDINATE = 1e15


def read_area(given: Any, *, planar: bool = False, name: str = "the area") -> Area:
    """The union of the polygons in a path, a `Source`, a GeoJSON mapping or a `__geo_interface__`.

    Unless `planar`, coordinates are longitude and latitude. An area that spans the date line
    comes back in one piece, with longitudes that run on past 180. `name` is what messages
    call anything but a file.
    """
    if isinstance(given, Source | PathLike):
        source = Source.of(given)
        GEOJSON_BYTES.enforce(len(source.data), place=source.name)
        name, text = source.name, source.text()
        if text.count("[") + text.count("{") > 5 * CORNERS.most:  # Parsed, they would fill memory.
            raise CORNERS.passed(place=name)
        try:
            given = json.loads(text)  # Unlike msgspec, it takes the NaN that pandas leaves behind.
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} is not valid JSON: {error}") from None
    if not planar:
        _refuse_declared_flat(given, name)
    polygons, corners = [], 0
    for rings, place in _polygons(getattr(given, "__geo_interface__", given), name):
        corners += sum(len(ring) for ring in rings if isinstance(ring, Sized))
        CORNERS.enforce(corners, place=name)
        polygons.append((rings, place))
    if not polygons:
        raise InputError(f"{name}: there is no Polygon or MultiPolygon, so no area")
    shapes = [_polygon(rings, planar, place) for rings, place in polygons]
    if not planar:
        middle = Projection.around(shapely.get_coordinates(shapes)).longitude
        shapes = [moved_near(shape, middle) for shape in shapes]
    return shapes[0] if len(shapes) == 1 else shapely.union_all(shapes)


def _refuse_declared_flat(given: Any, name: str) -> None:
    """Refuse to take as degrees what its GeoDataFrame, or its `crs` member, says is not."""
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    declared = getattr(given, "crs", None)
    match given:
        case {"crs": {"properties": {"name": str(named)}}}:
            declared = named
    try:
        if declared is None or CRS.from_user_input(declared).is_geographic:
            return
    except CRSError:
        raise InputError(f"{name}: {quoted(declared)} is not a known coordinate system") from None
    raise InputError(
        f"{name} is in {quoted(declared)}, not in longitude and latitude; "
        "to measure on that flat map give `planar=True`",
        "planar",
    )


def _polygons(root: Any, name: str) -> Iterator[tuple[list[Any], str]]:
    """The rings of every polygon, and its place. Points and lines beside them are passed."""
    waiting = [(root, name)]
    while waiting:
        value, place = waiting.pop()
        match value:
            case {"type": "Polygon", "coordinates": list() | tuple() | np.ndarray() as rings}:
                if len(rings):
                    yield list(rings), place
            case {"type": "MultiPolygon", "coordinates": list() | tuple() | np.ndarray() as parts}:
                waiting.append(([{"type": "Polygon", "coordinates": p} for p in parts], place))
            case {"type": "Feature"}:
                waiting.append((value.get("geometry"), place))
            case {"features": [*members]} | {"geometries": [*members]} | [*members]:
                CORNERS.enforce(len(members), place=name)
                waiting += [(each, f"{place}, item {n}") for n, each in enumerate(members, 1)][::-1]
            case None | {"type": "Point" | "MultiPoint" | "LineString" | "MultiLineString"}:
                pass
            case _:
                raise InputError(f"{place}: this is not a GeoJSON feature or geometry")


def _polygon(rings: list[Any], planar: bool, place: str) -> Area:
    outer, *holes = (_ring(ring, planar, f"{place}, ring {n}") for n, ring in enumerate(rings, 1))
    if not planar:
        holes = [moved_near(hole, outer.centroid.x) for hole in holes]
    polygon = shapely.Polygon(outer, holes)
    if not polygon.is_valid:
        cause, at = _flaw(polygon)
        raise InputError(f"{place}: the holes must lie apart, inside ring 1 ({cause.lower()}{at})")
    return polygon


def _ring(listed: Any, planar: bool, place: str) -> Any:
    try:
        corners = np.array([(x, y) for x, y, *_height in listed]).astype(float, casting="safe")
    except (TypeError, ValueError):
        raise InputError(f"{place}: a ring must be a list of corners, each two numbers") from None
    if corners.ndim != 2 or len(corners) < 3:
        raise InputError(f"{place}: a ring needs three corners or more, so this has no area")
    if not np.abs(corners).max() <= _LARGEST_COORDINATE:
        raise InputError(f"{place}: coordinates must be numbers up to {_LARGEST_COORDINATE:g}")
    if not planar:
        _check_degrees(corners, place)
        corners[:, 0] = _unbroken(corners[:, 0], place)
    ring = shapely.LinearRing(corners)
    if ring.convex_hull.area <= 1e-14 * np.ptp(corners, axis=0).max() ** 2 + 1e-60:
        raise InputError(f"{place}: the ring has no area")
    if not shapely.Polygon(ring).is_valid:
        raise InputError(f"{place}: the ring crosses itself{_flaw(shapely.Polygon(ring))[1]}")
    return ring


def _flaw(polygon: Area) -> tuple[str, str]:
    """What Shapely finds wrong, and " at (x, y)"."""
    cause, _, place = shapely.is_valid_reason(polygon).partition("[")
    numbers = ", ".join(f"{float(part):.10g}" for part in re.findall(r"[^\s\]]+", place))
    return cause, f" at ({numbers})" if numbers else ""


def _check_degrees(corners: Floats, place: str) -> None:
    east, north = np.abs(corners).max(axis=0) - 1e-9
    if east <= 90 < north <= 180:
        raise InputError(
            f"{place}: a latitude of {north:.6g} is past the pole: latitude and longitude "
            "look swapped (GeoJSON puts longitude first); if these are not degrees, "
            "give `planar=True`",
            "planar",
        )
    if east > 360 or north > 90:
        raise InputError(
            f"{place}: the coordinates are not longitude and latitude; "
            "for a flat map give `planar=True`",
            "planar",
        )


def _unbroken(longitudes: Floats, place: str) -> Floats:
    """Longitudes without the jump at the date line. A ring round a pole is left as it is."""
    steps = np.diff(longitudes, append=longitudes[0])
    if ((np.abs(steps) > 180) & (np.abs(steps) <= 270)).any():
        raise InputError(f"{place}: an edge of over 180° could go either way round; add a corner")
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
