"""The checker's own search of the leader's plans, against a list of the rival's answers.

Against one answer, what a plan keeps is at most a constant and a credit for each site that it
adds. That drops sites, and tells how many of the best could lead a plan that reaches the goal.
With one site left to add, the credits are exact and every answer is tried.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Array
from outplay.core.bits import popcount, trailing_zeros
from outplay.core.jit import inner_kernel, lean_kernel
from outplay.market._check.tangents import tangent

DONE, PAUSED, FOUND = 0, 1, 2
UNSEEN = -1


class Known(NamedTuple):
    """The answers, and the problem. The tables of the rule that is not in force are empty.

    Under the nearest rule, `holds[answer, site]` has a bit for each customer whom that site keeps.
    Under Huff's rule `pulls` has rows for the sites, then for a usual one, the rivals' and our own.
    The last site of `holds` is our own too. `unit` is every customer's weight, or 0 if they differ.
    """

    answers: Array
    weights: Array
    holds: Array
    unit: float
    pulls: Array


class Walk(NamedTuple):
    """At each depth `chosen[:depth]` are open, and the rest come from `allowed[depth, :size]`.

    One must be among the last `branches`, which is UNSEEN until the node has been bounded.
    `order` lists the answers, the lately useful first. The other fields are room to work in.
    """

    chosen: Array
    allowed: Array
    size: Array
    branches: Array
    order: Array
    credits: Array
    best_credits: Array
    top: Array
    promise: Array
    state: Array


@inner_kernel(inline="always")
def _weigh(known: Known, word: int, bits: np.uint64) -> float:
    if known.unit > 0:
        return known.unit * popcount(bits)
    total = 0.0
    while bits:
        total += known.weights[64 * word + trailing_zeros(bits)]
        bits &= bits - np.uint64(1)
    return total


@inner_kernel
def _nearest_bound(known: Known, walk: Walk, answer: int, depth: int, sites: Array) -> float:
    holds, kept = known.holds[answer], 0.0
    for place in range(len(sites)):
        walk.credits[place] = 0.0
    for word in range(holds.shape[1]):
        bits = holds[-1, word]
        for site in walk.chosen[:depth]:
            bits |= holds[site, word]
        kept += _weigh(known, word, bits)
        for place in range(len(sites)):
            walk.credits[place] += _weigh(known, word, holds[np.uint64(sites[place]), word] & ~bits)
    return kept


@inner_kernel
def _find(site: int, sites: Array) -> int:
    for place in range(len(sites)):
        if sites[place] == site:
            return place
    return -1


@inner_kernel
def _add_up(pulls: Array, first: int, sites: Array, without: Array, total: Array) -> None:
    for i in range(len(total)):
        total[i] = pulls[first, i]
    for site in sites:
        if _find(site, without) < 0:
            for i in range(len(total)):
                total[i] += pulls[site, i]


@inner_kernel(fastmath={"reassoc"})
def _share(weights: Array, ours: Array, more: Array, theirs: Array, others: Array) -> float:
    total = 0.0
    for i in range(len(weights)):
        total += weights[i] * ((ours[i] + more[i]) / (ours[i] + theirs[i] + others[i]))
    return total


@inner_kernel
def _huff_bound(known: Known, walk: Walk, answer: int, sites: Array) -> float:
    """A site of the answer is lost to the rival, so it earns at most all its present share."""
    state, none = walk.state, walk.state[5]
    constant = tangent(known.pulls, sites, known.weights, state, walk.credits)
    for site in known.answers[answer]:
        place = _find(site, sites)
        if place >= 0:
            with_it = _share(known.weights, state[0], known.pulls[site], state[1], none)
            walk.credits[place] = with_it - _share(known.weights, state[0], none, state[1], none)
    return constant


@inner_kernel
def _face(known: Known, walk: Walk, answer: int, depth: int, sites: float) -> None:
    """Set the rival's pull, and the levels to the pull of so many usual `sites`."""
    _add_up(
        known.pulls, len(known.pulls) - 2, known.answers[answer], walk.chosen[:depth], walk.state[1]
    )
    for i in range(len(known.weights)):
        walk.state[2, i] = sites * known.pulls[-3, i]


@inner_kernel
def _move_levels(known: Known, walk: Walk, sites: Array, least: float, step: float) -> None:
    levels, towards = walk.state[2], walk.state[3]
    for i in range(len(levels)):
        towards[i] = 0.0
    for place in range(len(sites)):
        if walk.credits[place] >= least:
            for i in range(len(levels)):
                towards[i] += min(known.pulls[sites[place], i], levels[i])
    for i in range(len(levels)):
        levels[i] += step * (towards[i] - levels[i])


@inner_kernel
def _to_front(order: Array, place: int) -> None:
    for later in range(place, 0, -1):
        order[later], order[later - 1] = order[later - 1], order[later]


@inner_kernel
def _choose_answers(known: Known, walk: Walk, depth: int, order: Array, count: int) -> None:
    """Put first those that leave least to the open sites and usual ones."""
    state = walk.state
    for answer in order:
        _face(known, walk, answer, depth, float(len(walk.chosen) - depth))
        walk.promise[answer] = _share(known.weights, state[0], state[2], state[1], state[2])
    for first in range(count):
        best = first
        for place in range(first, len(order)):
            best = place if walk.promise[order[place]] < walk.promise[order[best]] else best
        _to_front(order[first:], best - first)


@inner_kernel
def _sift(walk: Walk, depth: int, short: float) -> tuple[int, float]:
    """Drop each site that cannot add `short` with the best others.

    Gives how many could add their part of it, and the least credit among the best.
    """
    left, sites, credits = len(walk.chosen) - depth, walk.allowed[depth], walk.credits
    top = walk.top[:left]
    for place in range(left):
        top[place] = 0.0
    for credit in credits[: walk.size[depth] * (left > 1)]:
        place = left - 1
        while place >= 0 and credit > top[place]:
            top[min(place + 1, left - 1)], top[place] = top[place], credit
            place -= 1
    others, last, kept, heavy = 0.0, top[left - 1] if left > 1 else np.inf, 0, 0
    for credit in top[: left - 1]:
        others += credit
    for place in range(walk.size[depth]):
        sites[kept], credit = sites[place], credits[place]
        credits[kept] = credit
        kept += min(credit, last) + others >= short
        heavy += credit * left >= short
    walk.size[depth] = kept
    return heavy, last


@inner_kernel
def _leaders(sites: Array, credits: Array, left: int, short: float) -> int:
    """Sort the sites by rising `credits[site]`. Gives how many can be the last of a choice."""
    for end in range(1, len(sites)):
        site, place = sites[end], end
        while place and credits[sites[place - 1]] > credits[site]:
            sites[place] = sites[place - 1]
            place -= 1
        sites[place] = site
    for count in range(len(sites) - left + 1):
        total = 0.0
        for site in sites[len(sites) - count - left : len(sites) - count]:
            total += credits[site]
        if total < short:
            return count
    return len(sites) - left + 1


@inner_kernel
def _bound_node(known: Known, walk: Walk, count: int, depth: int, goal: float) -> int:
    """Set the node's sites and branches, from the first `count` answers. Gives the work."""
    left, sites, huff = len(walk.chosen) - depth, walk.allowed[depth], len(known.pulls) > 0
    tried = count if left == 1 else min(count, 2 * (left - 1) if huff else 4 * (left - 1) ** 2)
    if huff:
        _add_up(known.pulls, len(known.pulls) - 1, walk.chosen[:depth], sites[:0], walk.state[0])
        if left > 1:
            _choose_answers(
                known, walk, depth, walk.order[: min(count, 24 * (left - 1) ** 2)], tried
            )
    walk.branches[depth], fewest, tightest, work = 0, len(sites) + 1, -np.inf, 0
    for place in range(tried):
        answer = walk.order[place]
        if huff:
            _face(known, walk, answer, depth, left - 1.0)
        for step in range(2 * left - 1 if huff else 1):
            now = sites[: walk.size[depth]]
            work += len(now) + depth
            if huff:
                short = goal - _huff_bound(known, walk, answer, now)
            else:
                short = goal - _nearest_bound(known, walk, answer, depth, now)
            heavy, last = _sift(walk, depth, short)
            now = sites[: walk.size[depth]]
            if len(now) < left:
                _to_front(walk.order, place)
                return work
            if left > 1 and heavy < fewest:
                fewest, tightest = heavy, short
                for index in range(len(now)):
                    walk.best_credits[now[index]] = walk.credits[index]
            if huff and left > 1:
                _move_levels(known, walk, now, last, 1 / (step + 2))
    walk.branches[depth] = _leaders(sites[: walk.size[depth]], walk.best_credits, left, tightest)
    return work


@lean_kernel
def advance(
    known: Known, walk: Walk, count: int, base: int, depth: int, goal: float, budget: int
) -> tuple[int, int]:
    """Go on from `depth`, never above `base`. Gives an event, and the depth to go on from.

    FOUND is a plan, in `walk.chosen`, that keeps `goal` against all the first `count` answers.
    """
    while depth >= base:
        if budget < 0:
            return PAUSED, depth
        if walk.branches[depth] == UNSEEN:
            budget -= _bound_node(known, walk, count, depth, goal)
        if walk.branches[depth] <= 0:
            depth -= 1
            continue
        size = walk.size[depth] - 1
        walk.chosen[depth] = walk.allowed[depth, size]
        if depth + 1 == len(walk.chosen):
            walk.branches[depth] = UNSEEN
            return FOUND, depth
        walk.branches[depth] -= 1
        for place in range(size):
            walk.allowed[depth + 1, place] = walk.allowed[depth, place]
        walk.size[depth] = walk.size[depth + 1] = size
        depth += 1
        walk.branches[depth] = UNSEEN
    return DONE, depth
