"""The best deployment against a field."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from outplay.blotto import limits
from outplay.blotto.anneal import anneal, score_of
from outplay.blotto.arena import arena_of
from outplay.blotto.field import Entries, Field, as_field
from outplay.blotto.points import best_deployments, best_takings, chances, takings
from outplay.blotto.proof import Proof
from outplay.blotto.rules import OBJECTIVES, Deployment, apportion
from outplay.blotto.scoring import results_against
from outplay.blotto.weights import WholeWeights, exact_weights
from outplay.core.control import Control
from outplay.core.numbers import Number, as_choice, as_whole
from outplay.core.result import SearchResult
from outplay.core.search import Search
from outplay.files.table import Rejected

_FIRST_WALKS = 48
_BOXES_PER_WALK = 2_000
_EXACT_IN_FLOATS = 2**52


@dataclass(frozen=True)
class Candidate:
    """One of the best deployments."""

    deployment: Deployment
    value: Fraction | float


@dataclass(frozen=True, kw_only=True)
class Reply(SearchResult[Fraction | float]):
    """The best deployment found, and its `wins`, `ties` and `losses`, without weights.

    `most` is what `value` would be if nothing were ever lost. `top_proved` says that nothing
    left out of `top` does better than its last.
    """

    deployment: Deployment
    objective: str
    entries: int
    wins: int
    ties: int
    losses: int
    most: Fraction | float
    top: tuple[Candidate, ...]
    top_proved: bool
    rejected: tuple[Rejected, ...]


@dataclass(frozen=True)
class _Best:
    """What a method found. `upper` is None when the first of `top` is proved best."""

    top: list[Candidate]
    upper: Fraction | float | None
    top_proved: bool
    most: Fraction | float
    error: float


def reply(
    field: Entries,
    *,
    objective: str = "wins",
    top: Number = 1,
    weights: ArrayLike | None = None,
    soldiers: Number | None = None,
    castles: Iterable[Number] | None = None,
    ties: str | None = None,
    allow_unused: bool | None = None,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Reply:
    """The deployment with the most wins plus half ties, or the most mean "points", against `field`.

    An entry counts `weights` times. `top` asks for that many of the best deployments. The rules
    are as in `score`. Wins are found by annealing and proved by branch and bound; points, by a
    dynamic program.
    """
    objective = as_choice(objective, "objective", OBJECTIVES)
    wanted = as_whole(top, "top", 1)
    limits.TOP.enforce(wanted, "top")
    with Search(time_limit, workers, control) as search:
        field = as_field(field, soldiers, castles, ties, allow_unused, weights=weights)
        whole = exact_weights(np.ones(len(field)) if field.weights is None else field.weights)
        method = _most_wins if objective == "wins" else _most_points
        found = method(search, field, whole, wanted)
    best = found.top[0]
    results = results_against(best.deployment, field.deployments, field.rules)
    upper = best.value if found.upper is None else found.upper
    return Reply(
        value=best.value,
        lower=best.value - found.error if found.error else best.value,
        upper=upper + found.error if found.error else upper,
        status="optimal" if upper <= best.value else "bounded",
        deployment=best.deployment,
        objective=objective,
        entries=len(field),
        wins=int((results > 0).sum()),
        ties=int((results == 0).sum()),
        losses=int((results < 0).sum()),
        most=found.most,
        top=tuple(found.top),
        top_proved=found.top_proved,
        rejected=field.rejected,
    )


def _most_wins(search: Search, field: Field, weights: WholeWeights, top: int) -> _Best:
    rules = field.rules
    arena = arena_of(field.deployments, weights.counts, rules.whole_worths, rules.soldiers)
    proof = Proof(arena, top)

    def worth(score: int) -> Fraction | float:
        value = score * weights.unit / 2
        return float(value) if weights.error else value

    def on_piece() -> None:
        note = f"{proof.searched:,} boxes searched"
        search.report(lower=worth(proof.best), upper=worth(proof.upper), note=note)
        search.save(lambda: proof.state(search.running))

    if state := search.resume({"search": "blotto reply", "top": top} | field.problem()):
        proof.restore(state)
    else:
        plain = apportion(rules.soldiers, rules.whole_worths)
        proof.offer({plain: score_of(arena, plain)})
    _prove(search, proof, on_piece)
    search.save(lambda: proof.state([]), final=True)
    leaders = [Candidate(deployment, worth(score)) for deployment, score in proof.leaders.items()]
    most = worth(2 * weights.total)
    return _Best(leaders, worth(proof.upper), proof.finished, most, weights.error)


def _prove(search: Search, proof: Proof, on_piece: Callable[[], None]) -> None:
    """Alternate annealing with passes of the proof, each in step with the other's effort."""
    while not proof.finished and not search.over:
        if not proof.in_pass:
            walks = proof.passes[-1][1] // _BOXES_PER_WALK if proof.passes else _FIRST_WALKS
            if walks:
                random = np.random.default_rng(len(proof.passes))
                proof.offer(anneal(search, proof.arena, min(walks, 10_000), random))
            on_piece()
        if not proof.finished and not search.over:
            proof.advance(search, on_piece)


def _most_points(search: Search, field: Field, weights: WholeWeights, top: int) -> _Best:
    rules, sent = field.rules, field.deployments
    limits.POINTS_CELLS.enforce((rules.soldiers + 1) * len(rules.castles), "soldiers")
    rivals = chances(sent, weights.counts, rules.soldiers)
    gains = takings(rivals, rules.whole_worths, float(rules.tie_share))
    most = sum(rules.castles, Fraction(0))
    error = float(most) * 2 * weights.error / float(weights.total * weights.unit)
    if weights.total * sum(rules.whole_worths) > _EXACT_IN_FLOATS:
        error += float(most) * 1e-12

    def mean_points(deployment: Deployment) -> Fraction | float:
        beaten, tied = weights.counts @ (sent < deployment), weights.counts @ (sent == deployment)
        shares = zip(rules.castles, beaten.tolist(), tied.tolist(), strict=True)
        points = sum(worth * (won + rules.tie_share * drawn) for worth, won, drawn in shares)
        mean = Fraction(points) / weights.total
        return float(mean) if weights.error else mean

    # A table that takes no time to speak of is worth finishing, whatever the limit.
    best = best_takings(gains, search if rules.soldiers > 5_000 else None)
    if best is None:
        plain = apportion(rules.soldiers, rules.whole_worths)
        return _Best([Candidate(plain, mean_points(plain))], most, False, most, error)
    found = [Candidate(each, mean_points(each)) for each in best_deployments(gains, best, top)]
    return _Best(found, None, True, most, error)
