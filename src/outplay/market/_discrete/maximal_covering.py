"""Maximal covering (maximum capture): the best few sites of a `Coverage`, with a proof.

Greedy choice and swaps give a first answer. Branch and bound then takes the Lagrangian bound,
drops each site whose sum of multipliers is too small for any better answer to hold it, merges
the customers that the remaining sites cannot tell apart, and splits on one site.
"""

import heapq
import math
from collections.abc import Callable
from functools import partial
from itertools import count as counter
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.search import Deadline
from outplay.market._discrete.interchange import SLICE, interchange
from outplay.market._discrete.lagrangian import (
    Coverage,
    Relaxation,
    collect,
    improve,
    relax,
    restrict,
)
from outplay.market._discrete.trace import Trace
from outplay.market._model.rules import leading, margin_of, quantised, quantum_of, tighten

_HELD_ENTRIES = 50_000_000
_STEPS = 40


class Selection(NamedTuple):
    """Some sites, the weight that they win, and a bound on what any as many sites can win."""

    sites: tuple[int, ...]
    value: float
    upper: float


class _Node(NamedTuple):
    """`opened` sites have won `won`; the rest come from `coverage`, whose sites are `names`.

    `number` is the node's in the trace.
    """

    bound: float
    opened: tuple[int, ...]
    won: float
    coverage: Coverage
    names: Ints
    multipliers: Floats
    number: int


def good_sites(coverage: Coverage, start: Ints, deadline: Deadline) -> Ints:
    """`start` with its empty places (-1) filled greedily, then improved by swaps."""
    work = len(coverage.members) + coverage.sites * len(start)
    return interchange(partial(improve, coverage), start, work, coverage.sites, deadline)


def best_sites(
    coverage: Coverage,
    count: int,
    deadline: Deadline,
    *,
    enough: float = math.inf,
    report: Callable[[float, float], None] | None = None,
    trace: Trace | None = None,
) -> Selection:
    """The `count` sites that together win most, or the first found that win `enough`."""
    return _BranchAndBound(coverage, count, deadline, enough, report, trace or Trace(0)).solve()


class _BranchAndBound:
    def __init__(
        self,
        coverage: Coverage,
        count: int,
        deadline: Deadline,
        enough: float,
        report: Callable[[float, float], None] | None,
        trace: Trace,
    ) -> None:
        self.coverage, self.count, self.deadline = coverage, min(count, coverage.sites), deadline
        self.enough, self.report, self.trace = enough, report, trace
        self.margin, self.quantum = margin_of(coverage.weights), quantum_of(coverage.weights)
        self.best: tuple[int, ...] = ()
        self.value = 0.0

    def solve(self) -> Selection:
        names = np.arange(self.coverage.sites)
        multipliers = quantised(self.coverage.weights / 2, self.quantum)
        whole = _Node(math.inf, (), 0.0, self.coverage, names, multipliers, 0)
        root = self._tighten(_narrow(whole, names, 0), start=True)
        upper = self.value if root is None else self._branch(root)
        taken = set(self.best)
        spare = [site for site in range(self.count) if site not in taken]
        sites = tuple(sorted([*self.best, *spare][: self.count]))
        value = self.coverage.value(sites)
        return Selection(sites, value, tighten(upper, value, self.coverage.weights))

    def _done(self) -> bool:
        return self.value >= self.enough or self.deadline.over

    def _offer(self, node: _Node, sites: Ints) -> None:
        value = node.won + node.coverage.value(sites)
        if value > self.value:
            self.value, self.best = value, (*node.opened, *node.names[sites].tolist())

    def _branch(self, root: _Node) -> float:
        """Explore nodes until none can win. Gives the bound that is left.

        The node with the highest bound comes first; but once memory is short, the newest.
        """
        order = counter()
        waiting, newest = [(-root.bound, next(order), root)], list[_Node]()
        held, upper = 0, root.bound
        while True:
            bounds = [node.bound for node in newest] + [-key for key, _, _ in waiting[:1]]
            upper = min(upper, max(bounds, default=0.0))
            if upper <= self.value + self.margin or self._done():
                break
            if self.report:
                self.report(self.value, upper)
            if not newest:
                newest.append(heapq.heappop(waiting)[2])
                held -= _size(newest[0])
            for child in self._children(newest.pop()):
                if held > _HELD_ENTRIES:
                    newest.append(child)
                else:
                    heapq.heappush(waiting, (-child.bound, next(order), child))
                    held += _size(child)
        return upper

    def _children(self, node: _Node) -> list[_Node]:
        """What is left with the node's first site open, and with it closed."""
        others = np.arange(1, node.coverage.sites)
        opened, closed = self.trace.split(node.number, int(node.names[0]))
        parts = (_narrow(node, others, opened, opened=0), _narrow(node, others, closed))
        return [child for child in map(self._tighten, parts) if child]

    def _tighten(self, node: _Node, *, start: bool = False) -> _Node | None:
        """Bound and shrink a node, and put the site to split on first. None if it is settled."""
        left = self.count - len(node.opened)
        if left == 0 or node.coverage.sites <= left:
            self._offer(node, np.arange(min(left, node.coverage.sites)))
            return None
        sums = _sums(node.coverage, node.coverage.weights)
        if left == 1:
            self._offer(node, np.array([sums.argmax()]))
            return None
        if start:
            self._offer(node, good_sites(node.coverage, np.full(left, -1), self.deadline))
        ceiling = min(sums[leading(sums, left)].sum(), node.coverage.weights.sum())
        node = node._replace(bound=min(node.bound, node.won + ceiling))
        state = _fresh(node, self.quantum)
        while node.bound > self.value + self.margin and not self._done():
            if start and self.report:
                self.report(self.value, node.bound)
            gap = node.bound - self.value
            node = self._relax(node, left, state)
            if node.bound <= self.value + self.margin:
                break
            self._offer(node, good_sites(node.coverage, leading(state.shares, left), self.deadline))
            useful = self._useful(node, left)
            if node.bound - self.value > (0.97 if start else 0.7) * gap:
                doubt = np.abs(state.shares[useful] - 0.6)
                return self._keep(node, useful[np.argsort(doubt, kind="stable")])
            if len(useful) <= max(left, 0.7 * node.coverage.sites):
                return self._tighten(self._keep(node, useful), start=start)
        return node if node.bound > self.value + self.margin else None

    def _keep(self, node: _Node, sites: Ints) -> _Node:
        return _narrow(node, sites, self.trace.narrow(node.number, node.names[sites]))

    def _relax(self, node: _Node, left: int, state: Relaxation) -> _Node:
        work = len(node.coverage.members) + left * node.coverage.sites
        steps = max(2, min(_STEPS, SLICE // work))
        target = self.value + self.margin - node.won
        for _ in range(_STEPS // steps):
            bound = node.won + relax(node.coverage, left, state, target, steps)
            if self.deadline.over:
                break
        self.trace.hint(node.number, state.multipliers)
        return node._replace(bound=min(node.bound, bound), multipliers=state.multipliers)

    def _useful(self, node: _Node, left: int) -> Ints:
        """The sites with which the bound, were they forced open, would still beat the best."""
        sums = _sums(node.coverage, node.multipliers)
        leaders = leading(sums, left)
        others = (
            node.won + (node.coverage.weights - node.multipliers).sum() + sums[leaders[:-1]].sum()
        )
        useful = others + sums > self.value + self.margin
        useful[leaders] = True
        return np.flatnonzero(useful)


def _size(node: _Node) -> int:
    """In words of four bytes, roughly."""
    return len(node.coverage.members) + 4 * (len(node.multipliers) + node.coverage.sites) + 500


def _sums(coverage: Coverage, multipliers: Floats) -> Floats:
    sums = np.empty(coverage.sites)
    collect(coverage, multipliers, sums)
    return sums


def _fresh(node: _Node, quantum: float) -> Relaxation:
    shares, excess = np.zeros(node.coverage.sites), np.zeros(len(node.multipliers))
    return Relaxation(node.multipliers.copy(), shares, excess, np.array([0.1]), quantum)


def _narrow(node: _Node, sites: Ints, number: int, opened: int | None = None) -> _Node:
    """The node in which only `sites` may still open, once the site `opened` has."""
    extra = [] if opened is None else [opened]
    won = node.coverage.won_by(extra)
    coverage, group = restrict(node.coverage, sites, won)
    multipliers = np.bincount(group + 1, node.multipliers, len(coverage.weights) + 1)[1:]
    return _Node(
        node.bound,
        (*node.opened, *node.names[extra].tolist()),
        node.won + float(node.coverage.weights[won].sum()),
        coverage,
        node.names[sites],
        np.minimum(multipliers, coverage.weights),
        number,
    )
