"""Steps in the plane: quasi-Newton ones, and those of a linear model with an exact penalty."""

import math
from typing import NamedTuple, TypeAlias

from outplay.core.arrays import Floats
from outplay.core.jit import inlined_kernel, inner_kernel, lean_kernel
from outplay.voronoi._geometry.clipping import cross, dot, scaled
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.payoffs import length

Symmetric: TypeAlias = tuple[float, float, float]
"""A symmetric 2 by 2 matrix: its first entry, the one off the diagonal, and its last."""

FIRST_INVERSE: Symmetric = (4.0, 0.0, 4.0)
"""A usual inverse curvature of a share."""


class Constraints(NamedTuple):
    """Each asks that `level + normal . step <= 0`."""

    levels: Floats
    normals: Points


@inlined_kernel
def times(matrix: Symmetric, vector: complex) -> complex:
    x, y = vector.real, vector.imag
    return complex(matrix[0] * x + matrix[1] * y, matrix[1] * x + matrix[2] * y)


@inlined_kernel
def bfgs(inverse: Symmetric, step: complex, fall: complex) -> Symmetric:
    """The `inverse` curvature, after a `step` over which the slope has had this `fall`."""
    bend = dot(step, fall)
    if not 1e-18 < bend < 1:
        return 2 * inverse[0], 2 * inverse[1], 2 * inverse[2]
    image, x, y = scaled(times(inverse, fall), 1 / bend), step.real, step.imag
    weight = (1 + dot(image, fall)) / bend
    return (
        inverse[0] + x * (weight * x - 2 * image.real),
        inverse[1] + weight * x * y - image.real * y - image.imag * x,
        inverse[2] + y * (weight * y - 2 * image.imag),
    )


@lean_kernel
def excess(constraints: Constraints, count: int, step: complex) -> float:
    """How far `step` breaks the first `count` constraints, in all."""
    total = 0.0
    for index in range(count):
        total += max(constraints.levels[index] + dot(constraints.normals[index], step), 0.0)
    return total


@lean_kernel
def best_step(
    constraints: Constraints, count: int, slope: complex, penalty: float, radius: float
) -> complex:
    """The top of the model within `radius`: at a corner of the constraints, or on the circle."""
    levels, normals = constraints
    best, most = 0j, -penalty * excess(constraints, count, 0j)
    for one in range(-1, count):
        normal, level = (normals[one], levels[one]) if one >= 0 else (0j, 0.0)
        squared = dot(normal, normal)
        foot, along = scaled(normal, -level / squared), complex(-normal.imag, normal.real)
        reach = math.sqrt(max(radius * radius - dot(foot, foot), 0.0) / squared)
        for other in range(-1, one + 1):
            second = normals[other] if 0 <= other < one else 0j
            uphill, shift = slope - scaled(normal + second, penalty), reach if other < 0 else -reach
            if 0 <= other < one:
                shift = -(levels[other] + dot(second, foot)) / cross(normal, second)
            for step in (scaled(uphill, radius / length(uphill)), foot + scaled(along, shift)):
                if dot(step, step) <= 1.0001 * radius * radius:
                    gain = dot(slope, step) - penalty * excess(constraints, count, step)
                    if gain > most:
                        best, most = step, gain
    return best


@inner_kernel
def correction(constraints: Constraints, count: int, step: complex, broken: float) -> complex:
    """A step back to the tightest constraint, which curved away and was `broken` by so much."""
    normal, most = 0j, -math.inf
    for index in range(count):
        level = constraints.levels[index] + dot(constraints.normals[index], step)
        if level > most:
            normal, most = constraints.normals[index], level
    return scaled(normal, -broken / dot(normal, normal))


@lean_kernel
def next_radius(radius: float, step: float, hope: float, gain: float) -> float:
    """A trust region that reaches the top of the parabola through a step's `hope` and `gain`."""
    if gain > 0.7 * hope:
        return min(max(radius, 2 * step), 0.25)
    top = hope / (2 * (hope - gain))
    return step * max(abs(top - 1) * 1.2 if gain > 0 else top, 0.1)
