"""Choices under Huff's rule, bounded by tangents.

Our share (a + z) / (a + z + t) is concave in the pull z that new sites add. So the tangent at any
level h bounds it; and a site that alone pulls more than h needs only the credit of its own pull.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Array
from outplay.core.jit import lean_kernel
from outplay.core.search import Deadline
from outplay.market._model.proof import STRONGEST

_STEPS = 20


@lean_kernel(fastmath={"reassoc"})
def tangent(pulls: Array, sites: Array, weights: Array, state: Array, credits: Array) -> float:
    """Set the `credits` of `sites`, and give the constant.

    The first three rows of `state` are our pull, theirs and the levels. It has two more to spare.
    """
    ours, theirs, levels, lost, inverse = state[0], state[1], state[2], state[3], state[4]
    constant = 0.0
    for i in range(len(weights)):
        inverse[i] = 1 / (ours[i] + theirs[i] + levels[i])
        lost[i] = weights[i] * (theirs[i] * inverse[i])
        constant += weights[i] - lost[i] * (1 + levels[i] * inverse[i])
    for place in range(len(sites)):
        pull, credit = pulls[sites[place]], 0.0
        for i in range(len(weights)):
            beyond = max(pull[i] - levels[i], 0.0) / (ours[i] + theirs[i] + pull[i])
            credit += lost[i] * (min(pull[i], levels[i]) * inverse[i] + beyond)
        credits[place] = credit
    return constant


class Sharing(NamedTuple):
    """`pulls[site, customer]` are in units of the pull of all the sites that they compete with."""

    opened: list[int]
    names: Array
    left: int
    need: float
    pulls: Array
    weights: Array

    def value(self, places: Array) -> float:
        pull = self.pulls[[*self.opened, *self.names[places]]].sum(axis=0)
        return float((self.weights * (pull / (1 + pull))).sum())

    def gains(self) -> Array:
        return self.bounds(np.empty(0))[0][1]

    def bounds(self, hint: Array) -> list[tuple[float, Array]]:
        state, credits = np.zeros((5, len(self.weights))), np.empty(len(self.names))
        state[0], state[1] = self.pulls[self.opened].sum(axis=0), 1
        if len(hint) == len(self.names):
            pulls, parts = self.pulls[self.names[hint > 1e-3]], np.minimum(hint[hint > 1e-3], 2)
            state[2] = 4 * (1 + state[0])
            for _ in range(4):
                state[2] = np.einsum("s,sc->c", parts, np.minimum(pulls, state[2]))
        return [(tangent(self.pulls, self.names, self.weights, state, credits), credits)]

    def propose(self, deadline: Deadline) -> tuple[Array, Array]:
        """How far each site is open, by the Frank-Wolfe method."""
        parts, best, least = np.zeros(len(self.names)), np.zeros(len(self.names)), np.inf
        for step in range(_STEPS):
            ((constant, credits),) = self.bounds(parts)
            leaders = np.argsort(credits)[-self.left :]
            if (bound := constant + credits[leaders].sum()) < least:
                best, least = parts.copy(), bound
            parts *= step / (step + 2)
            parts[leaders] += 2 / (step + 2)
            if least < self.need or deadline.over:
                break
        return best, parts

    def part(self, kept: Array, opened: int | None = None) -> "Sharing":
        extra = [] if opened is None else [int(self.names[opened])]
        return self._replace(
            opened=self.opened + extra, names=self.names[kept], left=self.left - len(extra)
        )


def sharing(pulls: Array, present: Array, weights: Array, count: int, goal: float) -> Sharing:
    """The choices of `count` sites, which must take `goal` from the pulls `present`."""
    relative = pulls / np.maximum(np.maximum(present, 1e-305), pulls / STRONGEST)
    return Sharing([], np.arange(len(pulls)), count, goal, relative, weights)
