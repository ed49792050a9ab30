"""The claims of a saved market about its own play, each tested against the rules."""

from fractions import Fraction

import numpy as np
import shapely

from outplay.core.arrays import Array
from outplay.core.errors import quoted
from outplay.files.areas import covers
from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.market._check.choices import area_of, candidates_of
from outplay.market._check.optimum import Optimum
from outplay.market._check.rules import SavedMarket, Sites, join
from outplay.market._check.saved import Posed, SavedReply, SavedScore, SavedSite, SavedSolution


class Check:
    def __init__(self, document: Document, claims: Claims) -> None:
        self.document, self.claims = document, claims
        self.problem = document.decode(Posed).problem
        self.market = SavedMarket(document, self.problem)

    def score(self, saved: SavedScore) -> None:
        market = self.market
        new = market.sites(self.problem.new)
        self._equal(saved.value, market.held(join(market.own, new)), "the own sites win the value")
        self._shares(saved, new)
        listed = [site.id for site in saved.sites]
        self.claims.test(listed == market.own.ids + new.ids, "the sites are those of the problem")

    def reply(self, saved: SavedReply) -> None:
        market, count = self.market, self.problem.open
        self._bounds(saved)
        if self.problem.candidates is None and market.roads is None:
            candidates, new = None, self._free_sites(saved.sites)
        else:
            candidates = candidates_of(market, count)
            chosen = self._chosen("sites", saved.sites, candidates, count)
            new = None if chosen is None else candidates.take(chosen)
        if new is None:
            return
        held = market.held(join(market.own, new))
        self._equal(saved.value, held, "with these sites the firm holds the value")
        self._equal(saved.gain, held - market.held(market.own), "the gain is as stated")
        self._shares(saved, new)
        optimum = Optimum(market, saved, self.claims)
        if candidates is None:
            optimum.anywhere()
        else:
            optimum.reply(candidates)

    def solve(self, saved: SavedSolution) -> None:
        market, problem = self.market, self.problem
        self._bounds(saved)
        candidates = candidates_of(market, max(problem.open, problem.answer))
        room = min(problem.answer, len(candidates.ids) - problem.open)
        plan = self._chosen("sites", saved.sites, candidates, problem.open)
        answer = self._chosen("answer", saved.answer, candidates, room)
        if plan is None or answer is None:
            return
        self.claims.test(not set(plan) & set(answer), "the answer leaves the leader's sites alone")
        new, theirs = candidates.take(plan), candidates.take(answer)
        kept = market.held(join(market.own, new), theirs)
        if saved.answer_proved:
            self._equal(saved.value, kept, "against this answer the leader keeps the value")
        else:
            claim = "against this answer the leader keeps at least the value"
            self.claims.test(0 <= saved.value <= kept + market.slack, claim, f"it is {kept:,.16g}")
        self._shares(saved, new, theirs)
        Optimum(market, saved, self.claims).leader(candidates, plan)
        self.claims.note("the comparison with the choice that ignores the rival")

    def _fits(self, stated: Fraction, true: float) -> bool:
        if abs(stated) > 1e300:
            self.document.fail("a number is too large")
        return abs(stated - Fraction(true)) <= self.market.slack

    def _equal(self, stated: Fraction, true: float, claim: str) -> None:
        fits = self._fits(stated, true)
        self.claims.test(fits, claim, f"it is {true:,.16g}, not {float(stated):,.16g}")

    def _bounds(self, saved: SavedReply) -> None:
        if max(abs(saved.upper), abs(saved.value)) > 1e30:
            self.document.fail("a number is too large")
        fits = saved.lower == saved.value <= saved.upper and saved.exact in (None, saved.value)
        earned = (saved.status == "optimal") == (saved.lower == saved.upper)
        self.claims.test(fits and earned, "the bounds fit the value and the status")

    def _chosen(
        self, key: str, listed: list[SavedSite], candidates: Sites, count: int
    ) -> list[int] | None:
        ids = [site.id for site in listed]
        claim = f"{quoted(key)} lists as many different candidates as were asked for"
        if not self.claims.test(len(set(ids) & set(candidates.ids)) == len(ids) == count, claim):
            return None
        chosen = [candidates.ids.index(name) for name in ids]
        if self.market.roads is None and ids:
            apart = np.abs(self.market.embed(self._points(listed)) - candidates.where[chosen])
            claim = f"the sites in {quoted(key)} are where those candidates are"
            self.claims.test(apart.max() <= self.market.tie, claim)
        return chosen

    def _points(self, sites: list[SavedSite]) -> Array:
        points = [(s.lon, s.lat) if self.problem.lonlat else (s.x, s.y) for s in sites]
        if any(None in point for point in points):
            self.document.fail("a site has no coordinates")
        return np.array(points)

    def _free_sites(self, listed: list[SavedSite]) -> Sites | None:
        if self.market.huff:
            self.document.fail("there are no candidates")
        claim = "as many sites open as were asked for"
        if not self.claims.test(len(listed) == self.problem.open, claim):
            return None
        points, area = self._points(listed), area_of(self.market)
        if area is not None:
            rounding = 1e-12 * np.abs(area.bounds).max()
            on_edge = shapely.dwithin(area, shapely.points(points), rounding)
            inside = covers(area, points, planar=not self.problem.lonlat) | on_edge
            self.claims.test(inside.all(), "the sites are in the allowed area")
        self.claims.note("the outlines of the regions")
        return Sites([site.id for site in listed], self.market.embed(points), np.ones(len(listed)))

    def _shares(self, saved: SavedScore, *added: Sites) -> None:
        market, problem = self.market, self.problem
        self._equal(saved.total, market.total, "the total is that of the customers")
        won, stated = market.by_site(market.rivals, market.own, *added), saved.by_site.values()
        fits = len(stated) == len(won) and all(map(self._fits, stated, won.tolist()))
        self.claims.test(fits, "each site wins its weight in by_site")
        if saved.unserved is not None:
            reached = market.nearest(join(market.rivals, market.own, *added)) < np.inf
            self._equal(saved.unserved, market.weigh(~reached), "the unserved weight is as stated")
        if saved.huff is not None:
            names = ("decay", "decay_kind", "size_power", "min_distance")
            same = saved.huff == {name: getattr(problem, name) for name in names}
            self.claims.test(same, "the parameters of Huff's rule are those of the problem")
