"""Sites that each win a set of customers, and the Lagrangian relaxation of maximal covering.

Charge each customer a multiplier from 0 to its weight. A choice of k sites wins
at most the uncharged weight of all customers plus the k largest sums of multipliers
that single sites collect, since each customer that it wins is paid for at least once. `relax`
lowers that bound with the volume algorithm (Barahona and Anbil), a smoothed subgradient method.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.jit import kernel

Members: TypeAlias = NDArray[np.uint32]


class Coverage(NamedTuple):
    """Site `s` wins the customers `members[starts[s]:starts[s + 1]]`."""

    starts: Ints
    members: Members
    weights: Floats

    @property
    def sites(self) -> int:
        return len(self.starts) - 1

    def won_by(self, sites: Sequence[int] | Ints) -> Flags:
        won = np.zeros(len(self.weights), np.bool_)
        for site in sites:
            won[self.members[self.starts[site] : self.starts[site + 1]]] = True
        return won

    def value(self, sites: Sequence[int] | Ints) -> float:
        return float(self.weights[self.won_by(sites)].sum())


def coverage_of_sets(sets: Sequence[Members], weights: Floats) -> Coverage:
    starts = np.cumsum([0, *map(len, sets)], dtype=np.int64)
    return Coverage(starts, np.concatenate([np.empty(0, np.uint32), *sets]), weights)


def coverage_of_matrix(wins: Flags, weights: Floats) -> Coverage:
    """From `wins[site, customer]`."""
    starts = np.zeros(len(wins) + 1, np.int64)
    np.cumsum(wins.sum(axis=1), out=starts[1:])
    customers = np.tile(np.arange(wins.shape[1], dtype=np.uint32), len(wins))
    return Coverage(starts, customers.compress(wins.ravel()), weights)


@kernel
def collect(coverage: Coverage, multipliers: Floats, sums: Floats) -> None:
    """Set `sums[site]` to the total of `multipliers` over the site's customers."""
    for site in range(len(sums)):
        total = 0.0
        for customer in coverage.members[coverage.starts[site] : coverage.starts[site + 1]]:
            total += multipliers[customer]
        sums[site] = total


@kernel
def restrict(coverage: Coverage, sites: Ints, won: Flags) -> tuple[Coverage, Ints]:
    """The problem on `sites` alone, without the customers who are already `won`.

    Customers whom the same sites win become one. Also gives each old customer's new number,
    or -1.
    """
    group = _group_alike(coverage, sites, won)
    groups = 0
    for number in group:
        groups = max(groups, number + 1)
    weights = np.zeros(groups)
    for customer in range(len(group)):
        if group[customer] >= 0:
            weights[group[customer]] += coverage.weights[customer]
    most = 0
    for site in sites:
        most += coverage.starts[site + 1] - coverage.starts[site]
    starts, members = np.zeros(len(sites) + 1, np.int64), np.empty(most, np.uint32)
    listed_for = np.zeros(groups, np.int64)
    end = 0
    for place, site in enumerate(sites):
        for member in coverage.members[coverage.starts[site] : coverage.starts[site + 1]]:
            if group[member] >= 0 and listed_for[group[member]] != place + 1:
                listed_for[group[member]] = place + 1
                members[end] = group[member]
                end += 1
        starts[place + 1] = end
    return Coverage(starts, members[:end], weights), group


@kernel
def _group_alike(coverage: Coverage, sites: Ints, won: Flags) -> Ints:
    """Split the customers by each site in turn. Group 0 holds those whom no site has won yet."""
    group = np.zeros(len(won), np.int64)
    room = 2 * len(won) + 2
    split_into = np.zeros(room, np.int64)
    groups = 1
    for site in sites:
        members = coverage.members[coverage.starts[site] : coverage.starts[site + 1]]
        if groups + len(members) > room:
            groups = _renumber(group, split_into)
        first_new = groups
        for customer in members:
            if not won[customer]:
                if split_into[group[customer]] < first_new:
                    split_into[group[customer]] = groups
                    groups += 1
                group[customer] = split_into[group[customer]]
    _renumber(group, split_into)
    for customer in range(len(group)):
        group[customer] -= 1
    return group


@kernel
def _renumber(group: Ints, spare: Ints) -> int:
    """Close the gaps that emptied groups left, and clear `spare`. Gives the next free number."""
    spare.fill(0)
    groups = 1
    for customer in range(len(group)):
        if group[customer] > 0:
            if spare[group[customer]] == 0:
                spare[group[customer]] = groups
                groups += 1
            group[customer] = spare[group[customer]]
    spare.fill(0)
    return groups


@kernel
def improve(coverage: Coverage, chosen: Ints, first: int, steps: int) -> int:
    """Put the best site in each of `steps` places of `chosen`, going round from `first`.

    An empty place holds -1. Gives the number of steps since the last change, and stops once
    a whole round has changed nothing.
    """
    times_won = np.zeros(len(coverage.weights), np.int64)
    free = coverage.weights.copy()
    gains = np.zeros(len(coverage.starts) - 1)
    for site in chosen:
        _count_in(coverage, site, 1, times_won, free)
    calm = 0
    for step in range(first, first + steps):
        place = step % len(chosen)
        old = best = chosen[place]
        _count_in(coverage, old, -1, times_won, free)
        collect(coverage, free, gains)
        for site in chosen:
            if site >= 0 and site != old:
                gains[site] = -1.0
        for site in range(len(gains)):
            if best < 0 or gains[site] > gains[best] * (1 + 1e-12):
                best = site
        chosen[place] = best
        _count_in(coverage, best, 1, times_won, free)
        calm = calm + 1 if best == old else 0
        if calm == len(chosen):
            break
    return calm


@kernel(inline="always")
def _count_in(coverage: Coverage, site: int, change: int, times_won: Ints, free: Floats) -> None:
    if site >= 0:
        for customer in coverage.members[coverage.starts[site] : coverage.starts[site + 1]]:
            times_won[customer] += change
            free[customer] = 0.0 if times_won[customer] else coverage.weights[customer]


class Relaxation(NamedTuple):
    """The volume algorithm's state.

    `multipliers` gave the best bound, and stay multiples of `quantum`, so that it has no rounding.
    `shares[site]` is a running mean of how often the site was among the leaders, and
    `excess[customer]` of how often it was won, less one. `step_size` holds one number.
    """

    multipliers: Floats
    shares: Floats
    excess: Floats
    step_size: Floats
    quantum: float


@kernel
def relax(coverage: Coverage, count: int, state: Relaxation, target: float, steps: int) -> float:
    """Tune the multipliers to bring the bound for `count` sites to `target`. Gives the bound."""
    weights, multipliers, excess = coverage.weights, state.multipliers, state.excess
    trial = multipliers.copy()
    sums, leaders = np.zeros(len(state.shares)), np.zeros(count, np.int64)
    best, per_quantum = np.inf, 1 / state.quantum
    for _ in range(steps):
        bound = _bound(coverage, trial, sums, leaders)
        state.step_size[0] = min(state.step_size[0] * (1.15 if bound < best else 0.95), 2.0)
        if bound < best:
            best = bound
            for customer in range(len(multipliers)):
                multipliers[customer] = trial[customer]
        if best <= target:
            break
        _blend(coverage, leaders, state)
        norm = 1e-300
        for customer in range(len(multipliers)):
            free = (
                multipliers[customer] > 0
                if excess[customer] > 0
                else multipliers[customer] < weights[customer]
            )
            norm += free * weights[customer] * excess[customer] ** 2
        stride = state.step_size[0] * (1.05 * best - 1.05 * target + 1e-4 * best) / norm
        for customer in range(len(multipliers)):
            moved = multipliers[customer] - stride * excess[customer] * weights[customer]
            moved = np.floor(moved * per_quantum) * state.quantum
            trial[customer] = min(max(moved, 0.0), weights[customer])
    return best


@kernel(inline="always")
def _bound(coverage: Coverage, multipliers: Floats, sums: Floats, leaders: Ints) -> float:
    collect(coverage, multipliers, sums)
    bound = 0.0
    for customer in range(len(multipliers)):
        bound += coverage.weights[customer] - multipliers[customer]
    for place in range(len(leaders)):
        best = 0
        for site in range(len(sums)):
            if sums[site] > sums[best]:
                best = site
        leaders[place] = best
        bound += sums[best]
        sums[best] = -1.0
    return bound


@kernel(inline="always")
def _blend(coverage: Coverage, leaders: Ints, state: Relaxation) -> None:
    blend = 0.1
    for customer in range(len(state.excess)):
        state.excess[customer] = (1 - blend) * state.excess[customer] - blend
    for site in range(len(state.shares)):
        state.shares[site] *= 1 - blend
    for site in leaders:
        state.shares[site] += blend
        for member in coverage.members[coverage.starts[site] : coverage.starts[site + 1]]:
            state.excess[member] += blend
