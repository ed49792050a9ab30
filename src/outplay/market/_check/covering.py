"""Choices under the nearest rule, in integers: maximal covering and its Lagrangian bound.

Charge each customer a multiplier from 0 to its weight. A choice wins at most the uncharged weight
and the multipliers that its sites collect. HiGHS only proposes multipliers.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from outplay.core.arrays import Array
from outplay.core.search import Deadline

_PROGRAM_ENTRIES = 1_000_000
_PROGRAM_SECONDS = 5


class Covering(NamedTuple):
    """`wins[site, customer]`. The weights are rounded up to `units`, of which `scale` make 1."""

    opened: list[int]
    names: Array
    left: int
    need: int
    wins: sparse.csr_array
    units: Array
    scale: float

    def value(self, places: Array) -> int:
        return int(self.units[np.unique(self.wins[places].indices)].sum())

    def gains(self) -> Array:
        return np.asarray(self.wins @ self.units)

    def bounds(self, hint: Array) -> list[tuple[float, Array]]:
        charges = [self.units, 0 * self.units]
        if len(hint) == len(self.units):
            scaled = np.clip(hint, 0, self.units / self.scale) * self.scale
            charges.append(np.minimum(scaled.astype(np.int64), self.units))
        return [(int((self.units - charge).sum()), self.wins @ charge) for charge in charges]

    def propose(self, deadline: Deadline) -> tuple[Array, Array]:
        (sites, customers), gains = self.wins.shape, self.gains()
        if not 0 < self.wins.nnz <= _PROGRAM_ENTRIES:
            return np.empty(0), gains
        top, is_site = self.units.max(), np.append(np.ones(sites), np.zeros(customers))
        needs_a_site = sparse.hstack([-self.wins.T.astype(float), sparse.eye(customers)])
        solved = optimize.linprog(
            np.append(np.zeros(sites), -self.units / top),
            sparse.vstack([needs_a_site, is_site]),
            np.append(np.zeros(customers), self.left),
            bounds=(0, 1),
            options={"time_limit": min(deadline.remaining, _PROGRAM_SECONDS)},
        )
        if not solved.success:
            return np.empty(0), gains
        return -solved.ineqlin.marginals[:-1] * (top / self.scale), solved.x[:sites]

    def part(self, kept: Array, opened: int | None = None) -> "Covering":
        """Customers whom the same sites win become one, found by a sum of random labels.

        The one is won by any site that won any of them, so a chance likeness only weakens a bound.
        """
        extra = [] if opened is None else [opened]
        wins, won = self.wins[np.flatnonzero(kept)], self.wins[extra].indices
        labels = np.random.default_rng(0).integers(1, 2**63, wins.shape[0]) @ wins
        rest = np.bincount(wins.indices, minlength=len(self.units)) > 0
        rest[won] = False
        customers = np.flatnonzero(rest)
        _, first, alike = np.unique(labels[customers], return_index=True, return_inverse=True)
        classes = np.argsort(np.argsort(first))[alike]
        shape = (len(self.units), len(first))
        merge = sparse.csr_array((np.ones(len(customers), bool), (customers, classes)), shape)
        return Covering(
            opened=[*self.opened, *self.names[extra].tolist()],
            names=self.names[kept],
            left=self.left - len(extra),
            need=self.need - int(self.units[won].sum()),
            wins=wins @ merge,
            units=self.units @ merge,
            scale=self.scale,
        )


def next_sum(goal: Fraction, weights: Array) -> Fraction:
    """Whole weights that reach `goal` also reach the next whole number."""
    return goal if (weights % 1).any() else Fraction(math.ceil(goal))


def covering(wins: sparse.csr_array, weights: Array, count: int, goal: Fraction) -> Covering:
    """The choices of `count` sites, which must win `goal`. No bound can overflow 63 bits."""
    in_play = weights[np.bincount(wins.indices, minlength=len(weights)) > 0]
    total, goal = in_play.sum(), next_sum(goal, in_play)
    scale = 2.0 ** (63 - (count + 1).bit_length() - math.frexp(max(total, 1e-200))[1])
    units = np.ceil(np.minimum(weights, total) * scale).astype(np.int64)
    need = math.ceil(goal * Fraction(scale))
    whole = Covering([], np.arange(wins.shape[0]), count, need, wins, units, scale)
    return whole.part(np.ones(wins.shape[0], bool))
