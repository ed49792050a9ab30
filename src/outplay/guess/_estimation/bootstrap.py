"""Resampling of guesses, and the intervals that come of it."""

from typing import TypeAlias

import numpy as np

from outplay.core.arrays import Floats
from outplay.guess._estimation.bins import Bins

Interval: TypeAlias = tuple[float | None, float | None]

CONFIDENCE = 0.95

_MOST_CELLS = 4096


def resample(
    guesses: Floats, bins: Bins, draws: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The bin counts and the mean of each of `draws` resamples.

    Past 4,096 different guesses, neighbours within a bin are drawn together, at their mean.
    """
    values, counts = np.unique(guesses, return_counts=True)
    places, stride = bins.place(values), -(-len(values) // _MOST_CELLS)
    starts = np.union1d(np.arange(0, len(values), stride), np.flatnonzero(np.diff(places)) + 1)
    sizes = np.add.reduceat(counts, starts)
    centres = np.add.reduceat(values * counts, starts) / sizes
    used, bin_starts = np.unique(places[starts], return_index=True)
    binned, means = np.zeros((draws, len(bins.centres))), np.empty(draws)
    for draw in range(draws):
        drawn = random.multinomial(len(guesses), sizes / len(guesses))
        binned[draw, used] = np.add.reduceat(drawn, bin_starts)
        means[draw] = drawn @ centres / len(guesses)
    return binned, means


def interval(estimates: Floats, entries: int) -> Interval:
    """The 95% percentile interval, widened for a small sample as a t interval is (Hesterberg
    2015). An end is None where it is infinite, or where there is nothing to go by."""
    from scipy.special import ndtr, stdtrit

    known = np.sort(estimates[~np.isnan(estimates)])
    if entries < 2 or not len(known):
        return None, None
    tail = ndtr(np.sqrt(entries / (entries - 1)) * stdtrit(entries - 1, (1 - CONFIDENCE) / 2))
    skipped = max(int(tail * (len(known) + 1)) - 1, 0)
    least, most = (float(end) if np.isfinite(end) else None for end in known[[skipped, ~skipped]])
    return least, most
