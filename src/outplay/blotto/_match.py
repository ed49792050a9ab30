"""`match`: one deployment against another, castle by castle."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from outplay.blotto._model import limits
from outplay.blotto._model.rules import Rules, per_castle
from outplay.core.numbers import Number
from outplay.core.result import Result

Outcome: TypeAlias = Literal["won", "tied", "lost"]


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
    """One match, from the first side's point of view."""

    outcome: Outcome
    points: Fraction
    rival_points: Fraction
    battles: tuple[Battle, ...]


def match(
    deployment: Iterable[Number],
    rival: Iterable[Number],
    *,
    castles: Iterable[Number] | None = None,
    ties: str = "split",
) -> Match:
    """One match, castle by castle. The two armies may be of any sizes."""
    counts = per_castle(deployment, "deployment")
    rules = Rules.of(limits.SOLDIERS.most, castles, ties, True, width=len(counts))
    sides = zip(rules.deployment(counts), rules.deployment(rival, "rival"), strict=True)
    shares = {"won": Fraction(1), "tied": rules.tie_share, "lost": Fraction(0)}
    battles = []
    for castle, (worth, (ours, theirs)) in enumerate(zip(rules.castles, sides, strict=True), 1):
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
    )


def _outcome(ours: Fraction | int, theirs: Fraction | int) -> Outcome:
    return "won" if ours > theirs else "lost" if ours < theirs else "tied"
