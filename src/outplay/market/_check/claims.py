"""Checks a saved market from the rules alone. It shares no code with the searches."""

import math
from itertools import combinations

import numpy as np
import shapely

from outplay.core.arrays import Array
from outplay.core.errors import quoted
from outplay.core.result import Claims, Verdict
from outplay.files.areas import covers
from outplay.files.geojson import read_area
from outplay.files.node import Node
from outplay.market._check.covering import covering_more
from outplay.market._check.rules import SavedMarket, Sites, join

_TABLE_PAIRS = 20_000_000
_ENUMERATED = 1_000_000_000
_ENUMERATED_SETS = 20_000


def verify(document: Node) -> Verdict:
    """Recount the value; and where the problem is small enough, solve it again another way."""
    kinds = {
        "market score": _Check.score,
        "market reply": _Check.reply,
        "market solve": _Check.solve,
    }
    check = _Check(document)
    kinds[document["command"].text(*kinds)](check)
    return check.claims.verdict()


class _Check:
    def __init__(self, document: Node) -> None:
        self.document, self.problem, self.claims = document, document["problem"], Claims()
        self.market = market = SavedMarket(self.problem)
        self.rivals, self.own = market.sites("rivals"), market.sites("own")
        self.value = self._amount(document["value"])
        self.slack = 0 if market.whole else 3e-9 * market.total
        total = self._amount(document["total"])
        self._test_range(total, (market.total, market.total), "the total is that of the customers")

    def _amount(self, node: Node) -> float:
        exact = node.fraction(-1e308, 1e308)
        return int(exact) if self.market.whole and exact.denominator == 1 else float(exact)

    def score(self) -> None:
        new = self.market.sites("new")
        held = self.market.held(self.rivals, join(self.own, new))
        self._test_range(self.value, held, "the own sites win the value")
        self._by_site(join(self.rivals, self.own, new))
        listed = [site["id"].text() for site in self.document["sites"].items()]
        self.claims.test(listed == self.own.ids + new.ids, "the sites are those of the problem")

    def reply(self) -> None:
        self._bounds()
        free = "candidates" not in self.problem and self.market.roads is None
        new = self._free_sites() if free else self._chosen("sites", "open")
        if new is None:
            return
        held = self.market.held(self.rivals, join(self.own, new))
        self._test_range(self.value, held, "with these sites the firm holds the value")
        least, most = self.market.held(self.rivals, self.own)
        gain = self._amount(self.document["gain"])
        self._test_range(gain, (self.value - most, self.value - least), "the gain is as stated")
        self._by_site(join(self.rivals, self.own, new))
        self._upper(None if free else self._best_reply(len(new.ids)))

    def solve(self) -> None:
        self._bounds()
        new, answer = self._chosen("sites", "open"), self._chosen("answer", "answer")
        if new is None or answer is None:
            return
        ours = join(self.own, new)
        least, most = self.market.held(self.rivals, ours, answer)
        proved = self.document["answer_proved"].flag()
        claim = f"against this answer the leader keeps {'' if proved else 'at least '}the value"
        self._test_range(self.value, (least if proved else 0, most), claim)
        self._by_site(join(self.rivals, ours, answer))
        self._no_better_answer(ours)
        self._upper(self._best_plan())
        self.claims.skip("the comparison with the p-median choice")

    def _test_range(self, stated: float, span: tuple[float, float], claim: str) -> None:
        holds = span[0] - self.slack <= stated <= span[1] + self.slack
        self.claims.test(holds, claim, f"it is {span[1]:,.16g}, not {stated:,.16g}")

    def _bounds(self) -> None:
        lower, upper = (self._amount(self.document[key]) for key in ("lower", "upper"))
        status = self.document["status"].text("optimal", "bounded")
        exact = self._amount(self.document.get("exact", self.value))
        fits = exact == lower == self.value <= upper and (status == "optimal") == (lower == upper)
        self.claims.test(fits, "the bounds fit the value and the status")

    def _upper(self, best: float | None) -> None:
        claim = "no choice of sites does better than the upper bound"
        if best is None:
            self.claims.skip(claim)
        else:
            holds = best <= self._amount(self.document["upper"]) + self.slack
            self.claims.test(holds, claim, f"one reaches {best:,.16g}")

    def _candidates(self) -> Sites:
        market = self.market
        if "candidates" in self.problem:
            listed = market.sites("candidates")
            if "within" in self.problem:
                points = self.problem["candidates"]["points"].array((len(listed.ids), 2))
                listed = listed.take(np.flatnonzero(self._allowed(points)).tolist())
            return listed
        roads = market.roads or self.problem.fail("there are no candidates")
        return Sites(list(roads), np.array(list(roads.values())), np.ones(len(roads)))

    def _allowed(self, points: Array) -> Array:
        planar = not self.market.lonlat
        area = read_area(self.problem["within"].value, planar=planar, name=self.problem.file)
        rounding = 1e-12 * np.abs(area.bounds).max()
        on_edge = shapely.dwithin(area, shapely.points(points), rounding)
        return np.asarray(covers(area, points, planar=planar) | on_edge)

    def _chosen(self, key: str, count_key: str) -> Sites | None:
        candidates, count = self._candidates(), self.problem[count_key].whole(1)
        listed = self.document[key].items()
        ids = [site["id"].text() for site in listed]
        if key == "answer":
            count = min(count, len(candidates.ids) - self.problem["open"].whole(1))
        claim = f"{quoted(key)} lists as many different candidates as were asked for"
        if not self.claims.test(len(set(ids) & set(candidates.ids)) == len(ids) == count, claim):
            return None
        chosen = candidates.take([candidates.ids.index(name) for name in ids])
        if self.market.roads is None and ids:
            in_place = np.array_equal(self.market.embed(self._points(listed)), chosen.where)
            self.claims.test(in_place, f"the sites in {quoted(key)} are where those candidates are")
        return chosen

    def _points(self, sites: list[Node]) -> Array:
        axes = ("lon", "lat") if self.market.lonlat else ("x", "y")
        return np.array([[site[axis].number(-1e16, 1e16) for axis in axes] for site in sites])

    def _free_sites(self) -> Sites | None:
        listed = self.document["sites"].items()
        if not self.claims.test(
            len(listed) == self.problem["open"].whole(1), "as many sites open as were asked for"
        ):
            return None
        points = self._points(listed)
        if "within" in self.problem:
            self.claims.test(self._allowed(points).all(), "the sites are in the allowed area")
        self.claims.skip("the outlines of the regions")
        return Sites(
            [site["id"].text() for site in listed], self.market.embed(points), np.ones(len(listed))
        )

    def _by_site(self, sites: Sites) -> None:
        market, claim = self.market, "each site wins its weight in by_site"
        stated = np.array(
            [self._amount(weight) for weight in self.document["by_site"].entries().values()], object
        )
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

    def _best_reply(self, count: int) -> float | None:
        """The upper bound if no choice surely holds more, else what one holds. None if in doubt."""
        market, table = self.market, self._table()
        if table is None:
            return None
        if market.decay is not None:
            return self._best_under_huff(table[0], count)
        rival = market.nearest(self.rivals)
        ours = market.beats(market.nearest(self.own), rival, surely=True)
        held, wins = market.weights[ours].sum(), market.beats(table[1], rival, surely=True)
        most = self._amount(self.document["upper"]) - held
        gained = covering_more(wins, market.weights * ~ours, count, most, self.slack)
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

    def _no_better_answer(self, ours: Sites) -> None:
        market, table = self.market, self._table()
        claim, our = "no answer leaves the leader less than the value", market.nearest(ours)
        held = market.weights * market.beats(our, market.nearest(self.rivals), surely=False)
        count = self.problem["answer"].whole(1)
        taken = None
        if table is not None:
            wins = market.beats(table[1], our, surely=True)
            taken = covering_more(wins, held, count, held.sum() - self.value, self.slack)
        if taken is None:
            self.claims.skip(claim)
        else:
            left = held.sum() - taken
            self.claims.test(left >= self.value - self.slack, claim, f"one leaves {left:,.16g}")

    def _best_plan(self) -> float | None:
        """Every choice against every answer, if they are few."""
        market, table = self.market, self._table()
        counts = [self.problem[key].whole(1) for key in ("open", "answer")]
        sets = [math.comb(len(table[1]), count) if table else 0 for count in counts]
        if table is None or not 0 < min(sets) <= max(sets) <= _ENUMERATED_SETS:
            return None
        if (
            math.prod(sets) * len(market.weights) > _ENUMERATED
            or max(sets) * len(market.weights) > _TABLE_PAIRS
        ):
            return None
        plans, answers = (
            np.array(
                [
                    table[1][list(sites)].min(axis=0)
                    for sites in combinations(range(len(table[1])), count)
                ]
            )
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
