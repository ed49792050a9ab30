"""Huff's rule: a customer splits its custom among the sites in proportion to their pulls.

For a reply, count each candidate's pull in units of all that already pulls the customer. With
a total new pull z, the share taken is g(z) = z / (1 + z), which is concave. So for any level h
the tangent at h bounds it, and a single site that pulls more than h needs no more credit than
g of its own pull. That makes the bound a sum over sites, whose best choice is the largest few.
The levels are tuned by the Frank-Wolfe method, and branch and bound does the rest.
"""

import heapq
import math
from collections.abc import Callable
from functools import partial
from itertools import count as counter
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import kernel
from outplay.core.search import Deadline
from outplay.market._discrete.interchange import interchange
from outplay.market._discrete.maximal_covering import Selection
from outplay.market._discrete.trace import Trace
from outplay.market._model.proof import STRONGEST
from outplay.market._model.rules import TOLERANCE, leading

_ROOT_STEPS = 40
_NODE_STEPS = 8
_OPEN_NODES = 200_000
_FIRST_LEVEL = 4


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


@kernel
def swap_pulls(pulls: Floats, weights: Floats, chosen: Ints, first: int, steps: int) -> int:
    """Put the best site in each of `steps` places of `chosen`, going round from `first`.

    An empty place holds -1. Gives the number of steps since the last change.
    """
    sites, gains = np.arange(len(pulls)), np.zeros(len(pulls))
    base, flat, calm = np.zeros(len(weights)), np.zeros(len(weights)), 0
    for step in range(first, first + steps):
        place = step % len(chosen)
        old = best = chosen[place]
        chosen[place] = -1
        base.fill(0.0)
        for site in chosen:
            for customer in range(len(base) if site >= 0 else 0):
                base[customer] += pulls[site, customer]
        least_gain = TOLERANCE * credit(pulls, sites, weights, base, flat, gains)
        for site in chosen:
            if site >= 0:
                gains[site] = -np.inf
        for site in sites:
            if best < 0 or gains[site] > gains[best] + least_gain * (best == old):
                best = site
        chosen[place], calm = best, calm + 1 if best == old else 0
        if calm == len(chosen):
            break
    return calm


def relative_pulls(pulls: Floats, present: Floats) -> Floats:
    """`pulls` in units of all that is `present`, which for some customers may be nothing."""
    return np.asarray(pulls / np.maximum(np.maximum(present, 5e-324), pulls / STRONGEST))


def good_pulls(pulls: Floats, weights: Floats, count: int, deadline: Deadline) -> Ints:
    """`count` sites, chosen greedily and then improved by swaps."""
    visit = partial(swap_pulls, pulls, weights)
    return interchange(visit, np.full(count, -1), 4 * pulls.size, len(pulls), deadline)


class _Node(NamedTuple):
    """`opened` are open, and the rest come from `free`, which are open in part by `shares`.

    `number` is the node's in the trace.
    """

    bound: float
    opened: tuple[int, ...]
    free: Ints
    shares: Floats
    number: int


def best_pulls(
    pulls: Floats,
    weights: Floats,
    count: int,
    deadline: Deadline,
    report: Callable[[float, float], None] | None = None,
    *,
    enough: float = math.inf,
    trace: Trace | None = None,
) -> Selection:
    """The `count` sites that take most of `weights`, or the first found that take `enough`."""
    return _Huff(pulls, weights, count, deadline, trace or Trace(0)).solve(report, enough)


class _Huff:
    def __init__(
        self, pulls: Floats, weights: Floats, count: int, deadline: Deadline, trace: Trace
    ) -> None:
        self.pulls, self.weights, self.count, self.deadline = pulls, weights, count, deadline
        self.trace = trace
        self.margin = TOLERANCE * float(weights.sum())
        self.sites = np.arange(len(pulls))
        self.best: tuple[int, ...] = ()
        self.value = -math.inf

    def solve(self, report: Callable[[float, float], None] | None, enough: float) -> Selection:
        start = good_pulls(self.pulls, self.weights, self.count, self.deadline)
        self._offer(tuple(start.tolist()))
        shares = np.isin(self.sites, start).astype(float)
        order = counter()
        root = self._tighten(
            _Node(float(self.weights.sum()), (), self.sites, shares, 0), _ROOT_STEPS
        )
        waiting = [(-root.bound, next(order), root)] if root else []
        while waiting and -waiting[0][0] > self.value + self.margin:
            if self.deadline.over or self.value >= enough or len(waiting) > _OPEN_NODES:
                return Selection(self.best, self.value, -waiting[0][0])
            node = heapq.heappop(waiting)[2]
            if report:
                report(self.value, node.bound)
            split = int(node.shares.argmax())
            rest = node._replace(
                free=np.delete(node.free, split), shares=np.delete(node.shares, split)
            )
            site = int(node.free[split])
            opened, closed = self.trace.split(node.number, site)
            with_site = rest._replace(opened=(*node.opened, site), number=opened)
            for part in (with_site, rest._replace(number=closed)):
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

    def _tighten(self, node: _Node, steps: int) -> _Node | None:
        """Lower a node's bound and drop its hopeless sites. None if nothing in it can be best."""
        bound, opened, free, shares, number = node
        left = self.count - len(opened)
        base = self.pulls[list(opened)].sum(axis=0)
        for step in range(steps):
            if left == 0 or len(free) <= left:
                self._offer((*opened, *free[:left].tolist()))
                return None
            if self.deadline.over:
                break
            shares = shares * (left / max(shares.sum(), left))
            levels = self._levels(free, shares, base) if left > 1 else np.zeros(len(base))
            constant, credits = self._credits(free, base, levels)
            leaders = leading(credits, left)
            self._offer((*opened, *free[leaders].tolist()))
            self.trace.hint(number, shares)
            before, bound = bound, min(bound, constant + credits[leaders].sum())
            if bound <= self.value + self.margin:
                return None
            useful = constant + credits[leaders[:-1]].sum() + credits > self.value + self.margin
            step_size = 1 / (step + 4)
            shares *= 1 - step_size
            shares[leaders] += step_size
            useful[leaders] = True
            free, shares = free[useful], shares[useful]
            if bound < before or not useful.all():
                number = self.trace.narrow(number, free)
        return _Node(bound, opened, free, shares, number)

    def _levels(self, free: Ints, shares: Floats, base: Floats) -> Floats:
        """The levels that make the bound least for sites that are open in part."""
        partly = np.flatnonzero(shares > 1e-3)
        pulls, parts = self.pulls[free[partly]], shares[partly]
        levels = np.einsum("s,sc->c", parts, np.minimum(pulls, _FIRST_LEVEL * (1 + base)))
        for _ in range(3):
            levels = np.einsum("s,sc->c", parts, np.minimum(pulls, levels))
        return np.asarray(levels)
