"""The best list of pairings that is set before the first game.

The order of a fixed list does not matter, so it is a multigraph. They are grown one game at a
time, up to relabelling, and each is scored over all its results. Those that floats cannot
tell from the best are compared in whole numbers.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import comb, factorial, prod

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import lean_kernel
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.tournament._exact.canonical_form import canonical, pack, unpack
from outplay.tournament._exact.rational import Posterior, schedule_chance
from outplay.tournament._exact.solver import contenders
from outplay.tournament._exact.subset_dp import Tables, new_tables, weigh_known
from outplay.tournament._model.rules import Pair, Position, State, follow, involved, opening
from outplay.tournament._model.schedule import Step, unfold

_MOST_PLAYERS = 16
_MOST_GAMES = 200
_MOST_LISTS = 500_000
_ROUNDING = 1e-9
_EFFORT = 50_000_000
_BATCH = 32


@lean_kernel
def _sum_results(
    known: int, meetings: Ints, chances: Floats, first: int, end: int, tables: Tables
) -> float:
    """The champion's weight, summed over the results numbered from `first` to `end`.

    A row of `meetings` is two players and their games. `chances[games, wins]` is the chance
    that the stronger has so many wins.
    """
    for player in range(known):
        for rival in range(known):
            tables.likelihood[player, rival] = 1.0
    total = 0.0
    for number in range(first, end):
        for row in range(len(meetings)):
            a, b, games = meetings[row, 0], meetings[row, 1], meetings[row, 2]
            number, wins = number // (games + 1), number % (games + 1)
            tables.likelihood[a, b], tables.likelihood[b, a] = (
                chances[games, wins],
                chances[games, games - wins],
            )
        weigh_known(known, tables)
        heaviest = 0.0
        for player in range(known):
            heaviest = max(heaviest, tables.best[player])
        total += heaviest
    return total


def _longer_lists(lists: list[Position], players: int, deadline: Deadline) -> list[Position]:
    """All lists with one more game. A list is held as a position in which both sides lead."""
    packed, scratch = np.zeros(players * players + 1, np.int64), np.zeros((2, players), np.int64)
    found: set[Position] = set()
    for shorter in lists:
        if deadline.over or len(found) > _MOST_LISTS:
            raise UnfinishedError
        known, games = len(involved(shorter)), {(a, b): count for a, b, count in shorter}
        for a, b in combinations(range(min(known + 2, players)), 2):
            if b <= known or a == known:
                longer = games | dict.fromkeys([(a, b), (b, a)], games.get((a, b), 0) + 1)
                pack(tuple((x, y, count) for (x, y), count in longer.items()), packed)
                canonical(packed, scratch)
                found.add(unpack(packed))
    return sorted(found)


def _meetings(both_ways: Position) -> Position:
    return tuple(lead for lead in both_ways if lead[0] < lead[1])


def _rate(piece: tuple[list[Position], Floats], deadline: Deadline) -> list[float]:
    """For each list finished in time: its chance of success, times the number of players."""
    lists, chances = piece
    tables = new_tables(max(len(involved(listed)) for listed in lists))
    values: list[float] = []
    for listed in lists:
        known, meetings = len(involved(listed)), np.array(_meetings(listed), np.int64)
        results, step = (
            prod(games + 1 for _, _, games in _meetings(listed)),
            _EFFORT // (known << known),
        )
        total = 0.0
        for first in range(0, results, step):
            if deadline.over:
                return values
            total += _sum_results(
                known, meetings, chances, first, min(first + step, results), tables
            )
        values.append(total / factorial(known - 1))
    return values


def _near_best(
    players: int, games: int, p: float, search: Search, deadline: Deadline
) -> Iterator[list[Position]]:
    """For 1 game, 2 games and so on: the lists that may be the best."""
    chances = np.zeros((games + 1, games + 1))
    lists: list[Position] = [()]
    for length in range(1, games + 1):
        wins = range(length + 1)
        chances[length, wins] = [comb(length, k) * p**k * (1 - p) ** (length - k) for k in wins]
        lists = _longer_lists(lists, players, deadline)
        pieces = (
            (lists[start : start + _BATCH], chances) for start in range(0, len(lists), _BATCH)
        )
        values: dict[Position, float] = {}
        for (batch, _), rated in search.map(
            lambda piece, _: _rate(piece, deadline), pieces, local=True
        ):
            values |= zip(batch, rated, strict=False)
            search.report(done=len(values) / len(lists), note=f"lists of {length} games")
            if deadline.over:
                raise UnfinishedError
        if len(values) < len(lists):
            raise UnfinishedError
        least = max(values.values()) * (1 - _ROUNDING)
        yield [listed for listed in lists if values[listed] >= least]


def _score(
    listed: Position, p: Fraction, deadline: Deadline
) -> tuple[Fraction, list[Pair], tuple[Step, ...]]:
    """A list's exact chance times the number of players, its pairings, and its schedule."""
    pairings = [(a, b) for a, b, games in _meetings(listed) for _ in range(games)]
    posterior = Posterior(len(involved(listed)), p)

    def decide(state: State) -> Pair | int:
        if deadline.over:
            raise UnfinishedError
        if state[1]:
            return pairings[-state[1]]
        weights = posterior.weights(state[0])
        return weights.index(max(weights))

    steps = unfold(opening(len(pairings)), decide, follow, drop_idle=False)
    return schedule_chance(steps, posterior, deadline) * posterior.players, pairings, steps


def best_list(
    players: int, games: int, p: Fraction, search: Search
) -> tuple[Fraction, list[Pair], tuple[Step, ...], bool]:
    """The best list found: its chance, pairings and schedule, and whether none is better.

    If time runs out it is the best of some shorter length.
    """
    seats = contenders(players, games)
    levels: list[list[Position]] = []
    deadline = search.within(0.9 * search.remaining)
    with suppress(UnfinishedError):
        for near in _near_best(
            min(seats, _MOST_PLAYERS), min(games, _MOST_GAMES), float(p), search, deadline
        ):
            levels.append(near)
    best: tuple[Fraction, list[Pair], tuple[Step, ...]] = Fraction(1), [], (0,)
    proved = False
    with suppress(UnfinishedError):
        grace = Deadline(search.remaining + 0.5) if search.over else search
        for near in levels[len(levels) // 2 :][:1] * (len(levels) > 8):  # In case the last is slow.
            best = _score(near[0], p, grace)
        for listed in levels[-1] if levels else ():
            best = max(best, _score(listed, p, grace), key=lambda scored: scored[0])
        proved = len(levels) == games and seats <= _MOST_PLAYERS
    return best[0] / players, best[1], best[2], proved
