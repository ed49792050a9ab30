"""A simulated field of players, the same for every format.

All luck is a hash of the seed, the trial and a counter, so a trial comes out alike on any
worker. A game's luck belongs to its stronger player's n-th game: whatever the format, the
best player has the same good and bad days.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.bits import as_word
from outplay.core.jit import inner_kernel, lean_kernel
from outplay.tournament._model.rules import Model

KEY, USED, BEST = range(3)


class Arena(NamedTuple):
    constant: bool
    p: float
    seed: int
    strength: Floats  # [player]: the exponential of a standard normal.
    played: Ints  # [player]
    trial: Ints  # Its KEY, the games USED so far and its BEST player.


def new_arena(model: Model, players: int, seed: int) -> Arena:
    played, trial = np.zeros(players, np.int64), np.zeros(3, np.int64)
    return Arena(model.constant, float(model.p), seed, np.zeros(players), played, trial)


@inner_kernel
def _mix(key: int, counter: int) -> int:
    """One step of SplitMix64 (Steele, Lea and Flood)."""
    word = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ word >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return as_word(word ^ word >> np.uint64(31))


@inner_kernel
def _luck(arena: Arena, player: int, counter: int) -> float:
    """A uniform number between 0 and 1."""
    return ((_mix(arena.trial[KEY], player << 32 | counter) >> 12) + 0.5) * 2.0**-52 + 0.5


@lean_kernel
def begin(arena: Arena, trial: int) -> None:
    """Draw the strengths of a trial."""
    arena.trial[KEY] = _mix(_mix(arena.seed, as_word(0)), trial)
    arena.trial[USED] = arena.trial[BEST] = 0
    for player in range(len(arena.strength)):
        radius = np.sqrt(-2 * np.log(_luck(arena, player, as_word(0))))
        angle = 2 * np.pi * _luck(arena, player, as_word(1))
        arena.strength[player], arena.played[player] = np.exp(radius * np.cos(angle)), 0
        if arena.strength[player] > arena.strength[arena.trial[BEST]]:
            arena.trial[BEST] = player


@lean_kernel
def beats(arena: Arena, a: int, b: int) -> bool:
    """Play a game."""
    stronger = a if arena.strength[a] > arena.strength[b] else b
    chance = arena.p
    if not arena.constant:
        chance = arena.strength[stronger] / (arena.strength[a] + arena.strength[b])
    held = _luck(arena, stronger, arena.played[stronger] + 2) < chance
    arena.played[a] += 1
    arena.played[b] += 1
    arena.trial[USED] += 1
    return held == (stronger == a)
