"""The leader's problem as numbers, the rival's answers to a choice, and a pool of those answers."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.search import Deadline
from outplay.market.capture import best_sites, good_sites
from outplay.market.cover import Cover, cover_of_matrix
from outplay.market.cuts import Cuts, mark
from outplay.market.rules import margin_of, nearer

Sites: TypeAlias = tuple[int, ...]

_POOL_CUTS = 2_000
_POOL_PAIRS = 100_000_000


class Duel(NamedTuple):
    """The leader opens `opened` candidates, and then the rival opens `answered`.

    `distances[site, customer]` is for the candidates. `reach` is the same for the leader, but
    infinite where an existing rival keeps the customer, and has a last row for the nearest of
    the leader's existing sites.
    """

    distances: Floats
    reach: Floats
    weights: Floats
    tie: float
    opened: int
    answered: int

    @property
    def sites(self) -> int:
        return len(self.distances)

    def exposed(self, sites: Sequence[int]) -> Cover:
        """The leader's customers after it opens `sites`, and the candidates that would win them."""
        held = self.reach[[*sites, -1]].min(axis=0)
        ours = np.isfinite(held)
        wins = nearer(self.distances, held, self.tie)
        return cover_of_matrix(wins & ours, self.weights * ours)


class Plan(NamedTuple):
    """The leader's `sites`, sure to keep `value`, and the best `answer` found, which leaves `left`.

    The two weights are equal once the answer is proved best.
    """

    sites: Sites
    answer: Sites
    value: float
    left: float


def make_duel(
    distances: Floats,
    own: Floats,
    rival: Floats,
    weights: Floats,
    tie: float,
    counts: tuple[int, int],
) -> Duel:
    """`own` and `rival` give each customer's distance to those firms' existing sites."""
    reach = np.vstack([distances, own])
    reach[~nearer(reach, rival, tie)] = np.inf
    matter = (weights > 0) & np.isfinite(reach).any(axis=0)
    if not matter.all():
        distances, reach = distances.compress(matter, axis=1), reach.compress(matter, axis=1)
    return Duel(
        np.ascontiguousarray(distances), np.ascontiguousarray(reach), weights[matter], tie, *counts
    )


def judge(duel: Duel, sites: Sites, deadline: Deadline) -> Plan:
    """The rival's best answer to `sites`."""
    return _answered(duel, sites, duel.exposed(sites), deadline, -math.inf)


def _answered(duel: Duel, sites: Sites, cover: Cover, deadline: Deadline, target: float) -> Plan:
    """The best answer, or any that holds the leader to `target`."""
    held = float(cover.weights.sum())
    reply = best_sites(cover, duel.answered, deadline, enough=held - target)
    return Plan(tuple(sorted(sites)), reply.sites, max(held - reply.upper, 0), held - reply.value)


class Pool:
    """The rival's answers that have been useful, as cuts, and the best plan so far."""

    def __init__(self, duel: Duel, best: Plan, answers: Sequence[Sites] = ()) -> None:
        self.duel, self.best = duel, best
        self.goal = 0.0
        self.margin = margin_of(duel.weights)
        self.room = pool_room(duel)
        self._unit = float(duel.weights[0]) if len(np.unique(duel.weights)) == 1 else 0.0
        words = max(1, -(-len(duel.weights) // 64))
        self._holds = np.empty((self.room, words, duel.sites + 1), np.uint64)
        self._order = np.arange(self.room)
        self._answers = list(answers or [best.answer])
        mark(duel.distances, duel.reach, duel.tie, np.array(self._answers), self._holds)

    @property
    def target(self) -> float:
        """A choice that keeps no more than this beats neither the best nor the goal."""
        return max(self.best.value, self.goal) + self.margin

    @property
    def cuts(self) -> Cuts:
        count = len(self._answers)
        return Cuts(self._holds[:count], self._order[:count], self.duel.weights, self._unit)

    @property
    def answers(self) -> list[Sites]:
        """The answers, those that lately settled something first."""
        return [self._answers[cut] for cut in self.cuts.order.tolist()]

    def add(self, answer: Sites) -> None:
        """Put an answer first. In a full pool it replaces the last."""
        count = len(self._answers)
        if count < self.room:
            self._answers.append(answer)
            count += 1
        cut = int(self._order[count - 1])
        self._order[1:count] = self._order[: count - 1]
        self._order[0], self._answers[cut] = cut, answer
        duel = self.duel
        mark(duel.distances, duel.reach, duel.tie, np.array([answer]), self._holds[cut:])

    def test(self, sites: Sites, expected: float, deadline: Deadline) -> float:
        """Answer `sites`, which keep `expected` against the pool. Gives the most they can keep.

        A quick answer is enough unless it leaves the leader more than the best plan does.
        """
        cover = self.duel.exposed(sites)
        quick = good_sites(cover, np.full(self.duel.answered, -1), deadline)
        answer, left = tuple(sorted(quick.tolist())), cover.weights.sum() - cover.value(quick)
        if min(left, expected) > self.target and not deadline.over:
            plan = _answered(self.duel, sites, cover, deadline, self.target)
            answer, left = plan.answer, plan.left
            if plan.value > self.best.value:
                self.best = plan
        if left < expected - self.margin:
            self.add(answer)
        return float(min(left, expected))


def pool_room(duel: Duel) -> int:
    return max(8, min(_POOL_CUTS, _POOL_PAIRS // (duel.reach.size + 1)))
