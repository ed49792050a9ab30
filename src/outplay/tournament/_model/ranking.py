"""The parts of a ranking, and what is sought of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from outplay.core.errors import InputError, quoted
from outplay.core.numbers import as_whole
from outplay.core.result import plain

Item = TypeVar("Item")
Top: TypeAlias = int | Literal["all"]

_LEVEL = 1e-7


@dataclass(frozen=True)
class Ranked(Generic[Item]):
    """An item's score, with a 95% interval from `low` to `high`. In JSON, `item` is `name`.

    A score is in log-odds above the average item: a lead of d wins 1 / (1 + exp(-d)) of the games
    that are not tied.
    """

    item: Item
    score: float
    low: float
    high: float

    def to_dict(self) -> dict[str, Any]:
        return {"name": plain(self.item), "score": self.score, "low": self.low, "high": self.high}


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Judge:
    """What the results show of how they were decided.

    Attributes
    ----------
    spread : float
        The standard deviation of the scores, or of what ratings leave unexplained.
    ties : float
        The share of games that were tied.
    first_advantage : Estimate or None
        What going first adds to a score; None if it is never known who did.
    repeat_correlation : float
        How far a pair's results repeat each other: 0 if each is fresh, 1 for a cached judge.
    """

    spread: float
    ties: float
    first_advantage: Estimate | None
    repeat_correlation: float


def as_top(value: object, players: int) -> Top:
    if isinstance(value, str) and value.strip().casefold() == "all":
        return "all"
    try:
        return as_whole(value, "top", 1, players)
    except InputError:
        cause = f'`top` must be "all" or a whole number from 1 to {players:,}, not {quoted(value)}'
        raise InputError(cause, "top") from None


def leaders(
    chances: Mapping[Any, float], ranking: Sequence[Ranked[Any]], top: Top
) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """The best `top`, and any who are level across the last such place (for all, the first)."""
    merits = chances if top == 1 else {row.item: row.score for row in ranking}
    order = list(merits)
    cut = 1 if top == "all" else min(top, len(order))
    level = [key for key in order if abs(merits[key] - merits[order[cut - 1]]) < _LEVEL]
    tied = cut < len(order) and order[cut] in level
    return tuple(order if top == "all" else order[:cut]), tuple(level) if tied else ()


def ranking_columns(
    ranking: Sequence[Ranked[Any]], chances: Sequence[float], heading: str = "name"
) -> dict[str, Sequence[Any]]:
    figures = {key: [getattr(row, key) for row in ranking] for key in ("score", "low", "high")}
    return {heading: [row.item for row in ranking], "chance": chances, **figures}
