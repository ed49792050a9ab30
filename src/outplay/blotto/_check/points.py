"""Every deployment that takes more points than a bar, by a dynamic program over soldiers."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.blotto._check.rules import Referee
from outplay.blotto._model import limits
from outplay.core.arrays import Array
from outplay.core.search import Search, UnfinishedError


def taking_more(
    search: Search,
    referee: Referee,
    soldiers: int,
    theirs: Array,
    weights: Array,
    tie: int,
    bar: Fraction,
) -> Iterator[tuple[int, ...]]:
    """Those whose `Referee.points` exceed `bar`. Raises `UnfinishedError` if time runs out."""
    castles, bar = len(referee.worths), max(bar, Fraction(-1))
    if bar >= 2 * sum(referee.units) * sum(weights.tolist()):
        return
    if (soldiers + 1) * castles > limits.POINTS_CELLS.most:
        raise UnfinishedError
    counts = np.arange(soldiers + 1)
    gains = [referee.taken(castle, counts, theirs, weights, tie) for castle in range(castles)]
    most = [gains[0]]  # `most[castle][n]`: what n soldiers take from the castles up to that one.
    for castle in range(1, castles):
        search.report(done=castle / castles, note="the most points that a reply takes")
        table = most[-1] + gains[castle][0]
        for count in (np.flatnonzero(np.diff(gains[castle])) + 1).tolist():
            if search.over:
                raise UnfinishedError
            table[count:] = np.maximum(table[count:], most[-1][:-count] + gains[castle][count])
        most.append(table)

    def completed(castle: int, left: int, wanted: Any) -> Iterator[tuple[int, ...]]:
        if search.over:
            raise UnfinishedError
        if castle == 0:
            yield from [(left,)] if gains[0][left] > wanted else []
            return
        prospects = gains[castle][: left + 1] + most[castle - 1][left::-1]
        for count in np.flatnonzero(prospects > wanted).tolist():
            for rest in completed(castle - 1, left - count, wanted - gains[castle][count]):
                yield (*rest, count)

    yield from completed(
        castles - 1, soldiers, float(bar) if weights.dtype.kind == "f" else bar // 1
    )
