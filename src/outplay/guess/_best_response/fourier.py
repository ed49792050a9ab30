"""Expected shares against many rivals whose values lie on a lattice, with no sampling.

Fix a guess. The rivals' total fixes the target, and with it the values that would beat the
guess and the one that would tie from the other side. These change only at a few totals, so
the totals fall into windows. Let A(z) and B(z) generate one rival's draw among the values
that lose and that tie. The share is then the sum, over the window, of the coefficients of

    sum over k of C(n - 1, k) A^(n-1-k) B^k / (k + 1)  =  ((A + B)^n - A^n) / (n B),

for n players. A discrete Fourier transform reads those coefficients, and skips frequencies
at which the power has died away. Rounding errors stay near 1e-16 times the players.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import cos, pi, sin
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import kernel

NEGLIGIBLE = 1e-17
GUESS, SAME, MIRROR, BEATS_FROM, BEATS_TO, FIRST_TOTAL, LAST_TOTAL = range(7)
"""The columns of a window. SAME and MIRROR are the places of values that tie, or -1."""


class Lattice(NamedTuple):
    steps: Ints  # Each value's distance from the lowest, in lattice units.
    chances: Floats
    windows: Ints
    players: int
    period: int


def windows_of(
    steps: Sequence[int], guesses: Sequence[Fraction], origin: Fraction, players: int, p: Fraction
) -> Ints:
    """Every guess's windows. All is in lattice units; value j is `origin + steps[j]`."""
    rows = [
        (g, *window)
        for g, guess in enumerate(guesses)
        for window in _windows(steps, guess, origin, players, p)
    ]
    return np.array(rows, np.int64)


def _windows(
    steps: Sequence[int], guess: Fraction, origin: Fraction, players: int, factor: Fraction
) -> Iterator[tuple[int, ...]]:
    below, above = bisect_left(steps, guess - origin), bisect_right(steps, guess - origin)
    same = below if below < above else -1
    # The target is midway between the guess and value j at the total (base + slope * j) / unit.
    rise = players / (2 * factor)
    start = rise * (guess + origin) - guess - (players - 1) * origin
    unit = rise.denominator * start.denominator
    base, slope = int(start * unit), int(rise * unit)
    first, most = 0, (players - 1) * steps[-1]
    for place, step in enumerate(steps):
        total, rest = divmod(base + slope * step, unit)
        last = min(total if rest else total - 1, most)
        if first <= last:
            yield same, -1, *_beating(place, below, above), first, last
        if not rest and 0 <= total <= most:
            beating = _beating(place + (place < below), below, above)
            yield same, -1 if place == same else place, *beating, total, total
        first = max(first, total + 1)
    if first <= most:
        yield same, -1, *_beating(len(steps), below, above), first, most


def _beating(cut: int, below: int, above: int) -> tuple[int, int]:
    """The places of the values between the guess and its mirror image, which is at `cut`."""
    return (cut, below) if cut < below else (above, max(cut, above))


def live_windows(windows: Ints, chances: Floats, players: int) -> Ints:
    """`windows` without those in which some rival almost surely beats the guess."""
    before = np.concatenate([[0], np.cumsum(chances)])
    unbeaten = 1 - (before[windows[:, BEATS_TO]] - before[windows[:, BEATS_FROM]])
    live: Ints = windows[np.abs(unbeaten) ** (players - 1) > NEGLIGIBLE]
    return live


def period_of(steps: Sequence[int], players: int) -> int:
    """An odd length that holds every total."""
    return ((players - 1) * steps[-1] + 1) | 1


@kernel
def add_frequencies(lattice: Lattice, first: int, stop: int, shares: Floats) -> None:
    """Add to `shares` the terms of the frequencies from `first` up to `stop`, and of their
    mirror images."""
    steps, chances, windows, players, period = lattice
    floor = NEGLIGIBLE ** (2 / (players - 1))
    terms = np.zeros(len(steps) + 1, np.complex128)  # The last stays 0, for the place -1.
    before = np.zeros(len(steps) + 1, np.complex128)
    for frequency in range(first, stop):
        for j in range(len(steps)):
            terms[j] = chances[j] * _root(frequency * steps[j], period)
            before[j + 1] = before[j] + terms[j]
        spread = 1 - _root(-frequency, period)
        for w in range(len(windows)):
            unbeating = before[-1] - before[windows[w, BEATS_TO]] + before[windows[w, BEATS_FROM]]
            losing = unbeating - terms[windows[w, SAME]] - terms[windows[w, MIRROR]]
            if max(_norm(unbeating), _norm(losing)) < floor:
                continue
            power = _mean_power(unbeating, losing, players)
            begin, end = windows[w, FIRST_TOTAL], windows[w, LAST_TOTAL] + 1
            if frequency == 0:
                term = power.real * (end - begin)
            else:
                edges = _root(-frequency * begin, period) - _root(-frequency * end, period)
                term = 2 * (power * edges * spread.conjugate()).real / _norm(spread)
            shares[windows[w, GUESS]] += term / period


@kernel
def _root(turns: int, period: int) -> complex:
    angle = 2 * pi * ((turns + period // 2) % period - period // 2) / period
    return complex(cos(angle), sin(angle))


@kernel
def _norm(z: complex) -> float:
    return z.real * z.real + z.imag * z.imag


@kernel
def _mean_power(c: complex, a: complex, n: int) -> complex:
    """(c^n - a^n) / (n (c - a)), by doubling, so that nothing cancels when c is near a."""
    bit = 1
    while 2 * bit <= n:
        bit *= 2
    total, c_power, a_power = 1 + 0j, c, a
    while bit > 1:
        bit //= 2
        total, c_power, a_power = total * (c_power + a_power), c_power * c_power, a_power * a_power
        if n & bit:
            total, c_power, a_power = total * c + a_power, c_power * c, a_power * a
    return total * (1 / n)
