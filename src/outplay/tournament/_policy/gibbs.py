"""The posterior of the constant model, by Gibbs sampling: for many players, with cycles.

A strength is a quantile. Given all the others, a player's is uniform between each two of their
rivals', so it is drawn exactly, and their chance of being on top is summed and not counted.
"""

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inner_kernel, kernel
from outplay.tournament._model.rules import Position

_BATCH = 500_000  # Random numbers held at once.
_WARM_UP = 40


@inner_kernel
def _weigh_steps(
    rivals: Ints, leads: Ints, odds: float, quantile: Floats, cuts: Floats, heights: Floats
) -> float:
    """Sort the rivals by strength, and fill the density's steps. Returns its integral."""
    for i in range(1, len(rivals)):
        rival, lead, j = rivals[i], leads[i], i
        while j and quantile[rivals[j - 1]] > quantile[rival]:
            rivals[j], leads[j] = rivals[j - 1], leads[j - 1]
            j -= 1
        rivals[j], leads[j] = rival, lead
    cuts[0], cuts[len(rivals) + 1], heights[0], peak = 0.0, 1.0, 0.0, 0.0
    for i in range(len(rivals)):
        cuts[i + 1], heights[i + 1] = quantile[rivals[i]], heights[i] + odds * leads[i]
        peak = max(peak, heights[i + 1])
    total = 0.0
    for i in range(len(rivals) + 1):
        heights[i] = np.exp(heights[i] - peak)
        total += heights[i] * (cuts[i + 1] - cuts[i])
    return total


@kernel
def sweep(
    graph: tuple[Ints, Ints, Ints],
    odds: float,
    playing: Ints,
    luck: Floats,
    quantile: Floats,
    tops: Floats,
) -> float:
    """Redraw everyone once for each row of `luck`, adding to `tops`. Returns the upsets, summed."""
    starts, rivals, leads = graph
    players, upsets = len(quantile), 0.0
    cuts, heights = np.zeros(players + 2), np.zeros(players + 2)
    highest, holder = 0.0, -1  # Of the others who are playing.
    for draws in luck:
        for player in range(players):
            if holder in (-1, player):
                highest, holder = 0.0, -1
                for other in range(players):
                    if playing[other] and other != player and quantile[other] > highest:
                        highest, holder = quantile[other], other
            own, margins = (
                rivals[starts[player] : starts[player + 1]],
                leads[starts[player] : starts[player + 1]],
            )
            total = _weigh_steps(own, margins, odds, quantile, cuts, heights)
            above, left = 0.0, draws[player] * total
            for i in range(len(own) + 1):
                above += heights[i] * max(cuts[i + 1] - max(cuts[i], highest), 0.0)
                mass = heights[i] * (cuts[i + 1] - cuts[i])
                if 0 <= left < mass:
                    quantile[player] = cuts[i] + left / heights[i]
                left -= mass
            if playing[player] and total > 0:
                tops[player] += above / total
                if quantile[player] > highest:
                    highest, holder = quantile[player], player
        for player in range(players):
            for edge in range(starts[player], starts[player + 1]):
                if leads[edge] > 0 and quantile[player] < quantile[rivals[edge]]:
                    upsets += leads[edge]
    return upsets


def sample(
    position: Position, playing: list[bool], odds: float, sweeps: int, seed: int
) -> tuple[Floats, float]:
    """Weights of being the best of those `playing`, and the mean of the net scores that were
    upsets. `odds` is the logarithm of p / (1 - p)."""
    players, random = len(playing), np.random.default_rng(seed)
    ahead, behind, games = np.array(position, np.int64).reshape(-1, 3).T
    own, rivals, leads = np.r_[ahead, behind], np.r_[behind, ahead], np.r_[games, -games]
    order = np.argsort(own, kind="stable")
    graph = np.searchsorted(own[order], np.arange(players + 1)), rivals[order], leads[order]
    present, quantile, tops = np.array(playing, np.int64), random.random(players), np.zeros(players)
    for heat in np.geomspace(1 / games.max(initial=1) / 8, 1, 8):  # Annealed, so as not to stick.
        sweep(graph, odds * heat, present, random.random((_WARM_UP // 4, players)), quantile, tops)
    tops[:], upsets, batch = 0, 0.0, _BATCH // players
    for done in range(0, sweeps, batch):
        luck = random.random((min(batch, sweeps - done), players))
        upsets += sweep(graph, odds, present, luck, quantile, tops)
    kinds = _kinds(own, rivals, leads, present)
    return (np.bincount(kinds, tops) / np.bincount(kinds))[kinds], upsets / sweeps


def _kinds(own: Ints, rivals: Ints, leads: Ints, kinds: Ints) -> Ints:
    """Players whom the results treat alike, by colour refinement, so that they show alike."""
    margins = np.unique(leads, return_inverse=True)[1]
    random, count = np.random.default_rng(0), 0
    while count < len(set(kinds.tolist())):
        count = len(set(kinds.tolist()))
        seen = np.unique(margins * len(kinds) + kinds[rivals], return_inverse=True)[1]
        marks = np.bincount(own, random.integers(1 << 40, size=len(seen))[seen], len(kinds))
        kinds = np.unique([kinds, marks], axis=1, return_inverse=True)[1].ravel()
    return kinds
