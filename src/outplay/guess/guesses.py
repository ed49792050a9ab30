"""A contest's guesses: exact numbers, with floats beside them for sorting and statistics."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Decimal, localcontext
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.errors import InputError, blaming, quoted
from outplay.core.numbers import as_fraction
from outplay.files.table import Rejected
from outplay.guess import limits
from outplay.guess.rules import Exact, Rules


@dataclass(frozen=True)
class Guesses:
    """`rows` are those of the table that the guesses came from, or else count from 1."""

    exact: Sequence[Exact]
    floats: Floats
    rows: Ints
    names: Sequence[str] | None = None
    rejected: tuple[Rejected, ...] = ()

    @classmethod
    def of(cls, guesses: Any, rules: Rules, names: Iterable[Any] | None = None) -> "Guesses":
        """Checked guesses from a caller's numbers. A float stands for its shortest decimal."""
        if not isinstance(guesses, Guesses):
            exact = _exact_numbers(guesses)
            labels = None if names is None else [str(name) for name in names]
            if labels is not None and len(labels) != len(exact):
                raise InputError(f"there are {len(labels)} names for {len(exact)} guesses", "names")
            floats = guesses.ravel() + 0.0 if _is_floats(guesses) else floats_of(exact)
            guesses = cls(exact, floats, np.arange(1, len(exact) + 1), labels)
        checked: Guesses = guesses
        for place in outside(checked.exact, checked.floats, rules)[:1]:
            guess = f"guess {checked.rows[place]}, {quoted(checked.exact[place])},"
            raise InputError(f"{guess} is outside {rules}: set low and high", "guesses")
        return checked

    @classmethod
    def joined(cls, parts: Sequence["Guesses"]) -> "Guesses":
        names = [name for part in parts for name in part.names or ()]
        return cls(
            [guess for part in parts for guess in part.exact],
            np.concatenate([part.floats for part in parts]),
            np.concatenate([part.rows for part in parts]),
            names or None,
        )

    def __len__(self) -> int:
        return len(self.exact)

    def take(self, places: Sequence[int]) -> "Guesses":
        names = None if self.names is None else [self.names[place] for place in places]
        exact = [self.exact[place] for place in places]
        return Guesses(exact, self.floats[places], self.rows[places], names)

    def split(self, labels: Iterable[Any]) -> dict[Any, "Guesses"]:
        """The guesses under each label, in order of first appearance."""
        places: dict[Any, list[int]] = {}
        for place, label in enumerate(labels):
            places.setdefault(label, []).append(place)
        return {label: self.take(members) for label, members in places.items()}

    def mean(self) -> Fraction:
        with localcontext(prec=MAX_PREC):
            try:
                return Fraction(sum(self.exact)) / len(self)
            except TypeError:  # Decimals and fractions do not add to each other.
                decimals = sum(guess for guess in self.exact if isinstance(guess, Decimal))
                others = sum(guess for guess in self.exact if not isinstance(guess, Decimal))
                return (Fraction(decimals) + others) / len(self)

    def median(self) -> Fraction:
        return (self._ranked((len(self) - 1) // 2) + self._ranked(len(self) // 2)) / 2

    def _ranked(self, rank: int) -> Fraction:
        """Rounding keeps order, so exact numbers are sorted only among equal floats."""
        rounded = np.partition(self.floats, rank)[rank]
        places = np.flatnonzero(self.floats == rounded).tolist()
        alike = sorted(self.exact[place] for place in places)
        return Fraction(alike[rank - np.count_nonzero(self.floats < rounded)])

    def nearest(self, target: Fraction) -> list[int]:
        """The places of the guesses nearest to `target`, on either side."""
        distances = np.abs(self.floats - float(target))
        rounding = 1e-15 * (abs(float(target)) + distances.min()) + 1e-300
        close = np.flatnonzero(distances <= distances.min() + rounding).tolist()
        different = {self.exact[place] for place in close}
        under = [guess for guess in different if guess <= target]
        over = [guess for guess in different if guess > target]
        sides = [pick(side) for pick, side in ((max, under), (min, over)) if side]
        least = min(abs(Fraction(guess) - target) for guess in sides)
        winning = [guess for guess in sides if abs(Fraction(guess) - target) == least]
        return [place for place in close if self.exact[place] in winning]

    def saved(self) -> list[str]:
        return [str(guess) for guess in self.exact]


def floats_of(exact: Sequence[Exact]) -> Floats:
    try:
        return np.fromiter(map(float, exact), np.float64, len(exact))
    except OverflowError:  # Such a guess is outside every range, where the clamp leaves it.
        return floats_of([min(max(guess, -(10**300)), 10**300) for guess in exact])


def outside(exact: Sequence[Exact], floats: Floats, rules: Rules) -> list[int]:
    """The places of the guesses that the range does not hold."""
    suspects = np.flatnonzero((floats <= float(rules.low)) | (floats >= float(rules.high))).tolist()
    different = {exact[place] for place in suspects}
    wrong = {guess for guess in different if not rules.low <= guess <= rules.high}
    return [place for place in suspects if exact[place] in wrong] if wrong else []


def _is_floats(guesses: Any) -> bool:
    return type(guesses) is np.ndarray and guesses.dtype == np.float64


def _exact_numbers(guesses: Any) -> list[Exact]:
    listed = isinstance(guesses, list | tuple | range)
    if listed:
        limits.GUESSES.enforce(len(guesses), "guesses")
    array = np.fromiter(guesses, object) if listed else np.asarray(guesses)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1 or not len(array):
        raise InputError("guesses must be a list of one or more numbers", "guesses")
    limits.GUESSES.enforce(len(array), "guesses")
    if _is_floats(array) and np.isfinite(array).all():  # Most guesses are repeats.
        values, places = np.unique(array, return_inverse=True)
        return list(np.fromiter(map(Decimal, map(str, values.tolist())), object).take(places))
    items = list(array) if array.dtype == np.float32 else array.tolist()
    return [item if type(item) is int else _exact(item, row) for row, item in enumerate(items, 1)]


def _exact(guess: object, row: int) -> Exact:
    if isinstance(guess, float | np.floating) and math.isfinite(guess):
        return Decimal(str(guess))
    with blaming("guesses"):
        return as_fraction(guess, f"guess {row}")
