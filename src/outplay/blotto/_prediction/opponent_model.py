"""A model of the next contest's entrants, and the best reply to it.

The next field is modelled as a mixture of three kinds of entrant:

- those who play as entrants have before, a later contest counting for more;
- copiers of the last contest's leaders, the winner above all;
- counterers, who play a good reply to the last contest.

Each modelled entry is also blurred, by moving a few soldiers, so that a reply cannot fit the
accidents of the past. The forecast is the best reply that annealing finds to this field.
"""

from collections.abc import Sequence

import numpy as np

from outplay.blotto._best_response.annealing import anneal, best_first
from outplay.blotto._best_response.rivals import rivals_of
from outplay.blotto._contest.round_robin import round_robin
from outplay.blotto._model.field import Field
from outplay.blotto._model.rules import Deployment, Rules, apportion
from outplay.core.arrays import Array
from outplay.core.search import Search

FADING = 0.5
"""What a contest counts for, beside the one after it."""

COPIERS = 0.10
COUNTERERS = 0.05
BLUR = 0.02
"""The most that is moved from one castle to another, as a share of the army."""

_LEADERS = 10
_MODELLED = 8_000
_WALKS = 32


def choose_entry(
    search: Search, contests: Sequence[Field], seed: int
) -> tuple[Deployment, float | None]:
    """The best reply found to the modelled field, and its share of games there."""
    rules, random = contests[0].rules, np.random.default_rng(seed)
    entries, weights = _model(search, contests, random)
    drawn = np.searchsorted(np.cumsum(weights), (np.arange(_MODELLED) + 0.5) / _MODELLED)
    modelled = _blurred(entries[drawn], rules, random)
    for deployment, halves in best_first(_replies(search, modelled, rules, random), 1).items():
        return deployment, halves / (2 * _MODELLED)
    return apportion(rules.soldiers, rules.whole_worths), None


def _model(
    search: Search, contests: Sequence[Field], random: np.random.Generator
) -> tuple[Array, Array]:
    """Entries, and the chance that an entrant starts from each."""
    last, rules = contests[-1].deployments, contests[-1].rules
    if len(last) > _MODELLED:
        last = random.choice(last, _MODELLED, replace=False)
    wins, losses = round_robin(last, rules.whole_worths)
    leaders = last[np.argsort(losses - wins, kind="stable")[:_LEADERS]]
    counters = np.array(sorted(_replies(search, last, rules, random)) or leaders)
    recency = FADING ** np.arange(len(contests))[::-1]
    habits = (1 - COPIERS - COUNTERERS) * recency / recency.sum()
    fame = 1 / np.arange(1, len(leaders) + 1) ** 2
    kinds = [
        (past.deployments, np.full(len(past), share / len(past)))
        for past, share in zip(contests, habits, strict=True)
    ]
    kinds.append((leaders, COPIERS * fame / fame.sum()))
    kinds.append((counters, np.full(len(counters), COUNTERERS / len(counters))))
    entries, weights = zip(*kinds, strict=True)
    return np.concatenate(entries), np.concatenate(weights)


def _blurred(entries: Array, rules: Rules, random: np.random.Generator) -> Array:
    """Each entry after two moves of a few soldiers, or of none."""
    each, blurred = np.arange(len(entries)), entries.copy()
    for _ in range(2):
        giver, taker = random.integers(len(rules.castles), size=(2, len(entries)))
        moved = random.integers(max(1, round(BLUR * rules.soldiers)) + 1, size=len(entries))
        moved = np.minimum(moved, blurred[each, giver])
        blurred[each, giver] -= moved
        blurred[each, taker] += moved
    return blurred


def _replies(
    search: Search, entries: Array, rules: Rules, random: np.random.Generator
) -> dict[Deployment, int]:
    rivals = rivals_of(entries, np.ones(len(entries), int), rules.whole_worths, rules.soldiers)
    return anneal(search, rivals, _WALKS, random, temperature=0.03, effort=0.5)
