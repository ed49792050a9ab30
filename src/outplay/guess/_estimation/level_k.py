"""Maximum likelihood for free shares of levels 0 to K and of the equilibrium.

Level 0 is uniform; the others miss their guess by normal errors of one size, the noise. At a
given noise the likelihood is concave in the shares, and EM, sped up by squared extrapolation
(Varadhan and Roland 2008), climbs it. The noise moves along a fine ladder, starting from every
peak of a coarse scan.
"""

from dataclasses import dataclass
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import kernel
from outplay.guess._estimation.bins import Bins
from outplay.guess._model.rules import Rules

_RUNGS = 513
_SCAN = 16
_RIVAL_PEAKS = 15.0  # A peak of the scan this far below the best is not worth a climb.
_GAP = 1e-4  # The most log-likelihood that a climb may leave.
_MOST_CYCLES = 300


class Profile(NamedTuple):
    """Some rungs, with the likeliest shares at each and their log-likelihood. The last is best."""

    rungs: Ints
    shares: Floats
    heights: Floats


@dataclass(frozen=True)
class LevelK:
    """The model on a set of bins. `table[rung, level]` holds the chances of the bins."""

    guesses: Floats
    noises: Floats
    table: Floats

    @classmethod
    def on(cls, bins: Bins, rules: Rules, levels: int) -> "LevelK":
        said = [rules.level_guess(level) for level in range(levels + 1)]
        said = [guess for guess in said if guess != rules.limit] + [rules.limit]
        guesses, noises = np.array(said, np.float64), np.geomspace(*bins.noises, _RUNGS)
        table = np.empty((_RUNGS, len(guesses), len(bins.centres)))
        table[:, 0], ones = bins.uniform, np.ones((_RUNGS, 1))
        for level in range(1, len(guesses)):
            table[:, level] = bins.mixture(ones, guesses[level] * ones, noises)
        return cls(guesses, noises, table)

    def profile(self, counts: Floats) -> Profile:
        rungs = list(range(0, _RUNGS, _SCAN))
        shares = list(np.full((len(rungs), len(self.guesses)), 1 / len(self.guesses)))
        heights = [
            maximise_shares(self.table[rung], counts, shares[i], _GAP)
            for i, rung in enumerate(rungs)
        ]
        worthy, climbs = max(heights) - _RIVAL_PEAKS, []
        for i, rung in enumerate(rungs):
            is_peak = heights[i] >= max([worthy, *heights[max(i - 1, 0) : i + 2]])
            if is_peak and (i == 0 or heights[i] > heights[i - 1]):
                climbed = shares[i].copy()
                climbs.append((*maximise_noise(self.table, counts, rung, climbed, _GAP), climbed))
        height, rung, best = max(climbs, key=lambda found: found[0])
        return Profile(*map(np.array, ([*rungs, rung], [*shares, best], [*heights, height])))


@kernel
def maximise_noise(
    table: Floats, counts: Floats, rung: int, shares: Floats, gap: float
) -> tuple[float, int]:
    """Move along the noises while the likelihood rises. Returns its height and the rung."""
    height, stride = maximise_shares(table[rung], counts, shares, gap), _SCAN // 2
    trial, way = shares.copy(), 1
    while stride:
        moved = False
        for _ in range(2):
            while 0 <= rung + way * stride < len(table):
                for level in range(len(shares)):
                    trial[level] = shares[level]
                reached = maximise_shares(table[rung + way * stride], counts, trial, gap)
                if reached <= height:
                    break
                height, rung, moved = reached, rung + way * stride, True
                for level in range(len(shares)):
                    shares[level] = trial[level]
            if moved:
                break
            way = -way
        stride //= 2
    return height, rung


@kernel
def maximise_shares(chances: Floats, counts: Floats, shares: Floats, gap: float) -> float:
    """Move `shares` to within `gap` of the likeliest at one noise. Returns the log-likelihood."""
    levels = len(shares)
    once, twice, mixed = np.zeros(levels), np.zeros(levels), np.zeros(len(counts))
    for level in range(levels):  # EM cannot revive a share of nothing.
        shares[level] = 0.999 * shares[level] + 0.001 / levels
    for _ in range(_MOST_CYCLES):
        if _em_step(chances, counts, shares, once, mixed) < gap:
            break
        _em_step(chances, counts, once, twice, mixed)
        _extrapolate(shares, once, twice)
        if _log_likelihood(chances, counts, shares, mixed) < _log_likelihood(
            chances, counts, twice, mixed
        ):
            _em_step(chances, counts, twice, shares, mixed)
    return _log_likelihood(chances, counts, shares, mixed)


@kernel
def _mix(chances: Floats, shares: Floats, mixed: Floats) -> None:
    for b in range(len(mixed)):
        mixed[b] = 1e-300
    for level in range(len(shares)):
        for b in range(len(mixed)):
            mixed[b] += shares[level] * chances[level, b]


@kernel
def _log_likelihood(chances: Floats, counts: Floats, shares: Floats, mixed: Floats) -> float:
    _mix(chances, shares, mixed)
    height = 0.0
    for b in range(len(counts)):
        if counts[b]:
            height += counts[b] * log(mixed[b])
    return height


@kernel(fastmath={"reassoc"})
def _em_step(chances: Floats, counts: Floats, shares: Floats, new: Floats, mixed: Floats) -> float:
    """One step of EM. Returns a bound, by concavity, on what `shares` fall short of the top."""
    _mix(chances, shares, mixed)
    entries = steepest = 0.0
    for b in range(len(counts)):
        entries += counts[b]
        mixed[b] = counts[b] / mixed[b]
    for level in range(len(shares)):
        slope = 0.0
        for b in range(len(counts)):
            slope += mixed[b] * chances[level, b]
        new[level] = shares[level] * slope / entries
        steepest = max(steepest, slope)
    return steepest - entries


@kernel
def _extrapolate(shares: Floats, once: Floats, twice: Floats) -> None:
    """Extrapolate `shares` along the curve through two steps of EM, keeping all positive."""
    speed = bend = total = 0.0
    for level in range(len(shares)):
        speed += (once[level] - shares[level]) ** 2
        bend += (twice[level] - 2 * once[level] + shares[level]) ** 2
    reach = max(sqrt(speed / (bend + 1e-300)), 1.0)
    for level in range(len(shares)):
        step, turn = once[level] - shares[level], twice[level] - 2 * once[level] + shares[level]
        shares[level] = max(shares[level] + 2 * reach * step + reach**2 * turn, twice[level] / 10)
        total += shares[level]
    for level in range(len(shares)):
        shares[level] /= total
