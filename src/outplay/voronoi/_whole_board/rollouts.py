"""A move in a game too long to search: the site that fares best if all then play greedily."""

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.search import Deadline
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.last_move import FEW_DIRECTIONS, find_peaks, play_greedily
from outplay.voronoi._whole_board.lines import stepped
from outplay.voronoi._whole_board.payoffs import Game, add_up
from outplay.voronoi._whole_board.trust_region import workspace

_SAMPLES = 96
_JITTER = 0.03


class Rollouts:
    """Greedy play, for one thread."""

    def __init__(self, game: Game) -> None:
        self.game, self._space = game, workspace(game)

    def peaks(self, earlier: Points, directions: int = FEW_DIRECTIONS) -> tuple[Points, Floats]:
        """The local bests for the next site if it were the last, best first, and their shares."""
        space, sites = self._space, np.append(earlier, 0j)
        found = 0
        if len(earlier):
            peaks, shares = space.peaks, space.shares
            found = find_peaks(self.game, sites, directions, 1e-6, space.work, peaks, shares, 0)
        if not found:
            free = self.game.samples[~np.isin(self.game.samples, earlier)]
            return free[[np.abs(free - free.mean()).argmin()]], np.zeros(1)
        order = np.argsort(-space.shares[:found], kind="stable")
        return space.peaks[order], space.shares[order]

    def line(self, earlier: Points) -> Points:
        """The whole game, with greedy play after the `earlier` sites."""
        sites, space = np.resize(earlier, len(self.game.owners)), self._space
        play_greedily(self.game, sites, len(earlier), space.work, space.peaks, space.shares)
        return sites

    def totals(self, sites: Points) -> Floats:
        totals = np.empty(self.game.players)
        add_up(self.game, sites, self._space.work, totals)
        return totals

    def choose(self, earlier: Points, deadline: Deadline) -> complex:
        """The next site, by successive halving.

        One rollout is mostly luck, so the better half of the sites are tried again from a little
        way off, and so on. With no time at all, it is the greedy site.
        """
        game, move, random = self.game, len(earlier), np.random.default_rng(len(earlier))
        sites = np.append(self.peaks(earlier)[0][:4], game.samples[:_SAMPLES])
        sums, tries, phase = np.zeros(len(sites)), 0, deadline.within(deadline.remaining / 3)
        while len(sites) > 1 and not deadline.over:
            shares: list[float] = []
            for site in sites:
                if shares and (deadline if tries else phase).over:
                    break
                step = _JITTER * complex(*random.normal(size=2)) if tries else 0j
                line = self.line(np.append(earlier, stepped(game, earlier, move, site, step)))
                shares.append(self.totals(line)[move % game.players])
            sums, tries = sums[: len(shares)] + shares, tries + 1
            kept = np.argsort(-sums, kind="stable")[: max(len(sums) * 3 // 5, 1)]
            sites, sums = sites[kept], sums[kept]
        return stepped(game, earlier, move, sites[0], 0j)
