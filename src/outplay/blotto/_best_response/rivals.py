"""A weighted field, laid out for the search for the most wins.

Only the counts that just tie or just beat someone matter at a castle. Those counts, with 0,
are the castle's *steps*, and a count is stored as its *level*: the index of the last step at
or below it. A level compares with an opponent's level just as the two counts compare.

Scores in the searches are whole numbers: twice the weight of the wins plus that of the ties.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from outplay.blotto._contest.round_robin import narrowest
from outplay.blotto._model.rules import Deployment
from outplay.core.arrays import Array, distinct_rows


class Rivals(NamedTuple):
    """The opponents, with duplicates merged, and our army."""

    soldiers: int
    worths: Array
    weights: Array
    levels: Array
    """`levels[castle, opponent]`."""
    steps: Array
    """`steps[castle, level]`: the least count at that level; past our army, `soldiers + 1`."""
    by_level: Array
    """`by_level[castle]`: the opponents in order of their level there."""
    starts: Array
    """`starts[castle, level]`: where that level begins in `by_level[castle]`."""


def rivals_of(opponents: Array, weights: Array, worths: Sequence[int], soldiers: int) -> Rivals:
    """Lay out `opponents`, whose `weights` are whole numbers, against an army of `soldiers`."""
    counted, relevant = weights > 0, np.empty(opponents.shape, narrowest(soldiers + 2))
    np.minimum(opponents, soldiers + 1, out=relevant, casting="unsafe")
    relevant[:, np.array(worths) == 0] = 0
    relevant = relevant.compress(counted, axis=0)
    first, copy_of = distinct_rows(relevant)
    merged = np.zeros(len(first), np.int64)
    np.add.at(merged, copy_of, weights[counted])
    ladders, levels = _levels_of(relevant.take(first, axis=0), worths)
    height = max(map(len, ladders)) + 1
    steps = np.full((len(worths), height), soldiers + 1)
    for row, ladder in zip(steps, ladders, strict=True):
        row[: len(ladder)] = np.minimum(ladder, soldiers + 1)
    return Rivals(
        soldiers,
        np.array(worths, levels.dtype),
        merged,
        levels,
        steps,
        np.array([row.argsort(kind="stable").astype(np.uint32) for row in levels]),
        np.array(
            [np.append(0, np.bincount(row, minlength=height).cumsum()[:-1]) for row in levels]
        ),
    )


def _levels_of(deployments: Array, worths: Sequence[int]) -> tuple[list[Array], Array]:
    """Each castle's steps; and `levels[castle, entry]`, in a type that also holds any margin."""
    sent = np.ascontiguousarray(deployments.T, narrowest(int(deployments.max()) + 1))
    steps = [_steps_of(counts) for counts in sent]
    levels = np.empty(sent.shape, narrowest(max(sum(worths), *map(len, steps))))
    for row, ladder, counts in zip(levels, steps, sent, strict=True):
        if ladder[-1] < len(counts):  # Then a table of every count is quicker than a search.
            ladder.searchsorted(np.arange(ladder[-1])).astype(row.dtype).take(counts, out=row)
        else:
            row[:] = ladder.searchsorted(counts)
    return steps, levels


def _steps_of(counts: Array) -> Array:
    """The counts that matter at a castle to which opponents sent `counts`."""
    sent = np.unique(counts) if counts.dtype == np.int64 else np.flatnonzero(np.bincount(counts))
    return np.unique(np.concatenate(([0], sent, sent + 1)))


def whole_box(rivals: Rivals) -> Array:
    """The lowest and the highest level of each castle."""
    highest = (rivals.steps <= rivals.soldiers).sum(axis=1) - 1
    return np.array([np.zeros_like(highest), highest])


def members(rivals: Rivals, levels: Array, most: int) -> list[Deployment]:
    """Up to `most` deployments of the whole army that stand at `levels`, and so score alike.

    The first puts the spare soldiers in the most valuable castles.
    """
    order = np.argsort(-rivals.worths, kind="stable").tolist()
    least = [int(rivals.steps[castle, levels[castle]]) for castle in order]
    rooms = [int(rivals.steps[c, levels[c] + 1] - 1 - rivals.steps[c, levels[c]]) for c in order]
    partial: list[tuple[Deployment, int]] = [((), rivals.soldiers - sum(least))]
    for place, (base, room) in enumerate(zip(least, rooms, strict=True)):
        later = sum(rooms[place + 1 :])
        longer: list[tuple[Deployment, int]] = []
        for counts, spare in partial:
            extras = range(min(room, spare), max(spare - later, 0) - 1, -1)[: most - len(longer)]
            longer += [((*counts, base + extra), spare - extra) for extra in extras]
        partial = longer
    places = np.argsort(order).tolist()
    return [tuple(counts[place] for place in places) for counts, _ in partial]
