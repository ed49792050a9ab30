"""`reply`: the best new sites against rivals who stay where they are."""

from typing import Any

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.core.result import status_of
from outplay.core.search import Search
from outplay.market._allocation.outcome import Group, Outcome, pulls_by_customers
from outplay.market._discrete.lagrangian import coverage_of_sets
from outplay.market._discrete.maximal_covering import Selection, best_sites
from outplay.market._model.limits import (
    CAPTURES,
    OPENED_ANYWHERE,
    enforce_reply,
)
from outplay.market._model.market import Setting, count_of, decay_of
from outplay.market._model.places import Places
from outplay.market._model.rules import TOLERANCE, doubt_of, nearer
from outplay.market._results import Reply, shared_fields, sites_of
from outplay.market.io._market import read_market
from outplay.market.io._roles import Said

_SAMPLED_CUSTOMERS = 1_000
_GRACE_SECONDS = 0.2


def reply(
    customers: Any,
    rivals: Any = None,
    *,
    own: Any = None,
    candidates: Any = None,
    distances: Any = None,
    open: Number = 1,
    within: Any = None,
    weights: Any = None,
    columns: Said | None = None,
    lonlat: bool | None = None,
    rule: str = "nearest",
    decay: Number = 2,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Reply:
    """The `open` new sites with which our firm holds most weight. Market are as for `score`.

    They are chosen from the `candidates`; or else from the other sites in `distances`; or else
    from every point of the plane. `within` (GeoJSON, or a Shapely area) says where they may be.
    """
    count, power = count_of(open, "open"), decay_of(rule, decay)
    sites = {"rivals": rivals, "own": own, "candidates": candidates}
    reading: dict[str, Any] = {"weights": weights, "columns": columns, "lonlat": lonlat}
    with Search(time_limit, workers, control) as search:
        setting = Setting(
            read_market(customers, sites, distances, huff=power is not None, **reading)
        )
        if not len(setting.sites("rivals")):
            raise InputError(
                "there are no rivals, so any site wins everyone; give `rivals`", "rivals"
            )
        return _Replier(setting, count, power, search).reply(within)


class _Replier:
    def __init__(self, setting: Setting, count: int, decay: float | None, search: Search) -> None:
        self.setting, self.count, self.decay, self.search = setting, count, decay, search
        self.space = setting.space
        self.now = Outcome(self.space, setting.existing, 2, decay)
        self.held = self.now.value
        self.doubt = doubt_of(self.space.weights) if decay is None else 0

    def reply(self, within: Any) -> Reply:
        area = None
        if within is not None:
            from outplay.market._continuous.best_response import allowed_area

            area = allowed_area(within, self.setting.inputs)
        if not self.setting.has_candidates:
            return self._anywhere(area)
        candidates = self.setting.candidates({"open": self.count}, area)
        enforce_reply(len(self.space.weights), len(candidates), huff=self.decay is not None)
        choice = (
            self._nearest(candidates) if self.decay is None else self._huff(candidates, self.decay)
        )
        return self._result(candidates.take(choice.sites), choice.upper, [])

    @property
    def _late(self) -> bool:
        """Whether to answer from a part of the problem. A small one is always laid out whole."""
        return self.search.over and self.search.seconds > _GRACE_SECONDS

    def _report(self, lower: float, upper: float) -> None:
        self.search.report(lower=self.held + lower, upper=self.held + upper + self.doubt)

    def _contested(self) -> tuple[Ints, Floats]:
        """The rivals' customers who could be won, and how far each is from its rival."""
        rival, own = (nearest.distance for nearest in self.now.nearest)
        theirs = ~nearer(own, rival, self.space.tie) & (rival > self.space.tie)
        customers = np.flatnonzero(theirs & (self.space.weights > 0))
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
            coverage_of_sets(sets, weights), self.count, self.search, report=self._report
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

    def _huff(self, candidates: Places, decay: float) -> Selection:
        from outplay.market._discrete.huff import best_pulls

        self.space.table(candidates, slice(0))
        rivals, existing = self.now.starts[1:]
        pulls, weights = (
            np.empty((len(candidates), len(self.space.weights))),
            self.space.weights.copy(),
        )
        groups = [*(group.sites for group in self.now.groups), candidates]
        for customers, table in pulls_by_customers(self.space, groups, decay):
            present = table[:existing].sum(axis=0)
            weights[customers] *= table[:rivals].sum(axis=0) / present
            pulls[:, customers] = table[existing:] / present
            if customers.stop is not None and customers.stop < len(weights) and self._late:
                few = slice(min(customers.stop, _SAMPLED_CUSTOMERS))
                seen = best_pulls(pulls[:, few].copy(), weights[few], self.count, self.search, None)
                return seen._replace(upper=float(self.space.weights.sum()))
        return best_pulls(pulls, weights, self.count, self.search, self._report)

    def _anywhere(self, area: Any) -> Reply:
        from outplay.market._continuous.best_response import best_anywhere

        if self.decay is not None:
            raise InputError("a reply under Huff's rule needs `candidates`", "candidates")
        OPENED_ANYWHERE.enforce(self.count, "open")
        rivals, rows = self.setting.sites("rivals"), range(1, self.count + 1)
        found = best_anywhere(
            self.space, rivals, self._contested(), area, self.count, self.search, self._report
        )
        ids, weights = [f"new {row}" for row in rows], np.ones(self.count)
        sites = Places(
            name="new", role="new", ids=ids, rows=rows, weights=weights, points=found.coordinates
        )
        return self._result(sites, found.upper, found.regions)

    def _result(self, sites: Places, most_gained: float, regions: list[Any]) -> Reply:
        """The value is counted afresh from the sites, by the rules."""
        outcome = Outcome(
            self.space, [*self.now.groups, Group("new", sites)], 2, self.decay, regions
        )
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
            **shared_fields(outcome, self.setting.inputs),
        )
