"""The standings of a contest, and where a challenger would come."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from outplay.blotto._contest.points import mean_points, points_against, round_robin_points
from outplay.blotto._contest.round_robin import rank_among, record_of, results_against, round_robin
from outplay.blotto._model.field import Field, summary
from outplay.blotto._model.rules import OBJECTIVES, Deployment, castle_columns
from outplay.blotto.io._entries import Entries, as_field
from outplay.core.arrays import Array
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_choice
from outplay.core.reading import Rejected
from outplay.core.result import Record
from outplay.files.result import Result, TableColumns, timed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, slots=True)
class Standing:
    """One line of the standings. A `score` is wins plus half the ties, or mean points."""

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
    """A scored contest. Equal scores share a rank, and keep the order of their rows.

    `groups` holds the standings of each round, whose `group` names it. With several rounds,
    `standings` lists one after another, and each has its own `winner`.
    """

    command: ClassVar[str] = "blotto score"
    marks: ClassVar[Mapping[str, str]] = {
        ".csv": r"(round,)?rank,row,name,wins,ties,losses,score(,Castle \d+)+"
    }

    objective: str
    group: dict[str, str]
    entries: int
    soldiers: int
    castles: tuple[Fraction, ...]
    average: tuple[float, ...]
    rejected: tuple[Rejected, ...]
    challenger: Challenger | None
    _field: Field
    _wins: Array
    _losses: Array
    _merit: Array
    """What ranks the entries: wins minus losses, or points in whole units."""
    _rounds: tuple["Standings", ...] = ()

    @property
    def field(self) -> Field:
        return self._field

    @property
    def groups(self) -> tuple["Standings", ...]:
        return self._rounds or (self,)

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """Every entry, the winner first."""
        return tuple(self.top(self.entries))

    @property
    def winner(self) -> Standing:
        self._require_one_round()
        return self.top(1)[0]

    def top(self, count: int) -> list[Standing]:
        """The first `count` lines of the standings, or of each round's."""
        if self._rounds:
            return [line for each in self._rounds for line in each.top(count)]
        return [Standing(*line) for line in zip(*self._columns(count).values(), strict=True)]

    def challenge(self, deployment: Iterable[Number]) -> Challenger:
        """Play one more entry against all. The others' scores take in their matches with it."""
        self._require_one_round()
        rules, field = self.field.rules, self.field.deployments
        ours = rules.deployment(deployment)
        results = results_against(ours, field, rules.whole_worths)
        wins, ties, losses = record_of(results)
        if self.objective == "wins":
            rank = rank_among(results, self._merit)
            return Challenger(rank, ours, wins, ties, losses, wins + ties / 2)
        taken = points_against(np.array([ours]), field, rules).tolist()
        theirs = self._merit + points_against(field, np.array([ours]), rules)
        rank = 1 + int((theirs > taken[0]).sum())
        return Challenger(rank, ours, wins, ties, losses, *mean_points(taken, len(field), rules))

    def to_dict(self) -> dict[str, Any]:
        found = super().to_dict()
        if self.challenger is None:
            del found["challenger"]
        if self._rounds:
            groups = [_as_group(each.to_dict()) for each in self._rounds]
            lines = [each["group"] | line for each in groups for line in each["standings"]]
            return found | {"standings": lines, "groups": groups}
        columns = self._columns(self.entries, list)
        rows = zip(*columns.values(), strict=True)
        found["standings"] = [dict(zip(columns, row, strict=True)) for row in rows]
        return found | {"groups": [_as_group(found)]} if self.group else found

    def to_columns(self) -> TableColumns:
        """The standings, with a column for each castle, and first for any rounds."""
        if self._rounds:
            parts = [each.to_columns() for each in self._rounds]
            return {key: [cell for part in parts for cell in part[key]] for key in parts[0]}
        columns = self._columns(self.entries)
        castles = castle_columns(columns.pop("deployment"))
        labels: TableColumns = {key: [label] * self.entries for key, label in self.group.items()}
        return labels | columns | castles

    def table(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        """The same as a header and rows."""
        columns = self.to_columns()
        return list(columns), zip(*columns.values(), strict=True)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The field, with the winner and any challenger; or how the rounds differ."""
        from outplay.blotto.plot import plot_field, plot_rounds

        if self._rounds:
            return plot_rounds({each.group["round"]: each.field for each in self._rounds}, ax)
        lines = {"winner": self.winner, "challenger": self.challenger}
        marked = {name: line.deployment for name, line in lines.items() if line}
        return plot_field(self.field, ax, marked=marked)

    def _saved(self) -> Mapping[str, Any]:
        return {"problem": self.field.problem()}

    def _require_one_round(self) -> None:
        if self._rounds:
            raise InputError("there are several rounds: ask one of the groups, or pick a `round`")

    def _columns(self, count: int, sequence: type = tuple) -> TableColumns:
        """The first `count` standings, under the fields of `Standing`."""
        field, deficit = self._field, -self._merit
        order = np.argsort(deficit, kind="stable")[:count]
        wins, losses = self._wins[order], self._losses[order]
        ties = self.entries - 1 - wins - losses
        if self.objective == "wins":
            scores = (wins + ties / 2).tolist()
        else:
            scores = mean_points(self._merit[order].tolist(), self.entries - 1, field.rules)
        return {
            "rank": (np.searchsorted(deficit[order], deficit[order]) + 1).tolist(),
            "row": field.rows[order].tolist(),
            "name": [field.names[index] if field.names else None for index in order],
            "deployment": list(map(sequence, field.deployments[order].tolist())),
            "wins": wins.tolist(),
            "ties": ties.tolist(),
            "losses": losses.tolist(),
            "score": scores,
        }


@timed
def score(
    field: Entries,
    deployment: Iterable[Number] | None = None,
    *,
    objective: str = "wins",
    soldiers: Number | None = None,
    castles: Iterable[Number] | None = None,
    ties: str | None = None,
    allow_unused: bool | None = None,
    names: Iterable[object] | None = None,
    rounds: Iterable[object] | None = None,
) -> Standings:
    """Play a round robin: every entry of a field against every other of its round.

    Parameters
    ----------
    field : array_like, path, Source, a list of files, or Field
        A row for each entry and a column for each castle. Several files are a round each.
        A `Field` has its own rules.
    deployment : sequence of int, optional
        One more entry, to rank as the `challenger`.
    objective : {"wins", "points"}
        What ranks the entries: wins plus half the ties, or mean points in a match.
    soldiers : int, default 100
        The size of each army.
    castles : sequence of numbers or "equal", optional
        The castles' worths. By default castle k is worth k.
    ties : {"split", "void"}, default "split"
        Whether each side gets half of a tied castle, or neither gets any.
    allow_unused : bool, default False
        Whether an entry may use fewer soldiers than it has.
    names, rounds : sequence, optional
        A name, and a round, for each row of an array.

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
    objective = as_choice(objective, "objective", OBJECTIVES)
    rules = soldiers, castles, ties, allow_unused
    field = as_field(field, *rules, names=names, rounds=rounds, apart=True)
    challenger = None if deployment is None else field.rules.deployment(deployment)
    parts = field.by_round()
    if len(parts) <= 1:
        return _contest(field, objective, challenger, *parts)
    groups = tuple(_contest(parts[label], objective, challenger, label) for label in parts)
    whole = replace(groups[0], group={}, average=_average(field), challenger=None, _rounds=groups)
    return replace(whole, **summary(field))


def _contest(
    field: Field, objective: str, challenger: Deployment | None, label: str | None = None
) -> Standings:
    wins, losses = round_robin(field.deployments, field.rules.whole_worths)
    by_wins = objective == "wins"
    found = Standings(
        **summary(field),
        objective=objective,
        group={} if label is None else {"round": label},
        average=_average(field),
        challenger=None,
        _wins=wins,
        _losses=losses,
        _merit=wins - losses if by_wins else round_robin_points(field.deployments, field.rules),
    )
    return found if challenger is None else replace(found, challenger=found.challenge(challenger))


def _average(field: Field) -> tuple[float, ...]:
    return tuple(field.deployments.mean(axis=0).tolist())


def _as_group(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: keys[key] for key in keys if key not in ("read", "rejected", "groups")}
