"""The checker's own statement of the rules, and its reading of saved numbers."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from outplay.core.errors import quoted
from outplay.files.node import Node

_NUMBER = re.compile(
    r"-?[0-9]{1,410}(\.[0-9]{1,410})?(E[+-][0-9]{1,3})?|-?[0-9]{1,410}/[1-9][0-9]{0,2}"
)
_LARGEST = 10**100


class Game(NamedTuple):
    low: Fraction
    high: Fraction
    factor: Fraction

    @classmethod
    def of(cls, problem: Node) -> "Game":
        low = problem["low"].fraction(-_LARGEST, _LARGEST)
        factor = problem["factor"].fraction(1e-31, 1e31)
        if (high := problem["high"].fraction(-_LARGEST, _LARGEST)) < low:
            problem.fail("high is below low")
        return cls(low, high, factor)

    def clamp(self, number: Fraction) -> Fraction:
        return min(max(number, self.low), self.high)

    def numbers(self, node: Node) -> list[Fraction]:
        """A list of one or more guesses, saved as text."""
        if not isinstance(node.value, list) or set(map(type, node.value)) != {str}:
            node.fail("expected a list of numbers as text")
        values = {}
        for text in set(node.value):
            if not _NUMBER.fullmatch(text) or not self.low <= Fraction(text) <= self.high:
                node.fail(f"{quoted(text)} is not a number in the range")
            values[text] = Fraction(text)
        return [values[text] for text in node.value]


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


def agrees(node: Node, value: Fraction | float | None, within: float = 0) -> bool:
    """Whether a saved number, or null, is `value` to a float's precision or `within`."""
    if node.value is None or value is None:
        return node.value is value
    return math.isclose(node.number(), value, rel_tol=1e-13, abs_tol=within + 1e-300)


def all_agree(node: Node, values: Sequence[Fraction]) -> bool:
    items = node.items()
    return len(items) == len(values) and all(map(agrees, items, values))
