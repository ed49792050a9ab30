"""Maximum likelihood for the Poisson cognitive hierarchy with noise.

There are two parameters, tau and the noise, on a lattice in sqrt(tau) and log(noise). Every
resample starts at its best point of a coarse grid and climbs in ever finer steps. The model's
bin chances at a point are computed once and shared by all resamples, which climb together.
"""

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats, Ints
from outplay.guess._estimation.bins import Bins
from outplay.guess._estimation.moments import hierarchy
from outplay.guess._model.rules import Rules

MOST_TAU = 25.0

_COARSE = 1 << 12  # Lattice points between neighbours of the coarse grid.
_TAU_POINTS, _NOISE_POINTS = 80 * _COARSE, 20 * _COARSE
_NEIGHBOURS = np.array([(0, 0), *((i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)])
_STEPS_ACROSS_INTERVAL = 40
_MOST_MOVES = 6  # At one step size; only a resample that crawls along a ridge needs more.


class Poisson:
    """The model on a set of bins."""

    def __init__(self, bins: Bins, rules: Rules) -> None:
        self._bins, self._rules = bins, rules
        self._known: dict[int, Floats] = {}

    def chances(self, taus: Floats, noises: Floats) -> Floats:
        """The chance of each bin, in a row for each pair of parameters."""
        shares, guesses = hierarchy(taus, self._rules)
        blurred = self._bins.mixture(shares[:, 1:], guesses[:, 1:], noises)
        return np.asarray(blurred + shares[:, :1] * self._bins.uniform)

    def fit(self, counts: Floats) -> tuple[Floats, Floats]:
        """The likeliest tau and noise for each row of counts.

        One row is followed to the finest step; many, until the step is small beside their spread.
        """
        grid = np.mgrid[: _TAU_POINTS + 1 : _COARSE, : _NOISE_POINTS + 1 : _COARSE].reshape(2, -1).T
        logs, where = self._logs(grid)
        points = grid[(counts @ logs[where].T).argmax(axis=1)]
        step = _COARSE
        while step > max(1, np.ptp(np.percentile(points[:, 0], [2, 98])) / _STEPS_ACROSS_INTERVAL):
            step //= 2
            self._climb(points, counts, step)
        return self._parameters(points)

    def _climb(self, points: Ints, counts: Floats, step: int) -> None:
        moving = np.arange(len(points))
        for _ in range(_MOST_MOVES if len(points) > 1 else 50 * _MOST_MOVES):
            if not len(moving):
                return
            around = np.clip(
                points[moving, None] + step * _NEIGHBOURS, 0, (_TAU_POINTS, _NOISE_POINTS)
            )
            logs, where = self._logs(around)
            heights = np.stack([(logs[near] * counts[moving]).sum(axis=1) for near in where.T], 1)
            rises = heights.max(axis=1) > heights[:, 0] + 1e-9
            moving = moving[rises]
            points[moving] = around[rises, heights[rises].argmax(axis=1)]

    def _parameters(self, points: Ints) -> tuple[Floats, Floats]:
        least, most = self._bins.noises
        taus = MOST_TAU * (points[:, 0] / _TAU_POINTS) ** 2
        return taus, least * (most / least) ** (points[:, 1] / _NOISE_POINTS)

    def _logs(self, points: Ints) -> tuple[Floats, NDArray[np.intp]]:
        """The log chances at the different `points`, and each point's row among them."""
        width = _NOISE_POINTS + 1
        keys, where = np.unique(points[..., 0] * width + points[..., 1], return_inverse=True)
        if fresh := [key for key in keys.tolist() if key not in self._known]:
            chances = self.chances(*self._parameters(np.stack(np.divmod(fresh, width), axis=1)))
            self._known.update(zip(fresh, np.log(chances), strict=True))
        return np.array([self._known[key] for key in keys.tolist()]), where
