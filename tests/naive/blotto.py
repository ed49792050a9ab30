"""Colonel Blotto by brute force."""

from fractions import Fraction
from itertools import product

import numpy as np
from scipy.optimize import linprog


def deployments(soldiers, castles):
    if castles == 1:
        return [(soldiers,)]
    return [
        (first, *rest)
        for first in range(soldiers + 1)
        for rest in deployments(soldiers - first, castles - 1)
    ]


def points(ours, theirs, worths, tie=Fraction(1, 2)):
    return sum(
        worth if own > rival else worth * tie if own == rival else 0
        for own, rival, worth in zip(ours, theirs, worths, strict=True)
    )


def lead(ours, theirs, worths):
    return points(ours, theirs, worths, 0) - points(theirs, ours, worths, 0)


def result(ours, theirs, worths):
    margin = lead(ours, theirs, worths)
    return (margin > 0) - (margin < 0)


def record(ours, field, worths):
    results = [result(ours, theirs, worths) for theirs in field]
    return results.count(1), results.count(0), results.count(-1)


def round_robin(field, worths):
    return [record(ours, field[:i] + field[i + 1 :], worths) for i, ours in enumerate(field)]


def score(ours, field, worths, weights):
    """Wins plus half the ties, by weight."""
    pairs = zip(field, weights, strict=True)
    return Fraction(sum(weight * (1 + result(ours, theirs, worths)) for theirs, weight in pairs), 2)


def mean_points(ours, field, worths, weights, tie):
    pairs = zip(field, weights, strict=True)
    total = sum(weight * points(ours, theirs, worths, tie) for theirs, weight in pairs)
    return Fraction(total) / sum(weights)


def in_box(low, high):
    """Every choice of levels from `low` to `high`."""
    return product(*(range(first, last + 1) for first, last in zip(low, high, strict=True)))


def payoffs(ours, theirs, worths, objective):
    payoff = lead if objective == "points" else result
    return np.array([[payoff(own, rival, worths) for rival in theirs] for own in ours], float)


def matrix_value(table):
    """The row player's value, by a linear program on the whole table."""
    rows, columns = table.shape
    solved = linprog(
        [0] * rows + [-1],
        A_ub=np.column_stack((-table.T, np.ones(columns))),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    return -solved.fun


def regret_matching(table, rounds):
    """Predictive regret matching with alternation, and cubic weights on the average."""
    chances = [np.full(size, 1 / size) for size in table.shape]
    regrets = [np.zeros(size) for size in table.shape]
    averages = [np.zeros(size) for size in table.shape]
    for turn, side in product(range(rounds), (0, 1)):
        gains = table @ chances[1] if side == 0 else -chances[0] @ table
        latest = gains - chances[side] @ gains
        regrets[side] = np.maximum(regrets[side] + latest, 0)
        hopes = np.maximum(regrets[side] + latest, 0)
        chances[side] = hopes / hopes.sum() if hopes.any() else np.full(len(hopes), 1 / len(hopes))
        averages[side] += (turn + 1) ** 3 * chances[side]
    return [average / average.sum() for average in averages]


def best_completion(beginning, soldiers, field, worths, weights):
    """The highest score of `beginning` with any spread of `soldiers` over the other castles."""
    endings = deployments(soldiers, len(worths) - len(beginning))
    return max(score((*beginning, *ending), field, worths, weights) for ending in endings)
