"""The adaptive policy under the constant model: which game to play next, at any size.

The rule of thumb is to play the two likeliest, with a slight taste for even matches, in
which the result decides most. Near the end that is not enough: the order of games matters,
as it does in a bracket. So each of the most promising games is then tried out on a sketch of
the posterior, through every run of results to the last game, and the best one is played.

The sketch holds the likeliest few players: their weights, and who is likely to be above whom.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.bits import as_word
from outplay.core.jit import fastmath_kernel, inner_kernel, lean_kernel
from outplay.tournament._policy.belief_propagation import TOP, Beliefs, stronger

_SEATS = 8
_HORIZON = 8  # Games left from which they are planned to the end.
_NEAR_HORIZON = 5  # Games left from which later games are tried in more than one way too.
_FIRST_TRIES, _LATER_TRIES = 4, 2
_ENDLESS = 1e300
_EVEN_TASTE = 0.15
_ALIKE = 1e-6  # Closer figures count as equal, so that rounding never picks a game.


class Plan(NamedTuple):
    """The sketch at each depth of a run of results."""

    seated: Ints  # [seat]: the player, likeliest first.
    weight: Floats  # [depth, seat]: the chance of these results with that player the best.
    standing: Floats  # [depth, seat]: its logarithm, in games.
    mass: Floats  # [depth]: the chance of these results.
    above: Floats  # [depth, seat, seat]: the chance that the first is the stronger.
    pair: Ints  # [depth, side]
    side: Ints  # [depth]: whose win is being followed.
    tries: Ints  # [depth]: games still to try.
    appeal: Floats  # [depth]: of the game being tried.
    success: Floats  # [depth]: of the game being tried, so far.
    best: Floats  # [depth]: the most success of any game tried.


def new_plan() -> Plan:
    depths = _HORIZON + 1
    return Plan(
        seated=np.zeros(_SEATS + 1, np.int64),
        weight=np.zeros((depths, _SEATS)),
        standing=np.zeros((depths, _SEATS)),
        mass=np.ones(depths),
        above=np.full((depths, _SEATS, _SEATS), 0.5),
        pair=np.zeros((depths, 2), np.int64),
        side=np.zeros(depths, np.int64),
        tries=np.zeros(depths, np.int64),
        appeal=np.zeros(depths),
        success=np.zeros(depths),
        best=np.zeros(depths),
    )


@inner_kernel
def _seat(beliefs: Beliefs, free: Ints, plan: Plan) -> int:
    """Seat the likeliest of the free players. Returns how many."""
    weight, seats, total = beliefs.belief[:, TOP], 0, 0.0
    for player in range(len(free)):
        total += weight[player]
        if free[player]:
            seat = seats
            while seat and weight[plan.seated[seat - 1]] * (1 + _ALIKE) < weight[player]:
                plan.seated[seat] = plan.seated[seat - 1]
                seat -= 1
            plan.seated[seat], seats = player, min(seats + 1, _SEATS)
    for seat in range(seats):
        plan.weight[0, seat] = weight[plan.seated[seat]] / total
        plan.standing[0, seat] = np.log(plan.weight[0, seat]) / np.log(beliefs.p / (1 - beliefs.p))
    return seats


@inner_kernel
def _compare_seats(beliefs: Beliefs, seats: int, plan: Plan) -> None:
    for b in range(seats):
        for a in range(b):
            above = min(max(stronger(beliefs, plan.seated[a], plan.seated[b]), 0.01), 0.99)
            plan.above[0, a, b], plan.above[0, b, a] = above, 1 - above


@fastmath_kernel
def _appeal(first: float, second: float) -> float:
    """The rule of thumb for two standings: the lower, with a dip where they are a game apart."""
    gap = abs(first - second)
    return min(first, second) + _EVEN_TASTE * (gap - 2) * min(gap, 2.0)


@fastmath_kernel
def _pick(plan: Plan, depth: int, seats: int, ceiling: float) -> float:
    """Set `pair[depth]` to the game of most appeal below `ceiling`, and return that appeal."""
    best = -_ENDLESS
    for a in range(seats):
        for b in range(a + 1, seats):
            appeal = _appeal(plan.standing[depth, a], plan.standing[depth, b])
            if best + _ALIKE < appeal < ceiling - _ALIKE:
                best, plan.pair[depth, 0], plan.pair[depth, 1] = appeal, a, b
    return best


@fastmath_kernel
def _follow(p: float, plan: Plan, depth: int, seats: int) -> None:
    """Sketch the posterior after the result that is being followed at `depth`."""
    winner, loser = plan.pair[depth, plan.side[depth]], plan.pair[depth, 1 - plan.side[depth]]
    weight, above, next_above = plan.weight[depth], plan.above[depth], plan.above[depth + 1]
    q, deserved = 1 - p, above[winner, loser]
    wins = q + (p - q) * deserved
    others = max(plan.mass[depth] - weight[winner] - weight[loser], 1e-30)
    aside = (wins * plan.mass[depth] - p * weight[winner] - q * weight[loser]) / others
    aside = min(max(aside, q), p)  # The chance of this result if neither is the best.
    plan.mass[depth + 1] = wins * plan.mass[depth]
    for seat in range(_SEATS):
        plan.weight[depth + 1, seat] = weight[seat] * aside
        plan.standing[depth + 1, seat] = plan.standing[depth, seat]
        for rival in range(_SEATS):
            next_above[seat, rival] = above[seat, rival]
    plan.weight[depth + 1, winner] = weight[winner] * p
    plan.weight[depth + 1, loser] = weight[loser] * q
    rise = np.log(p / aside) / np.log(p / q)
    plan.standing[depth + 1, winner] += rise
    plan.standing[depth + 1, loser] += rise - 1
    # Two comparisons that share a player have a correlation of about a third.
    shift = 4 / 3 * (p - q) / wins * deserved * (1 - deserved)
    for rival in range(seats):
        for player, sign in ((winner, 1.0), (loser, -1.0)):
            before = above[player, rival]
            next_above[player, rival] = before + sign * min(shift, 1.0) * before * (1 - before)
            next_above[rival, player] = 1 - next_above[player, rival]
    next_above[winner, loser] = p * deserved / wins
    next_above[loser, winner] = 1 - next_above[winner, loser]


@fastmath_kernel
def _last_game(p: float, weight: Floats, seats: int) -> float:
    first = second = 0.0
    for seat in range(seats):
        first, second = max(first, weight[seat]), max(second, min(first, weight[seat]))
    return max(first, p * (first + second))


@inner_kernel
def _open(plan: Plan, depth: int, seats: int, tries: int) -> None:
    plan.appeal[depth] = _pick(plan, depth, seats, _ENDLESS)
    plan.tries[depth], plan.side[depth] = tries, 0
    plan.success[depth] = plan.best[depth] = 0.0


@inner_kernel
def _plan_ahead(p: float, plan: Plan, seats: int, left: int) -> tuple[int, int]:
    """Expectimax on the sketch, over the games of most appeal. Returns the first of the best."""
    depth, choice = as_word(0), (0, 1)
    _open(plan, depth, seats, as_word(_FIRST_TRIES))
    while True:
        if plan.side[depth] < 2:
            _follow(p, plan, depth, seats)
            plan.side[depth] += 1
            if left - depth == 2:
                plan.success[depth] += _last_game(p, plan.weight[depth + 1], seats)
            else:
                depth += 1
                _open(plan, depth, seats, _LATER_TRIES if left <= _NEAR_HORIZON else 1)
            continue
        if plan.success[depth] > plan.best[depth] * (1 + _ALIKE):
            plan.best[depth] = plan.success[depth]
            if depth == 0:
                choice = (plan.pair[0, 0], plan.pair[0, 1])
        plan.tries[depth] -= 1
        if plan.tries[depth]:
            plan.appeal[depth] = _pick(plan, depth, seats, plan.appeal[depth])
        if plan.tries[depth] and plan.appeal[depth] > -_ENDLESS:
            plan.side[depth], plan.success[depth] = 0, 0.0
        elif depth == 0:
            return choice
        else:
            depth -= 1
            plan.success[depth] += plan.best[depth + 1]


@lean_kernel
def choose(beliefs: Beliefs, free: Ints, left: int, plan: Plan) -> tuple[int, int]:
    """The next game among two or more `free` players, when `left` games remain."""
    seats = _seat(beliefs, free, plan)
    a, b = 0, 1
    if left > _HORIZON:
        _pick(plan, as_word(0), seats, _ENDLESS)
        a, b = plan.pair[0, 0], plan.pair[0, 1]
    elif left > 1:
        _compare_seats(beliefs, seats, plan)
        a, b = _plan_ahead(beliefs.p, plan, seats, left)
    return plan.seated[a], plan.seated[b]
