"""Slow, obvious twins of the learned model's kernels, and of the Gibbs sampler."""

from itertools import permutations

import numpy as np


def log_chances(lead, log_ties):
    """Davidson's win, loss and tie."""
    logits = np.array(np.broadcast_arrays(lead / 2, -lead / 2, log_ties))
    return logits - np.logaddexp.reduce(logits)


def log_likelihood(games, unknowns):
    """`unknowns` has a row for each player, the advantage, and the logarithm of ties."""
    ties, total = any(game.drawn for game in games), 0
    for winner, loser, drawn, first in games:
        side = {winner: 1, loser: -1, None: 0}[first]
        lead = unknowns[winner] - unknowns[loser] + side * unknowns[-2]
        total = total + log_chances(lead, unknowns[-1] if ties else -np.inf)[2 * drawn]
    return total


def weighed_prior(players, games, draws=100_000):
    """Samples at a spread of 1, with their likelihoods."""
    deviations = np.array([1] * players + [0.7, 1.5])[:, None]
    unknowns = deviations * np.random.default_rng(0).normal(size=(players + 2, draws))
    return unknowns, np.exp(log_likelihood(games, unknowns))


def effective(games, correlation):
    return games / (1 + (games - 1) * correlation) if games else 0


def merits(mean, covariance, met, ties, correlation, top, precision):
    """For each game, the weighted share of the gaps' variance that it would remove."""
    order, unit = np.argsort(-mean), np.eye(len(mean))
    places = [(i, j) for j in range(len(mean)) for i in range(j) if not top or i < top <= j]
    gaps = [unit[order[i]] - unit[order[j]] for i, j in places]
    variances = np.array([gap @ covariance @ gap for gap in gaps])
    far = 0.75 * (gaps @ mean) ** 2 * (1 + precision * variances) / (precision * variances**2)
    weights = 1 / (1 + far) ** 2
    if top:
        weights = np.exp(far.min() - far) * (far.argsort().argsort() < 5 * top)
    found = {}
    for a, b in permutations(range(len(mean)), 2):
        game = unit[a] - unit[b]
        variance = game @ covariance @ game
        lead = (game @ mean) ** 2 / (1 + 0.36 * variance)
        worth = effective(met[a, b] + 1, correlation) - effective(met[a, b], correlation)
        noise = (4 + 2 * ties + lead + lead**2 / 12) / worth
        removed = weights @ ((gaps @ covariance @ game) ** 2 / variances) / (noise + variance)
        found[a, b] = removed * (0.6 if top == 1 and order[0] in (a, b) else 1)
    return found


def matched_moments(mean, covariance, a, b, points):
    """One fresh game, with no ties and no advantage."""
    gap = np.eye(len(mean))[a] - np.eye(len(mean))[b]
    scale, gain = (1 + 0.36 * gap @ covariance @ gap) ** -0.5, covariance @ gap
    share = 1 / (1 + np.exp(-gap @ mean * scale))
    shrink = share * (1 - share) * scale**2
    return mean + (points - share) * scale * gain, covariance - shrink * np.outer(gain, gain)


def best_of_the_rest(results, playing, p):
    """Under the constant model, by listing the orders; and the mean number of upsets."""
    found, upsets = np.zeros(len(playing)), 0
    for order in permutations(range(len(playing))):
        wrong = sum(order.index(winner) > order.index(loser) for winner, loser in results)
        weight = ((1 - p) / p) ** wrong
        found[next(player for player in order if playing[player])] += weight
        upsets += weight * wrong
    return found / found.sum(), upsets / found.sum()
