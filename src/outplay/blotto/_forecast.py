"""An entry for the next contest, chosen from the earlier ones.

The next field is modelled as a mixture of three kinds of entrant:

- those who play as entrants have before, a later contest counting for more;
- copiers of the last contest's leaders, the winner above all;
- counterers, who play a good reply to the last contest.

Each modelled entry is also blurred, by moving a few soldiers, so that a reply cannot fit the
accidents of the past. The forecast is the best reply that annealing finds to this field.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from outplay.blotto._best_response.annealing import anneal, best_first
from outplay.blotto._best_response.rivals import rivals_of
from outplay.blotto._contest.round_robin import round_robin
from outplay.blotto._model import limits
from outplay.blotto._model.field import Entries, Field, as_field
from outplay.blotto._model.rules import Deployment, Rules, apportion
from outplay.blotto._score import results_against, standings_of
from outplay.core.arrays import Array
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_whole
from outplay.core.reading import Reading
from outplay.core.result import Result, Status
from outplay.core.search import Search, UnfinishedError

FADING = 0.5
"""What a contest counts for, beside the one after it."""

COPIERS = 0.10
COUNTERERS = 0.05
BLUR = 0.02
"""The most that is moved from one castle to another, as a share of the army."""

_LEADERS = 10
_MODELLED = 8_000
_WALKS = 32
_FOLDS = 4


@dataclass(frozen=True)
class Backtest:
    """The forecast from the contests before `contest` (counted from 1), and how it did there."""

    contest: int
    deployment: Deployment
    share: float
    rank: int
    entries: int


@dataclass(frozen=True, kw_only=True)
class Forecast(Result):
    """`expected` is the share of games won (a tie is half) on entries that were not fitted.

    Its `basis` is "backtests", or with only one contest "held-out entries". That cannot see
    how a field drifts, so it is optimistic. Both are None if time ran out first, or if there
    is only one entry. `fit` is the share against the modelled field.
    """

    deployment: Deployment
    expected: float | None
    basis: str | None
    fit: float | None
    backtests: tuple[Backtest, ...]
    seed: int
    status: Status = "heuristic"


def forecast(
    fields: Iterable[Entries],
    *,
    soldiers: Number | None = None,
    castles: Iterable[Number] | None = None,
    ties: str | None = None,
    allow_unused: bool | None = None,
    seed: int = 0,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Forecast:
    """An entry for the contest after `fields`, which are given oldest first."""
    seed = as_whole(seed, "seed", 0)
    with Search(time_limit, workers, control) as search:
        contests = _contests(fields, soldiers, castles, ties, allow_unused)
        deployment, fit = _choose(search, contests, seed)
        backtests = _backtests(search, contests, seed)
        shares = [backtest.share for backtest in backtests]
        if len(contests) == 1:
            shares = _held_out(search, contests[0], seed)
    basis = "backtests" if backtests else "held-out entries"
    return Forecast(
        deployment=deployment,
        expected=sum(shares) / len(shares) if shares else None,
        basis=basis if shares else None,
        fit=fit,
        backtests=tuple(reversed(backtests)),
        seed=seed,
        read=reading_of(contests),
    )


def reading_of(contests: Sequence[Field]) -> Reading:
    return Reading.of(**{f"contest {n}": field.read for n, field in enumerate(contests, 1)})


def _contests(fields: Iterable[Entries], *rules: Any) -> list[Field]:
    listed = list(fields) if isinstance(fields, Iterable) else []
    if not listed:
        raise InputError("fields must be a list of earlier contests, oldest first", "fields")
    limits.CONTESTS.enforce(len(listed), "fields")
    contests = [as_field(entries, *rules) for entries in listed]
    for number, contest in enumerate(contests, 1):
        if contest.rules != contests[0].rules:
            found, first = len(contest.rules.castles), len(contests[0].rules.castles)
            what = f"{found} castles, not {first}" if found != first else "other rules"
            raise InputError(f"contest {number} differs from the first: it has {what}", "fields")
    return contests


def _backtests(search: Search, contests: Sequence[Field], seed: int) -> list[Backtest]:
    """The latest first, for as long as time lasts."""
    backtests = []
    for known in range(len(contests) - 1, 0, -1):
        search.report(note=f"testing the method on contest {known + 1}")
        if search.over:
            break
        deployment, _ = _choose(search, contests[:known], seed)
        try:
            fared = standings_of(contests[known], search).challenge(deployment)
        except UnfinishedError:
            break
        entries = len(contests[known])
        backtests.append(
            Backtest(known + 1, deployment, fared.score / entries, fared.rank, entries)
        )
    return backtests


def _held_out(search: Search, contest: Field, seed: int) -> list[float]:
    """Cross-validation: forecast from most entries, and play the rest."""
    folds = np.random.default_rng(seed).permutation(len(contest)) % _FOLDS
    shares = []
    for fold in np.unique(folds) if len(contest) > 1 else ():
        search.report(note="testing the method on held-out entries")
        if search.over:
            break
        seen = replace(contest, deployments=contest.deployments[folds != fold])
        deployment, _ = _choose(search, [seen], seed)
        if search.over:
            break
        results = results_against(deployment, contest.deployments[folds == fold], contest.rules)
        shares.append((1 + float(results.mean())) / 2)
    return shares


def _choose(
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
