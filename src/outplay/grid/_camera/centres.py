"""Where each dot of a lattice has its centre, and whether that can be trusted.

A dot that is partly covered, or in the edge of a shadow, is not where its neighbours put it.
"""

import cv2
import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.grid._camera.dots import LEAST_PATCH, Lattice, laid_out, least
from outplay.grid._camera.homography import homography, mapped
from outplay.grid._camera.lattice import ROUNDNESS
from outplay.grid._camera.refinement import eccentricity, local_quadratics, refine
from outplay.grid._model.rules import Cells

_SPILLING_PITCH = 20
"""Dots that are more pixels apart are out of the reach of blur from beyond their cells."""
_STEEPEST_LIGHT = 0.04
"""In a cell. A steeper slope is the edge of a shadow, and says nothing of the dots near it."""
_BLURRED = 0.85
"""A median roundness under which every dot at an edge is in doubt."""
_MOST_POOLED = 0.3


def centres(found: Lattice, pixels: Cells, radii: Floats, on_grey: bool) -> tuple[Floats, Flags]:
    """The centres in pixels, and which to keep. `radii` are in cells."""
    dots, nodes = found.dots.copy(), found.nodes - least(found.nodes) + 2
    x, y = nodes.T
    index = np.full((y.max() + 3, x.max() + 3), -1)
    index[y, x] = np.arange(len(dots))
    borders, lighting = np.zeros((len(dots), 2), np.bool_), np.zeros((len(dots), 2))
    for axis, (u, v) in enumerate([(1, 0), (0, 1)] if on_grey else []):
        crowded = np.hypot(dots[:, 2 + 2 * axis], dots[:, 3 + 2 * axis]) < _SPILLING_PITCH
        borders[:, axis] = crowded & (np.minimum(index[y - v, x - u], index[y + v, x + u]) < 0)
    settled = refine(pixels, dots, radii, borders, lighting)
    points = dots[:, :2]
    if settled.sum() < LEAST_PATCH:
        return points, np.zeros_like(settled)
    # A row of dots under one straight edge would bear each other out, so they get no say.
    roundness = float(np.median(dots[:, ROUNDNESS]))
    doubtful = (1 - dots[:, ROUNDNESS] > 2.5 * (1 - roundness) + 0.02) | (roundness < _BLURRED)
    index[y, x] = np.where(settled & (_surrounded(index)[y, x] | ~doubtful), index[y, x], -1)
    values = np.column_stack([points, lighting[:, 0]])
    fits, kept, usual = _borne_out(values, nodes, index, settled)
    # Where a dot is surrounded and the sheet is smooth, its neighbours' word is as good as its own.
    pooled = _surrounded(index)[y, x] & (_misfits(fits) < min(3 * usual, _MOST_POOLED))
    points = points + 0.5 * pooled[:, None] * fits[:, 0, :2]
    if not on_grey:  # Uneven light pushes dark dots one way and light dots the other.
        slopes = lighting[:, 1:] * fits[:, 1:3, 2].clip(-_STEEPEST_LIGHT, _STEEPEST_LIGHT)
        points -= slopes[:, :1] * dots[:, 2:4] + slopes[:, 1:] * dots[:, 4:6]
    with np.errstate(all="ignore"):  # A dot that is not kept may have no fit.
        return points - eccentricity(fits, radii), kept


def _surrounded(index: Ints) -> Flags:
    return np.asarray(cv2.erode((index >= 0).view(np.uint8), np.ones((3, 3))) > 0)


def _misfits(fits: Floats) -> Floats:
    """How far each dot is from where its neighbours put it; infinite if they are too few."""
    fitted = (fits[:, 1, 0] != 0) | (fits[:, 1, 1] != 0)
    return np.where(fitted, np.sqrt(fits[:, 0, 0] ** 2 + fits[:, 0, 1] ** 2), np.inf)


def _borne_out(
    values: Floats, nodes: Ints, index: Ints, settled: Flags
) -> tuple[Floats, Flags, float]:
    """Each dot's local quadratics, whether it is near them, and the median misfit.

    `values` start with x and y. Dots that are not near are taken out of `index`.
    """
    (x, y), points, fits = nodes.T, values[:, :2], np.zeros((len(nodes), 6, values.shape[1]))
    local_quadratics(values, nodes, index, settled, fits)
    misfits = _misfits(fits)
    usual = float(np.nan_to_num(np.median(misfits[settled]), posinf=0))
    tolerance = max(min(max(6 * usual, 0.4), 0.7), 2.5 * usual)
    kept = settled & (misfits < tolerance)
    if np.array_equal(kept, settled):
        return fits, kept, usual
    # Look again near those that are out, without them. A quadratic follows the points under a
    # fisheye, but under steep perspective only what a homography leaves of them.
    out = laid_out((settled & ~kept).view(np.uint8), nodes, 0)
    near = settled & (cv2.dilate(out, np.ones((5, 5)))[y - 2, x - 2] > 0)
    index[y, x] = np.where(kept, index[y, x], -1)
    left, rest = points - mapped(homography(nodes, points), nodes), np.zeros((len(nodes), 6, 2))
    local_quadratics(values, nodes, index, near, fits)
    local_quadratics(left, nodes, index, near, rest)
    return fits, settled & (np.minimum(_misfits(fits), _misfits(rest)) < tolerance), usual
