"""A saved market and its rules, written afresh for the checker: nothing comes from a search."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from outplay.core.arrays import Array
from outplay.files.document import Document
from outplay.files.packing import unpack
from outplay.market._check.saved import Group, Problem
from outplay.market._check.sphere import Sphere
from outplay.market._model.huff import MOST_EXPONENT, MOST_POWER
from outplay.market._model.proof import PROVED_WITHIN
from outplay.market._model.rules import TIE

_PAIRS_AT_ONCE = 1_000_000


class Sites(NamedTuple):
    """`where` holds each site's point, or its row in the table of distances."""

    ids: list[str]
    where: Array
    sizes: Array

    def take(self, which: list[int] | Array) -> "Sites":
        return Sites([self.ids[i] for i in which], self.where[which], self.sizes[which])


def join(*groups: Sites) -> Sites:
    where = np.concatenate([group.where for group in groups])
    sizes = np.concatenate([group.sizes for group in groups])
    return Sites([name for group in groups for name in group.ids], where, sizes)


class SavedMarket:
    """Distances are those that decide who is nearest: on the sphere, chords."""

    def __init__(self, document: Document, problem: Problem) -> None:
        self.document, self.problem, self.huff = document, problem, problem.decay is not None
        self.weights: Array = np.array(problem.customers.weights)
        if not len(self.weights):
            document.fail("there are no customers")
        if problem.decay_kind == "power" and (problem.decay or 0) > MOST_POWER:
            document.fail(f"the power of distance is past {MOST_POWER}")
        self.whole = not self.huff and not (self.weights % 1).any()
        self.total = self.weigh(self.weights >= 0)
        self.slack = 0 if self.whole else PROVED_WITHIN * self.total
        self.roads: Array | None = None
        self.sphere: Sphere | None = None
        self.tie, self.limit = 0.0, np.inf if problem.max_distance is None else problem.max_distance
        if problem.distances is not None:
            shape = (len(problem.distances.sites), len(self.weights))
            rows = self._table(problem.distances.rows, shape, "the table of distances")
            self.roads = np.where(np.isnan(rows), np.inf, rows)
            if (self.roads < 0).any():
                document.fail("a distance is negative")
        else:
            coordinates = self.points_of(problem.customers)
            self.sphere = Sphere(self._degrees(coordinates)) if problem.lonlat else None
            self.points = self.embed(coordinates)
            self.tie = TIE * (self.sphere.radius if self.sphere else np.abs(self.points).max())
        if self.sphere and self.limit < np.inf:
            self.limit = self.sphere.chord(self.limit)
        self.limit += self.tie
        self.rivals, self.own = self.sites(problem.rivals), self.sites(problem.own)

    def weigh(self, customers: Array) -> float:
        """The weight of some customers: an integer of any size, if weights are whole."""
        weights = self.weights[customers]
        if self.whole and weights.sum() >= 2**52:
            return sum(map(int, weights.tolist()))
        return int(weights.sum()) if self.whole else float(weights.sum())

    def points_of(self, group: Group) -> Array:
        points = self._table(group.points or [], (len(group.weights), 2), "a list of points")
        if not (np.abs(points) <= 1e16).all():
            self.document.fail("a coordinate is out of range")
        return points

    def _table(self, rows: Sequence[Any], shape: tuple[int, int], what: str) -> Array:
        if not isinstance(rows, str):
            return np.asarray(self.document.array(rows, shape, what))
        numbers = unpack(rows, np.float64, f"{self.document.name}, {what}", shape[0] * shape[1])
        if len(numbers) != shape[0] * shape[1]:
            self.document.fail(f"{what} has too few numbers")
        return numbers.reshape(shape)

    def _degrees(self, coordinates: Array) -> Array:
        if (np.abs(coordinates) > (360, 90)).any():
            self.document.fail("a longitude or latitude is out of range")
        return coordinates

    def embed(self, coordinates: Array) -> Array:
        return self.sphere.embed(self._degrees(coordinates)) if self.sphere else coordinates

    def sites(self, group: Group | None) -> Sites:
        """A group of the problem, which may be absent."""
        table = self.problem.distances
        if group is None or not group.ids:
            return Sites([], np.empty(0, int) if table else self.points[:0], np.empty(0))
        sizes = self.document.array(group.weights, (len(group.ids),), "a list of weights")
        if self.huff and sizes.min() < 1e-15:
            self.document.fail("a site has no size")
        if table is None:
            return Sites(group.ids, self.embed(self.points_of(group)), sizes)
        rows, names = {name: row for row, name in enumerate(table.sites)}, group.table_ids
        if len(names or group.ids) != len(sizes) or not rows.keys() >= set(names or group.ids):
            self.document.fail("a site is not in the table of distances")
        return Sites(group.ids, np.array([rows[name] for name in names or group.ids]), sizes)

    def distances(self, sites: Sites, customers: slice = slice(None)) -> Array:
        if self.roads is not None:
            return self._limited(self.roads[sites.where, customers])
        return self._limited(cdist(sites.where, self.points[customers]))

    def _limited(self, distances: Array) -> Array:
        if self.limit < np.inf:
            distances[distances > self.limit] = np.inf
        return distances

    def _parts(self, sites: Sites) -> Iterator[slice]:
        """The customers, as many at a time as have a small table of distances to `sites`."""
        step = _PAIRS_AT_ONCE // (len(sites.ids) + 1) + 1
        return (slice(first, first + step) for first in range(0, len(self.weights), step))

    def nearest(self, sites: Sites) -> Array:
        if self.roads is not None or not sites.ids:
            return np.asarray(self.distances(sites).min(axis=0, initial=np.inf))
        return self._limited(KDTree(sites.where).query(self.points)[0])

    def beats(self, distance: Array, incumbent: Array) -> Array:
        """Whether a newcomer takes the customer."""
        return np.asarray(distance < incumbent - self.tie)

    def pulls(self, sites: Sites, anchors: int) -> Array:
        """An exponential decay counts from the nearest of the first `anchors` sites, or of all."""
        pulls = np.empty((len(sites.ids), len(self.weights)))
        for part in self._parts(sites):
            pulls[:, part] = self._pulls(sites, anchors, part)
        return pulls

    def _pulls(self, sites: Sites, anchors: int, customers: slice) -> Array:
        problem, distances = self.problem, self.distances(sites, customers)
        reached = distances < np.inf
        distances = self.sphere.arcs(distances) if self.sphere else distances
        distances = np.maximum(np.where(reached, distances, 1e30), problem.min_distance)
        sizes, decay = sites.sizes[:, None] ** problem.size_power * reached, problem.decay or 0
        if problem.decay_kind == "power":
            return np.asarray(sizes / np.maximum(distances, 1e-9) ** decay)
        start = distances[:anchors].min(axis=0, initial=1e30)
        start = np.where(start < 1e30, start, distances.min(axis=0, initial=1e30))
        exponents = np.clip(decay * (start - distances), -MOST_EXPONENT, MOST_EXPONENT)
        return np.asarray(sizes * np.exp(exponents))

    def held(self, ours: Sites, answer: Sites | None = None) -> float:
        """What `ours` hold, having come after the rivals and before their `answer`."""
        groups = [self.rivals, ours, answer or self.sites(None)]
        if self.huff:
            return float(self.by_site(*groups)[len(self.rivals.ids) :][: len(ours.ids)].sum())
        their, our, later = map(self.nearest, groups)
        return self.weigh(self.beats(our, their) & ~self.beats(later, our))

    def by_site(self, *groups: Sites) -> Array:
        """The weight of each site, once the `groups` have opened in turn."""
        sites = join(*groups)
        if self.huff:
            won = np.zeros(len(sites.ids))
            for part in self._parts(sites):
                pulls = self._pulls(sites, 0, part)
                won += pulls / np.maximum(pulls.sum(axis=0), 1e-305) @ self.weights[part]
            return won
        holder, held, start = np.full(len(self.weights), -1), np.full(len(self.weights), np.inf), 0
        for group in (group for group in groups if group.ids):
            least = self.nearest(group)
            wins = self.beats(least, held)
            holder[wins], held[wins] = start + self._first_within(group, least)[wins], least[wins]
            start += len(group.ids)
        if self.whole and self.total >= 2**52:
            return np.array([self.weigh(holder == site) for site in range(start)], object)
        return np.bincount(holder + 1, self.weights, start + 1)[1:]

    def _first_within(self, sites: Sites, least: Array) -> Array:
        """For each customer, the first of the sites that tie with the `least` distance."""
        if self.roads is not None:
            return np.asarray((self.distances(sites) <= least).argmax(axis=0))
        distances, found = KDTree(sites.where).query(self.points, 2)
        first = found[:, 0]
        for customer in np.flatnonzero((distances[:, 1] <= least + self.tie) & (least < np.inf)):
            tied = self.distances(sites, slice(customer, customer + 1))
            first[customer] = (tied <= least[customer] + self.tie).argmax()
        return np.asarray(first)
