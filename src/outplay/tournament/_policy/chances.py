"""Each player's chance of being the best under the constant model, and whether p fits.

It is exact while no more than `EXACT_PLAYERS` are linked by games. Beyond that, belief
propagation serves where results form no cycle, and Gibbs sampling elsewhere.
"""

from collections.abc import Mapping
from math import log
from typing import TypeAlias

import numpy as np
from scipy.special import bdtr, bdtrc, betainc, betaln, xlog1py, xlogy

from outplay.core.arrays import Floats
from outplay.tournament._exact.rational import linked_groups
from outplay.tournament._exact.subset_dp import Tables, new_tables, weigh_known
from outplay.tournament._model.rules import Model, Pair, Position, involved, renumbered
from outplay.tournament._policy import gibbs
from outplay.tournament._policy.belief_propagation import TOP, new_beliefs, observe, settle

Wins: TypeAlias = Mapping[Pair, float]
"""How often the first of a pair beat the second. A draw is half a win for each."""

EXACT_PLAYERS = 16
_LEAST_ODDS = 1e-20  # Even at p = 1, results that contradict each other must leave something.
_SWEEPS = 12
_SAMPLED_SWEEPS, _SAMPLED_STEPS, _ROUGH_SWEEPS = 8000, 3_000_000, 150
_RARE = 0.002


def chances(
    wins: Wins, playing: list[bool], model: Model, seed: int, rough: bool = False
) -> Floats:
    """The chance of being the best of those still `playing`. `rough` samples only briefly."""
    position = net_scores(wins, model) if model.reliability * 2 > 1 else ()
    groups = [(involved(group), group) for group in linked_groups(position)]
    departed = any(not playing[player] for player in involved(position))
    large = [(members, group) for members, group in groups if len(members) > EXACT_PLAYERS]
    if any(departed or len(group) >= len(members) for members, group in large):
        sweeps = min(_SAMPLED_SWEEPS, _SAMPLED_STEPS // (len(position) + len(playing)))
        sweeps = _ROUGH_SWEEPS if rough else max(sweeps, _ROUGH_SWEEPS)
        found = gibbs.sample(position, playing, _log_odds(model), sweeps, seed)[0]
    elif departed:
        found = _best_of_the_rest(groups, playing, model)
    else:
        found = np.ones(len(playing))  # Scaled so that a player with no games has 1.
        for members, group in groups:
            weights = _group_weights(renumbered(group, members), len(members), model)
            found[members] = len(members) * weights / weights.sum()
    found = (found + 1e-300) * playing
    return np.asarray(found / found.sum())


def net_scores(wins: Wins, model: Model) -> Position:
    """The position, with wins and losses exchanged if it is losing that speaks for a player."""
    leads = ((a, b, round(count - wins.get((b, a), 0))) for (a, b), count in wins.items())
    return tuple(
        sorted((b, a, net) if model.reversed else (a, b, net) for a, b, net in leads if net > 0)
    )


def contradiction(wins: Wins, decided: int, players: int, model: Model) -> float | None:
    """The share of the `decided` games that went to the stronger, if p makes it a rarity.

    If p is true, the upsets under an order drawn from the posterior are binomial, however the
    games were chosen. This is a posterior predictive check on their mean.
    """
    if not decided:
        return None
    position, chance = net_scores(wins, model), float(1 - model.reliability)
    upsets = (decided - sum(games for *_, games in position)) / 2
    upsets += gibbs.sample(position, [True] * players, _log_odds(model), _ROUGH_SWEEPS, 0)[1]
    count = round(upsets)
    if min(bdtr(count, decided, chance), bdtrc(count - 1, decided, chance)) > _RARE:
        return None
    return upsets / decided if model.reversed else 1 - upsets / decided


def _log_odds(model: Model) -> float:
    return -log(max(float(1 / model.reliability - 1), _LEAST_ODDS))


def _weighed(position: Position, players: int, model: Model) -> Tables:
    """The weights of all orders. They are flattened if contradictions leave them too small."""
    tables, power = new_tables(players), 1.0
    while True:
        tables.likelihood[:] = 1
        for ahead, behind, games in position:
            tables.likelihood[behind, ahead] = np.exp(-_log_odds(model) * games * power)
        if weigh_known(players, tables) > 1e-280:
            return tables
        power /= 2


def _group_weights(position: Position, players: int, model: Model) -> Floats:
    if players <= EXACT_PLAYERS:
        return _weighed(position, players, model).best[:players]
    return propagated(position, players, model)


def propagated(position: Position, players: int, model: Model) -> Floats:
    """The players' weights by belief propagation."""
    beliefs = new_beliefs(players, len(position), float(model.reliability))
    for ahead, behind, games in position:
        for _ in range(games):
            observe(beliefs, ahead, behind)
    settle(beliefs, _SWEEPS)
    return beliefs.belief[:, TOP]


def _best_of_the_rest(
    groups: list[tuple[list[int], Position]], playing: list[bool], model: Model
) -> Floats:
    """A group's best remaining player, with k above them, has an order statistic for a quantile.

    The groups are independent, so the chance that this quantile is the highest is one integral.
    """
    nodes, weights = np.polynomial.legendre.leggauss(min(len(playing) // 2 + 1, 200))
    x, found = (nodes + 1) / 2, np.zeros(len(playing))
    linked = {member for members, _ in groups for member in members}
    fresh = [player for player, plays in enumerate(playing) if plays and player not in linked]
    below, parts = x ** len(fresh), [(fresh, 1 / x)]
    for members, group in groups:
        if any(present := [playing[member] for member in members]):
            places = _first_places(renumbered(group, members), present, model)
            above = np.arange(len(members))[:, None]
            a, b = len(members) - above, above + 1
            density = np.exp(xlogy(a - 1, x) + xlog1py(b - 1, -x) - betaln(a, b))
            lower = places.sum(axis=0) @ betainc(a, b, x)
            below = below * lower
            parts.append((members, places @ density / lower))
    for members, hazard in parts:
        found[members] = hazard * below @ weights
    return found


def _first_places(position: Position, playing: list[bool], model: Model) -> Floats:
    """[player, k]: the chance that just k are above the player, and that all of them withdrew."""
    players = len(playing)
    tables, found = _weighed(position, players, model), np.zeros((players, players))
    rest, weight = np.array([(1 << players) - 1]), np.ones(1)  # Sets below those placed so far.
    for above in range(playing.count(False) + 1):
        later = np.zeros(1 << players)
        for player in range(players):
            holds = rest >> player & 1 == 1
            others = rest[holds] ^ 1 << player
            placed = weight[holds] * tables.atop[player, others]
            if playing[player]:
                found[player, above] = placed @ tables.orders[others]
            else:
                later[others] += placed
        rest = np.flatnonzero(later)
        weight = later[rest]
    return np.asarray(found / found.sum())
