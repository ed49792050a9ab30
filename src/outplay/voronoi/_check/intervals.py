"""Interval arithmetic for the checker. Every result is rounded outward.

An interval is a pair (low, high), and a vector is a pair of intervals.
"""

import math
from typing import TypeAlias

from outplay.core.jit import inner_kernel

Interval: TypeAlias = tuple[float, float]
Vector: TypeAlias = tuple[Interval, Interval]


@inner_kernel
def down(rounded: float) -> float:
    """A float below the exact result of the one operation that gave `rounded`."""
    return rounded - (abs(rounded) * 2.0**-52 + 1e-150)


@inner_kernel
def up(rounded: float) -> float:
    return rounded + (abs(rounded) * 2.0**-52 + 1e-150)


@inner_kernel
def exactly(value: float) -> Interval:
    return value, value


@inner_kernel
def add(a: Interval, b: Interval) -> Interval:
    return down(a[0] + b[0]), up(a[1] + b[1])


@inner_kernel
def sub(a: Interval, b: Interval) -> Interval:
    return down(a[0] - b[1]), up(a[1] - b[0])


@inner_kernel
def times(a: Interval, factor: float) -> Interval:
    low, high = a[0] * factor, a[1] * factor
    return down(min(low, high)), up(max(low, high))


@inner_kernel
def mul(a: Interval, b: Interval) -> Interval:
    p, q, r, s = a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]
    return down(min(min(p, q), min(r, s))), up(max(max(p, q), max(r, s)))


@inner_kernel
def inverse(a: Interval) -> Interval:
    """`a` must not hold 0."""
    return down(1 / a[1]), up(1 / a[0])


@inner_kernel
def root(a: Interval) -> Interval:
    return max(down(math.sqrt(max(a[0], 0.0))), 0.0), up(math.sqrt(max(a[1], 0.0)))


@inner_kernel
def most(a: Interval) -> float:
    """The greatest absolute value."""
    return max(-a[0], a[1])


@inner_kernel
def width(a: Interval) -> float:
    return up(a[1] - a[0])


@inner_kernel
def between(start: complex, end: complex) -> Vector:
    x, y = end.real - start.real, end.imag - start.imag
    return (down(x), up(x)), (down(y), up(y))


@inner_kernel
def inner(a: Vector, b: Vector) -> Interval:
    return add(mul(a[0], b[0]), mul(a[1], b[1]))


@inner_kernel
def left_of(a: Vector) -> Vector:
    """`a` turned a quarter anticlockwise."""
    return (-a[1][1], -a[1][0]), a[0]


@inner_kernel
def reach(direction: Vector, half: complex) -> float:
    """The most that `direction . e` can be, for e in a box of these half-widths about 0."""
    return up(up(most(direction[0]) * half.real) + up(most(direction[1]) * half.imag))


@inner_kernel
def plus(a: Vector, b: Vector) -> Vector:
    return add(a[0], b[0]), add(a[1], b[1])


@inner_kernel
def minus(a: Vector, b: Vector) -> Vector:
    return sub(a[0], b[0]), sub(a[1], b[1])


@inner_kernel
def scaled(a: Vector, factor: Interval) -> Vector:
    return mul(a[0], factor), mul(a[1], factor)


@inner_kernel
def unit(a: Vector) -> Vector:
    return scaled(a, inverse(root(inner(a, a))))


@inner_kernel
def turned(a: Vector, direction: Vector) -> Vector:
    """The parts of `a` along a unit `direction` and to its left."""
    return inner(direction, a), inner(left_of(direction), a)


@inner_kernel
def part_way(start: Vector, end: Vector, part: float) -> Vector:
    x, y = minus(end, start)
    return plus(start, (times(x, part), times(y, part)))
