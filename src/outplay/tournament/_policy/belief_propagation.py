"""The posterior of the constant model, kept up cheaply: belief propagation on a grid.

Only order matters, so a strength is a quantile: one of `LEVELS` levels. Two players who have
met are joined by an edge, along which each sends the other a message. Without cycles among
the edges this is exact, but for the grid. The top level is a sliver, so a player's belief
there is in proportion to their chance of being the best.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats, Ints
from outplay.core.bits import as_word
from outplay.core.jit import fastmath_kernel, inner_kernel, lean_kernel

LEVELS = 24
TOP = LEVELS - 1
_SLIVER = 1e-7
_BLINDEST_GAME, _SUREST_GAME = 0.501, 0.9999
_FAINTEST = 1e-40
_OWN_EDGES = 8  # Edges of each of a game's players that are brought up to date after it,
_OTHER_EDGES = 6  # and other edges, in turn.


class Beliefs(NamedTuple):
    """Edges count from 1. Side 0 of an edge is its lower-numbered player."""

    p: float
    prior: Floats  # [level]
    belief: Floats  # [player, level]
    edge_of: NDArray[np.int32]  # [player, player]: 0 if they have not met.
    newest: Ints  # [player]: their last new edge, or 0.
    ends: Ints  # [edge, side]: the player.
    older: Ints  # [edge, side]: that player's edge before this one, or 0.
    wins: Ints  # [edge, side]
    likelihood: Floats  # [edge, side]: the likelihood of their games if that side is the stronger.
    message: Floats  # [edge, side, level]: to that side's player.
    first_above: Floats  # [edge]: the chance that side 0 is the stronger.
    counts: Ints  # The number of edges, and the last one brought up to date in turn.
    cavity: Floats  # [side, level]: a belief without one edge's message.


def new_beliefs(players: int, games: int, p: float) -> Beliefs:
    """Before the first game. `p` is one half or more."""
    edges = min(games, players * (players - 1) // 2) + 1
    cuts = 1 - np.linspace(1, 0, LEVELS) ** 1.5  # Levels are narrower near the top.
    prior = np.append(np.diff(cuts) * (1 - _SLIVER), _SLIVER)
    return Beliefs(
        p=min(max(p, _BLINDEST_GAME), _SUREST_GAME),
        prior=prior,
        belief=np.tile(prior, (players, 1)),
        edge_of=np.zeros((players, players), np.int32),
        newest=np.zeros(players, np.int64),
        ends=np.zeros((edges, 2), np.int64),
        older=np.zeros((edges, 2), np.int64),
        wins=np.zeros((edges, 2), np.int64),
        likelihood=np.zeros((edges, 2)),
        message=np.zeros((edges, 2, LEVELS)),
        first_above=np.zeros(edges),
        counts=np.zeros(2, np.int64),
        cavity=np.zeros((2, LEVELS)),
    )


@fastmath_kernel
def _outranks(first: Floats, second: Floats) -> float:
    """The weight with which the first is the stronger. On one level it is either way round."""
    total = lower = 0.0
    for level in range(LEVELS):
        total += first[level] * (lower + second[level] / 2)
        lower += second[level]
    return total


@fastmath_kernel
def _send(beliefs: Beliefs, edge: int, side: int) -> float:
    """Pass a message to `side`. Returns the weight of the edge's games."""
    own, rival = beliefs.cavity[side], beliefs.cavity[1 - side]
    message, belief = beliefs.message[edge, side], beliefs.belief[beliefs.ends[edge, side]]
    if_above, if_below = beliefs.likelihood[edge, side], beliefs.likelihood[edge, 1 - side]
    lower = higher = weight = 0.0
    for level in range(LEVELS):
        message[level] = if_above * (lower + rival[level] / 2)
        lower += rival[level]
    for level in range(TOP, -1, -1):
        message[level] += if_below * (higher + rival[level] / 2)
        higher += rival[level]
    for level in range(LEVELS):
        weight += own[level] * message[level]
    for level in range(LEVELS):
        belief[level] = own[level] * message[level] / weight + _FAINTEST
    return weight


@fastmath_kernel
def _refresh(beliefs: Beliefs, edge: int) -> None:
    cavity = beliefs.cavity
    for side in range(2):
        belief, total = beliefs.belief[beliefs.ends[edge, side]], 0.0
        for level in range(LEVELS):
            cavity[side, level] = belief[level] / beliefs.message[edge, side, level]
            total += cavity[side, level]
        for level in range(LEVELS):
            cavity[side, level] /= total
    for side in range(2):
        weight = _send(beliefs, edge, side)
    beliefs.first_above[edge] = (
        beliefs.likelihood[edge, 0] * _outranks(cavity[0], cavity[1]) / weight
    )


@inner_kernel
def _edge(beliefs: Beliefs, first: int, second: int) -> int:
    """The edge between two players, the lower-numbered first. It is made if there is none."""
    if not beliefs.edge_of[first, second]:
        edge = beliefs.counts[0] + 1
        beliefs.counts[0] = beliefs.edge_of[first, second] = edge
        for side, player in enumerate((first, second)):
            beliefs.ends[edge, side], beliefs.wins[edge, side] = player, 0
            beliefs.older[edge, side] = beliefs.newest[player]
            beliefs.newest[player] = edge
            for level in range(LEVELS):
                beliefs.message[edge, side, level] = 1.0
    return as_word(beliefs.edge_of[first, second])


@inner_kernel
def forget(beliefs: Beliefs) -> None:
    """Go back to before the first game."""
    for edge in range(1, beliefs.counts[0] + 1):
        beliefs.edge_of[beliefs.ends[edge, 0], beliefs.ends[edge, 1]] = 0
    beliefs.counts[0] = beliefs.counts[1] = 0
    for player in range(len(beliefs.newest)):
        beliefs.newest[player] = 0
        for level in range(LEVELS):
            beliefs.belief[player, level] = beliefs.prior[level]


@lean_kernel
def observe(beliefs: Beliefs, winner: int, loser: int) -> None:
    edge = _edge(beliefs, min(winner, loser), max(winner, loser))
    wins = beliefs.wins[edge]
    wins[int(winner > loser)] += 1
    for side in range(2):
        upsets = max(wins[1 - side] - wins[side], 0)
        beliefs.likelihood[edge, side] = max((1 / beliefs.p - 1) ** upsets, _FAINTEST)
    _refresh(beliefs, edge)
    for player in (winner, loser):
        other = beliefs.newest[player]
        for _ in range(_OWN_EDGES):
            if not other:
                break
            if other != edge:
                _refresh(beliefs, other)
            other = beliefs.older[other, int(beliefs.ends[other, 1] == player)]
    for _ in range(min(_OTHER_EDGES, beliefs.counts[0])):
        beliefs.counts[1] = beliefs.counts[1] % beliefs.counts[0] + 1
        _refresh(beliefs, beliefs.counts[1])
    _refresh(beliefs, edge)


@lean_kernel
def settle(beliefs: Beliefs, sweeps: int) -> None:
    """Pass messages along every edge, `sweeps` times."""
    for _ in range(sweeps):
        for edge in range(1, beliefs.counts[0] + 1):
            _refresh(beliefs, edge)


@inner_kernel
def stronger(beliefs: Beliefs, player: int, rival: int) -> float:
    """The chance that `player` is stronger than `rival`."""
    edge = beliefs.edge_of[min(player, rival), max(player, rival)]
    if not edge:
        return _outranks(beliefs.belief[player], beliefs.belief[rival])
    return float(beliefs.first_above[edge] if player < rival else 1 - beliefs.first_above[edge])
