"""Layers: tables whose rows have shapes, from GIS files, WKT, GeoDataFrames and Shapely."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import islice
from os import PathLike
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, quoted
from outplay.core.reading import Reading
from outplay.files.cells import key
from outplay.files.drivers import holds_layer, is_geojson, read_contents
from outplay.files.frames import Frame, columns_of_data, frame_of
from outplay.files.read_table import Vet, read_table
from outplay.files.source import Source
from outplay.files.systems import declared_system
from outplay.files.table import Table

POINTS, LINES, POLYGONS = (0, 4), (1, 2, 5), (3, 6)
"""Shapely's numbers for the types of geometry."""

_COLLECTION = 7
_WKT_HEADINGS = ("wkt", "geometry", "geom", "the geom", "wkt geom", "shape")
_WKT = re.compile(r"(SRID=(\d+);)?(?=(MULTI)?(POINT|LINESTRING|POLYGON)\b)", re.IGNORECASE)


def is_layer(table: Table | None) -> TypeGuard[Frame]:
    return isinstance(table, Frame) and table.shapes is not None


def read_file(source: Source, expect: Iterable[str] = (), vet: Vet | None = None) -> Table:
    """A file's layer, as a `Frame` with `shapes`; or else its plain table."""
    if holds_layer(source):
        return _from_file(source, 1)
    return with_geometry(read_table(source, expect=(*expect, *_WKT_HEADINGS), vet=vet))


def read_layer(given: Any, name: str) -> Frame:
    """A file or a Python object that must be a layer. `name` is what messages call an object."""
    if isinstance(given, Source | PathLike):
        found: Table | None = read_file(Source.of(given))
    else:
        found = layer_of(given, name)
    if not is_layer(found):
        raise InputError(
            f"{name if found is None else found.name} is not a GeoJSON feature or geometry, a "
            "Shapefile, a GeoPackage, FlatGeobuf or a table with a column of WKT"
        )
    return found


def _from_file(source: Source, first_row: int) -> Frame:
    import shapely

    columns, geometries, declared, layer = read_contents(source)
    shapes = None
    if geometries is not None:
        with np.errstate(invalid="ignore"):
            shapes = shapely.from_wkb(geometries, on_invalid="fix")
        for index in np.flatnonzero(shapely.is_missing(shapes) & geometries.astype(bool))[:1]:
            raise InputError(
                f"{source.name}, row {first_row + index}: its shape has too few corners"
            )
    return frame_of(
        columns, source.name, first_row, shapes=shapes, path=source.path, layer=layer,
        system=declared_system(declared, source.name), presumed=is_geojson(source),
    )  # fmt: skip


def layer_of(given: Any, name: str) -> Frame | None:
    """The layer that a Python object is, if it is one."""
    if hasattr(type(given), "to_crs") and hasattr(given, "geometry"):  # GeoPandas.
        shapes = np.asarray(given.geometry, object)
        columns = columns_of_data(given)
        columns = {h: v for h, v in columns.items() if str(v.dtype) != "geometry"}
        system = declared_system(given.crs, name)
        return frame_of(columns, name, shapes=shapes, system=system, presumed=_is_small(shapes))
    listed = isinstance(given, Sequence) or str(getattr(given, "dtype", "")) == "object"
    items = list(given) if listed and len(given) and _is_feature(next(iter(given))) else [given]
    if not all(map(_is_feature, items)):
        return None
    items = [i if hasattr(i, "geom_type") else getattr(i, "__geo_interface__", i) for i in items]
    if all(hasattr(item, "geom_type") or item.keys() == {"type", "coordinates"} for item in items):
        shapes = np.fromiter((_shape(item, name) for item in items), object, len(items))
        return frame_of({}, name, shapes=shapes, presumed=_is_small(shapes))
    features = [
        {"type": "Feature", "geometry": item}
        if hasattr(item, "geom_type") or "coordinates" in item
        else item
        for item in items
    ]
    try:
        text = json.dumps(features if listed else items[0], default=_as_json)
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"{name} is not a GeoJSON feature or geometry") from None
    return _from_file(Source.from_text(text, name), 0)


def _is_small(shapes: Any) -> bool:
    """Shapely geometries are taken for degrees, as GeoJSON is, unless they cannot be."""
    import shapely

    return not (np.abs(shapely.bounds(shapes)) > 360).any()


def _is_feature(item: Any) -> bool:
    if isinstance(item, Mapping):
        parts = ("coordinates", "geometry", "features", "geometries")
        return isinstance(item.get("type"), str) and any(part in item for part in parts)
    return hasattr(type(item), "__geo_interface__") or hasattr(item, "__geo_interface__")


def _as_json(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return (
        dict(value)
        if isinstance(value, Mapping)
        else getattr(value, "__geo_interface__", str(value))
    )


def _shape(item: Any, name: str) -> Any:
    import shapely.geometry

    try:
        with np.errstate(invalid="ignore"):
            return item if hasattr(item, "geom_type") else shapely.geometry.shape(item)
    except (shapely.errors.ShapelyError, TypeError, ValueError, LookupError, OverflowError):
        cause = "each corner must be two numbers, and a ring needs three corners or more"
        raise InputError(f"{name} is not a GeoJSON geometry: {cause}") from None


def with_geometry(table: Table) -> Table:
    """A table that has a column of WKT as a layer. Any other comes back as it is."""
    keys = set(map(key, _WKT_HEADINGS))
    for column in (c for c in range(table.width) if key(table.heading(c)) in keys):
        if any(map(_WKT.match, islice(filter(None, table.columns[column]), 10))):
            return _from_wkt(table, column)
    return table


def _from_wkt(table: Table, column: int) -> Frame:
    import shapely

    cells = list(table.columns[column])
    codes = {found[2] for found in map(_WKT.match, cells) if found and found[2]}
    if len(codes) > 1:
        raise InputError(f"{table.name} declares several coordinate systems; split it by system")
    with np.errstate(invalid="ignore"):
        shapes = shapely.from_wkt(
            [c.rpartition(";")[2] or None for c in cells], on_invalid="ignore"
        )
    for index in np.flatnonzero(shapely.is_missing(shapes)).tolist():
        if cells[index]:
            table.fail(index, f"{quoted(cells[index])} is not valid WKT")
    kept = [other for other in range(table.width) if other != column]
    arrays = table.arrays if isinstance(table, Frame) else [None] * table.width
    return replace(
        Frame(**{field.name: getattr(table, field.name) for field in fields(Table)}),
        header=tuple(map(table.heading, kept)),
        columns=[table.columns[other] for other in kept],
        arrays=[arrays[other] for other in kept],
        shapes=shapes,
        system=declared_system(f"EPSG:{codes.pop()}", table.name) if codes else None,
    )


def facts_of(layer: Frame) -> dict[str, Any]:
    """What `read` says of any layer."""
    facts = {"layer": layer.layer, "system": layer.system and layer.system.name}
    return {name: fact for name, fact in facts.items() if fact}


def reading_of(layer: Frame, **facts: Any) -> Reading:
    """For a layer whose columns are not used."""
    return Reading(facts_of(layer) | facts, file=layer.name, path=layer.path)


def parts_of(layer: Frame, kinds: Sequence[int]) -> tuple[Any, Any]:
    """The single geometries of these `kinds`, and the index of the row that each is in."""
    import shapely

    parts, rows = layer.shapes, np.arange(len(layer))
    while (shapely.get_type_id(parts) > 3).any():
        parts, index = shapely.get_parts(parts, return_index=True)
        rows = rows[index]
    kept = np.isin(shapely.get_type_id(parts), kinds) & ~shapely.is_empty(parts)
    return parts[kept], rows[kept]


class Located(NamedTuple):
    """A `layer` of places: where each stands (`nan` if nowhere), and the areas among them."""

    layer: Frame
    points: Floats
    areas: Any
    repaired: int


def locate(layer: Frame) -> Located:
    """Points stand where they are, and polygons at their centroids. A lone MultiPoint is a list."""
    import shapely

    if len(layer) == 1 and not layer.width and shapely.get_type_id(layer.shapes[0]) in (4, 7):
        parts = shapely.get_parts(layer.shapes[0])
        layer = replace(layer, shapes=parts, rows=[layer.rows[0] + n for n in range(len(parts))])
    shapes = layer.shapes.copy()
    shapes[shapely.is_empty(shapes)] = None
    kinds, sides = shapely.get_type_id(shapes), shapely.get_dimensions(shapes)
    for index in np.flatnonzero(sides == 1)[:1].tolist():
        cause = f"this is a line ({shapes[index].geom_type}), and a place is a point or a polygon"
        layer.fail(index, f"{cause}; lines are for `streets`")
    several = np.isin(kinds, (4, _COLLECTION)) & (shapely.get_num_coordinates(shapes) > 1)
    for index in np.flatnonzero(several & (sides == 0))[:1].tolist():
        layer.fail(index, "this feature has several points; give each a feature of its own")
    corners, owner = shapely.get_coordinates(shapes, return_index=True)
    for index in owner[~(np.abs(corners) <= 1e15).all(axis=1)][:1].tolist():
        layer.fail(index, "its coordinates must be numbers up to 1e+15")
    broken = np.flatnonzero((sides == 2) & ~shapely.is_valid(shapes))
    shapes[broken] = shapely.make_valid(shapes[broken])
    points = shapely.bounds(shapely.centroid(shapes))[:, :2]
    if layer.system.is_geographic if layer.system else layer.presumed:
        _mend_date_line(shapes, points)
    areas = np.where(sides == 2, shapes, np.array(None)) if (sides == 2).any() else None
    return Located(layer, np.ascontiguousarray(points), areas, len(broken))


def _mend_date_line(shapes: Any, points: Floats) -> None:
    """The centroid of an area that was cut at 180° is not on the far side of the globe."""
    import shapely

    west, _, east, _ = shapely.bounds(shapes).T
    for index in np.flatnonzero((west >= -180) & (west < -170) & (east > 170) & (east <= 180)):
        whole = shapely.transform(shapes[index], lambda at: at + (at < 0) * np.array([360, 0]))
        points[index] = (whole.centroid.x + 180) % 360 - 180, whole.centroid.y
