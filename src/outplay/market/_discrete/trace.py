"""The tree of a branch and bound, kept so that a checker can replay it."""

from typing import Any

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.files.packing import pack
from outplay.market._model.proof import CLOSED, NARROWED, OPENED

TOO_LARGE = "its tree of choices is too large to keep"

_MOST_BYTES = 40_000_000
_NODE_BYTES = 200


class Trace:
    """Node 0 is the whole problem. A node's `hint` gives its bound: see `_model.proof`.

    A trace that outgrows its room forgets everything, and is no longer `whole`.
    """

    def __init__(self, room: int = _MOST_BYTES) -> None:
        self._room = room
        self._nodes = [(-1, NARROWED, 0)]
        self._kept: list[Ints] = []
        self._hints: dict[int, Floats] = {}

    @property
    def whole(self) -> bool:
        return self._room > 0

    def hint(self, node: int, numbers: Floats) -> None:
        if self._fits(0 if node in self._hints else numbers.nbytes):
            self._hints[node] = numbers.copy()

    def narrow(self, node: int, kept: Ints) -> int:
        """A child in which only the sites `kept` may open, as the hint rules out the others."""
        if self._fits(_NODE_BYTES + kept.nbytes):
            self._nodes.append((node, NARROWED, len(kept)))
            self._kept.append(np.sort(kept))
        return len(self._nodes) - 1

    def split(self, node: int, site: int) -> tuple[int, int]:
        """The children in which `site` is open, and in which it is closed."""
        if self._fits(2 * _NODE_BYTES):
            self._nodes += [(node, OPENED, site), (node, CLOSED, site)]
        return len(self._nodes) - 2, len(self._nodes) - 1

    def _fits(self, size: int) -> bool:
        self._room -= size
        if not self.whole:
            self._nodes, self._kept, self._hints = [], [], {}
        return self.whole

    def packed(self) -> dict[str, Any]:
        hints = [self._hints.get(node, np.empty(0)) for node in range(len(self._nodes))]
        rows = np.column_stack([self._nodes, list(map(len, hints))])
        return {
            "nodes": pack(rows.astype(np.int32)),
            "kept": pack(np.concatenate([np.empty(0, int), *self._kept]).astype(np.int32)),
            "hints": pack(np.concatenate(hints)),
        }
