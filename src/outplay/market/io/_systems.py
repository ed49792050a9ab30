"""Which coordinate system each input is in, and the one in which they are all measured.

That is their own, if they share a flat map in metres that is true to the ground there.
Otherwise it is longitude and latitude on WGS 84.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.files import systems
from outplay.files.systems import are_same, in_degree_range, wgs84
from outplay.market._geometry.globe import Globe
from outplay.market._model.places import Places
from outplay.market.io._roles import PLACED, reading

if TYPE_CHECKING:
    from pyproj import CRS

Systems: TypeAlias = str | Mapping[str, str] | None
"""The coordinate system of all inputs that declare none, or of each by its parameter's name."""

_BACKGROUND = ("within", "streets")
_NEAR_ORIGIN = 10
_MOST_DISTORTION = 0.001
_FAR_METRES, _FAR_EXTENTS = 200_000, 10


@dataclass(frozen=True)
class Survey:
    """The `target` system, in `degrees` or flat, and each role's own. Any may be unknown."""

    degrees: bool
    target: "CRS | None" = None
    sources: dict[str, "CRS"] = field(default_factory=dict)

    def shapes(self, shapes: Any, role: str, name: str) -> Any:
        if shapes is None or self.target is None or role not in self.sources:
            return shapes
        return systems.converted_shapes(shapes, self.sources[role], self.target, name)

    def places(self, places: Places) -> Places:
        if places.points is None or self.target is None or places.role not in self.sources:
            return places
        source = self.sources[places.role]
        with reading(places.role):
            points = systems.converted(places.points, source, self.target, places.name)
            shapes = self.shapes(places.shapes, places.role, places.name)
        read = places.read and places.read | {"system": source.name}
        return replace(places, points=points, shapes=shapes, system=source, read=read)


def survey(groups: Sequence[Places], crs: Any, lonlat: bool | None, measured: bool) -> Survey:
    """Settle the systems of the `groups`: customers, sites, and the corners of streets or an area.

    Their coordinates are `measured` unless a table gives the distances.
    """
    said = _said(crs, lonlat)
    located = [group for group in groups if len(group) and (measured or group.points is not None)]
    places = [group for group in located if group.role not in _BACKGROUND]
    if not places or not any(group.system or group.role in said for group in located):
        found = _undeclared(located, lonlat, measured)
    else:
        found = _declared(located, places, said, lonlat)
    if lonlat is None and measured:
        _refuse_strays(located, found)
    return found


def _said(crs: Any, lonlat: bool | None) -> dict[str, "CRS"]:
    """The system that the user gave for each role."""

    def system_of(code: Any) -> "CRS":
        system = systems.as_system(code)
        if lonlat and not system.is_geographic:
            raise InputError(f"{system.name} is not in degrees; give `crs` or `lonlat=True`", "crs")
        return system

    roles, said = (*PLACED, *_BACKGROUND), {}
    if not isinstance(crs, Mapping):
        return {} if crs is None else dict.fromkeys(roles, system_of(crs))
    for role, code in crs.items():
        if role not in roles:
            raise InputError(f"crs: {quoted(role)} is none of {', '.join(roles)}", "crs")
        with reading(role):
            said[role] = system_of(code)
    return said


def _declared(
    located: list[Places], places: list[Places], said: Mapping[str, "CRS"], lonlat: bool | None
) -> Survey:
    known = {g: one for g in located if (one := _own_system(g, said.get(g.role), lonlat))}
    sources = {g.role: known.get(g) or _borrowed(g, known, lonlat) for g in located}
    ours = [sources[group.role] for group in places]
    if lonlat is False:
        flat = next((one for one in sources.values() if one.is_projected), None)
        return Survey(False, flat, sources) if flat else Survey(False)
    for group in located:
        if sources[group.role].is_geographic and group.role != "within":
            group.check_degrees()
    if not lonlat and ours[0].is_projected and all(are_same(one, ours[0]) for one in ours):
        least, most = zip(
            *(systems.scales(ours[0], g.coordinates, g.name) for g in places), strict=True
        )
        if max(1 - min(least), max(most) - 1) < _MOST_DISTORTION:
            return Survey(False, ours[0], sources)
    return Survey(True, wgs84(), sources)


def _own_system(group: Places, said: "CRS | None", lonlat: bool | None) -> "CRS | None":
    """What the file says, or else the user."""
    if group.system is not None:
        return group.system
    if group.lonlat and said is not None and said.is_projected:
        return wgs84() if np.abs(group.coordinates).max() <= 360 else said
    return said or (wgs84() if (group.lonlat if lonlat is None else lonlat) else None)


def _borrowed(group: Places, known: dict[Places, "CRS"], lonlat: bool | None) -> "CRS":
    """Bare columns and arrays are in the one system of the other inputs that they could be in."""
    flat = [other for other in known if known[other].is_projected]
    degrees = [other for other in known if other not in flat]
    if lonlat is None and degrees and group.lonlat is None and in_degree_range(group.coordinates):
        if "x" in group.read:
            _ask_degrees(group, degrees[0])
        flat = []
        fitting = degrees[:1]
    else:
        fitting = flat if flat or lonlat is None else degrees
    # A file's rows count from 1. A layer that was saved with no system has lost it.
    is_file = "geometry" in group.read and group.rows[0] > 0 and lonlat is None
    if fitting and not is_file and all(are_same(known[g], known[fitting[0]]) for g in fitting):
        return known[fitting[0]]
    others = {systems.code_of(known[other]): other for other in flat or known}
    listed = " and ".join(f"{other.name} is in {known[other].name}" for other in others.values())
    with reading(group.role):
        raise AmbiguousError(
            f"{group.name} declares no coordinate system (row {group.rows[0]} is at "
            f"{_first_point(group)}), but {listed}; name its own with `crs`",
            "crs",
            [Choice(code, (known[other].name,)) for code, other in others.items()],
        )


def _undeclared(located: Sequence[Places], lonlat: bool | None, measured: bool) -> Survey:
    """With no system named, all are in degrees or all on one flat map. An area follows them."""
    groups = [group for group in located if group.role != "within"]
    if lonlat is None:
        _refuse_mixture(groups)
        lonlat = any(group.lonlat for group in groups)
        if measured:
            _ask_if_in_doubt(groups)
    for group in groups if lonlat else ():
        group.check_degrees()
    for area in located[len(groups) :] if groups and not lonlat else ():
        if _is_far_out(groups[0].coordinates) and _looks_like_degrees(area.coordinates):
            with reading(groups[0].role):
                raise InputError(
                    f"{area.name} is in degrees, but {groups[0].name}, row {groups[0].rows[0]} is "
                    "in planar units such as metres; name their system with `crs`",
                    "crs",
                )
    return Survey(lonlat)


def _refuse_mixture(located: Sequence[Places]) -> None:
    degrees = [group for group in located if group.lonlat]
    planar = [
        group
        for group in located
        if group.lonlat is False or (not group.lonlat and not in_degree_range(group.coordinates))
    ]
    if not degrees:
        degrees = [group for group in located if _looks_like_degrees(group.coordinates)]
        planar = [group for group in located if degrees and _is_far_out(group.coordinates)]
    if degrees and planar:
        first, other = (_first_point(group) for group in (degrees[0], planar[0]))
        planar[0].fail(
            0,
            f"({other}) is in planar units such as metres, but {degrees[0].name}, row "
            f"{degrees[0].rows[0]} ({first}) is in degrees; name its system with `crs`, or if they "
            "do agree, say so with `lonlat=True` or `lonlat=False`",
        )


def _ask_if_in_doubt(located: Sequence[Places]) -> None:
    """Columns that name no unit may be degrees. Arrays have no headings, and are not in doubt."""
    unsure = [
        group for group in located if group.lonlat is None and group.read.keys() & {"x", "geometry"}
    ]
    if not unsure or any(group.lonlat is False for group in located):
        return
    degrees = next((group for group in located if group.lonlat), None)
    if degrees is None:
        if not all(in_degree_range(group.coordinates) for group in located):
            return
        points = np.concatenate([group.coordinates for group in located])
        near_origin = np.abs(points).max() <= _NEAR_ORIGIN and not _looks_like_degrees(points)
        if near_origin or (points == np.round(points)).all():
            return
    _ask_degrees(unsure[0], degrees)


def _ask_degrees(unsure: Places, degrees: Places | None) -> None:
    beside = f"as in {degrees.name}, row {degrees.rows[0]}, " if degrees else ""
    with reading(unsure.role):
        raise AmbiguousError(
            f"{unsure.name}, row {unsure.rows[0]}: ({_first_point(unsure)}) could be degrees, "
            f"{beside}or a point of a flat map; say which with `lonlat=True` or `lonlat=False`, "
            "or name the system with `crs`",
            "lonlat",
            [Choice("lonlat", ("longitude and latitude",)), Choice("planar", ("a flat map",))],
        )


def _refuse_strays(located: Sequence[Places], found: Survey) -> None:
    """Refuse inputs that fall into two groups, far further apart than either is wide."""
    if len(located) < 2 or not (found.degrees or found.target or any(g.read for g in located)):
        return
    low, high = np.transpose([_box(group, found) for group in located], (1, 0, 2))
    apart = np.maximum(low[:, None] - high[None], 0)
    gaps = np.linalg.norm(apart + apart.transpose(1, 0, 2), axis=2)
    joined, links = [0], []
    while len(joined) < len(located):  # Prim's spanning tree.
        links.append(
            min((gaps[i, j], i, j) for i in joined for j in range(len(gaps)) if j not in joined)
        )
        joined.append(links[-1][2])
    *shorter, (gap, near, far) = sorted(links)
    width = max([*np.linalg.norm(high - low, axis=1), *(link[0] for link in shorter)])
    if gap > max(_FAR_METRES, _FAR_EXTENTS * width):
        one, other = located[far], located[near]
        with reading(one.role):
            raise InputError(
                f"{one.name} ({_first_point(one)}) lies nowhere near {other.name} "
                f"({_first_point(other)}); are x and y swapped, or is a coordinate system wrong? "
                "Name that of files that declare none with `crs`. If they really are so far "
                f"apart, give `lonlat={found.degrees}`",
                "crs",
            )


def _box(group: Places, found: Survey) -> tuple[Floats, Floats]:
    """The corners of a box around a group, in metres."""
    points = group.coordinates[:: len(group) // 10_000 + 1]
    if found.target is not None:
        points = systems.converted(points, found.sources[group.role], found.target, group.name)
    if found.degrees:
        points = Globe(0).in_space(points.clip((-360, -89.9), (360, 89.9)))
    return points.min(axis=0), points.max(axis=0)


def _first_point(places: Places) -> str:
    return ", ".join(f"{number:.10g}" for number in places.coordinates[0])


def _looks_like_degrees(points: Floats) -> bool:
    """Whether the points are in the range of degrees, close together and far from the origin."""
    return (
        in_degree_range(points)
        and np.ptp(points, axis=0).max() < 0.2 * np.abs(points).max(axis=1).min()
        and not (points == np.round(points, 1)).all()
    )


def _is_far_out(points: Floats) -> bool:
    """Whether the points are far from the origin, as a map's metres are."""
    return bool(np.abs(points).max(axis=1).min() > max(10_000, np.ptp(points, axis=0).max()))
