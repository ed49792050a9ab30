"""The best single point: the heaviest overlap of the customers' discs.

Squares are quartered until their bound is no more than the best point found. A square that is
still alive when tiny is settled exactly, by a sweep along each rim and each edge of the allowed
area that crosses it: the best region is convex, so it either meets such an edge or is bounded
by such a rim. Every disc of a rival's customers passes by that rival, where no square is small
enough; there, the weight that any one direction can see bounds a whole neighbourhood.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from outplay.core.arrays import Flags, Floats
from outplay.core.search import Deadline
from outplay.market._continuous.quadtree import Squares, quarter, whole_square
from outplay.market._continuous.region import Allowed
from outplay.market._continuous.sweep import Discs, Track, along_circle, along_segment, as_seen_from
from outplay.market._model.rules import margin_of, tighten

_TINY = 1e-5
_DISCS_A_SQUARE = 4  # To quarter a square takes as long as to sweep past so many discs.
_BATCH_RIMS = 2_000_000
_BATCH_SQUARES = 5_000


@dataclass(frozen=True)
class Plane:
    """Where a free site may stand, and what it can win."""

    discs: Discs
    rivals: Floats
    allowed: Allowed | None
    tie: float

    @cached_property
    def rival_index(self) -> KDTree:
        return KDTree(self.rivals)

    def permits(self, points: Floats) -> Flags:
        return (
            np.ones(len(points), np.bool_) if self.allowed is None else self.allowed.holds(points)
        )

    def any_point(self) -> Floats:
        if self.allowed is not None:
            return np.array(self.allowed.area.point_on_surface().coords[0][:2])
        if not len(self.discs.weights):
            return np.array(self.rivals[0]) if len(self.rivals) else np.zeros(2)
        heaviest = self.discs.weights.argmax()
        return np.array([self.discs.x[heaviest], self.discs.y[heaviest]])


class BestPoint(NamedTuple):
    point: Floats
    value: float
    upper: float


def best_point(
    plane: Plane,
    weights: Floats,
    deadline: Deadline,
    report: Callable[[float, float], None] | None = None,
) -> BestPoint:
    """The point that wins most when the plane's discs have these `weights`."""
    discs = plane.discs._replace(weights=weights).take(np.flatnonzero(weights > 0))
    if not len(discs.weights):
        return BestPoint(plane.any_point(), 0.0, 0.0)
    return _Overlap(plane, discs, deadline).solve(report)


def _first_square(plane: Plane, discs: Discs) -> Squares:
    """A square that holds a best point. With no allowed area, the discs' centres span one."""
    if plane.allowed is not None:
        return whole_square(discs, *np.reshape(plane.allowed.area.bounds, (2, 2)))
    centres = np.column_stack([discs.x, discs.y])
    return whole_square(discs, centres.min(axis=0), centres.max(axis=0))


class _Overlap:
    def __init__(self, plane: Plane, discs: Discs, deadline: Deadline) -> None:
        self.plane, self.discs, self.deadline = plane, discs, deadline
        self.margin = margin_of(discs.weights)
        self.point, self.value = plane.any_point(), 0.0
        self.unsettled = 0.0  # The most that may be won where the search could not finish.
        self.put_off = np.zeros(len(discs.weights))  # By rim: work done in place of its sweep.
        self.swept_rims: set[int] = set()
        self.swept_edges: set[int] = set()
        self.clearance = np.full(len(plane.rivals), -1.0)
        self.beside = np.full(len(plane.rivals), math.inf)
        self._offer(self.point)

    @property
    def target(self) -> float:
        return self.value + self.margin

    def solve(self, report: Callable[[float, float], None] | None) -> BestPoint:
        waiting = [_first_square(self.plane, self.discs)]
        while waiting and not self.deadline.over:
            squares = waiting.pop()
            squares = quarter(self.discs, squares.take(squares.bound > self.target), self.target)
            waiting += _batches(self._thin_out(squares))
            if report:
                report(self.value, self._upper(waiting))
        return BestPoint(self.point, self.value, self._upper(waiting))

    def _upper(self, waiting: list[Squares]) -> float:
        bound = max([self.unsettled, *(float(squares.bound.max()) for squares in waiting)])
        return tighten(bound, self.value, self.discs.weights)

    def _offer(self, point: Floats) -> None:
        value = float(self.discs.weights[self.discs.holding(point)].sum())
        if value > self.value:
            self.point, self.value = point, value

    def _thin_out(self, squares: Squares) -> Squares:
        """Try the centres, and keep only the squares that need to be quartered again."""
        samples = np.where(self.plane.permits(squares.centres), squares.sample, 0.0)
        if samples.max(initial=0.0) > self.target:
            self._offer(squares.centres[samples.argmax()])
        squares = squares.take(squares.bound > self.target)
        if self.plane.allowed is not None:
            squares = squares.take(self.plane.allowed.meets(squares.centres, squares.half))
        squares = squares.take(~self._beaten_beside_rivals(squares))
        tiny = self._worth_sweeping(squares)
        for square in np.flatnonzero(tiny)[np.argsort(-squares.bound[tiny], kind="stable")]:
            self._settle(squares, square)
        return squares.take(~tiny & (squares.bound > self.target))

    def _worth_sweeping(self, squares: Squares) -> Flags:
        """Each rim costs a sweep, so the more of them cross a square, the smaller it must be."""
        rims = squares.end - squares.first
        tiny: Flags = (rims == 0) | (squares.half < self.plane.tie)
        radii = self.discs.radius[squares.rims[squares.first[~tiny]]]
        small = np.flatnonzero(~tiny)[squares.half * rims[~tiny] ** 2 < _TINY * radii]
        tiny[small] = self._sweeps_are_due(squares.take(small))
        return tiny

    def _sweeps_are_due(self, small: Squares) -> Flags:
        """For each square: whether quartering along its rims has cost as much as sweeping them.

        Rims that crowd towards a rival part after a few more quarterings. Rims that touch never do.
        """
        counts = small.end - small.first
        ends = counts.cumsum()
        rims = small.rims[np.arange(counts.sum()) + np.repeat(small.end - ends, counts)]
        np.add.at(self.put_off, rims, np.repeat(1 + _DISCS_A_SQUARE / counts, counts))
        waited = np.add.reduceat(self.put_off[rims], ends - counts)
        return np.asarray(waited >= counts * len(self.discs.weights))

    def _beaten_beside_rivals(self, squares: Squares) -> Flags:
        if not len(self.plane.rivals):
            return np.zeros(len(squares.centres), np.bool_)
        apart, rivals = self.plane.rival_index.query(squares.centres, 2)
        corner, nearest = squares.half * math.sqrt(2), rivals[:, 0]
        alone = (apart[:, 0] <= corner) & (apart[:, 1] > 4 * corner)
        for rival in np.unique(nearest[alone & (self.clearance[nearest] < 0)]):
            if not self.deadline.over:
                self._look_round(rival)
        inside = apart[:, 0] + corner < self.clearance[nearest]
        return np.asarray(inside & (self.beside[nearest] <= self.target))

    def _look_round(self, rival: int) -> None:
        """Find how far from a rival only its own customers can be won, and the most of them."""
        discs, origin = self.discs, self.plane.rivals[rival]
        gaps = np.hypot(discs.x - origin[0], discs.y - origin[1]) - discs.radius
        passing = gaps <= 8 * self.plane.tie + 1e-12 * discs.radius
        self.clearance[rival] = gaps[~passing].min(initial=math.inf)
        view = as_seen_from(discs, np.flatnonzero(passing), origin)
        angles, values = view.peaks(discs.weights)
        self.beside[rival] = values.max(initial=0.0)
        if self.beside[rival] > self.target:
            direction = view.points(angles)[values.argmax()] - origin
            reach = 2 * discs.radius[passing].max()
            self._sweep(along_segment(discs, origin, origin + reach * direction))

    def _settle(self, squares: Squares, square: int) -> None:
        allowed, bound = self.plane.allowed, float(squares.bound[square])
        rims = squares.rims[squares.first[square] : squares.end[square]].tolist()
        edges = allowed.edges_in(squares.centres[square], squares.half).tolist() if allowed else []
        for number, is_edge in [*((edge, True) for edge in edges), *((rim, False) for rim in rims)]:
            swept = self.swept_edges if is_edge else self.swept_rims
            if bound <= self.target or number in swept:
                continue
            if self.deadline.over:
                self.unsettled = max(self.unsettled, bound)
                return
            swept.add(number)
            if allowed is not None and is_edge:
                self._sweep(along_segment(self.discs, *allowed.edges[number]), on_edge=True)
            else:
                self._sweep(along_circle(self.discs, number))

    def _sweep(self, track: Track, *, on_edge: bool = False) -> None:
        positions, values = track.peaks(self.discs.weights)
        if not on_edge:
            values = np.where(self.plane.permits(track.points(positions)), values, 0.0)
        if values.max(initial=0.0) > self.target:
            point = track.inner_point(self.discs, positions[values.argmax()])
            self.unsettled = max(self.unsettled, float(values.max()))
            if on_edge or self.plane.permits(point[None])[0]:
                self._offer(point)


def _batches(squares: Squares) -> list[Squares]:
    """The squares in batches that are quick to quarter, the most promising last."""
    order = np.argsort(squares.bound, kind="stable")
    load = (squares.end - squares.first)[order] + _BATCH_RIMS // _BATCH_SQUARES
    batch = np.cumsum(load) // _BATCH_RIMS
    parts = np.split(order, np.flatnonzero(np.diff(batch)) + 1)
    return [squares.take(part) for part in parts if len(part)]
