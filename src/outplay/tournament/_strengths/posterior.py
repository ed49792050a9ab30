"""What the mixture says: scores with intervals, chances, and what was learned of the judge."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from outplay.core.arrays import Floats, Ints
from outplay.tournament._model.ranking import Estimate, Item, Judge, Ranked
from outplay.tournament._model.tally import TIED, UNORDERED, Tally
from outplay.tournament._strengths.hierarchy import Prior, mixture

_SHARES = np.array([0.5, 0.025, 0.975])
_DRAWS = 3000  # Each is used twice, mirrored.
_WIDTHS = np.array([0.85, 2.0, 0.85, 0.85], np.float32)
"""Factors on the draws, in turn. Real leaders bunch more than normal strengths do, so that a lead
of two deviations is false more often than it should be. These fatten the tails alone."""
_SHARP_SPREAD = 6.0  # Past this, games have too little noise for bunching to mislead.
_HALVINGS = 42


class Posterior:
    """Of the strengths, given a tally. Chances are among those who are `playing`."""

    def __init__(self, tally: Tally, prior: Prior, playing: list[bool], seed: int) -> None:
        self._fits, self._seed = mixture(tally, prior), seed
        self._present, self._players = np.flatnonzero(playing), tally.players
        self._learned = not prior.fixed
        self._counts = tally.counts.sum(axis=0)
        weights = np.exp([fit.evidence - self._fits[0].evidence for fit in self._fits])
        self._weights = weights / weights.sum()
        means = np.array([fit.mean[:-2] for fit in self._fits])
        self._means = means - means.mean(axis=1, keepdims=True)
        self._summary = _quantiles(self._weights, self._means, self._deviations)
        self.scores = self._summary[:, 0]
        """Each player's median strength, in log-odds above the average player's."""

    @cached_property
    def order(self) -> Ints:
        """Those who are playing, by falling score."""
        return self._present[np.argsort(-self.scores[self._present], kind="stable")]

    def ranking(self, players: Mapping[Item, int]) -> tuple[Ranked[Item], ...]:
        """These players, given with their numbers. Those who are level keep their order."""
        summary = self._summary.tolist()
        rows = (Ranked(item, *summary[seat]) for item, seat in players.items())
        return tuple(sorted(rows, key=lambda row: -row.score))

    def among_best(self, top: int) -> Floats:
        """Each player's chance of being among the best `top`."""
        draws = self._draws
        top = min(top, draws.shape[1])
        best = draws.argmax(axis=1) if top == 1 else np.argpartition(-draws, top - 1)[:, :top]
        counts = np.bincount(best.ravel(), minlength=len(self._present)) + 0.01
        # Players whom the results treat alike share their counts, so that they show alike.
        marks = np.round([self.scores, self._deviations[0]], 7)[:, self._present]
        kinds = np.unique(marks, axis=1, return_inverse=True)[1].ravel()
        found = np.zeros(self._players)
        found[self._present] = (np.bincount(kinds, counts) / np.bincount(kinds))[kinds]
        return np.asarray(np.minimum(found * top / found.sum(), 1))

    def right(self, top: int | None) -> float:
        """The chance that `order` starts with the best `top`; for None, that all of it is true."""
        draws = self._draws[:, np.searchsorted(self._present, self.order)]
        if top is None:
            return float((np.diff(draws) < 0).all(axis=1).mean())
        rest = draws[:, top:].max(axis=1, initial=-np.inf)
        return float((draws[:, :top].min(axis=1) > rest).mean())

    def judge(self) -> Judge:
        """The spread, the share of ties, the advantage of going first, and repeats' correlation."""
        games, ties = self._counts.sum(), self._counts[:, TIED].sum()
        advantage = None
        if self._counts[:UNORDERED].any():
            means = np.array([[fit.mean[-2]] for fit in self._fits])
            deviations = np.sqrt([[fit.covariance[-2, -2]] for fit in self._fits])
            advantage = Estimate(*_quantiles(self._weights, means, deviations)[0].tolist())
        return Judge(
            spread=float(np.exp(self._weights @ np.log([fit.spread for fit in self._fits]))),
            ties=float(ties / games) if games else 0.0,
            first_advantage=advantage,
            repeat_correlation=float(self._weights @ [fit.correlation for fit in self._fits]),
        )

    @cached_property
    def _deviations(self) -> Floats:
        """[fit, player]: of a strength less the average strength."""
        blocks = (fit.covariance[:-2, :-2] for fit in self._fits)
        variances = [block.diagonal() - 2 * block.mean(axis=0) + block.mean() for block in blocks]
        return np.asarray(np.sqrt(np.maximum(variances, 1e-24)))

    @cached_property
    def _draws(self) -> NDArray[np.float32]:
        """[draw, player who is playing]: strengths from the mixture."""
        present, random = self._present, np.random.default_rng(self._seed)
        noise = random.standard_normal((_DRAWS, len(present)), np.float32)
        ends = np.rint(np.cumsum(self._weights) * _DRAWS).astype(int)
        parts = []
        for fit, mean, rows in zip(self._fits, self._means, np.split(noise, ends), strict=False):
            if len(rows):
                if self._learned and fit.spread < _SHARP_SPREAD:
                    rows *= np.resize(_WIDTHS, len(rows))[:, None]
                root = np.linalg.cholesky(fit.covariance[present][:, present])
                shift, centre = rows @ root.T.astype(np.float32), mean[present].astype(np.float32)
                parts += [centre + shift, centre - shift]
        return np.concatenate(parts)


def _quantiles(weights: Floats, means: Floats, deviations: Floats) -> Floats:
    """The median and the central 95% of each column's mixture of normals, by bisection."""
    low = np.tile((means - 2 * deviations).min(axis=0), (3, 1)).T
    high = np.tile((means + 2 * deviations).max(axis=0), (3, 1)).T
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        shares = ndtr((middle - means[..., None]) / deviations[..., None])
        below = np.einsum("f,fce->ce", weights, shares) < _SHARES
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return np.asarray(np.round((low + high) / 2, 8) + 0.0)
