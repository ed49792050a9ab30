"""Projective maps of the plane."""

import cv2
import numpy as np

from outplay.core.arrays import Floats, Ints

_MOST_POINTS = 60


def homography(source: Floats | Ints, target: Floats | Ints) -> Floats:
    """The projective map that takes `source` nearest to `target`, by least squares."""
    chosen = np.flatnonzero(scattered(len(source)) < _MOST_POINTS / len(source))
    matrix = cv2.findHomography(
        source[chosen].astype(np.float64), target[chosen].astype(np.float64)
    )[0]
    return np.eye(3) if matrix is None else np.asarray(matrix, np.float64)


def scattered(count: int) -> Floats:
    """Numbers from 0 to 1 by the golden ratio, to sample a lattice without following its rows."""
    return (np.arange(count) * 40503 & 65535) / 65536


def mapped(matrix: Floats, points: Floats | Ints) -> Floats:
    images = points @ matrix[:, :2].T + matrix[:, 2]
    depth = images[:, 2:]
    found: Floats = images[:, :2] / np.where(np.abs(depth) < 1e-12, 1e-12, depth)
    return found
