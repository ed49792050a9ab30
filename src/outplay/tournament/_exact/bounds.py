"""Bounds on the optimum that need no search. Each takes p of one half or more."""

from fractions import Fraction
from math import ceil, lgamma, log

import numpy as np

from outplay.core.search import Deadline
from outplay.tournament._model.rules import Pair
from outplay.tournament._model.schedule import Step, unfold

_LARGEST_BRACKET = 16
_ROUNDING = 1e-8
_LONGEST_TEST = 3000
_MULTIPLIERS = 14
_ZOOMS = 4
RISK = 1e-4
"""The chance that a bound drawn from a simulation is false."""


def knockout_chance(players: int, p: Fraction) -> Fraction:
    """The best player wins each game with chance p, and may or may not have a bye."""
    rounds = (players - 1).bit_length()
    byes = (1 << rounds) - players
    return ((players - byes) * p**rounds + byes * p ** max(rounds - 1, 0)) / players


def knockout(players: int, games: int, p: Fraction) -> tuple[tuple[Step, ...], Fraction]:
    """A knockout among as many players as fit, and its chance: it needs no search."""
    entrants = min(players, games + 1, _LARGEST_BRACKET)

    def decide(queue: tuple[int, ...]) -> Pair | int:
        return (queue[0], queue[1]) if len(queue) > 1 else queue[0]

    steps = unfold(tuple(range(entrants)), decide, lambda queue, winner, _: (*queue[2:], winner))
    return steps, knockout_chance(entrants, p) * entrants / players


def chernoff_bound(hits: int, trials: int) -> float:
    """The lowest chance that could have given so many hits, by Chernoff's bound at `RISK`."""
    if not hits:
        return 0.0
    seen = hits / trials
    low, high = 0.0, seen
    for _ in range(50):
        middle = (low + high) / 2
        surprise = hits * log(seen / middle)
        if hits < trials:
            surprise += (trials - hits) * log((1 - seen) / (1 - middle))
        low, high = (middle, high) if surprise > -log(RISK) else (low, middle)
    return low


def upper_bound(players: int, games: int, p: Fraction, deadline: Deadline) -> float:
    bound = _sphere_packing(players, games, float(p))
    if 0.5 < float(p) < 1 and games <= _LONGEST_TEST:
        bound = min(bound, _lagrangian(players, games, float(p), deadline))
    return min(bound * (1 + _ROUNDING), 1.0)


def _sphere_packing(players: int, games: int, p: float) -> float:
    """The bound of `expectimax.py` at the start: each player has an equal share of the endings."""
    if p == 1:
        return min(2 ** min(games, players) / players, 1.0)
    upsets = np.arange(games + 1)
    ways = np.array([lgamma(games + 1) - lgamma(k + 1) - lgamma(games - k + 1) for k in upsets])
    endings = np.exp(ways - games * log(2))
    chances = np.exp(ways + upsets * log(1 - p) + (games - upsets) * log(p))
    cut = np.searchsorted(endings.cumsum(), 1 / players)
    return float(
        chances[:cut].sum() + chances[cut] * (1 / players - endings[:cut].sum()) / endings[cut]
    )


def _lagrangian(players: int, games: int, p: float, deadline: Deadline) -> float:
    """The Lagrangian relaxation of a game that is easier: finding one odd coin.

    Make the true order by lifting a random player to the top of a random order, and reveal
    that order. A game then only tests whether its lower player is the lifted one, who alone
    wins it with chance p and not 1 - p. The head of the order cannot be tested at all.

    With no one lifted, let L be a player's likelihood ratio. The chance of success is the mean
    over players of E[L, if crowned]. Relax the one crown and the budget of games: the
    players' problems fall apart, and each is one of optimal stopping. Any multipliers give a bound.
    """
    odds = p / (1 - p)
    reach = min(games, ceil(12 / log(odds)), 60) + 1
    ratios = (odds ** np.arange(-reach, reach + 1.0))[:, None]
    centre, width, best = np.log([1.0, 1 / max(games, 1)]), 6.0, 1.0
    for _ in range(_ZOOMS):
        offsets = np.linspace(-width, width, _MULTIPLIERS)
        crown, game = (np.exp(axis).ravel() for axis in np.meshgrid(*(centre[:, None] + offsets)))
        stop = np.maximum(ratios - crown, 0)
        worth = stop.copy()
        worth[[0, -1]] = ratios[[0, -1]]  # Nothing is worth more than L, which is a martingale.
        for _ in range(games):
            if deadline.over:
                return best
            worth[1:-1] = np.maximum(stop[1:-1], (1 - p) * worth[2:] + p * worth[:-2] - game)
        bounds = crown + games * game + stop[reach] + (players - 1) * worth[reach]
        index = int(bounds.argmin())
        best = min(best, float(bounds[index]) / players)
        centre, width = np.log([crown[index], game[index]]), width / 4
    return best
