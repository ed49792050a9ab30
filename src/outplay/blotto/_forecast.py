"""An entry for the next contest, chosen from the earlier ones."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from outplay.blotto._contest.round_robin import rank_among, results_against, round_robin
from outplay.blotto._model import limits
from outplay.blotto._model.field import Field
from outplay.blotto._model.rules import Deployment
from outplay.blotto._prediction.opponent_model import choose_entry
from outplay.blotto.io._entries import Entries, as_field
from outplay.core.arrays import Array
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_whole
from outplay.core.reading import Reading
from outplay.core.result import Status
from outplay.core.search import Search, UnfinishedError
from outplay.files.result import Result, timed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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

    command: ClassVar[str] = "blotto forecast"

    deployment: Deployment
    expected: float | None
    basis: str | None
    fit: float | None
    backtests: tuple[Backtest, ...]
    seed: int
    status: Status = "heuristic"
    soldiers: int
    castles: tuple[Fraction, ...]
    _contests: Sequence[Field] = dataclasses.field(compare=False, repr=False)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The last contest's field, with the forecast."""
        from outplay.blotto.plot import plot_field

        return plot_field(self._contests[-1], ax, marked={"forecast": self.deployment})

    def _saved(self) -> Mapping[str, Any]:
        return {"problem": {"contests": [field.problem() for field in self._contests]}}


@timed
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
    """Choose an entry for the next contest, allowing for entrants who copy or counter winners.

    Parameters
    ----------
    fields : sequence of array_like, path, Source or Field
        The earlier contests, oldest first.
    soldiers, castles, ties, allow_unused
        The rules, as in `score`.
    seed : int
        For the model of the field, and for annealing.
    time_limit, workers, control
        As in `reply`.

    Returns
    -------
    Forecast

    Examples
    --------
    >>> from outplay import blotto
    >>> blotto.forecast([[[4, 1, 1]], [[3, 2, 1]]], soldiers=6).expected
    1.0
    """
    seed = as_whole(seed, "seed", 0)
    contests = _contests(fields, soldiers, castles, ties, allow_unused)
    with Search(time_limit, workers, control) as search:
        deployment, fit = choose_entry(search, contests, seed)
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
        soldiers=contests[0].rules.soldiers,
        castles=contests[0].rules.castles,
        read=Reading.of(**{f"contest {n}": field.read for n, field in enumerate(contests, 1)}),
        _contests=contests,
    )


def _contests(fields: Iterable[Entries], *rules: Any) -> list[Field]:
    listed = list(fields) if isinstance(fields, Iterable) and not isinstance(fields, str) else []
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
        deployment, _ = choose_entry(search, contests[:known], seed)
        entries, worths = contests[known].deployments, contests[known].rules.whole_worths
        try:
            wins, losses = round_robin(entries, worths, search)
        except UnfinishedError:
            break
        results = results_against(deployment, entries, worths)
        rank = rank_among(results, wins - losses)
        backtests.append(Backtest(known + 1, deployment, _share(results), rank, len(entries)))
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
        deployment, _ = choose_entry(search, [seen], seed)
        if search.over:
            break
        unseen = contest.deployments[folds == fold]
        shares.append(_share(results_against(deployment, unseen, contest.rules.whole_worths)))
    return shares


def _share(results: Array) -> float:
    """Of games won, a tie being half."""
    return int((results + 1).sum()) / (2 * len(results))
