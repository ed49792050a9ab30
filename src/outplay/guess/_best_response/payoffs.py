"""Three ways to every guess's expected share: counting, a transform, and sampling.

The first two return None where the work would be too much, or when time runs out.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise, takewhile
from math import ceil, comb, gcd, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats, Ints
from outplay.core.search import Deadline, Search
from outplay.guess._best_response import fourier
from outplay.guess._best_response.crowd import Match
from outplay.guess._best_response.profiles import Scaled, sum_shares, tally_profiles

_COUNTING_WORK = 4 * 10**8
_COUNTING_PIECES = 128
_MOST_DOUBTS = 1 << 15
_TRANSFORM_PAIRS = 150_000
_TRANSFORM_WORK = 3 * 10**8
_TRANSFORM_PIECE = 4 * 10**6
_BATCH_WORK = 10**6
_FIRST_WORK = 2 * 10**7
_SAMPLING_WORK = 3 * 10**9
_DRAWS_PER_BINOMIAL = 8


class Curve(NamedTuple):
    method: str
    values: list[Fraction] | list[float]
    stderrs: list[float] | None = None
    trials: int | None = None


def _in_time(search: Search, cuts: list[int]) -> Iterator[tuple[int, int]]:
    """The pieces between `cuts`, for so long as time is left over for sampling instead."""
    allowed = search.within(0.8 * search.remaining)
    return takewhile(lambda _: not allowed.over, pairwise(cuts))


def counted(match: Match, search: Search) -> Curve | None:
    """Exact fractions, from every different profile of rivals."""
    crowd, rivals, size = match.crowd, match.players - 1, len(match.crowd.values)
    if rivals * log2(max(crowd.size, 2)) + log2(rivals) >= 62:
        return None
    if comb(size + rivals - 1, rivals) * (len(match.guesses) + rivals) > _COUNTING_WORK:
        return None
    cuts = sorted({size * piece // _COUNTING_PIECES for piece in range(_COUNTING_PIECES + 1)})
    tally, waiting = np.zeros((len(match.guesses), match.players + 1), np.int64), len(cuts) - 1
    work = partial(_count_piece, match.scaled, crowd.counts, rivals)
    for _, (part, doubts) in search.map(work, _in_time(search, cuts)):
        tally, waiting = tally + part, waiting - 1
        for guess, draws, *profile in doubts.tolist():
            tally[guess, _sharers(match, guess, profile)] += draws
        search.report(done=1 - waiting / len(cuts))
    if waiting:
        return None
    shares = (sum(Fraction(n, k) for k, n in enumerate(row) if k) for row in tally.tolist())
    return Curve("counted", [Fraction(share, crowd.size**rivals) for share in shares])


def _count_piece(
    scaled: Scaled, counts: Ints, rivals: int, firsts: tuple[int, int], _: Deadline
) -> tuple[Ints, Ints]:
    profile, found = np.full(rivals, firsts[0], np.int64), []
    tally = np.zeros((len(scaled.guesses), rivals + 2), np.int64)
    while profile[0] < firsts[1]:
        doubts = np.empty((_MOST_DOUBTS, rivals + 2), np.int64)
        found.append(doubts[: tally_profiles(scaled, counts, profile, firsts[1], tally, doubts)])
    return tally, np.concatenate(found)


def _sharers(match: Match, guess: int, profile: list[int]) -> int:
    """One case in whole numbers of any length: the winners, or 0 if the guess is not one."""
    said = [match.whole_guesses[guess], *(match.whole_values[place] for place in profile)]
    target, scale = match.factor.numerator * sum(said), match.factor.denominator * len(said)
    distances = [abs(number * scale - target) for number in said]
    return distances.count(distances[0]) if distances[0] == min(distances) else 0


def transformed(match: Match, search: Search) -> Curve | None:
    """Shares that are exact but for rounding, where the crowd's values lie on a coarse lattice."""
    crowd, players = match.crowd, match.players
    if len(crowd.values) * len(match.guesses) > _TRANSFORM_PAIRS or search.over:
        return None
    origin = match.whole_values[0]
    spacing = gcd(*(value - origin for value in match.whole_values)) or 1
    steps = [(value - origin) // spacing for value in match.whole_values]
    period, chances = fourier.period_of(steps, players), crowd.counts / crowd.size
    if period * len(steps) > _TRANSFORM_WORK // 10:
        return None
    guesses = [Fraction(guess, spacing) for guess in match.whole_guesses]
    windows = fourier.windows_of(steps, guesses, Fraction(origin, spacing), players, match.factor)
    windows = fourier.live_windows(windows, chances, players)
    frequencies, cost = period // 2 + 1, len(windows) + 10 * len(steps)
    if frequencies * cost > _TRANSFORM_WORK:
        return None
    cuts = [*range(0, frequencies, ceil(_TRANSFORM_PIECE / cost)), frequencies]
    lattice = fourier.Lattice(np.array(steps, np.int64), chances, windows, players, period)
    parts = dict(
        search.map(partial(_transform_piece, lattice, len(guesses)), _in_time(search, cuts))
    )
    if len(parts) < len(cuts) - 1:
        return None
    shares = np.sum([parts[piece] for piece in sorted(parts)], axis=0)
    return Curve("transform", (np.clip(shares.round(12), 0, 1) + 0.0).tolist())


def _transform_piece(
    lattice: fourier.Lattice, guesses: int, frequencies: tuple[int, int], _: Deadline
) -> Floats:
    shares = np.zeros(guesses)
    fourier.add_frequencies(lattice, *frequencies, shares)
    return shares


def sampled(match: Match, search: Search, seed: int, trials: int | None, tolerance: float) -> Curve:
    """Estimates from `trials` profiles, or from enough to bring every standard error under
    `tolerance` times the best share. Each batch has its own seed."""
    sampler = _Sampler.of(match, seed)
    cost = sampler.width + len(match.guesses)
    batch = max(_BATCH_WORK // cost, 2)
    goal = trials or max(_FIRST_WORK // cost, 1000)
    done = min(batch, goal)
    sums = sampler.draw((0, done), search)
    while True:
        batches = ((start, min(batch, goal - start)) for start in range(done, goal, batch))
        parts = {}
        for piece, part in search.map(sampler.draw, batches):
            parts[piece], done = part, done + piece[1]
            search.report(done=done / goal)
        sums = sum((parts[piece] for piece in sorted(parts)), sums)
        values = sums[0] / done
        stderrs = np.sqrt(np.maximum(sums[1] / done - values**2, 0) / (done - 1))
        excess = stderrs.max() / (tolerance * values.max()) if values.any() else np.inf
        if trials or excess <= 1 or search.over or done >= _SAMPLING_WORK // cost:
            return Curve("simulated", values.tolist(), stderrs.tolist(), done)
        goal = min(ceil(done * min(1.1 * excess**2, 8)), _SAMPLING_WORK // cost)


class _Sampler(NamedTuple):
    """Draws rivals one by one; or, when they far outnumber the values, each value's count."""

    scaled: Scaled
    counts: Ints
    entries: NDArray[np.int32] | None  # Each entry's place among the values.
    rivals: int
    seed: int

    @classmethod
    def of(cls, match: Match, seed: int) -> "_Sampler":
        counts, rivals = match.crowd.counts, match.players - 1
        singly = rivals < _DRAWS_PER_BINOMIAL * len(counts)
        entries = np.repeat(np.arange(len(counts), dtype=np.int32), counts) if singly else None
        return cls(match.scaled, counts, entries, rivals, seed)

    @property
    def width(self) -> int:
        return min(self.rivals, _DRAWS_PER_BINOMIAL * len(self.counts))

    def draw(self, batch: tuple[int, int], _: Deadline) -> Floats:
        start, trials = batch
        random = np.random.default_rng([self.seed, start])
        if self.entries is None:
            repeats = random.multinomial(self.rivals, self.counts / self.counts.sum(), trials)
            profiles = np.tile(np.arange(len(self.counts), dtype=np.int32), (trials, 1))
            return sum_shares(self.scaled, profiles, repeats.astype(np.int32))
        drawn = random.integers(len(self.entries), size=(trials, self.rivals), dtype=np.int32)
        profiles = self.entries.take(drawn)
        profiles.sort(axis=1)
        return sum_shares(self.scaled, profiles, np.ones_like(profiles))
