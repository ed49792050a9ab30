"""`solve`: the leader's best sites, given that a rival will answer."""

from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_whole
from outplay.core.result import status_of
from outplay.core.search import Deadline, Search
from outplay.market.duel import Duel, Plan, Sites, judge, make_duel
from outplay.market.leader import best_plan
from outplay.market.limits import enforce_solve
from outplay.market.median import median_sites
from outplay.market.outcome import Group, Outcome
from outplay.market.places import Places
from outplay.market.read import read_inputs
from outplay.market.results import Median, Solution, shared_fields, sites_of
from outplay.market.roles import Said
from outplay.market.rules import doubt_of
from outplay.market.setting import Setting, count_of
from outplay.market.space import Space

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

    `own` and `rivals` are the sites that the two firms already have. Inputs are as for `score`.
    The `seed` steers the first search, and so may decide between equally good plans.
    """
    counts = {"open": count_of(open, "open"), "answer": count_of(answer, "answer")}
    seed = as_whole(seed, "seed", 0)
    sites = {"rivals": rivals, "own": own, "candidates": candidates}
    with Search(time_limit, workers, control) as search:
        inputs = read_inputs(
            customers, sites, distances, weights=weights, columns=columns, lonlat=lonlat
        )
        setting = Setting(inputs)
        if not setting.has_candidates:
            raise InputError(
                "the two firms need sites to choose from; give `candidates`", "candidates"
            )
        listed = setting.candidates(counts)
        duel, nearest = _prepare(setting, listed, (counts["open"], counts["answer"]), search)
        median = judge(duel, nearest, _with_grace(search))
        plan, upper = best_plan(duel, median, search, seed)
        if plan.left > plan.value and not search.over:
            plan = max(judge(duel, plan.sites, search), plan, key=lambda plan: plan.value)
    return _result(setting, listed, plan, upper, median)


def _with_grace(search: Search) -> Deadline:
    return search if search.remaining > _GRACE_SECONDS else Deadline(_GRACE_SECONDS)


def _prepare(
    setting: Setting, candidates: Places, counts: tuple[int, int], search: Search
) -> tuple[Duel, Sites]:
    """The problem as numbers, and the p-median choice."""
    space = setting.space
    enforce_solve(len(space.weights), len(candidates))
    distances = space.table(candidates)
    rival, own = (space.nearest(group.sites).distance for group in setting.existing)
    deadline = _with_grace(search)
    nearest = _median(space, distances, own, counts[0], deadline.within(deadline.remaining / 3))
    return make_duel(distances, own, rival, space.weights, space.tie, counts), nearest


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
