"""Points in a round robin. Each castle pays by itself, so no match need be played."""

import numpy as np

from outplay.blotto._model.rules import Rules
from outplay.core.arrays import Array


def points_against(ours: Array, theirs: Array, rules: Rules) -> Array:
    """What each of `ours` takes from all of `theirs`, in halves of the rules' whole worths."""
    fits = 2 * sum(rules.whole_worths) * (len(theirs) + 1) < 2**63
    taken = np.zeros(len(ours), np.int64 if fits else object)
    for worth, own, rival in zip(rules.whole_worths, ours.T, theirs.T, strict=True):
        sent = np.sort(rival)
        beaten = sent.searchsorted(own)
        reached = sent.searchsorted(own, "right") if rules.ties == "split" else beaten
        taken += worth * (beaten + reached).astype(taken.dtype)
    return taken


def round_robin_points(deployments: Array, rules: Rules) -> Array:
    """The same for each entry against all the others."""
    from_itself = sum(rules.whole_worths) if rules.ties == "split" else 0
    return points_against(deployments, deployments, rules) - from_itself


def mean_points(halves: list[int], matches: int, rules: Rules) -> list[float]:
    """Such totals as points in a match."""
    half = sum(rules.castles) / (2 * max(sum(rules.whole_worths), 1) * max(matches, 1))
    over, under = half.as_integer_ratio()
    return [total * over / under for total in halves]
