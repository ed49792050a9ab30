"""The standings of a contest, and where a challenger would come."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from outplay.blotto._contest.round_robin import round_robin
from outplay.blotto._model.field import Entries, Field, as_field
from outplay.blotto._model.rules import Deployment, Rules, castle_headings
from outplay.core.arrays import Array
from outplay.core.numbers import Number
from outplay.core.reading import Rejected
from outplay.core.result import Result, plain
from outplay.core.search import Deadline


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


@dataclass(frozen=True, kw_only=True)
class Challenger(Result):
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

    entries: int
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
        return tuple(Standing(*line) for line in self._lines(self.entries))

    @property
    def winner(self) -> Standing:
        return self.top(1)[0]

    def top(self, count: int) -> list[Standing]:
        """The first `count` lines of the standings."""
        return [Standing(*line) for line in self._lines(count)]

    def challenge(self, deployment: Iterable[Number]) -> Challenger:
        """Play one more entry against all. The others' scores take in their matches with it."""
        ours = self._field.rules.deployment(deployment)
        results = results_against(ours, self._field.deployments, self._field.rules)
        wins, losses = int((results > 0).sum()), int((results < 0).sum())
        ahead = int((self._wins - self._losses - results > wins - losses).sum())
        ties = self.entries - wins - losses
        return Challenger(
            rank=ahead + 1,
            deployment=ours,
            wins=wins,
            ties=ties,
            losses=losses,
            score=wins + ties / 2,
        )

    def to_dict(self) -> dict[str, Any]:
        rules = self._field.rules
        found = super().to_dict() | {"soldiers": rules.soldiers, "castles": plain(rules.castles)}
        if self.challenger is None:
            del found["challenger"]
        found["standings"] = [
            dict(zip(Standing.__slots__, line, strict=True)) | {"deployment": list(line[3])}
            for line in self._lines(self.entries)
        ]
        return found

    def table(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        """The header and the rows of the standings, for a spreadsheet."""
        header = ["rank", "row", "name", "wins", "ties", "losses", "score"]
        lines = ((*line[:3], *line[4:], *line[3]) for line in self._lines(self.entries))
        return header + castle_headings(len(self.average)), lines

    def _lines(self, count: int) -> Iterator[tuple[Any, ...]]:
        """The fields of the first `count` standings."""
        field, deficit = self._field, self._losses - self._wins
        order = np.argsort(deficit, kind="stable")[:count]
        wins, losses = self._wins[order], self._losses[order]
        ties = self.entries - 1 - wins - losses
        return zip(
            (np.searchsorted(deficit[order], deficit[order]) + 1).tolist(),
            field.rows[order].tolist(),
            [field.names[index] if field.names else None for index in order],
            map(tuple, field.deployments[order].tolist()),
            *(column.tolist() for column in (wins, ties, losses, wins + ties / 2)),
            strict=True,
        )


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
    """Play every entry of `field` against every other, and `deployment` against them all.

    By default there are 100 soldiers, castle k is worth k, and a tied castle is split. Rows
    that break the rules are listed in `rejected`, counted from 1, and the rest are scored.
    """
    field = as_field(field, soldiers, castles, ties, allow_unused, names=names)
    challenger = None if deployment is None else field.rules.deployment(deployment)
    standings = standings_of(field)
    if challenger is None:
        return standings
    return replace(standings, challenger=standings.challenge(challenger))


def standings_of(field: Field, deadline: Deadline | None = None) -> Standings:
    """Raises `UnfinishedError` if the deadline comes first."""
    wins, losses = round_robin(field.deployments, field.rules.whole_worths, deadline)
    return Standings(
        entries=len(field),
        average=tuple(field.deployments.mean(axis=0).tolist()),
        rejected=field.rejected,
        read=field.read,
        challenger=None,
        _field=field,
        _wins=wins,
        _losses=losses,
    )


def results_against(ours: Deployment | Array, theirs: Array, rules: Rules) -> Array:
    """1, 0 or -1 for our match with each of `theirs`."""
    margins = np.sign(np.asarray(ours) - theirs) @ np.array(rules.whole_worths)
    return np.asarray(np.sign(margins))
