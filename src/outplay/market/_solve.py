"""`solve`: the leader's best sites, given that a rival will answer."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.arrays import Floats
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_whole
from outplay.core.result import status_of
from outplay.core.search import Deadline, Search
from outplay.files.packing import pack
from outplay.files.result import timed
from outplay.market._allocation.outcome import Outcome
from outplay.market._allocation.pulls import pulls_by_customers, settled
from outplay.market._discrete.huff import best_pulls, relative_pulls
from outplay.market._discrete.lagrangian import coverage_of_sets
from outplay.market._discrete.maximal_covering import best_sites
from outplay.market._discrete.p_median import median_sites
from outplay.market._discrete.trace import TOO_LARGE, Trace
from outplay.market._geometry.space import Space
from outplay.market._leader.centroid import Conclusion, best_plan
from outplay.market._leader.huff import HuffGame, huff_game
from outplay.market._leader.nearest import nearest_game
from outplay.market._leader.pool import Game, Plan, Sites
from outplay.market._model.huff import MOST_EXPONENT, Decay, Huff, as_huff
from outplay.market._model.limits import enforce_solve
from outplay.market._model.market import Market, free_candidates, sites_as
from outplay.market._model.places import Places
from outplay.market._model.rules import count_of, doubt_of, nearer
from outplay.market._reply import contested, has_contest, require_sizes
from outplay.market._results import Median, Solution, shared_fields, sites_of
from outplay.market.io import Layer, Systems, read_market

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
    crs: Systems = None,
    streets: Layer | None = None,
    max_distance: Number | None = None,
    sparse: bool = False,
    rule: str = "nearest",
    decay: Decay = None,
    decay_kind: str | None = None,
    size_power: Number | None = None,
    min_distance: Number | None = None,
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
    rule, decay, decay_kind, size_power, min_distance
        As for `score`. Under Huff's rule the rival cannot open a candidate that we have taken.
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
    Under Huff's rule, the sequential problem of Qi, Jiang and Shen (arXiv 2103.04259).

    Examples
    --------
    >>> homes = [(0, 0, 10), (2, 0, 30), (5, 1, 20), (9, 0, 25)]
    >>> plan = solve(homes, [(1, 0), (4, 0), (8, 0)], open=1, answer=1)
    >>> plan.sites[0].x, plan.value, plan.status
    (4.0, 45, 'optimal')
    """
    counts = count_of(open, "open"), count_of(answer, "answer")
    seed = as_whole(seed, "seed", 0)
    asked = as_huff(rule, decay, decay_kind, size_power, min_distance)
    with Search(time_limit, workers, control) as search:
        market = read_market(
            customers, rivals, own, candidates=candidates, distances=distances,
            weights=weights, columns=columns, lonlat=lonlat, crs=crs, streets=streets,
            max_distance=max_distance, sparse=sparse, rule="huff" if asked else rule, leader=True,
        )  # fmt: skip
        listed = free_candidates(market, open=counts[0], answer=counts[1])
        if listed is None:
            cause = "the two firms need sites to choose from; give `candidates`"
            raise InputError(cause, "candidates")
        enforce_solve(len(market.customers), len(listed))
        space = Space(market)
        huff = settled(asked, space)
        game, usual = _prepare(space, listed, huff, counts, _with_grace(search))
        plans = {name: game.respond(sites, _with_grace(search)) for name, sites in usual.items()}
        first = max(plans.values(), key=lambda plan: plan.value)
        found, trace = best_plan(game, first, search, seed), Trace()
        proved = found.upper <= found.best.value
        if proved or (found.best.left > found.best.value and not search.over):
            again = game.respond(found.best.sites, _with_grace(search), trace=trace)
            if again.left > again.value:
                found = found._replace(answers="time ran out before it was written down")
            if found.best.left > found.best.value and again.value >= found.best.value:
                found = found._replace(best=again)
    new, theirs = listed.take(found.best.sites), listed.take(_answer_to(found.best, len(listed)))
    outcome = Outcome(space, {"new": new, "answer": theirs}, huff)
    fields = shared_fields(outcome, open=counts[0], answer=counts[1])
    return _result(outcome, listed, found, trace, plans, fields)


def _with_grace(search: Search) -> Deadline:
    return search if search.remaining > _GRACE_SECONDS else Deadline(_GRACE_SECONDS)


def _prepare(
    space: Space, candidates: Places, huff: Huff | None, counts: tuple[int, int], deadline: Deadline
) -> tuple[Game, dict[str, Sites]]:
    """The problem as numbers, and the choices of planners who ignore the answer, by method."""
    deadline = deadline.within(deadline.remaining / 3)
    if huff is not None:
        game = _huff_game(space, candidates, huff, counts)
        if has_contest(space.market):
            return game, {"reply": _reply_sites(game, deadline)}
        return game, {
            "p-median": _median_sites(space, space.table(candidates), counts[0], deadline)
        }
    distances = space.table(candidates)
    usual = {"p-median": _median_sites(space, distances, counts[0], deadline)}
    rival, own = (
        space.nearest(sites_as(space.market, role)).distance for role in ("rivals", "own")
    )
    if has_contest(space.market):
        won = contested(space, own, rival)
        captures = (nearer(row[won], rival[won], space.tie) for row in distances)
        sets = [np.flatnonzero(wins).astype(np.uint32) for wins in captures]
        coverage = coverage_of_sets(sets, space.weights[won])
        usual["reply"] = best_sites(coverage, counts[0], deadline).sites
    return nearest_game(distances, own, rival, space.weights, space.tie, counts), usual


def _huff_game(space: Space, candidates: Places, huff: Huff, counts: tuple[int, int]) -> HuffGame:
    require_sizes(space.market, candidates)
    rivals, own = sites_as(space.market, "rivals"), sites_as(space.market, "own")
    existing, customers = len(rivals) + len(own), len(space.weights)
    pulls, ours, theirs = np.empty((len(candidates), customers)), *np.empty((2, customers))
    for part, table in pulls_by_customers(space, [rivals, own, candidates], huff, existing):
        theirs[part] = table[: len(rivals)].sum(axis=0)
        ours[part], pulls[:, part] = table[len(rivals) : existing].sum(axis=0), table[existing:]
    if huff.decay_kind == "exponential":
        _refuse_steep_decay(pulls / candidates.weights[:, None] ** huff.size_power, ours + theirs)
    return huff_game(pulls, ours, theirs, space.weights, counts)


def _refuse_steep_decay(decays: Floats, present: Floats) -> None:
    """Any two candidates may meet, so no pull that could matter may have been cut off."""
    most = np.exp(MOST_EXPONENT - 1)
    if (decays > most).any() or ((decays > 0) & (decays < 1 / most) & (present == 0)).any():
        raise InputError(
            f"the decay is so steep that pulls differ by more than e^{MOST_EXPONENT:.0f}. It is "
            "per unit of distance, a metre on a map; lower `decay`, or give `max_distance`",
            "decay",
        )


def _reply_sites(game: HuffGame, deadline: Deadline) -> Sites:
    present = game.own + game.rival
    pulls, weights = relative_pulls(game.pulls, present), game.weights * (game.rival / present)
    return best_pulls(pulls, weights, game.opened, deadline).sites


def _median_sites(space: Space, distances: Floats, count: int, deadline: Deadline) -> Sites:
    own = space.nearest(sites_as(space.market, "own")).distance
    costs = space.travelled(distances)
    if not np.isfinite(costs).all():  # To be out of reach costs twice the longest trip.
        costs = np.minimum(costs, 2 * costs.max(initial=0.0, where=np.isfinite(costs)) or 1.0)
    ceiling = np.minimum(space.travelled(own), costs.max(axis=0)) * space.weights
    costs = np.ascontiguousarray(costs * space.weights)
    return tuple(median_sites(costs, ceiling, count, deadline).tolist())


def _answer_to(plan: Plan, sites: int) -> list[int]:
    """The rival's sites. One on top of the leader's would win nothing, so it goes elsewhere."""
    kept = [site for site in plan.answer if site not in plan.sites]
    spare = sorted(set(range(sites)) - {*plan.sites, *kept})
    return sorted([*kept, *spare][: len(plan.answer)])


def _proof(answers: list[Sites], trace: Trace) -> dict[str, Any]:
    return {"answers": pack(np.array(answers, np.uint16)), "tree": trace.packed()}


def _result(
    outcome: Outcome,
    candidates: Places,
    found: Conclusion,
    trace: Trace,
    usual: Mapping[str, Plan],
    fields: Mapping[str, Any],
) -> Solution:
    plan, upper, answers = found
    doubt = doubt_of(outcome.space.weights) if outcome.huff is None else 0
    proved = plan.left <= plan.value and not doubt
    guaranteed = max(outcome.amount(plan.value) - doubt, 0)
    value = outcome.value if proved else min(guaranteed, outcome.value)
    bound = min(outcome.amount(upper) + doubt, outcome.total)
    bound = value if upper <= plan.value and not doubt else max(bound, value)
    others = [
        Median(
            sites=tuple(candidates.take(other.sites).ids),
            answer=tuple(candidates.take(_answer_to(other, len(candidates))).ids),
            value=value if other.sites == plan.sites else outcome.amount(other.left),
            method=method,
        )
        for method, other in usual.items()
    ]
    answers = answers if trace.whole else TOO_LARGE
    return Solution(
        value=value,
        lower=value,
        upper=bound,
        status=status_of(value, bound),
        sites=sites_of(outcome, "new"),
        answer=sites_of(outcome, "answer"),
        answer_proved=proved,
        ignoring=others[-1],
        median=others[0],
        gain=max(value - others[0].value, 0),
        _proof=answers if isinstance(answers, str) else partial(_proof, answers, trace),
        **fields,
    )
