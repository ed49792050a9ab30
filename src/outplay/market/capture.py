"""The best few sites of a `Cover`, with a proof.

Greedy choice and swaps give a first answer. Branch and bound then prices the customers (see
`cover`), drops each site whose price sum is too small for any better answer to hold it, merges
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
from outplay.market.cover import Cover, Relaxation, collect, improve, relax, restrict
from outplay.market.rules import leading, margin_of, quantised, quantum_of, tighten
from outplay.market.swaps import SLICE, go_round

_HELD_ENTRIES = 50_000_000
_STEPS = 40


class Choice(NamedTuple):
    """Some sites, the weight that they win, and a bound on what any as many sites can win."""

    sites: tuple[int, ...]
    value: float
    upper: float


class _Node(NamedTuple):
    """`opened` sites have won `won`; the rest come from `cover`, whose sites are `names`."""

    bound: float
    opened: tuple[int, ...]
    won: float
    cover: Cover
    names: Ints
    prices: Floats


def good_sites(cover: Cover, start: Ints, deadline: Deadline) -> Ints:
    """`start` with its empty places (-1) filled greedily, then improved by swaps."""
    work = len(cover.members) + cover.sites * len(start)
    return go_round(partial(improve, cover), start, work, cover.sites, deadline)


def best_sites(
    cover: Cover,
    count: int,
    deadline: Deadline,
    *,
    enough: float = math.inf,
    report: Callable[[float, float], None] | None = None,
) -> Choice:
    """The `count` sites that together win most, or the first found that win `enough`."""
    return _Capture(cover, count, deadline, enough, report).solve()


class _Capture:
    def __init__(
        self,
        cover: Cover,
        count: int,
        deadline: Deadline,
        enough: float,
        report: Callable[[float, float], None] | None,
    ) -> None:
        self.cover, self.count, self.deadline = cover, min(count, cover.sites), deadline
        self.enough, self.report = enough, report
        self.margin, self.quantum = margin_of(cover.weights), quantum_of(cover.weights)
        self.best: tuple[int, ...] = ()
        self.value = 0.0

    def solve(self) -> Choice:
        names = np.arange(self.cover.sites)
        prices = quantised(self.cover.weights / 2, self.quantum)
        whole = _Node(math.inf, (), 0.0, self.cover, names, prices)
        root = self._tighten(_narrow(whole, names), start=True)
        upper = self.value if root is None else self._branch(root)
        taken = set(self.best)
        spare = [site for site in range(self.count) if site not in taken]
        sites = tuple(sorted([*self.best, *spare][: self.count]))
        value = self.cover.value(sites)
        return Choice(sites, value, tighten(upper, value, self.cover.weights))

    def _done(self) -> bool:
        return self.value >= self.enough or self.deadline.over

    def _offer(self, node: _Node, sites: Ints) -> None:
        value = node.won + node.cover.value(sites)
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
        others = np.arange(1, node.cover.sites)
        parts = (_narrow(node, others, opened=0), _narrow(node, others))
        return [child for child in map(self._tighten, parts) if child]

    def _tighten(self, node: _Node, *, start: bool = False) -> _Node | None:
        """Bound and shrink a node, and put the site to split on first. None if it is settled."""
        left = self.count - len(node.opened)
        if left == 0 or node.cover.sites <= left:
            self._offer(node, np.arange(min(left, node.cover.sites)))
            return None
        sums = _sums(node.cover, node.cover.weights)
        if left == 1:
            self._offer(node, np.array([sums.argmax()]))
            return None
        if start:
            self._offer(node, good_sites(node.cover, np.full(left, -1), self.deadline))
        ceiling = min(sums[leading(sums, left)].sum(), node.cover.weights.sum())
        node = node._replace(bound=min(node.bound, node.won + ceiling))
        state = _fresh(node, self.quantum)
        while node.bound > self.value + self.margin and not self._done():
            if start and self.report:
                self.report(self.value, node.bound)
            gap = node.bound - self.value
            node = self._relax(node, left, state)
            if node.bound <= self.value + self.margin:
                break
            self._offer(node, good_sites(node.cover, leading(state.shares, left), self.deadline))
            useful = self._useful(node, left)
            if node.bound - self.value > (0.97 if start else 0.7) * gap:
                doubt = np.abs(state.shares[useful] - 0.6)
                return _narrow(node, useful[np.argsort(doubt, kind="stable")])
            if len(useful) <= max(left, 0.7 * node.cover.sites):
                return self._tighten(_narrow(node, useful), start=start)
        return node if node.bound > self.value + self.margin else None

    def _relax(self, node: _Node, left: int, state: Relaxation) -> _Node:
        work = len(node.cover.members) + left * node.cover.sites
        steps = max(2, min(_STEPS, SLICE // work))
        target = self.value + self.margin - node.won
        for _ in range(_STEPS // steps):
            bound = node.won + relax(node.cover, left, state, target, steps)
            if self.deadline.over:
                break
        return node._replace(bound=min(node.bound, bound), prices=state.prices)

    def _useful(self, node: _Node, left: int) -> Ints:
        """The sites with which the bound, were they forced open, would still beat the best."""
        sums = _sums(node.cover, node.prices)
        leaders = leading(sums, left)
        others = node.won + (node.cover.weights - node.prices).sum() + sums[leaders[:-1]].sum()
        useful = others + sums > self.value + self.margin
        useful[leaders] = True
        return np.flatnonzero(useful)


def _size(node: _Node) -> int:
    """In words of four bytes, roughly."""
    return len(node.cover.members) + 4 * (len(node.prices) + node.cover.sites) + 500


def _sums(cover: Cover, prices: Floats) -> Floats:
    sums = np.empty(cover.sites)
    collect(cover, prices, sums)
    return sums


def _fresh(node: _Node, quantum: float) -> Relaxation:
    shares, excess = np.zeros(node.cover.sites), np.zeros(len(node.prices))
    return Relaxation(node.prices.copy(), shares, excess, np.array([0.1]), quantum)


def _narrow(node: _Node, sites: Ints, opened: int | None = None) -> _Node:
    """The node in which only `sites` may still open, once the site `opened` has."""
    extra = [] if opened is None else [opened]
    won = node.cover.won_by(extra)
    cover, group = restrict(node.cover, sites, won)
    prices = np.bincount(group + 1, node.prices, len(cover.weights) + 1)[1:]
    return _Node(
        node.bound,
        (*node.opened, *node.names[extra].tolist()),
        node.won + float(node.cover.weights[won].sum()),
        cover,
        node.names[sites],
        np.minimum(prices, cover.weights),
    )
