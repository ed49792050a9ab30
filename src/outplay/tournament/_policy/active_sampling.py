"""The knowledge gradient for a learned judge, and for the best K or the whole order.

The answer rests on some gaps: between the leaders and their nearest rivals, or between all
players. Each is weighed by how well the games that remain could yet reverse it, and the game is
played that removes most of their doubt. A rematch counts only for what it would add.

The posterior is fitted afresh at set numbers of games, and kept up by matching moments between
them. So the choice depends on the history alone, and its cost does not grow with it.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_ndtr

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inner_kernel, kernel, lean_kernel
from outplay.tournament._model.rules import Pair
from outplay.tournament._model.tally import Played, Tally
from outplay.tournament._strengths.hierarchy import Prior, likeliest

_FLATTENING = 0.36  # Averaging the logistic curve over a variance v widens it by sqrt(1 + 0.36 v).
_GAME_PRECISION = 0.2  # What a fairly even game tells about its gap.
_SHARE = 0.3  # Of the games left, those that one gap may expect.
_SHARPNESS = 0.75
_LEADER_DISCOUNT = 0.6  # The leader is in every gap, so a plain sum would overrate their games.
_LEAST_CORRELATION = 0.012  # Real pairs lean a little, and rematches alone would never show it.
_RIVALS = 5  # Gaps that are weighed for each place that is sought.
_ALIKE = 1e-6  # Closer figures count as equal, so that rounding never picks a game.


@inner_kernel
def _worth(met: float, correlation: float) -> float:
    """What one more game adds to a pair's effective number of games."""
    if met == 0:
        return 1.0
    return (1 - correlation) / ((1 + met * correlation) * (1 + (met - 1) * correlation))


@lean_kernel
def observe(state: tuple[Floats, ...], a: int, b: int, points: float, side: float) -> None:
    """Take in that `a` took `points` from `b`; for nan, only that they are playing.

    `side` is 1 if `a` went first, -1 if `b` did, and otherwise 0.
    """
    mean, covariance, met, gain, judge = state
    advantage, ties, correlation = judge[0], judge[1], judge[2]
    worth = _worth(met[a, b], correlation)
    met[a, b] = met[b, a] = met[a, b] + 1
    variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
    scale = 1 / np.sqrt(1 + _FLATTENING * variance * worth * 2 / (2 + ties))
    odds = np.exp((mean[a] - mean[b] + side * advantage) * scale / 2)
    whole = odds + 1 / odds + ties
    edge = (odds - 1 / odds) / (2 * whole)
    step = 0.0 if np.isnan(points) else worth * scale * (points - 0.5 - edge)
    shrink = min(worth * scale**2 * ((1 - ties / whole) / 4 - edge**2), 0.7 / variance)
    for i in range(len(mean)):
        gain[i] = covariance[a, i] - covariance[b, i]
    for i in range(len(mean)):
        mean[i] += step * gain[i]
        for j in range(len(mean)):
            covariance[i, j] -= shrink * gain[i] * gain[j]


@kernel
def _gap_weights(
    mean: Floats, covariance: Floats, order: Ints, top: int, precision: float
) -> Floats:
    """The Laplacian of the gaps that matter, each weighted per unit of its variance."""
    players = len(order)
    weights = np.zeros((len(mean), len(mean)))
    nearest = np.full(_RIVALS * top + 1, np.inf)
    for i in range(top or players):
        for j in range(top or i + 1, players):
            a, b = order[i], order[j]
            variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
            movable = precision * variance**2 / (1 + precision * variance)
            far = _SHARPNESS * (mean[a] - mean[b]) ** 2 / movable + _ALIKE * (j - i)
            weights[a, b], place = far, len(nearest) - 1
            while place and nearest[place - 1] > far:
                nearest[place] = nearest[place - 1]
                place -= 1
            nearest[place] = far
    closest, farthest = (nearest[0], nearest[-2]) if top else (0.0, np.inf)
    for i in range(top or players):
        for j in range(top or i + 1, players):
            a, b = order[i], order[j]
            far, weight = weights[a, b], 0.0
            if far <= farthest:
                variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
                weight = (np.exp(closest - far) if top else 1 / (1 + far) ** 2) / variance
            weights[a, b] = weights[b, a] = -weight
            weights[a, a] += weight
            weights[b, b] += weight
    return weights


@lean_kernel
def _best_game(state: tuple[Floats, ...], removed: Floats, free: Ints, leader: int) -> Pair:
    """`removed` is the quadratic form of what a game's gap shares with the gaps that matter."""
    mean, covariance, met, _, judge = state
    best, pair, correlation = -1.0, (0, 0), max(judge[2], _LEAST_CORRELATION)
    for a in range(len(free)):
        for b in range(a + 1, len(free) if free[a] else 0):
            if free[b]:
                variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
                lead = (mean[a] - mean[b]) ** 2 / (1 + _FLATTENING * variance)
                noise = (4 + 2 * judge[1] + lead + lead**2 / 12) / _worth(met[a, b], correlation)
                merit = max(removed[a, a] + removed[b, b] - 2 * removed[a, b], 0.0)
                merit *= (_LEADER_DISCOUNT if leader in (a, b) else 1.0) / (noise + variance)
                if merit > best * (1 + _ALIKE):
                    best, pair = merit, (a, b)
    return pair


def last_fit(games: int, players: int) -> int:
    """The number of games at which the posterior was last fitted afresh."""
    stride = 1 << max(games.bit_length() - 2, 3)
    return games - games % min(stride, 64 if players <= 64 else 256)


class ActiveSampler:
    """Chooses games to find the best `top` of those `playing`; for None, their whole order."""

    def __init__(self, prior: Prior, playing: list[bool], top: int | None) -> None:
        self._prior, self._present = prior, np.flatnonzero(playing)
        self._top = 0 if top is None or top >= len(self._present) else top
        self._tally, self._tallied = Tally(len(playing)), 0
        self._state: tuple[Floats, ...] = ()
        self._absorbed = 0

    def catch_up(self, games: Sequence[Played]) -> None:
        """Take in those of the `games` that are new."""
        fitted = last_fit(len(games), self._tally.players)
        if fitted > self._tallied or not self._state:
            for game in games[self._tallied : fitted]:
                self._tally.add(game)
            self._tallied = self._absorbed = fitted
            self._refit()
        for winner, loser, drawn, first in games[self._absorbed :]:
            side = 0.0 if first is None else 1.0 if first == winner else -1.0
            observe(self._state, winner, loser, 0.5 if drawn else 1.0, side)
        self._absorbed = len(games)

    def choose(self, free: Ints, left: int, pending: Sequence[Pair]) -> Pair:
        """The next game among the `free`, when `left` remain and the `pending` are under way."""
        state = tuple(part.copy() for part in self._state) if pending else self._state
        for a, b in pending:
            observe(state, a, b, np.nan, 0.0)
        (mean, covariance), order = state[:2], self._order()
        games = _SHARE * left / (self._top or len(order) / 2)
        weights = _gap_weights(mean, covariance, order, self._top, _GAME_PRECISION * (1 + games))
        involved = weights.diagonal().nonzero()[0]
        rows = covariance.take(involved, 0)
        removed = rows.T @ (weights.take(involved, 0).take(involved, 1) @ rows)
        return _best_game(state, removed, free, int(order[0]) if self._top == 1 else -1)

    def rough_chance(self) -> float:
        """That the present answer is right, as if its gaps were independent. It is quick."""
        (mean, covariance), order = self._state[:2], self._order()
        a, b = (order[: self._top, None], order[self._top :])
        if not self._top:
            a, b = order[:-1], order[1:]
        variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
        return float(np.exp(log_ndtr((mean[a] - mean[b]) / np.sqrt(variance)).sum()))

    def _order(self) -> Ints:
        means = np.rint(self._state[0][self._present] * (-1 / _ALIKE))
        return self._present[means.argsort(kind="stable")]

    def _refit(self) -> None:
        tally = self._tally
        fit, met = likeliest(tally, self._prior), np.zeros((tally.players, tally.players))
        met[*tally.pairs.T] = tally.counts.sum(axis=(1, 2))
        judge = np.array([fit.mean[-2], fit.ties, fit.correlation])
        strengths = fit.mean[:-2].copy(), fit.covariance[:-2, :-2].copy()
        self._state = (*strengths, met + met.T, np.zeros(tally.players), judge)
