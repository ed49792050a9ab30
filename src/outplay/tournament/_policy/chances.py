"""Each player's chance of being the best, as an event reports it.

Under the constant model it is exact while no more than `_EXACT_PLAYERS` are linked by games,
and comes from belief propagation beyond. Under Bradley-Terry the posterior is close to a
normal one: it is fitted with its full covariance, and sampled.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from outplay.core.arrays import Floats
from outplay.tournament._exact.rational import linked_groups
from outplay.tournament._exact.subset_dp import new_tables, weigh_known
from outplay.tournament._model.rules import Model, Pair, Position, involved, renumbered
from outplay.tournament._policy.belief_propagation import TOP, new_beliefs, observe, settle

Wins: TypeAlias = Mapping[Pair, float]
"""How often the first of a pair beat the second. A draw is half a win for each."""

_EXACT_PLAYERS = 16
_LEAST_ODDS = 1e-20  # Even at p = 1, results that contradict each other must leave something.
_SWEEPS = 12
_PEELED = 8
_FITS = 30
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(16)


def chances(wins: Wins, playing: list[bool], model: Model, seed: int) -> Floats:
    """The chance of being the best of those still `playing`."""
    if model.constant:
        found = _constant(net_scores(wins, model), playing, model)
    else:
        found = _bradley_terry(wins, playing, seed)
    return np.asarray(found / found.sum())


def net_scores(wins: Wins, model: Model) -> Position:
    """The position, with wins and losses exchanged if it is losing that speaks for a player."""
    leads = ((a, b, round(count - wins.get((b, a), 0))) for (a, b), count in wins.items())
    return tuple(
        sorted((b, a, net) if model.reversed else (a, b, net) for a, b, net in leads if net > 0)
    )


def _constant(position: Position, playing: list[bool], model: Model) -> Floats:
    """If a player who left is the best, their games say nothing of the rest: take them out.

    The likeliest such cases are followed. What remains is shared out in proportion.
    """
    found, present = np.zeros(len(playing)), np.array(playing)
    cases: dict[frozenset[int], float] = defaultdict(float, {frozenset(): 1.0})
    departed = [player for player in involved(position) if not playing[player]]
    for _ in range(_PEELED):
        if not cases:
            break
        gone = max(cases, key=cases.__getitem__)
        weight = cases.pop(gone)
        rest = tuple(lead for lead in position if gone.isdisjoint(lead[:2]))
        shares = _shares(rest, len(playing), model)
        still = [player for player in departed if player not in gone]
        shares *= weight / (shares[present].sum() + shares[still].sum())
        found += shares * present
        for player in still:
            cases[gone | {player}] += shares[player]
    return np.asarray(found + present * 1e-300)


def _shares(position: Position, players: int, model: Model) -> Floats:
    """Chances of being the best, scaled so that a player with no games has 1."""
    shares = np.ones(players)
    if model.reliability * 2 > 1:
        for group in linked_groups(position):
            members = involved(group)
            weights = _group_weights(renumbered(group, members), len(members), model)
            shares[members] = len(members) * weights / weights.sum()
    return shares


def _group_weights(position: Position, players: int, model: Model) -> Floats:
    if players <= _EXACT_PLAYERS:
        tables = new_tables(players)
        tables.likelihood[:] = 1
        for ahead, behind, games in position:
            tables.likelihood[behind, ahead] = max(
                float(1 / model.reliability - 1) ** games, _LEAST_ODDS
            )
        if weigh_known(players, tables) > 0:
            return tables.best[:players]
    return propagated(position, players, model)


def propagated(position: Position, players: int, model: Model) -> Floats:
    """The players' weights by belief propagation."""
    beliefs = new_beliefs(players, len(position), float(model.reliability))
    for ahead, behind, games in position:
        for _ in range(games):
            observe(beliefs, ahead, behind)
    settle(beliefs, _SWEEPS)
    return beliefs.belief[:, TOP]


def _bradley_terry(wins: Wins, playing: list[bool], seed: int) -> Floats:
    players = len(playing)
    mean, covariance = _normal_fit(wins, players)
    present = np.flatnonzero(playing)
    root = np.linalg.cholesky(covariance[np.ix_(present, present)]).astype(np.float32)
    draws = int(np.clip(200_000 // len(present), 6000, 20_000))
    noise = np.random.default_rng(seed).standard_normal((draws, len(present)), np.float32) @ root.T
    centre = mean[present].astype(np.float32)
    tops = np.concatenate([(centre + noise).argmax(axis=1), (centre - noise).argmax(axis=1)])
    counts = np.bincount(tops, minlength=len(present)) + 0.01
    # Players whom the results treat alike share their counts, so that they show alike.
    marks = np.round([mean[present], covariance.diagonal()[present]], 9)
    kinds = np.unique(marks, axis=1, return_inverse=True)[1].ravel()
    found = np.zeros(players)
    found[present] = (np.bincount(kinds, counts) / np.bincount(kinds))[kinds]
    return found


def _normal_fit(wins: Wins, players: int) -> tuple[Floats, Floats]:
    """The normal distribution nearest to the posterior, by variational Newton steps."""
    mean: Floats = np.zeros(players)
    covariance: Floats = np.eye(players)
    if not wins:
        return mean, covariance
    (winner, loser), games = np.array(list(wins)).T, np.array(list(wins.values()))
    weights = _NODE_WEIGHTS / _NODE_WEIGHTS.sum()
    for _ in range(_FITS):
        own = covariance.diagonal()
        spread = np.sqrt(np.maximum(own[winner] + own[loser] - 2 * covariance[winner, loser], 0))
        leads = (mean[winner] - mean[loser])[:, None] + spread[:, None] * _NODES
        upsets = (1 - np.tanh(leads / 2)) / 2
        pull, stiffness = games * (upsets @ weights), games * ((upsets * (1 - upsets)) @ weights)
        precision = np.zeros((players, players))
        precision[winner, loser] = -stiffness
        precision += precision.T
        precision[np.diag_indices(players)] = 1 - precision.sum(axis=1)
        covariance = np.asarray(np.linalg.inv(precision))
        slope = np.bincount(winner, pull, players) - np.bincount(loser, pull, players) - mean
        step = covariance @ slope
        mean = mean + step / max(1, np.abs(step).max())
        if np.abs(step).max() < 5e-3:
            break
    return mean, covariance
