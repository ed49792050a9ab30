"""The leader's best sites when the rival answers: the (r|p)-centroid.

Tabu search finds a good plan and a first pool of answers. Then every choice is ruled out by a
cut or answered exactly (see `cuts` and `tangents`), and each new answer becomes a cut, as in the
methods of Alekseeva and Kochetov and of Roboredo and Pessoa. To show that nothing keeps more than
a high goal is far quicker than the full proof, so a few falling goals come first: each is a bound.

The proof runs in rounds of independent pieces. Each piece starts from the round's pool, does a
fixed amount of work and hands back what is left, so the outcome depends on neither the number
of workers nor their speed.
"""

import hashlib
import math
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

import numpy as np

from outplay.core.search import Deadline, Search
from outplay.market._leader.cuts import FINISHED, SURVIVOR, Tree
from outplay.market._leader.pool import Game, Plan, Sites
from outplay.market._leader.tabu import TabuSearch

PIECE_WORK = 160_000_000
"""Numbers, or words of bitsets, that one piece reads."""

_ROUND = 64
_PARTS = 8
_ANSWER_WORK = 100_000
_SLICE = 20_000_000
_MOST_STEPS = 20_000
_STEPS_AT_ONCE = 8
_STEPS_IN_ROUND = 150
_GOALS_FROM = 10**6
_GOAL_FALL = 0.6
_LAST_GAP = 0.04
_MOST_USED = 2_000_000
"""The sites in all the answers that a proof keeps."""


class Piece(NamedTuple):
    """The choices that add to `chosen` from `allowed`, taking one of its first `branches`."""

    chosen: Sites
    allowed: Sites
    branches: int

    def choices(self, opened: int) -> int:
        left, size = opened - len(self.chosen), len(self.allowed)
        return math.comb(size, left) - math.comb(size - self.branches, left)


class Task(NamedTuple):
    """If `walk` is a seed, some tabu search comes before the piece."""

    game: Game
    best: Plan
    goal: float
    answers: list[Sites]
    piece: Piece
    work: int
    walk: int | None = None


class Findings(NamedTuple):
    best: Plan
    answers: list[Sites]
    rest: list[Piece]
    added: list[Sites]


class Conclusion(NamedTuple):
    """No plan keeps more than `upper`, since one of the `answers` holds each plan to that.

    Where they could not be kept, `answers` says why instead.
    """

    best: Plan
    upper: float
    answers: list[Sites] | str


def best_plan(game: Game, first: Plan, search: Search, seed: int) -> Conclusion:
    """The best plan found from `first`, and a bound on what any plan keeps."""
    proof = _Proof(game, first, search, seed)
    if not proof.resume():
        proof.explore()
    proof.finish()
    answers = proof.lost or list(dict.fromkeys([proof.best.answer, *proof.answers, *proof.used]))
    return Conclusion(proof.best, proof.upper, answers)


class _Proof:
    def __init__(self, game: Game, first: Plan, search: Search, seed: int) -> None:
        self.game, self.best, self.search, self.seed = game, first, search, seed
        self.answers: list[Sites] = []
        self.used: dict[Sites, None] = {}
        self.lost = ""
        self.bound = float(game.weights.sum())
        self.goal = self.bound
        self.pieces: list[Piece] = []
        self.choices = math.comb(game.sites, game.opened)

    @property
    def upper(self) -> float:
        if self.bound <= self.best.value + self.game.margin:
            return self.best.value
        return float(math.floor(self.bound)) if self.game.exact else self.bound

    @property
    def _unsettled(self) -> bool:
        return self.upper > self.best.value and not self.search.over

    def explore(self) -> None:
        """Tabu search, for longer if there are more choices."""
        if not self._unsettled:
            return
        pool = self.game.pool(self.best)
        walk = TabuSearch(pool, self.seed)
        for _ in range(0, round(min(self.choices, _MOST_STEPS**5) ** 0.2), _STEPS_AT_ONCE):
            if not self._unsettled:
                break
            walk.run(_STEPS_AT_ONCE, self.search)
            self.best = pool.best
            self.search.report(lower=self.best.value, upper=self.upper, note="exploring")
        self.answers = pool.answers

    def finish(self) -> None:
        while self._unsettled:
            if not self.pieces:
                self._set_goal()
            self._round()
            if not self.pieces:
                self.bound = self.goal
            self.search.save(self._state)
        self.search.save(self._state, final=True)

    def _set_goal(self) -> None:
        game, gap = self.game, _GOAL_FALL * (self.bound - self.best.value)
        if self.choices < _GOALS_FROM or gap < _LAST_GAP * game.weights.sum():
            gap = 0.0
        self.goal = self.best.value + (math.floor(gap) if game.exact else gap)
        self.pieces = [Piece((), game.first_sites(self.answers), game.sites - game.opened + 1)]

    def _round(self) -> None:
        waiting, taken = self.pieces[:-_ROUND], self.pieces[-_ROUND:]
        work = PIECE_WORK if len(taken) >= _PARTS else PIECE_WORK // 20
        tasks = [
            Task(self.game, self.best, self.goal, self.answers, piece, work) for piece in taken
        ]
        if len(taken) == _ROUND:
            self.seed += 1
            tasks[0] = tasks[0]._replace(walk=self.seed)
        done = 1 - sum(piece.choices(self.game.opened) for piece in self.pieces) / self.choices
        outcomes = [Findings(self.best, [], [piece], []) for piece in taken]
        for number, outcome in self.search.map(
            search_piece, range(len(tasks)), prepare=tasks.__getitem__
        ):
            outcomes[number] = outcome
            self.search.report(lower=self.best.value, upper=self.upper, done=done, note="proving")
        self.best = max((outcome.best for outcome in outcomes), key=lambda plan: plan.value)
        self.pieces = waiting + [piece for outcome in outcomes for piece in outcome.rest]
        self._keep([*self.answers, *(answer for outcome in outcomes for answer in outcome.added)])
        self.answers = _merged(outcomes, self.game.room) or self.answers

    def _keep(self, answers: list[Sites]) -> None:
        if not self.lost:
            self.used |= dict.fromkeys(answers)
        if len(self.used) * self.game.answered > _MOST_USED:
            self.used, self.lost = {}, "it rests on too many of the rival's answers"

    def resume(self) -> bool:
        if self.search.control.checkpoint is None:
            return False
        game, digest = self.game, hashlib.sha256()
        for table in game.tables:
            digest.update(table.tobytes())
        counts = {"open": game.opened, "answer": game.answered, "candidates": game.sites}
        state = self.search.resume(
            {"search": "market solve", "market": digest.hexdigest()} | counts
        )
        if state is None:
            return False
        saved = state["best"]
        best = Plan(tuple(saved["sites"]), tuple(saved["answer"]), saved["value"], saved["left"])
        self.best = max(best, self.best, key=lambda plan: plan.value)
        self.bound, self.answers = state["bound"], [tuple(answer) for answer in state["answers"]]
        self.pieces = [
            Piece(tuple(piece["chosen"]), tuple(piece["allowed"]), piece["branches"])
            for piece in state["pieces"]
        ]
        self.goal = state["goal"]
        self.used = dict.fromkeys(map(tuple, state.get("used", ())))
        self.lost = state.get("lost", "the search went on from a checkpoint that held none")
        return bool(self.pieces) or self.bound < game.weights.sum()

    def _state(self) -> dict[str, Any]:
        return {
            "best": self.best,
            "bound": self.bound,
            "goal": self.goal,
            "answers": self.answers,
            "pieces": self.pieces,
            "used": list(self.used),
            "lost": self.lost,
        }


def _merged(outcomes: list[Findings], room: int) -> list[Sites]:
    """The first answers of every piece, then the second ones, and so on."""
    merged: dict[Sites, None] = {}
    for rank in zip_longest(*(outcome.answers for outcome in outcomes)):
        merged |= dict.fromkeys(filter(None, rank))
        if len(merged) >= room:
            break
    return list(merged)[:room]


def search_piece(task: Task, deadline: Deadline) -> Findings:
    """Work on one piece until it is settled or the task's work is spent."""
    game, piece, budget = task.game, task.piece, task.work
    pool, tree = game.pool(task.best, task.answers), _plant(game, piece)
    if task.walk is not None:
        TabuSearch(pool, task.walk).run(_STEPS_IN_ROUND, deadline)
    pool.goal = task.goal
    base = depth = len(piece.chosen)
    while budget > 0 and not deadline.over:
        event, depth, work = pool.advance(tree, base, depth, min(budget, _SLICE))
        budget -= work
        if event == FINISHED:
            break
        if event == SURVIVOR:
            budget -= _ANSWER_WORK + (game.sites + 1) * len(game.weights)
            most = pool.test(tuple(tree.chosen.tolist()), math.inf, deadline)
            if most > pool.target and deadline.over:
                tree.taken[depth] -= 1  # Its answer was cut short, so this choice is still open.
    return Findings(
        pool.best, pool.answers, _unfinished(tree, base, depth), [*pool.added, pool.best.answer]
    )


def _plant(game: Game, piece: Piece) -> Tree:
    chosen, size, branches, taken = (np.zeros(game.opened, np.int64) for _ in range(4))
    allowed = np.zeros((game.opened, game.sites), np.int64)
    depth = len(piece.chosen)
    chosen[:depth], allowed[depth, : len(piece.allowed)] = piece.chosen, piece.allowed
    size[depth], branches[depth] = len(piece.allowed), piece.branches
    return Tree(chosen, allowed, size, branches, taken)


def _unfinished(tree: Tree, base: int, deepest: int) -> list[Piece]:
    """The open branches as pieces. Those nearest the root, which are most, are split up."""
    pieces: list[Piece] = []
    for depth in range(base, deepest + 1):
        chosen = tuple(tree.chosen[:depth].tolist())
        allowed = tuple(tree.allowed[depth, : tree.size[depth]].tolist())
        first, end = int(tree.taken[depth]), int(tree.branches[depth])
        parts = 1 if pieces else _PARTS
        edges = sorted({first + (end - first) * part**2 // parts**2 for part in range(parts + 1)})
        pieces += [Piece(chosen, allowed[start:], stop - start) for start, stop in pairwise(edges)]
    return pieces
