"""Runs the search of `expectimax.py` on all cores, and reads a schedule out of it.

If the weights outgrow a float's 53 bits, the kernel's values serve only to rule out the
moves that lose by more than its rounding error. Those that are left are compared in whole numbers.
"""

from contextlib import suppress
from fractions import Fraction
from itertools import count
from math import comb, factorial, inf

from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.tournament._exact.canonical_form import canonical, has_keys, pack, unpack
from outplay.tournament._exact.expectimax import Stack, explore, new_problem, new_stack
from outplay.tournament._exact.rational import Posterior, schedule_chance
from outplay.tournament._exact.transposition_table import copy_rows, new_memo
from outplay.tournament._model.limits import POSITIONS
from outplay.tournament._model.rules import (
    Model,
    Pair,
    Position,
    State,
    after,
    follow,
    involved,
    opening,
)
from outplay.tournament._model.schedule import Step, unfold

_FLOAT_WHOLES = 2**53
_FIRST_ROWS = 1 << 12
_MOST_ROWS = 1 << 26  # 1.6 GB, and half as much again while it grows.
_COPIED_ROWS = 1 << 20
_EFFORT = 50_000_000  # About a tenth of a second.


def contenders(players: int, games: int) -> int:
    """No more than two players a game can play, and any others only dilute the chance."""
    return min(players, max(2 * games, 2))


def positions_estimate(players: int, games: int) -> float:
    """Roughly how many positions the search would solve; infinite if it cannot hold them."""
    players = contenders(players, games)
    if not has_keys(players, games):
        return inf
    played = max(games - 2, 0)
    players = min(players, played + 2)
    pairs = comb(players, 2)
    labelled = sum(comb(pairs, k) * comb(played, k) << k for k in range(min(pairs, played) + 1))
    return labelled / factorial(players)


def is_quick(players: int, games: int, model: Model) -> bool:
    """Whether the search is fast enough to run before every game of an event."""
    if not model.constant or model.reliability == Fraction(1, 2) or players < 2 or not games:
        return False
    return positions_estimate(players, games) < (20_000 if players <= 8 else 300)


class Solver:
    """Optimal play for one problem, with p above one half. It keeps what it has solved."""

    def __init__(self, players: int, games: int, p: Fraction) -> None:
        self.players, self.games = contenders(players, games), games
        self.posterior = Posterior(self.players, p)
        self.whole = self.players * self.posterior.total(games) < _FLOAT_WHOLES
        odds = (self.posterior.right, self.posterior.wrong) if self.whole else (p, 1 - p)
        self._problem = new_problem(self.players, games, float(odds[0]), float(odds[1]))
        # No value is more than this many roundings, each of a weight at most, from its inputs.
        roundings = 8 * self.players * (2**self.players + 64 * games)
        underflows = p < 1 and (1 - p) ** games < Fraction(1, 10**250)
        self._error = 0.0 if self.whole else 1.0 if underflows else roundings * 2.0**-53
        self._memo, self._filled = new_memo(_FIRST_ROWS), 0
        self._stack = new_stack(self.players, games)
        self._values: dict[State, int] = {}

    def solve(
        self, search: Search, deadline: Deadline
    ) -> tuple[tuple[Step, ...] | None, Fraction, Fraction]:
        """The best schedule, unless there was no time to read it out, and bounds on the optimum.

        Raises `UnfinishedError` if the search itself does not end.
        """
        total, steps = self.posterior.total(self.games), None
        estimate = self.estimate(search, deadline)
        lower, upper = estimate - Fraction(self._error), estimate + Fraction(self._error)
        with suppress(UnfinishedError):
            found = self._unfold(deadline, exactly=False)
            if self.whole:
                return found, lower, upper
            steps, lower = found, schedule_chance(found, self.posterior, deadline)
            upper = Fraction(self._value((), self.games, deadline), total)
            if upper > lower:
                steps, lower = self._unfold(deadline, exactly=True), upper
        return steps, max(lower, Fraction(0)), min(upper, Fraction(1))

    def estimate(self, search: Search, deadline: Deadline) -> Fraction:
        """The kernel's optimum, found with a thread on each core. It is exact if `whole`."""
        threads = 1 if positions_estimate(self.players, self.games) < 20_000 else search.workers
        stacks = [new_stack(self.players, self.games) for _ in range(threads)]
        total = self.posterior.total(self.games if self.whole else 0)

        def work(salt: int, _: Deadline) -> tuple[int, float, int]:
            return self._explore(stacks[salt], self.games, salt, room)

        values: list[float] = []
        while not values:
            room = self._make_room(deadline, threads)
            for _, (listed, value, added) in search.map(work, range(threads), local=True):
                self._filled += added
                values += [value] * bool(listed)
            search.report(note=f"{self._filled:,} positions solved")
        return Fraction(values[0]) / total

    def best_game(self, position: Position, left: int) -> Pair:
        """An optimal game, even where none can change the champion."""
        state, order = self._seated(position, left)
        a, b = self._near_best(state, Deadline())[0][0]
        return order[a], order[b]

    def _unfold(self, deadline: Deadline, exactly: bool) -> tuple[Step, ...]:
        """Decisions are made on canonical positions, so that like positions are played alike."""
        decisions: dict[State, Pair | int] = {}
        visits = count()

        def decide(labelled: State) -> Pair | int:
            if next(visits) > POSITIONS.most or deadline.over:
                raise UnfinishedError
            state, order = self._seated(*labelled)
            if state not in decisions:
                decisions[state] = (self._decide_exactly if exactly else self._decide)(
                    state, deadline
                )
            choice = decisions[state]
            if isinstance(choice, int):
                return order[choice]
            first, second = sorted(order[seat] for seat in choice)
            return first, second

        return unfold(opening(self.games), decide, follow)

    def _decide(self, state: State, deadline: Deadline) -> Pair | int:
        pairs, value = self._near_best(state, deadline)
        weights = self._stack.opening.tolist()
        if_stopped = max(weights) * (self._problem.right + self._problem.wrong) ** state[1]
        if state[1] and value > if_stopped + self._error * sum(weights):
            return pairs[0]
        return int(weights.index(max(weights)))

    def _decide_exactly(self, state: State, deadline: Deadline) -> Pair | int:
        weights = self.posterior.weights(state[0])
        if_stopped = max(weights) * (self.posterior.right + self.posterior.wrong) ** state[1]
        if self._value(*state, deadline) == if_stopped:
            return weights.index(max(weights))
        pairs = self._near_best(state, deadline)[0]
        return max(pairs, key=lambda pair: self._game_value(*state, pair, deadline))

    def _near_best(self, state: State, deadline: Deadline) -> tuple[list[Pair], float]:
        """The games that may be optimal in a canonical position, and the kernel's value."""
        stack, listed = self._stack, 0
        pack(state[0], stack.positions[0])
        while not listed:
            room = self._make_room(deadline, 1)
            listed, value, added = self._explore(stack, max(state[1], 1), 0, room)
            self._filled += added
        return [(a, b) for a, b in stack.shortlist[:listed].tolist()], value

    def _explore(self, stack: Stack, left: int, salt: int, room: int) -> tuple[int, float, int]:
        return explore(self._problem, stack, self._memo, left, self._error, salt, _EFFORT, room)

    def _make_room(self, deadline: Deadline, threads: int) -> int:
        """How many rows each thread may add. Each may overrun by one for each game."""
        while True:
            if deadline.over:
                raise UnfinishedError
            rows = self._memo.mask + 1
            room = (rows * 3 // 4 - self._filled) // threads - self.games
            if room * threads > rows // (8 if rows < _MOST_ROWS else 1024):
                return room
            if rows >= _MOST_ROWS:
                raise UnfinishedError
            larger = new_memo(rows * (8 if rows < 1 << 21 else 2))
            for first in range(0, rows, _COPIED_ROWS):
                if deadline.over:
                    raise UnfinishedError
                copy_rows(self._memo, larger, first, min(first + _COPIED_ROWS, rows))
            self._memo = larger

    def _value(self, position: Position, left: int, deadline: Deadline) -> int:
        """A position's value in whole numbers. Children are solved first, without recursion."""
        root = self._seated(position, left)[0]
        waiting: list[tuple[State, list[list[tuple[int, State]]]]] = [(root, [])]
        while waiting:
            state, games = waiting.pop()
            if games:
                self._values[state] = max(
                    sum(scale * self._values[child] for scale, child in game) for game in games
                )
            elif state not in self._values:
                if deadline.over or len(self._values) > POSITIONS.most:
                    raise UnfinishedError
                bound, attained = self.posterior.packing(*state)
                if attained:
                    self._values[state] = bound
                    continue
                pairs = self._near_best(state, deadline)[0]
                games = [self._sides(*state, pair) for pair in pairs]
                waiting += [(state, games), *((child, []) for game in games for _, child in game)]
        return self._values[root]

    def _game_value(self, position: Position, left: int, pair: Pair, deadline: Deadline) -> int:
        sides = self._sides(position, left, pair)
        return sum(scale * self._value(*child, deadline) for scale, child in sides)

    def _sides(self, position: Position, left: int, pair: Pair) -> list[tuple[int, State]]:
        return [
            (
                self.posterior.undoing(position, a, b),
                self._seated(after(position, a, b), left - 1)[0],
            )
            for a, b in (pair, pair[::-1])
        ]

    def _seated(self, position: Position, left: int) -> tuple[State, list[int]]:
        """The canonical state, and the player who has each of its labels."""
        packed, known = self._stack.positions[0], involved(position)
        pack(position, packed)
        canonical(packed, self._stack.labels)
        fresh = [player for player in range(self.players) if player not in known]
        known.sort(key=self._stack.labels[1].tolist().__getitem__)
        return (unpack(packed), left), known + fresh
