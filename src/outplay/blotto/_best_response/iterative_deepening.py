"""The proof that no deployment beats the best ones found, in passes that close the bound.

A pass searches every box for deployments that score above its threshold. High thresholds are
cheap, so each pass lowers the proven ceiling at several times the cost of the one before, and
the last pass takes the scores in hand as its threshold. Thresholds follow from counts of boxes,
never from the clock, so a finished proof is the same on any number of workers.
"""

import math
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from outplay.blotto._best_response.annealing import best_first
from outplay.blotto._best_response.branch_and_bound import Piece, explore
from outplay.blotto._best_response.rivals import Rivals, members, whole_box
from outplay.blotto._best_response.tree import Tree
from outplay.blotto._model.proofs import node_type
from outplay.blotto._model.rules import Deployment
from outplay.core.search import Search

_GROWTH = 6.0
"""How many times as many boxes each pass should search as the one before."""

_LAST_GROWTH = 40.0


class Proof:
    """The `top` best deployments known, and a `ceiling` on the scores of all the others.

    Nothing that scores `enough` or less is sought.
    """

    def __init__(self, rivals: Rivals, top: int = 1, enough: int = -1) -> None:
        self.rivals, self.top, self.enough = rivals, top, enough
        self.leaders: dict[Deployment, int] = {}
        self.ceiling = 2 * int(rivals.weights.sum())
        self.passes: list[tuple[int, int]] = []
        """The threshold and the boxes searched of each pass begun."""
        self._open: deque[Piece] = deque()
        self._kind = node_type(rivals.soldiers, len(rivals.worths))
        self.tree, self._growing = Tree.leaf(self._kind), Tree(self._kind)
        """The boxes that prove the ceiling, and those of the pass under way."""

    @property
    def best(self) -> int:
        return max(self.leaders.values(), default=-1)

    @property
    def upper(self) -> int:
        return max(self.ceiling, self.best)

    @property
    def floor(self) -> int:
        """What a deployment must beat to join the leaders."""
        full = len(self.leaders) == self.top
        return max(self.enough, min(self.leaders.values()) if full else -1)

    @property
    def finished(self) -> bool:
        return self.ceiling <= self.floor

    @property
    def searched(self) -> int:
        return sum(boxes for _, boxes in self.passes)

    @property
    def in_pass(self) -> bool:
        return bool(self._open)

    def offer(self, scores: Mapping[Deployment, int]) -> None:
        self.leaders = best_first(self.leaders | dict(scores), self.top)

    def advance(
        self,
        search: Search,
        on_piece: Callable[[], None],
        most_boxes: float = math.inf,
        *,
        leap: bool = False,
    ) -> None:
        """Run one pass to its end, or until the search is over.

        A new pass aims to search no more than `most_boxes`; with `leap`, it is the last.
        """
        if not self._open:
            threshold = self.floor if leap else self._next_threshold(most_boxes)
            self.passes.append((threshold, 0))
            scores = np.full(self.top, threshold)
            self._open.append(Piece(whole_box(self.rivals)[None], scores, [()]))
        threshold = self.passes[-1][0]
        for _, found in search.map(explore, self._open, prepare=lambda piece: (self.rivals, piece)):
            self._open.extendleft(found.left)
            self._growing.add(found.nodes)
            self.passes[-1] = threshold, self.passes[-1][1] + found.searched
            for score, levels in zip(found.scores.tolist(), found.levels, strict=True):
                if score >= self.floor:
                    self.offer(dict.fromkeys(members(self.rivals, levels, self.top), score))
            if not self._open and not search.running:
                self.ceiling = max(threshold, self.floor)
                self.tree, self._growing = self._growing, Tree(self._kind)
            on_piece()

    def _next_threshold(self, most_boxes: float) -> int:
        """Extrapolate from the last two passes, taking the work to grow exponentially."""
        gap = self.ceiling - self.floor
        if len(self.passes) < 2:
            return self.ceiling - 1 - gap // 6
        (earlier, fewer), (later, more) = self.passes[-2:]
        slope = math.log(max(more / fewer, 1.2)) / (earlier - later)
        room = max(most_boxes / more, 1.5)
        if slope * gap <= math.log(min(_LAST_GROWTH, room)) and 2 * (earlier - later) >= gap:
            return self.floor
        step = min(math.log(min(_GROWTH, room)) / slope, 2 * (earlier - later), gap / 2)
        return self.ceiling - max(1, int(step))

    def state(self, running: list[Piece]) -> dict[str, Any]:
        """Plain data for a checkpoint."""
        pieces = [*running, *self._open]
        return {
            "leaders": list(self.leaders.items()),
            "ceiling": self.ceiling,
            "passes": self.passes,
            "open": [(piece.boxes, piece.scores) for piece in pieces],
            "paths": [piece.paths for piece in pieces],
            "tree": self.tree.state(),
            "growing": self._growing.state(),
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        self.offer({tuple(deployment): score for deployment, score in state["leaders"]})
        self.ceiling = state["ceiling"]
        self.passes = [(threshold, boxes) for threshold, boxes in state["passes"]]
        for place, (boxes, scores) in enumerate(state["open"]):
            paths = state["paths"][place] if "paths" in state else [()] * len(boxes)
            self._open.append(Piece(np.array(boxes), np.array(scores), list(map(tuple, paths))))
        if self.ceiling < 2 * self.rivals.weights.sum():
            self.tree = Tree.restored(self._kind, state.get("tree"))
        if self._open:
            self._growing = Tree.restored(self._kind, state.get("growing"))
