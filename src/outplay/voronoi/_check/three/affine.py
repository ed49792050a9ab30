"""Affine arithmetic, after Stolfi and de Figueiredo, in four symbols, with its rounding bounded.

A form (c, g0, g1, g2, g3, e) stands for a quantity that is within e of c + g . s, for every s in
the box [-1, 1]^4. Forms in the same symbols keep their correlation, which intervals lose.
"""

import math
from typing import TypeAlias

from outplay.core.jit import inlined_kernel, inner_kernel
from outplay.voronoi._check.intervals import down, up

Form: TypeAlias = tuple[float, float, float, float, float, float]
Vector: TypeAlias = tuple[Form, Form]

_ROUNDING = 2.0**-47  # Of an operation's size: 64 roundings, which is more than any here makes.
_UNDERFLOW = 1e-150


@inlined_kernel
def constant(value: float, error: float) -> Form:
    return value, 0.0, 0.0, 0.0, 0.0, error


@inner_kernel
def ranging(start: float, end: float, symbol: int) -> Form:
    """An exact form that covers a range as the `symbol` varies."""
    middle = (start + end) / 2
    half = up(max(end - middle, middle - start)) if end > start else 0.0
    return (
        middle,
        half * (symbol == 0),
        half * (symbol == 1),
        half * (symbol == 2),
        half * (symbol == 3),
        0.0,
    )


@inlined_kernel
def radius(a: Form) -> float:
    return ((abs(a[1]) + abs(a[2])) + (abs(a[3]) + abs(a[4])) + a[5]) * (1 + _ROUNDING)


@inlined_kernel
def low(a: Form) -> float:
    return down(a[0] - radius(a))


@inlined_kernel
def high(a: Form) -> float:
    return up(a[0] + radius(a))


@inlined_kernel
def _rounded(a: Form) -> Form:
    """`a`, each of whose parts came from one operation, with room for their rounding."""
    return a[0], a[1], a[2], a[3], a[4], a[5] + _ROUNDING * (abs(a[0]) + radius(a)) + _UNDERFLOW


@inlined_kernel
def add(a: Form, b: Form) -> Form:
    return _rounded((a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5]))


@inlined_kernel
def negated(a: Form) -> Form:
    return -a[0], -a[1], -a[2], -a[3], -a[4], a[5]


@inlined_kernel
def sub(a: Form, b: Form) -> Form:
    return add(a, negated(b))


@inlined_kernel
def times(a: Form, k: float) -> Form:
    return _rounded((a[0] * k, a[1] * k, a[2] * k, a[3] * k, a[4] * k, a[5] * abs(k)))


@inlined_kernel
def mul(a: Form, b: Form) -> Form:
    p, q, r, s = a[0], b[0], radius(a), radius(b)
    rounding = _ROUNDING * (abs(p) + r) * (abs(q) + s) + _UNDERFLOW
    return (
        p * q,
        p * b[1] + q * a[1],
        p * b[2] + q * a[2],
        p * b[3] + q * a[3],
        p * b[4] + q * a[4],
        abs(p) * b[5] + abs(q) * a[5] + r * s + rounding,
    )


@inlined_kernel
def _by_line(a: Form, slope: float, level: float, gap: float, size: float) -> Form:
    """A function of `a` that is `slope * a + level`, plus between 0 and `gap`.

    `size` bounds the terms from which those three were computed.
    """
    return add(times(a, slope), constant(level + gap / 2, abs(gap) / 2 + _ROUNDING * size))


@inlined_kernel
def square(a: Form) -> Form:
    return _by_line(a, 2 * a[0], -a[0] * a[0], radius(a) ** 2, (abs(a[0]) + radius(a)) ** 2)


@inner_kernel
def root(a: Form) -> Form:
    """The square root, or 0 where `a` is negative."""
    top = up(math.sqrt(max(high(a), 0.0)))
    if not low(a) > 0:
        return constant(top / 2, top / 2)
    middle = math.sqrt(a[0])
    gap = max(middle - math.sqrt(low(a)), top - middle) ** 2 / (2 * middle)
    return _by_line(a, 0.5 / middle, middle / 2, -gap, 2 * top)


@inner_kernel
def inverse(a: Form) -> Form:
    """`a` must be positive."""
    k, start, end = 1 / a[0], low(a), high(a)
    gap = max((1 - k * start) ** 2 / start, (1 - k * end) ** 2 / end)
    return _by_line(a, -k * k, 2 * k, gap, 4 / start)


@inner_kernel
def positive_part(a: Form) -> Form:
    start, end = low(a), high(a)
    if start >= 0 or end <= 0:
        return a if start >= 0 else constant(0.0, 0.0)
    slope = end / (end - start)
    return _by_line(a, slope, 0.0, -start * slope, end - start)


@inner_kernel
def direction(angle: Form) -> Vector:
    """The unit vector at this `angle`. It trusts the cosine and sine of a float to 7e-15."""
    x, y, step = math.cos(angle[0]), math.sin(angle[0]), sub(angle, constant(angle[0], 0.0))
    reach = radius(step)
    along = constant(1 - reach**2 / 4, up(reach**2 / 4) + _ROUNDING)
    across = add(step, constant(0.0, reach**3 / 6 * (1 + _ROUNDING)))
    cosine, sine = constant(x, _ROUNDING), constant(y, _ROUNDING)
    return sub(mul(cosine, along), mul(sine, across)), add(mul(sine, along), mul(cosine, across))


@inner_kernel
def plus(a: Vector, b: Vector) -> Vector:
    return add(a[0], b[0]), add(a[1], b[1])


@inner_kernel
def minus(a: Vector, b: Vector) -> Vector:
    return sub(a[0], b[0]), sub(a[1], b[1])


@inner_kernel
def scaled(a: Vector, factor: Form) -> Vector:
    return mul(a[0], factor), mul(a[1], factor)


@inner_kernel
def dot(a: Vector, b: Vector) -> Form:
    return add(mul(a[0], b[0]), mul(a[1], b[1]))


@inner_kernel
def cross(a: Vector, b: Vector) -> Form:
    return sub(mul(a[0], b[1]), mul(a[1], b[0]))


@inner_kernel
def norm_squared(a: Vector) -> Form:
    return add(square(a[0]), square(a[1]))
