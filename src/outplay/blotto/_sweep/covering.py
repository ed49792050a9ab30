"""Covering codes: a few lists of counts, such that any list is at most a few soldiers below one.

Give each castle a multiplier. The code is the lists whose weighted sum is a multiple of a modulus.
If adding up to `slack` soldiers can give every remainder, every list lies below one of the code,
which holds one list in `modulus`: for five castles, 1 in 6, 19 and 38 for 1, 2 and 3 soldiers.
With much slack such a code reaches far past the largest counts, and a plain grid is smaller.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from outplay.core.arrays import Array

_SUMS_TRIED = 100_000
_GRID_FROM = 9


@dataclass(frozen=True)
class Code:
    """`raises[remainder]` is what to add to a list with that remainder, to reach the code."""

    multipliers: Array
    raises: Array

    @property
    def modulus(self) -> int:
        return len(self.raises)


@cache
def covering_code(castles: int, slack: int) -> Code:
    """The sparsest code that a seeded random search finds."""
    choices = np.array(list(combinations_with_replacement(range(castles + 1), slack)), np.int64)
    raises = (choices[:, :, None] == np.arange(1, castles + 1)).sum(axis=1)
    raises = raises[np.argsort(raises.sum(axis=1), kind="stable")]
    random, trials = np.random.default_rng(0), 1 + min(_SUMS_TRIED // len(raises), 3000)
    best, modulus, failures = Code(np.zeros(castles, np.int64), raises[:1]), 1, 0
    while failures < 3 and modulus < len(raises):
        modulus += 1 + modulus // 20
        multipliers = random.integers(modulus, size=(trials, castles))
        remainders = -(multipliers @ raises.T) % modulus
        reached = np.zeros((trials, modulus), np.bool_)
        np.put_along_axis(reached, remainders, True, axis=1)
        failures += 1
        for trial in np.flatnonzero(reached.all(axis=1))[:1]:
            least = np.unique(remainders[trial], return_index=True)[1]
            best, failures = Code(multipliers[trial], raises[least]), 0
    return best


def _grid(sizes: Array, slack: int) -> tuple[int, tuple[int, ...]]:
    """The fewest lists in a grid, and its step at each castle: a step of n lends n - 1 soldiers."""
    best: list[tuple[int, tuple[int, ...]]] = [(1, ())] * (slack + 1)
    for size in sizes.tolist():
        best = [
            min(
                (lists * math.ceil(size / (lent + 1)), (*steps, lent + 1))
                for lent, (lists, steps) in enumerate(reversed(best[: allowed + 1]))
            )
            for allowed in range(slack + 1)
        ]
    return best[slack]


def cover_size(sizes: Array, slack: int) -> float:
    """About how many lists `covers` gives."""
    if slack >= _GRID_FROM:
        return _grid(sizes, slack)[0]
    overhang = 0.9 * slack**0.8  # The code reaches past the largest counts.
    return float(np.prod(sizes + overhang) / covering_code(len(sizes), slack).modulus)


def covers(sizes: Array, slack: int) -> tuple[Array, Array]:
    """For all lists of counts below `sizes`: lists of the code, and which of them covers each."""
    counts, wider = np.indices(tuple(sizes), sparse=True), tuple(sizes + slack)
    if slack >= _GRID_FROM:
        steps = zip(counts, _grid(sizes, slack)[1], strict=True)
        places = np.ravel_multi_index([each // by * by + by - 1 for each, by in steps], wider)
    else:
        code = covering_code(len(sizes), slack)
        sums = sum(each * by for each, by in zip(counts, code.multipliers, strict=True))
        raises = np.ravel_multi_index(tuple(code.raises.T), wider)
        places = np.ravel_multi_index(counts, wider) + raises[sums % code.modulus]
    used, which = np.unique(places, return_inverse=True)
    return np.column_stack(np.unravel_index(used, wider)), which.ravel()
