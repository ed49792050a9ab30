"""The boxes of a search for a reply, as `outplay check` replays them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from outplay.core.arrays import Flags, Ints
from outplay.files.packing import omitted, pack
from outplay.voronoi._model.limits import REPLY_BOXES


@dataclass
class Tree:
    """The first boxes are numbered from 0, and halves take the next numbers as they are made."""

    roots: int
    boxes: int
    splits: list[tuple[Ints, Flags]] = field(default_factory=list)

    def split(self, numbers: Ints, by_distance: Flags) -> Ints:
        """Record that these boxes are halved, and give the halves' numbers."""
        self.boxes += 2 * len(numbers)
        if self.boxes <= REPLY_BOXES.most:
            self.splits.append((numbers, by_distance))
        return np.arange(self.boxes - 2 * len(numbers), self.boxes)

    def marks(self) -> Ints:
        """Breadth first: 0 for a box that is whole, 1 if its angles are halved, 2 its distances."""
        marks, halves = np.zeros(self.boxes, np.int64), np.zeros(self.boxes, np.int64)
        if self.splits:
            numbers, by_distance = map(np.concatenate, zip(*self.splits, strict=True))
            marks[numbers], halves[numbers] = 1 + by_distance, np.arange(self.roots, self.boxes, 2)
        levels = [np.arange(self.roots)]
        while len(first := halves[levels[-1]][marks[levels[-1]] > 0]):
            levels.append(np.column_stack([first, first + 1]).ravel())
        return marks[np.concatenate(levels)]


class ReplyProof(NamedTuple):
    """A tree of boxes, and the figures of the result that it is for."""

    tree: Tree
    tolerance: float
    lower: float
    upper: float

    def saved(self, key: str) -> dict[str, Any]:
        """The keys of a saved file."""
        if self.tree.boxes > REPLY_BOXES.most:
            return dict(omitted(f"the reply's has more than {REPLY_BOXES.most:,} boxes"))
        figures = {"tolerance": self.tolerance, "lower": self.lower, "upper": self.upper}
        return {key: figures | {"marks": pack(self.tree.marks().astype(np.uint8))}}
