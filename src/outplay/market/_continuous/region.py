"""The area in which sites are allowed, and the region in which a site wins given customers."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.search import Deadline
from outplay.market._continuous.sweep import Discs, first_exits

_FIRST_RAYS = 48
_REFINEMENTS = 40
_SIDES = 96
_ROUGHNESS = 1e-4


class Allowed:
    """A closed area of the plane. `edges[i]` holds the two ends of a piece of its boundary."""

    def __init__(self, area: BaseGeometry) -> None:
        self.area = area
        shapely.prepare(area)
        rings = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(area)))
        self.edges = np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])
        self._index = shapely.STRtree(shapely.linestrings(self.edges))

    def holds(self, points: Floats) -> Flags:
        return np.asarray(shapely.intersects_xy(self.area, points[:, 0], points[:, 1]))

    def meets(self, centres: Floats, half: float) -> Flags:
        """Whether each square, `half` a side from its centre to its edge, meets the area."""
        return np.asarray(shapely.intersects(self.area, _squares(centres, half)))

    def edges_in(self, centre: Floats, half: float) -> Ints:
        return np.sort(self._index.query(_squares(centre[None], half)[0], "intersects"))


def _squares(centres: Floats, half: float) -> Floats:
    return np.asarray(shapely.box(*(centres - half).T, *(centres + half).T))


def best_region(
    discs: Discs, start: Floats, allowed: Allowed | None, deadline: Deadline
) -> tuple[Floats, BaseGeometry]:
    """A point well inside all the discs that hold `start`, and the region that they share.

    Past the `deadline` the outline is rougher, but still lies inside the region.
    """
    discs = discs.take(discs.holding(start))
    if not len(discs.radius):
        return start, shapely.Polygon()
    point = start
    for _ in range(2):  # Rays from the middle trace a better outline than rays from a corner.
        region = shapely.make_valid(shapely.Polygon(_outline(discs, point, deadline)))
        point = _if_inside(discs, region.centroid, point)
    if allowed is not None:
        parts = shapely.get_parts(region.intersection(allowed.area))
        region = shapely.union_all([part for part in parts if part.area > 0])
        point = _if_inside(discs, _middle(region), start)
    return point, region if region.area > 0 else shapely.Polygon()


def _if_inside(discs: Discs, point: BaseGeometry, otherwise: Floats) -> Floats:
    for found in shapely.get_coordinates(point):
        if len(discs.holding(found)) == len(discs.radius):
            return np.asarray(found)
    return otherwise


def _middle(region: BaseGeometry) -> BaseGeometry:
    """The centroid or the middle of the widest span, whichever is deeper inside."""
    inside = [
        point for point in (region.centroid, region.point_on_surface()) if region.contains(point)
    ]
    return max(inside, key=lambda point: region.boundary.distance(point), default=shapely.Point())


def _outline(discs: Discs, point: Floats, deadline: Deadline) -> Floats:
    """Where rays from `point` leave the discs, with more rays at corners and on long sides."""
    angles = np.linspace(0, 2 * math.pi, _FIRST_RAYS + 1)
    ends, stoppers = _cast(discs, point, angles)
    for _ in range(_REFINEMENTS):
        sides = np.hypot(*np.diff(ends, axis=0).T)
        corner = (stoppers[:-1] != stoppers[1:]) & (sides > _ROUGHNESS * sides.sum())
        rough = np.flatnonzero(corner | (sides > sides.sum() / _SIDES))
        if not len(rough) or deadline.over:
            break
        between = (angles[rough] + angles[rough + 1]) / 2
        more_ends, more_stoppers = _cast(discs, point, between)
        angles = np.insert(angles, rough + 1, between)
        ends = np.insert(ends, rough + 1, more_ends, axis=0)
        stoppers = np.insert(stoppers, rough + 1, more_stoppers)
    return ends[:-1]


def _cast(discs: Discs, point: Floats, angles: Floats) -> tuple[Floats, Ints]:
    """Where each ray first leaves a disc, and which."""
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    lengths, stoppers = first_exits(discs, point, directions)
    return point + directions * lengths[:, None], stoppers
