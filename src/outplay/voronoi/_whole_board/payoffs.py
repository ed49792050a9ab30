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


@lean_kernel
def onto_board(game: Game, point: complex) -> complex:
    """The nearest point of the board."""
    if game.disc:
        return point if dot(point, point) <= 1 else scaled(point, 1 / length(point))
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
def _by_chords(game: Game, sites: Points, count: int, index: int) -> tuple[float, complex]:
    """A cell of the disc from its straight sides alone; -1 where its arcs are in doubt."""
    site, twice, slope, turn, entries, exits = sites[index], 0.0, 0j, 1 + 0j, 0, 0
    for rival in range(count):
        apart = sites[rival] - site
        squared = dot(apart, apart)
        if squared == 0:
            continue
        middle, along = site + scaled(apart, 0.5), complex(-apart.imag, apart.real)
        offset = dot(middle, along)
        root = math.sqrt(max(offset * offset - squared * (dot(middle, middle) - 1), 0.0))
        inverse = 1 / squared
        enters, leaves = (-offset - root) * inverse, (root - offset) * inverse
        low, high = enters, leaves
        for other in range(count):
            if other != rival and other != index:
                beyond = sites[other] - site
                rate, room = cross(apart, beyond), dot(beyond, sites[other] - sites[rival]) / 2
                if sites[other] == sites[rival]:
                    high = low if other < rival else high
                elif rate == 0:
                    high = low if room < 0 else high
                else:
                    limit = room / rate
                    high = min(high, limit if rate > 0 else math.inf)
                    low = max(low, limit if rate < 0 else -math.inf)
        if low >= high:
            continue
        twice += (high - low) * dot(middle, apart)
        if game.owners[rival] != game.owners[index]:
            slope += scaled(apart + scaled(along, high + low), (high - low) / 2)
        if low == enters:
            turn, entries = turn * (middle + scaled(along, low)), entries + 1
        if high == leaves:
            turn, exits = turn * (middle + scaled(along, high)).conjugate(), exits + 1
    arcs = math.atan2(turn.imag, turn.real) if entries else 0.0
    if entries != exits or twice == 0 or (entries and abs(arcs) < 1e-7):
        return -1.0, slope
    return (twice + (arcs + 2 * math.pi if arcs < 0 else arcs)) / 2, slope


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
    for rival in range(count if index == count - 1 and corners and not game.disc else 0):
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


@inner_kernel
def _cell(game: Game, sites: Points, count: int, index: int, work: Points) -> tuple[float, complex]:
    """One site's share; for the last site, also the slope of its owner's whole share.

    As the site p moves by e, its side towards a rival at distance d advances at x by
    e . (x - p) / d. Summed along the side, that is its length times the same at its middle.
    """
    if game.disc:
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
