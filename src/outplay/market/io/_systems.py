"""Coordinate systems: whether places are in degrees or on a flat map, and that all agree."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.market._model.places import Places

if TYPE_CHECKING:
    from pyproj import CRS

_SAMPLE = 1000
_NEAR_ORIGIN = 10
_MOST_DISTORTION = 0.002


def declared_system(layer: Any, name: str) -> "CRS | None":
    """The system that a GeoDataFrame, or the `crs` member of GeoJSON, declares."""
    match layer.get("crs") if isinstance(layer, Mapping) else getattr(layer, "crs", None):
        case None:
            return None
        case {"properties": {"name": declared}} | declared:
            from pyproj import CRS
            from pyproj.exceptions import CRSError

    try:
        return CRS.from_user_input(declared).to_2d()
    except (CRSError, TypeError, ValueError):
        raise InputError(f"{name}: {quoted(declared)} is not a known coordinate system") from None


def _require_same(system: "CRS | None", name: str, role: str, others: Sequence[Places]) -> None:
    """Refuse a layer whose declared `system` is not that of the `others`."""
    for other in others:
        if system and other.system and not system.equals(other.system, ignore_axis_order=True):
            raise InputError(
                f"{name} is in {system.name}, but {other.name} is in {other.system.name}; "
                "convert them to one coordinate system",
                role,
            )


def check_area(
    corners: Floats, system: "CRS | None", name: str, groups: Sequence[Places], lonlat: bool
) -> None:
    """An allowed area must be in the system of the `groups`, of which the customers are first."""
    _require_same(system, name, "within", groups)
    customers = groups[0]
    in_metres = not lonlat and customers.points is not None and _is_far_out(customers.points)
    if in_metres and (_looks_like_degrees(corners) or (system and system.is_geographic)):
        raise InputError(
            f"{name} is in degrees, but {customers.name}, row {customers.rows[0]} is in planar "
            "units such as metres; convert one of them"
        )


def in_degrees(groups: Sequence[Places], lonlat: bool | None, measured: bool) -> bool:
    """Whether the coordinates are degrees. They are `measured` unless distances are given."""
    located = [group for group in groups if len(group) and (measured or group.points is not None)]
    for number, group in enumerate(located):
        _require_same(group.system, group.name, group.role, located[:number])
    if lonlat is None:
        _refuse_mixture(located)
        lonlat = any(group.lonlat for group in located)
        if measured:
            _ask_if_in_doubt(located)
            _refuse_distortion(located)
    for group in located if lonlat else ():
        group.check_degrees()
    return lonlat


def _refuse_mixture(located: Sequence[Places]) -> None:
    degrees = [group for group in located if group.lonlat]
    planar = [
        group
        for group in located
        if group.lonlat is False or (not group.lonlat and not _in_range(group.coordinates))
    ]
    if not degrees:
        degrees = [group for group in located if _looks_like_degrees(group.coordinates)]
        planar = [group for group in located if degrees and _is_far_out(group.coordinates)]
    if degrees and planar:
        first, other = (_first_point(group) for group in (degrees[0], planar[0]))
        planar[0].fail(
            0,
            f"({other}) is in planar units such as metres, but {degrees[0].name}, row "
            f"{degrees[0].rows[0]} ({first}) is in degrees; convert one of them, or if they do "
            "agree, say so with `lonlat=True` or `lonlat=False`",
        )


def _ask_if_in_doubt(located: Sequence[Places]) -> None:
    """Columns that name no unit may be degrees. Arrays have no headings, and are not in doubt."""
    unsure = [group for group in located if group.lonlat is None and "x" in group.read]
    if not unsure or any(group.lonlat is False for group in located):
        return
    degrees = next((group for group in located if group.lonlat), None)
    if degrees is None:
        if not all(_in_range(group.coordinates) for group in located):
            return
        points = np.concatenate([group.coordinates for group in located])
        near_origin = np.abs(points).max() <= _NEAR_ORIGIN and not _looks_like_degrees(points)
        if near_origin or (points == np.round(points)).all():
            return
    beside = f"as in {degrees.name}, row {degrees.rows[0]}, " if degrees else ""
    raise AmbiguousError(
        f"{unsure[0].name}, row {unsure[0].rows[0]}: ({_first_point(unsure[0])}) could be degrees, "
        f"{beside}or a point of a flat map; say which with `lonlat=True` or `lonlat=False`",
        "lonlat",
        choices=[Choice("lonlat", ("longitude and latitude",)), Choice("planar", ("a flat map",))],
    )


def _refuse_distortion(located: Sequence[Places]) -> None:
    """Distances on a declared map must be in proportion to those on the ground."""
    layer = next((group for group in located if group.system), None)
    if layer is None or layer.system is None:
        return
    from pyproj import Proj

    if layer.system.is_geographic:
        degrees = layer.system.axis_info[0].unit_name.lower().startswith("degree")
        cause = "" if degrees else "whose angles are not degrees"
    elif layer.system.is_projected:
        points = np.concatenate(
            [group.coordinates[:: len(group) // _SAMPLE + 1] for group in located]
        )
        projection, (x, y) = Proj(layer.system), points.T.tolist()
        scales = projection.get_factors(*projection(x, y, inverse=True))
        most, least = np.max(scales.tissot_semimajor), np.min(scales.tissot_semiminor)
        true = most < (1 + _MOST_DISTORTION) * least
        cause = "" if true else "whose distances are not true to the ground here"
    else:
        return
    if cause:
        raise InputError(
            f"{layer.name} is in {layer.system.name}, {cause}; convert the layers to longitude "
            "and latitude, or give `lonlat=False` to measure on the map as it is",
            "lonlat",
        )


def _first_point(places: Places) -> str:
    return ", ".join(f"{number:.10g}" for number in places.coordinates[0])


def _in_range(points: Floats) -> bool:
    return all((np.abs(part) <= (180, 90)).all() for part in (points[:_SAMPLE], points))


def _looks_like_degrees(points: Floats) -> bool:
    """Whether the points are in the range of degrees, close together and far from the origin."""
    return (
        _in_range(points)
        and np.ptp(points, axis=0).max() < 0.2 * np.abs(points).max(axis=1).min()
        and not (points == np.round(points, 1)).all()
    )


def _is_far_out(points: Floats) -> bool:
    """Whether the points are far from the origin, as a map's metres are."""
    return bool(np.abs(points).max(axis=1).min() > max(10_000, np.ptp(points, axis=0).max()))
