"""The claims behind a status: that no other choice does better.

A saved proof is replayed. With none, the problem is solved again if that is quick.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import islice

import numpy as np

from outplay.core.arrays import Array
from outplay.core.search import Deadline, UnfinishedError
from outplay.files.packing import unpack
from outplay.files.verdict import Claims
from outplay.market._check.choices import additions, discs_of, table_of
from outplay.market._check.covering import covering, next_sum
from outplay.market._check.leader import Leader
from outplay.market._check.plane import Discs, heavy_sets
from outplay.market._check.rules import SavedMarket, Sites, join
from outplay.market._check.saved import AsWritten, SavedReply
from outplay.market._check.tree import Better, Ending, Finding, Tree, settle
from outplay.market._model.limits import enforce_solve
from outplay.market._model.proof import PROVED_WITHIN, digest_of

_UPPER = "no choice of sites does better than the upper bound"
_QUICK_SECONDS = 5
_MOST_ANSWER_SITES = 2_100_000
_FACE_ENTRIES = 30_000_000


class Optimum:
    def __init__(self, market: SavedMarket, saved: SavedReply, claims: Claims) -> None:
        self.market, self.saved, self.claims, self.proof = market, saved, claims, saved.proof
        self.goal = self._past(saved.upper)
        claims.tolerance = market.slack if saved.status == "optimal" else None
        if self.proof is not None:
            problem = digest_of(market.document.decode(AsWritten).problem)
            stated = problem, saved.upper, 0 if market.whole else PROVED_WITHIN
            fits = (self.proof.problem, self.proof.upper, self.proof.tolerance) == stated
            if not claims.test(fits, "the proof is for this problem, bound and tolerance"):
                self.proof = None

    def _past(self, amount: Fraction) -> Fraction:
        """The least that counts as more than `amount`."""
        if self.market.whole:
            return Fraction(amount // 1 + 1)
        return amount + Fraction(max(self.market.slack, 1e-300))

    def _deadline(self) -> Deadline:
        search = self.claims.search
        return search if self.proof else search.within(_QUICK_SECONDS)

    def _tree(self) -> Tree | None:
        if self.proof is None:
            return None
        document = self.market.document
        return Tree(document, self.proof.tree or document.fail("the proof has no tree"))

    def _record(self, found: Finding, claim: str, recount: Callable[[list[int]], str]) -> None:
        """`recount` says what a better choice does, or nothing if it only seemed better."""
        if found is Ending.HOLDS:
            (self.claims.proves if claim == _UPPER else self.claims.test)(True, claim)
        elif found is Ending.GAP:
            self.claims.test(False, claim, Ending.GAP.value)
        elif isinstance(found, Better) and (truth := recount(found.sites)):
            self.claims.test(False, claim, truth)
        elif self.proof is None:
            since = f", since {self.saved.proof_omitted[:200]}" if self.saved.proof_omitted else ""
            self.claims.skip(claim, f"the file holds no proof{since}; it is not quick to solve")
        else:
            self.claims.skip(claim, Ending.UNFINISHED.value)

    def _reaches(self, amount: float) -> str:
        return f"one reaches {amount:,.16g}" if amount >= self.goal else ""

    def reply(self, candidates: Sites) -> None:
        market, tree = self.market, self._tree()
        goal = self.goal - Fraction(market.held(market.own))
        choices = additions(market, market.own, candidates, market.problem.open, goal)
        self._record(
            Ending.HOLDS if self.goal > market.total else settle(choices, tree, self._deadline()),
            _UPPER,
            lambda sites: self._reaches(market.held(join(market.own, candidates.take(sites)))),
        )

    def anywhere(self) -> None:
        market, mapped = self.market, discs_of(self.market)
        if mapped is None or market.total >= 2**52:
            self.claims.skip(_UPPER, "the weights or the distances are too large")
            return
        (discs, weights), count, held = mapped, market.problem.open, market.held(market.own)
        goal, deadline = next_sum(self.goal - Fraction(held), weights), self._deadline()
        faces: list[Array] | Ending = []
        try:
            if count == 1:
                faces = list(islice(heavy_sets(discs, weights, float(goal), deadline), 1))
            elif goal <= weights.sum():
                faces = self._useful_faces(discs, weights, float(goal), deadline)
        except UnfinishedError:
            faces = Ending.UNFINISHED
        wins = table_of(faces if isinstance(faces, list) else [], len(weights))
        choices = covering(wins, weights, count, goal)
        self._record(
            settle(choices, None, deadline) if isinstance(faces, list) else faces,
            _UPPER,
            lambda sites: self._reaches(held + weights[np.unique(wins[sites].indices)].sum()),
        )

    def _useful_faces(
        self, discs: Discs, weights: Array, goal: float, deadline: Deadline
    ) -> list[Array] | Ending:
        """The sets of discs that one of several points could hold, if together they win `goal`."""
        count, (charges, top) = self.market.problem.open, self._charges(weights)
        rounding = 1e-12 * count * weights.sum()
        least = goal - (weights - charges).sum() - (count - 1) * top - rounding
        faces, entries = dict[bytes, Array](), 0
        for members in map(
            np.sort, heavy_sets(discs, charges, min(least, top + rounding / count), deadline)
        ):
            if charges[members].sum() > top + rounding / count:
                return Ending.GAP
            entries += len(members) * (members.tobytes() not in faces)
            faces[members.tobytes()] = members
            if entries > _FACE_ENTRIES:
                return Ending.UNFINISHED
        return list(faces.values())

    def _charges(self, weights: Array) -> tuple[Array, float]:
        """Lagrange multipliers, and the most that one point is said to collect of them."""
        document = self.market.document
        if self.proof is None:
            return 0 * weights, 0.0
        charges = unpack(self.proof.multipliers or "", np.float64, document.name, len(weights))
        if len(charges) != len(weights) or not np.isfinite(charges).all():
            document.fail("the proof is truncated or damaged")
        return np.clip(charges, 0, weights), self.proof.top

    def leader(self, candidates: Sites, plan: list[int]) -> None:
        market = self.market
        enforce_solve(len(market.weights), len(candidates.ids))
        leader, ours = Leader(market, candidates), join(market.own, candidates.take(plan))
        least = -self._past(-self.saved.value)
        choices, free = leader.answers_to(plan, least + market.whole)

        def leaves(sites: list[int]) -> str:
            left = market.held(ours, candidates.take(free[sites]))
            return f"one leaves {left:,.16g}" if left <= least else ""

        found = settle(choices, self._tree(), self._deadline())
        self._record(found, "no answer leaves the leader less than the value", leaves)
        if self.goal > market.total:
            found = Ending.HOLDS
        elif market.whole and market.total >= 2**52:
            found = Ending.UNFINISHED
        elif self.proof is None:
            found = leader.solve(plan, self.goal, self._deadline())
        else:
            answers = self._answers(self.proof.answers or "", leader)
            found = leader.replay(answers, plan, self.goal, self.claims.search)
        self._record(found, _UPPER, lambda _: f"one reaches {float(self.goal):,.16g} or more")

    def _answers(self, text: str, leader: Leader) -> Array:
        document, width = self.market.document, leader.answered
        sites = unpack(text, np.uint16, document.name, _MOST_ANSWER_SITES).astype(np.int64)
        if not width:
            return np.empty((1, 0), np.int64)
        if len(sites) % width or sites.max(initial=0) >= leader.sites:
            document.fail("the proof is truncated or damaged")
        answers = np.sort(sites.reshape(-1, width), axis=1)
        if not np.diff(answers, axis=1).all():
            document.fail("an answer in the proof has a site twice")
        return answers
