"""Deployments in the narrowest integers that can hold them.

Only the counts that just tie or just beat someone matter at a castle. Those counts, with 0,
are the castle's *steps*, and a count is stored as its *level*: the index of the last step at
or below it. A level compares with an opponent's level just as the two counts compare.
"""

from collections.abc import Sequence

import numpy as np

from outplay.core.arrays import Array


def narrowest(largest: int) -> type[np.signedinteger]:
    """An integer type that holds everything from -`largest` to `largest`."""
    return np.int8 if largest < 2**7 else np.int16 if largest < 2**15 else np.int64


def levels_of(deployments: Array, worths: Sequence[int]) -> tuple[list[Array], Array]:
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
