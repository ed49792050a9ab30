"""A bound on every reply, in passes that lend the reply fewer and fewer soldiers.

A *beginning* is a reply's counts outside the tail. No reply needs more than one soldier over the
opponents' largest count at a castle, so there are few enough to keep a bound for each. A soldier
more never loses a match. So a pass with some `slack` scores only the beginnings of a covering code,
with that many soldiers more, and each score bounds all the beginnings that it covers. With no slack
the bound is exact. The highest bounds go first, so a pass that is cut short still counts.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from outplay.blotto._sweep.covering import cover_size, covers
from outplay.blotto._sweep.lanes import LANES
from outplay.blotto._sweep.prefix_sums import TAIL, best_completions, lay_out
from outplay.core.arrays import Array
from outplay.core.search import Deadline, Search

_SLACKS = (24, 18, 14, 11, 8, 6, 5, 4, 3, 2, 1, 0)
_MOST_BEGINNINGS = 8_000_000
_MOST_TABLE_ROWS = 400_000
_MOST_WORTH = 2_000
_PIECE_SECONDS = 0.4
_MARGIN = 1.15
"""A pass is taken to fit if this many times its estimate does."""

_SECONDS_PER_ROW, _SECONDS_PER_OPPONENT, _SECONDS_PER_CALL = 2e-9, 2.5e-7, 1e-5
"""A first guess at the time that a beginning takes, until it has been measured."""

_STEPPING_STONE = 8
"""A pass on the way to the last that fits is made only if it is this many times cheaper."""

_ONE_BY_ONE = 3
"""From this slack down, a pass spares the next about half its work, and so pays for itself."""


def castle_order(sent: Array, worths: Sequence[int]) -> list[int] | None:
    """The castles with the widest last, as the tail; None if the game does not suit a sweep."""
    sizes = (sent.max(axis=0) + 2).tolist()
    order = sorted(range(len(sizes)), key=sizes.__getitem__)
    narrow = [castle for castle in order if sizes[castle] <= LANES]
    if len(order) <= TAIL or not narrow or sum(worths) > _MOST_WORTH:
        return None
    order.remove(narrow[-1])
    head, tail = order[: 1 - TAIL], order[:-TAIL:-1]
    beginnings, rows = (math.prod(sizes[castle] for castle in part) for part in (head, tail[1:]))
    fits = beginnings <= _MOST_BEGINNINGS and rows <= _MOST_TABLE_ROWS and len(head) <= 8
    return [*head, *tail, narrow[-1]] if fits else None


class Sweep:
    """`bounds` on the scores, in halves, of an army against opponents that weigh up to `TOTAL`.

    `best` is the highest score that a reply is known to reach.
    """

    def __init__(
        self, sent: Array, weights: Array, worths: Sequence[int], soldiers: int, order: list[int]
    ) -> None:
        self._layout = lay_out(sent[:, order], weights, [worths[castle] for castle in order])
        self.order, self._soldiers, self._sizes = order, soldiers, self._layout.sizes[:-TAIL]
        used = sum(np.indices(tuple(self._sizes), sparse=True))
        self.bounds = np.where(used <= soldiers, 2 * weights.sum(), 0).astype(np.uint16).ravel()
        self.upper, self.best = int(self.bounds.max()), 0
        self.slack = _SLACKS[0] + 1
        """That of the last pass to be finished."""
        rows = math.prod(self._layout.sizes[-TAIL:-1].tolist())
        self._seconds = rows * _SECONDS_PER_ROW + len(sent) * _SECONDS_PER_OPPONENT
        self._seconds += _SECONDS_PER_CALL

    def seconds(self, workers: int, slack: int = _SLACKS[0]) -> float:
        """About how long a pass takes: by default, the cheapest."""
        return cover_size(self._sizes, slack) * self._seconds / workers

    def run(
        self, search: Search, deadline: Deadline, enough: int, on_piece: Callable[[], None]
    ) -> None:
        """Lower the bound until it is exact or at most `enough`, or no more fits in the time."""
        while self.slack and self.upper > max(enough, self.best) and not deadline.over:
            slack = self._next_slack(search, deadline)
            if slack is None:
                return
            self._pass(search, deadline, slack, enough, on_piece)

    def _next_slack(self, search: Search, deadline: Deadline) -> int | None:
        """None if not even a first pass fits, since a part of one proves nothing."""
        costs = {k: self.seconds(search.workers, k) for k in _SLACKS if k < self.slack}
        first, fitting = max(costs), [k for k in costs if _MARGIN * costs[k] < deadline.remaining]
        if not fitting:
            return None if first == _SLACKS[0] else first
        last = max(min(fitting), min(first, _ONE_BY_ONE))
        if _STEPPING_STONE * costs[first] > costs[last]:
            return last
        # The next stone is a few times dearer than the nearest, so that the stones cost little.
        return min(k for k in costs if costs[k] <= min(3 * costs[first], costs[last] / 4))

    def _pass(
        self,
        search: Search,
        deadline: Deadline,
        slack: int,
        enough: int,
        on_piece: Callable[[], None],
    ) -> None:
        beginnings, cover = covers(self._sizes, slack)
        armies = self._soldiers + slack - beginnings.sum(axis=1)
        beginnings = np.minimum(beginnings, self._sizes - 1).astype(np.int16)
        highest = np.zeros(len(beginnings), np.uint16)
        np.maximum.at(highest, cover, self.bounds)
        order = np.argsort(~highest, kind="stable")
        size = 1 + min(int(_PIECE_SECONDS / self._seconds), len(order) // (8 * search.workers))
        # What is already below a score of this pass cannot lower the bound by being scored.
        floor, scored, began, late = max(enough, self.best), 0, search.seconds, False
        parts = (order[first : first + size] for first in range(0, len(order), size))
        pieces = (
            wanted
            for part in parts
            if not (late or deadline.over) and len(wanted := part[highest[part] > floor])
        )

        def task(part: Array) -> tuple[object, ...]:
            return self._layout, beginnings[part], armies[part]

        for part, scores in search.map(best_completions, pieces, prepare=task):
            done = part[: len(scores)]
            highest[done] = np.minimum(highest[done], scores)
            floor, scored = max(floor, int(highest[done].max(initial=0))), scored + len(done)
            if slack == 0:
                self.best = max(self.best, int(scores.max(initial=0)))
            np.minimum(self.bounds, highest[cover], out=self.bounds)
            self.upper = int(highest.max())
            on_piece()
            if scored >= 2 * size * search.workers:
                self._seconds = (search.seconds - began) * search.workers / scored
                needed = int((highest > floor).sum()) * self._seconds / search.workers
                late |= needed > deadline.remaining and self._is_too_fine(search, deadline, slack)
        if self.upper <= floor:
            self.slack = slack

    def _is_too_fine(self, search: Search, deadline: Deadline, slack: int) -> bool:
        """Whether a pass that will not end in time should give way to a coarser one, or to none."""
        other = self._next_slack(search, deadline)
        if other is None:
            return True
        return other > slack and self.seconds(search.workers, other) < deadline.remaining
