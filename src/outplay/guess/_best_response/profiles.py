"""A guess's share of the prize against a profile of rivals: summed over every profile, or
over sampled ones.

A guess wins unless its nearest rival above, or its nearest below, is nearer to the target.
So one pass along a sorted profile serves all guesses. Whether two numbers are equal is
settled beforehand, exactly. Whether the target is midway between two is settled in floats:
they hold whole numbers, and so are exact, unless the scaled's `slack` says otherwise.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.jit import kernel


class Scaled(NamedTuple):
    """The crowd's different values and the guesses to try, both ascending, on one scale."""

    values: Floats
    guesses: Floats
    below: Ints  # For each guess, how many values are less.
    above: Ints  # For each guess, how many values are not greater.
    pull: float  # Twice the target is `pull / weight` times the total of all guesses.
    weight: float
    slack: float  # How far from zero rounding may move a tie's margin.


@kernel
def _judge(
    scaled: Scaled, picks: Ints, copies: Ints, size: int, sharers: Ints, close: Flags
) -> None:
    """Fill in how many share the prize with each guess, itself included; 0 if it loses.

    The rivals say `values[picks[i]]`, `copies[i]` times, for i below `size`. `close` marks
    the guesses that are level with a different number, within the slack.
    """
    total = 0.0
    for i in range(size):
        total += scaled.values[picks[i]] * copies[i]
    place = 0
    for g in range(len(scaled.guesses)):
        while place < size and picks[place] < scaled.below[g]:
            place += 1
        guess = scaled.guesses[g]
        doubled = scaled.pull * (total + guess)
        upper, count = place, 1
        if place < size and picks[place] < scaled.above[g]:
            upper, count = place + 1, 1 + copies[place]
        lead_below = lead_above = np.inf
        if place > 0:
            lead_below = doubled - scaled.weight * (guess + scaled.values[picks[place - 1]])
        if upper < size:
            lead_above = scaled.weight * (guess + scaled.values[picks[upper]]) - doubled
        lead = min(lead_below, lead_above)
        close[g] = abs(lead) <= scaled.slack
        if close[g]:
            count += copies[place - 1] if lead_below < lead_above else copies[upper]
        sharers[g] = count if lead >= -scaled.slack else 0


@kernel
def sum_shares(scaled: Scaled, profiles: NDArray[np.int32], repeats: NDArray[np.int32]) -> Floats:
    """Each guess's sum of shares and sum of squared shares over the sampled profiles.

    A profile is a row of ascending places in `values`; each counts `repeats` times.
    """
    sums = np.zeros((2, len(scaled.guesses)))
    picks, copies = np.zeros(profiles.shape[1], np.int64), np.zeros(profiles.shape[1], np.int64)
    sharers, close = (
        np.zeros(len(scaled.guesses), np.int64),
        np.zeros(len(scaled.guesses), np.bool_),
    )
    for trial in range(len(profiles)):
        size, last, run = 0, -1, 0
        for i in range(profiles.shape[1]):
            if repeats[trial, i]:
                fresh = profiles[trial, i] != last
                last = profiles[trial, i]
                size += fresh
                run = run * (not fresh) + repeats[trial, i]
                picks[size - 1], copies[size - 1] = last, run
        _judge(scaled, picks, copies, size, sharers, close)
        for g in range(len(sharers)):
            if sharers[g]:
                sums[0, g] += 1 / sharers[g]
                sums[1, g] += (1 / sharers[g]) ** 2
    return sums


@kernel
def tally_profiles(
    scaled: Scaled, counts: Ints, profile: Ints, stop: int, tally: Ints, doubts: Ints
) -> int:
    """Walk `profile` on through the ascending profiles, until its first place is `stop`.

    Adds to `tally[g, k]` the ordered draws in which guess g is one of k winners. A case too
    close for floats goes to a row of `doubts` as (g, draws, profile). Returns the rows used,
    when the walk is over or `doubts` is nearly full.
    """
    rivals, guesses, used = len(profile), len(scaled.guesses), 0
    picks, copies = np.zeros(rivals, np.int64), np.zeros(rivals, np.int64)
    sharers, close = np.zeros(guesses, np.int64), np.zeros(guesses, np.bool_)
    while profile[0] < stop and used + guesses <= len(doubts):
        size, draws = 0, 1
        for i in range(rivals):
            if i == 0 or profile[i] != profile[i - 1]:
                picks[size], copies[size] = profile[i], 0
                size += 1
            copies[size - 1] += 1
            draws = draws * counts[profile[i]] * (i + 1) // copies[size - 1]
        _judge(scaled, picks, copies, size, sharers, close)
        for g in range(guesses):
            if close[g] and scaled.slack > 0:
                doubts[used, 0], doubts[used, 1] = g, draws
                for i in range(rivals):
                    doubts[used, 2 + i] = profile[i]
                used += 1
            elif sharers[g]:
                tally[g, sharers[g]] += draws
        _advance(profile, len(counts))
    return used


@kernel
def _advance(profile: Ints, values: int) -> None:
    turning = len(profile) - 1
    while turning > 0 and profile[turning] == values - 1:
        turning -= 1
    following = profile[turning] + 1
    for i in range(turning, len(profile)):
        profile[i] = following
