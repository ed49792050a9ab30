"""The leader's problem under the rule of the nearest site, as numbers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.search import Deadline
from outplay.market._discrete.lagrangian import Coverage, coverage_of_matrix
from outplay.market._discrete.maximal_covering import best_sites, good_sites
from outplay.market._discrete.trace import Trace
from outplay.market._leader.cuts import Cuts, Tree, advance, best_addition, mark
from outplay.market._leader.pool import Plan, Pool, Sites
from outplay.market._model.rules import are_exact, margin_of, nearer

_POOL_CUTS = 2_000
_POOL_PAIRS = 100_000_000


class NearestGame(NamedTuple):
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

    @property
    def tables(self) -> tuple[Floats, ...]:
        return self.distances, self.reach, self.weights

    @property
    def exact(self) -> bool:
        return are_exact(self.weights)

    @property
    def margin(self) -> float:
        return margin_of(self.weights)

    @property
    def room(self) -> int:
        return max(8, min(_POOL_CUTS, _POOL_PAIRS // (self.reach.size + 1)))

    def pool(self, best: Plan, answers: Sequence[Sites] = ()) -> Pool:
        return _NearestPool(self, best, answers)

    def first_sites(self, answers: Sequence[Sites]) -> Sites:
        return tuple(range(self.sites))

    def _exposed(self, sites: Sequence[int]) -> Coverage:
        """The leader's customers after it opens `sites`, and the candidates that would win them."""
        held = self.reach[[*sites, -1]].min(axis=0)
        ours = np.isfinite(held)
        wins = nearer(self.distances, held, self.tie)
        return coverage_of_matrix(wins & ours, self.weights * ours)

    def quick_answer(self, sites: Sites, deadline: Deadline) -> tuple[Sites, float]:
        coverage = self._exposed(sites)
        quick = good_sites(coverage, np.full(self.answered, -1), deadline)
        return tuple(sorted(quick.tolist())), coverage.weights.sum() - coverage.value(quick)

    def respond(
        self,
        sites: Sites,
        deadline: Deadline,
        target: float = -math.inf,
        trace: Trace | None = None,
    ) -> Plan:
        coverage = self._exposed(sites)
        held = float(coverage.weights.sum())
        reply = best_sites(coverage, self.answered, deadline, enough=held - target, trace=trace)
        least = max(held - reply.upper, 0)
        return Plan(tuple(sorted(sites)), reply.sites, least, held - reply.value)


def nearest_game(
    distances: Floats,
    own: Floats,
    rival: Floats,
    weights: Floats,
    tie: float,
    counts: tuple[int, int],
) -> NearestGame:
    """`own` and `rival` give each customer's distance to those firms' existing sites."""
    reach = np.vstack([distances, own])
    reach[~nearer(reach, rival, tie)] = np.inf
    matter = (weights > 0) & np.isfinite(reach).any(axis=0)
    if not matter.all():
        distances, reach = distances.compress(matter, axis=1), reach.compress(matter, axis=1)
    return NearestGame(
        np.ascontiguousarray(distances), np.ascontiguousarray(reach), weights[matter], tie, *counts
    )


class _NearestPool(Pool):
    def __init__(self, game: NearestGame, best: Plan, answers: Sequence[Sites]) -> None:
        self._game = game
        self._unit = float(game.weights[0]) if len(np.unique(game.weights)) == 1 else 0.0
        words = max(1, -(-len(game.weights) // 64))
        self._holds = np.empty((game.room, words, game.sites + 1), np.uint64)
        super().__init__(game, best, answers)

    @property
    def _cuts(self) -> Cuts:
        order = self.order
        return Cuts(self._holds[: len(order)], order, self.game.weights, self._unit)

    def _store(self, first: int, answers: Ints) -> None:
        game = self._game
        mark(game.distances, game.reach, game.tie, answers, self._holds[first:])

    def advance(self, tree: Tree, base: int, depth: int, budget: int) -> tuple[int, int, int]:
        return advance(self._cuts, tree, base, depth, self.target, budget)

    def best_addition(self, others: Ints, sites: Ints, floor: float) -> tuple[int, float]:
        return best_addition(self._cuts, others, sites, floor)
