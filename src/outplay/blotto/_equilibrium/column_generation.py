"""The equilibrium of the game of points, from programs over a small part of the flow graph.

The relaxed game, in which armies are used only on average, is tiny and usually has the same
value. Its solution shows which edges are worth having. Each side then looks for a flow on those
edges that holds even a relaxed rival to that value. Where none does, both sides are made exact,
and the edges of good replies are added until no reply gains. Whatever the programs say, the
bounds come from the dynamic program, run on the lists of deployments that are returned.
"""

from collections.abc import Callable, Sequence

import numpy as np

from outplay.blotto._best_response.dynamic_program import best_payoffs, castle_payoffs, marginals_of
from outplay.blotto._equilibrium.flow_graph import NO_FLOW, decompose, good_edges, rearrangement
from outplay.blotto._equilibrium.linear_program import (
    Polytope,
    flow_polytope,
    nearest_amounts,
    relaxed_polytope,
    solve_program,
)
from outplay.blotto._equilibrium.mixed_strategy import Mix, Tested
from outplay.blotto._model.rules import Deployment, apportion
from outplay.core.arrays import Array
from outplay.core.search import Search

_EDGES_PER_NODE = 8
_QUICK_CELLS = 1_500
_RELAXED_ROUNDS = 6
_ROUNDING = 2.0**-51
_SMALL_ARMY = 120
_TIED = 1e-9


class _Side:
    """One army: its edges so far, its latest marginals, and its best tested mix."""

    def __init__(self, soldiers: int, against: int, worths: Array, start: Deployment) -> None:
        self.soldiers, self.against, self.worths = soldiers, against, worths
        self.edges = np.empty((0, 3), int)
        self.marginals = marginals_of(np.array([start]), np.ones(1), max(soldiers, against))
        self.tested = self.test(Mix(np.array([start]), np.ones(1)))

    def test(self, mix: Mix) -> Tested:
        """The bound allows for rounding: no term of it has passed through more than `steps`."""
        gains = _leads(marginals_of(mix.deployments, mix.chances, self.against), self.worths)
        found = float(_table(gains)[0, -1])
        steps = 2 * len(mix.chances) + len(self.worths) + 8
        return Tested(mix, found + steps * _ROUNDING * float(self.worths.sum()), found)

    def note(self, polytope: Polytope, amounts: Array) -> None:
        self.marginals = np.zeros_like(self.marginals)
        np.add.at(self.marginals, (polytope.castles, polytope.counts), np.maximum(amounts, 0))

    def adopt(self, mix: Mix) -> None:
        """Keep `mix` as this side's strategy, if it concedes less."""
        tested = self.test(mix)
        if tested.concedes < self.tested.concedes:
            self.tested = tested

    def widen(self, rival: "_Side", within: float, share: int, random: np.random.Generator) -> bool:
        """Add edges of replies `within` so much of the best; say whether there were new ones."""
        gains = _leads(rival.marginals[:, : self.soldiers + 2], self.worths)
        known = len(self.edges)
        edges = np.concatenate((self.edges, good_edges(gains, within, share, random)))
        shape = (len(self.worths), self.soldiers + 1, self.soldiers + 1)
        codes = np.unique(np.ravel_multi_index(edges.T, shape))
        self.edges = np.transpose(np.unravel_index(codes, shape))
        return len(self.edges) > known

    def best_reply(self, rival: "_Side") -> float:
        return float(_table(_leads(rival.marginals[:, : self.soldiers + 2], self.worths))[0, -1])

    def imitate(self, search: Search, random: np.random.Generator) -> None:
        """Look for a flow with the latest marginals, on the counts that they use."""
        unused = self.marginals[:, : self.soldiers + 1] <= NO_FLOW
        edges = good_edges(-unused.astype(float), 0.5, _EDGES_PER_NODE, random)
        flow = nearest_amounts(flow_polytope(edges, self.soldiers), self.marginals, search)
        if flow is not None:
            self.adopt(decompose(edges, flow))

    def polytope(self) -> Polytope:
        return flow_polytope(self.edges, self.soldiers)

    def relaxed(self) -> Polytope:
        return relaxed_polytope(len(self.worths), self.soldiers)


def solve_points(
    search: Search, soldiers: int, against: int, castles: Sequence[float], tolerance: float
) -> tuple[Tested, Tested]:
    """Both sides' strategies. Their `concedes` add up to at most `tolerance`, time allowing."""
    # The end castles have one node on their outer side, so the widest ranges cost least there.
    ranked = np.argsort(castles, kind="stable")[::-1]
    order = np.concatenate((ranked[::2], ranked[1::2][::-1]))
    scale = max(castles) or 1.0
    worths = np.array(castles)[order] / scale
    shares = np.rint(worths * 10**6).astype(int).tolist()
    ours = _Side(soldiers, against, worths, apportion(soldiers, shares))
    theirs = ours
    if against != soldiers:
        theirs = _Side(against, soldiers, worths, apportion(against, shares))

    def gap() -> float:
        lower, upper = -ours.tested.concedes * scale, theirs.tested.concedes * scale
        search.report(lower=lower, upper=upper)
        return 0.0 if upper - lower <= tolerance or search.over else (upper - lower) / scale

    random = np.random.default_rng(0)
    pairs = [(ours, theirs)] if ours is theirs else [(ours, theirs), (theirs, ours)]
    if max(soldiers, against) > 2 * _SMALL_ARMY:
        _from_smaller_game(search, pairs, random)
    if gap():
        _against_relaxed(search, pairs, gap, random)
    share = _EDGES_PER_NODE
    while within := gap():
        share *= 2
        if not _against_exact(search, pairs, within, share, random):
            break
    first, second = (
        Tested(
            Mix(tested.mix.deployments[:, np.argsort(order)], tested.mix.chances),
            tested.concedes * scale,
            tested.found * scale,
        )
        for tested in (ours.tested, theirs.tested)
    )
    return first, second


def _from_smaller_game(
    search: Search, pairs: list[tuple[_Side, _Side]], random: np.random.Generator
) -> None:
    """Fair strategies for large armies at once: the relaxed game in miniature, stretched."""
    ours, theirs = pairs[0]
    shrink = _SMALL_ARMY / max(ours.soldiers, theirs.soldiers)
    small = [relaxed_polytope(len(ours.worths), round(each.soldiers * shrink)) for each in pairs[0]]
    amounts = solve_program(small[0], small[1], ours.worths, search)
    for (side, _), own in zip(pairs, amounts or (), strict=False):
        rows = np.maximum(own, 0).reshape(len(ours.worths), -1)
        marginals = np.array([_stretched(row, side.soldiers, shrink) for row in rows])
        side.adopt(rearrangement(marginals, side.soldiers, random))


def _stretched(small: Array, soldiers: int, shrink: float) -> Array:
    """A castle's chances on a finer scale. Small games favour every other count: even that out."""
    padded = np.append(small, [0, 0])
    below = np.cumsum(padded) - padded / 2
    below[0] = np.clip(2 * below[1] - below[2], 0, below[1])
    finer = np.interp((np.arange(soldiers) + 0.5) * shrink, np.arange(len(below)), below)
    return np.asarray(np.diff(finer, prepend=0, append=1))


def _against_relaxed(
    search: Search,
    pairs: list[tuple[_Side, _Side]],
    gap: Callable[[], float],
    random: np.random.Generator,
) -> None:
    """Solve the relaxed game, and then make one side at a time exact."""
    ours, theirs = pairs[0]
    amounts = solve_program(ours.relaxed(), theirs.relaxed(), ours.worths, search)
    if amounts is None:
        return
    theirs.note(theirs.relaxed(), amounts[1])
    ours.note(ours.relaxed(), amounts[0])
    if ours.marginals.size > _QUICK_CELLS:  # The rest takes long: have something good in hand.
        for side, _ in pairs:
            side.adopt(rearrangement(side.marginals, side.soldiers, random))
    if ours is theirs and gap():
        ours.imitate(search, random)
    for side, rival in sorted(pairs, key=lambda pair: pair[0].soldiers):
        shortfall = _TIED
        for _ in range(_RELAXED_ROUNDS):
            if not gap():
                return
            side.widen(rival, shortfall, _EDGES_PER_NODE, random)
            amounts = solve_program(side.polytope(), rival.relaxed(), side.worths, search)
            if amounts is None:
                return
            side.adopt(decompose(side.edges, amounts[0]))
            rival.note(rival.relaxed(), amounts[1])
            shortfall = side.tested.found + side.best_reply(rival)
            if shortfall <= _TIED:
                break
        if gap():
            rival.imitate(search, random)


def _against_exact(
    search: Search,
    pairs: list[tuple[_Side, _Side]],
    within: float,
    share: int,
    random: np.random.Generator,
) -> bool:
    """One round of adding edges; false when there is nothing more to be done."""
    ours, theirs = pairs[0]
    grown = [side.widen(rival, min(within, 0.1), share, random) for side, rival in pairs]
    if not any(grown) and share > 2 * _EDGES_PER_NODE:
        return False
    amounts = solve_program(ours.polytope(), theirs.polytope(), ours.worths, search)
    if amounts is None:
        return False
    for side, flow in ((theirs, amounts[1]), (ours, amounts[0])):
        side.note(side.polytope(), flow)
        side.adopt(decompose(side.edges, flow))
    return True


def expected_lead(ours: Mix, theirs: Mix, castles: Sequence[float]) -> float:
    """Our expected points minus theirs."""
    rivals = marginals_of(theirs.deployments, theirs.chances, int(ours.deployments.max()))
    leads = _leads(rivals, np.array(castles))[np.arange(len(castles)), ours.deployments]
    return float(ours.chances @ leads.sum(axis=1))


def _leads(rivals: Array, worths: Array) -> Array:
    """`[castle, count]`: our expected points there minus the rival's."""
    return np.asarray(castle_payoffs(rivals, worths) - worths[:, None])


def _table(gains: Array) -> Array:
    best = best_payoffs(gains)
    assert best is not None
    return best
