"""The best deployments when each castle pays by itself: a dynamic program over soldiers."""

import heapq

import numpy as np

from outplay.blotto._model.rules import Deployment
from outplay.core.arrays import Array
from outplay.core.search import Deadline


def marginals_of(deployments: Array, weights: Array, soldiers: int) -> Array:
    """`[castle, count]`: the weight that sends `count` there; the last column is for more."""
    table = np.zeros((deployments.shape[1], soldiers + 2), weights.dtype)
    for row, counts in zip(table, np.minimum(deployments, soldiers + 1).T, strict=True):
        np.add.at(row, counts, weights)
    return table


def castle_payoffs(rivals: Array, worths: Array, split_ties: bool = True) -> Array:
    """`[castle, count]`: twice the points that `count` soldiers take from the `rivals`' marginals.

    Whole numbers stay whole, here and below.
    """
    beaten = np.cumsum(rivals, axis=1) - rivals
    halves = 2 * beaten + rivals if split_ties else 2 * beaten
    return np.asarray(halves[:, :-1] * worths[:, None])


def best_payoffs(gains: Array, deadline: Deadline | None = None) -> Array | None:
    """`[castle, soldiers]`: the most that they take from this castle on; None if time ran out.

    `gains[castle]` never falls, so only the counts at which it rises are tried.
    """
    castles, width = gains.shape
    best = np.zeros((castles + 1, width), gains.dtype)
    for castle in range(castles - 1, -1, -1):
        here, later = best[castle], best[castle + 1]
        here[:] = later + gains[castle, 0]
        for count in (np.flatnonzero(np.diff(gains[castle]) > 0) + 1).tolist():
            if deadline is not None and deadline.over:
                return None
            offer = later[: width - count] + gains[castle, count]
            np.maximum(here[count:], offer, out=here[count:])
    return best


def best_deployments(gains: Array, best: Array, most: int) -> list[Deployment]:
    """The `most` deployments of the whole army that take the most, the best first.

    A best-first search: `best` says exactly what each beginning can lead to. An item of the
    queue is a beginning and the `rank`-th best count for the castle that comes next.
    """
    castles, soldiers = len(gains), gains.shape[1] - 1
    queue: list[tuple[float, int, Deployment, int, float]] = []

    def push(begun: Deployment, rank: int, taken: float) -> None:
        castle, left = len(begun), soldiers - sum(begun)
        if rank <= left and (rank == 0 or castle < castles - 1):
            prospects = gains[castle, : left + 1] + best[castle + 1, left::-1]
            count = left if castle == castles - 1 else _ranked(prospects, rank)
            item = (-taken - prospects[count], -castle, (*begun, count), rank, taken)
            heapq.heappush(queue, item)

    found: list[Deployment] = []
    push((), 0, 0)
    while queue and len(found) < most:
        *_, counts, rank, taken = heapq.heappop(queue)
        if most > 1:
            push(counts[:-1], rank + 1, taken)
        if len(counts) == castles:
            found.append(counts)
        else:
            push(counts, 0, taken + gains[len(counts) - 1, counts[-1]])
    return found


def _ranked(values: Array, rank: int) -> int:
    """The index of the `rank`-th highest value, from 0."""
    return int(np.argsort(-values, kind="stable")[rank] if rank else values.argmax())
