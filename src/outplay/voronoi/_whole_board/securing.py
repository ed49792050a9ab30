"""The certificate for three players on the disc: sites that secure each player's share.

Nothing here is rigorous. It proposes sites and floors, and the checker proves them or does not.
"""

from functools import cache
from typing import Any

import numpy as np

from outplay.core.search import Deadline, UnfinishedError
from outplay.voronoi._model.points import Points
from outplay.voronoi._whole_board.arena import Arena
from outplay.voronoi._whole_board.nested import Nested
from outplay.voronoi._whole_board.rollouts import Rollouts

_EFFORT = 4
_LEAD = 3e-5  # The search keeps the second's other sites well over this short of its best.
_MARGIN = 4e-6  # The third's answers that are this close to its best may be its best.


class Securing:
    """Proposals whose bounds on each share are `width` apart."""

    def __init__(self, arena: Arena, width: float, deadline: Deadline) -> None:
        self.width, self._nested = width, Nested(arena, deadline)
        self._rollouts = Rollouts(arena.game)
        self._best_answers, self._tightest = cache(self._find_answers), cache(self._find_tightest)

    def certificate(self, line: Points) -> dict[str, Any]:
        """For the best `line`. Ranges of first sites are halved until each is easy."""
        shares, slack = self._rollouts.totals(line), self.width / 16
        floors = (shares - slack * np.array([3.0, 6.5, 6.4])).tolist()
        answers, waiting = [], [(0.0, 1.0)]
        while waiting:
            start, end = waiting.pop()
            second, site = self._second(start, end, abs(line[0]))
            third = min(self._tightest(radius)[0] for radius in (start, (start + end) / 2, end))
            spare = floors[0] + second + third - 1
            if spare > max(slack, (end - start) / 8):
                floor = second - min(spare / 2, 0.02)
            elif min(second - floors[1], third - floors[2]) > slack / 2:
                floor = floors[1]
            elif end - start > slack / 16:
                waiting += [((start + end) / 2, end), (start, (start + end) / 2)]
                continue
            else:
                raise UnfinishedError
            answers.append({"radius": end, "site": (site.real, site.imag), "floor": floor})
        answered = float(shares[1] - min(slack, _LEAD))
        return {"floors": floors, "answered": answered, "answers": answers}

    def _second(self, start: float, end: float, line_radius: float) -> tuple[float, complex]:
        """The most that one site secures against all first sites in a range, and that site."""
        radii = np.linspace(start, end, 3)
        clear = 8 * _MARGIN + (end - start) / 8
        opposite = (self._tightest(start)[1] + clear, end + clear)
        sites = [complex(min(x, 1)) for x in opposite]
        worths = [min(self._secured(radius, site) for radius in radii) for site in sites]
        if start < line_radius and max(worths) < 0.49:  # It may do better off the diameter.
            sites += (found := self._best_answers(end))
            worths += [min(self._secured(radius, site) for radius in radii) for site in found]
        return max(worths), sites[int(np.argmax(worths))]

    def _find_answers(self, radius: float) -> list[complex]:
        """The second's local bests, but for any that crowd the first, which are slow to prove."""
        lines = self._nested.solve(np.array([complex(-radius)]), _EFFORT).lines
        sites = lines.sites[lines.shortfall == 0, 1]
        return [complex(site) for site in sites if abs(site + radius) > 0.2]

    def _secured(self, radius: float, site: complex) -> float:
        earlier = np.array([-radius, site])
        peaks, shares = self._rollouts.peaks(earlier, 24)
        tied = peaks[shares > shares[0] - _MARGIN]
        return min(float(self._rollouts.totals(np.append(earlier, peak))[1]) for peak in tied)

    def _find_tightest(self, radius: float) -> tuple[float, float]:
        """The least that the second can leave the third, and from where on the same diameter."""
        from scipy.optimize import minimize_scalar

        def best(x: float) -> float:
            return float(self._rollouts.peaks(np.array([-radius, x], complex))[1][0])

        found = minimize_scalar(best, bounds=(1e-3, 0.9), options={"xatol": 1e-6})
        return float(found.fun), float(found.x)
