"""What the leader's search needs of a choice rule: a game, and a pool of the rival's answers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.search import Deadline
from outplay.market._discrete.trace import Trace
from outplay.market._leader.cuts import Tree

Sites: TypeAlias = tuple[int, ...]


class Plan(NamedTuple):
    """The leader's `sites`, sure to keep `value`, and the best `answer` found, which leaves `left`.

    The two weights are equal once the answer is proved best.
    """

    sites: Sites
    answer: Sites
    value: float
    left: float


class Game(Protocol):
    """The leader opens `opened` of the `sites`, and then the rival opens `answered`."""

    @property
    def weights(self) -> Floats: ...
    @property
    def opened(self) -> int: ...
    @property
    def answered(self) -> int: ...
    @property
    def sites(self) -> int: ...

    @property
    def tables(self) -> tuple[Floats, ...]:
        """The numbers that tell this game from any other."""

    @property
    def exact(self) -> bool:
        """Whether all that a plan can keep is a whole number, free of rounding."""

    @property
    def margin(self) -> float:
        """A bound that is no more than this above a value proves that nothing beats the value."""

    @property
    def room(self) -> int:
        """How many answers a pool holds."""

    def pool(self, best: Plan, answers: Sequence[Sites] = ()) -> "Pool": ...

    def first_sites(self, answers: Sequence[Sites]) -> Sites:
        """All the sites, in the order in which to branch on them."""

    def quick_answer(self, sites: Sites, deadline: Deadline) -> tuple[Sites, float]:
        """A good answer to `sites`, and what it leaves the leader."""

    def respond(
        self, sites: Sites, deadline: Deadline, target: float = ..., trace: Trace | None = ...
    ) -> Plan:
        """The best answer to `sites`, or any that holds the leader to `target`."""


class Pool(ABC):
    """The rival's answers that have been useful, as cuts, and the best plan so far."""

    def __init__(self, game: Game, best: Plan, answers: Sequence[Sites]) -> None:
        self.game, self.best = game, best
        self.goal, self.margin = 0.0, game.margin
        self.added: list[Sites] = []
        self._order = np.arange(game.room)
        self._answers = list(answers or [best.answer])
        self._store(0, np.array(self._answers, np.int64))

    @abstractmethod
    def _store(self, first: int, answers: Ints) -> None:
        """Make the cuts from `first` on those of `answers`."""

    @abstractmethod
    def advance(self, tree: Tree, base: int, depth: int, budget: int) -> tuple[int, int, int]:
        """As `cuts.advance`, towards the pool's target."""

    @abstractmethod
    def best_addition(self, others: Ints, sites: Ints, floor: float) -> tuple[int, float]:
        """As `cuts.best_addition`."""

    @property
    def target(self) -> float:
        """A choice that keeps no more than this beats neither the best nor the goal."""
        return max(self.best.value, self.goal) + self.margin

    @property
    def order(self) -> Ints:
        """The cuts, those that lately settled something first."""
        return self._order[: len(self._answers)]

    @property
    def answers(self) -> list[Sites]:
        return [self._answers[cut] for cut in self.order.tolist()]

    def add(self, answer: Sites) -> None:
        """Put an answer first. In a full pool it replaces the last."""
        if len(self._answers) < len(self._order):
            self._answers.append(answer)
        order = self.order
        cut = int(order[-1])
        order[1:] = order[:-1]
        order[0], self._answers[cut] = cut, answer
        self._store(cut, np.array([answer], np.int64))
        self.added.append(answer)

    def test(self, sites: Sites, expected: float, deadline: Deadline) -> float:
        """Answer `sites`, which keep `expected` against the pool. Gives the most they can keep.

        A quick answer is enough unless it leaves the leader more than the best plan does.
        """
        answer, left = self.game.quick_answer(sites, deadline)
        if min(left, expected) > self.target and not deadline.over:
            plan = self.game.respond(sites, deadline, self.target)
            answer, left = plan.answer, plan.left
            if plan.value > self.best.value:
                self.best = plan
        if left < expected - self.margin:
            self.add(answer)
        return float(min(left, expected))
