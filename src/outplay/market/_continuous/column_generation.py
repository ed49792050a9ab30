"""The best few points anywhere in the plane.

Every useful point lies in a face of the discs' arrangement that is a peak of some sweep, so
this is maximum capture with the faces as candidates. They are too many to list blindly. Multipliers
on the customers (see `lagrangian`) are therefore tuned on the points known so far, and the best
point under those multipliers both bounds the problem and joins them (column generation). If a gap
remains, only a face whose sum of multipliers is near the best can be in a better answer: those are
listed, and the best choice among them is the optimum.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.search import Deadline
from outplay.market._continuous.maximum_overlap import Plane, best_point
from outplay.market._continuous.quadtree import quarter, whole_square
from outplay.market._continuous.sweep import Track, along_circle, along_segment
from outplay.market._discrete.lagrangian import Coverage, Members, coverage_of_sets, restrict
from outplay.market._discrete.linear_relaxation import central_multipliers
from outplay.market._discrete.maximal_covering import best_sites
from outplay.market._model.rules import TOLERANCE, margin_of, quantised, quantum_of, tighten

_STALLED_ROUNDS = 5
_FEW_DISCS = 300
_FACE_ENTRIES = 60_000_000
_FILTER_RIMS = 4_000_000
_FILTER_DEPTH = 24


class BestPoints(NamedTuple):
    """For several points, no one point collects more than `top` of the discs' `multipliers`."""

    points: list[Floats]
    value: float
    upper: float
    multipliers: Floats | None = None
    top: float = 0.0


def best_points(
    plane: Plane, count: int, deadline: Deadline, report: Callable[[float, float], None]
) -> BestPoints:
    """The `count` points that together win most."""
    if count == 1:
        point, value, upper = best_point(plane, plane.discs.weights, deadline, report)
        return BestPoints([point], value, upper)
    return _Points(plane, count, deadline, report).solve()


class _Points:
    def __init__(
        self, plane: Plane, count: int, deadline: Deadline, report: Callable[[float, float], None]
    ) -> None:
        self.plane, self.count, self.deadline, self.report = plane, count, deadline, report
        self.weights = plane.discs.weights
        self.margin, self.quantum = margin_of(self.weights), quantum_of(self.weights)
        self.known: dict[bytes, Floats] = {}  # Each point, under the discs that hold it.
        self.best: list[Floats] = []
        self.value, self.bound = 0.0, float(self.weights.sum())
        self.multipliers, self.top = np.zeros(len(self.weights)), 0.0

    @property
    def _unsettled(self) -> bool:
        return self.bound > self.value + self.margin and not self.deadline.over

    def solve(self) -> BestPoints:
        self._try_multipliers(self.weights)
        patience = 1 if len(self.weights) <= _FEW_DISCS else _STALLED_ROUNDS
        stalled = 0
        while self._unsettled and stalled < patience:
            gap = self.bound - self.value
            self._try_multipliers((self._tuned_multipliers() + self.multipliers) / 2)
            stalled = stalled + 1 if self.bound - self.value > 0.95 * gap else 0
        if self._unsettled:
            self._close_gap()
        points = (self.best + [self.plane.any_point()] * self.count)[: self.count]
        upper = tighten(self.bound, self.value, self.weights)
        return BestPoints(points, self.value, upper, self.multipliers, self.top)

    def _try_multipliers(self, multipliers: Floats) -> None:
        """Take a bound from these, and learn the points that are best in turn under them."""
        multipliers = quantised(multipliers, self.quantum)
        left = multipliers.copy()
        for turn in range(self.count):
            best = best_point(self.plane, left, self.deadline)
            top = best.upper + TOLERANCE * float(multipliers.sum())
            top = math.ceil(top / self.quantum) * self.quantum
            bound = float((self.weights - multipliers).sum()) + self.count * top
            if turn == 0 and (bound < self.bound or not self.top):
                self.bound, self.multipliers, self.top = min(bound, self.bound), multipliers, top
            left[self._learn(best.point)] = 0.0
            if self.deadline.over or not left.any():
                break
        self._choose(self._coverage(), list(self.known.values()).__getitem__)
        self.report(self.value, self.bound)

    def _learn(self, point: Floats) -> Ints:
        members = self.plane.discs.holding(point)
        self.known.setdefault(members.astype(np.uint32).tobytes(), point)
        return members

    def _coverage(self) -> Coverage:
        return coverage_of_sets([np.frombuffer(key, np.uint32) for key in self.known], self.weights)

    def _choose(self, coverage: Coverage, point_of: Callable[[int], Floats]) -> float:
        """Take the best of a coverage's sites if their points win more. Gives its bound."""
        choice = best_sites(coverage, self.count, self.deadline)
        points = [point_of(site) for site in choice.sites]
        held = [self.plane.discs.holding(point) for point in points]
        value = float(self.weights[np.unique(np.concatenate([np.empty(0, int), *held]))].sum())
        if value > self.value:
            self.best, self.value = points, value
        return choice.upper

    def _tuned_multipliers(self) -> Floats:
        """The multipliers that would make the bound least if the known points were all."""
        whole, nobody = self._coverage(), np.zeros(len(self.weights), np.bool_)
        coverage, group = restrict(whole, np.arange(whole.sites), nobody)
        shares = central_multipliers(coverage, self.count, self.deadline) / coverage.weights
        return np.asarray(self.weights * np.append(shares, 1.0)[group])

    def _close_gap(self) -> None:
        others = float((self.weights - self.multipliers).sum()) + (self.count - 1) * self.top
        floor = self.value + self.margin - others
        faces: dict[bytes, tuple[Callable[[], Track], float]] = {}
        entries = 0
        for make_track, on_edge in self._tracks(floor):
            track = make_track()
            for position, members in self._faces(track, floor, on_edge):
                key = members.tobytes()
                entries += len(members) * (key not in faces)
                faces.setdefault(key, (make_track, position))
                if entries > _FACE_ENTRIES or self.deadline.over:
                    return
            if self.deadline.over:
                return
        places = list(faces.values())

        def point_of(face: int) -> Floats:
            make_track, position = places[face]
            return make_track().inner_point(self.plane.discs, position)

        sets = [np.frombuffer(key, np.uint32) for key in faces]
        upper = self._choose(coverage_of_sets(sets, self.weights), point_of)
        self.bound = min(self.bound, upper)

    def _tracks(self, floor: float) -> Iterator[tuple[Callable[[], Track], bool]]:
        """The edges, and the rims that may pass a point whose multipliers sum past `floor`."""
        discs, allowed = self.plane.discs, self.plane.allowed
        for edge in () if allowed is None else allowed.edges:
            yield partial(along_segment, discs, *edge), True
        for rim in _rims_above(self.plane, self.multipliers, floor, self.deadline):
            yield partial(along_circle, discs, rim), False

    def _faces(self, track: Track, floor: float, on_edge: bool) -> Iterator[tuple[float, Members]]:
        positions, sums = track.peaks(self.multipliers)
        positions = positions[sums > floor]
        if not on_edge:
            positions = positions[self.plane.permits(track.points(positions))]
        for position in positions:
            yield position, np.sort(track.covering(position)).astype(np.uint32)


def _rims_above(plane: Plane, multipliers: Floats, floor: float, deadline: Deadline) -> Ints:
    """The discs whose rims cross a square in which the `multipliers` may sum past `floor`."""
    discs = plane.discs._replace(weights=multipliers)
    centres = np.column_stack([discs.x, discs.y])
    reach = discs.radius[:, None]
    squares = whole_square(discs, (centres - reach).min(axis=0), (centres + reach).max(axis=0))
    rims = np.arange(len(multipliers))
    for _ in range(_FILTER_DEPTH):
        load = (squares.end - squares.first).sum() + 20 * len(squares.first)
        if load > min(_FILTER_RIMS, len(rims) * len(multipliers)) or deadline.over:
            break
        squares = quarter(discs, squares, floor)
        rims = np.flatnonzero(np.bincount(squares.rims[: squares.end.max(initial=0)]))
    return rims
