"""Known answers under Huff's rule, and the search of the leader's choices against them.

Against one answer, less any of its sites that the leader has taken, the leader's share of a
customer is concave in the pull that it adds. So a tangent bounds a whole subtree by a constant
and a credit for each site, as in a reply. A site of the answer itself is credited with all its
present share, since the rival loses it. The credits then drop sites and set the branches as the
gains do in `cuts`.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inner_kernel, kernel
from outplay.market._leader.cuts import FINISHED, PAUSED, SURVIVOR, Tree, largest, promote, rank

_summing_kernel = inner_kernel(fastmath={"reassoc"})

_CUTS_SCANNED = 24
_CUTS_TRIED = 2
_TANGENTS = 2


class Cuts(NamedTuple):
    """`theirs[cut]` is the rival's pull with all of `answers[cut]`; its last row is spare.

    `usual` is the pull of a good site.
    """

    pulls: Floats
    own: Floats
    rival: Floats
    weights: Floats
    usual: Floats
    answers: Ints
    theirs: Floats


class _Scratch(NamedTuple):
    """The first four have a number for each customer, and the next two for each site."""

    ours: Floats
    levels: Floats
    lost: Floats
    inverse: Floats
    credits: Floats
    tightest: Floats
    top: Floats
    promise: Floats


@kernel
def _scratch(cuts: Cuts, count: int) -> _Scratch:
    sites, customers = cuts.pulls.shape
    return _Scratch(
        np.zeros(customers), np.zeros(customers), np.zeros(customers), np.zeros(customers),
        np.zeros(sites), np.zeros(sites), np.zeros(count),
        np.zeros(len(cuts.answers)),
    )  # fmt: skip


@inner_kernel
def _among(site: int, sites: Ints) -> bool:
    found = False
    for other in sites:
        found |= other == site
    return found


@inner_kernel
def _add_up(pulls: Floats, start: Floats, sites: Ints, without: Ints, total: Floats) -> None:
    for customer in range(len(total)):
        total[customer] = start[customer]
    for site in sites:
        if not _among(site, without):
            for customer in range(len(total)):
                total[customer] += pulls[site, customer]


@inner_kernel
def _against(cuts: Cuts, cut: int, chosen: Ints) -> int:
    """The row of `theirs` with the rival's pull from those sites of a cut that are not `chosen`."""
    for site in chosen:
        if _among(site, cuts.answers[cut]):
            _add_up(cuts.pulls, cuts.rival, cuts.answers[cut], chosen, cuts.theirs[-1])
            return len(cuts.theirs) - 1
    return cut


@_summing_kernel
def _keep(weights: Floats, ours: Floats, more: Floats, theirs: Floats) -> float:
    kept = 0.0
    for customer in range(len(weights)):
        pull = ours[customer] + more[customer]
        kept += weights[customer] * (pull / (pull + theirs[customer]))
    return kept


@_summing_kernel
def _credit(cuts: Cuts, cut: int, theirs: Floats, sites: Ints, scratch: _Scratch) -> float:
    """Set the credits of `sites` for tangents at the levels. Gives the bound's constant."""
    weights, ours, levels = cuts.weights, scratch.ours, scratch.levels
    lost, inverse, constant = scratch.lost, scratch.inverse, 0.0
    for customer in range(len(weights)):
        inverse[customer] = 1 / (ours[customer] + theirs[customer] + levels[customer])
        lost[customer] = weights[customer] * (theirs[customer] * inverse[customer])
        constant += weights[customer] - lost[customer] * (1 + levels[customer] * inverse[customer])
    for place in range(len(sites)):
        pulls, total = cuts.pulls[sites[place]], 0.0
        if _among(sites[place], cuts.answers[cut]):
            for customer in range(len(weights)):
                total += weights[customer] * (pulls[customer] / (ours[customer] + theirs[customer]))
        else:
            for customer in range(len(weights)):
                pull, level = pulls[customer], levels[customer]
                beyond = max(pull - level, 0.0) / (ours[customer] + theirs[customer] + pull)
                total += lost[customer] * (min(pull, level) * inverse[customer] + beyond)
        scratch.credits[place] = total
    return constant


@inner_kernel
def _set_levels(cuts: Cuts, left: int, levels: Floats) -> None:
    for customer in range(len(levels)):
        levels[customer] = (left - 1) * cuts.usual[customer]


@inner_kernel
def _move_levels(cuts: Cuts, sites: Ints, least: float, step: float, scratch: _Scratch) -> None:
    """A Frank-Wolfe step towards the pull of the `sites` with a credit of `least` or more."""
    levels, towards = scratch.levels, scratch.lost
    for customer in range(len(levels)):
        towards[customer] = 0.0
    for place in range(len(sites)):
        if scratch.credits[place] >= least:
            for customer in range(len(levels)):
                towards[customer] += min(cuts.pulls[sites[place], customer], levels[customer])
    for customer in range(len(levels)):
        levels[customer] += step * (towards[customer] - levels[customer])


@inner_kernel
def _bring_forward(cuts: Cuts, order: Ints, chosen: Ints, count: int, scratch: _Scratch) -> None:
    """Put first the `count` cuts that leave least to `chosen` with the levels on top."""
    promise = scratch.promise
    for cut in order:
        theirs = cuts.theirs[_against(cuts, cut, chosen)]
        promise[cut] = _keep(cuts.weights, scratch.ours, scratch.levels, theirs)
    for first in range(count):
        best = first
        for place in range(first, len(order)):
            if promise[order[place]] < promise[order[best]]:
                best = place
        promote(order[first:], best - first)


@inner_kernel
def _narrow(
    cuts: Cuts, order: Ints, tree: Tree, depth: int, target: float, scratch: _Scratch
) -> int:
    """Drop the sites that cannot help to beat `target`, and set the branches. Gives the work."""
    left, chosen = len(tree.chosen) - depth, tree.chosen[:depth]
    sites, size, credits = tree.allowed[depth], int(tree.size[depth]), scratch.credits
    _add_up(cuts.pulls, cuts.own, chosen, chosen[:0], scratch.ours)
    tried, work = len(order), depth
    if left > 1:
        scanned = order[: _CUTS_SCANNED * (left - 1) ** 2]
        tried, work = min(len(order), _CUTS_TRIED * (left - 1)), work + len(scanned)
        _set_levels(cuts, left + 1, scratch.levels)
        _bring_forward(cuts, scanned, chosen, tried, scratch)
    fewest, tightest = size + 1, 0.0
    for place in range(tried):
        theirs = cuts.theirs[_against(cuts, order[place], chosen)]
        _set_levels(cuts, left, scratch.levels)
        for step in range(1 + _TANGENTS * (left - 1)):
            short = target - _credit(cuts, order[place], theirs, sites[:size], scratch)
            work += size + 2
            reachable = largest(credits, size, scratch.top[:left])
            last, kept, heavy = scratch.top[left - 1], 0, 0
            for index in range(size):
                sites[kept], credit = sites[index], credits[index]
                credits[kept] = credit
                kept += min(credit, last) + reachable - last > short
                heavy += credit * left > short
            size = kept
            if size < left:
                promote(order, place)
                tree.taken[depth] = tree.branches[depth] = 0
                return work * len(theirs)
            if heavy < fewest:
                fewest, tightest = heavy, short
                for index in range(size):
                    scratch.tightest[sites[index]] = credits[index]
            if left > 1:
                _move_levels(cuts, sites[:size], last, 1 / (step + 2), scratch)
    for index in range(size):
        credits[index] = scratch.tightest[sites[index]]
    tree.size[depth], tree.taken[depth] = size, 0
    tree.branches[depth] = rank(sites[:size], credits, left, tightest)
    return work * len(cuts.weights)


@inner_kernel
def _worst(cuts: Cuts, order: Ints, chosen: Ints, floor: float, scratch: _Scratch) -> float:
    """The least that `chosen` keep against any cut, or the first amount that is at most `floor`."""
    _add_up(cuts.pulls, cuts.own, chosen[1:], chosen[:0], scratch.ours)
    worst = np.inf
    for place in range(len(order)):
        theirs = cuts.theirs[_against(cuts, order[place], chosen)]
        worst = min(worst, _keep(cuts.weights, scratch.ours, cuts.pulls[chosen[0]], theirs))
        if worst <= floor:
            promote(order, place)
            break
    return worst


@kernel
def advance(
    cuts: Cuts, order: Ints, tree: Tree, base: int, depth: int, target: float, budget: int
) -> tuple[int, int, int]:
    """As `cuts.advance`."""
    scratch, work = _scratch(cuts, len(tree.chosen)), 0
    while depth >= base:
        taken = tree.taken[depth]
        if taken >= tree.branches[depth]:
            depth -= 1
            continue
        if work > budget:
            return PAUSED, depth, work
        tree.chosen[depth] = tree.allowed[depth, taken]
        tree.taken[depth] += 1
        if depth + 1 == len(tree.chosen):
            work += (depth + 2) * len(cuts.weights)
            if _worst(cuts, order, tree.chosen, target, scratch) > target:
                return SURVIVOR, depth, work
            continue
        size = tree.size[depth] - taken - 1
        for place in range(size):
            tree.allowed[depth + 1, place] = tree.allowed[depth, taken + 1 + place]
        depth += 1
        tree.size[depth] = size
        work += _narrow(cuts, order, tree, depth, target, scratch)
    return FINISHED, depth, work


@kernel
def best_addition(
    cuts: Cuts, order: Ints, others: Ints, sites: Ints, floor: float
) -> tuple[int, float]:
    """As `cuts.best_addition`."""
    scratch, chosen, best = _scratch(cuts, len(others)), np.zeros(len(others) + 1, np.int64), -1
    for place in range(len(others)):
        chosen[place + 1] = others[place]
    for site in sites:
        chosen[0] = site
        worst = _worst(cuts, order, chosen, floor, scratch)
        if worst > floor:
            best, floor = site, worst
    return best, floor
