"""Runs a local search that visits the places of a choice in turn, within a deadline."""

from collections.abc import Callable

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.search import Deadline

SLICE = 50_000_000
"""How many numbers a kernel reads between two looks at the clock."""


def interchange(
    visit: Callable[[Ints, int, int], int],
    start: Ints,
    work: int,
    sites: int,
    deadline: Deadline,
) -> Ints:
    """Call `visit(chosen, first, steps)` until a whole round changes nothing.

    `visit` gives the steps since its last change, and reads `work` numbers in each. Places that
    are still empty (-1) at the deadline get the first of the `sites` that are free.
    """
    chosen = start.copy()
    steps = max(1, min(SLICE // (work + 1), 10 * len(chosen)))
    first = calm = 0
    while calm < len(chosen):
        quiet = visit(chosen, first, steps)
        calm = calm + quiet if quiet == steps else quiet
        first += steps
        if deadline.over:
            break
    empty = np.flatnonzero(chosen < 0)
    if len(empty):
        chosen[empty] = np.setdiff1d(np.arange(sites), chosen)[: len(empty)]
    return chosen
