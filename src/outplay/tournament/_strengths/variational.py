"""The normal distribution nearest to the posterior, for one spread and one worth of repeats.

The unknowns are the players' strengths, then the advantage of going first, then the logarithm
of Davidson's (1970) tie parameter. With a lead d, a win, a loss and a tie have chances in the
proportion exp(d / 2) : exp(-d / 2) : that parameter. The evidence lower bound is raised by damped
natural-gradient steps. Unlike a fit at the mode, this stays sound for a player who never lost.
"""

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inner_kernel, kernel, lean_kernel

_RULES = [np.polynomial.hermite_e.hermegauss(size) for size in (3, 6, 16, 48)]
_NODES = np.concatenate([nodes for nodes, _ in _RULES])
_WEIGHTS = np.concatenate([weights / weights.sum() for _, weights in _RULES])
_STEPS = 60
_SETTLED = 0.01  # In nats.


@inner_kernel
def _averages(lead: float, deviation: float, ties: float) -> tuple[float, ...]:
    """By Gauss-Hermite quadrature: the log-normaliser, its two slopes and its three curvatures."""
    first, last = (0, 3) if deviation < 0.5 else (3, 9) if deviation < 2 else (9, 25)
    if deviation > 6:
        first, last = 25, 73
    total = edge = tied = by_lead = by_both = by_ties = 0.0
    for node in range(first, last):
        gap, weight = lead + deviation * _NODES[node], _WEIGHTS[node]
        odds = np.exp(-abs(gap) / 2)
        whole = 1 + odds * (odds + ties)
        tie, half = ties * odds / whole, np.copysign((1 - odds * odds) / (2 * whole), gap)
        total += weight * (abs(gap) / 2 + np.log(whole))
        edge += weight * half
        tied += weight * tie
        by_lead += weight * ((1 - tie) / 4 - half * half)
        by_both -= weight * half * tie
        by_ties += weight * tie * (1 - tie)
    return total, edge, tied, by_lead, by_both, by_ties


@lean_kernel
def expected_likelihood(
    pairs: Ints,
    counts: Floats,
    ties: bool,
    mean: Floats,
    covariance: Floats,
    slope: Floats,
    curvature: Floats,
) -> float:
    """The mean log-likelihood. Its slope and negated curvature are added to the last two."""
    order, tie = len(mean) - 2, len(mean) - 1
    parameter, found = np.exp(mean[tie]) if ties else 0.0, 0.0
    for row in range(len(pairs)):
        places = (pairs[row, 0], pairs[row, 1], order)
        for side in range(3):
            won, lost, tied = counts[row, side, 0], counts[row, side, 1], counts[row, side, 2]
            games = won + lost + tied
            if games == 0:
                continue
            signs = (1.0, -1.0, (1.0, -1.0, 0.0)[side])
            lead = variance = shared = 0.0
            for i in range(3):
                lead += signs[i] * mean[places[i]]
                shared += signs[i] * covariance[places[i], tie]
                for j in range(3):
                    variance += signs[i] * signs[j] * covariance[places[i], places[j]]
            total, edge, share, by_lead, by_both, by_ties = _averages(
                lead, np.sqrt(max(variance, 0.0)), parameter
            )
            total += by_both * shared + by_ties * covariance[tie, tie] / 2
            found += (won - lost) / 2 * lead + tied * mean[tie] - games * total
            slope[tie] += tied - games * share
            curvature[tie, tie] += games * by_ties
            for i in range(3):
                slope[places[i]] += signs[i] * ((won - lost) / 2 - games * edge)
                curvature[places[i], tie] += signs[i] * games * by_both
                curvature[tie, places[i]] += signs[i] * games * by_both
                for j in range(3):
                    curvature[places[i], places[j]] += signs[i] * signs[j] * games * by_lead
    return found


@lean_kernel
def _expected_prior(
    centre: Floats, prior: Floats, mean: Floats, covariance: Floats, slope: Floats
) -> float:
    """The mean log-density of the prior, but for its constant. Its slope is added to `slope`."""
    found = len(mean) / 2
    for i in range(len(mean)):
        for j in range(len(mean)):
            pull = prior[i, j] * (mean[j] - centre[j])
            slope[i] -= pull
            found -= (pull * (mean[i] - centre[i]) + prior[i, j] * covariance[i, j]) / 2
    return found


@kernel
def fit(
    pairs: Ints,
    counts: Floats,
    ties: bool,
    centre: Floats,
    prior: Floats,
    mean: Floats,
    precision: Floats,
) -> tuple[float, Floats, Floats, Floats]:
    """From a first `mean` and `precision`, under a normal prior of precision `prior`.

    Returns the bound (less half the prior's log-determinant), mean, covariance and precision.
    """
    size = len(mean)
    best, stride = -np.inf, 1.0
    kept_mean, kept_covariance, kept_precision = mean, precision, precision
    slope, target = np.zeros(size), precision
    for _ in range(_STEPS):
        root = np.linalg.cholesky(precision)
        covariance = np.linalg.inv(precision).T.copy().astype(np.float64)
        mean = kept_mean.copy()
        for i in range(size):
            for j in range(size):
                mean[i] += stride * covariance[i, j] * slope[j]
        new_slope, new_target = np.zeros(size), prior.copy()
        bound = expected_likelihood(pairs, counts, ties, mean, covariance, new_slope, new_target)
        bound += _expected_prior(centre, prior, mean, covariance, new_slope)
        for i in range(size):
            bound -= np.log(root[i, i])
        gain = bound - best
        if gain > 0:
            best, slope, target = bound, new_slope, new_target
            kept_mean, kept_covariance, kept_precision = mean, covariance, precision
        if abs(gain) < _SETTLED * stride or stride < 1e-3:
            break
        stride = min(1.3 * stride, 1.0) if gain > 0 else stride / 3
        precision = np.empty((size, size))
        for i in range(size):
            for j in range(size):
                precision[i, j] = (1 - stride) * kept_precision[i, j] + stride * target[i, j]
    return best, kept_mean, kept_covariance, kept_precision
