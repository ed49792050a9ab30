"""The bound on a box of deployments, in integers.

A box is a range of levels at each castle, and a score is in halves of a win. A match that the box
leaves undecided is bounded by a sum of one term for each castle, in either of two ways:

- on a key castle: it goes as it would with every other castle at its highest;
- in proportion: if `need` more points make the most of it, a castle that adds `gain` earns
  min(gain, need) / need of what is in doubt. A tie that falls one point short of a win has
  then earned at least half.

Both hold for every match, so the floats that choose between them cannot make a bound false. A
knapsack gives the most that the spare soldiers can collect. Credit is rounded up, and cost down.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Array
from outplay.core.bits import as_word
from outplay.core.jit import inlined_kernel, inner_kernel

CAPACITY = 128


class Game(NamedTuple):
    """Level `k` of a castle stands for the counts from `counts[castle, k]` to just below the next.

    A score over `bar` under `weights` is at least `goal` under the `scaled` weights. Points are
    counted in units of `grain` when a match is shared out, so that no product overflows.
    """

    soldiers: int
    worths: Array
    counts: Array
    theirs: Array
    weights: Array
    scaled: Array
    bar: int
    goal: int
    grain: int


class Room(NamedTuple):
    """Working space: five arrays over the opponents, one over levels, and the knapsack's two."""

    worst: Array
    best: Array
    shared: Array
    keyed: Array
    key: Array
    credit: Array
    forward: Array
    backward: Array


def room_for(game: Game) -> Room:
    castles, opponents = game.theirs.shape
    worst, best = np.zeros((2, opponents), game.worths.dtype)
    shared, keyed, key = np.zeros((3, opponents), np.float32)
    forward, backward = np.zeros((2, castles + 1, CAPACITY), np.int64)
    credit = np.zeros(game.counts.shape, np.int64)
    return Room(worst, best, shared, keyed, key, credit, forward, backward)


@inlined_kernel
def halves(margin: int) -> int:
    return (margin > 0) + (margin >= 0)


@inner_kernel
def score_at(game: Game, levels: Array, weights: Array, margins: Array) -> int:
    """Our score when we stand at `levels`. Fills in the `margins`."""
    for rival in range(len(margins)):
        margins[rival] = 0
    for castle in range(len(levels)):
        ours, theirs, worth = levels[castle], game.theirs[castle], game.worths[castle]
        for rival in range(len(margins)):
            ahead = worth if ours > theirs[rival] else 0
            margins[rival] += ahead - (worth if ours < theirs[rival] else 0)
    score = 0
    for rival in range(len(margins)):
        score += weights[rival] * halves(margins[rival])
    return score


@inner_kernel
def narrow(game: Game, low: Array, high: Array, spare: int, room: Room) -> int:
    """Drop levels at which nothing reaches the goal; return how many, or -1 if all are dropped.

    `room.best` must hold the margins at `high`.
    """
    goal = game.goal - score_at(game, low, game.scaled, room.worst)
    _guess(game, low, high, spare, room)
    goal -= _credit(game, low, high, room)
    castles, unit = len(low), spare // CAPACITY + 1
    budget, forward, backward = spare // unit, room.forward, room.backward
    for castle in range(castles):
        _add(game, castle, low, high, unit, budget, room, forward[castle], forward[castle + 1])
    if forward[castles, budget] < goal:
        return -1
    dropped = 0
    for castle in range(castles - 1, -1, -1):
        before, after = forward[castle], backward[castle + 1]
        _add(game, castle, low, high, unit, budget, room, after, backward[castle])
        counts, first, last = game.counts[castle], -1, -1
        for level in range(low[castle], high[castle] + 1):
            left = budget - (counts[level] - counts[low[castle]]) // unit
            for spent in range(left + 1):
                if before[spent] + room.credit[castle, level] + after[left - spent] >= goal:
                    first, last = level if first < 0 else first, level
                    break
        if last < 0:
            return -1
        dropped += first - low[castle] + high[castle] - last
        low[castle], high[castle] = first, last
    return dropped


@inner_kernel
def _credit(game: Game, low: Array, high: Array, room: Room) -> int:
    """Fill in what each level earns above the lowest; return what keys add at the lowest."""
    credit, added, grain = room.credit, 0, game.grain
    for castle in range(len(low)):
        for level in range(low[castle], high[castle] + 2):
            credit[castle, level] = 0
    for rival in range(len(room.best)):
        worst, best, weight = as_word(room.worst[rival]), room.best[rival], game.scaled[rival]
        doubt, need = halves(best) - halves(worst), (best > 0) - worst
        if doubt == 0:
            continue
        if halves(worst) + doubt * room.shared[rival] / need > room.keyed[rival]:
            castle = int(room.key[rival])
            level, worth = game.theirs[castle, rival], game.worths[castle]
            tied = best - worth * (low[castle] <= level < high[castle])
            lost = tied - worth * (low[castle] < level <= high[castle])
            added += weight * (halves(lost) - halves(worst))
            credit[castle, level] += weight * (halves(tied) - halves(lost))
            credit[castle, level + 1] += weight * (halves(best) - halves(tied))
            continue
        need = need if grain == 1 else -(-need // grain)
        rate = -(-doubt * weight // need)
        for castle in range(len(low)):
            level, worth = game.theirs[castle, rival], as_word(game.worths[castle])
            worth = worth if grain == 1 else -(-worth // grain)
            tying = min(worth * ((low[castle] < level) & (level <= high[castle])), need)
            beating = min(worth * ((low[castle] <= level) & (level < high[castle])), need - tying)
            credit[castle, level] += rate * tying
            credit[castle, level + 1] += rate * beating
    for castle in range(len(low)):
        for level in range(low[castle], high[castle]):
            credit[castle, level + 1] += credit[castle, level]
    return added


@inner_kernel
def _add(
    game: Game,
    castle: int,
    low: Array,
    high: Array,
    unit: int,
    budget: int,
    room: Room,
    old: Array,
    new: Array,
) -> None:
    """The most credit for each budget, when a castle joins those of the `old` table."""
    for spent in range(budget + 1):
        new[spent] = old[spent]
    for level in range(low[castle] + 1, high[castle] + 1):
        cost = (game.counts[castle, level] - game.counts[castle, low[castle]]) // unit
        earned, paid = room.credit[castle, level], new[cost:]
        for spent in range(budget + 1 - cost):
            paid[spent] = max(paid[spent], old[spent] + earned)


@inner_kernel
def _guess(game: Game, low: Array, high: Array, spare: int, room: Room) -> None:
    """What each way would give for a likely deployment: one that rarely affords a high level."""
    shared, keyed, key, worst, best = room.shared, room.keyed, room.key, room.worst, room.best
    zero, one, two, free = np.float32(0), np.float32(1), np.float32(2), 0
    for rival in range(len(key)):
        shared[rival], keyed[rival] = 0, 3
    for castle in range(len(low)):
        free += low[castle] < high[castle]
    for castle in range(len(low)):
        if low[castle] == high[castle]:
            continue
        width = game.counts[castle, high[castle]] - game.counts[castle, low[castle]]
        price = np.float32(free / (spare + 0.1) * width / (high[castle] - low[castle]))
        bottom, top = np.float32(low[castle]), np.float32(high[castle])
        theirs, worth = game.theirs[castle], np.float32(game.worths[castle])
        for rival in range(len(key)):
            level, most = np.float32(theirs[rival]), np.float32(best[rival])
            tie = worth if (bottom < level) & (level <= top) else zero
            beat = worth if (bottom <= level) & (level < top) else zero
            odds = one + price * max(level - bottom, zero)
            ties, beats = one / odds, one / (odds + price)
            need = min(max(most, zero), one) - np.float32(worst[rival])
            shared[rival] += (ties - beats) * min(tie, need) + beats * min(tie + beat, need)
            guess = (one - ties) * min(max(most - beat - tie + one, zero), two)
            guess += (ties - beats) * min(max(most - beat + one, zero), two)
            guess += beats * min(max(most + one, zero), two)
            key[rival] = np.float32(castle) if guess < keyed[rival] else key[rival]
            keyed[rival] = min(guess, keyed[rival])
