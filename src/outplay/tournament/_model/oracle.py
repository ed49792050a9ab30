"""A noisy comparison oracle: simulated players, the same for every format.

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


class Oracle(NamedTuple):
    constant: bool
    p: float
    seed: int
    strength: Floats  # [player]: the exponential of a standard normal.
    played: Ints  # [player]
    trial: Ints  # Its KEY, the games USED so far and its BEST player.


def new_oracle(model: Model, players: int, seed: int) -> Oracle:
    played, trial = np.zeros(players, np.int64), np.zeros(3, np.int64)
    return Oracle(model.constant, float(model.p), seed, np.zeros(players), played, trial)


@inner_kernel
def _mix(key: int, counter: int) -> int:
    """One step of SplitMix64 (Steele, Lea and Flood)."""
    word = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ word >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return as_word(word ^ word >> np.uint64(31))


@inner_kernel
def _luck(oracle: Oracle, player: int, counter: int) -> float:
    """A uniform number between 0 and 1."""
    return ((_mix(oracle.trial[KEY], player << 32 | counter) >> 12) + 0.5) * 2.0**-52 + 0.5


@lean_kernel
def begin(oracle: Oracle, trial: int) -> None:
    """Draw the strengths of a trial."""
    oracle.trial[KEY] = _mix(_mix(oracle.seed, as_word(0)), trial)
    oracle.trial[USED] = oracle.trial[BEST] = 0
    for player in range(len(oracle.strength)):
        radius = np.sqrt(-2 * np.log(_luck(oracle, player, as_word(0))))
        angle = 2 * np.pi * _luck(oracle, player, as_word(1))
        oracle.strength[player], oracle.played[player] = np.exp(radius * np.cos(angle)), 0
        if oracle.strength[player] > oracle.strength[oracle.trial[BEST]]:
            oracle.trial[BEST] = player


@lean_kernel
def beats(oracle: Oracle, a: int, b: int) -> bool:
    """Play a game."""
    stronger = a if oracle.strength[a] > oracle.strength[b] else b
    chance = oracle.p
    if not oracle.constant:
        chance = oracle.strength[stronger] / (oracle.strength[a] + oracle.strength[b])
    held = _luck(oracle, stronger, oracle.played[stronger] + 2) < chance
    oracle.played[a] += 1
    oracle.played[b] += 1
    oracle.trial[USED] += 1
    return held == (stronger == a)
