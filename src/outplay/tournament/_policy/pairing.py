"""The adaptive policy of either model behind one face: for an event, and for simulations."""

from typing import Protocol

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.bits import as_word
from outplay.core.jit import lean_kernel
from outplay.tournament._model.oracle import BEST, USED, Oracle, beats, begin
from outplay.tournament._model.rules import Model, Pair
from outplay.tournament._policy import belief_propagation, knowledge_gradient, lookahead
from outplay.tournament._policy.belief_propagation import TOP, Beliefs
from outplay.tournament._policy.knowledge_gradient import Strengths
from outplay.tournament._policy.lookahead import Plan

_LAST_SWEEPS = 3


class Pairer(Protocol):
    def observe(self, winner: int, loser: int, drawn: bool) -> None: ...

    def choose(self, free: Ints, left: int) -> Pair: ...

    def run(self, oracle: Oracle, first: int, outcomes: Ints, steps: int) -> int:
        """As `run_classic`, but pauses after `steps` games. Returns the trials finished."""


def new_pairer(model: Model, players: int, games: int) -> Pairer:
    return _Constant(model, players, games) if model.constant else _BradleyTerry(players, games)


class _Constant:
    def __init__(self, model: Model, players: int, games: int) -> None:
        self._beliefs = belief_propagation.new_beliefs(players, games, float(model.reliability))
        self._plan, self._everyone = lookahead.new_plan(), np.ones(players, np.int64)
        self._games, self._reversed = games, model.reversed

    def observe(self, winner: int, loser: int, drawn: bool) -> None:
        if not drawn:  # A draw says nothing about order.
            belief_propagation.observe(
                self._beliefs, *((loser, winner) if self._reversed else (winner, loser))
            )

    def choose(self, free: Ints, left: int) -> Pair:
        return lookahead.choose(self._beliefs, free, left, self._plan)

    def run(self, oracle: Oracle, first: int, outcomes: Ints, steps: int) -> int:
        state = self._beliefs, self._plan, self._everyone, self._games, self._reversed
        return _run_constant(oracle, *state, first, outcomes, steps)


class _BradleyTerry:
    def __init__(self, players: int, games: int) -> None:
        self._strengths = knowledge_gradient.new_strengths(players)
        self._everyone, self._games = np.ones(players, np.int64), games

    def observe(self, winner: int, loser: int, drawn: bool) -> None:
        knowledge_gradient.observe(self._strengths, winner, loser, 0.5 if drawn else 1.0)

    def choose(self, free: Ints, left: int) -> Pair:
        return knowledge_gradient.choose(self._strengths, free, left)

    def run(self, oracle: Oracle, first: int, outcomes: Ints, steps: int) -> int:
        state = self._strengths, self._everyone, self._games
        return _run_bradley_terry(oracle, *state, first, outcomes, steps)


@lean_kernel
def _run_constant(
    oracle: Oracle,
    known: Beliefs,
    plan: Plan,
    everyone: Ints,
    games: int,
    reverse: bool,
    first: int,
    outcomes: Ints,
    steps: int,
) -> int:
    for index in range(len(outcomes)):
        if oracle.trial[USED] == 0:
            begin(oracle, first + index)
            belief_propagation.forget(known)
        while oracle.trial[USED] < games:
            if (steps := steps - 1) < 0:
                return index
            a, b = lookahead.choose(known, everyone, games - oracle.trial[USED], plan)
            if beats(oracle, a, b) == reverse:
                a, b = b, a
            belief_propagation.observe(known, a, b)
        belief_propagation.settle(known, as_word(_LAST_SWEEPS))
        champion = 0
        for player in range(len(everyone)):
            if known.belief[player, TOP] > known.belief[champion, TOP]:
                champion = player
        outcomes[index, 0], outcomes[index, 1] = champion == oracle.trial[BEST], games
        oracle.trial[USED] = 0
    return len(outcomes)


@lean_kernel
def _run_bradley_terry(
    oracle: Oracle,
    known: Strengths,
    everyone: Ints,
    games: int,
    first: int,
    outcomes: Ints,
    steps: int,
) -> int:
    for index in range(len(outcomes)):
        if oracle.trial[USED] == 0:
            begin(oracle, first + index)
            knowledge_gradient.forget(known)
        while oracle.trial[USED] < games:
            if (steps := steps - 1) < 0:
                return index
            a, b = knowledge_gradient.choose(known, everyone, games - oracle.trial[USED])
            knowledge_gradient.observe(known, a, b, 1.0 if beats(oracle, a, b) else 0.0)
        outcomes[index, 0] = knowledge_gradient.leader(known, everyone) == oracle.trial[BEST]
        outcomes[index, 1], oracle.trial[USED] = games, 0
    return len(outcomes)
