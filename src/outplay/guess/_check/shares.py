"""Every guess's expected share of the prize, found again. All numbers are scaled to be whole."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations_with_replacement, islice
from math import comb, gcd
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Array, Floats, Ints
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.guess._check.rules import share

_COUNTED_CASES = 10**9
_PROFILES_PER_PIECE = 8192
_PAIRS, _TERMS, _TERMS_PER_PIECE = 10**6, 10**8, 400_000
_NEGLIGIBLE = 1e-19
_GAUSS = [((x + 1) / 2, w / 2) for x, w in zip(*np.polynomial.legendre.leggauss(3), strict=True)]


class Contest(NamedTuple):
    """Each of the `rivals` says one of the rising `values`, as often as `counts` has it."""

    factor: Fraction
    guesses: list[int]
    values: list[int]
    counts: list[int]
    rivals: int


def can_count(contest: Contest) -> bool:
    _, guesses, values, counts, rivals = contest
    if rivals > 62 or sum(counts) ** rivals * rivals >= 2**63:
        return False
    return comb(len(values) + rivals - 1, rivals) * (len(guesses) + rivals) <= _COUNTED_CASES


def by_counting(contest: Contest, search: Search) -> list[Fraction]:
    """Exactly, from every profile of rivals. Whole numbers decide what floats cannot."""
    factor, guesses, values, counts, rivals = contest
    scale, reach = factor.denominator * (rivals + 1), max(map(abs, (*guesses, *values)))
    largest = reach * (scale + factor.numerator * (rivals + 1))
    unit = 1 if largest < 2**53 else largest
    doubt = 0.0 if unit == 1 else 1e-13
    spots, pulls = (np.array([v * k / unit for v in values]) for k in (scale, factor.numerator))
    frequencies = np.array(counts)

    def tally(profiles: Ints, _: Deadline) -> Ints:
        draws, run = frequencies[profiles[0]], np.ones(profiles.shape[1], np.int64)
        for seat in range(1, rivals):
            run = np.where(profiles[seat] == profiles[seat - 1], run + 1, 1)
            draws = draws * (seat + 1) // run * frequencies[profiles[seat]]
        pull = pulls[profiles].sum(axis=0)
        said, ways = spots[profiles] - pull, np.zeros((len(guesses), rivals + 2), np.int64)
        for guess, row in zip(guesses, ways, strict=True):
            own_pull = guess * factor.numerator / unit
            own, others = abs(guess * scale / unit - own_pull - pull), abs(said - own_pull)
            lead = others.min(axis=0) - own
            row[1] = draws @ (lead > doubt)
            close = np.flatnonzero(abs(lead) <= doubt)
            winners = 1 + (others[:, close] == own[close]).sum(axis=0)
            for index, profile in enumerate(profiles[:, close].T.tolist() if doubt else ()):
                part = share(factor, guess, [values[place] for place in profile])
                winners[index] = part.denominator if part else 0
            np.add.at(row, winners, draws[close])
        return ways

    def pieces() -> Iterator[Ints]:
        profiles = combinations_with_replacement(range(len(values)), rivals)
        size = 1 + _PROFILES_PER_PIECE * 1000 // (1000 + len(guesses))
        while len(some := np.fromiter(chain.from_iterable(islice(profiles, size)), np.int64)):
            yield some.reshape(-1, rivals).T.copy()

    total, done = np.zeros((len(guesses), rivals + 2), np.int64), 0
    everything = comb(len(values) + rivals - 1, rivals)
    for profiles, ways in search.map(tally, pieces(), local=True):
        total, done = total + ways, done + profiles.shape[1]
        search.report(done=done / everything)
    if done < everything:
        raise UnfinishedError
    sums = (sum(Fraction(n, k) for k, n in enumerate(row) if k) for row in total.tolist())
    return [Fraction(part, sum(counts) ** rivals) for part in sums]


def _stretches(contest: Contest, guess: int, spacing: int) -> Iterator[tuple[int, ...]]:
    """The rivals' totals, in steps from the least, in stretches over which no duel changes.

    Each is its first total, the one after its last, the places of the values that beat or tie
    with the guess (from, up to), and those of the two that may tie, or -1.
    """
    factor, _, values, _, rivals = contest
    end = rivals * (values[-1] - values[0]) // spacing + 1
    below, start = sum(value < guess for value in values), 0
    same = below if guess in values else -1
    above = below + (same >= 0)
    for place, value in enumerate(values):  # Where is the target midway from this to the guess?
        middle = (guess + value) * (rivals + 1) * factor.denominator
        whole, rest = divmod(
            middle - 2 * factor.numerator * (guess + rivals * values[0]),
            2 * factor.numerator * spacing,
        )
        if start < (stop := min(whole + (rest > 0), end)):
            yield start, stop, min(place, below), max(place, above), same, -1
        if not rest and 0 <= whole < end:
            mirror = -1 if place == same else place
            yield whole, whole + 1, min(place, below), max(place + 1, above), same, mirror
        start = max(start, whole + 1)
    if start < end:
        yield start, end, below, len(values), same, -1


def _prize(losing: Array, tying: Array, players: int) -> Array:
    """The mean of (losing + u tying) to the power of the rivals, for u from 0 to 1."""
    prize = np.zeros(len(losing), complex)
    slight = players * abs(tying) <= 0.05 * abs(losing)
    a, b = losing[~slight], tying[~slight]
    prize[~slight] = ((a + b) ** players - a**players) / (players * b)
    a, b = losing[slight], tying[slight]
    for u, weight in _GAUSS if b.any() else [(0, 1)]:
        prize[slight] += weight * (a + u * b) ** (players - 1)
    return prize


def by_generating_functions(contest: Contest, search: Search) -> Floats:
    """In doubles. A power of one rival's generating function, less the values that win, has the
    share at each total as its coefficients; they are summed from its values at roots of unity."""
    _, guesses, values, counts, rivals = contest
    spacing = gcd(*(value - values[0] for value in values)) or 1
    period = rivals * (values[-1] - values[0]) // spacing + 1 | 1
    if len(values) * len(guesses) > _PAIRS or period * len(values) > _TERMS:
        raise UnfinishedError
    steps = np.array([(value - values[0]) // spacing for value in values])
    chances, floor = np.array([n / sum(counts) for n in counts]), _NEGLIGIBLE ** (1 / rivals)
    rows = [(g, *row) for g, x in enumerate(guesses) for row in _stretches(contest, x, spacing)]
    owner, start, stop, low, high, same, mirror = np.array(rows).T
    mass, alone = np.append(0, chances.cumsum()), np.append(chances, 0)
    live = 1 - mass[high] + mass[low] + alone[same] + alone[mirror] > floor
    owner, start, stop, low, high, same, mirror = np.array(rows)[live].T
    removed = (mass[high] - mass[low]).max(initial=0)

    def root(turns: Ints) -> Array:
        return np.exp(2j * np.pi * ((turns + period // 2) % period - period // 2) / period)

    def add_up(some: Ints, _: Deadline) -> Floats:
        terms = np.append(chances * root(some[:, None] * steps), np.zeros((len(some), 1)), 1)
        matter = abs(terms.sum(axis=1)) + removed > floor
        some, terms = some[matter], terms[matter]
        sums = np.append(np.zeros((len(some), 1)), terms.cumsum(axis=1), 1)
        losing = sums[:, -1:] - sums[:, high] + sums[:, low]
        tying = terms[:, same] + terms[:, mirror]
        at, row = np.nonzero(np.maximum(abs(losing), abs(losing + tying)) > floor)
        turn = some[at]
        ends = root(-turn * start[row]) - root(-turn * stop[row])
        both_signs = 2 * ends / np.where(turn, 1 - root(-turn), 1)
        prize = _prize(losing[at, row], tying[at, row], rivals + 1)
        parts = (prize * np.where(turn, both_signs, stop[row] - start[row])).real
        return np.bincount(owner[row], parts, len(guesses)) / period

    turns = np.arange(period // 2 + 1)
    size = 1 + _TERMS_PER_PIECE // (len(owner) + len(values))
    shares, done = np.zeros(len(guesses)), 0
    for some, part in search.map(
        add_up, np.split(turns, range(size, len(turns), size)), local=True
    ):
        shares, done = shares + part, done + len(some)
        search.report(done=done / len(turns))
    if done < len(turns):
        raise UnfinishedError
    return shares
