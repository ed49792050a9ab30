"""The picture reader's kernels, the slow and obvious way."""

import numpy as np
from scipy import ndimage, optimize

from outplay.grid._camera.refinement import LINEAR


def moments(labels, count):
    places = (np.nonzero(labels == label) for label in range(1, count))
    return [(len(x), x.sum(), y.sum(), (x * x + y * y).sum()) for y, x in places]


def local_quadratic(values, nodes, node):
    steps = nodes - nodes[node]
    near = (np.abs(steps).max(axis=1) <= 2) & steps.any(axis=1)
    u, v = steps[near].T
    terms = np.column_stack([u**0, u, v, u * u, u * v, v * v])
    return np.linalg.lstsq(terms, values[near] - values[node])[0]


def balance(image, start, axes, radius, band):
    """The point round which the light in the band has no first moment."""
    pixels = np.indices(image.shape).reshape(2, -1)[::-1].T

    def moment(centre):
        cells = (pixels - centre) @ np.linalg.inv(axes)
        t = ((cells**2).sum(axis=1) - radius**2 - band**2) / (2 * radius * band)
        bump, light = (1 - t * t).clip(0) ** 2, LINEAR[image.ravel()]
        return (bump * (light - np.average(light, weights=bump))) @ cells

    return optimize.fsolve(moment, start)


def dots_in(image):
    """The centroid of every dark patch."""
    labels, count = ndimage.label(image < 128)
    return np.array(ndimage.center_of_mass(image < 128, labels, range(1, count + 1)))[:, ::-1]
