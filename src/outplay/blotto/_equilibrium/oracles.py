"""Replies to one mixed strategy in the game of wins: found by annealing, and bounded two ways."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from outplay.blotto._best_response.annealing import anneal, score_of
from outplay.blotto._best_response.iterative_deepening import Proof
from outplay.blotto._best_response.rivals import rivals_of
from outplay.blotto._equilibrium.mixed_strategy import Mix, Tested
from outplay.blotto._model.rules import Deployment, apportion
from outplay.blotto._model.weights import rounded_weights
from outplay.blotto._sweep.prefix_sums import TOTAL
from outplay.blotto._sweep.sweep import Sweep, castle_order
from outplay.core.search import Deadline, Search
from outplay.files.packing import pack, unpack

_THOROUGH = 5_000
"""An attack lengthens its walks against a larger mix than this, to offset their usual cap."""

_ROUNDING = 1e-12
"""More than is lost when whole weights are stated as chances."""


class Oracle:
    """The search for replies to one mix by branch and bound, in payoffs from -1 to 1."""

    def __init__(self, mix: Mix, worths: Sequence[int], soldiers: int, top: int = 1) -> None:
        weights = rounded_weights(mix.chances)
        self.mix, self._total, self._error = mix, weights.total, 2 * weights.error
        self.rivals = rivals_of(mix.deployments, weights.counts, worths, soldiers)
        self.proof = Proof(self.rivals, top)
        plain = apportion(soldiers, worths)
        self.proof.offer({plain: score_of(self.rivals, plain)})

    def score(self, payoff: float) -> int:
        return math.floor((payoff + 1) * self._total)

    def probe(
        self, search: Search, walks: int, random: np.random.Generator, effort: float
    ) -> dict[Deployment, int]:
        """Good replies. The more deployments are mixed, the finer the differences between them."""
        temperature = 0.2 * effort**0.2 / math.sqrt(len(self.mix.chances))
        replies = anneal(search, self.rivals, walks, random, temperature=temperature, effort=effort)
        self.proof.offer(replies)
        return replies

    def attack(self, search: Search, random: np.random.Generator) -> None:
        """Look hard for the best reply."""
        self.probe(search, 16, random, max(1.5, len(self.mix.chances) / _THOROUGH))

    def tested(self) -> Tested:
        concedes = min(self.proof.upper / self._total - 1 + self._error, 1.0)
        return Tested(
            self.mix, concedes, self.proof.best / self._total - 1, self.proof.tree.nodes()
        )


class Sweeper:
    """The sweep over replies to one mix, whose chances are whole parts of `TOTAL`."""

    def __init__(self, mix: Mix, worths: Sequence[int], soldiers: int, order: list[int]) -> None:
        self.mix, self._game = mix, (worths, soldiers)
        weights = np.rint(mix.chances * TOTAL).astype(np.int64)
        sent = np.minimum(mix.deployments, soldiers + 1)
        self.sweep = Sweep(sent, weights, worths, soldiers, order)

    @classmethod
    def of(cls, mix: Mix, worths: Sequence[int], soldiers: int) -> "Sweeper | None":
        """For a mix as near this one as whole parts allow; None if it does not suit a sweep."""
        parts = np.diff(np.rint(np.cumsum(mix.chances) * TOTAL), prepend=0)
        near = Mix.of(mix.deployments, parts)
        order = castle_order(np.minimum(near.deployments, soldiers + 1), worths)
        return None if order is None else cls(near, worths, soldiers, order)

    def run(
        self, search: Search, deadline: Deadline, target: float, on_piece: Callable[[], None]
    ) -> None:
        """Go on until the mix is shown to concede at most `target`, or the bound is exact."""
        oracle = Oracle(self.mix, *self._game)
        oracle.attack(search, np.random.default_rng(0))
        found = oracle.tested().found
        self.sweep.best = max(self.sweep.best, round((found + 1) * TOTAL))
        self.sweep.run(search, deadline, math.floor((target - _ROUNDING + 1) * TOTAL), on_piece)

    def tested(self) -> Tested:
        concedes = min(self.sweep.upper / TOTAL - 1 + _ROUNDING, 1.0)
        why = "its bound comes from scoring every reply, which leaves no tree to replay"
        return Tested(self.mix, concedes, self.sweep.best / TOTAL - 1, why)

    def state(self) -> dict[str, Any]:
        """Plain data for a checkpoint."""
        sweep = self.sweep
        bounds = {"bounds": pack(sweep.bounds), "slack": sweep.slack, "best": sweep.best}
        return {"mix": self.mix, "order": sweep.order} | bounds

    @classmethod
    def restored(cls, state: Mapping[str, Any], worths: Sequence[int], soldiers: int) -> "Sweeper":
        sweeper = cls(Mix.restored(state["mix"]), worths, soldiers, state["order"])
        sweep = sweeper.sweep
        sweep.bounds[:] = unpack(state["bounds"], np.uint16, "the checkpoint")
        sweep.upper = int(sweep.bounds.max())
        sweep.slack, sweep.best = state["slack"], state["best"]
        return sweeper
