"""A contest's guesses: exact numbers, with floats beside them for sorting and statistics."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import MAX_PREC, Decimal, localcontext
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.errors import InputError, blaming, quoted
from outplay.core.numbers import Number, as_fraction
from outplay.core.reading import Reading
from outplay.guess._model import limits
from outplay.guess._model.labels import is_round, ranks
from outplay.guess._model.rules import TWO_THIRDS, Exact, Rules
from outplay.guess._model.spelt import picked, quick_sum


@dataclass(frozen=True)
class Guesses:
    """The entries of one contest or of several.

    `rows` are those of the table that they came from, or else count from 1. `labels` holds, under
    each heading that parts contests, a label for each guess; `round_heading` is the one for
    rounds. `row_is_player` if a row holds one player's rounds. `low`, `high`, `factor` and
    `by_median` are the rules that they were read under.
    """

    exact: Sequence[Exact] = field(repr=False)
    floats: Floats
    rows: Ints = field(repr=False)
    names: Sequence[str] | None = field(default=None, repr=False)
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    round_heading: str | None = None
    row_is_player: bool = False
    low: Number = 0
    high: Number = 100
    factor: Number = TWO_THIRDS
    by_median: bool = False
    read: Reading = field(default_factory=Reading)

    @classmethod
    def of(cls, numbers: Any) -> "Guesses":
        """Guesses from a caller's numbers. A float stands for its shortest decimal."""
        exact = _exact_numbers(numbers)
        floats = numbers.ravel() + 0.0 if _is_floats(numbers) else floats_of(exact)
        return cls(exact, floats, np.arange(1, len(exact) + 1))

    def named(self, names: Iterable[object] | None) -> "Guesses":
        """With a caller's names, if any, in place of its own."""
        return self if names is None else replace(self, names=self._each(names, "names"))

    def rules(self, low: Number | None, high: Number | None, factor: Number | None) -> Rules:
        """Checked rules, whose range holds every guess. What is None is the guesses' own."""
        least, most = self.low if low is None else low, self.high if high is None else high
        rules = Rules.of(least, most, self.factor if factor is None else factor)
        for place in outside(self.exact, self.floats, rules)[:1]:
            guess = f"guess {self.rows[place]}, {quoted(self.exact[place])},"
            raise InputError(f"{guess} is outside {rules}: set `low` and `high`", "guesses")
        return rules

    def labelled(self, by: Mapping[str, Iterable[object]], parameter: str) -> "Guesses":
        """With a caller's labels in place of its own."""
        labels = {heading: self._each(column, parameter) for heading, column in by.items()}
        return replace(self, labels=labels, round_heading=next(filter(is_round, labels), None))

    def _each(self, given: Iterable[object], parameter: str) -> list[str]:
        texts = [item if isinstance(item, str) else str(item) for item in given]
        if len(texts) != len(self):
            message = f"`{parameter}` has {len(texts):,} items for {len(self):,} guesses"
            raise InputError(message, parameter)
        return texts

    def __len__(self) -> int:
        return len(self.exact)

    def take(self, places: Sequence[int]) -> "Guesses":
        """The guesses at these places."""
        return replace(
            self,
            exact=picked(self.exact, places),
            floats=self.floats[places],
            rows=self.rows[places],
            names=None if self.names is None else [self.names[place] for place in places],
            labels={key: [cells[place] for place in places] for key, cells in self.labels.items()},
        )

    def groups(self, headings: Sequence[str]) -> list[tuple[dict[str, str], "Guesses"]]:
        """Each group's labels under `headings`, and its guesses, in the labels' order."""
        if not headings:
            return [({}, self)]
        columns = [self.labels[heading] for heading in headings]
        places: dict[tuple[str, ...], list[int]] = {}
        for place, labels in enumerate(zip(*columns, strict=True)):
            places.setdefault(labels, []).append(place)
        limits.GROUPS.enforce(len(places), "by")
        ranked = [ranks(column) for column in columns]
        order = sorted(places, key=lambda key: [r[x] for r, x in zip(ranked, key, strict=True)])
        return [(dict(zip(headings, key, strict=True)), self.take(places[key])) for key in order]

    def rounds(self) -> dict[str, "Guesses"]:
        """Each round's guesses, in order, with all its sections and groups together."""
        if (heading := self.round_heading) is None:
            return {"1": self}
        return {labels[heading]: part for labels, part in self.groups([heading])}

    def mean(self) -> Fraction:
        if (total := quick_sum(self.exact, self.floats)) is not None:
            return total / len(self)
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
