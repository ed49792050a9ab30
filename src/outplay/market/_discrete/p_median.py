"""The p-median problem by local search: the sites that make the customers' total cost least."""

from functools import partial

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import kernel
from outplay.core.search import Deadline
from outplay.market._discrete.interchange import SLICE, interchange

_STARTS = 30


@kernel(fastmath={"reassoc", "nnan"})
def swap_in(costs: Floats, ceiling: Floats, chosen: Ints, first: int, steps: int) -> int:
    """Put the best site in each of `steps` places of `chosen`, going round from `first`.

    A customer pays the least of its `ceiling` and `costs[site, customer]` over the chosen sites.
    An empty place holds -1. Gives the number of steps since the last change.
    """
    paid, taken = np.empty(len(ceiling)), np.zeros(len(costs), np.bool_)
    calm = 0
    for step in range(first, first + steps):
        place = step % len(chosen)
        old, chosen[place] = chosen[place], -1
        taken.fill(False)
        for customer in range(len(paid)):
            paid[customer] = ceiling[customer]
        for site in chosen:
            if site >= 0:
                taken[site] = True
                for customer in range(len(paid)):
                    paid[customer] = min(paid[customer], costs[site, customer])
        least = 0.0
        for site in range(len(costs)):
            total = 0.0
            for customer in range(len(paid)):
                total += min(paid[customer], costs[site, customer])
            total *= 1 - 1e-12 * (site == old)
            if not taken[site] and (
                chosen[place] < 0 or total < least or (total == least and site == old)
            ):
                chosen[place], least = site, total
        calm = calm + 1 if chosen[place] == old else 0
        if calm == len(chosen):
            break
    return calm


def descend(costs: Floats, ceiling: Floats, start: Ints, deadline: Deadline) -> Ints:
    """`start`, filled greedily where it holds -1, and swapped until no swap helps."""
    return interchange(partial(swap_in, costs, ceiling), start, costs.size, len(costs), deadline)


def median_sites(costs: Floats, ceiling: Floats, count: int, deadline: Deadline) -> Ints:
    """The best of a greedy start and of some random ones, always the same for the same costs."""
    random = np.random.default_rng(0)
    found = [descend(costs, ceiling, np.full(count, -1), deadline)]
    for _ in range(min(_STARTS, 10 * SLICE // (count * costs.size + 1))):
        if deadline.over:
            break
        found.append(descend(costs, ceiling, random.permutation(len(costs))[:count], deadline))
    return min(found, key=lambda sites: np.minimum(costs[sites].min(axis=0), ceiling).sum())
