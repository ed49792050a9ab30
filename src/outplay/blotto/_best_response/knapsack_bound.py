"""Upper bounds on the score of every deployment in a box: a range of levels at each castle.

The first bound plays each castle's highest level at once. The second knows that the army
cannot afford that. It bounds each undecided match by a sum of one term for each castle, in
whichever of two ways looks tighter:

- *in proportion*: if we need `n` more points than the lowest levels give, a castle that adds
  `g` earns `min(g, n) / n` of the match. Castles that add `n` between them earn all of it;
- *on a key castle*: the match goes as it would if every other castle were at its highest.

Summed over the opponents this gives a `credit` for each castle and level, and a knapsack over
the spare soldiers gives the most that a deployment can collect. Either way is valid for every
match, so the rough chances that choose between them bear on speed alone.
"""

from typing import Any, NamedTuple

import numpy as np

from outplay.blotto._best_response.rivals import Rivals
from outplay.core.arrays import Array
from outplay.core.jit import kernel

_CAPACITY = 128
"""The knapsack counts soldiers in units so large that it has fewer than this many."""

_KEY_BITS, _KEY_SCALE = 255, np.float32(2**24)
_ZERO, _ONE, _TWO = np.float32(0), np.float32(1), np.float32(2)


class Scratch(NamedTuple):
    """Working space. All but the last three have an item for each opponent."""

    worst: Array
    best: Array
    """The margins at the lowest levels, and at the highest."""
    weights: Array
    need: Array
    rate: Array
    """The points that we need, and the credit for each of them when it is shared."""
    rough_need: Array
    shared_guess: Array
    key: Array
    """The best key castle in the low bits, and its guess in the others: the least is best."""
    keyed: Array
    credit: Array
    before: Array
    after: Array
    """The knapsack's tables over the castles before, and from, each castle."""


def scratch_for(rivals: Rivals) -> Scratch:
    castles, opponents = rivals.levels.shape
    return Scratch(
        worst=np.zeros(opponents, rivals.levels.dtype),
        best=np.zeros(opponents, rivals.levels.dtype),
        weights=rivals.weights.astype(float),
        need=np.zeros(opponents),
        rate=np.zeros(opponents),
        rough_need=np.zeros(opponents, np.float32),
        shared_guess=np.zeros(opponents, np.float32),
        key=np.zeros(opponents, np.int32),
        keyed=np.zeros(opponents, np.uint32),
        credit=np.zeros(rivals.steps.shape),
        before=np.zeros((castles + 1, _CAPACITY)),
        after=np.zeros((castles + 1, _CAPACITY)),
    )


@kernel(inline="always")
def halves(margin: int) -> int:
    """What a match is worth: 2 for a win and 1 for a tie."""
    return (margin > 0) + (margin >= 0)


@kernel
def fill_margins(rivals: Rivals, levels: Array, margins: Array) -> None:
    """Our lead over each opponent when we stand at `levels`."""
    for rival in range(len(margins)):
        margins[rival] = 0
    for castle in range(len(levels)):
        ours, worth = margins.dtype.type(levels[castle]), rivals.worths[castle]
        theirs = rivals.levels[castle]
        for rival in range(len(margins)):
            won = worth if ours > theirs[rival] else 0
            margins[rival] += won - (worth if ours < theirs[rival] else 0)


@kernel
def tally(margins: Array, weights: Array) -> int:
    """The score that these margins earn."""
    score = 0
    for rival in range(len(margins)):
        score += (weights[rival] if margins[rival] > 0 else 0) + (
            weights[rival] if margins[rival] >= 0 else 0
        )
    return score


@kernel
def fill_credits(rivals: Rivals, low: Array, high: Array, spare: int, scratch: Scratch) -> int:
    """Fill `credit`, and return the rest of the bound. `scratch.best` must be up to date."""
    worst, best, credit = scratch.worst, scratch.best, scratch.credit
    fill_margins(rivals, low, worst)
    for rival in range(len(worst)):
        scratch.need[rival] = max((best[rival] > 0) - worst[rival], 1)
    for rival in range(len(worst)):
        scratch.rough_need[rival] = scratch.need[rival]
        scratch.key[rival], scratch.shared_guess[rival] = 3 * _KEY_SCALE, 0
    free = 0
    for castle in range(len(low)):
        free += low[castle] < high[castle]
        for level in range(low[castle], high[castle] + 2):
            credit[castle, level] = 0
    for castle in range(len(low)):
        if low[castle] < high[castle]:
            _guess(rivals, castle, low[castle], high[castle], free / (spare + 0.1), scratch)
    base = _choose(rivals, low, high, scratch)
    for castle in range(len(low)):
        if low[castle] < high[castle]:
            _credit(rivals, castle, low[castle], high[castle], scratch)
    return base


@kernel(inline="always")
def _rough_halves(margin: int) -> Any:
    return min(max(np.float32(margin) + _ONE, _ZERO), _TWO)


@kernel
def _guess(rivals: Rivals, castle: int, low: int, high: int, cost: float, scratch: Scratch) -> None:
    """Guess what each way of bounding each match would give, as far as this castle goes.

    The chance of affording `d` more soldiers here is taken to be 1 / (1 + `cost` d).
    """
    theirs, best, need = rivals.levels[castle], scratch.best, scratch.rough_need
    shared_guess, key = scratch.shared_guess, scratch.key
    narrow, steps = theirs.dtype.type, rivals.steps[castle]
    bottom, top, worth = narrow(low), narrow(high), rivals.worths[castle]
    per_level = np.float32(cost * (steps[high] - steps[low]) / (high - low))
    for rival in range(len(theirs)):
        level = theirs[rival]
        to_tie = narrow(worth if (bottom < level) & (level <= top) else 0)
        to_beat = narrow(worth if (bottom <= level) & (level < top) else 0)
        odds = _ONE + per_level * max(np.float32(narrow(level - bottom)), _ZERO)
        reach, beat = _ONE / odds, _ONE / (odds + per_level)
        tying = min(np.float32(to_tie), need[rival])
        beating = min(np.float32(to_tie) + np.float32(to_beat), need[rival])
        shared_guess[rival] += reach * tying + beat * (beating - tying)
        tied = narrow(best[rival] - to_beat)
        at_low, at_tie = _rough_halves(narrow(tied - to_tie)), _rough_halves(tied)
        guess = at_low + reach * (at_tie - at_low) + beat * (_rough_halves(best[rival]) - at_tie)
        packed = np.int32(np.int32(guess * _KEY_SCALE) & ~_KEY_BITS | castle)
        key[rival] = min(packed, key[rival])


@kernel
def _choose(rivals: Rivals, low: Array, high: Array, scratch: Scratch) -> int:
    """Choose a way for each match, and return what the matches earn at the lowest levels.

    Sets `rate` for those in proportion, and adds the others' rises to `credit`.
    """
    worst, best, weights, credit = scratch.worst, scratch.best, rivals.weights, scratch.credit
    rate, keyed = scratch.rate, scratch.keyed
    for rival in range(len(worst)):
        least = _rough_halves(worst[rival])
        span = _rough_halves(best[rival]) - least
        guess = least + span * scratch.shared_guess[rival] / scratch.rough_need[rival]
        keyed[rival] = (guess * _KEY_SCALE > np.float32(scratch.key[rival])) & (span > _ZERO)
    for rival in range(len(worst)):
        span = _rough_halves(best[rival]) - _rough_halves(worst[rival])
        rate[rival] = (
            (_ZERO if keyed[rival] else span) * scratch.weights[rival] / scratch.need[rival]
        )
    count = 0
    for rival in range(len(worst)):
        chosen, keyed[np.uint64(count)] = keyed[rival], rival
        count += chosen
    base = tally(worst, weights)
    for rival in keyed[:count]:
        castle, weight = scratch.key[rival] & _KEY_BITS, weights[rival]
        level, worth = np.int64(rivals.levels[castle, rival]), rivals.worths[castle]
        tied = best[rival] - worth * ((low[castle] <= level) & (level < high[castle]))
        lost = tied - worth * ((low[castle] < level) & (level <= high[castle]))
        base += weight * (halves(lost) - halves(worst[rival]))
        credit[castle, level] += weight * (halves(tied) - halves(lost))
        credit[castle, level + 1] += weight * (halves(best[rival]) - halves(tied))
    return base


@kernel
def _credit(rivals: Rivals, castle: int, low: int, high: int, scratch: Scratch) -> None:
    """Add the matches in proportion to the castle's rises in credit, and sum the rises."""
    need, rate, credit = scratch.need, scratch.rate, scratch.credit[castle]
    by_level, starts = rivals.by_level[castle], rivals.starts[castle]
    worth, below = float(rivals.worths[castle]), 0.0
    for level in range(low, high + 1):
        to_tie = worth * (level > low)
        to_win = to_tie + worth * (level < high)
        tying = winning = 0.0
        for place in range(starts[level], starts[level + 1]):
            rival = by_level[np.uint64(place)]
            tying += rate[rival] * min(to_tie, need[rival])
            winning += rate[rival] * min(to_win, need[rival])
        below += credit[level]
        credit[level] = below + tying
        below += winning


@kernel
def prune_levels(
    rivals: Rivals, low: Array, high: Array, spare: int, bar: float, scratch: Scratch
) -> int:
    """Drop the levels at which no deployment collects `bar` in credit.

    Returns how many were dropped, or -1 if none is left. Costs are rounded down to whole
    units, which only lets more deployments in.
    """
    before, after, credit = scratch.before, scratch.after, scratch.credit
    castles, unit = len(low), spare // _CAPACITY + 1
    capacity = spare // unit
    for castle in range(castles):
        _pack(rivals, castle, low, high, unit, capacity, credit, before[castle], before[castle + 1])
    if before[castles, capacity] < bar:
        return -1
    dropped = 0
    for castle in range(castles - 1, -1, -1):
        _pack(rivals, castle, low, high, unit, capacity, credit, after[castle + 1], after[castle])
        first, last = high[castle] + 1, -1
        for level in range(low[castle], high[castle] + 1):
            left = (
                capacity - (rivals.steps[castle, level] - rivals.steps[castle, low[castle]]) // unit
            )
            for spent in range(left + 1):
                others = before[castle, spent] + after[castle + 1, left - spent]
                if others + credit[castle, level] >= bar:
                    first, last = min(first, level), level
                    break
        if last < 0:
            return -1
        dropped += first - low[castle] + high[castle] - last
        low[castle], high[castle] = first, last
    return dropped


@kernel
def _pack(
    rivals: Rivals,
    castle: int,
    low: Array,
    high: Array,
    unit: int,
    capacity: int,
    credit: Array,
    without: Array,
    along: Array,
) -> None:
    """The most credit for each capacity, given the most `without` this castle."""
    for spent in range(capacity + 1):
        along[spent] = without[spent]
    for level in range(low[castle] + 1, high[castle] + 1):
        cost = (rivals.steps[castle, level] - rivals.steps[castle, low[castle]]) // unit
        earned, richer = credit[castle, level], along[cost:]
        for spent in range(capacity + 1 - cost):
            richer[spent] = max(richer[spent], without[spent] + earned)
