"""What a pair's repeated games are worth.

Each pair has a leaning of its own, as in a beta-binomial model, so that two of its games
have a correlation r. Its n games then count as n / (1 + (n - 1) r), as in Williams's (1982)
quasi-likelihood: all of them at r = 0, and one for a cached judge at r = 1.
"""

from math import lgamma

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inner_kernel, lean_kernel

CACHED = 0.9999
_TIE_CORRELATION = 0.1
_FLATTENING = 0.36  # Averaging the logistic curve over a variance v widens it by sqrt(1 + 0.36 v).


def discounted(counts: Floats, correlation: float) -> Floats:
    """A tally's counts, scaled to each pair's effective number of games."""
    return np.asarray(counts / (1 + (counts.sum(axis=(1, 2), keepdims=True) - 1) * correlation))


@inner_kernel
def _beta_binomial(hits: float, misses: float, chance: float, correlation: float) -> float:
    """The log-likelihood of one sequence of results."""
    chance = min(max(chance, 1e-12), 1 - 1e-12)
    if not correlation:
        return float(hits * np.log(chance) + misses * np.log(1 - chance))
    size = 1 / correlation - 1
    a, b = size * chance, size * (1 - chance)
    found = lgamma(a + hits) - lgamma(a) + lgamma(b + misses) - lgamma(b)
    return found + lgamma(size) - lgamma(size + hits + misses)


@lean_kernel
def shortfall(
    pairs: Ints, outcomes: Floats, correlation: float, ties: float, mean: Floats, covariance: Floats
) -> float:
    """The beta-binomial log-likelihood less the discounted one, at a fit's predictions.

    With it, fits at different correlations can be weighed against each other. Pairs may differ in
    how often they tie, which is no reason to trust their wins less.
    """
    of_ties, found = correlation if correlation == CACHED else _TIE_CORRELATION, 0.0
    for row in range(len(pairs)):
        a, b = pairs[row, 0], pairs[row, 1]
        won, lost, tied = outcomes[row, 0], outcomes[row, 1], outcomes[row, 2]
        if won + lost + tied > 1:
            worth = 1 / (1 + (won + lost + tied - 1) * correlation)
            variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
            lead = (mean[a] - mean[b]) / np.sqrt(1 + _FLATTENING * variance)
            win = 1 / (1 + np.exp(-lead))
            found += _beta_binomial(won, lost, win, correlation)
            found -= worth * _beta_binomial(won, lost, win, 0.0)
            if ties:
                tie = ties / (ties + 2 * np.cosh(lead / 2))
                found += _beta_binomial(tied, won + lost, tie, of_ties)
                found -= worth * _beta_binomial(tied, won + lost, tie, 0.0)
    return found
