"""A zero-sum game given by a table of 1, 0 and -1, the row player's results."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from outplay.core.arrays import Array
from outplay.core.jit import kernel
from outplay.core.search import Deadline

_CHANCES, _REGRETS, _LOSSES, _AVERAGE = range(4)
_MOST_STEPS = 60
_CLOSED = 1e-11
_CELLS_AT_A_TIME = 2 * 10**8


def interior_point(table: Array, deadline: Deadline) -> tuple[Array, Array] | None:
    """Both sides' optimal chances, by Mehrotra's interior point method; None if time ran out.

    The table is dense, so LAPACK does this many times sooner than a sparse solver. With
    `payoffs` made positive, the row player minimises the sum of `ours` while every column
    pays at least 1. Each amount is paired with its slack, and all their products go to 0.
    """
    payoffs, rows = table + 2.0, len(table)
    amounts = np.concatenate([np.full(size, 0.5 / size) for size in table.shape])
    slacks = np.ones_like(amounts)
    for _ in range(_MOST_STEPS):
        if deadline.over:
            return None
        if amounts @ slacks < _CLOSED:
            break
        try:
            step = _newton(payoffs, amounts, slacks)
        except LinAlgError:  # Rounding allows no further step.
            break
        products = amounts * slacks
        move, slack_step = step(-products)
        reach = _reach(amounts, slacks, move, slack_step)
        left = (amounts + reach * move) @ (slacks + reach * slack_step) / products.sum()
        move, slack_step = step(left**3 * products.mean() - products - move * slack_step)
        reach = 0.995 * _reach(amounts, slacks, move, slack_step)
        amounts, slacks = amounts + reach * move, slacks + reach * slack_step
    ours, theirs = np.split(np.where(amounts > _CLOSED**0.5 * slacks / 100, amounts, 0), [rows])
    return ours / ours.sum(), theirs / theirs.sum()


def _newton(
    payoffs: Array, amounts: Array, slacks: Array
) -> Callable[[Array], tuple[Array, Array]]:
    """A function from the wanted change in the products to the steps in amounts and slacks."""
    rows = len(payoffs)
    ours, theirs = np.split(amounts, [rows])
    our_slack, their_slack = np.split(slacks, [rows])
    our_residual, their_residual = (
        1 - payoffs @ theirs - our_slack,
        1 - ours @ payoffs + their_slack,
    )
    scaled = payoffs * np.sqrt(ours / our_slack)[:, None]
    normal = scaled.T @ scaled
    normal[np.diag_indices_from(normal)] *= 1 + 1e-14
    normal[np.diag_indices_from(normal)] += their_slack / theirs
    factor = cho_factor(normal, overwrite_a=True, check_finite=False)

    def step(change: Array) -> tuple[Array, Array]:
        pull = (change[:rows] - ours * our_residual) / our_slack
        wanted = their_residual - pull @ payoffs + change[rows:] / theirs
        their_move = cho_solve(factor, wanted, check_finite=False)
        move = np.concatenate((pull + ours / our_slack * (payoffs @ their_move), their_move))
        return move, (change - slacks * move) / amounts

    return step


def _reach(amounts: Array, slacks: Array, move: Array, slack_step: Array) -> float:
    """The longest step, up to 1, that leaves everything at least 0."""
    return 1 / float(max(1, (-move / amounts).max(), (-slack_step / slacks).max()))


def regret_matching(
    table: Array, rival_table: Array, rounds: int, deadline: Deadline
) -> tuple[Array, Array] | None:
    """Nearly optimal chances, by predictive regret matching (Farina, Kroer and Sandholm 2021).

    `rival_table` is the same game with the column player's deployments and results in rows.
    """
    sides = [np.zeros((4, size), np.float32) for size in table.shape]
    for side in sides:
        side[_CHANCES] = 1 / side.shape[1]
    stride = 1 + _CELLS_AT_A_TIME // table.size
    for first in range(0, rounds, stride):
        if deadline.over:
            return None
        _match_regrets(table, rival_table, sides[0], sides[1], first, min(first + stride, rounds))
    ours, theirs = (side[_AVERAGE].astype(float) for side in sides)
    return ours / ours.sum(), theirs / theirs.sum()


@kernel
def _match_regrets(
    table: Array, rival_table: Array, ours: Array, theirs: Array, first: int, last: int
) -> None:
    for turn in range(first, last):
        _respond(ours, rival_table, theirs[_CHANCES], (turn + 1.0) ** 3)
        _respond(theirs, table, ours[_CHANCES], (turn + 1.0) ** 3)


@kernel
def _respond(side: Array, rival_table: Array, rival_chances: Array, weight: float) -> None:
    """Play in proportion to the regrets so far, with the latest counted twice."""
    chances, regrets, losses, average = (
        side[_CHANCES],
        side[_REGRETS],
        side[_LOSSES],
        side[_AVERAGE],
    )
    _weigh_rows(rival_table, rival_chances, losses)
    expected = total = 0.0
    for play in range(len(losses)):
        expected += chances[play] * losses[play]
    for play in range(len(losses)):
        regrets[play] = max(regrets[play] + expected - losses[play], 0)
        chances[play] = max(regrets[play] + expected - losses[play], 0)
        total += chances[play]
    for play in range(len(losses)):
        chances[play] = chances[play] / total if total > 0 else 1 / len(losses)
        average[play] += weight * chances[play]


@kernel
def _weigh_rows(table: Array, chances: Array, sums: Array) -> None:
    """`sums = chances @ table`, four rows at a time, passing over those of no chance."""
    used = np.zeros(len(chances) + 3, np.int64)
    weights, count = np.zeros(len(used), np.float32), 0
    for row in range(len(chances)):
        used[count], weights[count] = row, chances[row]
        count += chances[row] > 0
    for column in range(len(sums)):
        sums[column] = 0
    for first in range(0, count, 4):
        a, b = table[used[first]], table[used[first + 1]]
        c, d = table[used[first + 2]], table[used[first + 3]]
        p, q, r, s = weights[first], weights[first + 1], weights[first + 2], weights[first + 3]
        for column in range(len(sums)):
            pair = p * np.float32(a[column]) + q * np.float32(b[column])
            sums[column] += pair + (r * np.float32(c[column]) + s * np.float32(d[column]))
