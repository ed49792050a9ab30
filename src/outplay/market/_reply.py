"""`reply`: the best new sites against rivals who stay where they are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.arrays import Floats, Ints
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.core.result import status_of
from outplay.core.search import Search
from outplay.files.result import timed
from outplay.market._allocation.outcome import Outcome
from outplay.market._allocation.pulls import pulls_by_customers, settled, shares_of
from outplay.market._discrete.huff import best_pulls, relative_pulls
from outplay.market._discrete.lagrangian import coverage_of_sets
from outplay.market._discrete.maximal_covering import Selection, best_sites
from outplay.market._discrete.trace import TOO_LARGE, Trace
from outplay.market._geometry.space import Space
from outplay.market._model.huff import Decay, Huff, as_huff
from outplay.market._model.limits import CAPTURES, OPENED_ANYWHERE, enforce_reply
from outplay.market._model.market import Market, free_candidates, sites_as
from outplay.market._model.places import Places, named_places
from outplay.market._model.rules import TOLERANCE, count_of, doubt_of, nearer
from outplay.market._results import Reply, shared_fields, sites_of
from outplay.market.io import Layer, Systems, read_market

_SAMPLED_CUSTOMERS = 1_000
_GRACE_SECONDS = 0.2


@timed
def reply(
    customers: Layer | Market | None,
    rivals: Layer | None = None,
    *,
    own: Layer | None = None,
    candidates: Layer | None = None,
    distances: Layer | None = None,
    open: Number = 1,
    within: Layer | None = None,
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
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Reply:
    """The new sites with which our firm holds most weight: the follower's best response.

    They are chosen from the candidates; or else from the other sites in `distances`; or else
    from every point of the plane. With no rivals and a `max_distance`, this is maximal covering.

    Parameters
    ----------
    customers, rivals, own, candidates, distances, within, weights, columns, lonlat
        As for `io.read_market`. A `Market` that it gave stands for them all.
    crs, streets, max_distance, sparse
        As for `io.read_market`.
    open : int
        How many sites to open.
    rule, decay, decay_kind, size_power, min_distance
        As for `score`. Huff's rule needs candidates.
    time_limit, workers, control
        As for every search: the seconds that it may take, the pieces of work to run at once,
        and a `Control` to watch, stop or resume it.

    Returns
    -------
    Reply

    References
    ----------
    Maximal covering, with a Lagrangian bound by the volume algorithm of Barahona and Anbil.

    Examples
    --------
    >>> minutes = [[3, 9, 2], [8, 4, 7], [6, 6, 9]]
    >>> found = reply([10, 20, 30], rivals=[0], distances=minutes)
    >>> found.sites[0].id, found.value, found.status
    ('2', 30, 'optimal')
    """
    count = count_of(open, "open")
    asked = as_huff(rule, decay, decay_kind, size_power, min_distance)
    with Search(time_limit, workers, control) as search:
        market = read_market(
            customers, rivals, own, candidates=candidates, distances=distances, within=within,
            weights=weights, columns=columns, lonlat=lonlat, crs=crs, streets=streets,
            max_distance=max_distance, sparse=sparse, rule="huff" if asked else rule,
        )  # fmt: skip
        if not has_contest(market):
            cause = (
                "there are no rivals, so any site wins everyone; give `rivals` or `max_distance`"
            )
            raise InputError(cause, "rivals")
        space = Space(market)
        return _Follower(space, count, settled(asked, space), search).reply()


def has_contest(market: Market) -> bool:
    """Whether it matters where a firm opens, if nobody answers."""
    table = market.distances
    holes = table is not None and bool(np.isinf(table.matrix).any())
    return bool(sites_as(market, "rivals")) or market.max_distance is not None or holes


def contested(space: Space, own: Floats, rival: Floats) -> Ints:
    """The customers who could still be won, given how far each is from the two firms."""
    theirs = ~nearer(own, rival, space.tie) & (rival > space.tie)
    return np.flatnonzero(theirs & (space.weights > 0))


def require_sizes(market: Market, candidates: Places) -> None:
    """Under Huff's rule, candidates that come from a table need sizes if other sites have them."""
    if any(sites.weighted for sites in market.sites.values()) and not candidates.weighted:
        raise InputError(
            f"the open sites have sizes, but {candidates.name} has none; give `candidates` with "
            'their sizes, or `attractiveness="none"`',
            "attractiveness",
        )


def _tree(trace: Trace) -> dict[str, Any]:
    return {"tree": trace.packed()}


class _Follower:
    def __init__(self, space: Space, count: int, huff: Huff | None, search: Search) -> None:
        self.space, self.market, self.huff = space, space.market, huff
        self.count, self.search = count, search
        self.now = Outcome(self.space, {}, self.huff)
        self.trace = Trace()
        self.held = self.now.value
        self.doubt = doubt_of(self.space.weights) if huff is None else 0

    def reply(self) -> Reply:
        candidates = free_candidates(self.market, open=self.count)
        if candidates is None:
            return self._anywhere()
        enforce_reply(len(self.space.weights), len(candidates), huff=self.huff is not None)
        if self.huff is None or not sites_as(self.market, "rivals"):
            choice = self._nearest(candidates)  # With no rivals, all who are in reach are won.
        else:
            choice = self._huff(candidates, self.huff)
        proof = partial(_tree, self.trace) if self.trace.whole else TOO_LARGE
        return self._result(candidates.take(choice.sites), choice.upper, proof)

    @property
    def _late(self) -> bool:
        """Whether to answer from a part of the problem. A small one is always laid out whole."""
        return self.search.over and self.search.seconds > _GRACE_SECONDS

    def _report(self, lower: float, upper: float) -> None:
        self.search.report(lower=self.held + lower, upper=self.held + upper + self.doubt)

    def _contested(self) -> tuple[Ints, Floats]:
        """The customers who could still be won, and how far each is from a rival."""
        rival, own = (nearest.distance for nearest in self.now.nearest)
        customers = contested(self.space, own, rival)
        return customers, rival[customers]

    def _nearest(self, candidates: Places) -> Selection:
        customers, reach = self._contested()
        self._refuse_too_many_captures(candidates, customers, reach)
        sets, weights = [], self.space.weights[customers]
        for table in self.space.by_sites(candidates, customers):
            sets += [
                np.flatnonzero(wins).astype(np.uint32)
                for wins in nearer(table, reach, self.space.tie)
            ]
            if len(sets) < len(candidates) and self._late:
                sets += [np.empty(0, np.uint32)] * (self.count - len(sets))
                seen = best_sites(coverage_of_sets(sets, weights), self.count, self.search)
                return seen._replace(upper=float(weights.sum()))
        return best_sites(
            coverage_of_sets(sets, weights),
            self.count,
            self.search,
            report=self._report,
            trace=self.trace,
        )

    def _refuse_too_many_captures(self, candidates: Places, customers: Ints, reach: Floats) -> None:
        """Estimate their number from a sample, so that the refusal is quick."""
        if len(customers) * len(candidates) > CAPTURES.most:
            size = min(len(customers), _SAMPLED_CUSTOMERS, 10**7 // len(candidates))
            sample = np.random.default_rng(0).choice(len(customers), size, replace=False)
            wins = nearer(
                self.space.table(candidates, customers[sample]), reach[sample], self.space.tie
            )
            CAPTURES.enforce(wins.sum() * len(customers) / size, "candidates")

    def _huff(self, candidates: Places, huff: Huff) -> Selection:
        require_sizes(self.market, candidates)
        self.space.table(candidates, slice(0))
        rivals, existing = self.now.starts[1:]
        pulls, weights = (
            np.empty((len(candidates), len(self.space.weights))),
            self.space.weights.copy(),
        )
        groups = [*(group.sites for group in self.now.groups), candidates]
        for customers, table in pulls_by_customers(self.space, groups, huff, existing):
            present = table[:existing].sum(axis=0)
            weights[customers] *= 1 - shares_of(table[rivals:existing].sum(axis=0), present)
            pulls[:, customers] = relative_pulls(table[existing:], present)
            if customers.stop is not None and customers.stop < len(weights) and self._late:
                few = slice(min(customers.stop, _SAMPLED_CUSTOMERS))
                seen = best_pulls(pulls[:, few].copy(), weights[few], self.count, self.search)
                return seen._replace(upper=float(self.space.weights.sum()))
        return best_pulls(pulls, weights, self.count, self.search, self._report, trace=self.trace)

    def _anywhere(self) -> Reply:
        from outplay.market._continuous.best_response import best_anywhere

        if self.huff is not None:
            raise InputError("a reply under Huff's rule needs `candidates`", "candidates")
        OPENED_ANYWHERE.enforce(self.count, "open")
        found = best_anywhere(self.space, self._contested(), self.count, self.search, self._report)
        sites = named_places([f"new {number + 1}" for number in range(self.count)], "new", "new")
        sites = replace(sites, points=found.coordinates)
        return self._result(sites, found.upper, found.proof.copy, found.regions)

    def _result(
        self,
        sites: Places,
        most_gained: float,
        proof: Callable[[], Mapping[str, Any]] | str,
        regions: Sequence[Any] = (),
    ) -> Reply:
        """The value is counted afresh from the sites, by the rules."""
        outcome = Outcome(self.space, {"new": sites}, self.huff, regions)
        upper = min(self.held + outcome.amount(most_gained) + self.doubt, outcome.total)
        if upper <= outcome.value + (0 if outcome.whole else TOLERANCE * outcome.total):
            upper = outcome.value
        return Reply(
            value=outcome.value,
            lower=outcome.value,
            upper=upper,
            status=status_of(outcome.value, upper),
            sites=sites_of(outcome, "new"),
            gain=outcome.amount(max(outcome.value - self.held, 0)),
            _proof=proof,
            **shared_fields(outcome, open=self.count),
        )
