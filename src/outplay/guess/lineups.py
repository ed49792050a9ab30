"""A guess's share of the prize against a line-up of rivals: summed over every line-up, or
over sampled ones.

A guess wins unless its nearest rival above, or its nearest below, is nearer to the target.
So one pass along a sorted line-up serves all guesses. Whether two numbers are equal is
settled beforehand, exactly. Whether the target is midway between two is settled in floats:
they hold whole numbers, and so are exact, unless the board's `slack` says otherwise.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.jit import kernel


class Board(NamedTuple):
    """The crowd's different values and the guesses to try, both ascending, on one scale."""

    values: Floats
    guesses: Floats
    below: Ints  # For each guess, how many values are less.
    above: Ints  # For each guess, how many values are not greater.
    pull: float  # Twice the target is `pull / weight` times the total of all guesses.
    weight: float
    slack: float  # How far from zero rounding may move a tie's margin.


@kernel
def _judge(board: Board, picks: Ints, copies: Ints, size: int, sharers: Ints, close: Flags) -> None:
    """Fill in how many share the prize with each guess, itself included; 0 if it loses.

    The rivals say `values[picks[i]]`, `copies[i]` times, for i below `size`. `close` marks
    the guesses that are level with a different number, within the slack.
    """
    total = 0.0
    for i in range(size):
        total += board.values[picks[i]] * copies[i]
    place = 0
    for g in range(len(board.guesses)):
        while place < size and picks[place] < board.below[g]:
            place += 1
        guess = board.guesses[g]
        doubled = board.pull * (total + guess)
        upper, count = place, 1
        if place < size and picks[place] < board.above[g]:
            upper, count = place + 1, 1 + copies[place]
        lead_below = lead_above = np.inf
        if place > 0:
            lead_below = doubled - board.weight * (guess + board.values[picks[place - 1]])
        if upper < size:
            lead_above = board.weight * (guess + board.values[picks[upper]]) - doubled
        lead = min(lead_below, lead_above)
        close[g] = abs(lead) <= board.slack
        if close[g]:
            count += copies[place - 1] if lead_below < lead_above else copies[upper]
        sharers[g] = count if lead >= -board.slack else 0


@kernel
def sum_shares(board: Board, lineups: NDArray[np.int32], repeats: NDArray[np.int32]) -> Floats:
    """Each guess's sum of shares and sum of squared shares over the sampled line-ups.

    A line-up is a row of ascending places in `values`; each counts `repeats` times.
    """
    sums = np.zeros((2, len(board.guesses)))
    picks, copies = np.zeros(lineups.shape[1], np.int64), np.zeros(lineups.shape[1], np.int64)
    sharers, close = np.zeros(len(board.guesses), np.int64), np.zeros(len(board.guesses), np.bool_)
    for trial in range(len(lineups)):
        size, last, run = 0, -1, 0
        for i in range(lineups.shape[1]):
            if repeats[trial, i]:
                fresh = lineups[trial, i] != last
                last = lineups[trial, i]
                size += fresh
                run = run * (not fresh) + repeats[trial, i]
                picks[size - 1], copies[size - 1] = last, run
        _judge(board, picks, copies, size, sharers, close)
        for g in range(len(sharers)):
            if sharers[g]:
                sums[0, g] += 1 / sharers[g]
                sums[1, g] += (1 / sharers[g]) ** 2
    return sums


@kernel
def tally_lineups(
    board: Board, counts: Ints, lineup: Ints, stop: int, tally: Ints, doubts: Ints
) -> int:
    """Walk `lineup` on through the ascending line-ups, until its first place is `stop`.

    Adds to `tally[g, k]` the ordered draws in which guess g is one of k winners. A case too
    close for floats goes to a row of `doubts` as (g, draws, line-up). Returns the rows used,
    when the walk is over or `doubts` is nearly full.
    """
    rivals, guesses, used = len(lineup), len(board.guesses), 0
    picks, copies = np.zeros(rivals, np.int64), np.zeros(rivals, np.int64)
    sharers, close = np.zeros(guesses, np.int64), np.zeros(guesses, np.bool_)
    while lineup[0] < stop and used + guesses <= len(doubts):
        size, draws = 0, 1
        for i in range(rivals):
            if i == 0 or lineup[i] != lineup[i - 1]:
                picks[size], copies[size] = lineup[i], 0
                size += 1
            copies[size - 1] += 1
            draws = draws * counts[lineup[i]] * (i + 1) // copies[size - 1]
        _judge(board, picks, copies, size, sharers, close)
        for g in range(guesses):
            if close[g] and board.slack > 0:
                doubts[used, 0], doubts[used, 1] = g, draws
                for i in range(rivals):
                    doubts[used, 2 + i] = lineup[i]
                used += 1
            elif sharers[g]:
                tally[g, sharers[g]] += draws
        _advance(lineup, len(counts))
    return used


@kernel
def _advance(lineup: Ints, values: int) -> None:
    turning = len(lineup) - 1
    while turning > 0 and lineup[turning] == values - 1:
        turning -= 1
    following = lineup[turning] + 1
    for i in range(turning, len(lineup)):
        lineup[i] = following
