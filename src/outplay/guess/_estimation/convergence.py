"""How fast a group's mean closes in on the equilibrium over rounds."""

from dataclasses import dataclass
from math import log

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.result import Record
from outplay.guess._estimation.bins import Bins
from outplay.guess._estimation.bootstrap import Interval, interval, resample
from outplay.guess._estimation.moments import finite
from outplay.guess._estimation.moves import Moves, moves
from outplay.guess._model.guesses import Guesses
from outplay.guess._model.rules import Rules


@dataclass(frozen=True)
class Round:
    """`depth` counts the steps of reasoning from the last round's mean, or from the middle."""

    round: str
    entries: int
    mean: float
    depth: float | None
    moves: Moves | None


@dataclass(frozen=True, kw_only=True)
class Convergence(Record):
    """Each round leaves `rate` times the distance from the mean to `limit`.

    `half_life` is the rounds that halve the distance: None unless it shrinks.
    """

    rounds: tuple[Round, ...]
    limit: float
    rate: float | None
    interval: Interval
    half_life: float | None


def converge(
    rounds: dict[str, Guesses], rules: Rules, draws: int, random: np.random.Generator
) -> Convergence:
    """Fit a straight line to the logarithm of the distance. Rounds are resampled apart."""
    samples = [guesses.floats for guesses in rounds.values()]
    means, limit = np.array([sample.mean() for sample in samples]), float(rules.limit)
    again = [resample(sample, Bins.of(sample, rules), draws, random)[1] for sample in samples]
    rate = finite(_rates(np.abs(means[None] - limit))[0])
    with np.errstate(divide="ignore", invalid="ignore"):
        depths = np.log(means / [float(rules.middle), *means[:-1]]) / log(rules.factor) + 0.0
    each = zip(rounds, samples, means, depths, moves(rounds.values()), strict=True)
    return Convergence(
        rounds=tuple(
            Round(label, len(sample), float(mean), finite(depth), moved)
            for label, sample, mean, depth, moved in each
        ),
        limit=limit,
        rate=rate,
        interval=interval(_rates(np.abs(np.array(again).T - limit)), min(map(len, samples))),
        half_life=log(0.5) / log(rate) if rate and rate < 1 else None,
    )


def _rates(distances: Floats) -> Floats:
    """A rate for each row. Rounds at the limit have no logarithm and are left out; a group
    that is there after one round has the rate 0."""
    away = distances > 0
    counts, times = away.sum(axis=1, keepdims=True), np.arange(distances.shape[1])
    offsets = away * (times - (away * times).sum(axis=1, keepdims=True) / np.maximum(counts, 1))
    logs = np.log(np.where(away, distances, 1))
    with np.errstate(invalid="ignore", over="ignore"):
        rates = np.exp((offsets * logs).sum(axis=1) / (offsets**2).sum(axis=1))
    return np.where((counts[:, 0] == 1) & away[:, 0], 0.0, rates)
