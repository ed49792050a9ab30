"""A pool of good replies to a box of placements, found by climbing from many seeds.

This is all heuristic: a poor pool makes a proof longer, never wrong.
"""

import math

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.voronoi._best_response.boxes import is_on_board
from outplay.voronoi._conspiracy.lower_bound import FIXED, Domain, share_lower_bound
from outplay.voronoi._conspiracy.simplex import Program
from outplay.voronoi._geometry.clipping import cross, dot, scaled
from outplay.voronoi._model.points import Points

# The columns of a pool. A reply's code is its direction from its anchor, or its fixed point.
ANCHOR, CODE_X, CODE_Y, RATE, VALUE, GRADIENT_X, GRADIENT_Y = range(7)
COLUMNS = 7

_DIRECTIONS = 6
_LATTICE = 5
_FIRST_RATE = 1.5
_WINDOW = 0.7  # A seed that takes less than this part of the best one's share is not climbed.


def capacity(sites: int) -> int:
    return 4 * sites + 4


def new_seeds(sites: int) -> Floats:
    """Scratch space for `restart`."""
    return np.zeros((capacity(sites) + sites * (_DIRECTIONS + sites) + _LATTICE**2, COLUMNS))


@lean_kernel
def meets_boundary(domain: Domain, centre: complex, half: complex, facing: complex) -> bool:
    """Whether a site's box may touch an edge from which `facing` does not lead inwards."""
    blur = 1e-9 * domain.scale + domain.boundary.blur
    width, height = half.real + blur, half.imag + blur
    for edge in range(len(domain.boundary.starts)):
        start, end = domain.boundary.starts[edge] - centre, domain.boundary.ends[edge] - centre
        middle, run = start + end, end - start
        if (
            abs(middle.real) <= abs(run.real) + 2 * width
            and abs(middle.imag) <= abs(run.imag) + 2 * height
            and abs(cross(start, run)) <= width * abs(run.imag) + height * abs(run.real)
            and cross(run, facing) <= blur
        ):
            return True
    return False


@inlined_kernel
def is_surely(domain: Domain, centre: complex, half: complex, inside: bool) -> bool:
    """Whether a site's box is all on a polygon board (`inside`), or all off it."""
    if meets_boundary(domain, centre, half, 0j):
        return False
    return is_on_board(domain.boundary, centre, 1 + 0j, 0.0) == inside


@inlined_kernel
def widest(box: Points) -> float:
    """The box's largest half-width."""
    most = 0.0
    for site in range(box.shape[1]):
        most = max(most, box[1, site].real, box[1, site].imag)
    return most


@inlined_kernel
def rounding_step(domain: Domain, box: Points) -> float:
    """A power of two, small against the box, to round replies to: short numbers pack well."""
    return math.ldexp(1.0, math.frexp(max(widest(box) / domain.scale, 2.0**-18))[1] - 5)


@lean_kernel
def evaluate(domain: Domain, box: Points, reply: Floats, program: Program, slot: int) -> float:
    """Put a reply's lower bound in a slot of `program`; give the least it takes in the box."""
    anchor, code = int(reply[ANCHOR]), complex(reply[CODE_X], reply[CODE_Y])
    value, gradient = share_lower_bound(domain, box, anchor, code, program.site_slopes)
    allowed = True
    if not domain.convex and anchor == FIXED:
        allowed = is_surely(domain, domain.middle + scaled(code, domain.scale), 0j, True)
    elif not domain.convex:
        allowed = not meets_boundary(domain, box[0, anchor], box[1, anchor], code)
    loss = 0.0
    for site in range(box.shape[1]):
        slope, half = program.site_slopes[site] if allowed else 0j, box[1, site]
        program.slopes[slot, 2 * site] = slope.real * half.real
        program.slopes[slot, 2 * site + 1] = slope.imag * half.imag
        loss += abs(slope.real * half.real) + abs(slope.imag * half.imag)
    program.values[slot] = value if allowed else 0.0
    reply[VALUE] = program.values[slot]
    reply[GRADIENT_X], reply[GRADIENT_Y] = gradient.real, gradient.imag
    return float(program.values[slot] - loss)


@inlined_kernel
def copy_reply(source: Floats, target: Floats) -> None:
    for column in range(COLUMNS):
        target[column] = source[column]


@inlined_kernel
def _set_code(reply: Floats, code: complex, step: float) -> None:
    if reply[ANCHOR] != FIXED:
        code = scaled(code, 1 / math.sqrt(dot(code, code)))
    reply[CODE_X] = np.rint(min(max(code.real, -1.0), 1.0) / step) * step
    reply[CODE_Y] = np.rint(min(max(code.imag, -1.0), 1.0) / step) * step


@lean_kernel
def ascend(domain: Domain, box: Points, reply: Floats, steps: int, program: Program) -> None:
    """Move an evaluated reply uphill, with Barzilai and Borwein's step length."""
    step, spare = rounding_step(domain, box), len(program.values) - 1
    for _ in range(steps):
        code, value = complex(reply[CODE_X], reply[CODE_Y]), reply[VALUE]
        gradient = complex(reply[GRADIENT_X], reply[GRADIENT_Y])
        rate = min(reply[RATE], 0.3 / math.sqrt(dot(gradient, gradient) + 1e-300))
        if rate * rate * dot(gradient, gradient) < step * step:
            reply[RATE] = max(rate, _FIRST_RATE)
            return
        _set_code(reply, code + scaled(gradient, rate), step)
        evaluate(domain, box, reply, program, spare)
        if reply[VALUE] > value:
            moved = complex(reply[CODE_X], reply[CODE_Y]) - code
            bend = dot(moved, gradient - complex(reply[GRADIENT_X], reply[GRADIENT_Y]))
            reply[RATE] = min(dot(moved, moved) / bend, 4 * rate) if bend > 0 else 4 * rate
        else:
            reply[CODE_X], reply[CODE_Y], reply[RATE] = code.real, code.imag, rate / 3
            reply[VALUE], reply[GRADIENT_X], reply[GRADIENT_Y] = value, gradient.real, gradient.imag


@inlined_kernel
def _add_seeds(domain: Domain, box: Points, seeds: Floats, count: int, turn: float) -> int:
    """Add seeds beside each site, between each pair, and on a lattice, all shifted by `turn`."""
    sites, step = box.shape[1], rounding_step(domain, box)
    for index in range(sites * (_DIRECTIONS + sites) + _LATTICE**2):
        site, kind = divmod(index, _DIRECTIONS + sites)
        anchor, other = FIXED, kind - _DIRECTIONS
        if site >= sites:
            row, column = divmod(index - sites * (_DIRECTIONS + sites), _LATTICE)
            code = (
                complex(column + turn % 1, row + turn * turn % 1) * (1.7 / _LATTICE) - 0.85 - 0.85j
            )
        elif other < 0:
            angle = 2 * math.pi * (kind + turn) / _DIRECTIONS
            anchor, code = site, complex(math.cos(angle), math.sin(angle))
        elif other < site:
            code = scaled(box[0, site] + box[0, other] - 2 * domain.middle, 0.5 / domain.scale)
        else:
            continue
        seeds[count, ANCHOR], seeds[count, RATE] = anchor, _FIRST_RATE
        _set_code(seeds[count], code, step)
        count += 1
    return count


@inlined_kernel
def _alike(first: Floats, second: Floats, radius: float) -> bool:
    gap = complex(first[CODE_X] - second[CODE_X], first[CODE_Y] - second[CODE_Y])
    radius = radius if first[ANCHOR] == FIXED else 4 * radius
    return bool(first[ANCHOR] == second[ANCHOR] and dot(gap, gap) < radius * radius)


@lean_kernel
def restart(
    domain: Domain,
    box: Points,
    pool: Floats,
    count: int,
    turn: float,
    steps: int,
    seeds: Floats,
    program: Program,
) -> int:
    """Refill `pool` with distinct peaks, climbed from its `count` replies and from new seeds."""
    for index in range(count):
        copy_reply(pool[index], seeds[index])
    total, top = _add_seeds(domain, box, seeds, count, turn), 0.0
    for index in range(total):
        evaluate(domain, box, seeds[index], program, len(program.values) - 1)
        top = max(top, seeds[index, VALUE])
    kept, radius = 0, min(max(16 * rounding_step(domain, box), 0.01), 0.1)
    while kept < len(pool):
        best = 0
        for index in range(total):
            best = index if seeds[index, VALUE] > seeds[best, VALUE] else best
        if seeds[best, VALUE] < _WINDOW * top:
            break
        copy_reply(seeds[best], pool[kept])
        seeds[best, VALUE] = -1.0
        for index in range(count, total):
            if _alike(seeds[index], pool[kept], 0.2 if steps > 2 else 0.28):
                seeds[index, VALUE] = -1.0
        ascend(domain, box, pool[kept], steps, program)
        twin = kept
        for index in range(kept):
            twin = index if _alike(pool[index], pool[kept], radius) else twin
        if pool[kept, VALUE] > pool[twin, VALUE]:
            copy_reply(pool[kept], pool[twin])
        kept += twin == kept
    return kept
