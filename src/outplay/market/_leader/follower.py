"""The leader's problem as numbers, the rival's answers to a choice, and a pool of those answers."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.search import Deadline
from outplay.market._discrete.lagrangian import Coverage, coverage_of_matrix
from outplay.market._discrete.maximal_covering import best_sites, good_sites
from outplay.market._leader.cuts import Cuts, mark
from outplay.market._model.rules import margin_of, nearer

Sites: TypeAlias = tuple[int, ...]

_POOL_CUTS = 2_000
_POOL_PAIRS = 100_000_000


class Game(NamedTuple):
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

    def exposed(self, sites: Sequence[int]) -> Coverage:
        """The leader's customers after it opens `sites`, and the candidates that would win them."""
        held = self.reach[[*sites, -1]].min(axis=0)
        ours = np.isfinite(held)
        wins = nearer(self.distances, held, self.tie)
        return coverage_of_matrix(wins & ours, self.weights * ours)


class Plan(NamedTuple):
    """The leader's `sites`, sure to keep `value`, and the best `answer` found, which leaves `left`.

    The two weights are equal once the answer is proved best.
    """

    sites: Sites
    answer: Sites
    value: float
    left: float


def make_game(
    distances: Floats,
    own: Floats,
    rival: Floats,
    weights: Floats,
    tie: float,
    counts: tuple[int, int],
) -> Game:
    """`own` and `rival` give each customer's distance to those firms' existing sites."""
    reach = np.vstack([distances, own])
    reach[~nearer(reach, rival, tie)] = np.inf
    matter = (weights > 0) & np.isfinite(reach).any(axis=0)
    if not matter.all():
        distances, reach = distances.compress(matter, axis=1), reach.compress(matter, axis=1)
    return Game(
        np.ascontiguousarray(distances), np.ascontiguousarray(reach), weights[matter], tie, *counts
    )


def best_response(game: Game, sites: Sites, deadline: Deadline) -> Plan:
    """The rival's best answer to `sites`."""
    return _answered(game, sites, game.exposed(sites), deadline, -math.inf)


def _answered(
    game: Game, sites: Sites, coverage: Coverage, deadline: Deadline, target: float
) -> Plan:
    """The best answer, or any that holds the leader to `target`."""
    held = float(coverage.weights.sum())
    reply = best_sites(coverage, game.answered, deadline, enough=held - target)
    return Plan(tuple(sorted(sites)), reply.sites, max(held - reply.upper, 0), held - reply.value)


class Pool:
    """The rival's answers that have been useful, as cuts, and the best plan so far."""

    def __init__(self, game: Game, best: Plan, answers: Sequence[Sites] = ()) -> None:
        self.game, self.best = game, best
        self.goal = 0.0
        self.margin = margin_of(game.weights)
        self.room = pool_room(game)
        self._unit = float(game.weights[0]) if len(np.unique(game.weights)) == 1 else 0.0
        words = max(1, -(-len(game.weights) // 64))
        self._holds = np.empty((self.room, words, game.sites + 1), np.uint64)
        self._order = np.arange(self.room)
        self._answers = list(answers or [best.answer])
        mark(game.distances, game.reach, game.tie, np.array(self._answers), self._holds)

    @property
    def target(self) -> float:
        """A choice that keeps no more than this beats neither the best nor the goal."""
        return max(self.best.value, self.goal) + self.margin

    @property
    def cuts(self) -> Cuts:
        count = len(self._answers)
        return Cuts(self._holds[:count], self._order[:count], self.game.weights, self._unit)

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
        game = self.game
        mark(game.distances, game.reach, game.tie, np.array([answer]), self._holds[cut:])

    def test(self, sites: Sites, expected: float, deadline: Deadline) -> float:
        """Answer `sites`, which keep `expected` against the pool. Gives the most they can keep.

        A quick answer is enough unless it leaves the leader more than the best plan does.
        """
        coverage = self.game.exposed(sites)
        quick = good_sites(coverage, np.full(self.game.answered, -1), deadline)
        answer, left = tuple(sorted(quick.tolist())), coverage.weights.sum() - coverage.value(quick)
        if min(left, expected) > self.target and not deadline.over:
            plan = _answered(self.game, sites, coverage, deadline, self.target)
            answer, left = plan.answer, plan.left
            if plan.value > self.best.value:
                self.best = plan
        if left < expected - self.margin:
            self.add(answer)
        return float(min(left, expected))


def pool_room(game: Game) -> int:
    return max(8, min(_POOL_CUTS, _POOL_PAIRS // (game.reach.size + 1)))
