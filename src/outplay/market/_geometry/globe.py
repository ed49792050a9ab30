"""Longitude and latitude on a sphere that fits the WGS 84 ellipsoid where the customers are.

This is Gauss's conformal sphere. Its great circles differ from true geodesics by a few parts
in a million within five degrees of the middle latitude, and it has no seam at the date line.
A sphere, unlike the ellipsoid, has an exact picture in the plane in which circles stay circles.
"""

import math
from dataclasses import dataclass

import numpy as np

from outplay.core.arrays import Floats

_EQUATORIAL_RADIUS = 6_378_137.0
_MEAN_RADIUS = 6_371_008.8
_ECCENTRICITY = 0.08181919084262149


@dataclass(frozen=True)
class Globe:
    """Longitudes from `meridian` and isometric latitudes are multiplied by `stretch`."""

    meridian: float
    stretch: float = 1.0
    shift: float = 0.0
    radius: float = _MEAN_RADIUS

    @classmethod
    def fitted(cls, degrees: Floats) -> "Globe":
        """For points that are far apart or near a pole, the sphere that suits the whole world."""
        longitudes = np.radians(degrees[:, 0])
        meridian = math.degrees(math.atan2(np.sin(longitudes).sum(), np.cos(longitudes).sum()))
        south, north = degrees[:, 1].min(), degrees[:, 1].max()
        wide = np.abs(wrap(degrees[:, 0] - meridian)).max() > 90 or north - south > 50
        if wide or max(-south, north) > 85:
            return cls(meridian)
        middle = math.radians((south + north) / 2)
        squared = _ECCENTRICITY**2
        stretch = math.sqrt(1 + squared / (1 - squared) * math.cos(middle) ** 4)
        shift = math.atanh(math.sin(middle) / stretch) - stretch * _isometric(np.array(middle))
        radius = _EQUATORIAL_RADIUS * math.sqrt(1 - squared) / (1 - squared * math.sin(middle) ** 2)
        return cls(meridian, stretch, float(shift), radius)

    def in_space(self, degrees: Floats) -> Floats:
        """Points in three dimensions, in metres. Chords order distances as arcs do."""
        turn = self.stretch * np.radians(wrap(degrees[:, 0] - self.meridian))
        rise = self.stretch * _isometric(np.radians(degrees[:, 1])) + self.shift
        across = self.radius / np.cosh(rise)
        return np.column_stack(
            [across * np.cos(turn), across * np.sin(turn), self.radius * np.tanh(rise)]
        )

    def in_degrees(self, points: Floats) -> Floats:
        x, y, z = points.T
        rise = (np.arcsinh(z / np.maximum(np.hypot(x, y), 1e-30)) - self.shift) / self.stretch
        latitude = np.arctan(np.sinh(rise))
        for _ in range(8):
            latitude = np.arctan(np.sinh(rise + _flattening_term(latitude)))
        longitude = wrap(np.degrees(np.arctan2(y, x)) / self.stretch + self.meridian)
        return np.column_stack([longitude, np.degrees(latitude)])

    def arcs(self, chords: Floats) -> Floats:
        return 2 * self.radius * np.arcsin(np.minimum(chords / (2 * self.radius), 1.0))


def wrap(degrees: Floats) -> Floats:
    """The same longitudes, from -180 to 180."""
    return degrees - 360 * np.round(degrees / 360)


def _isometric(latitude: Floats) -> Floats:
    return np.arcsinh(np.tan(latitude)) - _flattening_term(latitude)


def _flattening_term(latitude: Floats) -> Floats:
    return _ECCENTRICITY * np.arctanh(_ECCENTRICITY * np.sin(latitude))
