"""Guesses sorted into about a hundred bins, and the chance that a noisy level hits each.

Likelihoods are of these counts. That keeps them bounded however many players say exactly 33,
and makes a fit's cost the same for any number of entries.
"""

from dataclasses import dataclass
from math import erfc, exp

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats
from outplay.core.jit import kernel
from outplay.guess._model.rules import Rules

_MOST_WHOLE_BINS = 200
_LEAST_CELLS_EXPECTED = 5.0
_REACH = 8.5  # Standard deviations beyond which a normal tail is lost in rounding.


@dataclass(frozen=True)
class Bins:
    """Bins centred on `centres`. Whole guesses get a full bin each, at the ends too."""

    centres: Floats
    edges: Floats

    @classmethod
    def of(cls, guesses: Floats, rules: Rules) -> "Bins":
        low, high = float(rules.low), float(rules.high)
        whole_ends = rules.low.denominator == rules.high.denominator == 1
        if whole_ends and rules.span <= _MOST_WHOLE_BINS and (guesses % 1 == 0).all():
            return cls(np.arange(low, high + 1), np.arange(low - 0.5, high + 1))
        centres = np.linspace(low, high, 101)
        return cls(centres, np.concatenate([[low], (centres[1:] + centres[:-1]) / 2, [high]]))

    @property
    def uniform(self) -> Floats:
        """Where level 0 falls."""
        return np.asarray(np.diff(self.edges) / (self.edges[-1] - self.edges[0]))

    @property
    def noises(self) -> tuple[float, float]:
        """The least and the most noise that a fit may choose."""
        span = float(self.centres[-1] - self.centres[0])
        return 0.25 * span / (len(self.centres) - 1), 0.4 * span

    def place(self, guesses: Floats) -> NDArray[np.intp]:
        return np.searchsorted(self.edges[1:-1], guesses, side="right")

    def count(self, guesses: Floats) -> Floats:
        return np.bincount(self.place(guesses), minlength=len(self.centres)).astype(np.float64)

    def mixture(self, shares: Floats, guesses: Floats, noises: Floats) -> Floats:
        """For each row of levels, with their shares and guesses, the chance of each bin."""
        arrays = (np.array(array, np.float64, order="C") for array in (shares, guesses, noises))
        return mixture_chances(self.edges, *arrays)


@kernel
def mixture_chances(edges: Floats, shares: Floats, guesses: Floats, noises: Floats) -> Floats:
    """Mix normal errors about each level's guess. Those that leave the range stop at its end."""
    chances = np.zeros((len(shares), len(edges) - 1))
    for row in range(len(shares)):
        for level in range(shares.shape[1]):
            if shares[row, level] < 1e-12:
                continue
            before = 0.0
            for b in range(len(edges) - 2):
                z = (edges[b + 1] - guesses[row, level]) / noises[row]
                below = 0.5 * erfc(-z * 0.5**0.5) if abs(z) < _REACH else 1.0 * (z > 0)
                chances[row, b] += shares[row, level] * (below - before)
                before = below
            chances[row, -1] += shares[row, level] * (1 - before)
    return chances


def goodness(counts: Floats, chances: Floats, parameters: int) -> tuple[float, float]:
    """A p-value, and the widest gap between the entries' and the model's share below an edge.

    Pearson's test pools neighbouring bins until each pool expects five entries, and so needs
    some dozens. The Dvoretzky-Kiefer-Wolfowitz bound on the gap is cautious, but needs few.
    """
    from scipy.special import chdtrc

    expected = counts.sum() * chances
    gap = float(np.abs(np.cumsum(counts - expected)).max() / counts.sum())
    by_gap = min(2 * exp(-2 * counts.sum() * gap**2), 1.0)
    starts, waiting = [0], 0.0
    for place, entries in enumerate(expected):
        waiting += entries
        if waiting >= _LEAST_CELLS_EXPECTED:
            starts.append(place + 1)
            waiting = 0.0
    starts.pop()  # What is left over joins the last pool.
    freedom = len(starts) - 1 - parameters
    if freedom < 1:
        return by_gap, gap
    found, due = np.add.reduceat(counts, starts), np.add.reduceat(expected, starts)
    return min(float(chdtrc(freedom, ((found - due) ** 2 / due).sum())), by_gap), gap
