"""`solve`: the leader's best sites, given that a rival will answer."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_whole
from outplay.core.result import status_of
from outplay.core.search import Deadline, Search
from outplay.files.result import timed
from outplay.market._allocation.outcome import Outcome
from outplay.market._discrete.p_median import median_sites
from outplay.market._geometry.space import Space
from outplay.market._leader.centroid import best_plan
from outplay.market._leader.follower import Game, Plan, Sites, best_response, make_game
from outplay.market._model.limits import enforce_solve
from outplay.market._model.market import Market, free_candidates, sites_as
from outplay.market._model.places import Places
from outplay.market._model.rules import count_of, doubt_of
from outplay.market._results import Median, Solution, shared_fields, sites_of
from outplay.market.io import Layer, read_market

_GRACE_SECONDS = 0.2  # Even with no time at all, a small problem's first plan is answered exactly.


@timed
def solve(
    customers: Layer | Market | None,
    candidates: Layer | None = None,
    *,
    open: Number,
    answer: Number,
    rivals: Layer | None = None,
    own: Layer | None = None,
    distances: Layer | None = None,
    weights: str | ArrayLike | None = None,
    columns: Mapping[str, str | None] | None = None,
    lonlat: bool | None = None,
    crs: str | None = None,
    streets: Layer | None = None,
    max_distance: Number | None = None,
    sparse: bool = False,
    seed: int = 0,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Solution:
    """The candidates that keep most weight once the rival answers: the Stackelberg leader's.

    Parameters
    ----------
    customers, candidates, rivals, own, distances, weights, columns, lonlat
        As for `io.read_market`. A `Market` that it gave stands for them all.
    crs, streets, max_distance, sparse
        As for `io.read_market`.
    open, answer : int
        How many candidates we open, and how many the rival then opens.
    seed : int
        Steers the first search, and so may decide between equally good plans.
    time_limit, workers, control
        As for every search: the seconds that it may take, the pieces of work to run at once,
        and a `Control` to watch, stop or resume it.

    Returns
    -------
    Solution

    References
    ----------
    Hakimi's (r|p)-centroid, by the cuts of Alekseeva and Kochetov and of Roboredo and Pessoa.

    Examples
    --------
    >>> homes = [(0, 0, 10), (2, 0, 30), (5, 1, 20), (9, 0, 25)]
    >>> plan = solve(homes, [(1, 0), (4, 0), (8, 0)], open=1, answer=1)
    >>> plan.sites[0].x, plan.value, plan.status
    (4.0, 45, 'optimal')
    """
    counts = count_of(open, "open"), count_of(answer, "answer")
    seed = as_whole(seed, "seed", 0)
    with Search(time_limit, workers, control) as search:
        market = read_market(
            customers, rivals, own, candidates=candidates, distances=distances,
            weights=weights, columns=columns, lonlat=lonlat, crs=crs, streets=streets,
            max_distance=max_distance, sparse=sparse, leader=True,
        )  # fmt: skip
        listed = free_candidates(market, open=counts[0], answer=counts[1])
        if listed is None:
            cause = "the two firms need sites to choose from; give `candidates`"
            raise InputError(cause, "candidates")
        space = Space(market)
        game, nearest = _prepare(space, listed, counts, search)
        median = best_response(game, nearest, _with_grace(search))
        plan, upper = best_plan(game, median, search, seed)
        if plan.left > plan.value and not search.over:
            plan = max(best_response(game, plan.sites, search), plan, key=lambda plan: plan.value)
    return _result(space, game, listed, plan, upper, median)


def _with_grace(search: Search) -> Deadline:
    return search if search.remaining > _GRACE_SECONDS else Deadline(_GRACE_SECONDS)


def _prepare(
    space: Space, candidates: Places, counts: tuple[int, int], search: Search
) -> tuple[Game, Sites]:
    """The problem as numbers, and the p-median choice."""
    enforce_solve(len(space.weights), len(candidates))
    distances = space.table(candidates)
    rival, own = (
        space.nearest(sites_as(space.market, role)).distance for role in ("rivals", "own")
    )
    deadline = _with_grace(search)
    costs = space.travelled(distances)
    if not np.isfinite(costs).all():  # To be out of reach costs twice the longest trip.
        costs = np.minimum(costs, 2 * costs.max(initial=0.0, where=np.isfinite(costs)) or 1.0)
    ceiling = np.minimum(space.travelled(own), costs.max(axis=0)) * space.weights
    costs = np.ascontiguousarray(costs * space.weights)
    nearest = median_sites(costs, ceiling, counts[0], deadline.within(deadline.remaining / 3))
    del costs  # It is as large as each table of the game.
    game = make_game(distances, own, rival, space.weights, space.tie, counts)
    return game, tuple(nearest.tolist())


def _answer_to(plan: Plan, sites: int) -> list[int]:
    """The rival's sites. One on top of the leader's would win nothing, so it goes elsewhere."""
    kept = [site for site in plan.answer if site not in plan.sites]
    spare = sorted(set(range(sites)) - {*plan.sites, *kept})
    return sorted([*kept, *spare][: len(plan.answer)])


def _result(
    space: Space, game: Game, candidates: Places, plan: Plan, upper: float, median: Plan
) -> Solution:
    new, answer = candidates.take(plan.sites), candidates.take(_answer_to(plan, len(candidates)))
    outcome, doubt = Outcome(space, {"new": new, "answer": answer}), doubt_of(space.weights)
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
        **shared_fields(outcome, open=game.opened, answer=game.answered),
    )
