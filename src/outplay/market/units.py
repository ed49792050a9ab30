"""Whether coordinates are degrees or planar units, and that all the inputs agree."""

import numpy as np

from outplay.core.arrays import Floats
from outplay.market.places import Places

_SAMPLE = 1000


def in_degrees(groups: list[Places], lonlat: bool | None, needed: bool) -> bool:
    """Whether the coordinates are degrees. All the groups must agree."""
    located = [group for group in groups if len(group) and (needed or group.points is not None)]
    in_range = [group for group in located if looks_like_degrees(group.coordinates)]
    if lonlat is None:
        degrees = [group for group in located if group.lonlat]
        planar = [group for group in located if group.lonlat is False]
        if not degrees:
            degrees = in_range
            planar = [group for group in located if degrees and is_far_out(group.coordinates)]
        if degrees and planar:
            _refuse_mixture(degrees[0], planar[0])
        lonlat = any(group.lonlat for group in located)
    for group in located if lonlat else ():
        group.check_degrees()
    return bool(lonlat)


def looks_like_degrees(points: Floats) -> bool:
    """Whether the points are in the range of degrees, close together and far from the origin."""
    fits = all(map(_may_be_degrees, (points[:_SAMPLE], points)))  # A few points often settle it.
    return fits and not (points == np.round(points, 1)).all()


def _may_be_degrees(points: Floats) -> bool:
    in_range = (np.abs(points) <= (180, 90)).all()
    return bool(in_range and np.ptp(points, axis=0).max() < 0.2 * np.abs(points).max(axis=1).min())


def is_far_out(points: Floats) -> bool:
    """Whether the points are far from the origin, as a map's metres are."""
    return bool(np.abs(points).max(axis=1).min() > max(10_000, np.ptp(points, axis=0).max()))


def _refuse_mixture(degrees: Places, planar: Places) -> None:
    first, other = (
        ", ".join(f"{n:.10g}" for n in group.coordinates[0]) for group in (degrees, planar)
    )
    planar.fail(
        0,
        f"({other}) is in planar units such as metres, but {degrees.name}, row {degrees.rows[0]} "
        f"({first}) is in degrees; convert one of them, or if they do agree, say so with "
        "--lonlat or --planar",
    )
