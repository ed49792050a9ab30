"""Results added up by pair: all that the models need of them."""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.tournament._model.rules import Pair

LOWER_FIRST, HIGHER_FIRST, UNORDERED = range(3)
LOWER_WON, HIGHER_WON, TIED = range(3)


class Played(NamedTuple):
    """A game between numbered players. `first` went first, if that is known."""

    winner: int
    loser: int
    drawn: bool = False
    first: int | None = None


class Tally:
    """`counts[row, order, outcome]` for each of the `pairs` that met, the lower-numbered first."""

    def __init__(self, players: int) -> None:
        self.players = players
        self._rows: dict[Pair, int] = {}
        self._pairs = np.zeros((16, 2), np.int64)
        self._counts = np.zeros((16, 3, 3))

    @property
    def pairs(self) -> Ints:
        return self._pairs[: len(self._rows)]

    @property
    def counts(self) -> Floats:
        return self._counts[: len(self._rows)]

    def add(self, game: Played, times: int = 1) -> None:
        winner, loser, drawn, first = game
        pair = (winner, loser) if winner < loser else (loser, winner)
        row = self._rows.setdefault(pair, len(self._rows))
        if row == len(self._pairs):
            self._pairs = np.concatenate([self._pairs, self._pairs])
            self._counts = np.concatenate([self._counts, np.zeros_like(self._counts)])
        self._pairs[row] = pair
        order = UNORDERED if first is None else pair.index(first)
        self._counts[row, order, TIED if drawn else pair.index(winner)] += times

    def halved(self) -> "Tally":
        """As plain Bradley-Terry sees it: a draw is half a win for each, and order is nothing."""
        plain, outcomes = Tally(self.players), self._counts.sum(axis=1)
        plain._rows, plain._pairs = dict(self._rows), self._pairs.copy()
        plain._counts = np.zeros_like(self._counts)
        plain._counts[:, UNORDERED, :TIED] = outcomes[:, :TIED] + outcomes[:, TIED:] / 2
        return plain

    def wins(self) -> dict[Pair, float]:
        """How often the first of a pair beat the second. A draw is half a win for each."""
        found = {}
        for (a, b), (won, lost, tied) in zip(self._rows, self.counts.sum(1).tolist(), strict=True):
            found[a, b], found[b, a] = won + tied / 2, lost + tied / 2
        return {pair: count for pair, count in found.items() if count}
