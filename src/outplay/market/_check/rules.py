"""A saved market and its rules, written afresh for the checker: nothing here comes from a search.

Degrees become points of the WGS 84 ellipsoid, which the searches only approximate. So a contest
can be too close to call, and a count is a range: the weight surely won, and that possibly won.
"""

from typing import NamedTuple

import numpy as np
from pyproj import Transformer
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from outplay.core.arrays import Array
from outplay.files.document import Document
from outplay.market._check.saved import Group, Problem

_EARTH = 6.371e6
_PAIRS_AT_ONCE = 1_000_000


class Sites(NamedTuple):
    """`where` holds each site's point, or its row of distances."""

    ids: list[str]
    where: Array
    attractiveness: Array

    def take(self, which: list[int]) -> "Sites":
        return Sites([self.ids[i] for i in which], self.where[which], self.attractiveness[which])


def join(*groups: Sites) -> Sites:
    where = np.concatenate([group.where for group in groups])
    attractiveness = np.concatenate([group.attractiveness for group in groups])
    return Sites([name for group in groups for name in group.ids], where, attractiveness)


class SavedMarket:
    def __init__(self, document: Document, problem: Problem) -> None:
        self.document, self.lonlat, self.decay = document, problem.lonlat, problem.decay
        self.least = problem.min_distance
        self.weights: Array = np.array(problem.customers.weights)
        if not len(self.weights):
            document.fail("there are no customers")
        self.whole = self.decay is None and not (self.weights % 1).any()
        if self.whole and self.weights.sum() >= 2**52:  # Doubles would round their sums.
            self.weights = np.array([int(weight) for weight in self.weights], object)
        self.total = self.weights.sum(keepdims=True).item()
        self.roads: dict[str, Array] | None = None
        self.globe, self.tie = False, 0.0
        if problem.distances is not None:
            names = problem.distances.sites
            shape = (len(names), len(self.weights))
            rows = document.array(problem.distances.rows, shape, "the table of distances")
            self.roads = dict(zip(names, rows, strict=True))
        else:
            self.globe = self.lonlat
            self.points = self.embed(self.points_of(problem.customers))
            self.tie = 2.0**-46 * (_EARTH if self.globe else np.abs(self.points).max())

    def points_of(self, group: Group) -> Array:
        shape = (len(group.weights), 2)
        return np.asarray(self.document.array(group.points or [], shape, "a list of points"))

    def embed(self, coordinates: Array) -> Array:
        if not self.globe:
            return coordinates
        if (np.abs(coordinates) > (360, 90)).any():
            self.document.fail("a longitude or latitude is out of range")
        to_space = Transformer.from_pipeline("+proj=cart +ellps=WGS84")
        east, north = coordinates.T.tolist()
        return np.column_stack(to_space.transform(east, north, [0.0] * len(east)))

    def sites(self, group: Group | None) -> Sites:
        """A group of the problem, which may be absent."""
        if group is None or not group.ids:
            width = len(self.weights) if self.roads is not None else 2 + self.globe
            return Sites([], np.empty((0, width)), np.empty(0))
        ids = group.ids
        attractiveness = self.document.array(group.weights, (len(ids),), "a list of weights")
        if self.roads is None:
            return Sites(ids, self.embed(self.points_of(group)), attractiveness)
        if not self.roads.keys() >= set(ids):
            self.document.fail("a site is not in the table of distances")
        return Sites(ids, np.array([self.roads[name] for name in ids]), attractiveness)

    def distances(self, sites: Sites, customers: slice = slice(None)) -> Array:
        if self.roads is not None:
            return sites.where[:, customers]
        return np.asarray(cdist(sites.where, self.points[customers]))

    def nearest(self, sites: Sites) -> Array:
        if self.roads is not None or not sites.ids:
            return np.asarray(self.distances(sites).min(axis=0, initial=np.inf))
        return np.asarray(KDTree(sites.where).query(self.points)[0])

    def beats(self, distance: Array, incumbent: Array, *, surely: bool) -> Array:
        """Whether a newcomer surely (or else possibly) takes the customer."""
        doubt = self.tie / 2
        if self.globe:
            doubt = doubt + 0.005 * np.minimum(distance, 2 * _EARTH) ** 2 / _EARTH
        beaten = distance + self.tie + (doubt if surely else -doubt) < incumbent
        return np.asarray(beaten & (distance != incumbent))

    def held(self, rivals: Sites, ours: Sites, answer: Sites | None = None) -> tuple[float, float]:
        """The least and the most that `ours` hold, having come after the `rivals`."""
        if self.decay is not None:
            won = self.huff_weights(join(rivals, ours))[len(rivals.ids) :].sum()
            return won - self.huff_doubt, won + self.huff_doubt
        our, their = self.nearest(ours), self.nearest(rivals)
        later = np.full(len(our), np.inf) if answer is None else self.nearest(answer)
        least, most = (
            self.weights[
                self.beats(our, their, surely=sure) & ~self.beats(later, our, surely=not sure)
            ].sum()
            for sure in (True, False)
        )
        return least, most

    def pulls(self, sites: Sites, customers: slice = slice(None)) -> Array:
        distances = self.distances(sites, customers)
        if self.globe:
            distances = 2 * _EARTH * np.arcsin(np.minimum(distances / (2 * _EARTH), 1))
        return np.asarray(
            sites.attractiveness[:, None] / np.maximum(distances, self.least) ** self.decay
        )

    def huff_weights(self, sites: Sites) -> Array:
        won, step = np.zeros(len(sites.ids)), _PAIRS_AT_ONCE // (len(sites.ids) + 1) + 1
        for first in range(0, len(self.weights), step):
            pulls = self.pulls(sites, slice(first, first + step))
            won += (pulls / pulls.sum(axis=0) * self.weights[first : first + step]).sum(axis=1)
        return won

    @property
    def huff_doubt(self) -> float:
        """How far a sum under Huff's rule may be from the search's, on another globe."""
        span = np.ptp(self.points, axis=0).max() / _EARTH if self.globe else 0.0
        return float(self.total * (1e-9 + 1e-7 * self.globe + 0.005 * span**2 * (self.decay or 0)))
