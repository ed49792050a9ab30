"""The posterior as a mixture of normal fits, over the spread and the correlation of repeats.

The evidence for each point of a grid weighs its fit. The grid is explored outwards from its best
points, and only as far as they have any weight.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.tournament._model.tally import TIED, Tally
from outplay.tournament._strengths import repeats, variational
from outplay.tournament._strengths.repeats import CACHED

_SPREADS = {0.04: 2.7, 0.13: 0.35, 0.25: 0.35, 0.8: 1.0, 1.5: 1.5, 2.7: 1.0, 9.0: 0.25, 40.0: 0.2}
"""The prior density of the spread's logarithm, at some spreads."""
_CORRELATIONS = (0.0, 0.0005, 0.0015, 0.005, 0.015, 0.05, 0.15, 0.35, 0.6, 0.85, CACHED)
_CORRELATION_CHANCES = (0.68, 0.1, 0.07, 0.04, 0.02, 0.015, 0.01, 0.008, 0.008, 0.009, 0.04)
_INFALLIBLE = 10.0  # A judge who never wavers is often never wrong: spreads past this gain weight.
_ORDER_DEVIATION, _TIES_DEVIATION = 0.7, 1.5
_RATING_DEVIATION = 0.4  # How far a rating may be out, whatever the spread: 70 Elo points.
_SLOPE_DEVIATION = 0.5  # How far from 1 the worth of a rating point may be.
_LEAST_PLANNED_SPREAD = 0.9  # Planning for less gains nothing if true, and loses if it is not.
_NEGLIGIBLE = 4.5  # Nats below the best point.
CROWD = 200  # With more players the best point has nearly all the weight, and fits are dear.


@dataclass(frozen=True)
class Prior:
    """`ratings` are in log-odds, with nan for the unrated. A `fixed` prior is `bradley-terry`."""

    ratings: Floats | None = None
    fixed: bool = False


class Fit(NamedTuple):
    """The normal fit at one point of the grid. `evidence` is a logarithm, with the prior's."""

    evidence: float
    spread: float
    correlation: float
    ties: float  # Davidson's parameter.
    mean: Floats
    covariance: Floats
    information: Floats  # The part of the precision that the games gave.


def mixture(tally: Tally, prior: Prior) -> list[Fit]:
    """The fits that have any weight, the best first."""
    reach = _NEGLIGIBLE if tally.players <= CROWD else 0
    fits = _Grid(tally, prior, 0).explore(reach)
    return [fit for fit in fits if fit.evidence > fits[0].evidence - _NEGLIGIBLE - 2]


def likeliest(tally: Tally, prior: Prior) -> Fit:
    """One fit to choose games by."""
    return _Grid(tally, prior, _LEAST_PLANNED_SPREAD).explore(0)[0]


class _Grid:
    def __init__(self, tally: Tally, prior: Prior, least_spread: float) -> None:
        tally = tally.halved() if prior.fixed else tally
        self._tally, self._outcomes = tally, tally.counts.sum(axis=1)
        self._games = self._outcomes.sum(axis=1)
        self._ties = bool(self._outcomes[:, TIED].any())  # Until one is seen, none is expected.
        self._weighed: dict[float, Floats] = {}
        self._spreads, self._repeats = [(1.0, 0.0)], [(0.0, 0.0)]
        if not prior.fixed:
            self._spreads = _spreads(tally.players, least_spread)
            self._repeats = _repeats(tally.players, self._games.max(initial=1))
        self._centre, self._unsure = np.zeros(tally.players + 2), np.zeros(tally.players)
        if prior.ratings is not None:
            rated = np.isfinite(prior.ratings)
            centred = prior.ratings[rated] - prior.ratings[rated].mean()
            self._centre[:-2][rated] = centred
            self._unsure = _RATING_DEVIATION**2 + np.where(rated, 0, centred.var())
        self._priors: dict[float, tuple[Floats, float]] = {}

    def explore(self, reach: float) -> list[Fit]:
        """Fit the neighbours of every point that is within `reach` nats of the best."""
        middle = int(np.argmin([abs(np.log(spread / 0.8)) for spread, _ in self._spreads]))
        fits = {(middle, 0): self._fit(middle, 0, None)}
        last = len(self._repeats) - 1
        if last and (self._outcomes.max(axis=1) == self._games).all():  # It may be cached.
            fits[middle, last] = self._fit(middle, last, fits[middle, 0])
            if reach:
                widest = len(self._spreads) - 1
                fits[widest, last] = self._fit(widest, last, fits[middle, last])
        unexplored, best = set(fits), -np.inf
        while unexplored:
            point = max(unexplored, key=lambda point: (fits[point].evidence, point))
            best = max(best, fits[point].evidence)
            if fits[point].evidence < best - reach:
                break
            unexplored.remove(point)
            i, j = point
            for near in ((i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1), (i, j + 2)):
                if near not in fits and 0 <= near[0] < len(self._spreads) and 0 <= near[1] <= last:
                    fits[near] = self._fit(*near, fits[point])
                    unexplored.add(near)
        return sorted(fits.values(), key=lambda fit: -fit.evidence)

    def _fit(self, i: int, j: int, near: Fit | None) -> Fit:
        (spread, first_weight), (correlation, second_weight) = self._spreads[i], self._repeats[j]
        if spread not in self._priors:
            self._priors[spread] = self._prior(spread)
        if correlation not in self._weighed:
            self._weighed[correlation] = repeats.discounted(self._tally.counts, correlation)
        (prior, constant), counts = self._priors[spread], self._weighed[correlation]
        data = (self._tally.pairs, counts, self._ties)
        if near is None:
            mean, information = np.zeros(len(prior)), np.zeros(prior.shape)
            sure = np.zeros(prior.shape)
            variational.expected_likelihood(*data, mean, sure, mean.copy(), information)
        else:
            mean, information = near.mean, near.information
        bound, mean, covariance, precision = variational.fit(
            *data, self._centre, prior, mean, prior + information
        )
        evidence = bound + constant + first_weight + second_weight
        ties = float(np.exp(mean[-1])) if self._ties else 0.0
        if correlation or self._ties:
            games = self._tally.pairs, self._outcomes
            evidence += repeats.shortfall(*games, correlation, ties, mean, covariance)
        if correlation == CACHED:
            evidence += np.log1p((spread / _INFALLIBLE) ** 2)
        return Fit(evidence, spread, correlation, ties, mean, covariance, precision - prior)

    def _prior(self, spread: float) -> tuple[Floats, float]:
        """Its precision, and half the logarithm of that matrix's determinant."""
        own = 1 / np.append(spread**2 + self._unsure, [_ORDER_DEVIATION**2, _TIES_DEVIATION**2])
        precision, constant = np.diag(own), np.log(own).sum()
        if self._centre.any():  # The unknown worth of a rating point, by Sherman and Morrison.
            pull = own * self._centre * _SLOPE_DEVIATION
            scale = 1 + pull @ self._centre * _SLOPE_DEVIATION
            precision, constant = precision - np.outer(pull, pull) / scale, constant - np.log(scale)
        return precision, float(constant / 2)


def _spreads(players: int, least: float) -> list[tuple[float, float]]:
    """Spreads, with the logarithms of their prior weights. More players call for a finer grid."""
    knots = np.log(list(_SPREADS))
    step = min(max(2.2 / np.sqrt(players), 0.3), 0.6)
    points = np.arange(np.log(least) if least else knots[0], knots[-1], step)
    weights = np.interp(points, knots, np.log(list(_SPREADS.values())))
    return list(zip(np.exp(points).tolist(), weights.tolist(), strict=True))


def _repeats(players: int, most_games: float) -> list[tuple[float, float]]:
    """Correlations, likewise. Those that the longest match cannot tell from 0 count as 0.

    A leaning differs from strength only round a cycle of pairs, and few players have few cycles.
    """
    found = {0.0: 0.0}
    for correlation, chance in zip(_CORRELATIONS, _CORRELATION_CHANCES, strict=True):
        weight = chance * (1 - 2 / players) ** 2 if 0 < correlation < CACHED else chance
        point = correlation if correlation * (most_games - 1) > 0.4 else 0.0
        found[point] = found.get(point, 0.0) + weight
    return [(point, float(np.log(weight))) for point, weight in found.items() if weight]
