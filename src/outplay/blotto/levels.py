"""Deployments in the narrowest integers that can hold them.

Only the counts that just tie or just beat someone matter at a castle. Those counts, with 0,
are the castle's *steps*, and a count is stored as its *level*: the index of the last step at
or below it. A level compares with an opponent's level just as the two counts compare.
"""

from collections.abc import Sequence

import numpy as np

from outplay.core.arrays import Array


def steps_of(counts: Array) -> Array:
    """The counts that matter at a castle to which opponents sent `counts`."""
    sent = np.unique(counts)
    return np.unique(np.concatenate(([0], sent, sent + 1)))


def narrowest(largest: int) -> type[np.signedinteger]:
    """An integer type that holds everything from -`largest` to `largest`."""
    return np.int8 if largest < 2**7 else np.int16 if largest < 2**15 else np.int64


def by_castle(deployments: Array, steps: Sequence[Array], worths: Sequence[int]) -> Array:
    """`levels[castle, entry]`, in a type that also holds any margin of points."""
    kind = narrowest(max(sum(worths), *map(len, steps)))
    levels = [np.searchsorted(*pair) for pair in zip(steps, deployments.T, strict=True)]
    return np.array(levels, kind)
