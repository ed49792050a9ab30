"""The best response for each objective, in exact values and with true bounds."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import starmap

import numpy as np

from outplay.blotto._best_response.annealing import anneal, score_of
from outplay.blotto._best_response.dynamic_program import (
    best_deployments,
    best_payoffs,
    castle_payoffs,
    marginals_of,
)
from outplay.blotto._best_response.iterative_deepening import Proof
from outplay.blotto._best_response.rivals import rivals_of
from outplay.blotto._contest.round_robin import results_against
from outplay.blotto._model import limits
from outplay.blotto._model.field import Field
from outplay.blotto._model.rules import Deployment, apportion
from outplay.blotto._model.weights import (
    ROUNDED_TOTAL,
    WIDEST_TOTAL,
    WholeWeights,
    rounded_weights,
    whole_weights,
)
from outplay.core.arrays import Array
from outplay.core.search import Search

_FIRST_WALKS = 48
_BOXES_PER_WALK = 2_000
_QUICK_ARMY = 5_000


@dataclass(frozen=True)
class Candidate:
    """One of the best deployments."""

    deployment: Deployment
    value: Fraction | float


@dataclass(frozen=True)
class Best:
    """What a method found. Nothing beats `upper` by more than the `error` of the weights."""

    top: list[Candidate]
    upper: Fraction | float
    top_proved: bool
    most: Fraction | float
    error: float
    trees: tuple[Array | str, ...] = ()


def most_wins(search: Search, field: Field, given: Array, top: int) -> Best:
    rules, weights = field.rules, whole_weights(given)
    state = search.resume({"search": "blotto reply", "top": top} | field.problem())
    # A checkpoint's scores are in its own units, and format 1 rounded past a lower total.
    widest = state.get("widest", ROUNDED_TOTAL) if state else WIDEST_TOTAL
    searched = weights if weights.error or weights.total <= widest else rounded_weights(given)
    rivals = rivals_of(field.deployments, searched.counts, rules.whole_worths, rules.soldiers)
    proof = Proof(rivals, top)
    most = _stated(weights.total * weights.unit, weights)

    def upper() -> Fraction | float:
        bound = _stated(proof.upper * searched.unit / 2, weights)
        return bound if searched is weights else min(bound + Fraction(searched.error), most)

    def candidate(deployment: Deployment, score: int) -> Candidate:
        if searched is not weights:
            results = results_against(deployment, field.deployments, rules.whole_worths)
            score = int(weights.counts @ (1 + results))
        return Candidate(deployment, _stated(score * weights.unit / 2, weights))

    def on_piece() -> None:
        lower = proof.best * searched.unit / 2 - searched.error
        search.report(lower=lower, upper=upper(), note=f"{proof.searched:,} boxes searched")
        search.save(lambda: proof.state(search.running) | {"widest": widest})

    if state:
        proof.restore(state)
    else:
        plain = apportion(rules.soldiers, rules.whole_worths)
        proof.offer({plain: score_of(rivals, plain)})
    _prove(search, proof, on_piece)
    search.save(lambda: proof.state([]) | {"widest": widest}, final=True)
    leaders = sorted(starmap(candidate, proof.leaders.items()), key=lambda each: -each.value)
    proved = proof.finished and (searched is weights or leaders[-1].value == most)
    return Best(leaders, upper(), proved, most, weights.error, (proof.tree.nodes(),))


def _prove(search: Search, proof: Proof, on_piece: Callable[[], None]) -> None:
    """Alternate annealing with passes of the proof, each in step with the other's effort."""
    while not proof.finished and not search.over:
        if not proof.in_pass:
            walks = proof.passes[-1][1] // _BOXES_PER_WALK if proof.passes else _FIRST_WALKS
            if walks:
                random = np.random.default_rng(len(proof.passes))
                proof.offer(anneal(search, proof.rivals, min(walks, 10_000), random))
            on_piece()
        if not proof.finished and not search.over:
            proof.advance(search, on_piece)


def most_points(search: Search, field: Field, given: Array, top: int) -> Best:
    rules, weights = field.rules, whole_weights(given)
    limits.POINTS_CELLS.enforce((rules.soldiers + 1) * len(rules.castles), "soldiers")
    units = max(sum(rules.whole_worths), 1)
    fits = weights.total * units <= WIDEST_TOTAL
    kind = np.int64 if fits else object
    rivals = marginals_of(field.deployments, weights.counts.astype(kind), rules.soldiers)
    gains = castle_payoffs(rivals, np.array(rules.whole_worths, kind), rules.ties == "split")
    most = sum(rules.castles, Fraction(0))
    error = float(most) * 2 * weights.error / float(weights.total * weights.unit)

    def candidate(deployment: Deployment) -> Candidate:
        halves = int(gains[np.arange(len(gains)), deployment].sum())
        return Candidate(deployment, _stated(most * halves / (2 * units * weights.total), weights))

    # A table that takes no time to speak of is worth finishing, whatever the limit.
    best = best_payoffs(gains, None if fits and rules.soldiers <= _QUICK_ARMY else search)
    if best is None:
        plain = candidate(apportion(rules.soldiers, rules.whole_worths))
        return Best([plain], most, False, most, error)
    found = list(map(candidate, best_deployments(gains, best, top)))
    return Best(found, found[0].value, True, most, error)


def _stated(value: Fraction, weights: WholeWeights) -> Fraction | float:
    """A value is exact only if the weights are."""
    return float(value) if weights.error else value
