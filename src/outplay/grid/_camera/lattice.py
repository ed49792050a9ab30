"""From the centres of dots in a picture to their whole-number places on a lattice.

A dot with eight regular neighbours is a seed. The map from picture to lattice is fitted to
the dots placed so far and used to place those a little further out, until the picture is
covered. It is a homography, plus a polynomial for the lens and the bend of the paper, so it
carries across covered parts.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from outplay.core.arrays import Flags, Floats, Ints

_AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_SEED_TOLERANCE = 0.2
_TOLERANCE = 0.2
_MOST_BEND = 0.2
_BEND_APART = 0.5
_GROWTH = 1.6
_SEEDS_TRIED = 60
_LONGEST_SIDE = 500


class Lattice(NamedTuple):
    dots: Ints  # Which of the centres lie on it,
    nodes: Ints  # at these places (x, y), which turn the same way as the picture's axes.


def homography(source: Floats, target: Floats) -> Floats:
    """The projective map that takes `source` nearest to `target`, by linear least squares."""
    frames = [_unit_frame(points) for points in (source, target)]
    source, target = mapped(frames[0], source), mapped(frames[1], target)
    lifted = np.column_stack([source, np.ones(len(source))])
    zeros = np.zeros_like(lifted)
    rows = np.vstack(
        [
            np.hstack([lifted, zeros, -target[:, :1] * lifted]),
            np.hstack([zeros, lifted, -target[:, 1:] * lifted]),
        ]
    )
    matrix = np.linalg.eigh(_product(rows.T, rows))[1][:, 0].reshape(3, 3)
    found: Floats = np.linalg.inv(frames[1]) @ matrix @ frames[0]
    return found


def _product(left: Floats, right: Floats) -> Floats:
    """Of matrices too small to be worth waking the threads that `@` would use."""
    found: Floats = np.einsum("ij,kj->ik", left, np.ascontiguousarray(right.T))
    return found


def _unit_frame(points: Floats) -> Floats:
    centre = points.mean(axis=0)
    scale = 1 / (np.abs(points - centre).mean() or 1)
    return np.array([[scale, 0, -scale * centre[0]], [0, scale, -scale * centre[1]], [0, 0, 1]])


def mapped(matrix: Floats, points: Floats) -> Floats:
    images = points[:, :1] * matrix[:, 0] + points[:, 1:] * matrix[:, 1] + matrix[:, 2]
    depth = images[:, 2:]
    found: Floats = images[:, :2] / np.where(np.abs(depth) < 1e-12, 1e-12, depth)
    return found


def lattices(centres: Floats, areas: Floats) -> Iterator[Lattice]:
    """Lattices grown from seeds that no earlier lattice holds, the likeliest first."""
    if len(centres) < len(_AROUND):
        return
    tree, placed = KDTree(centres), np.zeros(len(centres), np.bool_)
    for dot in _likely_seeds(centres, areas, tree).tolist():
        if not placed[dot] and (seed := _seed(centres, tree, dot)) is not None:
            lattice = _grow(centres, seed)
            placed[lattice.dots] = True
            if len(lattice.dots) >= len(_AROUND):
                yield lattice


def _likely_seeds(centres: Floats, areas: Floats, tree: KDTree) -> Ints:
    """Dots whose neighbours are of their own size and stand evenly round them."""
    sample = np.arange(0, len(centres), len(centres) // 600 + 1)
    distances, near = tree.query(centres[sample], 5)
    lopsided = np.hypot(*(centres[near].mean(axis=1) - centres[sample]).T) / distances[:, 4]
    unlike = np.log(areas[near]).std(axis=1)
    sparse = np.abs(np.log(areas[sample] / distances[:, 1:].mean(axis=1) ** 2 / 0.28))
    seeds: Ints = sample[np.argsort(4 * lopsided + unlike + 0.3 * sparse)[:_SEEDS_TRIED]]
    return seeds


def _seed(centres: Floats, tree: KDTree, dot: int) -> Lattice | None:
    steps = centres[tree.query(centres[dot], min(len(centres), 7))[1][1:]] - centres[dot]
    for one, other in combinations(steps, 2):
        area = one[0] * other[1] - one[1] * other[0]
        if abs(area) > 0.5 * np.hypot(*one) * np.hypot(*other):
            axes = np.array([one, other if area > 0 else -other])
            expected = centres[dot] + _AROUND @ axes
            dots = tree.query(expected)[1]
            misfits = np.hypot(*((centres[dots] - expected) @ np.linalg.inv(axes)).T)
            near = misfits < _SEED_TOLERANCE
            return Lattice(dots[near], _AROUND[near]) if near.sum() >= 8 else None
    return None


def _grow(centres: Floats, lattice: Lattice) -> Lattice:
    reach, settled = 2.6, 0
    while settled < 2 and len(lattice.dots) >= 6:
        places, bends = _places(centres, lattice)
        nodes = np.rint(places.clip(-_LONGEST_SIDE, _LONGEST_SIDE)).astype(np.int64)
        misfits = np.hypot(*(places - nodes).T)
        dots = np.flatnonzero((misfits < _TOLERANCE) & (np.hypot(*places.T) < reach))
        dots = _in_company(dots[np.argsort(misfits[dots])], nodes, bends)
        settled = settled + 1 if len(dots) <= 1.005 * len(lattice.dots) else 0
        lattice, reach = (
            Lattice(dots, nodes[dots]),
            min(reach * _GROWTH, _LONGEST_SIDE / 2 - 1),
        )
    return lattice


def in_line(centres: Floats, lattice: Lattice) -> Flags:
    """Which dots are where the others put them. One that is partly covered is not."""
    misfits = np.hypot(*(_places(centres, lattice)[0][lattice.dots] - lattice.nodes).T)
    return misfits <= np.clip(4 * np.median(misfits), 0.02, _TOLERANCE)  # type: ignore[no-any-return]


def _places(centres: Floats, lattice: Lattice) -> tuple[Floats, Floats]:
    """Where on the lattice every centre falls, and how much of that is the polynomial's bend."""
    every = len(lattice.dots) // 1000 + 1
    dots, nodes = lattice.dots[::every], lattice.nodes[::every].astype(np.float64)
    places = mapped(homography(centres[dots], nodes), centres)
    if len(dots) < 50:
        return places, np.zeros_like(places)
    degree = 3 if len(dots) < 400 else 5
    middle, spread = centres[dots].mean(axis=0), 2 * centres[dots].std(axis=0).max()
    terms = _monomials((centres - middle) / spread, degree)
    known = terms[dots]
    stiffness = 1e-4 * len(dots) * np.eye(terms.shape[1])
    bend = np.linalg.solve(
        _product(known.T, known) + stiffness, _product(known.T, nodes - places[dots])
    )
    bends = _product(terms, bend.astype(np.float64))
    # Far from the dots it was fitted to, a polynomial can fold the picture back onto them.
    modest = np.hypot(*bends.T) < 0.5 + _MOST_BEND * np.hypot(*(places - nodes.mean(axis=0)).T)
    return np.where(modest[:, None], places + bends, _LONGEST_SIDE), bends


def _monomials(points: Floats, degree: int) -> Floats:
    across, down = (np.vander(axis, degree + 1, increasing=True).T for axis in points.T)
    return np.array(
        [across[i] * down[j] for i in range(degree + 1) for j in range(degree + 1 - i)]
    ).T


def _in_company(dots: Ints, nodes: Ints, bends: Floats) -> Ints:
    """The first of `dots` at each node, if three nodes round it are taken: clutter seldom is.

    Only neighbours that are bent alike count, or a far dot could be folded into a vacant node.
    """
    if not len(dots):
        return dots
    x, y = (nodes[dots] - nodes[dots].min(axis=0) + 1).T
    first = np.full((x.max() + 2, y.max() + 2), -1)
    first[x[::-1], y[::-1]] = dots[::-1]
    around = first[x[:, None] + _AROUND[:, 0], y[:, None] + _AROUND[:, 1]]
    alike = np.abs(bends[around] - bends[dots, None]).max(axis=2) < _BEND_APART
    taken = ((around >= 0) & alike).sum(axis=1)
    return np.sort(dots[(first[x, y] == dots) & (taken > 3)])
