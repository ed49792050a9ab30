"""The sphere on which a market in degrees is measured, and its stereographic map.

It is Gauss's conformal sphere, fitted to WGS 84 at the customers' middle latitude. For customers
who are far apart or near a pole, it is the conformal sphere of the earth's mean radius.
"""

import numpy as np

from outplay.core.arrays import Array

_E = 0.08181919084262149


def _isometric(latitude: Array) -> Array:
    return np.asarray(np.arcsinh(np.tan(latitude)) - _E * np.arctanh(_E * np.sin(latitude)))


class Sphere:
    def __init__(self, customers: Array) -> None:
        self._meridian = np.degrees(np.angle(np.exp(1j * np.radians(customers[:, 0])).sum()))
        self._stretch, self._shift, self.radius = 1.0, 0.0, 6_371_008.8
        south, north = customers[:, 1].min(), customers[:, 1].max()
        narrow = np.abs(self._east(customers)).max() <= 90 and north - south <= 50
        if narrow and max(-south, north) <= 85:
            middle = np.radians((south + north) / 2)
            self._stretch = np.sqrt(1 + _E**2 / (1 - _E**2) * np.cos(middle) ** 4)
            on_sphere = np.arctanh(np.sin(middle) / self._stretch)
            self._shift = on_sphere - self._stretch * _isometric(middle)
            self.radius = 6_378_137.0 * np.sqrt(1 - _E**2) / (1 - _E**2 * np.sin(middle) ** 2)

    def _east(self, degrees: Array) -> Array:
        east = degrees[:, 0] - self._meridian
        return np.asarray(east - 360 * np.round(east / 360))

    def embed(self, degrees: Array) -> Array:
        turn = self._stretch * np.radians(self._east(degrees))
        rise = self._stretch * _isometric(np.radians(degrees[:, 1])) + self._shift
        directions = np.column_stack([np.cos(turn), np.sin(turn), np.sinh(rise)])
        return np.asarray(self.radius * directions / np.cosh(rise)[:, None])

    def arcs(self, chords: Array) -> Array:
        return np.asarray(2 * self.radius * np.arcsin(np.minimum(chords / (2 * self.radius), 1)))

    def chord(self, arc: float) -> float:
        return float(2 * self.radius * np.sin(min(arc / (2 * self.radius), np.pi / 2)))

    def discs(self, middle: Array, points: Array, chords: Array) -> tuple[Array, Array]:
        """On the map around `middle`: the centres and radii of caps, which stay round.

        A cap that holds the point opposite `middle` gets a radius that is not positive.
        """
        up = middle / np.linalg.norm(middle)
        east = np.array([-up[1], up[0], 0.0]) if up[:2].any() else np.array([0.0, 1.0, 0.0])
        east /= np.linalg.norm(east)
        angles = self.arcs(chords) / self.radius
        scales = 2 / (points @ up / self.radius + np.cos(angles))
        centres = points @ np.column_stack([east, np.cross(up, east)]) * scales[:, None]
        return centres, scales * self.radius * np.sin(angles)
