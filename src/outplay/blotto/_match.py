"""`match`: one deployment against another, castle by castle."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from outplay.blotto._model import limits
from outplay.blotto._model.field import Field
from outplay.blotto._model.rules import Deployment, Rules, per_castle
from outplay.blotto.io._entries import Entries, as_field
from outplay.core.errors import InputError, quoted
from outplay.core.names import name_key
from outplay.core.numbers import Number
from outplay.core.reading import Reading
from outplay.files.result import Result, timed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Outcome: TypeAlias = Literal["won", "tied", "lost"]
_SIDES = ("first", "second")


@dataclass(frozen=True)
class Battle:
    """One castle of a match, from the first side's point of view. Castles count from 1."""

    castle: int
    worth: Fraction
    soldiers: int
    rival_soldiers: int
    outcome: Outcome
    points: Fraction
    rival_points: Fraction


@dataclass(frozen=True, kw_only=True)
class Match(Result):
    """One match, from the first side's point of view. `names` are those of the two sides."""

    command: ClassVar[str] = "blotto match"

    outcome: Outcome
    points: Fraction
    rival_points: Fraction
    battles: tuple[Battle, ...]
    names: tuple[str, ...]
    _rules: Rules
    _sides: tuple[Deployment, ...]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The two deployments side by side."""
        from outplay.blotto.plot import plot_deployments

        sides = dict(zip(self.names, self._sides, strict=True))
        return plot_deployments(sides, ax, castles=self._rules.castles)

    def _saved(self) -> Mapping[str, Any]:
        worths = list(map(str, self._rules.castles))
        return {"problem": {"castles": worths, "ties": self._rules.ties, "field": self._sides}}


@timed
def match(
    deployment: Iterable[Number] | int,
    rival: Iterable[Number] | int,
    *,
    field: Entries | None = None,
    castles: Iterable[Number] | None = None,
    ties: str | None = None,
) -> Match:
    """Play one match, castle by castle.

    Parameters
    ----------
    deployment, rival : sequence of int, str or int
        The two sides: armies of any sizes or, with `field`, also an entry's name or row.
    field : array_like, path, Source or Field, optional
        The contest whose entries and rules are meant.
    castles, ties
        The rules, as in `score`.

    Returns
    -------
    Match

    Examples
    --------
    >>> from outplay import blotto
    >>> played = blotto.match([5, 1, 4], [2, 3, 5])
    >>> played.outcome, int(played.points), int(played.rival_points)
    ('lost', 1, 5)
    """
    if field is None:
        counts, read = per_castle(deployment, "deployment"), Reading()
        rules = Rules.of(limits.SOLDIERS.most, castles, ties, True, width=len(counts))
        names, sides = ("", ""), (rules.deployment(counts), rules.deployment(rival, "rival"))
    else:
        field = as_field(field, None, castles, ties, None)
        rules, read = field.rules, field.read
        first, second = _entrant(field, deployment, "deployment"), _entrant(field, rival, "rival")
        names, sides = (first[0], second[0]), (first[1], second[1])
    shares = {"won": Fraction(1), "tied": rules.tie_share, "lost": Fraction(0)}
    battles = []
    for castle, (worth, ours, theirs) in enumerate(zip(rules.castles, *sides, strict=True), 1):
        outcome = _outcome(ours, theirs)
        taken = worth * shares[outcome], worth * shares[_outcome(theirs, ours)]
        battles.append(Battle(castle, worth, ours, theirs, outcome, *taken))
    points = Fraction(sum(battle.points for battle in battles))
    rival_points = Fraction(sum(battle.rival_points for battle in battles))
    return Match(
        outcome=_outcome(points, rival_points),
        points=points,
        rival_points=rival_points,
        battles=tuple(battles),
        names=_SIDES if names[0] == names[1] else (names[0] or _SIDES[0], names[1] or _SIDES[1]),
        read=read,
        _rules=rules,
        _sides=sides,
    )


def _entrant(field: Field, side: Iterable[Number] | int, parameter: str) -> tuple[str, Deployment]:
    """What to call the side that is named, numbered or spelt out, and its deployment."""
    names, text = field.names or (), name_key(str(side))
    found = [index for index, name in enumerate(names) if name_key(name) == text]
    found = found or [index for index, row in enumerate(field.rows) if str(row) == text]
    if len(found) > 1:
        rows = ", ".join(map(str, field.rows[found[:10]]))
        raise InputError(f"{quoted(side)} entered in rows {rows}; give the row instead", parameter)
    if found:
        name = names[found[0]] if names else ""
        return name or f"row {field.rows[found[0]]}", tuple(field.deployments[found[0]].tolist())
    if isinstance(side, str | int) and "," not in text:
        raise InputError(f"no legal entry has the name or the row {quoted(side)}", parameter)
    return "", field.rules.deployment(side, parameter)


def _outcome(ours: Fraction | int, theirs: Fraction | int) -> Outcome:
    return "won" if ours > theirs else "lost" if ours < theirs else "tied"
