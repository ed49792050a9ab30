"""Simulated annealing for a good reply: soldiers move between two castles at a time."""

from dataclasses import dataclass
from math import exp

import numpy as np

from outplay.blotto._best_response.knapsack_bound import fill_margins, tally
from outplay.blotto._best_response.rivals import Rivals
from outplay.blotto._model.rules import Deployment, apportion
from outplay.core.arrays import Array
from outplay.core.jit import kernel
from outplay.core.search import Deadline, Search

_COOLING = 10.0
_MOVES_PER_LEVEL = 30
_WORK_PER_WALK = 10**8
_WORK_PER_PIECE = 10**8


@dataclass(frozen=True)
class Walks:
    """One walk from each of `starts`. `temperature` is the first, in points of score."""

    rivals: Rivals
    starts: Array
    seeds: Array
    moves: int
    temperature: float


def anneal(
    search: Search,
    rivals: Rivals,
    walks: int,
    random: np.random.Generator,
    *,
    temperature: float = 0.02,
    effort: float = 1.0,
) -> dict[Deployment, int]:
    """The best deployment of each walk, with its score. Walks start from opponents' entries.

    `temperature` is the share of the highest score that a walk readily gives up at first.
    """
    castles, opponents = rivals.levels.shape
    levels = int((rivals.steps <= rivals.soldiers).sum())
    moves = 1 + int(effort * min(_MOVES_PER_LEVEL * levels, 50_000, _WORK_PER_WALK // opponents))
    copied = random.choice(opponents, walks, p=rivals.weights / rivals.weights.sum())
    shapes = rivals.steps[np.arange(castles), rivals.levels[:, copied].T]
    starts = np.array([apportion(rivals.soldiers, shape) for shape in shapes.tolist()])
    seeds = random.integers(1, 2**31 - 1, walks)
    size = 1 + _WORK_PER_PIECE // (moves * (opponents + 300))
    first_temperature = temperature * 2 * float(rivals.weights.sum())
    pieces = [
        Walks(
            rivals,
            starts[first : first + size],
            seeds[first : first + size],
            moves,
            first_temperature,
        )
        for first in range(0, walks, size)
    ]
    found: dict[Deployment, int] = {}
    for _, ends in search.map(_walk_all, pieces, local=True):
        found |= ends
    return found


def best_first(scores: dict[Deployment, int], most: int) -> dict[Deployment, int]:
    """The `most` best, in an order that does not depend on the order given."""
    return dict(sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))[:most])


def score_of(rivals: Rivals, deployment: Deployment) -> int:
    pairs = zip(rivals.steps, deployment, strict=True)
    levels = np.array([steps.searchsorted(count, "right") - 1 for steps, count in pairs])
    margins = np.empty_like(rivals.levels[0])
    fill_margins(rivals, levels, margins)
    return tally(margins, rivals.weights)


def _walk_all(walks: Walks, deadline: Deadline) -> dict[Deployment, int]:
    rivals, found = walks.rivals, {}
    for start, seed in zip(walks.starts, walks.seeds.tolist(), strict=True):
        if deadline.over:
            break
        margins, trial = np.empty((2, len(rivals.weights)), rivals.levels.dtype)
        counts, best, levels = start.copy(), start.copy(), np.zeros_like(start)
        score = _walk(
            rivals, counts, best, levels, margins, trial, seed, walks.moves, walks.temperature
        )
        found[tuple(best.tolist())] = score
    return found


@kernel(inline="always")
def _next(state: int) -> int:
    """Park and Miller's generator, whose numbers lie below 2 ** 31."""
    return state * 48271 % 2147483647


@kernel
def _level_of(steps: Array, count: int, near: int) -> int:
    while steps[near] > count:
        near -= 1
    while steps[near + 1] <= count:
        near += 1
    return near


@kernel
def _shift(rivals: Rivals, castle: int, old: int, new: int, margins: Array, moved: Array) -> None:
    """Write to `moved` the margins after the castle's level goes from `old` to `new`."""
    theirs, narrow = rivals.levels[castle], margins.dtype.type
    lower, upper = narrow(min(old, new)), narrow(max(old, new))
    gain = narrow(rivals.worths[castle] * ((new > old) - (new < old)))
    for rival in range(len(margins)):
        reached = gain if (lower < theirs[rival]) & (theirs[rival] <= upper) else 0
        passed = gain if (lower <= theirs[rival]) & (theirs[rival] < upper) else 0
        moved[rival] = margins[rival] + reached + passed


@kernel
def _walk(
    rivals: Rivals,
    counts: Array,
    best: Array,
    levels: Array,
    margins: Array,
    trial: Array,
    state: int,
    moves: int,
    temperature: float,
) -> int:
    """Anneal from `counts`; leave the best deployment met in `best`, and return its score."""
    castles, steps = len(counts), rivals.steps
    for castle in range(castles):
        levels[castle] = _level_of(steps[castle], counts[castle], levels[castle])
    fill_margins(rivals, levels, margins)
    score = record = tally(margins, rivals.weights)
    halfway, cooling = margins.copy(), _COOLING ** (-1 / moves)
    for _ in range(moves if castles > 1 else 0):
        temperature *= cooling
        state = _next(state)
        giver = state % castles
        taker = (giver + 1 + state // castles % (castles - 1)) % castles
        state = _next(state)
        moved = _amount(steps[giver], levels[giver], counts[giver], counts[taker], state)
        if moved == 0:
            continue
        given = _level_of(steps[giver], counts[giver] - moved, levels[giver])
        taken = _level_of(steps[taker], counts[taker] + moved, levels[taker])
        _shift(rivals, giver, levels[giver], given, margins, halfway)
        _shift(rivals, taker, levels[taker], taken, halfway, trial)
        offer, state = tally(trial, rivals.weights), _next(state)
        if offer >= score or state < 2**31 * exp((offer - score) / temperature):
            margins, trial, score = trial, margins, offer
            levels[giver], levels[taker] = given, taken
            counts[giver] -= moved
            counts[taker] += moved
            if score > record:
                record = score
                for castle in range(castles):
                    best[castle] = counts[castle]
    return record


@kernel(inline="always")
def _amount(steps: Array, level: int, count: int, other: int, draw: int) -> int:
    """Soldiers to give up: mostly down to a step nearby, at times to any step, or to swap."""
    kind, draw = draw % 8, draw // 8
    if kind == 0:
        return count - other
    top = level - (steps[level] == count)
    if top < 0:
        return 0
    reach = top + 1 if kind <= 2 else min(top + 1, 2 + steps.size // 64)
    return int(count - steps[top - draw % reach])
