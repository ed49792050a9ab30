"""Whether any choice of sites reaches a goal: by a saved tree of choices, or by one grown here.

Every bound is a constant and a credit for each site. No choice has more than the constant and
the credits of its sites. A saved tree only suggests bounds and splits: all are computed here.
"""

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import NamedTuple, Protocol, Self, TypeAlias

import numpy as np

from outplay.core.arrays import Array
from outplay.core.search import Deadline
from outplay.files.document import Document
from outplay.files.packing import unpack
from outplay.market._check.saved import SavedTree
from outplay.market._model.proof import CLOSED, NARROWED, OPENED

_MOST_NODES = 500_000
_MOST_NUMBERS = 6_000_000


class Ending(Enum):
    HOLDS = "no choice reaches the goal"
    GAP = "the proof leaves some choices open"
    UNFINISHED = "it was too large to settle in the time"


class Better(NamedTuple):
    """A choice that reaches the goal, or comes within a rounding of it."""

    sites: list[int]


Finding: TypeAlias = Ending | Better


class Choices(Protocol):
    """Those that add `left` of the sites `names` to the sites `opened`. They must win `need`."""

    @property
    def opened(self) -> list[int]: ...
    @property
    def names(self) -> Array: ...
    @property
    def left(self) -> int: ...
    @property
    def need(self) -> float: ...

    def value(self, places: Array) -> float:
        """What the sites at these places of `names` win."""

    def gains(self) -> Array:
        """What each site adds by itself."""

    def bounds(self, hint: Array) -> list[tuple[float, Array]]:
        """Constants and credits. They hold whatever the hint is."""

    def propose(self, deadline: Deadline) -> tuple[Array, Array]:
        """A hint, and how good each site looks."""

    def part(self, kept: Array, opened: int | None = None) -> Self:
        """With only the sites that are `kept`, once that at the place `opened` is open."""


class Tree:
    """A saved tree, as `_model.proof` describes it."""

    def __init__(self, document: Document, saved: SavedTree) -> None:
        rows = unpack(saved.nodes, np.int32, document.name, 4 * _MOST_NODES).astype(np.int64)
        kept = unpack(saved.kept, np.int32, document.name, _MOST_NUMBERS)
        hints = unpack(saved.hints, np.float64, document.name, _MOST_NUMBERS)
        if not len(rows) or len(rows) % 4:
            document.fail("the proof is truncated or damaged")
        parents, self.kinds, self.numbers, lengths = rows.reshape(-1, 4).T
        counts = np.where(self.kinds == NARROWED, self.numbers, 0)
        ordered = ((parents >= 0) & (parents < np.arange(len(parents))))[1:].all()
        sized = (counts.sum(), lengths.sum()) == (len(kept), len(hints))
        if not (ordered and sized and min(*counts, *lengths) >= 0 and np.isfinite(hints).all()):
            document.fail("the proof is truncated or damaged")
        self.kept = np.split(kept, counts.cumsum()[:-1])
        self.hints = np.split(hints, lengths.cumsum()[:-1])
        self.children: list[list[int]] = [[] for _ in parents]
        for child, parent in enumerate(parents[1:].tolist(), 1):
            self.children[parent].append(child)


_Waiting: TypeAlias = list[tuple[Callable[[], Choices], int]]


def settle(root: Choices, tree: Tree | None, deadline: Deadline) -> Finding:
    """With no `tree`, this is a plain branch and bound."""
    waiting: _Waiting = [(lambda: root, 0)]
    while waiting:
        if deadline.over:
            return Ending.UNFINISHED
        make, number = waiting.pop()
        node = make()
        simple = node.left <= 1 or len(node.names) <= node.left
        if simple or tree is None:
            hint, looks = (np.empty(0), node.gains()) if simple else node.propose(deadline)
            best = np.argsort(-looks)[: node.left]
            if node.value(best) >= node.need:
                return Better([*node.opened, *node.names[best].tolist()])
            if simple:
                continue
        else:
            hint = tree.hints[number]
        hopeful = _hopeful(node, hint)
        if hopeful.sum() < node.left:
            continue
        if tree is None:
            waiting += _split(node, hopeful, int(np.flatnonzero(hopeful)[looks[hopeful].argmax()]))
        elif children := _saved_children(node, hopeful, tree, number):
            waiting += children
        else:
            return Ending.GAP
    return Ending.HOLDS


def _hopeful(node: Choices, hint: Array) -> Array:
    """The sites that no bound keeps from a choice that wins enough."""
    hopeful = np.ones(len(node.names), bool)
    for constant, credits in node.bounds(hint):
        top = np.sort(credits)[-node.left :]
        hopeful &= ~(constant + top[1:].sum() + np.minimum(credits, top[0]) < node.need)
    return hopeful


def _split(node: Choices, kept: Array, place: int, numbers: tuple[int, int] = (0, 0)) -> _Waiting:
    others = kept & (np.arange(len(kept)) != place)
    return [
        (partial(node.part, others), numbers[1]),
        (partial(node.part, others, place), numbers[0]),
    ]


def _saved_children(node: Choices, hopeful: Array, tree: Tree, number: int) -> _Waiting:
    """The node's children if between them they hold every hopeful choice, and else nothing."""
    children = tree.children[number]
    kinds = tree.kinds[children].tolist()
    if kinds == [NARROWED]:
        kept = np.isin(node.names, tree.kept[children[0]])
        return [] if (hopeful & ~kept).any() else [(partial(node.part, kept), children[0])]
    if kinds == [OPENED, CLOSED]:
        for place in np.flatnonzero(node.names == tree.numbers[children[0]]).tolist():
            return _split(node, np.ones_like(hopeful), place, (children[0], children[1]))
    return []
