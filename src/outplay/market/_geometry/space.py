"""How far customers are from sites: in the plane, on the globe or by road."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.search import count_cores
from outplay.market._geometry.globe import Globe
from outplay.market._geometry.plane import Flat, Stereographic
from outplay.market._model.market import Market
from outplay.market._model.places import Places
from outplay.market._model.rules import TIE

_PAIRS_AT_ONCE = 1 << 20
_TREE_FROM = 16
_THREADS_FROM = 200_000


class Nearest(NamedTuple):
    """Each customer's nearest site (-1 if none is in reach), and the two smallest distances."""

    site: Ints
    distance: Floats
    second: Floats


class Space:
    """Distances here are those that decide who is nearest: on the globe, chords.

    One past `limit`, which is the market's greatest distance, is infinite.
    """

    def __init__(self, market: Market) -> None:
        self.market, self.customers, self.roads = market, market.customers, market.distances
        self.weights, self.lonlat = market.customers.weights, market.lonlat
        on_globe = market.lonlat and market.distances is None
        self.globe = Globe.fitted(self.customers.coordinates) if on_globe else None
        self.tie = 0.0 if self.roads else TIE * float(np.abs(self._points).max())
        if self.globe:
            self.tie = TIE * self.globe.radius
        self.limit = np.inf if market.max_distance is None else market.max_distance
        if self.globe and self.limit < np.inf:
            half_angle = min(self.limit / (2 * self.globe.radius), np.pi / 2)
            self.limit = 2 * self.globe.radius * float(np.sin(half_angle))
        self.limit += self.tie
        self._nearest: dict[Places, Nearest] = {}

    @cached_property
    def _points(self) -> Floats:
        return self._embed(self.customers)

    def _embed(self, places: Places) -> Floats:
        return self.globe.in_space(places.coordinates) if self.globe else places.coordinates

    def flat(self) -> Flat:
        """A plane in which the points within a distance of a customer form a disc."""
        coordinates = self.customers.coordinates
        return Stereographic(coordinates, self.globe) if self.globe else Flat(coordinates)

    def travelled(self, distances: Floats) -> Floats:
        """The same distances along the ground."""
        if not self.globe:
            return distances
        return np.where(np.isinf(distances), np.inf, self.globe.arcs(distances))

    def _limited(self, distances: Floats) -> Floats:
        if self.limit < np.inf:
            distances[distances > self.limit] = np.inf
        return distances

    def table(self, sites: Places, customers: slice | Ints = slice(None)) -> Floats:
        """`distances[site, customer]`."""
        if self.roads:
            return self._limited(self.roads.rows_of(sites)[:, customers])
        return self._table(self._embed(sites), customers)

    def _table(self, sites: Floats, customers: slice | Ints) -> Floats:
        from scipy.spatial.distance import cdist

        return self._limited(cdist(sites, self._points[customers]))

    def by_sites(self, sites: Places, customers: Ints) -> Iterator[Floats]:
        """The table for some customers, a few sites at a time."""
        step = max(1, _PAIRS_AT_ONCE // len(self.customers))
        which = slice(None) if len(customers) == len(self.customers) else customers
        if len(sites) <= step:
            yield self.table(sites, which)
            return
        for first in range(0, len(sites), step):
            yield self.table(sites.take(range(first, min(first + step, len(sites)))), which)

    def by_customers(self, sites: Places) -> Iterator[tuple[slice, Floats]]:
        """The table, a few customers at a time."""
        if self.roads:
            yield slice(None), self.table(sites)
            return
        step, embedded = max(1, _PAIRS_AT_ONCE // 8 // len(sites)), self._embed(sites)
        for first in range(0, len(self.customers), step):
            yield slice(first, first + step), self._table(embedded, slice(first, first + step))

    def nearest(self, sites: Places) -> Nearest:
        """Of sites that tie, the first listed is the nearest."""
        if sites not in self._nearest:
            self._nearest[sites] = self._find_nearest(sites)
        return self._nearest[sites]

    def _find_nearest(self, sites: Places) -> Nearest:
        count = len(self.customers)
        if not len(sites):
            return Nearest(np.full(count, -1), np.full(count, np.inf), np.full(count, np.inf))
        if self.roads:
            return self._nearest_in(self.table(sites))
        if len(sites) >= _TREE_FROM:
            return self._nearest_by_tree(sites)
        parts = [self._nearest_in(table) for _, table in self.by_customers(sites)]
        return Nearest(*map(np.concatenate, zip(*parts, strict=True)))

    def _nearest_in(self, table: Floats) -> Nearest:
        least = table.min(axis=0)
        site = (table <= least + self.tie).argmax(axis=0)
        table[site, np.arange(len(site))] = np.inf
        return Nearest(np.where(np.isinf(least), -1, site), least, table.min(axis=0))

    def _nearest_by_tree(self, sites: Places) -> Nearest:
        from scipy.spatial import KDTree

        points, first, copies = np.unique(
            self._embed(sites), return_index=True, return_counts=True, axis=0
        )
        tree, listed = KDTree(points), np.append(first, len(sites))
        threads = count_cores() if len(self._points) >= _THREADS_FROM else 1
        distances, found = tree.query(self._points, 2, workers=threads)
        least, site = distances[:, 0].copy(), first[found[:, 0]]
        second = np.where(copies[found[:, 0]] > 1, least, distances[:, 1])
        tied, neighbours = np.flatnonzero(distances[:, 1] <= least + self.tie), 2
        while len(tied):
            neighbours *= 4
            distances, found = tree.query(self._points[tied], neighbours)
            level = distances <= least[tied, None] + self.tie
            site[tied] = np.where(level, listed[found], len(sites)).min(axis=1)
            tied = tied[level[:, -1]]
        least, second = self._limited(least), self._limited(second)
        return Nearest(np.where(np.isinf(least), -1, site), least, second)
