"""The adaptive policy under Bradley-Terry, on a normal posterior with its full covariance.

The likeliest players cannot simply play each other, as they do under the constant model:
their games soon have nothing more to say about how they stand against the rest. So each
rival of the leader is weighed by how well the games that remain could yet put them ahead, and
the game is played that removes most of the doubt about those gaps. It is a knowledge gradient
(Frazier, Powell and Dayanik) for a batch of games.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import fastmath_kernel, inner_kernel, lean_kernel

_SEATS = 6
_FLATTENING = 0.36  # Averaging the logistic curve over a variance v widens it by sqrt(1 + 0.36 v).
_GAME_PRECISION = 0.2  # What a fairly even game tells about its gap.
_SHARE = 0.3  # Of the games left, those that one gap may expect.
_SHARPNESS = 0.75
_LEADER_DISCOUNT = 0.6  # The leader is in every gap, so a plain sum would overrate their games.
_ALIKE = 1e-6


class Strengths(NamedTuple):
    mean: Floats  # [player]
    covariance: Floats  # [a, b], a <= b
    gain: Floats  # [player]: working space, as are the rest.
    seated: Ints  # [seat]: the leader, then their nearest rivals.
    remoteness: Floats  # [seat]: less the logarithm of a rival's weight.


def new_strengths(players: int) -> Strengths:
    seated, remoteness = np.zeros(_SEATS + 1, np.int64), np.zeros(_SEATS + 1)
    return Strengths(np.zeros(players), np.eye(players), np.zeros(players), seated, remoteness)


@inner_kernel
def forget(strengths: Strengths) -> None:
    """Go back to before the first game."""
    for a in range(len(strengths.mean)):
        strengths.mean[a] = 0.0
        for b in range(a, len(strengths.mean)):
            strengths.covariance[a, b] = a == b


@inner_kernel
def _covariance(strengths: Strengths, a: int, b: int) -> float:
    return float(strengths.covariance[min(a, b), max(a, b)])


@inner_kernel
def _gap_variance(strengths: Strengths, a: int, b: int) -> float:
    own = strengths.covariance[a, a] + strengths.covariance[b, b]
    return float(own - 2 * _covariance(strengths, a, b))


@fastmath_kernel
def _subtract(row: Floats, factor: float, gain: Floats) -> None:
    for index in range(len(row)):
        row[index] -= factor * gain[index]


@lean_kernel
def observe(strengths: Strengths, a: int, b: int, points: float) -> None:
    """Take in that `a` took `points` (1, a half or 0) from `b`, by matching moments."""
    mean, gain = strengths.mean, strengths.gain
    scale = 1 / np.sqrt(1 + _FLATTENING * _gap_variance(strengths, a, b))
    expected = 1 / (1 + np.exp((mean[b] - mean[a]) * scale))
    step, shrink = (points - expected) * scale, expected * (1 - expected) * scale**2
    for player in range(len(mean)):
        gain[player] = _covariance(strengths, a, player) - _covariance(strengths, b, player)
    for player in range(len(mean)):
        if gain[player]:
            mean[player] += step * gain[player]
            _subtract(strengths.covariance[player, player:], shrink * gain[player], gain[player:])


@inner_kernel
def leader(strengths: Strengths, free: Ints) -> int:
    best = -1
    for player in range(len(free)):
        if free[player] and (best < 0 or strengths.mean[player] > strengths.mean[best] + _ALIKE):
            best = player
    return best


@inner_kernel
def _seat(strengths: Strengths, free: Ints, left: int) -> int:
    """Seat the leader and the rivals who can most easily pass them. Returns how many."""
    seated, remoteness, seats = strengths.seated, strengths.remoteness, 1
    first = seated[0] = leader(strengths, free)
    precision = _GAME_PRECISION * (1 + _SHARE * left)
    for player in range(len(free)):
        if free[player] and player != first:
            variance = _gap_variance(strengths, first, player)
            movable = precision * variance**2 / (1 + precision * variance)
            far = _SHARPNESS * (strengths.mean[first] - strengths.mean[player]) ** 2 / movable
            seat = seats
            while seat > 1 and remoteness[seat - 1] > far + _ALIKE:
                seated[seat], remoteness[seat] = seated[seat - 1], remoteness[seat - 1]
                seat -= 1
            seated[seat], remoteness[seat], seats = player, far, min(seats + 1, _SEATS)
    return seats


@inner_kernel
def _variance_reduction(strengths: Strengths, seats: int, a: int, b: int) -> float:
    """The weighted share of each gap's variance that a game between `a` and `b` would remove."""
    first, variance = strengths.seated[0], _gap_variance(strengths, a, b)
    lead = (strengths.mean[a] - strengths.mean[b]) ** 2 / (1 + _FLATTENING * variance)
    noise = 4 + lead + lead**2 / 12  # The series of 1 / (t (1 - t)), for a win's chance t.
    with_leader, removed = _covariance(strengths, a, first) - _covariance(strengths, b, first), 0.0
    for seat in range(1, seats):
        rival = strengths.seated[seat]
        shared = _covariance(strengths, a, rival) - _covariance(strengths, b, rival) - with_leader
        removed += strengths.gain[seat - 1] * shared**2
    return float(removed / (noise + variance))


@lean_kernel
def choose(strengths: Strengths, free: Ints, left: int) -> tuple[int, int]:
    """The next game among two or more `free` players, when `left` games remain."""
    seats, seated, remoteness = _seat(strengths, free, left), strengths.seated, strengths.remoteness
    for seat in range(1, seats):
        variance = _gap_variance(strengths, seated[0], seated[seat])
        strengths.gain[seat - 1] = np.exp(remoteness[1] - remoteness[seat]) / variance
    best, pair = 0.0, (seated[0], seated[1])
    for a in range(seats):
        for b in range(a + 1, seats):
            removed = _variance_reduction(strengths, seats, seated[a], seated[b])
            removed *= 1.0 if a else _LEADER_DISCOUNT
            if removed > best * (1 + _ALIKE):
                best, pair = removed, (seated[a], seated[b])
    return pair
