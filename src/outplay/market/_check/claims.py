"""The claims of a saved market, each tested against the rules."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import shapely

from outplay.core.arrays import Array
from outplay.core.errors import quoted
from outplay.files.areas import covers
from outplay.files.document import Document
from outplay.files.outlines import read_area
from outplay.files.verdict import Claims
from outplay.market._check.covering import covering_more
from outplay.market._check.rules import SavedMarket, Sites, join
from outplay.market._check.saved import Posed, SavedReply, SavedScore, SavedSite, SavedSolution

_TABLE_PAIRS = 20_000_000
_ENUMERATED = 1_000_000_000
_ENUMERATED_SETS = 20_000


class Check:
    def __init__(self, document: Document, claims: Claims) -> None:
        self.document, self.claims = document, claims
        self.problem = problem = document.decode(Posed).problem
        self.market = market = SavedMarket(document, problem)
        self.rivals, self.own = market.sites(problem.rivals), market.sites(problem.own)
        self.slack = 0 if market.whole else 3e-9 * market.total

    def _amount(self, exact: Fraction) -> float:
        if abs(exact) > 1e300:
            self.document.fail("a number is too large")
        return int(exact) if self.market.whole and exact.denominator == 1 else float(exact)

    def score(self, saved: SavedScore) -> None:
        new = self.market.sites(self.problem.new)
        held = self.market.held(self.rivals, join(self.own, new))
        self._test_range(saved.value, held, "the own sites win the value")
        self._by_site(saved, join(self.rivals, self.own, new))
        listed = [site.id for site in saved.sites]
        self.claims.test(listed == self.own.ids + new.ids, "the sites are those of the problem")

    def reply(self, saved: SavedReply) -> None:
        value, upper = self._bounds(saved)
        free = self.problem.candidates is None and self.market.roads is None
        count = self.problem.open
        new = self._free_sites(saved.sites) if free else self._chosen("sites", saved.sites, count)
        if new is None:
            return
        held = self.market.held(self.rivals, join(self.own, new))
        self._test_range(saved.value, held, "with these sites the firm holds the value")
        least, most = self.market.held(self.rivals, self.own)
        self._test_range(saved.gain, (value - most, value - least), "the gain is as stated")
        self._by_site(saved, join(self.rivals, self.own, new))
        self._upper(upper, None if free else self._best_reply(count, upper))

    def solve(self, saved: SavedSolution) -> None:
        (value, upper), problem = self._bounds(saved), self.problem
        room = len(self._candidates().ids) - problem.open
        new = self._chosen("sites", saved.sites, problem.open)
        answer = self._chosen("answer", saved.answer, min(problem.answer, room))
        if new is None or answer is None:
            return
        ours, proved = join(self.own, new), saved.answer_proved
        least, most = self.market.held(self.rivals, ours, answer)
        claim = f"against this answer the leader keeps {'' if proved else 'at least '}the value"
        self._test_range(saved.value, (least if proved else 0, most), claim)
        self._by_site(saved, join(self.rivals, ours, answer))
        self._no_better_answer(ours, value)
        self._upper(upper, self._best_plan())
        self.claims.skip("the comparison with the p-median choice")

    def _test_range(self, exact: Fraction, span: tuple[float, float], claim: str) -> None:
        stated = self._amount(exact)
        holds = span[0] - self.slack <= stated <= span[1] + self.slack
        self.claims.test(holds, claim, f"it is {span[1]:,.16g}, not {stated:,.16g}")

    def _bounds(self, saved: SavedReply) -> tuple[float, float]:
        fits = saved.lower == saved.value <= saved.upper and saved.exact in (None, saved.value)
        earned = (saved.status == "optimal") == (saved.lower == saved.upper)
        self.claims.test(fits and earned, "the bounds fit the value and the status")
        return self._amount(saved.value), self._amount(saved.upper)

    def _upper(self, upper: float, best: float | None) -> None:
        claim = "no choice of sites does better than the upper bound"
        if best is None:
            self.claims.skip(claim)
        else:
            self.claims.test(best <= upper + self.slack, claim, f"one reaches {best:,.16g}")

    def _candidates(self) -> Sites:
        market, group = self.market, self.problem.candidates
        if group is None:
            roads = market.roads or self.document.fail("there are no candidates")
            return Sites(list(roads), np.array(list(roads.values())), np.ones(len(roads)))
        listed = market.sites(group)
        if self.problem.within is None:
            return listed
        return listed.take(np.flatnonzero(self._allowed(market.points_of(group))).tolist())

    def _allowed(self, points: Array) -> Array:
        planar = not self.market.lonlat
        area = read_area(self.problem.within, planar=planar, name=self.document.name)
        rounding = 1e-12 * np.abs(area.bounds).max()
        on_edge = shapely.dwithin(area, shapely.points(points), rounding)
        return np.asarray(covers(area, points, planar=planar) | on_edge)

    def _chosen(self, key: str, listed: list[SavedSite], count: int) -> Sites | None:
        candidates, ids = self._candidates(), [site.id for site in listed]
        claim = f"{quoted(key)} lists as many different candidates as were asked for"
        if not self.claims.test(len(set(ids) & set(candidates.ids)) == len(ids) == count, claim):
            return None
        chosen = candidates.take([candidates.ids.index(name) for name in ids])
        if self.market.roads is None and ids:
            in_place = np.array_equal(self.market.embed(self._points(listed)), chosen.where)
            self.claims.test(in_place, f"the sites in {quoted(key)} are where those candidates are")
        return chosen

    def _points(self, sites: list[SavedSite]) -> Array:
        points = [(s.lon, s.lat) if self.market.lonlat else (s.x, s.y) for s in sites]
        if any(None in point for point in points):
            self.document.fail("a site has no coordinates")
        return np.array(points)

    def _free_sites(self, listed: list[SavedSite]) -> Sites | None:
        claim = "as many sites open as were asked for"
        if not self.claims.test(len(listed) == self.problem.open, claim):
            return None
        points = self._points(listed)
        if self.problem.within is not None:
            self.claims.test(self._allowed(points).all(), "the sites are in the allowed area")
        self.claims.skip("the outlines of the regions")
        return Sites([site.id for site in listed], self.market.embed(points), np.ones(len(listed)))

    def _by_site(self, saved: SavedScore, sites: Sites) -> None:
        market, claim = self.market, "each site wins its weight in by_site"
        total = (market.total, market.total)
        self._test_range(saved.total, total, "the total is that of the customers")
        stated = np.array(list(map(self._amount, saved.by_site.values())), object)
        if len(stated) != len(sites.ids) or not sites.ids:
            self.claims.test(False, claim, "it does not list every site")
        elif len(stated) * len(market.weights) > _TABLE_PAIRS:
            self.claims.skip(claim)
        elif market.decay is not None:
            self.claims.test(
                np.abs(market.huff_weights(sites) - stated).max() <= market.huff_doubt, claim
            )
        else:
            distances = market.distances(sites)
            may_win = ~market.beats(distances.min(axis=0), distances, surely=True)
            least, most = (
                (may_win & (may_win.sum(axis=0) == 1)) @ market.weights,
                may_win @ market.weights,
            )
            fits = (least - self.slack <= stated) & (stated <= most + self.slack)
            self.claims.test(fits.all() and abs(stated.sum() - market.total) <= self.slack, claim)

    def _table(self) -> tuple[Sites, Array] | None:
        candidates = self._candidates()
        if len(candidates.ids) * len(self.market.weights) > _TABLE_PAIRS:
            return None
        return candidates, self.market.distances(candidates)

    def _best_reply(self, count: int, upper: float) -> float | None:
        """The upper bound if no choice surely holds more, else what one holds. None if in doubt."""
        market, table = self.market, self._table()
        if table is None:
            return None
        if market.decay is not None:
            return self._best_under_huff(table[0], count)
        rival = market.nearest(self.rivals)
        ours = market.beats(market.nearest(self.own), rival, surely=True)
        held, wins = market.weights[ours].sum(), market.beats(table[1], rival, surely=True)
        gained = covering_more(wins, market.weights * ~ours, count, upper - held, self.slack)
        return None if gained is None else gained + held

    def _best_under_huff(self, candidates: Sites, count: int) -> float | None:
        market, existing = self.market, join(self.rivals, self.own)
        taken = set(zip(existing.ids, map(bytes, existing.where), strict=True))
        places = zip(candidates.ids, map(bytes, candidates.where), strict=True)
        free = [site for site, place in enumerate(places) if place not in taken]
        if (
            not 0
            < math.comb(len(free), count)
            <= min(_ENUMERATED_SETS, _ENUMERATED / 10 / count / len(market.weights))
        ):
            return None
        pulls, theirs = market.pulls(candidates), market.pulls(self.rivals).sum(axis=0)
        present = market.pulls(existing).sum(axis=0)
        left = min(
            (market.weights * theirs / (present + pulls[list(sites)].sum(axis=0))).sum()
            for sites in combinations(free, count)
        )
        return float(market.total - left - market.huff_doubt)

    def _no_better_answer(self, ours: Sites, value: float) -> None:
        market, table = self.market, self._table()
        claim, our = "no answer leaves the leader less than the value", market.nearest(ours)
        held = market.weights * market.beats(our, market.nearest(self.rivals), surely=False)
        taken = None
        if table is not None:
            wins = market.beats(table[1], our, surely=True)
            taken = covering_more(wins, held, self.problem.answer, held.sum() - value, self.slack)
        if taken is None:
            self.claims.skip(claim)
        else:
            left = held.sum() - taken
            self.claims.test(left >= value - self.slack, claim, f"one leaves {left:,.16g}")

    def _best_plan(self) -> float | None:
        """Every choice against every answer, if they are few."""
        market, table = self.market, self._table()
        counts = [self.problem.open, self.problem.answer]
        sets = [math.comb(len(table[1]), count) if table else 0 for count in counts]
        if table is None or not 0 < min(sets) <= max(sets) <= _ENUMERATED_SETS:
            return None
        if (
            math.prod(sets) * len(market.weights) > _ENUMERATED
            or max(sets) * len(market.weights) > _TABLE_PAIRS
        ):
            return None
        sites, rows = range(len(table[1])), table[1]
        plans, answers = (
            np.array([rows[list(chosen)].min(axis=0) for chosen in combinations(sites, count)])
            for count in counts
        )
        own, rival, best = market.nearest(self.own), market.nearest(self.rivals), 0
        worst = answers[:1]
        for our in np.minimum(plans, own):
            held = market.weights * market.beats(our, rival, surely=True)
            if (~market.beats(worst, our, surely=False) @ held).min() > best:
                kept = ~market.beats(answers, our, surely=False) @ held
                best, worst = max(best, kept.min()), np.vstack([worst, answers[kept.argmin()]])
        return best
