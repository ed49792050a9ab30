"""The posterior of the level-k model, by Gibbs sampling with a Metropolis step for the noise.

A class is too small for the likeliest shares to be trusted: when levels overlap, they put everyone
on one. So shares and each player's chances are averaged over all shares and noises that the guesses
allow. The prior is Jeffreys's Dirichlet(1/2) on the shares, and uniform on the noise's logarithm.
"""

from dataclasses import dataclass

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.guess._estimation.bootstrap import CONFIDENCE, Interval
from outplay.guess._estimation.level_k import LevelK, Profile

PRIOR = 0.5

_CHAINS, _WARM_UP, _KEPT = 40, 70, 70
_TRIED_STARTS = 16_000
_PLAUSIBLE = 12.0  # The most log-likelihood that a start's rung may lack.
_SURE = 0.9  # The least chance that the noise is under the gap to the next level.
_TAIL = (1 - CONFIDENCE) / 2
_STRIDE = 150  # Rungs, over the root of the entries: about twice the noise's standard error.


@dataclass(frozen=True)
class Posterior:
    """`shares` are means, `noise` is the median, and `chances[level, bin]` is for a player there.

    A level is `distinct` if it surely lies farther than the noise from every other; and level 0
    is if any is.
    """

    shares: Floats
    intervals: list[Interval]
    noise: float
    chances: Floats
    distinct: Flags


def sample(
    model: LevelK, counts: Floats, profile: Profile, random: np.random.Generator
) -> Posterior:
    """Run all chains in step."""
    used = np.flatnonzero(counts)
    table, players = model.table[:, :, used], counts[used].astype(np.int64)
    rungs, shares = _starts(table, players, profile, random)
    chances, kept = np.zeros(model.table.shape[1:]), []
    for sweep in range(_WARM_UP + _KEPT):
        rungs = _move_noise(table, players, shares, rungs, random)
        joint = shares[:, :, None] * table[rungs] + 1e-300
        given = joint / joint.sum(axis=1, keepdims=True)
        members = random.multinomial(players, given.transpose(0, 2, 1)).sum(axis=1)
        shares = random.gamma(PRIOR + members)
        shares /= shares.sum(axis=1, keepdims=True)
        if sweep >= _WARM_UP:
            chances[:, used] += given.mean(axis=0) / _KEPT
            kept.append((shares, members, model.noises[rungs]))
    drawn, sizes, noises = map(np.concatenate, zip(*kept, strict=True))
    return Posterior(
        shares=(PRIOR + chances @ counts) / (PRIOR * len(chances) + counts.sum()),
        intervals=_intervals(drawn, sizes),
        noise=float(np.median(noises)),
        chances=chances,
        distinct=_distinct(model.guesses, float(np.quantile(noises, _SURE))),
    )


def _starts(
    table: Floats, players: Ints, profile: Profile, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """Rungs and shares by importance resampling, from wide Dirichlets about the likeliest shares.

    Sharp levels among random players and blurred ones can both fit, and a chain seldom crosses
    between the two. So each must begin with its due part of the chains.
    """
    from scipy.special import gammaln

    plausible = np.flatnonzero(profile.heights > profile.heights.max() - _PLAUSIBLE)
    each, tried, logs = _TRIED_STARTS // len(plausible), [], []
    for place in plausible:
        pull = profile.shares[place] * players.sum() ** 0.5
        tried.append(shares := np.maximum(random.dirichlet(PRIOR + pull, each), 1e-300))
        scale = gammaln((PRIOR + pull).sum()) - gammaln(PRIOR + pull).sum()
        heights = np.log(shares @ table[profile.rungs[place]] + 1e-300) @ players
        logs.append(heights - np.log(shares) @ pull - scale)
    weights = np.exp(np.concatenate(logs) - np.max(logs))
    chosen = random.choice(len(weights), _CHAINS, p=weights / weights.sum())
    return profile.rungs[plausible[chosen // each]], np.concatenate(tried)[chosen]


def _move_noise(
    table: Floats, players: Ints, shares: Floats, rungs: Ints, random: np.random.Generator
) -> Ints:
    """A step nearby, and then a jump anywhere, since the likelihood may have several peaks."""

    def height(at: Ints) -> Floats:
        return np.asarray(np.log(np.einsum("cl,clb->cb", shares, table[at]) + 1e-300) @ players)

    stride = max(_STRIDE / np.sqrt(players.sum()), 1)
    near = rungs + np.rint(random.normal(0, stride, _CHAINS)).astype(np.int64)
    here = height(rungs)
    for tried in (near, random.integers(len(table), size=_CHAINS)):
        tried = np.where((tried >= 0) & (tried < len(table)), tried, rungs)
        there = height(tried)
        taken = here - there < random.exponential(size=_CHAINS)
        rungs, here = np.where(taken, tried, rungs), np.where(taken, there, here)
    return rungs


def _intervals(drawn: Floats, sizes: Ints) -> list[Interval]:
    """Central intervals, which reach 0 or 1 where a level may well have nobody or everybody."""
    least, most = np.quantile(drawn, (_TAIL, 1 - _TAIL), axis=0)
    least[(sizes == 0).mean(axis=0) > _TAIL] = 0
    most[(sizes == sizes[0].sum()).mean(axis=0) > _TAIL] = 1
    return list(zip(least.tolist(), most.tolist(), strict=True))


def _distinct(guesses: Floats, noise: float) -> Flags:
    gaps = np.abs(guesses[1:, None] - guesses[1:])
    np.fill_diagonal(gaps, np.inf)
    aimed = np.minimum(gaps.min(axis=1), np.abs(guesses[1:] - guesses[0])) > noise
    return np.concatenate([[aimed.any()], aimed])
