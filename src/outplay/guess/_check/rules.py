"""The checker's own statement of the rules, and its reading of saved numbers."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from outplay.core.errors import quoted
from outplay.files.document import Document

_NUMBER = re.compile(
    r"-?[0-9]{1,410}(\.[0-9]{1,410})?(E[+-][0-9]{1,3})?|-?[0-9]{1,410}/[1-9][0-9]{0,2}"
)
_LARGEST = 10**100

Share: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Count: TypeAlias = Annotated[int, Meta(ge=1, le=10**18)]


class Game(Struct):
    low: Fraction
    high: Fraction
    factor: Fraction

    def __post_init__(self) -> None:
        if not (-_LARGEST <= self.low <= self.high <= _LARGEST and 1e-31 <= self.factor <= 1e31):
            raise ValueError("low, high and factor make no game")

    def clamp(self, number: Fraction) -> Fraction:
        return min(max(number, self.low), self.high)

    def numbers(self, texts: list[str], document: Document) -> list[Fraction]:
        """A list of one or more guesses, saved as text."""
        if not texts:
            document.fail("there are no guesses")
        values = {}
        for text in set(texts):
            if not _NUMBER.fullmatch(text) or not self.low <= Fraction(text) <= self.high:
                document.fail(f"{quoted(text)} is not a number in the range")
            values[text] = Fraction(text)
        return [values[text] for text in texts]


class _Posed(Game):
    players: int
    step: Fraction | None = None


class _Shown(Struct):
    problem: _Posed
    low: float
    high: float
    factor: float
    players: int
    step: float | None = None


def states_its_problem(document: Document) -> bool:
    """Whether the rules that a solution or a reply shows are those of its problem."""
    saved = document.decode(_Shown)
    names = ("low", "high", "factor", "players", "step")
    pairs = ((getattr(saved, name), getattr(saved.problem, name)) for name in names)
    return all(agrees(shown, posed) for shown, posed in pairs)


def share(factor: Fraction, own: int, rivals: Sequence[int]) -> Fraction:
    """The part of the prize that goes to the guess `own`."""
    scale = factor.denominator * (len(rivals) + 1)
    target = factor.numerator * (own + sum(rivals))
    distance, level = abs(own * scale - target), 1
    for rival in rivals:
        if (other := abs(rival * scale - target)) < distance:
            return _part(0)
        level += other == distance
    return _part(level)


@lru_cache(maxsize=1024)
def _part(winners: int) -> Fraction:
    return Fraction(1, winners) if winners else Fraction(0)


def mean_of(guesses: Sequence[Fraction]) -> Fraction:
    totals: Counter[int] = Counter()
    for guess in guesses:
        totals[guess.denominator] += guess.numerator
    return Fraction(sum(Fraction(total, unit) for unit, total in totals.items()), len(guesses))


def agrees(saved: float | None, value: Fraction | float | None, within: float = 0) -> bool:
    """Whether a saved number, or null, is `value` to a float's precision or `within`."""
    if saved is None or value is None:
        return saved is value
    return math.isclose(saved, value, rel_tol=1e-13, abs_tol=within + 1e-300)


def all_agree(saved: Sequence[float], values: Sequence[Fraction]) -> bool:
    return len(saved) == len(values) and all(map(agrees, saved, values))
