"""A good site for the third player, in plain doubles. A poor one can only make the proof fail."""

import cmath
import math

from outplay.core.jit import inner_kernel

_RINGS = (0.0, 0.45)
_DIRECTIONS = 12
_HOPELESS = 0.06  # No climb starts this far below the best share so far.


@inner_kernel
def _edge_term(normal: complex, offset: float, other: complex, other_offset: float) -> float:
    half = math.sqrt(max(1 - offset * offset, 0.0))
    turned = other * normal.conjugate()
    cut = (offset * turned.real - other_offset) / (abs(turned.imag) + 1e-100)
    return offset * min(max(half + cut, 0.0), 2 * half)


@inner_kernel
def _share(near: complex, far: complex, distance: float, angle: float) -> float:
    normal = cmath.rect(1.0, angle)
    apart = near + distance * normal - far
    length = math.sqrt(apart.real**2 + apart.imag**2) + 1e-100
    other = apart * (1 / length)
    offset = (near * normal.conjugate()).real + distance / 2
    other_offset = (far * other.conjugate()).real + length / 2
    one = math.acos(min(max(offset, -1.0), 1.0))
    two = math.acos(min(max(other_offset, -1.0), 1.0))
    turn = math.acos(min(max((other * normal.conjugate()).real, -1.0), 1.0))
    twice = min(max(one + two - turn, 0.0), 2 * min(one, two)) + max(
        one + two + turn - 2 * math.pi, 0.0
    )
    twice -= _edge_term(normal, offset, other, other_offset)
    return (twice - _edge_term(other, other_offset, normal, offset)) / (2 * math.pi)


@inner_kernel
def _climb(
    near: complex, far: complex, distance: float, angle: float, closest: float, finest: float
) -> tuple[float, float, float]:
    """A compass search: the share, distance and angle of the summit."""
    share, step = _share(near, far, distance, angle), 0.1
    for _ in range(300):
        before = share
        for out, round_ in ((0.0, 2.0), (0.0, -2.0), (1.0, 0.0), (-1.0, 0.0)):
            farther, turned = max(distance + out * step, closest), angle + round_ * step
            if farther != distance or turned != angle:
                reached = _share(near, far, farther, turned)
                if reached > share:
                    share, distance, angle = reached, farther, turned
        if share == before:
            step /= 3
            if step < finest:
                break
    return share, distance, angle


@inner_kernel
def good_third(first: complex, second: complex, width: float) -> tuple[float, int, float, float]:
    """Its share, the site that it is placed from, and its distance and angle.

    The two sites stand for a box of this `width`, and the third keeps clear of a crowded pair.
    """
    clear = min(math.sqrt(width), 0.3)
    closest = clear if abs(first - second) < clear else 0.0
    best, turn = (-1.0, 0, 0.0, 0.0), 2 * math.pi / _DIRECTIONS
    for ring in _RINGS:
        for anchor in range(2):
            near, far = (second, first) if anchor else (first, second)
            start = max(ring, closest)
            before, here = _share(near, far, start, -turn), _share(near, far, start, 0.0)
            for step in range(_DIRECTIONS):
                after = _share(near, far, start, (step + 1) * turn)
                if here >= max(before, after, best[0] - _HOPELESS):
                    share, distance, angle = _climb(
                        near, far, start, step * turn, closest, width / 4 + 1e-5
                    )
                    if share > best[0]:
                        best = share, anchor, distance, angle
                before, here = here, after
    return best
