"""The depth of reasoning that a mean implies, on two scales.

Level k says the middle of the range times factor**k. In the Poisson cognitive hierarchy
(Camerer, Ho and Chong 2004), levels have Poisson shares with mean tau, and each level says
the factor times the mean guess of all levels below it.
"""

import numpy as np

from outplay.core.arrays import Flags, Floats
from outplay.guess._model.rules import Rules

MOST_TAU = 100.0


def finite(number: float) -> float | None:
    return float(number) if np.isfinite(number) else None


def depths_of(means: Floats, rules: Rules) -> Floats:
    """The k at which level k says each mean: negative on the wrong side of the middle."""
    with np.errstate(divide="ignore"):
        ratios = np.log(np.maximum(means / float(rules.middle), 0))
    depths: Floats = ratios / np.log(float(rules.factor)) + 0.0
    return depths


def taus_of(means: Floats, rules: Rules) -> Floats:
    """The tau whose hierarchy has each mean, by bisection: 0 on the wrong side of the middle,
    and infinite past the deepest hierarchy."""
    way = float(np.sign(float(rules.limit - rules.middle)))

    def falls_short(taus: Floats) -> Flags:
        shares, guesses = hierarchy(taus, rules)
        return np.asarray(way * (shares * guesses).sum(axis=1) < way * means)

    least, most = np.zeros_like(means), np.ones_like(means)
    while (short := falls_short(most) & (most < MOST_TAU)).any():
        most[short] = np.minimum(2 * most[short], MOST_TAU)
    endless = falls_short(most) | (way * means >= way * float(rules.limit))
    most[endless] = 0
    for _ in range(45):
        halfway = (least + most) / 2
        short = falls_short(halfway)
        least, most = np.where(short, halfway, least), np.where(short, most, halfway)
    return np.where(endless, np.inf, least)


def hierarchy(taus: Floats, rules: Rules) -> tuple[Floats, Floats]:
    """Each level's share and guess, in a row for each tau. Level 0 averages the middle."""
    deepest = taus.max(initial=0)
    levels = int(deepest + 7 * np.sqrt(deepest)) + 8
    shares, guesses = np.empty((2, levels, len(taus)))
    shares[0], guesses[0] = np.exp(-taus), float(rules.middle)
    below, said_below = shares[0].copy(), shares[0] * guesses[0]
    low, high, factor = float(rules.low), float(rules.high), float(rules.factor)
    for level in range(1, levels):
        shares[level] = shares[level - 1] * taus / level
        guesses[level] = np.minimum(np.maximum(factor * said_below / below, low), high)
        below += shares[level]
        said_below += shares[level] * guesses[level]
    return (shares / below).T, guesses.T
