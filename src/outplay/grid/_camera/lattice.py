"""Region growing: from one dot to every dot that is joined to it, with whole-number places.

Each dot predicts its four neighbours from the local axes, and the picture is probed there. No
model of the lens or of the paper is needed, so the lattice follows any distortion to its end.

A dot is a row of numbers, whose columns are named below. Its axes are the steps in pixels to the
next dot across and the next dot down, and turn the same way as the picture's.
"""

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.jit import inlined_kernel, inner_kernel, lean_kernel
from outplay.grid._model.rules import Cells

X, Y, ACROSS_X, ACROSS_Y, DOWN_X, DOWN_Y = range(6)
CHANNEL, GROUND, CONTRAST, MASS, ROUNDNESS = range(6, 11)
"""The channel that shows it best; in that, the paper's level, its middle's departure from that,
and the mean departure in its cell; and the share of the cell's variance that radius explains."""
COLUMNS = 11
REACH = 250
"""The most steps from the first dot, along either axis."""

_RADII = np.array([0.08, 0.17, 0.26, 0.35, 0.45])
_SPOKES = 12
_ANGLES = 2 * np.pi / _SPOKES * (np.arange(_SPOKES) + np.arange(len(_RADII))[:, None] / 2)
_U, _V = _RADII[:, None] * np.cos(_ANGLES), _RADII[:, None] * np.sin(_ANGLES)
_PULL = _RADII * np.array([1.0, 1.0, 1.0, 0.6, 0.0])
_STEPS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
_LEAST_ROUNDNESS = 0.5
_FAINTEST = 3.0
_MOST_SHIFT = 0.25
_LEAST_PITCH = 3.0
_SEED_TOLERANCE = 0.2


@inlined_kernel
def level_at(image: Cells, x: float, y: float, channel: int) -> float:
    """Bilinear interpolation. Past the picture's edge, the level at the edge."""
    x, y = min(max(x, 0.0), image.shape[1] - 1.001), min(max(y, 0.0), image.shape[0] - 1.001)
    left, top, one = np.uint32(x), np.uint32(y), np.uint32(1)
    across, down = x - left, y - top
    upper = image[top, left, channel] * (1 - across) + image[top, left + one, channel] * across
    lower = (
        image[top + one, left, channel] * (1 - across)
        + image[top + one, left + one, channel] * across
    )
    return float(upper + (lower - upper) * down)


@inner_kernel(fastmath=True)
def _look(image: Cells, dot: Floats) -> tuple[float, float]:
    """Measure the dot where it is thought to be. Gives the way to its centroid, in cells."""
    total = squares = explained = inner = ring = mass = pull = pull_u = pull_v = 0.0
    x, y, ax, ay, dx, dy = dot[X], dot[Y], dot[2], dot[3], dot[4], dot[5]
    channel = int(dot[CHANNEL])
    for circle in range(len(_RADII)):
        ring = along_u = along_v = 0.0
        for spoke in range(_SPOKES):
            u, v = _U[circle, spoke], _V[circle, spoke]
            level = level_at(image, x + u * ax + v * dx, y + u * ay + v * dy, channel)
            ring, squares = ring + level, squares + level * level
            along_u, along_v = along_u + level * u, along_v + level * v
        inner = ring if circle == 0 else inner
        total, explained = total + ring, explained + ring * ring / _SPOKES
        mass, pull = mass + ring * _RADII[circle], pull + ring * _PULL[circle]
        pull_u, pull_v = pull_u + along_u * _PULL[circle], pull_v + along_v * _PULL[circle]
    mean_square = total * total / _U.size
    dot[GROUND], dot[CONTRAST] = ring / _SPOKES, (inner - ring) / _SPOKES
    dot[MASS] = (mass / _RADII.sum() - ring) / _SPOKES
    dot[ROUNDNESS] = (explained - mean_square) / (squares - mean_square + 1)
    pull -= ring * _PULL.sum()
    return (pull_u / pull, pull_v / pull) if abs(pull) > 1 else (1.0, 1.0)


@lean_kernel
def probe(image: Cells, dot: Floats) -> bool:
    """Move a predicted dot onto the one in the picture, by mean shift. False if there is none."""
    dot[CHANNEL] = 0
    if image.shape[2] > 1:
        best, strongest = 0, 0.0
        for channel in range(image.shape[2]):
            dot[CHANNEL] = channel
            _look(image, dot)
            if abs(dot[CONTRAST]) > strongest:
                best, strongest = channel, abs(dot[CONTRAST])
        dot[CHANNEL] = best
    moved_u = moved_v = 0.0
    for _ in range(5):
        u, v = _look(image, dot)
        moved_u, moved_v = moved_u + u, moved_v + v
        if moved_u**2 + moved_v**2 > _MOST_SHIFT**2:
            return False
        dot[X] += u * dot[ACROSS_X] + v * dot[DOWN_X]
        dot[Y] += u * dot[ACROSS_Y] + v * dot[DOWN_Y]
        if u * u + v * v < 0.02**2:
            break
    inside = 0 < dot[X] < image.shape[1] - 1 and 0 < dot[Y] < image.shape[0] - 1
    return bool(inside and dot[ROUNDNESS] > _LEAST_ROUNDNESS and abs(dot[CONTRAST]) > _FAINTEST)


@inner_kernel
def _update_axes(dots: Floats, index: Ints, x: int, y: int) -> None:
    """From the neighbours on both sides, or on one. With none, an axis stays as inherited."""
    dot = index[y, x] - 1
    for axis in range(2):
        after, before = index[y + axis, x + 1 - axis] - 1, index[y - axis, x - 1 + axis] - 1
        steps = int(after >= 0) + int(before >= 0)
        after, before = after if after >= 0 else dot, before if before >= 0 else dot
        for part in range(2 if steps else 0):
            dots[dot, ACROSS_X + 2 * axis + part] = (dots[after, part] - dots[before, part]) / steps


@inlined_kernel
def _is_near(dot: Floats, x: float, y: float, u: int, v: int, cells: float) -> bool:
    """Whether a point is within so many cells of the place (u, v) from a dot."""
    area = dot[ACROSS_X] * dot[DOWN_Y] - dot[ACROSS_Y] * dot[DOWN_X]
    off_u = (x - dot[X]) * dot[DOWN_Y] - (y - dot[Y]) * dot[DOWN_X] - u * area
    off_v = (y - dot[Y]) * dot[ACROSS_X] - (x - dot[X]) * dot[ACROSS_Y] - v * area
    return bool(off_u**2 + off_v**2 < (cells * area) ** 2)


@lean_kernel
def grow(image: Cells, dots: Floats, nodes: Ints, index: Ints) -> int:
    """Grow breadth first from `dots[0]`, and give the number of dots.

    `nodes` gets their places (x, y) in `index`, which comes as zeros, 2 × `REACH` + 3 a side.
    """
    nodes[0, 0] = nodes[0, 1] = REACH + 1
    index[REACH + 1, REACH + 1], count, done = 1, 1, 0
    while done < count:
        old, x, y = dots[done], nodes[done, 0], nodes[done, 1]
        done += 1
        _update_axes(dots, index, x, y)
        area = old[ACROSS_X] * old[DOWN_Y] - old[ACROSS_Y] * old[DOWN_X]
        longest = max(old[ACROSS_X] ** 2 + old[ACROSS_Y] ** 2, old[DOWN_X] ** 2 + old[DOWN_Y] ** 2)
        if area <= _LEAST_PITCH * np.sqrt(longest):
            continue
        for step in range(4):
            u, v = _STEPS[step, 0], _STEPS[step, 1]
            far = max(abs(x + u - REACH - 1), abs(y + v - REACH - 1)) > REACH
            if far or index[y + v, x + u] or count == len(dots):
                continue
            new = dots[count]
            for column in range(CHANNEL):
                new[column] = old[column]
            new[X] += u * old[ACROSS_X] + v * old[DOWN_X]
            new[Y] += u * old[ACROSS_Y] + v * old[DOWN_Y]
            agreed = probe(image, new) and abs(new[CONTRAST]) > 0.15 * abs(old[CONTRAST])
            for side in range(4 if agreed else 0):
                a, b = _STEPS[side, 0], _STEPS[side, 1]
                other = index[y + v + b, x + u + a] - 1
                if other >= 0 and not _is_near(new, dots[other, X], dots[other, Y], a, b, 0.35):
                    agreed = False
            if agreed:
                nodes[count, 0], nodes[count, 1] = x + u, y + v
                count += 1
                index[y + v, x + u] = count
    for dot in range(count):
        _update_axes(dots, index, nodes[dot, 0], nodes[dot, 1])
    return count


@lean_kernel
def next_seed(blobs: Floats, order: Ints, free: Flags, seed: Floats) -> bool:
    """Fill in `seed` from the next free blob that has regular neighbours. Those tried are no
    longer free. `blobs` are sorted by y, so that a blob's neighbours are near it in the list."""
    span = 8 * int(np.sqrt(len(blobs))) + 20
    for blob in order:
        if not free[blob]:
            continue
        free[blob] = False
        near = blobs[max(blob - span, 0) : blob + span]
        seed[X], seed[Y] = blobs[blob, 0], blobs[blob, 1]
        for axis in (ACROSS_X, DOWN_X):
            least = np.inf
            for other in range(len(near)):
                x, y = near[other, 0] - seed[X], near[other, 1] - seed[Y]
                if not 0 < x * x + y * y < least:
                    continue
                area = seed[ACROSS_X] * y - seed[ACROSS_Y] * x
                bound = 0.25 * (seed[ACROSS_X] ** 2 + seed[ACROSS_Y] ** 2) * (x * x + y * y)
                if axis == ACROSS_X or area * area > bound:
                    least, sign = x * x + y * y, -1 if axis == DOWN_X and area < 0 else 1
                    seed[axis], seed[axis + 1] = sign * x, sign * y
        regular = 0
        for place in range(9 if least < np.inf else 0):
            u, v = place % 3 - 1, place // 3 - 1
            for other in range(len(near)):
                if _is_near(seed, near[other, 0], near[other, 1], u, v, _SEED_TOLERANCE):
                    regular += 1
                    break
            if regular < place:
                break
        if regular >= 8:
            return True
    return False


@lean_kernel
def mark_cells(taken: Flags, dots: Floats, scale: float) -> None:
    """Mark the cells of `dots` on a map that is `scale` times the size of their picture."""
    for dot in dots:
        wide = 0.7 * (abs(dot[ACROSS_X]) + abs(dot[DOWN_X]))
        high = 0.7 * (abs(dot[ACROSS_Y]) + abs(dot[DOWN_Y]))
        top, left = max(int((dot[Y] - high) * scale), 0), max(int((dot[X] - wide) * scale), 0)
        for y in range(top, min(int((dot[Y] + high) * scale) + 1, taken.shape[0])):
            for x in range(left, min(int((dot[X] + wide) * scale) + 1, taken.shape[1])):
                taken[y, x] = True
