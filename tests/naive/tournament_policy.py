"""The two policies' choice of a game, by recursion and whole matrices."""

from itertools import combinations
from math import log
from typing import NamedTuple

import numpy as np

ALIKE = 1e-6


class Sketch(NamedTuple):
    weight: np.ndarray
    standing: np.ndarray
    mass: float
    above: np.ndarray


def sketch(chances, above, p):
    return Sketch(chances, np.log(chances) / log(p / (1 - p)), 1.0, above)


def appeal(known, pair):
    low, high = sorted(known.standing[list(pair)])
    return low + 0.15 * (high - low - 2) * min(high - low, 2)


def most_appealing(known, count):
    """Of games that appeal alike, only the first counts."""
    games = []
    pairs = list(combinations(range(len(known.weight)), 2))
    while pairs and len(games) < count:
        top = max(appeal(known, pair) for pair in pairs)
        games.append(next(pair for pair in pairs if appeal(known, pair) > top - ALIKE))
        pairs = [pair for pair in pairs if appeal(known, pair) < top - ALIKE]
    return games


def after(known, winner, loser, p):
    q, deserved = 1 - p, known.above[winner, loser]
    wins = p * deserved + q * (1 - deserved)
    others = max(known.mass - known.weight[winner] - known.weight[loser], 1e-30)
    aside = (wins * known.mass - p * known.weight[winner] - q * known.weight[loser]) / others
    aside = np.clip(aside, q, p)
    likelihood = np.full(len(known.weight), aside)
    likelihood[[winner, loser]] = p, q
    rise = np.zeros(len(known.weight))
    rise[[winner, loser]] = 1, -1
    shift = min(4 / 3 * (p - q) / wins * deserved * (1 - deserved), 1)
    above = known.above + shift * (rise[:, None] - rise) * known.above * (1 - known.above)
    above[winner, loser] = p * deserved / wins
    above[loser, winner] = 1 - above[winner, loser]
    standing = known.standing + np.log(likelihood / aside) / log(p / q)
    return Sketch(known.weight * likelihood, standing, wins * known.mass, above)


def success(known, pair, left, p, tries):
    """Of playing `pair`, and then the best of the `tries` most appealing games each time."""
    total = 0
    for winner, loser in (pair, pair[::-1]):
        then = after(known, winner, loser, p)
        if left == 2:
            second, first = sorted(then.weight)[-2:]
            total += max(first, p * (first + second))
        else:
            games = most_appealing(then, tries)
            total += max(success(then, game, left - 1, p, tries) for game in games)
    return total


def constant_merits(known, left, p):
    """What the policy judges each game that it may play by."""
    if left == 1:
        return {(0, 1): 1}
    if left > 8:
        return dict.fromkeys(most_appealing(known, 1), 1)
    tries = 2 if left <= 5 else 1
    return {pair: success(known, pair, left, p, tries) for pair in most_appealing(known, 4)}


def bradley_terry_merits(mean, covariance, left):
    """For six players at most: the doubt about the leader's gaps that each game removes."""
    unit, leader = np.eye(len(mean)), int(np.argmax(mean > mean.max() - ALIKE))
    gaps = np.delete(unit[leader] - unit, leader, axis=0)
    variance = np.diag(gaps @ covariance @ gaps.T)
    precision = 0.2 * (1 + 0.3 * left)
    remoteness = 0.75 * (gaps @ mean) ** 2 * (1 + precision * variance) / (precision * variance**2)
    weights = np.exp(remoteness.min() - remoteness) / variance
    merits = {}
    for a, b in combinations(range(len(mean)), 2):
        game = unit[a] - unit[b]
        spread = game @ covariance @ game
        lead = (game @ mean) ** 2 / (1 + 0.36 * spread)
        removed = weights @ (gaps @ covariance @ game) ** 2 / (4 + lead + lead**2 / 12 + spread)
        merits[a, b] = removed * (0.6 if leader in (a, b) else 1)
    return merits
