"""The tree of boxes that a pass searches, put together from pieces that run in any order.

Each open box has a `Path`, and a piece hands back the nodes that it visited under each, in
preorder. A box that it leaves open gets a longer path, so sorting the paths restores the preorder.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from outplay.blotto._model.limits import PROOF_BOXES
from outplay.core.arrays import Array
from outplay.files.packing import pack, unpack

Path: TypeAlias = tuple[int, ...]


def share_out(
    nodes: Array, paths: Sequence[Path], left: int
) -> tuple[dict[Path, Array], list[Path]]:
    """The `nodes` under each box of a stack with these `paths`; and the paths of the `left`."""
    depths = len(paths) + np.cumsum(np.where(nodes > 0, 1, -1))
    lowest = np.minimum.accumulate(np.append(len(paths), depths))
    *closed, begun = np.split(nodes, np.flatnonzero(np.diff(lowest)) + 1)
    parts = dict(zip(reversed(paths), closed, strict=False))
    waiting = list(paths[: len(paths) - len(closed)])
    if len(begun):
        parent = waiting.pop()
        parts[parent] = begun
        waiting += [(*parent, place) for place in reversed(range(left - len(waiting)))]
    return parts, waiting


class Tree:
    """The parts so far. `lost` says why they were not kept, if they were not."""

    def __init__(self, kind: np.dtype[Any], lost: str = "") -> None:
        self.lost, self._kind, self._size = lost, kind, 0
        self._parts: dict[Path, Array] = {}

    @classmethod
    def leaf(cls, kind: np.dtype[Any]) -> "Tree":
        """The tree of a bound that needs no search."""
        tree = cls(kind)
        tree.add({(): np.zeros(1, kind)})
        return tree

    def add(self, parts: Mapping[Path, Array]) -> None:
        self._size += sum(map(len, parts.values()))
        if self._size > PROOF_BOXES.most:
            self.lost, self._parts = f"it has over {PROOF_BOXES.most:,} boxes", {}
        if not self.lost:
            self._parts |= {path: nodes.astype(self._kind) for path, nodes in parts.items()}

    def nodes(self) -> Array | str:
        """The whole tree in preorder, or why it was lost."""
        return self.lost or np.concatenate([self._parts[path] for path in sorted(self._parts)])

    def state(self) -> dict[str, Any]:
        """Plain data for a checkpoint."""
        return {
            "lost": self.lost,
            "paths": list(self._parts),
            "sizes": [len(part) for part in self._parts.values()],
            "nodes": pack(np.concatenate([np.zeros(0, self._kind), *self._parts.values()])),
        }

    @classmethod
    def restored(cls, kind: np.dtype[Any], state: Mapping[str, Any] | None) -> "Tree":
        if state is None:
            return cls(kind, "the search went on from a checkpoint that held none")
        tree = cls(kind, state["lost"])
        nodes = unpack(state["nodes"], kind, "the checkpoint")
        parts = np.split(nodes, np.cumsum(state["sizes"], dtype=np.int64))
        tree.add(dict(zip(map(tuple, state["paths"]), parts, strict=False)))
        return tree
