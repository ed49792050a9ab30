"""Huff's rule: a customer splits its custom in proportion to attractiveness / distance^decay.

For a reply, count each candidate's pull in units of all that already pulls the customer. With
a total new pull z, the share taken is g(z) = z / (1 + z), which is concave. So for any level h
the tangent at h bounds it, and a single site that pulls more than h needs no more credit than
g of its own pull. That makes the bound a sum over sites, whose best choice is the largest few.
The levels are tuned by the Frank-Wolfe method, and branch and bound does the rest.
"""

import heapq
import math
from collections.abc import Callable
from itertools import count as counter
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import kernel
from outplay.core.search import Deadline
from outplay.market._discrete.interchange import interchange
from outplay.market._discrete.maximal_covering import Selection
from outplay.market._model.rules import TOLERANCE, leading

_ROOT_STEPS = 40
_NODE_STEPS = 8
_OPEN_NODES = 200_000


@kernel(fastmath={"reassoc"})
def credit(
    pulls: Floats, sites: Ints, weights: Floats, base: Floats, levels: Floats, credits: Floats
) -> float:
    """Set each of the `sites`' credit, and give the constant that completes the bound.

    `base` is the pull of the sites that are already open, and `levels` lie on top of it. With
    levels of 0, the constant is what the open sites win, and the credits are the sites' gains.
    """
    slopes, at_zero = np.empty(len(weights)), np.empty(len(weights))
    constant = 0.0
    for customer in range(len(weights)):
        left = 1 / (1 + base[customer] + levels[customer])
        slopes[customer] = weights[customer] * left * left
        at_zero[customer] = weights[customer] * left + slopes[customer] * levels[customer]
        constant += weights[customer] - at_zero[customer]
    for place, site in enumerate(sites):
        total = 0.0
        for customer in range(len(weights)):
            pull = pulls[site, customer]
            alone = at_zero[customer] - weights[customer] / (1 + base[customer] + pull)
            total += alone if pull > levels[customer] else slopes[customer] * pull
        credits[place] = total
    return constant


class _Node(NamedTuple):
    """`opened` are open, and the rest come from `free`, which are open in part by `shares`."""

    bound: float
    opened: tuple[int, ...]
    free: Ints
    shares: Floats


def best_pulls(
    pulls: Floats,
    weights: Floats,
    count: int,
    deadline: Deadline,
    report: Callable[[float, float], None] | None,
) -> Selection:
    """The `count` sites that take most of `weights`, given `pulls[site, customer]`."""
    return _Huff(pulls, weights, count, deadline).solve(report)


class _Huff:
    def __init__(self, pulls: Floats, weights: Floats, count: int, deadline: Deadline) -> None:
        self.pulls, self.weights, self.count, self.deadline = pulls, weights, count, deadline
        self.margin = TOLERANCE * float(weights.sum())
        self.sites = np.arange(len(pulls))
        self.best: tuple[int, ...] = ()
        self.value = -math.inf

    def solve(self, report: Callable[[float, float], None] | None) -> Selection:
        start = interchange(
            self._swap, np.full(self.count, -1), 4 * self.pulls.size, len(self.pulls), self.deadline
        )
        self._offer(tuple(start.tolist()))
        shares = np.isin(self.sites, start).astype(float)
        order = counter()
        root = self._tighten(_Node(float(self.weights.sum()), (), self.sites, shares), _ROOT_STEPS)
        waiting = [(-root.bound, next(order), root)] if root else []
        while waiting and -waiting[0][0] > self.value + self.margin:
            if self.deadline.over or len(waiting) > _OPEN_NODES:
                return Selection(self.best, self.value, -waiting[0][0])
            node = heapq.heappop(waiting)[2]
            if report:
                report(self.value, node.bound)
            split = int(node.shares.argmax())
            rest = node._replace(
                free=np.delete(node.free, split), shares=np.delete(node.shares, split)
            )
            for part in (rest._replace(opened=(*node.opened, int(node.free[split]))), rest):
                if child := self._tighten(part, _NODE_STEPS):
                    heapq.heappush(waiting, (-child.bound, next(order), child))
        return Selection(self.best, self.value, self.value)

    def _offer(self, sites: tuple[int, ...]) -> None:
        pull = self.pulls[list(sites)].sum(axis=0)
        value = float((self.weights * pull / (1 + pull)).sum())
        if value > self.value:
            self.best, self.value = tuple(sorted(sites)), value

    def _credits(self, sites: Ints, base: Floats, levels: Floats) -> tuple[float, Floats]:
        credits = np.empty(len(sites))
        return credit(self.pulls, sites, self.weights, base, levels, credits), credits

    def _swap(self, chosen: Ints, first: int, steps: int) -> int:
        calm = 0
        for step in range(first, first + steps):
            place = step % len(chosen)
            old, chosen[place] = chosen[place], -1
            others = chosen[chosen >= 0]
            base = self.pulls[others].sum(axis=0)
            gains = self._credits(self.sites, base, np.zeros(len(base)))[1]
            gains[others] = -math.inf
            stays = old >= 0 and gains[old] >= gains.max() - self.margin
            chosen[place], calm = (old, calm + 1) if stays else (gains.argmax(), 0)
            if calm == len(chosen):
                break
        return calm

    def _tighten(self, node: _Node, steps: int) -> _Node | None:
        """Lower a node's bound and drop its hopeless sites. None if nothing in it can be best."""
        bound, opened, free, shares = node
        left = self.count - len(opened)
        base = self.pulls[list(opened)].sum(axis=0)
        for step in range(steps):
            if left == 0 or len(free) <= left:
                self._offer((*opened, *free[:left].tolist()))
                return None
            if self.deadline.over:
                break
            shares = shares * (left / max(shares.sum(), left))
            levels = self._levels(free, shares) if left > 1 else np.zeros(len(base))
            constant, credits = self._credits(free, base, levels)
            leaders = leading(credits, left)
            self._offer((*opened, *free[leaders].tolist()))
            bound = min(bound, constant + credits[leaders].sum())
            if bound <= self.value + self.margin:
                return None
            useful = constant + credits[leaders[:-1]].sum() + credits > self.value + self.margin
            step_size = 1 / (step + 4)
            shares *= 1 - step_size
            shares[leaders] += step_size
            useful[leaders] = True
            free, shares = free[useful], shares[useful]
        return _Node(bound, opened, free, shares)

    def _levels(self, free: Ints, shares: Floats) -> Floats:
        """The levels that make the bound least for sites that are open in part."""
        partly = np.flatnonzero(shares > 1e-3)
        pulls, parts = self.pulls[free[partly]], shares[partly]
        levels = np.einsum("s,sc->c", parts, pulls)
        for _ in range(3):
            levels = np.einsum("s,sc->c", parts, np.minimum(pulls, levels))
        return np.asarray(levels)
