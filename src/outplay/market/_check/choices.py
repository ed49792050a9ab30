"""The sites that a firm may add to a saved market: candidates, or any point."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
import shapely
from scipy import sparse
from scipy.spatial import KDTree

from outplay.core.arrays import Array, distinct_rows
from outplay.files.areas import Area, covers, polygons_of
from outplay.files.outlines import read_area
from outplay.market._check.covering import covering
from outplay.market._check.plane import Discs
from outplay.market._check.rules import SavedMarket, Sites, join
from outplay.market._check.saved import Group
from outplay.market._check.tangents import sharing
from outplay.market._check.tree import Choices
from outplay.market._model.limits import CAPTURES, enforce_reply
from outplay.market._model.rules import TIE

_EDGE_DEGREES = 0.01
_EDGES = 50_000


def area_of(market: SavedMarket) -> Area | None:
    within, planar = market.problem.within, not market.problem.lonlat
    return None if within is None else read_area(within, planar=planar, name=market.document.name)


def candidates_of(market: SavedMarket, count: int) -> Sites:
    """Those in the allowed area, less the open ones unless fewer than `count` would be left."""
    group, table = market.problem.candidates, market.problem.distances
    if group is None:
        table = table or market.document.fail("there are no candidates")
        group = Group(table.sites, table.weights or [1.0] * len(table.sites))
    listed, area = market.sites(group), area_of(market)
    allowed = list(range(len(listed.ids)))
    if area is not None and allowed and market.problem.candidates is not None:
        inside = covers(area, market.points_of(group), planar=not market.problem.lonlat)
        allowed = np.flatnonzero(inside).tolist()
    existing = filter(None, (market.problem.rivals, market.problem.own))
    taken = {identity for sites in existing for identity in _identities(market, sites)}
    identities = _identities(market, group)
    free = [site for site in allowed if identities[site] not in taken]
    enforce_reply(len(market.weights), len(free), huff=market.huff)
    return listed.take(free if market.problem.candidates is None or len(free) >= count else allowed)


def _identities(market: SavedMarket, group: Group) -> list[object]:
    """A site is known by its name in a table that was given, and else by its name and place."""
    table = market.problem.distances
    if (table is not None and not table.routed) or not group.ids:
        return list(group.table_ids or group.ids)
    return list(zip(group.ids, map(tuple, market.points_of(group).tolist()), strict=True))


def additions(
    market: SavedMarket,
    ours: Sites,
    sites: Sites,
    count: int,
    goal: Fraction,
    *,
    against: bool = False,
) -> Choices:
    """The choices of `count` `sites`, which must add `goal` to `ours`, or take it if `against`."""
    if market.huff and (against or market.rivals.ids):
        rivals, existing = len(market.rivals.ids), len(market.rivals.ids + ours.ids)
        pulls = market.pulls(join(market.rivals, ours, sites), existing)
        present = pulls[:existing].sum(axis=0)
        share = pulls[rivals:existing].sum(axis=0) / np.maximum(present, 1e-305)
        weights = market.weights * (share if against else 1 - share)
        return sharing(pulls[existing:], present, weights, count, float(goal))
    our, their = market.nearest(ours), market.nearest(market.rivals)
    open_to = (market.beats(our, their) == against) & (market.weights > 0)
    reach, rows, entries = np.where(open_to, our if against else their, 0.0), list[Array](), 0
    step = 1_000_000 // len(reach) + 1
    for first in range(0, len(sites.ids), step):
        some = sites.take(np.arange(first, min(first + step, len(sites.ids))))
        found = list(map(np.flatnonzero, market.beats(market.distances(some), reach)))
        rows, entries = rows + found, entries + sum(map(len, found))
        CAPTURES.enforce(entries // 2, place=market.document.name)
    return covering(table_of(rows, len(reach)), market.weights, count, goal)


def table_of(rows: Sequence[Array], width: int) -> sparse.csr_array:
    """A table that is true at the listed places of each row."""
    starts, places = np.cumsum([0, *map(len, rows)]), np.concatenate([np.empty(0, int), *rows])
    return sparse.csr_array((np.ones(len(places), bool), places, starts), (len(rows), width))


def discs_of(market: SavedMarket) -> tuple[Discs, Array] | None:
    """A disc for each place with customers to win, and its weight. None if no map holds them."""
    our, their = market.nearest(market.own), market.nearest(market.rivals)
    open_to = np.flatnonzero(
        ~market.beats(our, their) & (their > market.tie) & (market.weights > 0)
    )
    first, place = distinct_rows(market.points_of(market.problem.customers)[open_to])
    weights = np.bincount(place, market.weights[open_to], len(first)).astype(float)
    centres, shops = market.points[open_to[first]], market.rivals.where
    radii = np.minimum(their[open_to[first]] - market.tie, market.limit)
    rival = KDTree(shops).query(centres)[1] if len(shops) else np.zeros(len(first), int)
    area, sphere = area_of(market), market.sphere
    if sphere is not None:
        middle = market.points.mean(axis=0)

        def flat(points: Array) -> Array:
            return sphere.discs(middle, points, np.zeros(len(points)))[0]

        (centres, radii), shops = sphere.discs(middle, centres, radii), flat(shops)
        if area is not None:  # An edge that is straight in degrees is curved on the map.
            area = shapely.segmentize(area, max(_EDGE_DEGREES, area.length / _EDGES))
            area = polygons_of(shapely.transform(area, lambda at: flat(sphere.embed(at))))
    if not ((radii >= 0) & (radii < np.inf)).all():
        return None
    shapely.prepare(area)
    blur = max(market.tie, TIE * radii.max(initial=0), TIE * np.abs(centres).max(initial=0))
    return Discs(centres @ (1, 1j), radii, rival, shops @ (1, 1j), blur, area), weights
