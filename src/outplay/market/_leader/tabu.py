"""Tabu search for the leader: swap one site at a time, judged against the pool of answers."""

import math

import numpy as np

from outplay.core.search import Deadline
from outplay.market._leader.pool import Pool, Sites

_SECOND_THOUGHTS = 4
_PATIENCE = 150


class TabuSearch:
    """Better plans and useful answers end up in the pool."""

    def __init__(self, pool: Pool, seed: int) -> None:
        self.pool = pool
        self._random = np.random.default_rng(seed)
        self._sites = np.array(pool.best.sites)
        self._frozen_until = np.zeros(pool.game.sites, np.int64)
        self._step = 0

    def run(self, steps: int, deadline: Deadline) -> None:
        for _ in range(steps):
            if deadline.over:
                return
            self._step += 1
            if self._step % _PATIENCE == 0:
                self._sites = np.array(self.pool.best.sites)
            self._move(deadline)

    def _move(self, deadline: Deadline) -> None:
        """Take the best swap, looking again while new answers show that it was overrated."""
        best, most = None, -math.inf
        for _ in range(_SECOND_THOUGHTS):
            swap = self._best_swap(most, deadline)
            if swap is None or deadline.over:
                break
            sites, expected = swap
            kept = self.pool.test(sites, expected, deadline)
            if kept > most:
                best, most = sites, kept
            if kept >= expected - self.pool.margin:
                break
        if best is not None:
            (closed,), (opened,) = set(self._sites) - set(best), set(best) - set(self._sites)
            self._frozen_until[closed] = self._step + self._random.integers(3, 12)
            self._frozen_until[opened] = self._step + self._random.integers(len(best) // 2 + 1)
            self._sites = np.array(best)

    def _best_swap(self, floor: float, deadline: Deadline) -> tuple[Sites, float] | None:
        free = self._frozen_until < self._step
        movable = self._random.permutation(self._sites[free[self._sites]])
        free[self._sites] = False
        candidates = self._random.permutation(np.flatnonzero(free))
        best = None
        for closed in movable:
            others = self._sites[self._sites != closed]
            site, floor = self.pool.best_addition(others, candidates, floor)
            if site >= 0:
                best = (*others.tolist(), site), floor
            if deadline.over:
                break
        return best
