"""Maximal covering for the checker: a plain branch and bound, in integers.

HiGHS only proposes Lagrange multipliers. The bound that they give is added up here, exactly.
"""

import math
import time
from fractions import Fraction

import numpy as np
from scipy import optimize, sparse

from outplay.core.arrays import Array

_ENTRIES = 50_000
_SECONDS = 10
_PARTS = 2**40
"""Weights are counted in these parts of 1, or of the slack where they are not whole."""


def covering_more(
    wins: Array, weights: Array, count: int, most: float, slack: float
) -> float | None:
    """What some `count` rows of `wins[site, customer]` cover, if past `most` and the `slack`.

    Gives `most` if it is proved that none do, and None if the problem is too large to tell.
    With no slack, the weights are whole.
    """
    wins, weights = wins[:, weights > 0], weights[weights > 0]
    if wins.sum() > _ENTRIES:
        return None
    scale = Fraction(_PARTS) / Fraction(slack) if slack else Fraction(_PARTS)
    units = np.array([math.floor(Fraction(weight) * scale) for weight in weights.tolist()], object)
    better = scale * (Fraction(most) + Fraction(slack) if slack else math.floor(most) + 1)
    waiting, end = [(list[int](), np.arange(len(wins)))], time.monotonic() + _SECONDS
    while waiting and time.monotonic() < end:
        opened, free = waiting.pop()
        left, rest = count - len(opened), ~wins[opened].any(axis=0)
        part = wins[free][:, rest]
        bound, order = _bound(part, units[rest], left)
        covered = wins[[*opened, *free[order[:left]]]].any(axis=0)
        if units[covered].sum() >= better:
            return weights[covered].sum(keepdims=True).item()  # type: ignore[no-any-return]
        if 1 < left < len(free) and units[~rest].sum() + bound >= better:
            others = free[order[1:]]
            waiting += [(opened, others), ([*opened, free[order[0]]], others)]
    return None if waiting else most


def _bound(wins: Array, units: Array, count: int) -> tuple[int, Array]:
    """No `count` sites cover more than this. Also gives the sites, the most promising first."""
    gains = np.array([units[row].sum() for row in wins], object)
    if count == 1 or not wins.any():
        return gains.max(initial=0), np.argsort(-gains)
    (sites, customers), top = wins.shape, units.max() + 1
    is_site = np.append(np.ones(sites), np.zeros(customers))
    needs_a_site = sparse.hstack([-sparse.csr_matrix(wins.T, dtype=float), sparse.eye(customers)])
    solved = optimize.linprog(
        np.append(np.zeros(sites), -(units / top).astype(float)),
        sparse.vstack([needs_a_site, is_site]),
        np.append(np.zeros(customers), count),
        bounds=(0, 1),
        options={"time_limit": _SECONDS},
    )
    if not solved.success:
        return sum(sorted(gains)[-count:]), np.argsort(-gains)
    duals = [int(max(-dual, 0) * top) for dual in solved.ineqlin.marginals[:-1]]
    multipliers = np.minimum(np.array(duals, object), units)
    sums = sorted(multipliers[row].sum() for row in wins)
    return (units - multipliers).sum() + sum(sums[-count:]), np.argsort(-solved.x[:sites])
