"""The best chance of any schedule, found again by backward induction over every position.

A player's *weight* is the chance of the results so far, if that player is the best. It is a mean
over orders of the others, summed by subsets. A crown wins its player's weight, over the players.
All is in doubles, and `optimum` says how far that can be out.
"""

from collections.abc import Callable
from fractions import Fraction
from math import comb, factorial

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inner_kernel, kernel
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.tournament._check.positions import Coding, Rows, reach, read_row

_MOST_KNOWN = 20
_MOST_GAMES = 900  # With more, an underflow could matter.
_MOST_POSITIONS = 10**8
_STEPS_PER_PIECE = 30_000_000


@inner_kernel
def _sum_orders(chances: Floats, known: int, steps: Floats, below: Floats) -> None:
    """`chances[a, b]` is that of a pair's results if a is the stronger.

    `steps[a, S]` becomes the chance of a's results against the set S, if a is stronger than
    them all, and `below[S]` the sum over orders of S of the chance of the results within it.
    """
    for a in range(known):
        steps[a, 0] = 1.0
        for b in range(known):
            for rest in range(1 << b):
                steps[a, (1 << b) + rest] = steps[a, rest] * chances[a, b]
    below[0] = 1.0
    for players in range(1, 1 << known):
        total = 0.0
        for a in range(known):
            rest = players & ~(1 << a)
            total += steps[a, rest] * below[rest] if rest != players else 0.0
        below[players] = total


@inner_kernel
def _sum_pairs(known: int, steps: Floats, below: Floats, above: Floats, ahead: Floats) -> None:
    """`ahead[a, b, x]` becomes the sum over orders that x heads, and in which a is above b."""
    everyone = (1 << known) - 1
    for a in range(known):
        for x in range(known):
            above[everyone ^ 1 << a, x] = 0.0
        above[everyone ^ 1 << a, a] = steps[a, everyone ^ 1 << a]
    for rest in range(everyone - 1, 0, -1):  # `above[rest, x]` sums the orders of all the others.
        placed = everyone ^ rest
        if placed & (placed - 1):
            for x in range(known):
                above[rest, x] = 0.0
            for a in range(known):
                if placed >> a & 1:
                    step = steps[a, rest]
                    for x in range(known):
                        above[rest, x] += above[rest | 1 << a, x] * step
                    step *= below[rest]
                    for b in range(a + 1, known):
                        if rest >> b & 1:
                            for x in range(known):
                                ahead[a, b, x] += above[rest | 1 << a, x] * step


@inner_kernel
def _seat_newcomer(known: int, weights: Floats, ahead: Floats) -> None:
    """Add a player who has not played, and is as likely to have any place as any other."""
    weights[known] = weights[:known].sum() / known if known else 1.0
    for a in range(known):
        for b in range(known):
            ahead[a, b, known] = ahead[a, b, :known].sum() / known
        for x in range(known):
            ahead[a, known, x] = (weights[x] + ahead[a, :known, x].sum()) / known
            ahead[a, known, x] = weights[x] if a == x else ahead[a, known, x]
            ahead[known, a, x] = weights[x] - ahead[a, known, x]
        ahead[known, a, known] = weights[known]


@inner_kernel
def _best_game(
    seats: int, playing: int, weights: Floats, ahead: Floats, p: float, q: float
) -> float:
    """The value with two games left.

    After the first, only two can still be crowned, and neither more than p of the time unless the
    other never is. The two heaviest reach that by playing each other.
    """
    best = 0.0
    for b in range(playing):
        for a in range(b):
            value = 0.0
            for winner, loser in ((a, b), (b, a)):
                first = second = 0.0
                for x in range(seats):
                    weight = p * ahead[winner, loser, x] + q * ahead[loser, winner, x]
                    first, second = max(first, weight), max(second, min(first, weight))
                value += max(first, p * (first + second))
            best = max(best, value)
    return best


@kernel
def _two_games_left(coding: Coding, rows: Rows, most: int, powers: Floats) -> Floats:
    """`powers[k]` is p and 1 - p to the k. No row has more than `most` players."""
    leads, values = np.empty((rows.shape[1], 3), np.int64), np.empty(len(rows))
    steps, below = np.empty((most, 1 << most)), np.empty(1 << most)
    above, chances = np.empty((1 << most, most)), np.empty((most, most))
    weights, ahead = np.empty(most + 4), np.empty((most + 4, most + 4, most + 4))
    for index in range(len(rows)):
        count, known = read_row(coding, rows[index], leads)
        chances.fill(1.0)
        ahead.fill(0.0)
        for a, b, lead in leads[:count]:
            chances[a, b], chances[b, a] = powers[lead, 0], powers[lead, 1]
        _sum_orders(chances, known, steps, below)
        _sum_pairs(known, steps, below, above, ahead)
        orders = 1.0
        for seat in range(1, known):
            orders *= seat
        for x in range(known):
            rest = (1 << known) - 1 - (1 << x)
            weights[x] = steps[x, rest] * below[rest] / orders
            for b in range(known):
                for a in range(b):
                    ahead[a, b, x] = weights[x] if a == x else ahead[a, b, x] / orders
                    ahead[b, a, x] = weights[x] - ahead[a, b, x]
        seats = min(known + 4, coding.seats)  # Two newcomers to play, and two to be crowned.
        for seat in range(known, seats):
            _seat_newcomer(seat, weights, ahead)
        playing = min(known + 2, seats)
        values[index] = _best_game(seats, playing, weights, ahead, powers[1, 0], powers[1, 1])
    return values


@kernel
def _rate_lists(coding: Coding, rows: Rows, most: int, binomial: Floats) -> Floats:
    """The heaviest weight, summed over results. `binomial[games, wins]` is for the stronger."""
    leads, values = np.empty((rows.shape[1], 3), np.int64), np.zeros(len(rows))
    steps, below = np.empty((most, 1 << most)), np.empty(1 << most)
    chances = np.empty((most, most))
    for index in range(len(rows)):
        count, known = read_row(coding, rows[index], leads)
        chances.fill(1.0)
        results = 1
        for pair in range(count):
            results *= leads[pair, 2] + 1
        for result in range(results):
            for a, b, games in leads[:count]:
                result, wins = divmod(result, games + 1)
                chances[a, b], chances[b, a] = binomial[games, wins], binomial[games, games - wins]
            _sum_orders(chances, known, steps, below)
            heaviest = 0.0
            for x in range(known):
                rest = (1 << known) - 1 - (1 << x)
                heaviest = max(heaviest, steps[x, rest] * below[rest])
            values[index] += heaviest
        for seat in range(1, known):
            values[index] /= seat
    return values


def _known(coding: Coding, rows: Rows) -> Ints:
    a, b = np.divmod(rows // coding.span, coding.seats)
    return np.asarray(np.maximum(a, b).max(axis=1, initial=1), np.int64) + 1


def _rate(
    rate: Callable[[Coding, Rows, int, Floats], Floats],
    coding: Coding,
    rows: Rows,
    table: Floats,
    search: Search,
) -> Floats:
    known = _known(coding, rows)
    values, pieces = np.full(len(rows), np.nan), []
    for most in np.unique(known).tolist():
        alike = np.flatnonzero(known == most)
        results = _most_results(most, coding.span - 1) if coding.fixed else most
        size = 1 + _STEPS_PER_PIECE // (results * (most << most) + 1000)
        pieces += np.split(alike, range(size, len(alike), size))

    def work(some: Ints, _: Deadline) -> Floats:
        return rate(coding, rows[some], int(known[some[0]]), table)

    for done, (some, found) in enumerate(search.map(work, pieces, local=True)):
        values[some] = found
        search.report(done=done / len(pieces), note=f"{len(rows):,} positions")
    if np.isnan(values).any():
        raise UnfinishedError
    return values


def _binomial(games: int, p: Fraction) -> list[Fraction]:
    return [comb(games, wins) * p**wins * (1 - p) ** (games - wins) for wins in range(games + 1)]


def optimum(
    players: int, games: int, p: Fraction, fixed: bool, search: Search
) -> tuple[Fraction, float]:
    """The best chance, and how far that figure can be out. May raise `UnfinishedError`."""
    p, seats = max(p, 1 - p), min(players, 2 * games)
    if seats < 2 or p == Fraction(1, 2):
        return Fraction(1, players), 0.0
    known = min(seats, 2 * games if fixed else 2 * games - 4)
    if games > _MOST_GAMES or known > _MOST_KNOWN or seats**2 * (games + 1) > 2**16:
        raise UnfinishedError
    if seats == 2:
        chances = _binomial(games, p)
        return Fraction(sum(map(max, chances, reversed(chances)))) / players, 0.0
    if _fewest_positions(seats, games, fixed) > _MOST_POSITIONS:
        raise UnfinishedError
    coding, roundings = Coding(seats, games + 1, fixed), (seats + 2) ** 2 + 8 * games
    if fixed:
        binomial = np.zeros((games + 1, games + 1))
        for length in range(games + 1):
            binomial[length, : length + 1] = _binomial(length, p)
        value = _rate(_rate_lists, coding, reach(coding, games, search)[0], binomial, search).max()
        roundings += _most_results(seats, games)
    else:
        value, roundings = _backwards(coding, games, p, search), roundings + 2**known
    # The true sum of weights is a whole number of these units.
    unit, error = Fraction(1, factorial(seats - 1) * p.denominator**games), roundings * 2.0**-49
    error *= max(float(value), 1.0)
    if 2 * error < unit:
        return round(Fraction(value) / unit) * unit / players, 0.0
    return Fraction(value) / players, error / players


def _most_results(seats: int, games: int) -> int:
    """A list has most results when its games are spread evenly."""
    each, extra = divmod(games, pairs := comb(seats, 2))
    return int((each + 2) ** extra * (each + 1) ** (pairs - extra))


def _fewest_positions(seats: int, games: int, fixed: bool) -> int:
    pairs, played = comb(seats, 2), games if fixed else games - 2
    leads = range(min(pairs, played) + 1)
    labelled = sum(comb(pairs, k) * comb(played, k) << k for k in leads) // 2
    return (comb(pairs + games - 1, games) if fixed else labelled) // factorial(seats)


def _backwards(coding: Coding, games: int, p: Fraction, search: Search) -> float:
    rows, tables = reach(coding, games - 2, search)
    powers = np.array([[float(p**k), float((1 - p) ** k)] for k in range(games)])
    values, undone = _rate(_two_games_left, coding, rows, powers, search), float(p * (1 - p))
    for table in reversed(tables):
        by_number = np.concatenate([[0], values, undone * values[::-1]])
        parts = np.array_split(table, 1 + table.size // 1_000_000)
        values = np.concatenate(
            [(by_number[part[..., 0]] + by_number[part[..., 1]]).max(axis=1) for part in parts]
        )
    return float(values[0])
