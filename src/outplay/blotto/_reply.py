"""The best deployment against a field."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from outplay.blotto._best_response.objectives import Candidate, most_points, most_wins
from outplay.blotto._contest.round_robin import record_of, results_against
from outplay.blotto._model import limits
from outplay.blotto._model.field import Field, summary
from outplay.blotto._model.proofs import saved_proof
from outplay.blotto._model.rules import OBJECTIVES, Deployment, castle_columns
from outplay.blotto.io._entries import Entries, as_field
from outplay.core.arrays import Array
from outplay.core.control import Control
from outplay.core.numbers import Number, as_choice, as_whole
from outplay.core.reading import Rejected
from outplay.core.result import plain
from outplay.core.search import Search
from outplay.files.result import SearchResult, TableColumns, timed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Reply(SearchResult[Fraction | float]):
    """The best deployment found, and its `wins`, `ties` and `losses`, without weights.

    `most` is what `value` would be if nothing were ever lost. `top_proved` says that nothing
    left out of `top` does better than its last.
    """

    command: ClassVar[str] = "blotto reply"
    marks: ClassVar[Mapping[str, str]] = {".csv": r"value(,Castle \d+)+"}

    deployment: Deployment
    objective: str
    entries: int
    soldiers: int
    castles: tuple[Fraction, ...]
    wins: int
    ties: int
    losses: int
    most: Fraction | float
    top: tuple[Candidate, ...]
    top_proved: bool
    rejected: tuple[Rejected, ...]
    _field: Field = dataclasses.field(compare=False, repr=False)
    _trees: tuple[Array | str, ...] = dataclasses.field(compare=False, repr=False)

    def to_columns(self) -> TableColumns:
        """The deployments in `top`, with their values."""
        values = {"value": plain([each.value for each in self.top])}
        return values | castle_columns([each.deployment for each in self.top])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The field, with the best reply."""
        from outplay.blotto.plot import plot_field

        return plot_field(self._field, ax, marked={"best reply": self.deployment})

    def _saved(self) -> Mapping[str, Any]:
        field, rules = self._field, self._field.rules
        terms = [self.objective, rules.soldiers, rules.ties, *rules.castles, self.top_proved]
        weights: ArrayLike = [] if field.weights is None else field.weights
        claimed = [self.lower, self.upper, *(each.value for each in self.top)]
        numbers = [field.deployments, weights, plain(claimed)]
        return {"problem": field.problem(), **saved_proof(terms, numbers, self._trees)}


@timed
def reply(
    field: Entries,
    *,
    objective: str = "wins",
    top: Number = 1,
    weights: ArrayLike | None = None,
    soldiers: Number | None = None,
    castles: Iterable[Number] | None = None,
    ties: str | None = None,
    allow_unused: bool | None = None,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Reply:
    """Find the best response to a field, and prove that nothing does better.

    Wins are found by simulated annealing and proved by branch and bound; points, by a dynamic
    program.

    Parameters
    ----------
    field, soldiers, castles, ties, allow_unused
        The entries and the rules, as in `score`.
    objective : {"wins", "points"}
        Wins plus half the ties, or mean points in a match.
    top : int
        How many of the best deployments to list.
    weights : array_like, optional
        How many times each row counts. By default, those of the file or the `Field`, or else 1.
    time_limit : float or None
        Seconds, after which the best so far is given with its bounds.
    workers : int, optional
        Pieces of work to run at once; by default one for each core.
    control : Control, optional
        For progress, stopping, a checkpoint and an executor.

    Returns
    -------
    Reply

    Examples
    --------
    >>> from outplay import blotto
    >>> best = blotto.reply([[4, 1, 1], [0, 3, 3]], soldiers=6)
    >>> best.wins, best.status
    (2, 'optimal')
    """
    objective = as_choice(objective, "objective", OBJECTIVES)
    wanted = as_whole(top, "top", 1)
    limits.TOP.enforce(wanted, "top")
    field = as_field(field, soldiers, castles, ties, allow_unused, weights=weights, weighted=True)
    method = most_wins if objective == "wins" else most_points
    with Search(time_limit, workers, control) as search:
        given = np.ones(len(field)) if field.weights is None else field.weights
        found = method(search, field, given, wanted)
    best = found.top[0]
    results = results_against(best.deployment, field.deployments, field.rules.whole_worths)
    wins, tied, losses = record_of(results)
    return Reply(
        **summary(field),
        value=best.value,
        lower=best.value - found.error if found.error else best.value,
        upper=found.upper + found.error if found.error else found.upper,
        status="optimal" if found.upper <= best.value else "bounded",
        deployment=best.deployment,
        objective=objective,
        wins=wins,
        ties=tied,
        losses=losses,
        most=found.most,
        top=tuple(found.top),
        top_proved=found.top_proved,
        _trees=found.trees,
    )
