"""The centre of each dot to a small part of a pixel, and whether its neighbours bear it out.

A dot's centre is where the light in a smooth band along its edge balances. Any blur that is
symmetric in linear light leaves that point where it is.
"""

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.jit import inlined_kernel, inner_kernel, kernel
from outplay.grid._camera.lattice import CHANNEL, CONTRAST, GROUND, X, Y, level_at
from outplay.grid._model.rules import Cells

_LEVELS = np.arange(256) / 255
LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
"""The light that each level of sRGB stands for."""

_BAND_PIXELS = 3.0
_BAND_CELLS = 0.08, 0.2
_PROFILE = 16
_LEAST_NEIGHBOURS = 7
_AROUND = np.array([(u, v) for v in range(-2, 3) for u in range(-2, 3) if u or v])
_TERMS = np.array([(1, u, v, u * u, u * v, v * v) for u, v in _AROUND], np.float64)


@inner_kernel
def _ground_profile(image: Cells, dot: Floats, axis: int, profile: Floats) -> None:
    """The light along an axis, on the cell's two sides, where there is no dot."""
    along, aside = 2 + 2 * axis, 4 - 2 * axis
    for step in range(_PROFILE + 1):
        u, profile[step] = 1.2 * step / _PROFILE - 0.6, 0
        for v in (-0.5, 0.5):
            x = dot[X] + u * dot[along] + v * dot[aside]
            y = dot[Y] + u * dot[along + 1] + v * dot[aside + 1]
            profile[step] += LINEAR[int(level_at(image, x, y, int(dot[CHANNEL])) + 0.5)] / 2
    middle = profile[_PROFILE // 2]
    for step in range(_PROFILE + 1):
        profile[step] -= middle


@inlined_kernel
def _spilt(profile: Floats, along: float) -> float:
    at = (along + 0.6) * (_PROFILE / 1.2)
    low, share = int(at), at - int(at)
    return float(profile[low] * (1 - share) + profile[low + 1] * share)


@inner_kernel(fastmath=True)
def _gather(image: Cells, dot: Floats, radius: float, band: float, samples: Floats) -> int:
    """List the pixels in the band as u, v (in cells) and light, and say how many there are."""
    x0, y0, ax, ay, dx, dy = dot[X], dot[Y], dot[2], dot[3], dot[4], dot[5]
    area, channel, last = ax * dy - ay * dx, np.uint32(dot[CHANNEL]), image.shape[1] - 1
    ux, uy, vx, vy = dy / area, -dx / area, -ay / area, ax / area
    inner, outer, count = (radius - band) ** 2, (radius + band) ** 2, np.uint64(0)
    high, flat = np.sqrt(outer * (ay * ay + dy * dy)), 1 / (ux * ux + vx * vx)
    for y in range(int(np.ceil(y0 - high)), int(y0 + high) + 1):
        row, u, v = np.uint32(min(max(y, 0), image.shape[0] - 1)), uy * (y - y0), vy * (y - y0)
        middle = -(u * ux + v * vx) * flat
        half = np.sqrt(max(middle**2 - (u * u + v * v - outer) * flat, 0.0))
        left = int(np.ceil(x0 + middle - half))
        u, v = u + ux * (left - x0), v + vx * (left - x0)
        for x in range(left, int(np.floor(x0 + middle + half)) + 1):
            samples[0, count], samples[1, count] = u, v
            samples[2, count] = LINEAR[image[row, np.uint32(min(max(x, 0), last)), channel]]
            count += np.uint64(u * u + v * v > inner)
            u, v = u + ux, v + vx
    return int(count)


@inner_kernel(fastmath=True)
def _newton_step(
    samples: Floats, count: int, dot: Floats, radius: float, band: float
) -> tuple[float, float, float]:
    """The step in cells towards the balance, which is large if there is no edge in the band;
    and how far the balance moves for each unit of slope in the log of the lighting."""
    peak, steep = radius**2 + band**2, 1 / (2 * radius * band)
    rough = (LINEAR[int(dot[GROUND])] + LINEAR[int(dot[GROUND] + dot[CONTRAST])]) / 2
    weight = weight_u = weight_v = light = light_u = light_v = uu = uv = vv = spread = 0.0
    for sample in range(count):
        u, v, value = samples[0, sample], samples[1, sample], samples[2, sample] - rough
        t = (u * u + v * v - peak) * steep
        bump, slope = (1 - t * t) * (1 - t * t), -8 * steep * t * (1 - t * t) * value
        weight, weight_u, weight_v = weight + bump, weight_u + bump * u, weight_v + bump * v
        spread += bump * (value + rough) * (u * u + v * v)
        value *= bump
        light, light_u, light_v = light + value, light_u + value * u, light_v + value * v
        uu, uv, vv = uu + slope * u * u, uv + slope * u * v, vv + slope * v * v
    uu, vv = uu + light, vv + light
    if uu * vv <= uv * uv or uu * dot[CONTRAST] <= 0:
        return 1.0, 1.0, 0.0
    light_u, light_v = light_u - light * weight_u / weight, light_v - light * weight_v / weight
    determinant = uu * vv - uv * uv
    step_u, step_v = vv * light_u - uv * light_v, uu * light_v - uv * light_u
    return step_u / determinant, step_v / determinant, spread / (uu + vv)


@kernel
def refine(image: Cells, dots: Floats, radii: Floats, borders: Flags, lighting: Floats) -> Flags:
    """Move `dots` of these `radii`, in cells, to their centres, and say which have one.

    Where `borders` says that the print may end beside a dot, across or down, the light that
    spills over from beyond is measured next to the dot and taken off. `lighting` gets the log of
    the light at each cell's corners, and the dot's sensitivity to a slope in that.
    """
    settled, profiles = np.zeros(len(dots), np.bool_), np.zeros((2, _PROFILE + 1))
    samples = np.empty((3, 0))
    for number in range(len(dots)):
        dot, radius = dots[number], radii[number]
        ax, ay, dx, dy = dot[2], dot[3], dot[4], dot[5]
        pitch = abs(ax * dy - ay * dx) / np.sqrt(max(ax * ax + ay * ay, dx * dx + dy * dy))
        band = min(max(_BAND_PIXELS / pitch, _BAND_CELLS[0]), _BAND_CELLS[1])
        wide, high = (
            (radius + band / 2) * np.sqrt(ax**2 + dx**2),
            (radius + band / 2) * np.sqrt(ay**2 + dy**2),
        )
        if not (wide < dot[X] + 0.5 < image.shape[1] - wide and pitch > 1):
            continue
        if not high < dot[Y] + 0.5 < image.shape[0] - high:
            continue
        room = int((4 * wide + 2) * (4 * high + 2))  # The band reaches less than twice as far.
        if room > samples.shape[1]:
            samples = np.empty((3, 2 * room))
        light, channel = 1e-3, int(dot[CHANNEL])
        for u, v in ((-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)):
            x, y = dot[X] + u * ax + v * dx, dot[Y] + u * ay + v * dy
            light += LINEAR[int(level_at(image, x, y, channel) + 0.5)]
        lighting[number, 0] = np.log(light)
        for axis in range(2):
            for step in range(_PROFILE + 1):
                profiles[axis, step] = 0
            if borders[number, axis]:
                _ground_profile(image, dot, axis, profiles[axis])
        bordered = borders[number, 0] or borders[number, 1]
        for _ in range(6):
            count = _gather(image, dot, radius, band, samples)
            for sample in range(count if bordered else 0):
                for axis in range(2):
                    samples[2, sample] -= _spilt(profiles[axis], samples[axis, sample])
            u, v, lighting[number, 1] = _newton_step(samples, count, dot, radius, band)
            length = np.sqrt(u * u + v * v)
            if not length < 0.3:
                break
            damping = min(0.5 * band / (length + 1e-12), 1.0)
            dot[X] += damping * (u * ax + v * dx)
            dot[Y] += damping * (u * ay + v * dy)
            if length < 0.15 * band:
                settled[number] = True
                break
    return settled


@inner_kernel(fastmath=True)
def _weigh(others: Ints, inverse: Floats, weights: Floats) -> None:
    """The pseudo-inverse of the terms at the places where there are `others`, by Gauss-Jordan."""
    for row in range(6):
        for column in range(6):
            total = 1e-4 * (row == column >= 3) + 1e-9 * (row == column)
            for place in range(len(_AROUND)):
                total += (others[place] >= 0) * _TERMS[place, row] * _TERMS[place, column]
            inverse[row, column] = total
    for pivot in range(6):
        scale, inverse[pivot, pivot] = 1 / inverse[pivot, pivot], 1
        for column in range(6):
            inverse[pivot, column] *= scale
        for row in range(6):
            if row != pivot:
                share, inverse[row, pivot] = inverse[row, pivot], 0
                for column in range(6):
                    inverse[row, column] -= share * inverse[pivot, column]
    for row in range(6):
        for place in range(len(_AROUND)):
            total = 0.0
            for column in range(6):
                total += inverse[row, column] * _TERMS[place, column]
            weights[row, place] = total if others[place] >= 0 else 0.0


@kernel(fastmath=True)
def local_quadratics(values: Floats, nodes: Ints, index: Ints, wanted: Flags, fits: Floats) -> None:
    """For each `wanted` node, fit 1, u, v, u², uv, v² to the `values` of the others within two
    steps, less its own. `index` holds their numbers, or −1, and has a margin of two.

    `fits` is by node, term and column of `values`. With too few neighbours it gets zeros.
    """
    others, near = np.zeros(len(_AROUND), np.int64), np.zeros(len(_AROUND))
    inverse, weights, whole = np.zeros((6, 6)), np.zeros((6, len(_AROUND))), False
    for node in range(len(nodes)):
        if not wanted[node]:
            continue
        count = 0
        for place in range(len(_AROUND)):
            x, y = nodes[node, 0] + _AROUND[place, 0], nodes[node, 1] + _AROUND[place, 1]
            others[place] = index[y, x]
            count += others[place] >= 0
        if not (whole and count == len(_AROUND)):  # Whole neighbourhoods share their weights.
            _weigh(others, inverse, weights)
        whole = count == len(_AROUND)
        for column in range(values.shape[1]):
            for place in range(len(_AROUND)):
                near[place] = values[max(others[place], 0), column] - values[node, column]
            for term in range(6):
                total = 0.0
                for place in range(len(_AROUND)):
                    total += weights[term, place] * near[place]
                fits[node, term, column] = total if count >= _LEAST_NEIGHBOURS else 0.0


def eccentricity(fits: Floats, radii: Floats) -> Floats:
    """How far the centre of a circle's image is from the image of its centre, in pixels.

    For a map F with Jacobian J it is r²/8 × (ΔF + 2 J ∇log det J), to second order. This covers
    the lens as well as perspective. `fits` are the local quadratics of x and y.
    """
    # As complex numbers, the cross product of a and b is the imaginary part of conj(a) × b.
    across, down, uu, uv, vv = (fits[:, term, 0] + 1j * fits[:, term, 1] for term in range(1, 6))
    growth_u = (2 * uu.conj() * down + across.conj() * uv).imag
    growth_v = (uv.conj() * down + 2 * across.conj() * vv).imag
    swelling = (across * growth_u + down * growth_v) / (across.conj() * down).imag
    shift = radii**2 / 4 * (uu + vv + swelling)
    return np.column_stack([shift.real, shift.imag])
