"""`solve`: the leader's best sites, given that a rival will answer."""

from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_whole
from outplay.core.result import status_of
from outplay.core.search import Deadline, Search
from outplay.market._allocation.outcome import Group, Outcome
from outplay.market._discrete.p_median import median_sites
from outplay.market._geometry.space import Space
from outplay.market._leader.centroid import best_plan
from outplay.market._leader.follower import Game, Plan, Sites, best_response, make_game
from outplay.market._model.limits import enforce_solve
from outplay.market._model.market import Setting, count_of
from outplay.market._model.places import Places
from outplay.market._model.rules import doubt_of
from outplay.market._results import Median, Solution, shared_fields, sites_of
from outplay.market.io._market import read_market
from outplay.market.io._roles import Said

_GRACE_SECONDS = 0.2  # Even with no time at all, a small problem's first plan is answered exactly.


def solve(
    customers: Any,
    candidates: Any = None,
    *,
    open: Number,
    answer: Number,
    rivals: Any = None,
    own: Any = None,
    distances: Any = None,
    weights: Any = None,
    columns: Said | None = None,
    lonlat: bool | None = None,
    seed: int = 0,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Solution:
    """The `open` candidates that keep most weight once the rival opens its best `answer` of them.

    `own` and `rivals` are the sites that the two firms already have. Market are as for `score`.
    The `seed` steers the first search, and so may decide between equally good plans.
    """
    counts = {"open": count_of(open, "open"), "answer": count_of(answer, "answer")}
    seed = as_whole(seed, "seed", 0)
    sites = {"rivals": rivals, "own": own, "candidates": candidates}
    with Search(time_limit, workers, control) as search:
        inputs = read_market(
            customers, sites, distances, weights=weights, columns=columns, lonlat=lonlat
        )
        setting = Setting(inputs)
        if not setting.has_candidates:
            raise InputError(
                "the two firms need sites to choose from; give `candidates`", "candidates"
            )
        listed = setting.candidates(counts)
        game, nearest = _prepare(setting, listed, (counts["open"], counts["answer"]), search)
        median = best_response(game, nearest, _with_grace(search))
        plan, upper = best_plan(game, median, search, seed)
        if plan.left > plan.value and not search.over:
            plan = max(best_response(game, plan.sites, search), plan, key=lambda plan: plan.value)
    return _result(setting, listed, plan, upper, median)


def _with_grace(search: Search) -> Deadline:
    return search if search.remaining > _GRACE_SECONDS else Deadline(_GRACE_SECONDS)


def _prepare(
    setting: Setting, candidates: Places, counts: tuple[int, int], search: Search
) -> tuple[Game, Sites]:
    """The problem as numbers, and the p-median choice."""
    space = setting.space
    enforce_solve(len(space.weights), len(candidates))
    distances = space.table(candidates)
    rival, own = (space.nearest(group.sites).distance for group in setting.existing)
    deadline = _with_grace(search)
    nearest = _median(space, distances, own, counts[0], deadline.within(deadline.remaining / 3))
    return make_game(distances, own, rival, space.weights, space.tie, counts), nearest


def _median(space: Space, distances: Floats, own: Floats, count: int, deadline: Deadline) -> Sites:
    costs = np.ascontiguousarray(space.travelled(distances) * space.weights)
    ceiling = space.travelled(np.minimum(own, distances.max(axis=0))) * space.weights
    return tuple(median_sites(costs, ceiling, count, deadline).tolist())


def _answer_to(plan: Plan, sites: int) -> list[int]:
    """The rival's sites. One on top of the leader's would win nothing, so it goes elsewhere."""
    kept = [site for site in plan.answer if site not in plan.sites]
    spare = sorted(set(range(sites)) - {*plan.sites, *kept})
    return sorted([*kept, *spare][: len(plan.answer)])


def _result(
    setting: Setting, candidates: Places, plan: Plan, upper: float, median: Plan
) -> Solution:
    new, answer = candidates.take(plan.sites), candidates.take(_answer_to(plan, len(candidates)))
    outcome = Outcome(
        setting.space, [*setting.existing, Group("new", new), Group("answer", answer)], 2
    )
    doubt = doubt_of(setting.space.weights)
    proved = plan.left <= plan.value and not doubt
    guaranteed = max(outcome.amount(plan.value) - doubt, 0)
    value = outcome.value if proved else min(guaranteed, outcome.value)
    bound = min(outcome.amount(upper) + doubt, outcome.total)
    bound = value if upper <= plan.value and not doubt else max(bound, value)
    ignoring = Median(
        sites=tuple(candidates.take(median.sites).ids),
        answer=tuple(candidates.take(_answer_to(median, len(candidates))).ids),
        value=value if median.sites == plan.sites else outcome.amount(median.left),
    )
    return Solution(
        value=value,
        lower=value,
        upper=bound,
        status=status_of(value, bound),
        sites=sites_of(outcome, "new"),
        answer=sites_of(outcome, "answer"),
        answer_proved=proved,
        median=ignoring,
        gain=max(value - ignoring.value, 0),
        **shared_fields(outcome, setting.inputs),
    )
