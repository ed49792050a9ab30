"""A place that a search has found, as a real point in the user's coordinates."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np

from outplay.core.result import Record
from outplay.voronoi._best_response.rivals import Place, Rivals, taken_at
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Site, as_pairs


@dataclass(frozen=True, kw_only=True)
class Spot(Record):
    """A place for a newcomer.

    If it is not `attained`, the share is a limit: it is approached by standing ever closer to
    the site numbered `beside`, in the unit `direction` from it. `site` is then a real point
    near that limit. `share` is what `site` itself takes.
    """

    site: Site
    share: float
    attained: bool
    beside: int | None = None
    direction: Site | None = None


def spot_at(rivals: Rivals, place: Place, gain: float, tolerance: float) -> Spot:
    """`place` as a real point in the user's coordinates, which loses at most `tolerance`.

    Beside a rival that is the farthest point found to do so; where floats are too coarse for
    any to, it is the best of them.
    """
    board, site = rivals.board, rivals.sites[place.anchor]
    joins = math.isnan(place.angle)
    attained = joins or place.distance > 0
    distances = board.size * 0.5 ** np.arange(10, 56, 1 / 8)
    if attained:  # Very near a rival, rounding the point can cost more than moving it.
        farther = distances[distances > place.distance][::-1] if not joins else ()
        distances = np.append(place.distance * 0.5 ** np.arange(0, 2, 1 / 32), farther)
    points = site + distances * (0 if joins else cmath.rect(1, place.angle))
    rows = board.from_plane(board.nearest(points))
    shares = taken_at(rivals, board.to_plane(rows))
    good = np.flatnonzero(shares >= rivals.held + gain - tolerance)
    chosen = good[0] if len(good) else shares.argmax()
    spot = Spot(site=as_pairs(rows)[chosen], share=min(float(shares[chosen]), 1.0), attained=True)
    if attained or (chosen == 0 and shares[0] >= rivals.held + gain - 1e-15):
        return spot
    beside, direction = int(rivals.numbers[place.anchor]), _direction(board, site, place.angle)
    return replace(spot, attained=False, beside=beside, direction=direction)


def _direction(board: Board, site: complex, angle: float) -> tuple[float, float]:
    """The unit vector at `angle`; on a map, in degrees of longitude and latitude."""
    step = cmath.rect(1, angle)
    if board.projection is not None:
        ends = board.from_plane([site - step, site + step])
        east, north = ends[1] - ends[0]
        step = complex(math.remainder(east, 360), north)
    return step.real / abs(step), step.imag / abs(step)
