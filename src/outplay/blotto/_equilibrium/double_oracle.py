"""The equilibrium of the game of wins, by double oracle (McMahan, Gordon and Blum 2003).

Each side keeps a pool of deployments. The game between the pools is solved, and good replies to
that solution join them. While annealing finds plenty, the pools' game is solved roughly; after
that it is solved exactly and the replies are proved, until none gains.

Large games never get that far. Their rough solutions swing about, so the strategy on offer is
the average of the latest ones. It is reviewed whenever the work so far has doubled: attacked by
annealing, and bounded by boxes and by a sweep. So a search that is stopped has true bounds to give.
"""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from outplay.blotto._best_response.annealing import best_first
from outplay.blotto._contest.round_robin import outcomes
from outplay.blotto._equilibrium.matrix_game import interior_point, regret_matching
from outplay.blotto._equilibrium.mixed_strategy import Mix, Tested
from outplay.blotto._equilibrium.oracles import Oracle, Sweeper
from outplay.blotto._model.rules import Deployment, apportion
from outplay.core.arrays import Array
from outplay.core.search import Deadline, Search

_LARGEST_EXACT_POOL = 2_500
_LARGEST_POOL = 5_000
_IDLE_TURNS = 6
_AVERAGED_TURNS = 60
_ROUGH_ROUNDS = 80
_PROVED_REPLIES = 60

_FIRST_REVIEW = 10**7
"""Cells of the pools' tables to get through before the first review."""

_CELLS_PER_BOUND = 8
"""Cells of work that earn a review one opponent in one box."""

_LAST_REVIEW = 0.3
"""The share of the time limit that is kept for it, if it must do with boxes."""

_LAST_SWEEP = (0.1, 0.7)
"""The least and the most that is kept if it can sweep."""

_EARLIER_SWEEPS = 0.2
"""The share of the time so far that any other review may spend on a sweep."""


class _Side:
    """One army: its pool, with the turns that each has been idle, and its strategies."""

    def __init__(self, soldiers: int, against: int, worths: Sequence[int]) -> None:
        self.against, self.worths = against, worths
        self.idle = {apportion(soldiers, worths): 0}
        self.recent = deque([Mix(self.pool(), np.ones(1))], _AVERAGED_TURNS)
        self.tested = self.oracle(self.recent[-1]).tested()

    def pool(self) -> Array:
        return np.array(list(self.idle))

    def oracle(self, mix: Mix, top: int = 1) -> Oracle:
        return Oracle(mix, self.worths, self.against, top)

    def average(self, turns: int) -> Mix:
        mixes = list(self.recent)[-turns:]
        deployments = np.concatenate([mix.deployments for mix in mixes])
        return Mix.of(deployments, np.concatenate([mix.chances for mix in mixes]))

    def state(self) -> dict[str, Any]:
        return {"pool": self.pool(), "tested": self.tested.state()}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.idle = dict.fromkeys(map(tuple, state["pool"]), 0)
        self.tested = Tested.restored(state["tested"])

    def play(self, chances: Array, exact: bool) -> None:
        """Take up new chances. Until they are exact, forget the deployments long unused."""
        used = chances > (0 if exact else chances.max() / 1000)
        self.recent.append(Mix.of(self.pool()[used], chances[used]))
        if not exact:
            ages = np.where(used, 0, np.array(list(self.idle.values())) + 1)
            kept = np.lexsort((-chances, ages))[:_LARGEST_POOL]
            plays = list(self.idle)
            self.idle = {plays[i]: int(ages[i]) for i in np.sort(kept) if ages[i] <= _IDLE_TURNS}

    def recruit(self, replies: dict[Deployment, int], bar: int) -> int:
        """Add the replies that score above `bar`, and return how many were new."""
        new = {play: score for play, score in replies.items() if score > bar}
        known = len(self.idle)
        self.idle = self.idle | dict.fromkeys(best_first(new, len(new)), 0)
        return len(self.idle) - known


class _Game:
    """Both sides; in a game of equal armies they are one."""

    def __init__(
        self, search: Search, soldiers: int, against: int, worths: Sequence[int], tolerance: float
    ) -> None:
        self.search, self.worths, self.tolerance = search, worths, tolerance
        self.ours = _Side(soldiers, against, worths)
        self.theirs = self.ours if soldiers == against else _Side(against, soldiers, worths)
        self.sides = [self.ours] if soldiers == against else [self.ours, self.theirs]
        self.exact, self.rounds = False, _ROUGH_ROUNDS
        self.turns = self.cells = 0
        self.random = np.random.default_rng(0)
        self.last_sweeps: list[Sweeper] = []
        """Those of the last review, until they are finished: a checkpoint goes on with them."""

    @property
    def solved(self) -> bool:
        return self.ours.tested.concedes + self.theirs.tested.concedes <= self.tolerance

    def report(self) -> None:
        note = f"{len(self.ours.idle):,} deployments in play"
        lower, upper = -self.ours.tested.concedes, self.theirs.tested.concedes
        self.search.report(lower=lower, upper=upper, note=note)
        self.search.save(self.state)

    def state(self) -> dict[str, Any]:
        """Plain data for a checkpoint."""
        sweeps = [sweeper.state() for sweeper in self.last_sweeps]
        return {"sides": [side.state() for side in self.sides], "sweeps": sweeps}

    def restore(self, state: Mapping[str, Any]) -> None:
        for side, saved in zip(self.sides, state["sides"], strict=True):
            side.restore(saved)
        pairs = zip(self.sides, state["sweeps"], strict=False)
        self.last_sweeps = [Sweeper.restored(saved, s.worths, s.against) for s, saved in pairs]

    def turn(self, deadline: Deadline) -> bool:
        """Solve the pools' game and add replies to it; false when there is no more to do."""
        if not self._settle(deadline):
            return False
        pairs = zip(
            self.sides, self._targets([side.recent[-1] for side in self.sides]), strict=True
        )
        added = sum(self._answer(side, target, deadline) for side, target in pairs)
        self.report()
        if self.exact:
            return added > 0
        if added < 3 * len(self.sides):
            self.exact = all(len(side.idle) <= _LARGEST_EXACT_POOL for side in self.sides)
            self.rounds += self.rounds // 2
        return True

    def on_offer(self) -> list[Mix]:
        return [side.average(1 if self.exact else 1 + self.turns // 4) for side in self.sides]

    def sweepers(self, seconds: float) -> list[Sweeper]:
        """For the strategies on offer, if a first pass over them all fits in `seconds`."""
        pairs = () if self.exact else zip(self.sides, self.on_offer(), strict=True)
        found = [each for s, mix in pairs if (each := Sweeper.of(mix, self.worths, s.against))]
        needed = sum(each.sweep.seconds(self.search.workers) for each in found)
        return found if len(found) == len(self.sides) and needed < seconds else []

    def sweep(self, sweepers: list[Sweeper], deadline: Deadline) -> None:
        """Bound the sweepers' strategies, and keep any that concedes less than its side's."""
        if not sweepers or deadline.over:
            return

        def on_piece() -> None:
            for side, sweeper in zip(self.sides, sweepers, strict=True):
                side.tested = min(side.tested, sweeper.tested(), key=lambda each: each.concedes)
            self.report()

        targets = self._targets([sweeper.mix for sweeper in sweepers])
        for place, (sweeper, target) in enumerate(zip(sweepers, targets, strict=True)):
            share = deadline.within(deadline.remaining / (len(sweepers) - place))
            sweeper.run(self.search, share, target, on_piece)
        on_piece()

    def sweep_to_the_end(self) -> None:
        self.sweep(self.last_sweeps, self.search)
        if not self.search.over:
            self.last_sweeps = []

    def review(self, bounds: float) -> None:
        """Test the strategies on offer, bounding about so many opponents in boxes in all."""
        oracles = [side.oracle(mix) for side, mix in zip(self.sides, self.on_offer(), strict=True)]
        for oracle, target in zip(oracles, self._targets([a.mix for a in oracles]), strict=True):
            oracle.attack(self.search, self.random)
            oracle.proof.enough = oracle.score(target)
        if self.search.over:
            return
        boxes = bounds / sum(len(oracle.mix.chances) for oracle in oracles)
        proofs = [oracle.proof for oracle in oracles]
        while not self.search.over:
            unfinished = [p for p in proofs if not p.finished and 2 * p.searched < boxes]
            if not unfinished:
                break
            proof = min(unfinished, key=lambda each: each.searched)
            proof.advance(self.search, self.report, boxes - proof.searched)
        cut_short = (
            self.exact or self.search.control.stopped or (self.search.over and boxes < math.inf)
        )
        for side, tested in zip(self.sides, map(Oracle.tested, oracles), strict=True):
            swept = isinstance(side.tested.tree, str)
            stronger = tested.found < side.tested.found and not cut_short and not swept
            if stronger or tested.concedes <= side.tested.concedes:
                side.tested = tested

    def _targets(self, mixes: Sequence[Mix]) -> list[float]:
        """What each side's mix may concede if the game is to count as solved."""
        if len(mixes) == 1:
            return [0.45 * self.tolerance]
        value = expected_result(mixes[0], mixes[1], self.worths)
        return [0.45 * self.tolerance - value, 0.45 * self.tolerance + value]

    def _settle(self, deadline: Deadline) -> bool:
        ours, theirs = self.ours.pool(), self.theirs.pool()
        table = outcomes(ours, theirs, self.worths)
        if self.exact:
            chances = interior_point(table, deadline)
        else:
            rival_table = table if self.ours is self.theirs else outcomes(theirs, ours, self.worths)
            chances = regret_matching(table, rival_table, self.rounds, deadline)
        if chances is None:
            return False
        shares = [(chances[0] + chances[1]) / 2] if self.ours is self.theirs else chances
        for side, own in zip(self.sides, shares, strict=True):
            side.play(own, self.exact)
        self.turns, self.cells = self.turns + 1, self.cells + table.size
        return True

    def _answer(self, side: _Side, target: float, deadline: Deadline) -> int:
        """Give the rival new replies that get more than `target` from the side's latest mix."""
        rival = self.theirs if side is self.ours else self.ours
        oracle = side.oracle(side.recent[-1], _PROVED_REPLIES)
        replies = oracle.probe(self.search, 40 + len(rival.idle) // 8, self.random, 0.05)
        proof = oracle.proof
        proof.enough = oracle.score(target)
        if self.exact:
            while not proof.finished and not deadline.over:
                proof.advance(self.search, self.report, leap=True)
            replies |= proof.leaders
            side.tested = min(oracle.tested(), side.tested, key=lambda tested: tested.concedes)
        return rival.recruit(replies, proof.enough)


def solve_wins(
    search: Search, soldiers: int, against: int, worths: Sequence[int], tolerance: float
) -> tuple[Tested, Tested]:
    """Both sides' strategies. Their `concedes` add up to at most `tolerance`, time allowing."""
    game = _Game(search, soldiers, against, worths, tolerance)
    problem = {"search": "blotto solve", "armies": [soldiers, against], "worths": worths}
    if state := search.resume(problem):
        game.restore(state)
        game.sweep_to_the_end()
    limit, due = search.remaining, _FIRST_REVIEW
    growing = search.within(limit * (1 - _LAST_REVIEW))
    while not game.solved and not growing.over and game.turn(growing):
        if game.cells >= due and not game.exact and not growing.over:
            game.review(game.cells / _CELLS_PER_BOUND)
            if not game.solved:
                aside = growing.within(_EARLIER_SWEEPS * search.seconds)
                game.sweep(game.sweepers(aside.remaining), aside)
            growing, due = _time_to_grow(game, limit), 2 * game.cells
        elif game.exact:
            growing = _time_to_grow(game, limit)
    if not game.solved and not search.over:
        game.last_sweeps = game.sweepers(search.remaining)
        game.sweep_to_the_end()
    if not game.solved and not search.over:
        game.review(math.inf)
    search.save(game.state, final=True)
    return game.ours.tested, game.theirs.tested


def _time_to_grow(game: _Game, limit: float) -> Deadline:
    """What the last review leaves: it is given enough for an exact sweep, within reason."""
    search = game.search
    if limit == math.inf:
        return search
    least, most = (share * limit for share in _LAST_SWEEP)
    exact = sum(each.sweep.seconds(search.workers, 0) for each in game.sweepers(most))
    kept = min(max(exact, least), most) if exact else _LAST_REVIEW * limit
    return search.within(search.remaining - kept)


def expected_result(ours: Mix, theirs: Mix, worths: Sequence[int]) -> float:
    """Our chance of winning minus our chance of losing."""
    results = [
        row @ theirs.chances
        for some in np.array_split(ours.deployments, 1 + len(ours.chances) // 1000)
        for row in outcomes(some, theirs.deployments, worths)
    ]
    return float(ours.chances @ results)
