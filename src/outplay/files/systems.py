"""Coordinate systems, through pyproj."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, quoted

if TYPE_CHECKING:
    from pyproj import CRS, Transformer

_SAMPLE = 1000


def as_system(given: Any, name: str = "crs") -> "CRS":
    """A map or a system of angles. `name` is the parameter, or the file, that gave it."""
    system = declared_system(given, name)
    if system is None:
        raise InputError(f"{name}: {quoted(given)} places nothing on the Earth", "crs")
    return system


def declared_system(given: Any, name: str) -> "CRS | None":
    """As `as_system`, but None for none, or for one that says nothing of the Earth."""
    if given is None:
        return None
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    try:
        system = CRS.from_user_input(given).to_2d()
    except (CRSError, TypeError, ValueError):
        advice = "give `crs` a code such as EPSG:25832"
        advice = advice if name == "crs" else f"mend it in the file, or remove it and {advice}"
        cause = f"{name}: {quoted(given)} is not a known coordinate system; {advice}"
        raise InputError(cause, "crs") from None
    placed = system.is_geographic or system.is_projected
    return system if placed and not system.name.startswith("Undefined") else None


def wgs84() -> "CRS":
    return as_system("EPSG:4326")


def are_same(one: "CRS", other: "CRS") -> bool:
    return one.equals(other, ignore_axis_order=True)


def in_degree_range(points: Floats) -> bool:
    """Whether the rows could be longitudes and latitudes."""
    return not any((np.abs(part) > (180, 90)).any() for part in (points[:_SAMPLE], points))


@lru_cache(maxsize=16)
def _transformer(source: "CRS", target: "CRS") -> "Transformer":
    from pyproj import Transformer

    return Transformer.from_crs(source, target, always_xy=True)


def converted(points: Floats, source: "CRS", target: "CRS", name: str) -> Floats:
    """Rows of east and north, from one system in another."""
    from pyproj.exceptions import ProjError

    if are_same(source, target) or not len(points):
        return points
    try:
        found = np.column_stack(_transformer(source, target).transform(*points.T.copy()))
    except ProjError:
        raise InputError(f"{name}: {source.name} cannot be converted to {target.name}") from None
    for x, y in points[~np.isfinite(found).all(axis=1)][:1]:
        cause = f"({x:.10g}, {y:.10g}) is no place in {source.name}; is that the right system?"
        raise InputError(f"{name}: {cause}", "crs")
    return found


def converted_shapes(shapes: Any, source: "CRS", target: "CRS", name: str) -> Any:
    """The same for a Shapely geometry, or an array of them."""
    import shapely

    if are_same(source, target):
        return shapes
    return shapely.transform(shapes, lambda points: converted(points, source, target, name))


def scales(system: "CRS", points: Floats, name: str) -> tuple[float, float]:
    """The least and the most that a metre on the ground measures on a map, around `points`."""
    from pyproj import Geod

    points = points[:: len(points) // _SAMPLE + 1]
    step, turns = 100.0, np.exp(1j * np.pi * np.arange(4) / 4)
    ends = [points + step * np.array([turn.real, turn.imag]) for turn in turns]
    start, end = (
        converted(np.concatenate(part), system, wgs84(), name)
        for part in ([points] * len(ends), ends)
    )
    metres = np.asarray(Geod(ellps="WGS84").inv(*start.T.copy(), *end.T.copy())[2])
    return float(step / metres.max()), float(step / max(metres.min(), 1e-300))


def code_of(system: "CRS") -> str:
    """Its code, as "EPSG:25832", or its WKT if it has none."""
    authority = system.to_authority(min_confidence=90)
    return ":".join(authority) if authority else system.to_wkt()
