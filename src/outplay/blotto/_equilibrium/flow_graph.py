"""The flow graph of an army: which of its edges are worth having, and flows as deployments.

An edge is (castle, soldiers used before it, count), and a path is a deployment.
"""

from collections import defaultdict

import numpy as np

from outplay.blotto._best_response.dynamic_program import best_deployments
from outplay.blotto._equilibrium.mixed_strategy import Mix
from outplay.blotto._model.rules import apportion
from outplay.core.arrays import Array

NO_FLOW = 1e-13
_MOST_NEW_EDGES = 200_000
_REARRANGED = 2_000
_SHUFFLES = 10


def good_edges(gains: Array, within: float, share: int, random: np.random.Generator) -> Array:
    """The best reply's edges, and about `share` a node of those on replies nearly as good."""
    castles, width = gains.shape
    after, before = _exactly(gains), _exactly(gains[::-1])[::-1]
    used, counts = np.arange(width)[:, None], np.arange(width)
    left = width - 1 - used - counts
    (best,) = best_deployments(gains, after, 1)
    edges = [np.column_stack((np.arange(castles), np.cumsum(best) - best, best))]
    for castle in range(castles):
        through = before[castle][:, None] + gains[castle] + after[castle + 1][left]
        good = (left >= 0) & (through >= after[0, -1] - within)
        fewest = np.minimum(good.sum(axis=0), good.sum(axis=1)[:, None])
        kept = random.random(good.shape) * fewest < min(share, _MOST_NEW_EDGES / gains.size)
        chosen = np.argwhere(good & kept)
        edges.append(np.column_stack((np.full(len(chosen), castle), chosen)))
    return np.concatenate(edges)


def decompose(edges: Array, flow: Array) -> Mix:
    """A flow as deployments: follow the fullest edges, and take what the thinnest one carries."""
    leaving: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
    carrying, castles = flow > NO_FLOW, edges[:, 0].max() + 1
    for (castle, used, count), amount in zip(edges[carrying].tolist(), flow[carrying], strict=True):
        leaving[castle, used][count] = amount
    deployments, weights = [], []
    while leaving[0, 0]:
        path: list[tuple[dict[int, float], int]] = []
        used = 0
        while len(path) < castles and (options := leaving[len(path), used]):
            path.append((options, max(options, key=options.__getitem__)))
            used += path[-1][1]
        if len(path) < castles:  # Rounding has left a trickle that leads nowhere.
            del path[-1][0][path[-1][1]]
            continue
        deployments.append([count for _, count in path])
        weights.append(min(options[count] for options, count in path))
        for options, count in path:
            options[count] -= weights[-1]
            if options[count] <= NO_FLOW:
                del options[count]
    return Mix.of(np.array(deployments), np.array(weights))


def rearrangement(marginals: Array, soldiers: int, random: np.random.Generator) -> Mix:
    """Deployments with nearly these marginals, by rearrangement (Puccetti and Rüschendorf 2012).

    Each castle in turn gives its largest counts to the deployments with the fewest soldiers
    elsewhere, which evens out their totals.
    """
    quantiles = (np.arange(_REARRANGED) + 0.5) / _REARRANGED
    counts = np.array([np.searchsorted(np.cumsum(row) / row.sum(), quantiles) for row in marginals])
    sent = random.permuted(counts, axis=1)
    for castle in list(range(len(sent))) * _SHUFFLES:
        sent[castle, np.argsort(sent[castle] - sent.sum(axis=0), kind="stable")] = counts[castle]
    whole = [apportion(soldiers, shares) for shares in sent.T.tolist()]
    return Mix.of(np.array(whole), np.ones(_REARRANGED))


def _exactly(gains: Array) -> Array:
    """As `best_payoffs`, for any gains, when every soldier must be used."""
    castles, width = gains.shape
    best = np.full((castles + 1, width), -np.inf)
    best[castles, 0] = 0
    left = np.arange(width)[:, None] - np.arange(width)
    for castle in range(castles - 1, -1, -1):
        best[castle] = (best[castle + 1][left] + gains[castle]).max(
            1, where=left >= 0, initial=-np.inf
        )
    return best
