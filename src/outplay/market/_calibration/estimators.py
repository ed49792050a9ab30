"""Two estimators of a model in which a site's pull is exp(features @ parameters).

`features` has a row for each pair of zone and site, and `zone` has each row's zone.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.market._model.flows import MCI_ADDED

_STEPS = 100
_CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """`margins` are half the widths of the 95% intervals, or `nan` with too few flows."""

    parameters: Floats
    margins: Floats


def centred(values: Floats, zone: Ints, weights: Floats | None = None) -> Floats:
    """Each column less its mean in the row's zone."""
    weights = np.ones(len(zone)) if weights is None else weights
    sums = np.column_stack([np.bincount(zone, column * weights) for column in values.T])
    return values - (sums / np.bincount(zone, weights)[:, None])[zone]


def log_chances(features: Floats, zone: Ints, parameters: Floats) -> Floats:
    utilities, most = features @ parameters, np.full(zone.max() + 1, -np.inf)
    np.maximum.at(most, zone, utilities)
    utilities -= most[zone]
    return np.asarray(utilities - np.log(np.bincount(zone, np.exp(utilities)))[zone])


def maximum_likelihood(features: Floats, zone: Ints, flows: Floats) -> Estimate | None:
    """The multinomial logit by Newton's method; None if the likelihood has no maximum.

    The intervals are Wald's, widened by Pearson's dispersion, as in a quasi-likelihood: shoppers
    make many trips, and money is no count. Counts are never taken to be less noisy than chance.
    """
    scale = centred(features, zone).std(axis=0)
    features, totals = centred(features, zone) / scale, np.bincount(zone, flows)[zone]
    parameters = np.zeros(features.shape[1])
    for _ in range(_STEPS):
        logs = log_chances(features, zone, parameters)
        chances = np.exp(logs)
        spread = centred(features, zone, chances)
        information = spread.T @ (spread * (totals * chances)[:, None])
        if np.linalg.eigvalsh(information)[0] < 1e-11 * flows.sum():
            return None
        step = np.linalg.solve(information, spread.T @ flows)
        if np.abs(step).max() < 1e-9:
            break
        least = flows @ logs * (1 + 1e-12)
        while flows @ log_chances(features, zone, parameters + step) < least:
            step /= 2
        parameters += step
    else:
        return None
    expected, spare = totals * chances, _spare(features, zone)
    pearson = ((flows - expected) ** 2 / np.maximum(expected, 1e-300)).sum()
    dispersion, freedom = (pearson / spare if spare > 0 else np.nan), float(spare)
    if (flows == np.round(flows)).all() and not dispersion > 1:
        dispersion, freedom = 1.0, np.inf
    margins = _margins(dispersion * np.linalg.inv(information), freedom)
    return Estimate(parameters / scale, margins / scale)


def mci_regression(features: Floats, zone: Ints, flows: Floats) -> Estimate:
    """Nakanishi and Cooper's: least squares through the origin, after log-centring each zone."""
    logs = np.log(flows if flows.all() else flows + MCI_ADDED)
    features, shares = centred(features, zone), centred(logs[:, None], zone)[:, 0]
    scale = features.std(axis=0)
    features = features / scale
    parameters, spare = np.linalg.lstsq(features, shares)[0], _spare(features, zone)
    variance = ((shares - features @ parameters) ** 2).sum() / spare if spare > 0 else np.nan
    margins = _margins(variance * np.linalg.inv(features.T @ features), spare)
    return Estimate(parameters / scale, margins / scale)


def _spare(features: Floats, zone: Ints) -> int:
    """The degrees of freedom: each zone's total uses up one, as each parameter does."""
    return int(len(zone) - zone.max() - 1 - features.shape[1])


def _margins(covariance: Floats, freedom: float) -> Floats:
    from scipy.special import stdtrit

    return np.asarray(stdtrit(freedom, (1 + _CONFIDENCE) / 2) * np.sqrt(np.diag(covariance)))
