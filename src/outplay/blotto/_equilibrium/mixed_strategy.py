"""Mixed strategies, and what is proved of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from outplay.core.arrays import Array, distinct_rows
from outplay.files.packing import pack, unpack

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

    @classmethod
    def restored(cls, state: Mapping[str, Any]) -> "Mix":
        return cls(np.array(state["deployments"]), np.array(state["chances"]))


@dataclass(frozen=True)
class Tested:
    """No reply to `mix` gets more than `concedes` from it, and one was found that gets `found`.

    In the game of wins, `tree` holds the boxes that prove it, or says why there are none.
    """

    mix: Mix
    concedes: float
    found: float
    tree: Array | str | None = None

    def state(self) -> dict[str, Any]:
        """Plain data for a checkpoint."""
        tree: Any = self.tree
        if isinstance(tree, np.ndarray):
            tree = {"nodes": pack(tree), "type": tree.dtype.name}
        return {"mix": self.mix, "bounds": [self.concedes, self.found], "tree": tree}

    @classmethod
    def restored(cls, state: Mapping[str, Any]) -> "Tested":
        tree, (concedes, found) = state["tree"], state["bounds"]
        if isinstance(tree, dict):
            tree = unpack(tree["nodes"], tree["type"], "the checkpoint")
        return cls(Mix.restored(state["mix"]), concedes, found, tree)
