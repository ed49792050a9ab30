"""The plane in which free sites are sought, where each customer's reach is a disc."""

import math

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.market._geometry.globe import Globe

_FAR_SIDE = 0.05


class Flat:
    """The user's own plane, moved to the customers."""

    def __init__(self, customers: Floats) -> None:
        self._middle: Floats = np.round((customers.min(axis=0) + customers.max(axis=0)) / 2)

    def project(self, coordinates: Floats) -> Floats:
        return coordinates - self._middle

    def restore(self, points: Floats) -> Floats:
        return points + self._middle

    def discs(self, coordinates: Floats, reach: Floats) -> tuple[Floats, Floats]:
        """The centres and radii of the discs of points within `reach` of the `coordinates`."""
        return self.project(coordinates), reach


class Stereographic(Flat):
    """The globe seen from the point opposite the customers."""

    def __init__(self, customers: Floats, globe: Globe) -> None:
        self._globe = globe
        x, y, z = globe.in_space(customers).mean(axis=0)
        turn, rise = math.atan2(y, x), math.atan2(z, math.hypot(x, y))
        east = np.array([-math.sin(turn), math.cos(turn), 0.0])
        up = np.array(
            [math.cos(turn) * math.cos(rise), math.sin(turn) * math.cos(rise), math.sin(rise)]
        )
        self._axes = np.array([east, np.cross(up, east), up])

    def project(self, coordinates: Floats) -> Floats:
        return self._centres(coordinates, np.ones(len(coordinates)))[0]

    def restore(self, points: Floats) -> Floats:
        halves = points / (2 * self._globe.radius)
        local = np.column_stack([2 * halves, 1 - (halves**2).sum(axis=1)])
        return self._globe.in_degrees(local @ self._axes)

    def discs(self, coordinates: Floats, reach: Floats) -> tuple[Floats, Floats]:
        angles = self._globe.arcs(reach) / self._globe.radius
        centres, scales = self._centres(coordinates, np.cos(angles))
        if (scales > 2 / _FAR_SIDE).any() or (scales < 0).any():
            raise InputError(
                "the customers and their nearest rivals span too much of the globe for a search "
                "of every point; give candidates",
                "candidates",
            )
        return centres, scales * self._globe.radius * np.sin(angles)

    def _centres(self, coordinates: Floats, cosines: Floats) -> tuple[Floats, Floats]:
        local = self._globe.in_space(coordinates) @ self._axes.T
        below = local[:, 2] / self._globe.radius + cosines
        scales = 2 / np.where(np.abs(below) < 1e-12, 1e-12, below)
        return local[:, :2] * scales[:, None], scales
