"""Mixed strategies, and what is proved of them."""

from dataclasses import dataclass

import numpy as np

from outplay.core.arrays import Array, distinct_rows

_NEGLIGIBLE = 1e-12


@dataclass(frozen=True, eq=False)
class Mix:
    """Distinct deployments, the likeliest first, and their chances."""

    deployments: Array
    chances: Array

    @classmethod
    def of(cls, deployments: Array, weights: Array) -> "Mix":
        """Without duplicates, and without what rounding has left behind."""
        first, copy_of = distinct_rows(deployments)
        merged = np.bincount(copy_of, weights)
        order = np.argsort(-merged, kind="stable")
        kept = order[merged[order] > _NEGLIGIBLE * merged.sum()]
        return cls(deployments[first[kept]], merged[kept] / merged[kept].sum())


@dataclass(frozen=True)
class Tested:
    """No reply to `mix` gets more than `concedes` from it, and one was found that gets `found`."""

    mix: Mix
    concedes: float
    found: float
