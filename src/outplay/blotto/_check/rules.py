"""The rules once more, in plain NumPy, for the checker. Nothing here is used by a search."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.blotto._model import limits
from outplay.core.arrays import Array
from outplay.files.document import Document

MOST_REPLAYED = 3 * 10**8

_BLOCK = 2_000_000


class Referee:
    """`worths` are exact; `units` are whole numbers in the same proportions, of `unit` each."""

    def __init__(self, document: Document, worths: list[Fraction]) -> None:
        limits.CASTLES.enforce(len(worths), place=document.name)
        if not 0 <= min(worths) <= max(worths) <= 1e101:
            document.fail("a castle's worth is negative or too large")
        scale = math.lcm(*(worth.denominator for worth in worths))
        self.unit = Fraction(math.gcd(*(int(worth * scale) for worth in worths)) or 1, scale)
        self.worths, self.units = worths, [int(worth / self.unit) for worth in worths]
        limits.WORTH.enforce(sum(self.units), place=document.name)
        self._document = document

    def deployments(self, rows: list[list[int]]) -> Array:
        shape = (None, len(self.worths))
        return np.asarray(self._document.array(rows, shape, "a deployment", np.int64))

    def results(self, ours: Array, theirs: Array) -> Iterator[Array]:
        """1, 0 or -1 for each of ours against each of theirs, some rows at a time."""
        stride = 1 + _BLOCK // len(theirs)
        for first in range(0, len(ours), stride):
            some = ours[first : first + stride]
            margins = np.zeros((len(some), len(theirs)), np.int64)
            for castle, worth in enumerate(self.units):
                margins += worth * np.sign(some[:, castle, None] - theirs[:, castle])
            yield np.sign(margins)

    def records(self, ours: Array, theirs: Array) -> Array:
        """The wins, ties and losses of each of ours."""
        return np.concatenate(
            [
                np.column_stack([(block == result).sum(axis=1) for result in (1, 0, -1)])
                for block in self.results(ours, theirs)
            ]
        )

    def net_wins(self, ours: Array, theirs: Array, weights: Any) -> Array:
        """The weight that each of ours beats, minus the weight that beats it."""
        return np.concatenate([block @ weights for block in self.results(ours, theirs)])

    def points(self, ours: Array, theirs: Array, weights: Any, tie: int) -> Any:
        """Twice the `units` that each of ours takes, summed by weight; a tie takes `tie` halves."""
        return sum(
            self.taken(castle, ours[:, castle], theirs, weights, tie)
            for castle in range(len(self.worths))
        )

    def taken(self, castle: int, counts: Array, theirs: Array, weights: Any, tie: int) -> Any:
        """The same at one castle, for each of our `counts` there."""
        order = np.argsort(theirs[:, castle])
        sent, below = theirs[order, castle], np.append(0, np.cumsum(weights[order]))
        beaten, reached = (
            below[sent.searchsorted(counts)],
            below[sent.searchsorted(counts, "right")],
        )
        return self.units[castle] * (2 * beaten + tie * (reached - beaten))


def are_legal(deployments: Array, soldiers: int, allow_unused: bool = False) -> bool:
    used = deployments.sum(axis=1)
    in_range = deployments.min() >= 0 and deployments.max() <= soldiers
    return bool(in_range and (used <= soldiers if allow_unused else used == soldiers).all())
