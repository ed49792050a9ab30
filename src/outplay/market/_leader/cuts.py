"""Known answers of the rival as bitsets, and the search of the leader's choices against them.

Against one fixed answer, each site of the leader holds a fixed set of customers, and a choice
of sites keeps their union. The rival's best answer leaves no more than any known one, so a
choice is out as soon as one known answer (a cut) holds it to the target. With k sites still to
choose, the union grows by at most the k largest single gains: that bounds a whole subtree,
removes sites that gain too little, and names the few sites of which one must be chosen.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats, Ints
from outplay.core.bits import popcount, trailing_zeros
from outplay.core.jit import kernel, lean_kernel

Words: TypeAlias = NDArray[np.uint64]

FINISHED, PAUSED, SURVIVOR = 0, 1, 2

_CUTS_TRIED = 4


class Cuts(NamedTuple):
    """`holds[cut, :, site]` has a bit for each customer. The last site is all that are open now.

    `order` lists the cuts, those that lately settled something first. `unit` is the weight of
    every customer if all weigh the same, and otherwise 0.
    """

    holds: Words
    order: Ints
    weights: Floats
    unit: float


class Tree(NamedTuple):
    """A depth-first search that can pause. At each depth, `chosen[:depth]` are open.

    The rest come from `allowed[depth, taken[depth]:size[depth]]`, and at least one of them
    from before `branches[depth]`.
    """

    chosen: Ints
    allowed: Ints
    size: Ints
    branches: Ints
    taken: Ints


@kernel
def mark(distances: Floats, reach: Floats, tie: float, answers: Ints, holds: Words) -> None:
    """Fill `holds[cut]` for each of the `answers`. The tables are those of a `NearestGame`."""
    nearest = np.empty(reach.shape[1])
    for cut in range(len(answers)):
        nearest.fill(1e308)  # Finite, so that a site out of reach holds nobody.
        for site in answers[cut]:
            for customer in range(len(nearest)):
                nearest[customer] = min(nearest[customer], distances[site, customer])
        for site in range(len(reach)):
            for word in range(holds.shape[1]):
                ours, theirs = reach[site, 64 * word : 64 * word + 64], nearest[64 * word :]
                bits = np.uint64(0)
                for bit in range(len(ours)):
                    bits |= np.uint64(theirs[bit] >= ours[bit] - tie) << np.uint64(bit)
                holds[cut, word, site] = bits


@kernel(inline="always")
def _weigh(weights: Floats, unit: float, word: int, bits: np.uint64) -> float:
    if unit > 0:
        return unit * popcount(bits)
    total = 0.0
    while bits:
        total += weights[64 * word + trailing_zeros(bits)]
        bits &= bits - np.uint64(1)
    return total


@lean_kernel
def _keep(cuts: Cuts, cut: int, chosen: Ints, count: int, lost: Words) -> float:
    """The weight that `chosen[:count]` keep against a cut. Sets `lost` to the other customers."""
    kept = 0.0
    for word in range(len(lost)):
        bits = cuts.holds[cut, word, -1]
        for place in range(count):
            bits |= cuts.holds[cut, word, chosen[place]]
        kept += _weigh(cuts.weights, cuts.unit, word, bits)
        lost[word] = ~bits
    return kept


@lean_kernel
def _gains(cuts: Cuts, cut: int, lost: Words, sites: Ints, gains: Floats) -> None:
    """What each of `sites` would hold of the `lost` customers."""
    for place in range(len(sites)):
        gains[place] = 0.0
    for word in range(len(lost)):
        holds, wanted = cuts.holds[cut, word], lost[word]
        for place in range(len(sites)):
            bits = holds[np.uint64(sites[place])] & wanted
            gains[place] += _weigh(cuts.weights, cuts.unit, word, bits)


@kernel(inline="always")
def promote(order: Ints, place: int) -> None:
    cut = order[place]
    for later in range(place, 0, -1):
        order[later] = order[later - 1]
    order[0] = cut


@lean_kernel
def largest(gains: Floats, size: int, top: Floats) -> float:
    """Fill `top` with the largest of `gains[:size]`, in falling order. Gives their sum."""
    for place in range(len(top)):
        top[place] = 0.0
    for gain in gains[:size]:
        place = len(top) - 1
        if gain > top[place]:
            while place > 0 and gain > top[place - 1]:
                top[place] = top[place - 1]
                place -= 1
            top[place] = gain
    total = 0.0
    for gain in top:
        total += gain
    return total


@lean_kernel
def _narrow(
    cuts: Cuts, tree: Tree, depth: int, target: float, lost: Words, gains: Floats, top: Floats
) -> int:
    """Drop the sites that cannot help to beat `target`, and set the branches. Gives the work."""
    left = len(tree.chosen) - depth
    sites, size = tree.allowed[depth], tree.size[depth]
    tried = len(cuts.order) if left == 1 else min(len(cuts.order), _CUTS_TRIED * (left - 1) ** 2)
    tightest, fewest, work = -1, size + 1, 0
    for place in range(tried):
        cut = cuts.order[place]
        short = target - _keep(cuts, cut, tree.chosen, depth, lost)
        work += depth
        if short < 0:
            continue
        work += size
        _gains(cuts, cut, lost, sites[:size], gains)
        least = short
        if left > 1:
            reachable = largest(gains, size, top[:left])
            least = short - (reachable - top[left - 1])
        kept = heavy = 0
        for index in range(size):
            sites[kept] = sites[index]
            kept += gains[index] > least
            heavy += gains[index] * left > short
        size = kept
        if size < left:
            promote(cuts.order, place)
            break
        if heavy < fewest:
            tightest, fewest = cut, heavy
    tree.size[depth], tree.taken[depth] = size, 0
    tree.branches[depth] = max(size - left + 1, 0)
    if size >= left > 1 and tightest >= 0:
        short = target - _keep(cuts, tightest, tree.chosen, depth, lost)
        _gains(cuts, tightest, lost, sites[:size], gains)
        tree.branches[depth] = rank(sites[:size], gains, left, short)
    return work * len(lost)


@lean_kernel
def rank(sites: Ints, gains: Floats, left: int, short: float) -> int:
    """Sort by falling gain. Gives how many sites can lead `left` that gain more than `short`."""
    for end in range(1, len(sites)):
        site, gain, place = sites[end], gains[end], end
        while place > 0 and gains[place - 1] < gain:
            sites[place], gains[place] = sites[place - 1], gains[place - 1]
            place -= 1
        sites[place], gains[place] = site, gain
    for first in range(len(sites) - left + 1):
        total = 0.0
        for gain in gains[first : first + left]:
            total += gain
        if total <= short:
            return first
    return len(sites) - left + 1


@kernel
def advance(
    cuts: Cuts, tree: Tree, base: int, depth: int, target: float, budget: int
) -> tuple[int, int, int]:
    """Search on from `depth`, never above `base`, for a choice that no cut holds to `target`.

    Gives FINISHED, PAUSED (the budget of work is spent) or SURVIVOR (in `tree.chosen`), the
    depth from which to go on, and the work done.
    """
    lost = np.zeros(cuts.holds.shape[1], np.uint64)
    gains, top = np.zeros(tree.allowed.shape[1]), np.zeros(len(tree.chosen))
    work = 0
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
            work += len(cuts.order) * len(lost)
            if _survives(cuts, tree.chosen, target, lost):
                return SURVIVOR, depth, work
            continue
        size = tree.size[depth] - taken - 1
        for place in range(size):
            tree.allowed[depth + 1, place] = tree.allowed[depth, taken + 1 + place]
        depth += 1
        tree.size[depth] = size
        work += _narrow(cuts, tree, depth, target, lost, gains, top)
    return FINISHED, depth, work


@kernel(inline="always")
def _survives(cuts: Cuts, chosen: Ints, target: float, lost: Words) -> bool:
    for cut in cuts.order:  # noqa: SIM110 (kernels have no generators)
        if _keep(cuts, cut, chosen, len(chosen), lost) <= target:
            return False
    return True


@kernel
def best_addition(cuts: Cuts, others: Ints, sites: Ints, floor: float) -> tuple[int, float]:
    """The first of `sites` that, with `others`, keeps most against its worst cut, and how much.

    Gives -1 if none keeps more than `floor`.
    """
    count, words, _ = cuts.holds.shape
    lost, kept = np.empty((count, words), np.uint64), np.empty(count)
    gain = np.zeros(1)
    for cut in cuts.order:
        kept[cut] = _keep(cuts, cut, others, len(others), lost[cut])
    best = -1
    for index in range(len(sites)):
        worst = np.inf
        for place in range(len(cuts.order)):
            cut = cuts.order[place]
            if kept[cut] < worst:
                _gains(cuts, cut, lost[cut], sites[index : index + 1], gain)
                worst = min(worst, kept[cut] + gain[0])
                if worst <= floor:
                    promote(cuts.order, place)
                    break
        if worst > floor:
            best, floor = sites[index], worst
    return best, floor
