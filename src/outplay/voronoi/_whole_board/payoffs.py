"""Shares and their slopes, on a board scaled to reach 1 from the origin."""

import math
from typing import NamedTuple

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inlined_kernel, inner_kernel, lean_kernel
from outplay.voronoi._geometry.clipping import area_on_board, clip, cross, dot, scaled
from outplay.voronoi._model.points import Points


class Game(NamedTuple):
    """The board's `path` and edges, and the player who makes each move."""

    path: Points
    starts: Points
    ends: Points
    disc: bool
    square: bool
    area: float
    owners: Ints
    players: int
    samples: Points  # Points of the board, of which any first few are spread evenly.


@inlined_kernel
def length(a: complex) -> float:
    return math.sqrt(dot(a, a))


@inlined_kernel
def nearest(sites: Points, count: int, point: complex) -> int:
    best, least = 0, math.inf
    for index in range(count):
        squared = dot(sites[index] - point, sites[index] - point)
        if squared < least:
            best, least = index, squared
    return best


@inner_kernel
def _onto_polygon(game: Game, point: complex) -> complex:
    inside = False
    for edge in range(len(game.starts)):
        start, end = game.starts[edge] - point, game.ends[edge] - point
        if (start.imag > 0) != (end.imag > 0) and (cross(start, end) > 0) == (end.imag > 0):
            inside = not inside
    if inside:
        return point
    best = complex(math.inf, 0)
    for edge in range(len(game.starts)):
        start, along = game.starts[edge] - point, game.ends[edge] - game.starts[edge]
        foot = start + scaled(along, min(max(-dot(start, along) / dot(along, along), 0.0), 1.0))
        if dot(foot, foot) < dot(best, best):
            best = foot
    return point + best


@inlined_kernel
def onto_board(game: Game, point: complex) -> complex:
    """The nearest point of the board."""
    if game.disc:
        return point if dot(point, point) <= 1 else scaled(point, 1 / length(point))
    if game.square:
        return complex(min(max(point.real, -1.0), 1.0), min(max(point.imag, -1.0), 1.0))
    return _onto_polygon(game, point)


@inlined_kernel
def _crossing(disc: bool, middle: complex, along: complex) -> tuple[float, float]:
    """The t at which `middle + t along` enters and leaves the disc, or else the square."""
    if disc:
        offset, squared = dot(middle, along), dot(along, along)
        root = math.sqrt(max(offset * offset - squared * (dot(middle, middle) - 1), 0.0))
        return (-offset - root) * (1 / squared), (root - offset) * (1 / squared)
    x, y = 1 / (along.real + 1e-200), 1 / (along.imag + 1e-200)
    across, up = -middle.real * x, -middle.imag * y
    return max(across - abs(x), up - abs(y)), min(across + abs(x), up + abs(y))


@inlined_kernel
def _round_square(point: complex) -> float:
    """How far a point of the square's edge is from the lower left corner, anticlockwise."""
    along = point.real + point.imag + 2
    return along if point.real >= point.imag else 8 - along


@inlined_kernel
def _by_chords(game: Game, sites: Points, count: int, index: int) -> tuple[float, complex]:
    """A cell of the disc or square from its bisectors alone; -1 where its rim is in doubt.

    The rim is everywhere 1 from the centre, so the triangles on it add up to half its length.
    """
    site, twice, slope, turn, rim, entries, exits = sites[index], 0.0, 0j, 1 + 0j, 0.0, 0, 0
    for rival in range(count):
        apart = sites[rival] - site
        if dot(apart, apart) == 0:
            continue
        middle, along = site + scaled(apart, 0.5), complex(-apart.imag, apart.real)
        low, high = enters, leaves = _crossing(game.disc, middle, along)
        for other in range(count):
            if other != rival and other != index:
                beyond, between = sites[other] - site, sites[other] - sites[rival]
                rate, room = cross(apart, beyond), dot(beyond, between) / 2
                if rate != 0:
                    limit = room / rate
                    high = min(high, limit if rate > 0 else math.inf)
                    low = max(low, limit if rate < 0 else -math.inf)
                if room < 0 == rate or (dot(between, between) == 0 and other < rival):
                    high = -math.inf
        if low >= high:
            continue
        twice += (high - low) * dot(middle, apart)
        if game.owners[rival] != game.owners[index]:
            slope += scaled(apart + scaled(along, high + low), (high - low) / 2)
        if low == enters:
            start, entries = middle + scaled(along, low), entries + 1
            turn, rim = turn * start, rim + _round_square(start)
        if high == leaves:
            end, exits = middle + scaled(along, high), exits + 1
            turn, rim = turn * end.conjugate(), rim - _round_square(end)
    lap = 2 * math.pi if game.disc else 8.0
    if game.disc:
        rim = math.atan2(turn.imag, turn.real) if entries else 0.0
    rim -= lap * math.floor(rim / lap)
    if entries != exits or twice == 0 or (entries and not 1e-7 < rim < lap - 1e-7):
        return -1.0, slope
    return (twice + rim) / 2, slope


@inner_kernel
def _by_clipping(
    game: Game, sites: Points, count: int, index: int, work: Points
) -> tuple[float, complex]:
    site, polygon, spare, corners = sites[index], work[0], work[1], len(game.path)
    for corner in range(corners):
        polygon[corner] = game.path[corner] - site
    for rival in range(count):
        apart = sites[rival] - site
        if apart != 0:
            corners = clip(polygon, corners, apart, dot(apart, apart) / 2, spare)
            polygon, spare = spare, polygon
    slope = 0j
    for rival in range(count if index == count - 1 and corners else 0):
        apart = sites[rival] - site
        squared = dot(apart, apart)
        if squared == 0 or game.owners[rival] == game.owners[index]:
            continue
        if nearest(sites, count, sites[rival]) != rival:  # It stands on an earlier site.
            continue
        level, start = squared / 2 - 1e-12 * math.sqrt(squared), polygon[corners - 1]
        for corner in range(corners):
            end = polygon[corner]
            if dot(apart, end) > level and dot(apart, start) > level:
                slope += scaled(start + end, cross(apart, end - start) / (2 * squared))
            start = end
    return area_on_board(polygon, corners, site, game.disc), slope


@inlined_kernel
def _cell(game: Game, sites: Points, count: int, index: int, work: Points) -> tuple[float, complex]:
    """One site's share; for the last site, also the slope of its owner's whole share.

    As the site p moves by e, its side towards a rival at distance d advances at x by
    e . (x - p) / d. Summed along the side, that is its length times the same at its middle.
    """
    if game.disc or game.square:
        area, slope = _by_chords(game, sites, count, index)
        if area < 0:
            area = _by_clipping(game, sites, count, index, work)[0]
    else:
        area, slope = _by_clipping(game, sites, count, index, work)
    sharing = 0
    for other in range(count):
        sharing += sites[other] == sites[index]
    part = 1 / (game.area * sharing)
    return area * part, scaled(slope, part)


@lean_kernel
def holding(game: Game, sites: Points, count: int, work: Points) -> tuple[float, complex]:
    """The share of whoever placed the last of `sites[:count]`, and its slope in that site."""
    share, slope = _cell(game, sites, count, count - 1, work)
    for index in range(count - 1 - game.players, -1, -game.players):
        share += _cell(game, sites, count, index, work)[0]
    return share, slope


@lean_kernel
def add_up(game: Game, sites: Points, work: Points, totals: Floats) -> None:
    """Fill `totals` with each player's share."""
    rest = 1.0
    for player in range(game.players):
        totals[player] = 0.0
    for index in range(1, len(sites)):
        share = _cell(game, sites, len(sites), index, work)[0]
        totals[game.owners[index]] += share
        rest -= share
    totals[0] += rest
