"""The leader's problem under Huff's rule, as numbers. A site is taken only once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.search import Deadline
from outplay.market._discrete.huff import best_pulls, good_pulls, relative_pulls
from outplay.market._discrete.trace import Trace
from outplay.market._leader import tangents
from outplay.market._leader.cuts import Tree
from outplay.market._leader.pool import Plan, Pool, Sites
from outplay.market._model.rules import TOLERANCE

_POOL_CUTS = 1_000
_POOL_NUMBERS = 4_000_000
_FAINTEST = 1e-305
"""Added to the rivals' pull, so that a customer who reaches no site is not the leader's."""


class HuffGame(NamedTuple):
    """`pulls[site, customer]` is for the candidates; `own` and `rival` for the existing sites."""

    pulls: Floats
    own: Floats
    rival: Floats
    weights: Floats
    opened: int
    answered: int

    @property
    def sites(self) -> int:
        return len(self.pulls)

    @property
    def tables(self) -> tuple[Floats, ...]:
        return self.pulls, self.own, self.rival, self.weights

    @property
    def exact(self) -> bool:
        return False

    @property
    def margin(self) -> float:
        return TOLERANCE * float(self.weights.sum())

    @property
    def room(self) -> int:
        return max(8, min(_POOL_CUTS, _POOL_NUMBERS // (len(self.weights) + 1)))

    def pool(self, best: Plan, answers: Sequence[Sites] = ()) -> Pool:
        return _HuffPool(self, best, answers)

    def first_sites(self, answers: Sequence[Sites]) -> Sites:
        """An answer bounds little while the leader may still take its sites, so they go first."""
        uses = np.bincount(np.array(answers, np.int64).ravel(), minlength=self.sites)
        return tuple(np.argsort(-uses, kind="stable").tolist())

    def _exposed(self, sites: Sites) -> tuple[Ints, Floats, Floats]:
        """The sites left to the rival, their relative pulls, and the leader's weights."""
        ours = self.own + self.pulls[list(sites)].sum(axis=0)
        free, present = np.delete(np.arange(self.sites), sites), ours + self.rival
        return free, relative_pulls(self.pulls[free], present), self.weights * (ours / present)

    def quick_answer(self, sites: Sites, deadline: Deadline) -> tuple[Sites, float]:
        free, pulls, held = self._exposed(sites)
        chosen = good_pulls(pulls, held, self.answered, deadline)
        left = (held / (1 + pulls[chosen].sum(axis=0))).sum()
        return tuple(sorted(free[chosen].tolist())), float(left)

    def respond(
        self,
        sites: Sites,
        deadline: Deadline,
        target: float = -math.inf,
        trace: Trace | None = None,
    ) -> Plan:
        free, pulls, weights = self._exposed(sites)
        held = float(weights.sum())
        reply = best_pulls(
            pulls, weights, self.answered, deadline, enough=held - target, trace=trace
        )
        answer = tuple(free[list(reply.sites)].tolist())
        return Plan(tuple(sorted(sites)), answer, max(held - reply.upper, 0), held - reply.value)


def huff_game(
    pulls: Floats, own: Floats, rival: Floats, weights: Floats, counts: tuple[int, int]
) -> HuffGame:
    opened, answered = counts[0], min(counts[1], len(pulls) - counts[0])
    return HuffGame(pulls, own, rival + _FAINTEST, weights.copy(), opened, answered)


class _HuffPool(Pool):
    def __init__(self, game: HuffGame, best: Plan, answers: Sequence[Sites]) -> None:
        self._cuts = tangents.Cuts(
            game.pulls,
            game.own,
            game.rival,
            game.weights,
            usual=game.pulls[list(best.sites)].mean(axis=0),
            answers=np.empty((game.room, game.answered), np.int64),
            theirs=np.empty((game.room + 1, len(game.weights))),
        )
        super().__init__(game, best, answers)

    def _store(self, first: int, answers: Ints) -> None:
        cuts, places = self._cuts, slice(first, first + len(answers))
        cuts.answers[places], cuts.theirs[places] = answers, cuts.rival
        for sites in answers.T:
            cuts.theirs[places] += cuts.pulls[sites]

    def advance(self, tree: Tree, base: int, depth: int, budget: int) -> tuple[int, int, int]:
        return tangents.advance(self._cuts, self.order, tree, base, depth, self.target, budget)

    def best_addition(self, others: Ints, sites: Ints, floor: float) -> tuple[int, float]:
        return tangents.best_addition(self._cuts, self.order, others, sites, floor)
