"""Exact guesses that stay as they were typed until one is needed. Most never are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.guess._model.rules import Exact

FLOAT_DIGITS = 15  # Two decimals of so many digits never round to the same float.


@dataclass(frozen=True)
class Spelt(Sequence[Exact]):
    """Each of `items` is a number or a decimal's text. If `short`, all are decimals of at most
    `FLOAT_DIGITS` digits."""

    items: list[Any]
    short: bool

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, place: Any) -> Any:
        found = self.items[place]
        return Spelt(found, self.short) if isinstance(place, slice) else _value(found)

    def __iter__(self) -> Iterator[Exact]:
        return map(_value, self.items)


def picked(exact: Sequence[Exact], places: Sequence[int]) -> Sequence[Exact]:
    if isinstance(exact, Spelt):
        return Spelt([exact.items[place] for place in places], exact.short)
    return [exact[place] for place in places]


def quick_sum(exact: Sequence[Exact], floats: Floats) -> Fraction | None:
    """The exact sum, if a power of ten makes short whole numbers of all the guesses."""
    if not (isinstance(exact, Spelt) and exact.short):
        return None
    largest = max(float(np.abs(floats).max()), 1.0)
    if (decimals := FLOAT_DIGITS - len(str(int(largest)))) < 0:
        return None
    whole = np.rint(floats * 10**decimals)
    if (whole / 10**decimals != floats).any():
        return None
    parts = np.add.reduceat(whole.astype(np.int64), np.arange(0, len(whole), 4096))
    return Fraction(sum(parts.tolist()), 10**decimals)


def _value(item: str | Exact) -> Exact:
    return Decimal(item) if isinstance(item, str) else item
