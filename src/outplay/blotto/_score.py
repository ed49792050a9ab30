"""The standings of a contest, and where a challenger would come."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from outplay.blotto._contest.round_robin import rank_among, record_of, results_against, round_robin
from outplay.blotto._model.field import Field, summary
from outplay.blotto._model.rules import Deployment, castle_columns
from outplay.blotto.io._entries import Entries, as_field
from outplay.core.arrays import Array
from outplay.core.numbers import Number
from outplay.core.reading import Rejected
from outplay.core.result import Record
from outplay.files.result import Result, TableColumns, timed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, slots=True)
class Standing:
    """One line of the standings. A `score` is wins plus half the ties."""

    rank: int
    row: int
    name: str | None
    deployment: Deployment
    wins: int
    ties: int
    losses: int
    score: float


@dataclass(frozen=True)
class Challenger(Record):
    """How one more entry would have fared, had it entered."""

    rank: int
    deployment: Deployment
    wins: int
    ties: int
    losses: int
    score: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Standings(Result):
    """A scored contest. Equal scores share a rank, and keep the order of their rows."""

    command: ClassVar[str] = "blotto score"
    marks: ClassVar[Mapping[str, str]] = {
        ".csv": r"rank,row,name,wins,ties,losses,score(,Castle \d+)+"
    }

    entries: int
    soldiers: int
    castles: tuple[Fraction, ...]
    average: tuple[float, ...]
    rejected: tuple[Rejected, ...]
    challenger: Challenger | None
    _field: Field
    _wins: Array
    _losses: Array

    @property
    def field(self) -> Field:
        return self._field

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """Every entry, the winner first."""
        return tuple(self.top(self.entries))

    @property
    def winner(self) -> Standing:
        return self.top(1)[0]

    def top(self, count: int) -> list[Standing]:
        """The first `count` lines of the standings."""
        return [Standing(*line) for line in zip(*self._columns(count).values(), strict=True)]

    def challenge(self, deployment: Iterable[Number]) -> Challenger:
        """Play one more entry against all. The others' scores take in their matches with it."""
        ours, worths = self.field.rules.deployment(deployment), self.field.rules.whole_worths
        results = results_against(ours, self.field.deployments, worths)
        wins, ties, losses = record_of(results)
        rank = rank_among(results, self._wins - self._losses)
        return Challenger(rank, ours, wins, ties, losses, wins + ties / 2)

    def to_dict(self) -> dict[str, Any]:
        found, columns = super().to_dict(), self._columns(self.entries, list)
        if self.challenger is None:
            del found["challenger"]
        lines = zip(*columns.values(), strict=True)
        return found | {"standings": [dict(zip(columns, line, strict=True)) for line in lines]}

    def to_columns(self) -> TableColumns:
        """The standings, with a column for each castle."""
        columns = self._columns(self.entries)
        castles = castle_columns(columns.pop("deployment"))
        return columns | castles

    def table(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        """The same as a header and rows."""
        columns = self.to_columns()
        return list(columns), zip(*columns.values(), strict=True)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The field, with the winner and any challenger."""
        from outplay.blotto.plot import plot_field

        lines = {"winner": self.winner, "challenger": self.challenger}
        marked = {name: line.deployment for name, line in lines.items() if line}
        return plot_field(self.field, ax, marked=marked)

    def _saved(self) -> Mapping[str, Any]:
        return {"problem": self.field.problem()}

    def _columns(self, count: int, sequence: type = tuple) -> TableColumns:
        """The first `count` standings, under the fields of `Standing`."""
        field, deficit = self._field, self._losses - self._wins
        order = np.argsort(deficit, kind="stable")[:count]
        wins, losses = self._wins[order], self._losses[order]
        ties = self.entries - 1 - wins - losses
        return {
            "rank": (np.searchsorted(deficit[order], deficit[order]) + 1).tolist(),
            "row": field.rows[order].tolist(),
            "name": [field.names[index] if field.names else None for index in order],
            "deployment": list(map(sequence, field.deployments[order].tolist())),
            "wins": wins.tolist(),
            "ties": ties.tolist(),
            "losses": losses.tolist(),
            "score": (wins + ties / 2).tolist(),
        }


@timed
def score(
    field: Entries,
    deployment: Iterable[Number] | None = None,
    *,
    soldiers: Number | None = None,
    castles: Iterable[Number] | None = None,
    ties: str | None = None,
    allow_unused: bool | None = None,
    names: Iterable[object] | None = None,
) -> Standings:
    """Play a round robin: every entry of a field against every other.

    Parameters
    ----------
    field : array_like, path, Source or Field
        A row for each entry and a column for each castle. A `Field` has its own rules.
    deployment : sequence of int, optional
        One more entry, to rank as the `challenger`.
    soldiers : int, default 100
        The size of each army.
    castles : sequence of numbers or "equal", optional
        The castles' worths. By default castle k is worth k.
    ties : {"split", "void"}, default "split"
        Whether each side gets half of a tied castle, or neither gets any.
    allow_unused : bool, default False
        Whether an entry may use fewer soldiers than it has.
    names : sequence, optional
        A name for each row of an array.

    Returns
    -------
    Standings
        Rows that break the rules are listed in `rejected`, counted from 1.

    Examples
    --------
    >>> from outplay import blotto
    >>> blotto.score([[60, 40], [30, 70]], names=["Ash", "Elm"]).winner.name
    'Elm'
    """
    field = as_field(field, soldiers, castles, ties, allow_unused, names=names)
    challenger = None if deployment is None else field.rules.deployment(deployment)
    wins, losses = round_robin(field.deployments, field.rules.whole_worths)
    average = tuple(field.deployments.mean(axis=0).tolist())
    found = Standings(
        **summary(field), average=average, challenger=None, _wins=wins, _losses=losses
    )
    return found if challenger is None else replace(found, challenger=found.challenge(challenger))
