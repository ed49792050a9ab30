"""Sites that may stand anywhere: every set of customers that one point can win, if it is heavy.

A point wins a customer inside a disc. Squares are quartered while the discs that touch them are
heavy enough. In a square that few rims cross, the discs that hold any one point share a region
with the square and the allowed area, and that region has a corner or is a whole disc. So it is
enough to look at corners, crossings and centres.

Crossings are those of discs a little smaller than the ones that are then counted, so that rounding
cannot lose one. A region only a few ties wide (under a micrometre on the globe) may be missed.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from outplay.core.arrays import Array
from outplay.core.search import Deadline, UnfinishedError
from outplay.files.areas import Area

_FEW_RIMS = 16
_QUARTERS = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) / 2


class Discs(NamedTuple):
    """Points are complex numbers. Each disc stops short of the point `rivals[rival]`.

    `rival` is `len(rivals)` for a disc with none. A length of `blur` is safely past rounding.
    """

    centres: Array
    radii: Array
    rival: Array
    rivals: Array
    blur: float
    area: Area | None


def heavy_sets(discs: Discs, weights: Array, least: float, deadline: Deadline) -> Iterator[Array]:
    """Sets of discs with a point in common. Each such set that weighs `least` is in one of them."""
    centres, radii, groups = discs.centres, discs.radii - 4 * discs.blur, len(discs.rivals) + 1
    rims = np.flatnonzero(radii > 0)
    if not len(rims):
        return
    caps = _most_from_each_rival(discs, radii, weights)
    low = complex((centres.real - radii).min(), (centres.imag - radii).min())
    high = complex((centres.real + radii).max(), (centres.imag + radii).max())
    half = max((high - low).real, (high - low).imag) / 2
    waiting = [((low + high) / 2, half, rims, list[Array](), np.zeros(groups))]
    while waiting:
        if deadline.over:
            raise UnfinishedError
        middle, half, rims, inside, held = waiting.pop()
        if discs.area is not None and not discs.area.intersects(_square(middle, half, discs.blur)):
            continue
        if len(rims) <= _FEW_RIMS or half < 1e3 * discs.blur:
            for members in _sets_in(discs, middle, half, rims, weights, least - held.sum()):
                yield np.concatenate([*inside, members])
                if deadline.over:
                    raise UnfinishedError
            continue
        near, radius, weight, rival = centres[rims], radii[rims], weights[rims], discs.rival[rims]
        middles, corner = middle + half * _QUARTERS, half * 0.70711 + discs.blur
        for quarter, gaps in zip(middles, np.abs(near - middles[:, None]) - radius, strict=True):
            touches = gaps < corner
            if np.minimum(held + np.bincount(rival, weight * touches, groups), caps).sum() >= least:
                covers = gaps < -corner
                more = held + np.bincount(rival, weight * covers, groups)
                waiting.append(
                    (quarter, half / 2, rims[touches & ~covers], [*inside, rims[covers]], more)
                )


def _most_from_each_rival(discs: Discs, radii: Array, weights: Array) -> Array:
    """A point wins at most those of a rival's customers who lie in one direction from it."""
    caps = np.full(len(discs.rivals) + 1, np.inf)
    order = np.argsort(discs.rival, kind="stable")
    ends = np.searchsorted(discs.rival[order], np.arange(1, len(caps)))
    for rival, members in enumerate(np.split(order, ends)[:-1]):
        members = members[radii[members] > 0]
        seen = discs.centres[members] - discs.rivals[rival]
        if (radii[members] < np.abs(seen)).all():
            spread = np.arcsin(radii[members] / np.abs(seen))
            enter = (np.angle(seen) - spread) % (2 * np.pi)
            leave = (enter + 2 * spread) % (2 * np.pi)
            changes = np.append(weights[members], -weights[members])
            running = changes[np.argsort(np.append(enter, leave), kind="stable")].cumsum()
            caps[rival] = weights[members][leave < enter].sum() + running.max(initial=0)
    return caps


def _square(middle: complex, half: float, blur: float) -> shapely.Polygon:
    x, y, half = middle.real, middle.imag, half + blur
    return shapely.box(x - half, y - half, x + half, y + half)


def _sets_in(
    discs: Discs, middle: complex, half: float, rims: Array, weights: Array, least: float
) -> Iterator[Array]:
    """Those of the `rims` that hold each corner, crossing and centre in the allowed square."""
    centres, radii = discs.centres[rims], discs.radii[rims] - 4 * discs.blur
    piece = _square(middle, half, discs.blur)
    piece = piece if discs.area is None else piece.intersection(discs.area)
    outlines = [
        shapely.get_coordinates(line) @ (1, 1j)
        for part in shapely.get_parts(piece)
        for line in (shapely.get_rings(part) if part.area else [part])
    ]
    step = max(1, 100_000 // (len(rims) ** 2 + 1))
    batches = [_on_outline(corners, centres, radii) for corners in outlines]
    for first in range(0, len(rims), step):
        some = slice(first, first + step)
        points = np.append(_crossings(centres[some], radii[some], centres, radii), centres[some])
        batches.append(points[shapely.intersects_xy(piece, points.real, points.imag)])
    for points in batches:
        holds = np.abs(points[:, None] - centres) < radii + 2 * discs.blur
        yield from (rims[row] for row in holds[holds @ weights[rims] >= least])


def _crossings(centres: Array, radii: Array, others: Array, their_radii: Array) -> Array:
    """One of the two crossings of each pair; the pair in the other order gives the second."""
    apart, radius = others - centres[:, None], radii[:, None]
    length = np.abs(apart)
    with np.errstate(divide="ignore", invalid="ignore"):
        along = (length + (radius - their_radii) * (radius + their_radii) / length) / 2
        aside = np.sqrt((radius - along) * (radius + along))
        points = centres[:, None] + apart / length * (along + 1j * aside)
    return np.asarray(points[np.isfinite(points)])


def _on_outline(corners: Array, centres: Array, radii: Array) -> Array:
    """The corners of a line, and the points at which it crosses the rims."""
    sides, starts = np.diff(corners)[:, None], corners[:-1, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        direction = sides / np.abs(sides)
        seen = (centres - starts) / direction
        reach = np.sqrt((radii - seen.imag) * (radii + seen.imag))
        along = np.stack([seen.real - reach, seen.real + reach])
        points = starts + direction * along
    return np.append(corners, points[(along >= 0) & (along <= np.abs(sides))])
