"""The leader's problem for the checker: the answers to one plan, and the plans against answers."""

import threading
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from outplay.core.arrays import Array
from outplay.core.search import Deadline, Search
from outplay.market._check.choices import additions
from outplay.market._check.plans import DONE, FOUND, UNSEEN, Known, Walk, advance
from outplay.market._check.rules import SavedMarket, Sites, join
from outplay.market._check.tree import Better, Choices, Ending, Finding, settle

_TABLE_BYTES = 1_000_000_000
_OWN_ANSWERS = 20_000
_SLICE = 20_000_000


class Leader:
    def __init__(self, market: SavedMarket, candidates: Sites) -> None:
        self.market, self.candidates, self.sites = market, candidates, len(candidates.ids)
        self.opened = market.problem.open
        self.answered = min(market.problem.answer, self.sites - self.opened * market.huff)

    def answers_to(self, plan: list[int], less_than: Fraction) -> tuple[Choices, Array]:
        """The answers, which must leave `plan` `less_than`; and the candidates that they name."""
        market, ours = self.market, join(self.market.own, self.candidates.take(plan))
        free = np.delete(np.arange(self.sites), plan if market.huff else [])
        goal = Fraction(market.held(ours)) - less_than + market.whole
        sites = self.candidates.take(free)
        return additions(market, ours, sites, self.answered, goal, against=True), free

    def replay(self, answers: Array, usual: list[int], goal: Fraction, search: Search) -> Finding:
        """Whether one of the `answers` holds each plan below `goal`."""
        if len(answers) > self._room():
            return Ending.UNFINISHED
        known, walks = self._known(answers, usual), threading.local()
        for first in range(0, len(answers), step := _SLICE // self._pairs() + 1):
            self._mark(known, slice(first, first + step))
            if search.over:
                return Ending.UNFINISHED
        uses = np.bincount(answers[:2000].ravel(), minlength=self.sites)
        order = np.argsort(uses, kind="stable") if self.market.huff else np.arange(self.sites)

        def branch(place: int, deadline: Deadline) -> Ending:
            if not hasattr(walks, "walk"):
                walks.walk = self._walk(known)
            walk, base = walks.walk, int(self.opened > 1)
            allowed = order[:place] if base else order[place : place + 1]
            walk.chosen[0], walk.allowed[base, : len(allowed)] = order[place], allowed
            walk.size[base], walk.branches[base] = len(allowed), UNSEEN
            for event in _events(known, walk, [len(answers)], base, goal, deadline):
                return Ending.GAP if event == FOUND else Ending.HOLDS
            return Ending.UNFINISHED

        places, settled = range(self.sites - 1, self.opened - 2, -1), 0
        for _, ending in search.map(branch, places, local=True):
            if ending is not Ending.HOLDS:
                return ending
            settled += 1
            search.report(done=settled / len(places), note="checking every plan")
        return Ending.HOLDS if settled == len(places) else Ending.UNFINISHED

    def solve(self, usual: list[int], goal: Fraction, deadline: Deadline) -> Finding:
        """Whether a plan keeps `goal`, with answers that are found here as they are needed."""
        answers = np.zeros((min(self._room(), _OWN_ANSWERS), self.answered), np.int64)
        known, count = self._known(answers, usual), [0]
        walk = self._walk(known)
        walk.allowed[0], walk.size[0], walk.branches[0] = np.arange(self.sites), self.sites, UNSEEN
        for event in _events(known, walk, count, 0, goal, deadline):
            if event == DONE:
                return Ending.HOLDS
            choices, free = self.answers_to(walk.chosen.tolist(), goal)
            found = _greedy(choices) or settle(choices, None, deadline)
            if found is Ending.HOLDS:
                return Better(walk.chosen.tolist())
            if not isinstance(found, Better) or count[0] == len(answers):
                break
            spare = np.setdiff1d(free, free[found.sites])
            answers[count[0]] = [*free[found.sites], *spare][: self.answered]
            self._mark(known, slice(count[0], count[0] + 1))
            count[0] += 1
            walk.order[: count[0]] = np.roll(walk.order[: count[0]], 1)
        return Ending.UNFINISHED

    def _pairs(self) -> int:
        return (self.sites + 1) * (len(self.market.weights) + 64)

    def _room(self) -> int:
        return _TABLE_BYTES // (8 * self.answered + 8 if self.market.huff else self._pairs() // 8)

    def _known(self, answers: Array, usual: list[int]) -> Known:
        market, weights = self.market, self.market.weights
        if market.huff:
            rivals, existing = len(market.rivals.ids), len(market.rivals.ids + market.own.ids)
            pulls = market.pulls(join(market.rivals, market.own, self.candidates), existing)
            theirs, ours = pulls[:rivals].sum(axis=0) + 1e-305, pulls[rivals:existing].sum(axis=0)
            pulls = np.vstack(
                [pulls[existing:], pulls[existing:][usual].mean(axis=0), theirs, ours]
            )
            return Known(answers, weights, np.empty((0, 0, 0), np.uint64), 0.0, pulls)
        table = np.vstack([market.distances(self.candidates), market.nearest(market.own)])
        reached = market.beats(table, market.nearest(market.rivals))
        matter = reached.any(axis=0) & (weights > 0)
        self._table, self._reached = (
            table.compress(matter, axis=1),
            reached.compress(matter, axis=1),
        )
        weights = weights[matter]
        holds = np.zeros((len(answers), self.sites + 1, len(weights) // 64 + 1), np.uint64)
        unit = float(weights[0]) if len(set(weights.tolist())) == 1 else 0.0
        return Known(answers, weights, holds, unit, np.empty((0, 0)))

    def _mark(self, known: Known, some: slice) -> None:
        if not self.market.huff:
            theirs = self._table[known.answers[some]].min(axis=1, keepdims=True)
            kept = self._reached & ~self.market.beats(theirs, self._table)
            bits = np.packbits(kept, axis=2, bitorder="little")
            known.holds.view(np.uint8)[some, :, : bits.shape[2]] = bits

    def _walk(self, known: Known) -> Walk:
        depths, sites, answers = self.opened, self.sites, len(known.answers)
        return Walk(
            chosen=np.zeros(depths, np.int64),
            allowed=np.zeros((depths, sites), np.int64),
            size=np.zeros(depths, np.int64),
            branches=np.zeros(depths, np.int64),
            order=np.arange(answers),
            credits=np.zeros(sites),
            best_credits=np.zeros(sites),
            top=np.zeros(depths),
            promise=np.zeros(answers),
            state=np.zeros((6, len(known.weights))),
        )


def _events(
    known: Known, walk: Walk, count: list[int], base: int, goal: Fraction, deadline: Deadline
) -> Iterator[int]:
    """FOUND for each plan that beats the first `count[0]` answers, then DONE if time allows."""
    depth, budget = base, _SLICE // (known.holds.shape[2] or len(known.weights))
    while not deadline.over:
        event, depth = advance(known, walk, count[0], base, depth, float(goal), budget)
        if event in (FOUND, DONE):
            yield event


def _greedy(choices: Choices) -> Better | None:
    """The sites that add most in turn, if they win enough."""
    node = choices
    while node.left and len(node.names):
        best = int(node.gains().argmax())
        node = node.part(np.arange(len(node.names)) != best, best)
    return Better(node.opened) if node.value(np.empty(0, int)) >= node.need else None
