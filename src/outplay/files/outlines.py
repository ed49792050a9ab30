"""One area from the polygons of a layer: a board, or where sites may stand."""

import math
import re
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, Limit
from outplay.files.areas import Area, moved_near, polygons_of
from outplay.files.frames import Frame
from outplay.files.layers import POLYGONS, parts_of, read_layer
from outplay.files.projection import Projection
from outplay.files.source import Source
from outplay.files.systems import are_same, converted_shapes

if TYPE_CHECKING:
    from pyproj import CRS

CORNERS = Limit("corners in an area", 200_000)

_LARGEST_COORDINATE = 1e15
_PIECES = 200
_LOCAL_DEGREES = 30
_LONGEST_EDGE_DEGREES = 90


def read_area(given: Any, *, planar: bool = False, name: str = "the area") -> Area:
    """`area_of` a file or an object, with its coordinates as they are."""
    return area_of(read_polygons(given, name), planar=planar)[0]


def read_polygons(given: Any, name: str) -> Frame:
    """As `read_layer`, but GeoJSON with far too many corners is refused before it is parsed."""
    if isinstance(given, Source | PathLike):
        given = Source.of(given)
        if given.is_json and given.data.count(b"[") > 5 * CORNERS.most:
            raise CORNERS.passed(place=given.name)
    return read_layer(given, name)


def corners_of(layer: Frame) -> Floats:
    """Those of a layer's polygons, of which there must be some."""
    corners: Floats = shapely.get_coordinates(parts_of(layer, POLYGONS)[0])
    if not len(corners):
        raise InputError(f"{layer.name}: there is no Polygon or MultiPolygon, so no area")
    CORNERS.enforce(len(corners), place=layer.name)
    if not np.abs(corners).max() <= _LARGEST_COORDINATE:
        raise InputError(f"{layer.name}: coordinates must be numbers up to {_LARGEST_COORDINATE:g}")
    return corners


def area_of(
    layer: Frame, *, planar: bool, source: "CRS | None" = None, target: "CRS | None" = None
) -> tuple[Area, int]:
    """The union of a layer's polygons, and the number of them that had to be repaired.

    They are converted if they have a `source` and a `target`. Unless `planar`, they end in
    longitude and latitude: an area that spans the date line then comes back in one piece, with
    longitudes that run on past 180.
    """
    longest = np.ptp(corners_of(layer), axis=0).max() / _PIECES
    polygons, rows = parts_of(layer, POLYGONS)
    places = [
        f"{layer.name}, row {layer.rows[row]}" if layer.rows[1:] else layer.name for row in rows
    ]
    moves = source is not None and target is not None and not are_same(source, target)
    flat = not source.is_geographic if source and moves else planar
    mended = [_polygon(one, flat, place) for one, place in zip(polygons, places, strict=True)]
    shapes = [shape for shape, _ in mended]
    if source and target and moves:  # Edges are straight in the layer's own system.
        whole = shapely.segmentize(shapely.union_all(shapes), longest)
        parts = shapely.get_parts(converted_shapes(whole, source, target, layer.name))
        shapes = [polygons_of(part if planar else _in_degrees(part, layer.name)) for part in parts]
    if not planar:
        shapes = [_with_short_edges(shape) for shape in shapes]
        middle = Projection.around(shapely.get_coordinates(shapes)).longitude
        shapes = [moved_near(shape, middle) for shape in shapes]
    area = shapes[0] if len(shapes) == 1 else shapely.union_all(shapes)
    return area, sum(repaired for _, repaired in mended)


def _with_short_edges(shape: Area) -> Area:
    """So that the corners alone show which way round the globe it goes."""
    wide = shape.bounds[2] - shape.bounds[0] > 180
    return shapely.segmentize(shape, _LONGEST_EDGE_DEGREES) if wide else shape


def _polygon(polygon: Area, planar: bool, place: str) -> tuple[Area, bool]:
    """A valid area, and whether it was repaired. That is done only where it changes no area."""
    polygon = shapely.force_2d(polygon)
    polygon = polygon if planar else _in_degrees(polygon, place)
    rings = shapely.get_rings(polygon)
    for number, ring in enumerate(rings, 1):
        extent = np.ptp(shapely.get_coordinates(ring), axis=0).max()
        if ring.convex_hull.area <= 1e-14 * extent**2 + 1e-60:
            cause = "the ring has no area; it needs three corners or more, not in a line"
            raise InputError(f"{place}, ring {number}: {cause}")
    if polygon.is_valid:
        return polygon, False
    for number, filled in enumerate(shapely.polygons(rings), 1):
        if not _keeps_area(filled):
            raise InputError(f"{place}, ring {number}: the ring crosses itself{_flaw(filled)[1]}")
    if not _keeps_area(polygon):
        cause, at = _flaw(polygon)
        raise InputError(f"{place}: the holes must lie apart, inside ring 1 ({cause.lower()}{at})")
    return polygons_of(polygon), True


def _keeps_area(polygon: Area) -> bool:
    area = polygons_of(polygon).area
    return bool(area > 0) and math.isclose(area, polygon.area, rel_tol=1e-9)


def _flaw(polygon: Area) -> tuple[str, str]:
    """What Shapely finds wrong, and " at (x, y)"."""
    cause, _, place = shapely.is_valid_reason(polygon).partition("[")
    numbers = ", ".join(f"{float(part):.10g}" for part in re.findall(r"[^\s\]]+", place))
    return cause, f" at ({numbers})" if numbers else ""


def _in_degrees(polygon: Area, place: str) -> Area:
    _check_degrees(shapely.get_coordinates(polygon), place)
    outer, *holes = map(_unbroken, shapely.get_rings(polygon))
    return shapely.Polygon(outer, [moved_near(hole, outer.centroid.x) for hole in holes])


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
            "name their system with `crs`, or for a flat map give `planar=True`",
            "planar",
        )


def _unbroken(ring: Any) -> Any:
    """A ring without its jump at the date line, if it has one.

    An edge is straight in degrees, however long (RFC 7946, 3.1.9). It is a jump only if the ring
    would otherwise cross itself, or if it is that of a small area astride the line.
    """
    corners = shapely.get_coordinates(ring)
    steps = np.diff(corners[:, 0], prepend=corners[0, 0])
    turns = np.cumsum(np.where(np.abs(np.abs(steps) - 270) < 90, np.sign(steps), 0))
    if turns[-1] or not turns.any():  # A ring round a pole is left as it is.
        return ring
    corners[:, 0] -= 360 * turns
    small = np.ptp(corners, axis=0).max() < _LOCAL_DEGREES
    return shapely.LinearRing(corners) if small or not ring.is_simple else ring
