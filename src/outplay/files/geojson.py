"""Features written as GeoJSON or as a GeoPackage."""

import json
import sqlite3
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from outplay.core.result import plain
from outplay.files.systems import code_of, converted_shapes, wgs84

if TYPE_CHECKING:
    from pyproj import CRS


def geometry_of(shape: Any) -> dict[str, Any]:
    """A Shapely geometry, or an (x, y) point, as GeoJSON with outer rings anticlockwise."""
    if not hasattr(shape, "geom_type"):
        return {"type": "Point", "coordinates": [float(number) for number in shape]}
    if shape.geom_type in ("Polygon", "MultiPolygon") and not shape.is_empty:
        from shapely.geometry.polygon import orient

        parts = [orient(part) for part in shapely.get_parts(shape)]
        shape = parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
    return dict(plain(shape.__geo_interface__))


def features_bytes(
    features: Iterable[tuple[Any, Mapping[str, Any]]], command: str, system: "CRS | None" = None
) -> bytes:
    """A FeatureCollection of (Shapely geometry or (x, y) point, properties), one to a line.

    It starts with the `command` that made it, by which a later run knows its own output. A flat
    `system` is declared by its code; without one, the features are converted to degrees.
    """
    start: dict[str, Any] = {"type": "FeatureCollection", "command": command}
    if system is not None and (member := crs_member(system)):
        start["crs"] = member
    elif system is not None and system.is_projected:
        features = ((_in_degrees(shape, system), facts) for shape, facts in features)
    lines = (
        json.dumps({"type": "Feature", "properties": plain(facts), "geometry": geometry_of(shape)})
        for shape, facts in features
    )
    return (json.dumps(start)[:-1] + ', "features": [\n' + ",\n".join(lines) + "\n]}\n").encode()


def crs_member(system: "CRS") -> dict[str, Any] | None:
    """How GeoJSON declares a flat system that has a code."""
    authority = system.to_authority(min_confidence=90) if system.is_projected else None
    name = authority and "urn:ogc:def:crs:{}::{}".format(*authority)
    return {"type": "name", "properties": {"name": name}} if name else None


def _in_degrees(shape: Any, system: "CRS") -> Any:
    shape = shape if hasattr(shape, "geom_type") else shapely.Point(shape)
    return converted_shapes(shape, system, wgs84(), "the answer")


def geopackage_bytes(
    layers: Mapping[str, tuple[Any, Mapping[str, Sequence[Any]]]],
    command: str,
    system: "CRS | None",
) -> bytes:
    """Each layer is its Shapely geometries and its columns, and names the `command`."""
    from pyogrio import raw

    with TemporaryDirectory(prefix="outplay-") as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")
        path = Path(folder) / "answer.gpkg"
        for name, (shapes, columns) in layers.items():
            kinds = {shape.geom_type for shape in shapes if shape is not None}
            areas = bool(kinds) and kinds <= {"Polygon", "MultiPolygon"}
            kind = "MultiPolygon" if areas else "Point" if kinds == {"Point"} else "Unknown"
            raw.write(
                str(path), shapely.to_wkb(shapes), list(map(_field, columns.values())),
                _field_names(columns), layer=name, driver="GPKG", crs=system and code_of(system),
                geometry_type=kind, promote_to_multi=areas, dataset_options={"VERSION": "1.2"},
                layer_options={"DESCRIPTION": f"Made by outplay {command}"},
            )  # fmt: skip
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            # Undated, so that one answer always gives the same bytes.
            database.execute("UPDATE gpkg_contents SET last_change = '1970-01-01T00:00:00.000Z'")
            database.execute("VACUUM")
        return path.read_bytes()


def _field(values: Sequence[Any]) -> Any:
    if any(isinstance(value, str) for value in values) or all(v is None for v in values):
        return np.array(values, object)
    whole = all(isinstance(value, int) and abs(value) < 2**63 for value in values)
    return np.array(values, np.int64 if whole else float)


def _field_names(headings: Iterable[str]) -> list[str]:
    """SQLite does not tell capitals from small letters."""
    names: dict[str, str] = {"fid": "", "geom": ""}
    for heading in headings:
        while heading.casefold() in names:
            heading += "_"
        names[heading.casefold()] = heading
    return list(names.values())[2:]
