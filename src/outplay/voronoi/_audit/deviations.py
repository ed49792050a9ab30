"""One-shot deviations: other sites for one move, after which the game is played on.

This imports nothing of the search that it audits. It picks its own sites, by random sampling and
an evolution strategy, and scores them by the areas that `score` uses. How the game goes on is the
caller's to say, but any gain is asked about again with more care, and ends in a proved reply.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.search import Deadline
from outplay.voronoi._best_response.branch_and_bound import maximise
from outplay.voronoi._best_response.rivals import facing
from outplay.voronoi._best_response.witness import spot_at
from outplay.voronoi._geometry.shares import shares_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points

Continuation: TypeAlias = Callable[[Sequence[Points], int, Deadline], dict[int, Points]]
"""Given positions, a level of care and a deadline: by its number, the whole game after each."""

MOST_CARE = 2
_NOISE = 2e-5  # A smaller gain is counted as it stands.
_BESIDE = 1e-4
_PARENTS = 6


class Trial(NamedTuple):
    """A whole game in which one move differs, each player's total, and the care that it had."""

    sites: Points
    totals: Floats
    care: int


def totals_of(board: Board, sites: Points, players: int) -> Floats:
    return np.asarray(shares_of(board, sites).reshape(-1, players).sum(axis=0))


def proved_last_move(board: Board, earlier: Points, players: int, deadline: Deadline) -> complex:
    """The best last site after the `earlier` ones, by branch and bound."""
    rivals = facing(board, earlier, np.arange(len(earlier)) % players == players - 1)
    best = maximise(rivals, 1e-7, deadline.within(deadline.remaining))
    return complex(board.to_plane([spot_at(rivals, best.place, best.gain, 1e-7).site])[0])


@dataclass
class Audit:
    """The `trials` of other sites for one `move` of the `line`."""

    board: Board
    players: int
    line: Points
    move: int
    continuation: Continuation
    random: np.random.Generator
    trials: list[Trial] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.player = self.move % self.players
        self.played = Trial(self.line, totals_of(self.board, self.line, self.players), MOST_CARE)

    def gain(self, trial: Trial) -> float:
        return float(trial.totals[self.player] - self.played.totals[self.player])

    @property
    def regret(self) -> float | None:
        """The largest gain found, or None if there was no time to try any site."""
        return max(0.0, *map(self.gain, self.trials)) if self.trials else None

    def run(self, batch: int, batches: int, deadline: Deadline) -> None:
        """Try so many `batches` of sites: over the whole board, then mostly near the best."""
        trying = deadline.within(0.6 * deadline.remaining)
        for number in range(batches):
            if trying.over:
                return
            wide = batch // 2 if number < batches / 2 else batch // 8
            sites = np.append(self._near_the_best(batch - wide), self._anywhere(wide))
            sites = self.board.nearest(self.random.permutation(sites))
            earlier = self.line[: self.move]
            positions = [np.append(earlier, site) for site in sites if site not in earlier]
            lines = self.continuation(positions, 0, trying) if positions else {}
            self.trials += [self._trial(lines[index], 0) for index in sorted(lines)]
            self._confirm(deadline)

    def _trial(self, sites: Points, care: int) -> Trial:
        return Trial(sites, totals_of(self.board, sites, self.players), care)

    def _anywhere(self, count: int) -> Points:
        """Sites all over the board, and a few right next to earlier ones."""
        left, bottom, right, top = self.board.bounds
        x, y = self.random.uniform((left, bottom), (right, top), (4 * count, 2)).T
        sites = x + 1j * y
        sites = sites[np.argsort(~self.board.holds(sites), kind="stable")[:count]]
        if self.move:
            beside = self.random.random(count) < 0.15
            rivals = self.random.choice(self.line[: self.move], count)
            sites[beside] = (rivals + _BESIDE * self._steps(count))[beside]
        return np.asarray(sites)

    def _steps(self, count: int) -> Points:
        return np.asarray(self.board.size * np.exp(2j * np.pi * self.random.random(count)))

    def _near_the_best(self, count: int) -> Points:
        """Steps of every length from the move played, and from the best trials that lie apart."""
        parents = [self.line[self.move]]
        ranked = sorted(self.trials, key=self.gain, reverse=True)
        for trial in ranked:
            site = trial.sites[self.move]
            if np.abs(np.subtract(parents, site)).min() > 0.08 * self.board.size:
                parents.append(site)
                if len(parents) == _PARENTS:
                    break
        parents += [trial.sites[self.move] for trial in ranked[:_PARENTS:2]]
        lengths = 10 ** self.random.uniform(-3.5, -1.2, count)
        return np.asarray(self.random.choice(parents, count) + lengths * self._steps(count))

    def _confirm(self, deadline: Deadline) -> None:
        """Answer the best trial again, with more care, until its gain stands or time is up."""
        while self.trials and not deadline.over:
            best = max(range(len(self.trials)), key=lambda index: self.gain(self.trials[index]))
            sites, _, care = self.trials[best]
            if care == MOST_CARE or self.gain(self.trials[best]) < _NOISE:
                return
            if self.move == len(sites) - 2:
                last = proved_last_move(self.board, sites[:-1], self.players, deadline)
                if not deadline.over:
                    self.trials[best] = self._trial(np.append(sites[:-1], last), MOST_CARE)
            elif lines := self.continuation([sites[: self.move + 1]], care + 1, deadline):
                self.trials[best] = self._trial(lines[0], care + 1)
            else:
                return
