"""Exact sweeps along a circle or a segment, through open discs.

A new site wins a customer if it stands inside the customer's disc, whose radius is the distance
to the nearest rival. Along a track each disc covers one interval, and the weight is greatest
between some entry and the exit that follows it: at a peak.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import kernel

_TURN = 2 * math.pi


class Discs(NamedTuple):
    x: Floats
    y: Floats
    radius: Floats
    weights: Floats

    def holding(self, point: Floats) -> Ints:
        """The discs that hold a point."""
        return np.flatnonzero((self.x - point[0]) ** 2 + (self.y - point[1]) ** 2 < self.radius**2)

    def take(self, members: Ints) -> "Discs":
        return Discs(*(column[members] for column in self))


@dataclass(frozen=True)
class Track:
    """The disc `members[i]` covers the track from `enter[i]` to `leave[i]`.

    A position is a share of `step` from `origin`, or, if there is a `radius`, an angle about it.
    """

    members: Ints
    enter: Floats
    leave: Floats
    origin: Floats
    step: Floats | None = None
    radius: float = 0.0

    def peaks(self, weights: Floats) -> tuple[Floats, Floats]:
        """The middle of each peak, and the weight of the discs that cover it."""
        events = np.concatenate([self.leave, self.enter])
        runs = np.concatenate([np.argsort(self.leave), np.argsort(self.enter) + len(self.leave)])
        order = runs[np.argsort(events[runs], kind="stable")]  # Merges them, exits first.
        ours = weights[self.members]
        running = np.cumsum(np.concatenate([-ours, ours])[order])
        entering = order >= len(ours)
        tops = np.flatnonzero(entering[:-1] & ~entering[1:])
        first, last = events[order[tops]], events[order[tops + 1]]
        return np.minimum((first + last) / 2, np.nextafter(last, 0.0)), running[tops]

    def covering(self, position: float) -> Ints:
        return self.members[(self.enter <= position) & (position < self.leave)]

    def points(self, positions: Floats) -> Floats:
        if self.step is not None:
            return self.origin + positions[:, None] * self.step
        directions: Floats = np.column_stack([np.cos(positions), np.sin(positions)])
        return self.origin + self.radius * directions

    def inner_point(self, discs: Discs, position: float) -> Floats:
        """A point inside all the discs that cover a position, the track's own circle included."""
        point: Floats = self.points(np.array([position]))[0]
        if self.step is not None:
            return point
        inward = (self.origin - point) / self.radius
        lengths, _ = first_exits(discs.take(self.covering(position)), point, inward[None])
        return np.asarray(point + inward * lengths[0] / 2)


@kernel
def first_exits(discs: Discs, point: Floats, directions: Floats) -> tuple[Floats, Ints]:
    """How far each ray from a `point` inside all the discs goes before it leaves one, and which."""
    lengths, stoppers = np.full(len(directions), np.inf), np.zeros(len(directions), np.int64)
    for disc in range(len(discs.radius)):
        x, y = discs.x[disc] - point[0], discs.y[disc] - point[1]
        apart = math.sqrt(x * x + y * y)
        room = max(discs.radius[disc] - apart, 0.0) * (discs.radius[disc] + apart)
        for ray in range(len(directions)):
            ahead = directions[ray, 0] * x + directions[ray, 1] * y
            if lengths[ray] * (lengths[ray] - 2 * ahead) > room:
                root = math.sqrt(ahead * ahead + room)
                lengths[ray] = ahead + root if ahead >= 0 else room / (root - ahead)
                stoppers[ray] = disc
    return lengths, stoppers


def along_circle(discs: Discs, circle: int) -> Track:
    """The rim of one disc, just inside it."""
    origin, own = np.array([discs.x[circle], discs.y[circle]]), discs.radius[circle]
    x, y = discs.x - origin[0], discs.y - origin[1]
    near = np.flatnonzero(x * x + y * y < (discs.radius + own) ** 2)
    x, y, other = x[near], y[near], discs.radius[near]
    apart = np.hypot(x, y)
    # The half-angle form of the cosine rule keeps its accuracy where circles nearly touch.
    opening = np.maximum(other + own - apart, 0.0) * np.maximum(other - own + apart, 0.0)
    closing = (own + apart + other) * np.maximum(own - other + apart, 0.0)
    spread = np.where(closing == 0, math.pi, 2 * np.arctan2(np.sqrt(opening), np.sqrt(closing)))
    return Track(*_round_intervals(near, np.arctan2(y, x), spread), origin, radius=own)


def as_seen_from(discs: Discs, members: Ints, point: Floats) -> Track:
    """The directions from a `point` in which each of some discs lies."""
    x, y, radius = discs.x[members] - point[0], discs.y[members] - point[1], discs.radius[members]
    apart = np.hypot(x, y)
    tangent = np.sqrt(np.maximum(apart - radius, 0.0) * (apart + radius))
    spread = np.where(apart < radius, math.pi, np.arctan2(radius, tangent))
    return Track(*_round_intervals(members, np.arctan2(y, x), spread), point, radius=1.0)


def _round_intervals(members: Ints, middle: Floats, spread: Floats) -> tuple[Ints, Floats, Floats]:
    """Intervals of angle as intervals from 0 to a full turn. One that wraps round becomes two."""
    enter = np.where(spread >= math.pi, 0.0, (middle - spread) % _TURN)
    leave = enter + 2 * spread
    wraps = leave > _TURN
    members = np.concatenate([members, members[wraps]])
    enter = np.concatenate([enter, np.zeros(wraps.sum())])
    leave = np.concatenate([np.minimum(leave, _TURN), leave[wraps] - _TURN])
    wide = enter < leave
    return members[wide], enter[wide], leave[wide]


def along_segment(discs: Discs, start: Floats, end: Floats) -> Track:
    step = end - start
    length = max(math.hypot(*step), 1e-300)
    x, y = discs.x - start[0], discs.y - start[1]
    aside = np.abs(x * step[1] - y * step[0]) / length
    near = np.flatnonzero(aside < discs.radius)
    ahead = (x[near] * step[0] + y[near] * step[1]) / length
    half = np.sqrt((discs.radius[near] - aside[near]) * (discs.radius[near] + aside[near]))
    enter, leave = np.maximum(ahead - half, 0.0) / length, np.minimum(ahead + half, length) / length
    wide = enter < leave
    return Track(near[wide], enter[wide], leave[wide], start, step)
